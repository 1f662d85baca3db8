"""Choose the few texts that stand best for all."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sktopic._data.validation import fingerprints

Floats = NDArray[Any]
Rows = NDArray[np.intp]

#: So many different texts are compared at once, and at most a fifth of them chosen.
_SAMPLE = 5000
#: A text is averaged with its neighbours, the nearest most, to even out its quirks.
_NEIGHBOURS, _TEMPERATURE = 25, 0.2
_MOST_COPIES = 20
_SAME = 0.9995


def choose_typical(
    vectors: Floats, n: int, coded: Floats, needs: Floats, is_allowed: NDArray[np.bool_]
) -> Rows:
    """Return up to ``n`` rows, so that each text is near a chosen or ``coded`` one.

    This is greedy facility location, in which a text counts by its copies and its
    ``needs``. Any first few rows are a good choice too. No text is chosen twice.
    """
    rows = np.flatnonzero(vectors.any(axis=1) & is_allowed)
    # An embedding's last digits depend on the other texts of its batch.
    keys = np.array([fingerprints(vectors, seed)[rows].round(3) for seed in range(4)])
    _, firsts, copies = np.unique(keys, axis=1, return_index=True, return_counts=True)
    rows, weights = rows[firsts], np.minimum(copies, _MOST_COPIES) * needs[rows[firsts]]
    chosen, rng = rows[:0], np.random.default_rng(0)
    while len(chosen) < n and len(rows):
        sample = rng.permutation(len(rows))[:_SAMPLE]
        n_more = min(n - len(chosen), _SAMPLE // 5)
        known = np.vstack([coded, vectors[chosen]], dtype=np.float32)
        own = vectors[rows[sample]].astype(np.float32)
        is_new = (own @ known.T).max(axis=1, initial=0) < _SAME
        picks = sample[_cover(own, weights[sample], known, is_new, n_more)]
        chosen, used = np.append(chosen, rows[picks]), np.append(picks, sample[~is_new])
        rows, weights = np.delete(rows, used), np.delete(weights, used)
    return chosen


def _cover(
    vectors: Floats, weights: Floats, known: Floats, is_new: NDArray[np.bool_], n: int
) -> list[int]:
    """Pick the text that brings the others nearest, again and again."""
    known, vectors = (_smoothed(each, vectors) for each in (known, vectors))
    cosines, weights = vectors @ vectors.T, weights.astype(np.float32)
    nearest = (vectors @ known.T).max(axis=1, initial=0)
    # Gains only fall, so a text whose old one is too low need not be looked at again.
    queue, picks = [(-np.inf, row) for row in np.flatnonzero(is_new)], list[int]()
    while queue and len(picks) < n:
        _, row = heapq.heappop(queue)
        gain = np.maximum(cosines[row] - nearest, 0) @ weights
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, row))
        else:
            picks.append(int(row))
            nearest = np.maximum(nearest, cosines[row])
    return picks


def _smoothed(vectors: Floats, others: Floats) -> Floats:
    k, smooth = min(_NEIGHBOURS, 1 + len(others) // 20), vectors.copy()
    for start in range(0, len(vectors), 512):
        own = smooth[start : start + 512]
        cosines = own @ others.T
        rows = np.argpartition(-cosines, k - 1, axis=1)[:, :k]
        weights = softmax(np.take_along_axis(cosines, rows, 1) / _TEMPERATURE, axis=1)
        own[:] = normalize(own + np.einsum("nk,nkd->nd", weights, others[rows]))
    return smooth
