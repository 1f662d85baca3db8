"""Documents as torch sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from sktopic._data.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Batch:
    """The non-zeros of some rows of a corpus, and their side inputs."""

    rows: Tensor
    columns: Tensor
    values: Tensor
    offsets: Tensor
    #: The offsets and their end, on the host, so that slicing waits for no device.
    bounds: NDArray[np.int64]
    n_words: int
    #: Tensors, and a nested batch for what is sparse.
    side: Mapping[str, Any]
    idf: Tensor | None
    #: If words were replaced: at each non-zero, its document's length before that.
    lengths: Tensor | None = None

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        device: str | torch.device = "cpu",
        dtype: torch.dtype = torch.float32,
    ) -> Self:
        """Copy documents to the device."""

        def indices(array: NDArray[Any]) -> Tensor:
            return torch.as_tensor(array, dtype=torch.int64, device=device)

        def numbers(array: NDArray[Any]) -> Tensor:
            return torch.tensor(array, dtype=dtype, device=device)

        def convert(values: Any) -> Any:
            if sparse.issparse(values):
                return cls.of(Corpus(values), device, dtype)
            return indices(values) if values.dtype.kind == "i" else numbers(values)

        matrix = corpus.matrix
        return cls(
            rows=indices(np.repeat(np.arange(len(corpus)), np.diff(matrix.indptr))),
            columns=indices(matrix.indices),
            values=numbers(matrix.data),
            offsets=indices(matrix.indptr[:-1]),
            bounds=matrix.indptr.astype(np.int64),
            n_words=corpus.n_words,
            side={name: convert(values) for name, values in corpus.side.items()},
            idf=None if corpus.idf is None else numbers(corpus.idf),
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, rows: slice | NDArray[np.int64]) -> Self:
        """Return some documents, without bringing any to the host."""
        entries: slice | Tensor
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self))
            first, last = self.bounds[[start, stop]].tolist()
            bounds, entries = self.bounds[start : stop + 1] - first, slice(first, last)
            owners, offsets = self.rows[entries] - start, self.offsets[rows] - first
        else:
            sizes = self.bounds[rows + 1] - self.bounds[rows]
            bounds = np.concatenate([[0], sizes.cumsum()])
            table = np.stack([sizes, bounds[:-1], self.bounds[rows] - bounds[:-1]])
            repeats, offsets, shifts = torch.from_numpy(table).to(self.rows.device)
            owners = torch.repeat_interleave(repeats, output_size=int(bounds[-1]))
            entries = torch.arange(len(owners), device=owners.device) + shifts[owners]
        return replace(
            self,
            rows=owners,
            columns=self.columns[entries],
            values=self.values[entries],
            offsets=offsets,
            bounds=bounds,
            side={name: values[rows] for name, values in self.side.items()},
            lengths=None if self.lengths is None else self.lengths[entries],
        )

    def to(self, device: str | torch.device, dtype: torch.dtype) -> Self:
        """Return the batch on a device, with its fractional numbers as ``dtype``."""

        def convert(value: Any) -> Any:
            if isinstance(value, Tensor):
                return value.to(device, dtype if value.is_floating_point() else None)
            return value.to(device, dtype) if isinstance(value, Batch) else value

        side = {name: convert(values) for name, values in self.side.items()}
        converted: Any = {name: convert(value) for name, value in vars(self).items()}
        return type(self)(**converted | {"side": side})

    def as_arrays(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[Any]]:
        """Return the CSR arrays of a batch on the CPU, for compiled kernels."""
        return self.bounds, self.columns.numpy(), self.values.numpy()

    def pick(self, dense: Tensor) -> Tensor:
        """Return the entries of ``dense`` that lie where the batch has non-zeros."""
        return dense.flatten().gather(0, self.rows * self.n_words + self.columns)

    def holds(self, rows: Tensor, columns: Tensor) -> Tensor:
        """Tell which of these entries are non-zero. Columns must be sorted in a row."""
        keys, wanted = (
            self.rows * self.n_words + self.columns,
            rows * self.n_words + columns,
        )
        return keys[torch.searchsorted(keys, wanted).clamp(max=len(keys) - 1)] == wanted

    def around(
        self, positions: Tensor, before: int, after: int
    ) -> tuple[Tensor, Tensor]:
        """Return the columns near each position, and which are in the same row."""
        shifts = torch.arange(-before, after + 1, device=positions.device)
        wanted = positions[:, None] + shifts
        near = wanted.clamp(0, len(self.columns) - 1)
        same_row = self.rows[near] == self.rows[positions, None]
        return self.columns[near], same_row & (near == wanted)

    def to_sparse(self) -> sparse.csr_array:
        """Return the batch as a matrix on the host."""
        entries = self.values.numpy(force=True), self.columns.numpy(force=True)
        return sparse.csr_array((*entries, self.bounds), (len(self), self.n_words))

    def to_dense(self) -> Tensor:
        """Return the batch as a matrix of shape (documents, words)."""
        dense = self.values.new_zeros(len(self), self.n_words)
        return dense.index_put_((self.rows, self.columns), self.values)

    def row_totals(self, values: Tensor) -> Tensor:
        """Return, at each non-zero, the sum of ``values`` over its document."""
        return values.new_zeros(len(self)).index_add_(0, self.rows, values)[self.rows]

    def extreme_words(self, k: int) -> tuple[Tensor, Tensor]:
        """Mark each document's k non-zeros of highest tf-idf, and the k of lowest.

        Either is at most half of a document, so that no word is in both.
        """
        tfidf = (
            self.values if self.idf is None else self.values * self.idf[self.columns]
        )
        order = tfidf.argsort(descending=True, stable=True)
        order = order[self.rows[order].argsort(stable=True)]
        positions = torch.arange(len(order), device=order.device)
        places = torch.empty_like(order).scatter_(0, order, positions)
        ranks = places - self.offsets[self.rows]
        n_distinct = self.row_totals(torch.ones_like(ranks))
        n_marked = (n_distinct // 2).clamp(max=k)
        return ranks < n_marked, ranks >= n_distinct - n_marked
