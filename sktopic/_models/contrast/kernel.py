"""One step of the contrast on the CPU, at the cost of the batch's non-zeros.

``Space.forward``, ``HalfNegatives.contrast`` and ``WordAdagrad`` say the same in torch.
"""

import numpy as np
import torch
from numpy.typing import NDArray

from sktopic._nn.batch import Batch
from sktopic._utils.compiled import kernel

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

#: Keeps a division by a length or by a sum of squares finite.
EPSILON = 1e-12


def add_gradient(
    batch: Batch,
    sides: Flags,
    vectors: Floats,
    gradient: Floats,
    temperature: float,
    weight: float,
) -> float:
    """Return the contrast's loss, and add ``weight`` times its gradient."""
    rows = np.flatnonzero(np.diff(batch.bounds) > 1)
    if not len(rows):
        return 0.0
    words = (rows, *batch.as_arrays(), sides)
    halves, lengths = _sum_halves(*words, vectors)
    first, second = torch.from_numpy(halves).chunk(2)
    # No cosine exceeds 1, so no exponential overflows.
    odds = (first @ second.T).sub_(1).div_(temperature).exp_()
    loss = _cross_entropy(odds.numpy())
    slopes = torch.cat([odds @ second, odds.T @ first]).numpy()
    scale = weight / (2 * len(rows) * temperature)
    _spread(*words, halves, scale / lengths, slopes, gradient)
    return loss


@kernel()
def pick_half(bounds: Indices, draws: Floats) -> Flags:
    """Mark half of each row's entries, with every choice equally likely."""
    sides = np.zeros(len(draws), dtype=np.bool_)
    for i in range(len(bounds) - 1):
        stop = bounds[i + 1]
        wanted = (stop - bounds[i]) // 2
        for j in range(bounds[i], stop):
            sides[j] = draws[j] * (stop - j) < wanted
            wanted -= sides[j]
    return sides


@kernel(fastmath=True)
def _sum_halves(
    rows: Indices,
    bounds: Indices,
    columns: Indices,
    values: Floats,
    sides: Flags,
    vectors: Floats,
) -> tuple[Floats, Floats]:
    """Return all first halves and then all second at length 1, and their lengths."""
    n = len(rows)
    halves = np.zeros((2 * n, vectors.shape[1]), dtype=np.float32)
    lengths = np.empty(2 * n, dtype=np.float32)
    for i, row in enumerate(rows):
        for j in range(bounds[row], bounds[row + 1]):
            _add(halves, i + n * sides[j], values[j], vectors, columns[j])
    for i in range(2 * n):
        lengths[i] = max(np.sqrt(_dot(halves, halves, i)), EPSILON)
        inverse = np.float32(1) / lengths[i]
        for k in range(halves.shape[1]):
            halves[i, k] *= inverse
    return halves, lengths


@kernel(fastmath=True, error_model="numpy")
def _cross_entropy(odds: Floats) -> float:
    """Return the loss, and turn ``odds`` into 2n times its slope in the logits."""
    n = len(odds)
    by_row, by_column = np.zeros(n, dtype=np.float32), np.zeros(n, dtype=np.float32)
    for i in range(n):
        total = np.float32(0)
        for j in range(n):
            total += odds[i, j]
            by_column[j] += odds[i, j]
        by_row[i] = total
    by_row, by_column, loss = np.reciprocal(by_row), np.reciprocal(by_column), 0.0
    for i in range(n):
        row, inverse = odds[i], by_row[i]
        loss -= np.log(row[i] * inverse) + np.log(row[i] * by_column[i])
        for j in range(n):
            row[j] *= inverse + by_column[j]
        row[i] -= 2
    return loss / (2 * n)


@kernel(fastmath=True)
def _spread(
    rows: Indices,
    bounds: Indices,
    columns: Indices,
    values: Floats,
    sides: Flags,
    halves: Floats,
    scales: Floats,
    slopes: Floats,
    gradient: Floats,
) -> None:
    """Pass the slopes of the halves on to their words."""
    for i in range(len(halves)):
        # Scaling to length 1 undoes any move along the half itself.
        _add(slopes, i, -_dot(slopes, halves, i), halves, i)
    for i, row in enumerate(rows):
        for j in range(bounds[row], bounds[row + 1]):
            half = i + len(rows) * sides[j]
            _add(gradient, columns[j], values[j] * scales[half], slopes, half)


@kernel(fastmath=True, error_model="numpy")
def descend(
    columns: Indices, vectors: Floats, gradient: Floats, squares: Floats, rate: float
) -> None:
    """Make Adagrad's step for these words, and zero their gradients."""
    is_present, size = np.zeros(len(vectors), dtype=np.bool_), vectors.shape[1]
    for word in columns:
        is_present[word] = True
    # In the order of the table, which the CPU can fetch ahead.
    for word in np.flatnonzero(is_present):
        squares[word] += _dot(gradient, gradient, word) / size
        step = np.float32(rate / np.sqrt(squares[word] + EPSILON**2))
        _add(vectors, word, -step, gradient, word)
        for k in range(size):
            gradient[word, k] = 0


# These two take the numbers of rows, since making views of them costs as much again.
@kernel(fastmath=True, inline="always")
def _add(totals: Floats, i: int, factor: np.float32, terms: Floats, j: int) -> None:
    for k in range(totals.shape[1]):
        totals[np.uintp(i), k] += factor * terms[np.uintp(j), k]


@kernel(fastmath=True, inline="always")
def _dot(first: Floats, second: Floats, i: int) -> np.float32:
    total = np.float32(0)
    for k in range(first.shape[1]):
        total += first[np.uintp(i), k] * second[np.uintp(i), k]
    return total
