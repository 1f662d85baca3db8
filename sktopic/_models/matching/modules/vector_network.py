"""Vectors that predict a document's words by hierarchical softmax."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._models.matching.modules.huffman import huffman_paths
from sktopic._models.matching.modules.vector_kernel import (
    LABEL_RATE,
    LABEL_STRIDE,
    learn_tokens,
)
from sktopic._nn.batch import Batch
from sktopic._nn.layers import uniform

# The most tokens that torch learns at once.
_CHUNK = 2048
# The tokens of a chunk do not see each other's steps, so a row that many share, as all
# do the root, would overshoot. Their rates may add up to this, for a node and for any
# other vector. Lower limits learn less, and twice these can diverge.
_NODE_LIMIT, _VECTOR_LIMIT = 4.0, 1.0


class VectorNetwork(nn.Module):
    """The mean of a context's words and its document's labels predicts a word.

    Without ``dbow``, the document's vector joins the mean. With it, the document and
    each label learn by predicting the word alone: within the mean they would learn only
    what the others leave unsaid, and lie near neither their words nor each other.

    The tables are buffers: a step touches few rows, and updates them by plain gradient
    descent. As in word2vec, each input that learns from the mean gets its whole error.
    """

    #: Words, then topics, then tags.
    inputs: Tensor
    nodes: Tensor
    paths: Tensor
    turns: Tensor

    def __init__(
        self,
        n_words: int,
        n_labels: int,
        size: int,
        generator: Generator,
        *,
        window: int,
        dbow: bool,
    ) -> None:
        super().__init__()
        inputs = uniform(n_words + n_labels, size, bound=1 / size, generator=generator)
        self.register_buffer("inputs", inputs.data)
        self.register_buffer("nodes", torch.zeros(max(n_words - 1, 1), size))
        self.register_buffer("paths", torch.zeros(n_words, 0, dtype=torch.int32))
        self.register_buffer("turns", torch.zeros(n_words, 0, dtype=torch.int8))
        self.window, self.dbow = window, dbow

    def build_tree(self, counts: NDArray[np.integer]) -> None:
        """Give frequent words short paths through the hierarchical softmax."""
        self.paths, self.turns = map(torch.from_numpy, huffman_paths(counts))

    def _load_from_state_dict(self, state: Any, prefix: str, *args: Any) -> None:
        # The tree's depth follows from the corpus, and a stream can add tags.
        for name in ("inputs", "paths", "turns"):
            if (saved := state.get(prefix + name)) is not None:
                setattr(self, name, getattr(self, name).new_empty(saved.shape))
        super()._load_from_state_dict(state, prefix, *args)

    def word_probabilities(self, hidden: Tensor) -> Tensor:
        """Return the distribution that each row of ``hidden`` predicts."""
        rows = [
            (F.logsigmoid(scores[self.paths] * self.turns) * self.turns.abs()).sum(1)
            for scores in hidden @ self.nodes.T
        ]
        return torch.stack(rows).exp()

    def learn(
        self,
        tokens: Batch,
        documents: Tensor,
        labels: Tensor,
        rate: float,
        n_threads: int,
    ) -> Tensor:
        """Update the tables and ``documents`` in place, and return the summed loss.

        ``labels`` has each document's further rows of ``inputs``, padded with -1.
        """
        if documents.device.type == "cpu":
            return self.learn_compiled(tokens, documents, labels, rate, n_threads)
        n_chunks = math.ceil(len(tokens.columns) / _CHUNK)
        return self.learn_batched(tokens, documents, labels, rate, n_chunks)

    def learn_compiled(
        self,
        tokens: Batch,
        documents: Tensor,
        labels: Tensor,
        rate: float,
        n_threads: int,
        *,
        frozen: bool = False,
    ) -> Tensor:
        """Learn token by token. Threads share the tables, without locks."""
        offsets = np.append(tokens.offsets.numpy(), len(tokens.columns))

        def learn(bounds: tuple[int, int]) -> float:
            start, stop = bounds
            return learn_tokens(
                self.inputs.numpy(),
                self.nodes.numpy(),
                self.paths.numpy(),
                self.turns.numpy(),
                documents.numpy()[start:stop],
                labels.numpy()[start:stop],
                tokens.columns.numpy(),
                offsets[start : stop + 1],
                self.window,
                np.float32(rate),
                self.dbow,
                frozen,
            )

        # Equal numbers of tokens, as far as whole documents allow.
        cuts = np.searchsorted(offsets, np.linspace(0, offsets[-1], n_threads + 1))
        own, *others = pairwise(cuts)
        with ThreadPoolExecutor(n_threads) as pool:
            losses = pool.map(learn, others)
            return documents.new_tensor(learn(own) + sum(losses))

    def learn_batched(
        self,
        tokens: Batch,
        documents: Tensor,
        labels: Tensor,
        rate: float,
        n_chunks: int,
    ) -> Tensor:
        """Learn many tokens at once, on any device.

        A chunk takes every ``n_chunks``-th token, and so few of any one document.
        """
        positions = torch.arange(len(tokens.columns), device=documents.device)
        losses = [
            self._learn_at(positions[first::n_chunks], tokens, documents, labels, rate)
            for first in range(n_chunks)
        ]
        return torch.stack(losses).sum()

    def _learn_at(
        self,
        positions: Tensor,
        tokens: Batch,
        documents: Tensor,
        labels: Tensor,
        rate: float,
    ) -> Tensor:
        owners, words = tokens.rows[positions], tokens.columns[positions]
        context, present = tokens.around(positions, self.window, self.window)
        present[:, self.window] = False
        tags = labels[owners].clamp(min=0)
        rows = torch.cat([context, tags], dim=1)
        used = torch.cat([present, labels[owners] >= 0], dim=1).to(documents.dtype)
        total = F.embedding_bag(rows, self.inputs, mode="sum", per_sample_weights=used)
        own, n_used = documents[owners, None], used.sum(dim=1, keepdim=True)[:, None]
        if self.dbow:
            mean = total[:, None] / n_used.clamp(min=1)
            predictors = torch.cat([mean, own, self.inputs[tags]], dim=1)
        else:
            predictors = (total[:, None] + own) / (n_used + 1)

        path, turns = self.paths[words].long(), self.turns[words].to(documents.dtype)
        nodes = self.nodes[path]
        scores = predictors @ nodes.mT * turns[:, None]
        steps = turns[:, None] * (-scores).sigmoid()
        errors = steps @ nodes
        # Labels that predict alone move no node, and add nothing to the loss.
        to_nodes = steps[:, :2].mT @ predictors[:, :2]
        _add(self.nodes, path, rate * turns.abs(), to_nodes, _NODE_LIMIT)
        rates = own.new_full((len(own), 1), rate)
        _add(documents, owners[:, None], rates, errors[:, :2][:, -1:], _VECTOR_LIMIT)
        if self.dbow:
            is_due = (positions - tokens.offsets[owners]) % LABEL_STRIDE == 0
            used, has_tag = used.tensor_split([context.shape[1]], dim=1)
            rates = LABEL_RATE * rate * has_tag * is_due[:, None]
            _add(self.inputs, tags, rates, errors[:, 2:], _VECTOR_LIMIT)
            rows = context
        _add(self.inputs, rows, rate * used, errors[:, :1], _VECTOR_LIMIT)
        return -(turns.abs()[:, None] * F.logsigmoid(scores[:, :2])).sum()


def _add(
    table: Tensor, rows: Tensor, rates: Tensor, steps: Tensor, limit: float
) -> None:
    """Add each token's steps to its rows. A row's rates sum to at most ``limit``."""
    totals = table.new_zeros(len(table)).index_add_(0, rows.flatten(), rates.flatten())
    rates = rates / (totals[rows] / limit).clamp(min=1)
    table.index_add_(0, rows.flatten(), (rates[..., None] * steps).flatten(0, 1))
