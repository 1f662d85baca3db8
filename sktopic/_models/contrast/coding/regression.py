"""Carry numbers from some unit vectors over to their neighbours: kernel ridge."""

import numpy as np
from scipy import linalg

from sktopic._models.contrast.clusters import Floats

#: How far a coded text may be missed, for the sake of those around it.
_RIDGE = 0.12
_AT_ONCE = 2**12
#: Texts with a higher cosine than this are the same.
SAME = 0.9995


def kernel(points: Floats, anchors: Floats, degree: int) -> Floats:
    """Return 1 for equal vectors. A higher ``degree`` falls off faster from there."""
    return ((1 + points @ anchors.T.astype(points.dtype, copy=False)) / 2) ** degree


def fit_weights(
    points: Floats,
    targets: Floats,
    anchors: Floats,
    degree: int,
    trust: Floats | None = None,
) -> Floats:
    """Return the anchors' weights, by which the kernel gives ``points`` their targets.

    ``anchors`` are the points, or some of them (Nyström's method). Each point counts
    by its ``trust``.
    """
    among = kernel(anchors.astype(np.float64), anchors, degree)
    identity = np.eye(len(anchors))
    if trust is None and len(points) == len(anchors):
        return _solve(among + _RIDGE * identity, targets)
    squares = _RIDGE * among + 1e-5 * identity
    sums = np.zeros((len(anchors), targets.shape[1]))
    for start in range(0, len(points), _AT_ONCE):
        rows = slice(start, start + _AT_ONCE)
        near = kernel(points[rows].astype(np.float64), anchors, degree)
        trusted = near.T if trust is None else near.T * trust[rows]
        squares, sums = squares + trusted @ near, sums + trusted @ targets[rows]
    return _solve(squares, sums)


def regress(points: Floats, anchors: Floats, weights: Floats, degree: int) -> Floats:
    """Return the estimated targets of any points."""
    parts = np.array_split(points, 1 + len(points) // _AT_ONCE)
    return np.vstack([kernel(part, anchors, degree) @ weights for part in parts])


def closeness(points: Floats, anchors: Floats) -> Floats:
    """Return each point's cosine to the nearest anchor, or 0 if that is lower."""
    parts = np.array_split(points, 1 + len(points) // _AT_ONCE)
    return np.hstack([(part @ anchors.T).max(axis=1, initial=0) for part in parts])


def are_among(points: Floats, anchors: Floats) -> Floats:
    """Mark the points that are anchors, but for rounding."""
    return closeness(points, anchors) > SAME


def _solve(matrix: Floats, targets: Floats) -> Floats:
    return np.ascontiguousarray(linalg.cho_solve(linalg.cho_factor(matrix), targets))
