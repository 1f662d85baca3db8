"""Documents as torch sees them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor


@dataclass(frozen=True, eq=False)
class Batch:
    """The non-zeros of some rows of a document-term matrix."""

    rows: Tensor
    columns: Tensor
    values: Tensor
    offsets: Tensor
    n_words: int

    @classmethod
    def from_csr(
        cls,
        matrix: sparse.csr_array,
        device: str | torch.device = "cpu",
        dtype: torch.dtype = torch.float32,
    ) -> Self:
        """Copy a canonical CSR matrix to the device."""
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        return cls(
            rows=torch.as_tensor(rows, dtype=torch.int64, device=device),
            columns=torch.as_tensor(matrix.indices, dtype=torch.int64, device=device),
            values=torch.as_tensor(matrix.data, dtype=dtype, device=device),
            offsets=torch.as_tensor(
                matrix.indptr[:-1], dtype=torch.int64, device=device
            ),
            n_words=matrix.shape[1],
        )

    def __len__(self) -> int:
        return len(self.offsets)

    def pick(self, dense: Tensor) -> Tensor:
        """Return the entries of ``dense`` that lie where the batch has non-zeros."""
        return dense.flatten().gather(0, self.rows * self.n_words + self.columns)

    def to_dense(self) -> Tensor:
        """Return the batch as a matrix of shape (documents, words)."""
        dense = self.values.new_zeros(len(self), self.n_words)
        return dense.index_put_((self.rows, self.columns), self.values)
