"""What makes a topic model a classifier."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from sktopic._data.readers.base import Given
from sktopic._data.readers.labels import LabelReader, check_labels
from sktopic._data.readers.words import Readers
from sktopic._models.base import BaseTopicModel
from sktopic._models.fitting import drafting, fit_chunk, fit_from_start
from sktopic._models.long_documents import infer_mixtures


class BaseTopicClassifier(ClassifierMixin, BaseTopicModel):
    """A model whose module trains on "labels", with a ``LabelHead``."""

    # No fields, so a family's defaults hold wherever this stands among the bases.
    __dataclass_fields__: ClassVar[dict[str, Any]] = {}

    _attribute_docs = """
    classes_ : ndarray of shape (n_classes,)
        The labels, in the order of the columns of ``predict_proba``.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn topics that predict labels. If that fails, nothing changes.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix of counts or tf-idf.
        y : array-like of shape (n_documents,)
            Each document's label.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        with drafting(self) as draft:
            fit_from_start(draft, self._labelled(X, y))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[np.float64]:
        """Learn topics, and return the mixtures that follow from ``X`` alone.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix of counts or tf-idf.
        y : array-like of shape (n_documents,)
            Each document's label.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            What ``fit(X, y).transform(X)`` gives.
        """
        with drafting(self) as draft:
            return infer_mixtures(draft, self._labelled(X, y), fit=True)

    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> Self:
        """Make one pass over a chunk of documents, at a constant learning rate.

        The first call fixes the vocabulary, the weighting, the start and the classes.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix of counts or tf-idf.
        y : array-like of shape (n_documents,)
            Each document's label.
        classes : array-like of shape (n_classes,), default=None
            All labels of the stream. By default, those of the first chunk.

        Returns
        -------
        self : object
            The updated estimator.
        """
        fit_chunk(self, self._labelled(X, y, classes))
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return each document's probability of each label.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.

        Returns
        -------
        probabilities : ndarray of shape (n_documents, n_classes)
            Rows sum to 1.
        """
        corpus = self._read(Given(X))
        return self.net_.predict_proba(self._plan_.weighting.weigh(corpus))

    def predict(self, X: Any) -> NDArray[Any]:
        """Return each document's likeliest label.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.

        Returns
        -------
        labels : ndarray of shape (n_documents,)
            Elements of ``classes_``.
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _readers(self) -> Readers:
        return super()._readers().plus(LabelReader())

    def _labelled(self, X: Any, y: Any, classes: Any = None) -> Given:
        return Given(X, check_labels(y, type(self).__name__), classes)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # As for MultinomialNB: scikit-learn's yardstick is two Gaussian features.
        tags.classifier_tags.poor_score = True
        return tags
