"""A linear model on words and word pairs, which learns to embed as an encoder does."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from tqdm import tqdm

from sktopic._embeddings.sample import WORD
from sktopic._utils.advice import Advice

Vectors = NDArray[np.float32]
Encoder = Callable[[list[str]], Vectors]

#: Of the weights, which a model's file holds.
_MAX_BYTES = 16_000_000
_PENALTY = 0.3
#: The encoder reads a text of whose words the student knows less than this share.
_FAMILIAR = 1 / 3
_BLOCK = 2**13
_HASHER = FeatureHasher(
    2**31 - 1, input_type="string", alternate_sign=False, dtype=np.float32
)


@dataclass(frozen=True, eq=False)
class Student:
    """A ridge regression from tf-idf to embeddings. Its fields are plain data."""

    #: The sorted hashes of the terms: words, and pairs of words.
    terms: NDArray[np.int32]
    is_word: NDArray[np.bool_]
    idf: Vectors
    #: One row for each term. Its sum over a text points from ``mean`` to the embedding.
    weights: NDArray[np.float16]
    mean: Vectors
    #: How far the encoder's embeddings lie from their mean.
    radius: float

    @classmethod
    def taught(cls, texts: list[str], vectors: Vectors) -> Self:
        """Learn from texts and their embeddings."""
        words = list(map(_words, texts))
        hashed = _hash_terms(words)
        terms, frequencies = np.unique(hashed.indices, return_counts=True)
        is_word = np.isin(terms, _HASHER.transform(words).indices)
        # A pair that occurs once says nothing that its words do not.
        useful = np.flatnonzero(is_word | (frequencies > 1))
        by_frequency = useful[np.argsort(-frequencies[useful], kind="stable")]
        kept = np.sort(by_frequency[: _MAX_BYTES // (2 * vectors.shape[1])])
        if not len(kept):
            raise ValueError(
                Advice(
                    "The texts that the encoder has read hold no word to learn from.",
                    python="Raise embedding_sample, or pass embedding_sample=None.",
                    command="Raise --embedding-sample, or pass --embedding-sample all.",
                )
            )
        idf = (1 + np.log(len(texts) / frequencies[kept])).astype(np.float32)

        mean = vectors.mean(axis=0)
        radius = float(np.linalg.norm(vectors - mean, axis=1).mean())
        ridge = Ridge(_PENALTY, fit_intercept=False, solver="sparse_cg", tol=0.01)
        # On a scale of 1, so that half precision suits any encoder.
        targets = (vectors - mean) / (radius or 1)
        ridge.fit(_tfidf(_counts(hashed, terms[kept]), idf), targets)
        weights = np.atleast_2d(ridge.coef_).T.astype(np.float16, order="C")
        return cls(terms[kept], is_word[kept], idf, weights, mean, radius)

    def embed(self, texts: list[str], encoder: Encoder, *, verbose: bool) -> Vectors:
        """Embed each text by itself. ``encoder`` gets those in unfamiliar words."""
        vectors = np.empty((len(texts), len(self.mean)), np.float32)
        is_strange = np.empty(len(texts), bool)
        with tqdm(total=len(texts), unit="text", disable=not verbose) as bar:
            for start in range(0, len(texts), _BLOCK):
                block = slice(start, start + _BLOCK)
                vectors[block], is_strange[block] = self._predict(texts[block])
                bar.update(len(texts[block]))
        if strange := [texts[row] for row in np.flatnonzero(is_strange)]:
            vectors[is_strange] = encoder(strange)
        return vectors

    def _predict(self, texts: list[str]) -> tuple[Vectors, NDArray[np.bool_]]:
        """Return the embeddings, and which texts have too few known words for one."""
        words = list(map(_words, texts))
        counts = _counts(_hash_terms(words), self.terms)
        used = np.unique(counts.indices)
        sums = _tfidf(counts, self.idf)[:, used] @ self.weights[used].astype(np.float32)
        # Ridge shrinks toward the mean, which would set its texts apart from the rest.
        vectors = self.mean + self.radius * normalize(sums)
        # A text of emojis has no word at all, and the encoder may know them.
        n_words = [len(w) or bool(t.strip()) for w, t in zip(words, texts, strict=True)]
        return vectors, counts @ self.is_word < _FAMILIAR * np.array(n_words)


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def _hash_terms(words: list[list[str]]) -> sparse.csr_array:
    return _HASHER.transform([*text, *map(" ".join, pairwise(text))] for text in words)


def _counts(hashed: sparse.csr_array, terms: NDArray[np.int32]) -> sparse.csr_array:
    """Return a column for each of the terms. Indexing would allocate one per hash."""
    entries = hashed.tocoo()
    columns = np.searchsorted(terms, entries.col).clip(max=len(terms) - 1)
    known = terms[columns] == entries.col
    return sparse.csr_array(
        (entries.data[known], (entries.row[known], columns[known])),
        shape=(hashed.shape[0], len(terms)),
    )


def _tfidf(counts: sparse.csr_array, idf: Vectors) -> sparse.csr_array:
    weighted = counts.copy()
    weighted.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(weighted)
