"""Turn a document-term matrix into the target that a model reconstructs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

# Below this many distinct words, documents weigh alike already and idf adds noise.
_SHORT_TEXT = 10


@dataclass(frozen=True, eq=False)
class Weighting:
    """Multiply columns by ``idf``, then scale each row to sum to ``row_sum``."""

    idf: NDArray[np.float64] | None = None
    row_sum: float | None = None
    #: The idf of counts that are left as they are, for those who rank their words.
    unapplied_idf: NDArray[np.float64] | None = None

    @classmethod
    def learn(cls, matrix: sparse.csr_array, weighting: str | None) -> Self:
        """Decide from non-empty documents how to treat them and all later ones."""
        are_counts = np.array_equal(matrix.data, np.round(matrix.data))
        length = matrix.nnz / matrix.shape[0]
        idf = TfidfTransformer().fit(matrix).idf_ if are_counts else None
        if weighting is None or (
            weighting == "auto" and are_counts and length < _SHORT_TEXT
        ):
            return cls(unapplied_idf=idf)
        # Anything but counts may hold idf already, and must not get it twice. Rows as
        # heavy as a typical document keep the reconstruction ahead of the KL term.
        return cls(idf, length)

    @property
    def name(self) -> str | None:
        """What is done, in a word."""
        if self.row_sum is None:
            return None
        return "scaled" if self.idf is None else "tfidf"

    def __call__(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """Return the weighted matrix."""
        if self.row_sum is None:
            return matrix
        matrix = matrix.copy()
        if self.idf is not None:
            matrix.data *= self.idf[matrix.indices]
        matrix = normalize(matrix, norm="l1", copy=False)
        matrix.data *= self.row_sum
        return matrix

    def without_idf(self, weighted: sparse.csr_array) -> sparse.csr_array:
        """Return rows in proportion to those that were weighted."""
        return weighted if self.idf is None else (weighted / self.idf).tocsr()
