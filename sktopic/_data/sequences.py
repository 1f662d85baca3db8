"""Documents as sequences of words.

Sequences are held as a CSR array whose indices are the tokens, in order and with
repeats. That is one integer array, and its rows are sliced like those of the matrix.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._utils.compiled import kernel

# Keeps the tokens of a matrix in proportion to its non-zeros, whatever the counts.
_MAX_MEAN_REPEATS = 5


def as_sequences(
    ids: NDArray[np.integer], offsets: NDArray[np.integer], n_words: int
) -> sparse.csr_array:
    """Wrap tokens. Any operation but the slicing of rows may sort them."""
    ones = np.ones(len(ids), dtype=np.int8)
    return sparse.csr_array((ones, ids, offsets), shape=(len(offsets) - 1, n_words))


def draw_sequences(matrix: sparse.csr_array) -> sparse.csr_array:
    """Spell each row out as its bag of words, in an order that the row decides."""
    sizes = np.diff(matrix.indptr)
    starts, sizes = matrix.indptr[:-1][sizes > 0], sizes[sizes > 0]
    # Counts stay as they are. In a row of fractions, the least stands for one token.
    units = np.maximum(
        np.minimum.reduceat(matrix.data, starts).clip(max=1),
        np.add.reduceat(matrix.data, starts) / (_MAX_MEAN_REPEATS * sizes),
    )
    repeats = np.rint(matrix.data / np.repeat(units, sizes)).clip(min=1).astype(int)
    ids = np.repeat(matrix.indices.astype(np.int32), repeats)
    offsets = np.concatenate([[0], repeats.cumsum()])[matrix.indptr]
    _shuffle_each(ids, offsets)
    return as_sequences(ids, offsets, matrix.shape[1])


@kernel()
def _shuffle_each(ids: NDArray[np.int32], offsets: NDArray[np.int64]) -> None:
    """Shuffle each document, with a congruential generator that its words seed."""
    for document in range(len(offsets) - 1):
        words = ids[offsets[document] : offsets[document + 1]]
        state = words.sum()
        for last in range(len(words) - 1, 0, -1):
            state = state * 6364136223846793005 + 1442695040888963407
            other = ((state >> 33) & 0x7FFFFFFF) % (last + 1)
            words[last], words[other] = words[other], words[last]
