"""ContrastTMClassifier: code all texts as people have coded a few."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._data.codes import Codes, other_of
from sktopic._data.readers.base import Given
from sktopic._data.readers.labels import check_classes
from sktopic._models.contrast.coding.base import BaseCodingModel
from sktopic._models.fitting import drafting
from sktopic._models.in_force import keep_fixed_params
from sktopic._models.long_documents import reading_of
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(eq=False, repr=False)
class ContrastTMClassifier(BaseCodingModel):
    """Code all texts as people have coded a few, in the space of :class:`ContrastTM`.

    All texts shape the space, so pass the uncoded ones too. In it, a coded text speaks
    for its own codes, and is a negative for all others.
    :func:`~sktopic.inspection.documents_to_code` picks the texts to code.

    Parameters
    ----------
    {parameters}
    n_components : "codes", int, "auto" or "broad"
        "codes" makes a topic of each code but "Other", so that tables and the report
        count what ``predict`` gives. Any other value finds topics as ``ContrastTM``
        does, and the codes then show in ``predict`` alone.
    min_similarity : float
        A text is "Other" if its cosine to the nearest coded one is below this share of
        the usual one, unless a code is very likely. 0 gives every text a code. It can
        be changed after ``fit``.

    Attributes
    ----------
    {attributes}
    classes_ : ndarray of shape (n_classes,)
        The sorted codes. "Other" is among them only if some text was coded so.

    See Also
    --------
    SCHOLARClassifier : Topics that predict a label, which every document must have.

    Examples
    --------
    >>> from sktopic import ContrastTMClassifier
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(300, 3, random_state=0)
    >>> codes = [*corpus.target[:12], *[None] * 288]
    >>> model = ContrastTMClassifier(random_state=0).fit(corpus.data, codes)
    >>> model.score(corpus.data, corpus.target) > 0.9
    True
    """

    def fit(self, X: Any, y: Any = None, embeddings: Any = None) -> Self:
        """Learn from all texts, and from the codes of some.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix, which cannot be embedded.
        y : array-like of shape (n_documents,)
            For each document a code, a list of codes, or None if it is not coded. NaN
            and "" are None. An empty list or "Other" says that no code fits. Among
            numbers, -1 stands for "Other", and among booleans False.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        self : object
            The fitted estimator. If the fit fails, it stays as it was.
        """
        with drafting(self) as draft:
            draft._fit(Given(X, y, embeddings=embeddings))
        return self

    def fit_transform(
        self, X: Any, y: Any = None, embeddings: Any = None
    ) -> NDArray[np.float64]:
        """Learn, and return the mixtures that follow from ``X``, reading the text once.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            As for :meth:`fit`.
        y : array-like of shape (n_documents,)
            As for :meth:`fit`.
        embeddings : array-like of shape (n_documents, size), default=None
            As for :meth:`fit`.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            What ``fit(X, y).transform(X)`` gives.
        """
        X = list(X) if isinstance(X, Iterator) else X
        with drafting(self) as draft:
            given = Given(X, y, embeddings=embeddings)
            return reading_of(draft, given, draft._fit(given)).mixtures

    def partial_fit(  # type: ignore[override]
        self, X: Any, y: Any = None, classes: Any = None, embeddings: Any = None
    ) -> Self:
        """Learn from further codes. A text that is coded again gets its new codes.

        The first call is :meth:`fit`, so give it many texts. Later ones keep its space.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            As for :meth:`fit`.
        y : array-like of shape (n_documents,)
            As for :meth:`fit`.
        classes : array-like of shape (n_classes,), default=None
            All codes that will come. By default, those of the first call.
        embeddings : array-like of shape (n_documents, size), default=None
            As for :meth:`fit`.

        Returns
        -------
        self : object
            The updated estimator.
        """
        given, is_first = Given(X, y, classes, embeddings), not hasattr(self, "net_")
        with drafting(self, reset=is_first) as draft:
            if is_first:
                draft._fit(given)
            else:
                keep_fixed_params(draft, "partial_fit")
                codes = Codes.read(y, type(self).__name__)
                check_classes(classes, self.classes_)
                draft._learn(draft._read(given), codes)
        return self

    def predict_proba(self, X: Any, embeddings: Any = None) -> NDArray[np.float64]:
        """Return each document's probability of each code.

        They are calibrated by leaving coded documents out in turn.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        probabilities : ndarray of shape (n_documents, n_classes)
            Rows sum to 1, unless some coded document had several codes.
        """
        return self._decide(self._read(Given(X, embeddings=embeddings))).probabilities

    def predict(self, X: Any, embeddings: Any = None) -> NDArray[Any]:
        """Return each document's likeliest code, or "Other" if it fits none.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        codes : ndarray of shape (n_documents,)
            If ``y`` held lists, so does this: the likeliest code, and then any other
            with a probability above a third.
        """
        decision = self._decide(self._read(Given(X, embeddings=embeddings)))
        marks, odds = self._marks(decision), decision.probabilities
        other = other_of(self.classes_)
        if not self._has_lists_:
            return np.where(
                marks.any(axis=1), self.classes_[odds.argmax(axis=1)], other
            )
        lists = (
            self.classes_[order[own[order]]].tolist() or [other]
            for own, order in zip(marks, np.argsort(-odds, kind="stable"), strict=True)
        )
        return np.fromiter(lists, object, len(marks))

    def score(
        self, X: Any, y: Any = None, sample_weight: Any = None, embeddings: Any = None
    ) -> float:
        """Return the accuracy on the coded documents.

        With several codes, it is the micro-averaged F1, which is the same for one each.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.
        y : array-like of shape (n_documents,)
            As for :meth:`fit`. Documents that are not coded do not count.
        sample_weight : array-like of shape (n_documents,), default=None
            How much each document counts.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        score : float
            From 0 to 1.
        """
        name = type(self).__name__
        found = Codes.read(self.predict(X, embeddings), name)
        return Codes.read(y, name).agreement(
            found, other_of(self.classes_), sample_weight
        )
