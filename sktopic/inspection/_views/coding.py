"""The documents that are most worth coding by hand."""

from collections.abc import Collection, Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from sklearn.utils import (
    _safe_indexing,
    check_consistent_length,
    check_scalar,
    indexable,
)

from sktopic._data.cut import Cut
from sktopic._data.readers.base import Given
from sktopic._text.tables import as_pandas
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Floats, Topics
from sktopic.inspection._statistics.typical import choose_typical
from sktopic.metrics._topic_step import TopicStep

#: A larger corpus is chosen from by a random sample of this size.
_MOST_READ = 20_000


def documents_to_code(
    estimator: Any, X: Any, n: int = 300, *, embeddings: Any = None
) -> NDArray[np.intp]:
    """Choose the documents from whose codes a classifier learns most.

    Each is typical of a group of texts that no earlier one stands for. So they are no
    random sample: do not count or check codes on them.

    Parameters
    ----------
    estimator : fitted estimator
        A :class:`~sktopic.ContrastTM`, best with ``n_components="auto"``. A
        :class:`~sktopic.ContrastTMClassifier` gives the next documents: those that it
        has not learned from, and most where it is unsure. Either may be inside
        :class:`~sktopic.Passages`, a Pipeline or a search.
    X : documents
        What the estimator takes.
    n : int, default=300
        How many to choose.
    embeddings : array-like of shape (n_documents, size), default=None
        Precomputed embeddings, if the model was fitted on such.

    Returns
    -------
    positions : ndarray of shape (n,)
        Positions in ``X``, the most useful first. Blank texts and copies are left
        out, so there are fewer if ``X`` has no more.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import documents_to_code
    >>> corpus = make_topic_corpus(200, 4, random_state=0)
    >>> model = ContrastTM(4, random_state=0).fit(corpus.data)
    >>> rows = documents_to_code(model, corpus.data, 4)
    >>> sorted(corpus.target[rows].tolist())
    [0, 1, 2, 3]
    """
    check_scalar(n, "n", Integral, min_val=1)
    step = Topics(estimator).step
    if not hasattr(step.model, "_to_code"):
        raise TypeError(
            f"documents_to_code needs the vectors of a ContrastTM or a "
            f"ContrastTMClassifier, but got a {type(step.model).__name__}."
        )
    X = list(X) if isinstance(X, Iterator) else as_pandas(X)
    n_documents = X.shape[0] if hasattr(X, "shape") else len(X)
    rows = _draw(np.arange(n_documents), n)
    if len(rows) < n_documents:
        check_consistent_length(X, embeddings)
        X, embeddings = _take(X, rows), _take(embeddings, rows)
    vectors, coded, needs = _read(step, X, embeddings)
    return rows[choose_typical(vectors, n, coded, needs, np.ones(len(rows), bool))]


def choose_documents(
    analysis: Analysis,
    n: int,
    coded: Collection[int] = (),
    excluded: Collection[int] = (),
) -> NDArray[np.intp]:
    """Do that for any model, leaving out non-answers, and the ``excluded`` positions.

    ``coded`` are the positions of the documents that people have read already.
    """
    is_allowed, step = ~analysis.is_blank, analysis.topics.step
    is_allowed[[*coded, *excluded]] = False
    if not is_allowed.any():
        return np.zeros(0, np.intp)
    rows = np.union1d(_draw(np.flatnonzero(is_allowed), n), np.fromiter(coded, np.intp))
    if not hasattr(step.model, "_to_code"):
        vectors = np.sqrt(analysis.mixtures[rows]) * analysis.is_filled[rows, None]
        known, needs = vectors[:0], np.ones(len(vectors))
    elif analysis.parts.corpus is None or len(analysis) > _MOST_READ:
        vectors, known, needs = _read(step, _take(analysis.X, rows), None)
    else:
        read = step.model._to_code(analysis.parts.corpus)
        vectors, known, needs = _joined(analysis.cut, *read) if analysis.cut else read
        vectors, needs = vectors[rows], needs[rows]
    known = np.vstack([known, vectors[~is_allowed[rows]]])
    return rows[choose_typical(vectors, n, known, needs, is_allowed[rows])]


def _draw(rows: NDArray[np.intp], n: int) -> NDArray[np.intp]:
    """Return enough of the rows to choose ``n`` from."""
    return np.sort(np.random.default_rng(0).permutation(rows)[: max(_MOST_READ, 5 * n)])


def _take(X: Any, rows: NDArray[np.intp]) -> Any:
    return None if X is None else _safe_indexing(indexable(X)[0], rows)


def _read(step: TopicStep, X: Any, embeddings: Any) -> tuple[Floats, Floats, Floats]:
    """Return the vectors of the documents and of coded ones, and each one's need."""
    if not step.to_passages:
        given = Given(step.model_input(X), embeddings=embeddings)
        return step.model._to_code(step.model._read(given))
    cut, inner = step.cut(X), TopicStep.find(step.to_passages[-1].estimator_)
    return _joined(cut, *_read(inner, cut.X, embeddings))


def _joined(
    cut: Cut, vectors: Floats, coded: Floats, needs: Floats
) -> tuple[Floats, Floats, Floats]:
    """Turn the passages' vectors and needs into those of their documents."""
    starts = np.flatnonzero(np.diff(cut.owners, prepend=-1))
    sums = np.add.reduceat(vectors, starts)
    return normalize(sums), coded, np.maximum.reduceat(needs, starts)
