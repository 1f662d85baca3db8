"""Rank a topic's words by how closely they follow its share of a document."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

Floats = NDArray[np.float64]

# In a stream, a document's weight in the sums falls by e over this many later ones.
_MEMORY = 10_000


@dataclass(frozen=True, eq=False)
class Moments:
    """Sums over documents from which word-topic correlations follow."""

    n_documents: float
    topic: Floats
    topic_square: Floats
    word: Floats
    word_square: Floats
    product: Floats

    @classmethod
    def of(cls, matrix: sparse.csr_array, mixtures: Floats) -> Self:
        """Sum over weighted documents and their mixtures."""
        # The root acts like presence in short documents, yet long ones do not saturate.
        use = normalize(matrix, norm="l1").power(0.25)
        # The square gives most weight to the documents that a topic dominates.
        weights = np.square(mixtures)
        return cls(
            n_documents=matrix.shape[0],
            topic=weights.sum(axis=0),
            topic_square=np.square(weights).sum(axis=0),
            word=use.sum(axis=0),
            word_square=use.power(2).sum(axis=0),
            product=(use.T @ weights).T,
        )

    def plus(self, other: Self, weight: float = 1.0) -> Self:
        """Add the sums over other documents."""
        names = [field.name for field in fields(self)]
        return type(self)(
            *(getattr(self, n) + weight * getattr(other, n) for n in names)
        )

    def after(self, earlier: Self) -> Self:
        """Add the sums of earlier documents, which fade as the model moves on."""
        return self.plus(earlier, np.exp(-self.n_documents / _MEMORY))

    def overlaps(self, topics: list[int], n_words: float) -> Floats:
        """Estimate the F1 between "holds this word" and "has one of these topics".

        ``n_words`` is a usual document's length, which sets the use of a word in it.
        """
        scale = self.n_documents / self.topic.sum()
        hits, size = (
            scale * self.product[topics].sum(0),
            scale * self.topic[topics].sum(),
        )
        return 2 * hits / (self.word + size * n_words**-0.25 + 1e-12)

    def word_weights(self) -> Floats:
        """Return each topic's correlations, made positive and summing to 1."""
        n = self.n_documents
        covariance = self.product - np.outer(self.topic, self.word) / n
        variances = np.outer(
            np.maximum(self.topic_square - self.topic**2 / n, 0),
            np.maximum(self.word_square - self.word**2 / n, 0),
        )
        z_scores = np.sqrt(n) * covariance / np.sqrt(variances + 1e-12)
        # Softplus keeps the order where clipping would make ties. Those that remain
        # go to the more frequent word, and words never seen come last.
        weights = np.logaddexp(0, z_scores + 1e-6 * self.word / n) * (self.word > 0)
        return normalize(weights, norm="l1")
