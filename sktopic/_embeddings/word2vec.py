"""Learn word vectors from the corpus itself, with gensim."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._utils.extras import import_gensim

# gensim ignores the rest of a longer sentence.
_MAX_LENGTH = 10_000


@dataclass(frozen=True, eq=False)
class _Sentences:
    """Can be read once in each epoch, and holds no copy of the tokens."""

    sequences: sparse.csr_array

    def __iter__(self) -> Iterator[list[int]]:
        for start, stop in pairwise(self.sequences.indptr):
            for first in range(start, stop, _MAX_LENGTH):
                last = min(first + _MAX_LENGTH, stop)
                yield self.sequences.indices[first:last].tolist()


def train_word2vec(
    sequences: sparse.csr_array, size: int, n_epochs: int, seed: int
) -> NDArray[np.float32]:
    """Return centred vectors of length 1, and zeros for words that never occur."""
    gensim = import_gensim("Learning word vectors", "pass word_vectors")
    learned = gensim.Word2Vec(
        _Sentences(sequences),
        vector_size=size,
        window=20,  # Wide, so that near words share a topic and not only a grammar.
        min_count=1,
        epochs=n_epochs,
        seed=seed,
        workers=1,  # Several would not be repeatable.
    ).wv
    vectors = np.zeros((sequences.shape[1], size), dtype=np.float32)
    vectors[learned.index_to_key] = normalize(
        learned.vectors - learned.vectors.mean(axis=0)
    )
    return vectors
