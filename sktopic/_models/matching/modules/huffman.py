"""The tree of hierarchical softmax."""

import heapq

import numpy as np
from numpy.typing import NDArray


def huffman_paths(
    counts: NDArray[np.integer],
) -> tuple[NDArray[np.int32], NDArray[np.int8]]:
    """Return the inner nodes above each word, and its turn at each: 1 or -1.

    Rows go from the leaf up, and are padded with turns of 0.
    """
    n_words = len(counts)
    heap = [(count, word) for word, count in enumerate(counts.tolist())]
    heapq.heapify(heap)
    root = 2 * n_words - 2
    parent, turn = np.full(root + 1, root), np.zeros(root + 1, dtype=np.int8)
    for node in range(n_words, root + 1):
        (first, left), (second, right) = heapq.heappop(heap), heapq.heappop(heap)
        parent[left] = parent[right] = node
        turn[left], turn[right] = 1, -1
        heapq.heappush(heap, (first + second, node))

    levels = [np.arange(n_words)]
    while (parent[levels[-1]] != root).any():
        levels.append(parent[levels[-1]])
    below = np.stack(levels, axis=1)
    return (parent[below] - n_words).clip(min=0).astype(np.int32), turn[below]
