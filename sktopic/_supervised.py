"""What makes a topic model a classifier."""

import math
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, column_or_1d

from sktopic._base import BaseTopicModel
from sktopic._corpus.corpus import Corpus
from sktopic._estimator_utils import atomic_fit


class BaseTopicClassifier(ClassifierMixin, BaseTopicModel):
    """A model whose module trains on "labels", with a ``LabelHead``.

    It carries the base's defaults, so a family that changes those must come before it
    among a classifier's bases.
    """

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
        with atomic_fit(self) as draft:
            draft._fit(X, one_pass=False, y=self._check_labels(y))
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
        with atomic_fit(self) as draft:
            return draft._infer(draft._fit(X, one_pass=False, y=self._check_labels(y)))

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
        return self._partial_fit(X, y=self._check_labels(y), classes=classes)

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
        check_is_fitted(self)
        corpus = self._weigh(self._read(X, reset=False))
        return self.net_.infer_rows(corpus, "class_probabilities")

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

    def _auto_epochs(self, n_batches: int) -> int:
        # The head starts at random, and on a small corpus would be left undertrained.
        return max(super()._auto_epochs(n_batches), math.ceil(600 / n_batches))

    def _check_labels(self, y: Any) -> NDArray[Any]:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is "
                "None. Pass a label for each document."
            )
        missing = np.ravel(pd.isna(np.asarray(y, dtype=object)))
        if missing.any():
            raise ValueError(
                f"Input y contains NaN or None at position {missing.argmax()}. Label "
                "that document, or drop it."
            )
        y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        return y

    def _read(self, X: Any, *, reset: bool, **side: Any) -> Corpus:
        corpus = super()._read(X, reset=reset, **side)
        if "y" not in side:
            return corpus
        y, classes = side["y"], side.get("classes")
        if len(y) != len(corpus):
            raise ValueError(
                f"X has {len(corpus)} documents, but y has {len(y)} labels. Pass one "
                "label for each document."
            )
        if reset:
            self.classes_ = unique_labels(y if classes is None else classes)
        elif classes is not None and set(classes) != set(self.classes_):
            raise ValueError(
                f"classes differs from those of the first call, {self.classes_}. Leave "
                "it out, or start again with a new estimator."
            )
        codes = pd.Index(self.classes_).get_indexer(y)
        if (codes < 0).any():
            raise ValueError(
                f"y has the label {y[codes.argmin()]}, which is not among the classes. "
                "Pass all labels as classes= in the first call to partial_fit."
            )
        labels = codes[:, None] == np.arange(len(self.classes_))
        return replace(corpus, side={**corpus.side, "labels": labels})

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # As for MultinomialNB: scikit-learn's yardstick is two Gaussian features.
        tags.classifier_tags.poor_score = True
        return tags
