"""Slice batches from a sparse corpus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.corpus import Corpus
from sktopic._nn.batch import Batch

_CHUNK = 1024
# Rows are gathered for this many batches at once, which are then mere views.
_BLOCK = 32
# Of a GPU's free memory. The rest is for the model and its dense batches.
_RESIDENT_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class OrderedBatches:
    """All documents in order, in double precision, for inference.

    In single precision, a row's rounding would depend on the other rows of its batch.
    """

    corpus: Corpus
    device: str

    def __iter__(self) -> Iterator[Batch]:
        # Only negative samples need the idf, which is as long as the vocabulary.
        for chunk in replace(self.corpus, idf=None).chunks(_CHUNK):
            yield Batch.of(chunk, self.device, torch.float64)


@dataclass(frozen=True, eq=False)
class ShuffledBatches:
    """Each iteration is one epoch, in a new order. A GPU keeps a corpus that fits."""

    corpus: Corpus
    batch_size: int
    device: str
    rng: np.random.Generator

    def __len__(self) -> int:
        return math.ceil(len(self.corpus) / self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        # Even sizes: a last batch of a few rows would upset batch norm.
        parts = np.array_split(self._order(), len(self))
        for first in range(0, len(parts), _BLOCK):
            group = parts[first : first + _BLOCK]
            block = self._gather(np.concatenate(group))
            for start, stop in pairwise(accumulate(map(len, group), initial=0)):
                yield block[start:stop]

    def _order(self) -> NDArray[np.int64]:
        return self.rng.permutation(len(self.corpus))

    def _gather(self, rows: NDArray[np.int64]) -> Batch:
        if self._resident is None:
            return Batch.of(self.corpus[rows], self.device)
        return self._resident[rows]

    @cached_property
    def _resident(self) -> Batch | None:
        fits = _fits_on_gpu(self.corpus, self.device)
        return Batch.of(self.corpus, self.device) if fits else None


@dataclass(frozen=True, eq=False)
class Repeated:
    """Several shuffles as one epoch."""

    batches: ShuffledBatches
    times: int

    def __len__(self) -> int:
        return self.times * len(self.batches)

    def __iter__(self) -> Iterator[Batch]:
        return chain.from_iterable([self.batches] * self.times)


def _fits_on_gpu(corpus: Corpus, device: str) -> bool:
    if torch.device(device).type != "cuda":
        return False
    # A non-zero takes two indices and a value.
    size = sum(
        20 * part.nnz if sparse.issparse(part) else part.nbytes
        for part in (corpus.matrix, *corpus.side.values())
    )
    return size < _RESIDENT_SHARE * torch.cuda.mem_get_info(device)[0]
