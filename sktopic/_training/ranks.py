"""Several processes that fit one model, each on its own shard of the documents."""

import math
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.utils import _safe_indexing, check_consistent_length
from sklearn.utils.multiclass import unique_labels

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._data.validation import as_embeddings, as_matrix
from sktopic._text.documents import as_documents
from sktopic._text.tables import as_pandas
from sktopic._training.distributed import DistributedNet
from sktopic._training.net import TopicNet
from sktopic._training.plan import Seeds
from sktopic._training.processes import OneProcess
from sktopic._utils.extras import import_extra

_MAX_SAMPLE = 100_000


class Ranks(OneProcess):
    """One process among the others of ``torchrun``. Use it in a ``with`` block.

    If one rank fails before training, all raise, so that none is left waiting.
    """

    def __init__(self, *, cpu: bool, has_unused_weights: bool) -> None:
        """Join the others, through gloo on a CPU and NCCL on a GPU."""
        accelerate = import_extra("accelerate", "distributed")
        wrapping = accelerate.DistributedDataParallelKwargs(
            broadcast_buffers=False,  # The first rank's shard may be the smallest.
            find_unused_parameters=has_unused_weights,
        )
        self.accelerator = accelerate.Accelerator(
            cpu=cpu,
            device_placement=False,
            mixed_precision="no",
            kwargs_handlers=[wrapping],
        )
        self._others_are_waiting = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if isinstance(error, Exception) and self._others_are_waiting:
            _gather_objects((f"{kind.__name__}: {error}", None))

    def gather(self, value: Any) -> list[Any]:
        """Return each rank's value, or raise if one has failed instead."""
        problems, values = zip(*_gather_objects((None, value)), strict=True)
        for rank, problem in enumerate(problems):
            if problem:
                self._others_are_waiting = False
                raise ValueError(f"Rank {rank} failed with {problem}")
        return list(values)

    def place(self, device: str) -> str:
        """Return this rank's device, and refuse the number of another GPU."""
        if device == "cpu":
            return device
        own = torch.device(self.accelerator.device)
        if torch.device(device).index not in (None, own.index or 0):
            raise ValueError(
                f"device={device!r} is not this rank's GPU, which is {own}. Pass "
                "device='cuda', and choose the GPUs with CUDA_VISIBLE_DEVICES."
            )
        return str(own)

    def agree(self, seeds: Seeds) -> Seeds:
        """Return the first rank's seeds."""
        self._seeds = self.gather(seeds)[0]
        return self._seeds

    def fit_read(
        self, readers: Readers, given: Given, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn the schema from a sample of all shards, and return that sample."""
        parts = _indexable(readers, given)
        pooled = Given(**self._pool_sample(parts))
        if given.y is not None:
            classes = unique_labels(*self.gather(unique_labels(given.y)))
            pooled = pooled._replace(classes=classes)
        schema, sample = readers.fit_read(pooled, stream=stream)
        self._shard = readers.read(Given(**parts), schema).without_empty_rows()
        if not len(self._shard):
            raise ValueError("Every document is empty. Give each rank some words.")
        return schema, sample

    def count(self, corpus: Corpus) -> int:
        """Return the documents of all shards."""
        self._n_documents = sum(self.gather(len(self._shard)))
        return self._n_documents

    def train(self, net: TopicNet, target: Corpus, **fit_params: Any) -> TopicNet:
        """Train on the shard, and hand the result to the ordinary ``net``."""
        self.gather(None)  # The last chance to hear of a failure.
        self._others_are_waiting = False
        verbose = net.verbose * self.accelerator.is_main_process
        rank_net = DistributedNet(
            **net.get_settings() | {"verbose": verbose},
            share=len(self._shard) / self._n_documents,
            n_batches=math.ceil(self._n_documents / net.batch_size),
            accelerator=self.accelerator,
        ).fit(net.dataset.weighting.weigh(self._shard))
        net.initialize().set_state(rank_net.get_state())
        net.history = rank_net.history
        return net

    def _pool_sample(self, parts: dict[str, Any]) -> dict[str, Any]:
        """Return the same sample on every rank, drawn evenly from all shards."""
        X = parts["X"]
        size = len(X) if isinstance(X, list) else X.shape[0]
        share = min(_MAX_SAMPLE / max(sum(self.gather(size)), 1), 1)
        rng = np.random.default_rng(self._seeds.start)
        rows = np.sort(rng.choice(size, math.ceil(size * share), replace=False))
        samples = self.gather({k: _safe_indexing(v, rows) for k, v in parts.items()})
        return {name: _stack([sample[name] for sample in samples]) for name in parts}


def _gather_objects(value: Any) -> list[Any]:
    return import_extra("accelerate.utils", "distributed").gather_object([value])


def _indexable(readers: Readers, given: Given) -> dict[str, Any]:
    """Return the inputs that were given, in forms whose rows can be picked."""
    X = as_pandas(given.X)
    if sparse.issparse(X):
        X = X.tocsr()
    elif not isinstance(X, pd.DataFrame):
        X = as_documents(X) or np.asarray(X)
    # Checked before pooling, so that an error gives the position in the shard.
    if not as_documents(words := readers.select_words(X)):
        as_matrix(words)
    parts = {"X": X}
    if given.y is not None:
        parts["y"] = given.y
    if given.embeddings is not None:
        parts["embeddings"] = as_embeddings(given.embeddings)
    check_consistent_length(*parts.values())
    return parts


def _stack(parts: list[Any]) -> Any:
    first = parts[0]
    if len({np.shape(p)[1:] for p in parts if not isinstance(p, list)}) > 1:
        raise ValueError(
            "The ranks' shards have different numbers of columns. Pass text, or build "
            "all matrices with one fitted vectorizer."
        )
    if isinstance(first, list):
        return list(chain.from_iterable(parts))
    if isinstance(first, pd.DataFrame):
        # Categories that differ between shards would come out as plain numbers.
        categorical = dict.fromkeys(first.select_dtypes("category"), "category")
        return pd.concat(parts, ignore_index=True).astype(categorical)
    return sparse.vstack(parts) if sparse.issparse(first) else np.concatenate(parts)
