"""Tell answers that list several subjects from texts that keep to one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from sktopic._data.cut import Cut
from sktopic._text.cutting import count_words
from sktopic._text.vectorize import as_written, vectorize

#: Longer texts, by their median number of words, are prose and not lists.
SHORT_TEXT = 60
_SAMPLE, _PAIRS = 2000, 500
#: So many texts must have several clauses with a known word, and this share of all.
_FEWEST, _MANY = 30, 0.3
#: How often a clause is more like its neighbour than like another text's clause, if the
#: texts keep to one subject. Chance is 0.5, and reviews and survey answers reach 0.6.
_COHESIVE = 0.65


def lists_subjects(
    texts: list[str],
    matrix: sparse.csr_array,
    vectorizer: Any,
    *,
    is_known: bool = False,
) -> bool:
    """Tell whether many texts have several clauses, each about something else.

    If it ``is_known`` that some have several subjects, they need only be short.
    """
    # The sample depends on what the texts say, and not on their order or copies.
    different = sorted({text: row for row, text in enumerate(texts)}.items())
    rows = np.random.default_rng(0).permutation([row for _, row in different])[:_SAMPLE]
    sample = as_written(vectorizer, [texts[row] for row in rows])
    if np.median(list(map(count_words, sample))) > SHORT_TEXT:
        return False
    if is_known:
        return True
    cut = Cut.of_clauses(sample)
    enough = max(_FEWEST, _MANY * len(rows))
    if _count_several(cut.owners) < enough:
        return False
    clauses = sparse.csr_array(vectorize(vectorizer, cut.X).matrix).sign()
    has_words = np.diff(clauses.indptr) > 0
    owners = cut.owners[has_words]
    if _count_several(owners) < enough:
        return False
    return _cohesion(clauses[has_words], owners, matrix[rows]) < _COHESIVE


def _count_several(owners: NDArray[np.intp]) -> int:
    return int(np.sum(np.bincount(owners) > 1))


def _cohesion(
    clauses: sparse.csr_array, owners: NDArray[np.intp], texts: sparse.csr_array
) -> float:
    """Return the area under the ROC curve of neighbouring clauses against strangers.

    Clauses are alike if the same other texts hold their words.
    """
    holders = normalize(TfidfTransformer().fit_transform(texts.sign()), axis=0).T
    firsts = np.flatnonzero(owners[1:] == owners[:-1])[:_PAIRS]

    def profiles(rows: NDArray[np.intp]) -> NDArray[np.float64]:
        held = (clauses[rows] @ holders).toarray()
        held[np.arange(len(rows)), owners[rows]] = 0
        return normalize(held)

    cosines = profiles(firsts) @ profiles(firsts + 1).T
    return float(np.sign(cosines.diagonal()[:, None] - cosines).mean() + 1) / 2
