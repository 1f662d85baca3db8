"""Slice batches from a sparse corpus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from sktopic._corpus.corpus import Corpus
from sktopic._nn.batch import Batch

_CHUNK = 1024


def in_order(
    corpus: Corpus, device: str = "cpu", dtype: torch.dtype = torch.float32
) -> Iterator[Batch]:
    """Yield all documents, for inference."""
    for start in range(0, len(corpus), _CHUNK):
        yield Batch.of(corpus[start : start + _CHUNK], device, dtype)


@dataclass(frozen=True, eq=False)
class ShuffledBatches:
    """Each iteration is one epoch, in a new order."""

    corpus: Corpus
    batch_size: int
    device: str
    rng: np.random.Generator

    def __len__(self) -> int:
        return math.ceil(len(self.corpus) / self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        order = self.rng.permutation(len(self.corpus))
        # Even sizes: a last batch of a few rows would upset batch norm.
        for rows in np.array_split(order, len(self)):
            yield Batch.of(self.corpus[rows], self.device)
