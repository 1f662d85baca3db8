"""First layers that read a document's sentence embedding."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Generator, Tensor, nn

from sktopic._nn.batch import Batch
from sktopic._nn.kernels.sparse_product import sparse_product
from sktopic._nn.layers import Linear, uniform

# Of a standardised embedding. At a length of 1, topics are less diverse.
_TYPICAL_LENGTH = 5.0


class Embeddings(nn.Module):
    """Take a batch's embeddings, at the scale that the first layer expects."""

    mean: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.n_out, self.scale = size, 1.0
        self.register_buffer("mean", torch.zeros(size))

    def standardize(self, training: NDArray[np.float32]) -> None:
        """Centre and scale all embeddings as suits the ``training`` documents'."""
        self.mean.copy_(torch.from_numpy(training.mean(axis=0)))
        # One scale for all dimensions keeps the distances between documents.
        spread = float(np.sqrt(training.var(axis=0).sum()))
        if spread > 1e-4 * np.abs(training).max():
            self.scale = _TYPICAL_LENGTH / spread

    def forward(self, batch: Batch) -> Tensor:
        """Return the embeddings."""
        return (batch.side["embeddings"] - self.mean) * self.scale

    def get_extra_state(self) -> Tensor:
        """Put the scale in the ``state_dict``, in its full precision."""
        return torch.tensor(self.scale, dtype=torch.float64, device="cpu")

    def set_extra_state(self, state: Tensor) -> None:
        """Take the scale from a ``state_dict``."""
        self.scale = state.item()


class EmbeddingLayer(nn.Module):
    """An affine map of a document's embedding."""

    def __init__(
        self, embeddings: Embeddings, n_out: int, generator: Generator
    ) -> None:
        super().__init__()
        self.embeddings, self.n_out = embeddings, n_out
        self.linear = Linear(embeddings.n_out, n_out, generator)

    def forward(self, batch: Batch) -> Tensor:
        """Map a batch."""
        return self.linear(self.embeddings(batch))


class CombinedLayer(nn.Module):
    """An affine map of a document's words beside its embedding."""

    def __init__(
        self,
        embeddings: Embeddings,
        n_words: int,
        n_out: int,
        generator: Generator,
        *,
        project: bool,
    ) -> None:
        super().__init__()
        self.embeddings, self.n_out = embeddings, n_out
        size = embeddings.n_out
        self.projection = Linear(size, n_words, generator) if project else None
        size = n_words if project else size
        # One matrix in two blocks, so that the words stay sparse.
        start: dict[str, Any] = {
            "bound": (n_words + size) ** -0.5,
            "generator": generator,
        }
        self.word_weight = uniform(n_words, n_out, **start)
        self.embedding_weight = uniform(size, n_out, **start)
        self.bias = uniform(n_out, **start)

    def forward(self, batch: Batch) -> Tensor:
        """Map a batch."""
        context = self.embeddings(batch)
        if self.projection is not None:
            context = self.projection(context)
        words = self.bias + sparse_product(batch, self.word_weight)
        return torch.addmm(words, context, self.embedding_weight.to(context.dtype))
