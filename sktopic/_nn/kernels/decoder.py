"""Batch norm, softmax and the decoder's losses, compiled, with their gradients.

Each works through a batch row by row, while the row is in the cache. Documents are
given by the three arrays of a CSR matrix.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sktopic._utils.compiled import kernel

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
Rows = tuple[Indices, Indices, Floats]

_kernel = kernel(fastmath=True, error_model="numpy")
_ZERO = np.float32(0)
# Far below any smoothing, and above the subnormal numbers that slow a CPU down.
_LOWEST = np.float32(-40)
_LOG_2, _LOG2_E = np.float32(np.log(2)), np.float32(1 / np.log(2))
_TAYLOR = tuple(np.float32(1 / n) for n in (720, 120, 24, 6, 2, 1, 1))


@njit(fastmath=True, inline="always")
def _exp(x: np.float32) -> np.float32:
    """Return exp(x) for x <= 0, to 3e-6. Unlike ``np.exp``, this is vectorised."""
    x = max(x, _LOWEST)
    power = np.int32(x * _LOG2_E - np.float32(0.5))
    rest = x - np.float32(power) * _LOG_2
    series = _ZERO
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    return series * np.int32((power + 127) << 23).view(np.float32)


@_kernel
def column_moments(logits: Floats, eps: float) -> tuple[Floats, Floats]:
    """Return each column's mean, and the factor that standardises it."""
    first = logits[0]
    sums, squares = np.zeros_like(first), np.zeros_like(first)
    for i in range(1, len(logits)):
        for v in range(len(first)):
            # Measured from one of the values, the squares do not cancel.
            gap = logits[i, v] - first[v]
            sums[v] += gap
            squares[v] += gap * gap
    share = np.float32(1 / len(logits))
    for v in range(len(first)):
        gap = sums[v] * share
        variance = max(squares[v] * share - gap * gap, _ZERO)
        sums[v] = first[v] + gap
        squares[v] = np.float32(1) / np.sqrt(variance + np.float32(eps))
    return sums, squares


@_kernel
def softmax(logits: Floats, factors: Floats, shift: Floats, out: Floats) -> None:
    """Write the softmax of ``logits * factors + shift``."""
    for i in range(len(logits)):
        row = out[i]
        # Floats order as their bits do, if the negative ones are mirrored. A maximum of
        # integers is vectorised, and one of floats is not.
        bits = np.int32(-(2**31))
        for v in range(len(row)):
            row[v] = logits[i, v] * factors[v] + shift[v]
            bits = max(bits, _mirror(np.float32(row[v]).view(np.int32)))
        largest = _mirror(bits).view(np.float32)
        total = _ZERO
        for v in range(len(row)):
            row[v] = _exp(row[v] - largest)
            total += row[v]
        inverse = np.float32(1) / total
        for v in range(len(row)):
            row[v] *= inverse


@njit(inline="always")
def _mirror(bits: np.int32) -> np.int32:
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@_kernel
def log_loss(probabilities: Floats, documents: Rows, smoothing: float) -> float:
    """Return the negative log-likelihood of all documents."""
    bounds, columns, values = documents
    loss = 0.0
    for i in range(len(probabilities)):
        for j in range(bounds[i], bounds[i + 1]):
            smoothed = probabilities[i, columns[j]] + np.float32(smoothing)
            loss -= values[j] * np.log(smoothed)
    return loss


@_kernel
def softmax_gradient(
    probabilities: Floats,
    upstream: Floats | None,
    documents: Rows,
    smoothing: float,
    weight: float,
    out: Floats,
) -> None:
    """Write the gradient at the softmax's input.

    It comes from ``weight`` times ``log_loss``, and from ``upstream``, the gradient of
    any other terms at the probabilities.
    """
    bounds, columns, values = documents
    pulls = np.empty_like(values)
    for i in range(len(probabilities)):
        row, own = out[i], range(bounds[i], bounds[i + 1])
        level = _ZERO
        for j in own:
            p = probabilities[i, columns[j]]
            pulls[j] = weight * values[j] * p / (p + smoothing)
            level += pulls[j]
        if upstream is None:
            for v in range(len(row)):
                row[v] = probabilities[i, v] * level
        else:
            for v in range(len(row)):
                level -= probabilities[i, v] * upstream[i, v]
            for v in range(len(row)):
                row[v] = probabilities[i, v] * (upstream[i, v] + level)
        for j in own:
            row[columns[j]] -= pulls[j]


@_kernel
def pass_through_norm(
    gradient: Floats, logits: Floats, means: Floats, factors: Floats
) -> Floats:
    """Carry a gradient back through batch norm in place, and return the shift's."""
    sums, slopes = np.zeros_like(means), np.zeros_like(means)
    for i in range(len(logits)):
        for v in range(len(means)):
            sums[v] += gradient[i, v]
            slopes[v] += gradient[i, v] * (logits[i, v] - means[v])
    share = np.float32(1 / len(logits))
    for v in range(len(means)):
        slopes[v] *= share * factors[v] * factors[v]
    for i in range(len(logits)):
        for v in range(len(means)):
            explained = share * sums[v] + slopes[v] * (logits[i, v] - means[v])
            gradient[i, v] = factors[v] * (gradient[i, v] - explained)
    return sums


@_kernel
def distances(
    anchors: Floats, documents: Rows, negatives: Floats, eps: float
) -> Floats:
    """Return each anchor's distance to its document, and to its negative."""
    bounds, columns, values = documents
    result = np.empty((2, len(anchors)), np.float32)
    gaps = np.empty_like(anchors[0])
    for i in range(len(anchors)):
        near = far = _ZERO
        for v in range(len(gaps)):
            gaps[v] = anchors[i, v] + np.float32(eps)
            far += (gaps[v] - negatives[i, v]) * (gaps[v] - negatives[i, v])
        for j in range(bounds[i], bounds[i + 1]):
            gaps[columns[j]] -= values[j]
        for v in range(len(gaps)):
            near += gaps[v] * gaps[v]
        result[0, i], result[1, i] = np.sqrt(near), np.sqrt(far)
    return result


@_kernel
def distance_gradients(
    anchors: Floats,
    documents: Rows,
    negatives: Floats,
    eps: float,
    slopes: Floats,
    at_anchors: Floats,
    at_negatives: Floats,
) -> None:
    """Write the gradients of half the squared ``distances``, weighed by ``slopes``."""
    bounds, columns, values = documents
    for i in range(len(anchors)):
        near, far = slopes[0, i], slopes[1, i]
        for v in range(anchors.shape[1]):
            anchor = anchors[i, v] + np.float32(eps)
            push = far * (anchor - negatives[i, v])
            at_anchors[i, v] = near * anchor + push
            at_negatives[i, v] = -push
        for j in range(bounds[i], bounds[i + 1]):
            at_anchors[i, columns[j]] -= near * values[j]
