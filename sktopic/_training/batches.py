"""Slice batches from a sparse corpus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sktopic._nn.batch import Batch


@dataclass(frozen=True, eq=False)
class ShuffledBatches:
    """Each iteration is one epoch, in a new order."""

    matrix: sparse.csr_array
    batch_size: int
    device: str
    rng: np.random.Generator

    def __len__(self) -> int:
        return math.ceil(self.matrix.shape[0] / self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        order = self.rng.permutation(self.matrix.shape[0])
        # Even sizes: a last batch of a few rows would upset batch norm.
        for rows in np.array_split(order, len(self)):
            yield Batch.from_csr(self.matrix[rows], self.device)
