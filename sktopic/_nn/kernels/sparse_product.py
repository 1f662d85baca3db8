"""Multiply documents by a matrix, at the cost of their non-zeros."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torch.autograd import Function
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._utils.compiled import kernel


def sparse_product(batch: Batch, weight: Tensor) -> Tensor:
    """Return ``batch @ weight`` in the batch's precision. Only ``weight`` learns."""
    # On a CPU, the gradient of embedding_bag takes ten times as long as this one.
    if weight.is_cpu:
        return _SparseProduct.apply(weight, batch)
    columns = batch.columns
    if weight.dtype != batch.values.dtype:
        # Convert only the rows in use, since the vocabulary may be large.
        used, columns = columns.unique(return_inverse=True)
        weight = weight[used].to(batch.values.dtype)
    return F.embedding_bag(
        columns,
        weight,
        batch.offsets,
        mode="sum",
        per_sample_weights=batch.values.detach(),
    )


class _SparseProduct(Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, batch: Batch) -> Tensor:
        ctx.batch = batch
        return _scatter(weight, batch.columns, batch.values, batch.rows, len(batch))

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        batch = ctx.batch
        entries = batch.rows, batch.values, batch.columns
        return _scatter(gradient, *entries, batch.n_words), None


def _scatter(
    source: Tensor, origins: Tensor, factors: Tensor, targets: Tensor, n_targets: int
) -> Tensor:
    result = factors.new_zeros(n_targets, source.shape[1])
    tensors = source, origins, factors, targets, result
    _add_rows(*(tensor.detach().contiguous().numpy() for tensor in tensors))
    return result


@kernel(fastmath={"contract"})
def _add_rows(
    source: NDArray[np.floating],
    origins: NDArray[np.int64],
    factors: NDArray[np.floating],
    targets: NDArray[np.int64],
    out: NDArray[np.floating],
) -> None:
    """Add a multiple of one row of ``source`` to one of ``out``, for each entry."""
    for entry in range(len(factors)):
        origin, target = np.uint64(origins[entry]), np.uint64(targets[entry])
        factor = factors[entry]
        for j in range(source.shape[1]):
            out[target, j] += factor * source[origin, j]
