"""How a topic model reads ``X``."""

from typing import Any, Self

import pandas as pd
from scipy import sparse
from sklearn.utils.validation import validate_data

from sktopic._corpus.columns import take_columns
from sktopic._corpus.corpus import Corpus
from sktopic._corpus.validation import as_documents, as_matrix, check_columns
from sktopic._corpus.vectorize import fit_vectorizer, vectorize


class InputMixin:
    """Turn documents, a matrix, or a DataFrame with side inputs into a corpus."""

    vectorizer: Any
    text_column: Any
    n_features_in_: int

    def set_params(self, **params: Any) -> Self:
        """Set the parameters of this estimator.

        Parameters
        ----------
        **params
            New values, those of the vectorizer as ``vectorizer__max_features``.

        Returns
        -------
        self : object
            The estimator.
        """
        nested = [name for name in params if name.startswith("vectorizer__")]
        if nested and params.get("vectorizer", self.vectorizer) is None:
            raise ValueError(
                f"Cannot set {nested[0]} while vectorizer is None. Pass "
                "vectorizer=TopicVectorizer() to the model first."
            )
        return super().set_params(**params)  # type: ignore[misc]

    def _side_columns(self) -> list[Any]:
        """Return the columns of a DataFrame that hold side inputs."""
        return []

    def _read(self, X: Any, *, reset: bool, **side: Any) -> Corpus:
        """Return the checked corpus. A model with side inputs adds them."""
        return Corpus(self._read_words(X, reset=reset))

    def _select_words(self, X: Any) -> Any:
        """Return the documents or the matrix in ``X``, without side inputs."""
        if not isinstance(X, pd.DataFrame):
            return X
        if self.text_column is not None:
            return take_columns(X, self.text_column, "text_column").iloc[:, 0]
        side = self._side_columns()
        return X.drop(columns=side, errors="ignore") if side else X

    def _words(self) -> Any:
        """Return the word of each column, if ``X`` had words."""
        if self.vectorizer_ is not None:
            return self.vectorizer_.get_feature_names_out()
        return getattr(self, "feature_names_in_", None)

    def _n_words(self) -> int:
        return self.n_features_in_ if self.vectorizer_ is None else len(self._words())

    def _read_words(self, X: Any, *, reset: bool) -> sparse.csr_array:
        """Return ``X`` as a checked matrix, fitting the vectorizer if ``reset``."""
        X = self._select_words(X)
        documents = as_documents(X)
        if documents is None:
            return self._read_matrix(X, reset=reset)
        if reset:
            self.vectorizer_, matrix = fit_vectorizer(self.vectorizer, documents)
            return as_matrix(matrix)
        if self.vectorizer_ is None:
            raise ValueError(
                f"X is text, but this {type(self).__name__} was fitted on a matrix. "
                "Transform the text with the vectorizer that made that matrix."
            )
        return as_matrix(vectorize(self.vectorizer_, documents))

    def _read_matrix(self, X: Any, *, reset: bool) -> sparse.csr_array:
        if reset:
            self.vectorizer_ = None
        elif hasattr(self, "feature_names_in_") and hasattr(X, "columns"):
            # The names that differ say more than their number, so they come first.
            validate_data(self, X, reset=False, skip_check_array=True)
        matrix = as_matrix(X)
        if not reset and matrix.shape[1] != self._n_words():
            raise ValueError(
                f"X has {matrix.shape[1]} features, but {type(self).__name__} is "
                f"expecting {self._n_words()} features as input. Build it with the "
                "same fitted vectorizer: call transform, not fit_transform."
            )
        if self.vectorizer_ is None:
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            check_columns(X, self.vectorizer_.get_feature_names_out())
        return matrix
