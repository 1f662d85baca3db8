"""Turn a document-term matrix into the target that a model reconstructs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._data.lengths import document_lengths, usual_and_long
from sktopic._data.validation import are_counts
from sktopic._utils.doubts import doubt

# Below this many distinct words, documents weigh alike already and idf adds noise.
_SHORT_TEXT = 10
# Among short texts, one counts as at most this many typical ones, or this many words.
_MAX_TYPICAL, _MAX_WORDS = 10, 50


@dataclass(frozen=True, eq=False)
class Weighting:
    """Multiply columns by ``idf``, then scale each row to sum to ``row_sum``."""

    idf: NDArray[np.float64] | None = None
    row_sum: float | None = None
    #: The idf of counts that are left as they are, for strategies that rank words.
    unapplied_idf: NDArray[np.float64] | None = None
    #: Without a ``row_sum``, only rows that sum to more are scaled, down to this.
    max_row_sum: float | None = None
    #: Whether counts become 1 + their logarithm, so that repeating a word adds little.
    sublinear: bool = False
    #: A document above ``long_length`` is transformed in pieces of ``usual_length``.
    usual_length: float | None = None
    long_length: float | None = None

    @classmethod
    def learn(cls, matrix: sparse.csr_array, weighting: str | None) -> Self:
        """Decide from non-empty documents how to treat them and all later ones."""
        is_raw = are_counts(matrix)
        length = matrix.nnz / matrix.shape[0]
        idf = TfidfTransformer().fit(matrix).idf_ if is_raw else None
        if weighting is None:
            return cls(unapplied_idf=idf)
        usual, long = usual_and_long(document_lengths(matrix, counted=is_raw))
        sized = cls(usual_length=usual, long_length=long)
        if weighting == "auto" and is_raw and length < _SHORT_TEXT:
            typical = float(np.median(matrix.sum(axis=1)))
            limit = max(_MAX_TYPICAL * typical, _MAX_WORDS)
            return replace(sized, unapplied_idf=idf, max_row_sum=limit)
        # Anything but counts may hold idf already, and must not get it twice. Rows as
        # heavy as a typical document keep the reconstruction ahead of the KL term.
        return replace(sized, idf=idf, row_sum=length)

    @property
    def takes_counts(self) -> bool:
        """Whether the documents of the fit came as counts."""
        return self.idf is not None or self.unapplied_idf is not None

    @property
    def name(self) -> str | None:
        """What is done, in a word."""
        if self.row_sum is None:
            return None
        return "scaled" if self.idf is None else "tfidf"

    def lengths(self, matrix: sparse.csr_array) -> NDArray[np.float64]:
        """Return the documents' lengths, in the unit of ``usual_length``."""
        return document_lengths(matrix, counted=self.takes_counts)

    def piece_length(self, n_words: int, length: float) -> int:
        """Return how many of a text's ``n_words`` hold a usual part of its length."""
        return max(round(n_words * (self.usual_length or length) / length), 1)

    def __call__(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """Return the weighted matrix."""
        if not matrix.nnz:
            return matrix
        if self.row_sum is None:
            return _cap_rows(matrix, self.max_row_sum) if self.max_row_sum else matrix
        matrix = matrix.copy()
        if self.sublinear:
            np.copyto(matrix.data, 1 + np.log(matrix.data), where=matrix.data > 1)
        if self.idf is not None:
            matrix.data *= self.idf[matrix.indices]
        matrix = normalize(matrix, norm="l1", copy=False)
        matrix.data *= self.row_sum
        return matrix

    def weigh(self, corpus: Corpus) -> Corpus:
        """Return the corpus with its matrix weighted."""
        return replace(corpus, matrix=self(corpus.matrix), idf=self.unapplied_idf)

    def without_idf(self, weighted: sparse.csr_array) -> sparse.csr_array:
        """Return rows in proportion to those that were weighted."""
        return weighted if self.idf is None else (weighted / self.idf).tocsr()


def _cap_rows(matrix: sparse.csr_array, limit: float) -> sparse.csr_array:
    factors = limit / np.maximum(matrix.sum(axis=1), limit)
    if factors.min() == 1:
        return matrix
    matrix = matrix.copy()
    matrix.data *= np.repeat(factors, np.diff(matrix.indptr))
    return matrix


def warn_if_one_row_dominates(weighted: sparse.csr_array) -> None:
    """Warn if one document's loss would drown that of the others."""
    sums = weighted.sum(axis=1)
    share = sums.max() / sums.sum()
    if share > 0.2 and sums.max() > 100 * np.median(sums):
        doubt(
            f"One document holds {share:.0%} of all weight, and will decide the "
            "topics. Pass weighting='auto', which scales it down, or split it.",
            stacklevel=2,
            shared=f"One document holds {share:.0%} of all weight.",
        )
