"""How far topics share their top words, and which topics correspond."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic.metrics._topics import TopicArray

_PERSISTENCE = 0.9


def shared_words(first: TopicArray, second: TopicArray) -> NDArray[np.float64]:
    """Return how many words each of the first topics shares with each of the second."""
    n_words = max(first.max(), second.max()) + 1

    def indicators(topics: TopicArray) -> sparse.csr_array:
        rows, ranks = np.nonzero(topics >= 0)
        entries = np.ones(len(rows)), (rows, topics[rows, ranks])
        return sparse.csr_array(entries, shape=(len(topics), n_words))

    return (indicators(first) @ indicators(second).T).toarray()


def rank_biased_overlap(first: TopicArray, second: TopicArray) -> NDArray[np.float64]:
    """Return each pair's extrapolated overlap, down to the end of the shorter list."""
    sizes = np.minimum.outer((first >= 0).sum(axis=1), (second >= 0).sum(axis=1))
    overlap = np.zeros(sizes.shape)
    for depth in range(1, sizes.max() + 1):
        agreement = shared_words(first[:, :depth], second[:, :depth]) / depth
        weight = (1 - _PERSISTENCE) * _PERSISTENCE ** (depth - 1)
        overlap += (depth <= sizes) * weight * agreement
        overlap += (depth == sizes) * _PERSISTENCE**depth * agreement
    return np.minimum(overlap, 1)


def match_greedily(
    overlap: NDArray[np.float64],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return rows and columns in pairs, by taking the largest remaining entry."""
    remaining = overlap.copy()
    rows, columns = np.empty((2, min(overlap.shape)), dtype=np.intp)
    for turn in range(len(rows)):
        rows[turn], columns[turn] = divmod(remaining.argmax(), overlap.shape[1])
        remaining[rows[turn], :] = remaining[:, columns[turn]] = -np.inf
    return rows, columns
