"""Read the words, and then each side input."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from sktopic._data.columns import take_columns
from sktopic._data.corpus import Corpus
from sktopic._data.cut import Cut
from sktopic._data.listing import lists_subjects
from sktopic._data.readers.base import Given, SideReader, Source
from sktopic._data.schema import Schema
from sktopic._data.validation import as_matrix, check_columns
from sktopic._text.diagnostics import warn_of_languages
from sktopic._text.documents import Documents, as_documents, is_tokenized
from sktopic._text.languages import is_mixed
from sktopic._text.tables import as_pandas
from sktopic._text.vectorize import as_written, fit_vectorizer, vectorize


@dataclass(frozen=True, eq=False)
class Readers:
    """Turn documents, a matrix, or a DataFrame with side inputs into a corpus."""

    #: The estimator's name, for messages.
    model: str
    vectorizer: Any
    text_column: Any
    sides: tuple[SideReader, ...] = ()
    #: Whether the model wants the clauses of texts that list several subjects.
    wants_clauses: bool = False
    #: Whether people's codes have shown that they do.
    knows_of_lists: bool = False

    def plus(self, *sides: SideReader) -> Self:
        """Return these readers and further ones."""
        return replace(self, sides=(*self.sides, *sides))

    def fit_read(self, given: Given, *, stream: bool) -> tuple[Schema, Corpus]:
        """Learn the schema from the first documents, and read them."""
        given = given._replace(X=as_pandas(given.X))
        X = self.select_words(given.X)
        if documents := as_documents(X):
            vectorizer, (counts, tokens) = fit_vectorizer(self.vectorizer, documents)
            matrix = as_matrix(counts)
            schema = Schema(matrix.shape[1], vectorizer)
        else:
            matrix, tokens = as_matrix(X), None
            schema = Schema(matrix.shape[1], feature_names=self._check_names(X))
        source = Source(given, documents, matrix, tokens)
        if documents and self.wants_clauses and self._can_cut(given, documents):
            by_clause = lists_subjects(
                documents, matrix, vectorizer, is_known=self.knows_of_lists
            )
            schema = replace(schema, by_clause=by_clause)
        source = self._read_words(given, schema) if schema.by_clause else source
        corpus = source.corpus()
        for side in self.sides:
            schema, corpus = side.fit_read(source, schema, corpus, stream=stream)
        if is_mixed(schema.vectorizer) and not schema.embedding_size:
            warn_of_languages(schema.vectorizer._shares_)
        return schema, corpus

    def read_chunk(self, given: Given, schema: Schema) -> tuple[Schema, Corpus]:
        """Read a later chunk of a stream, which may extend the schema."""
        source = self._read_words(given, schema)
        corpus = source.corpus()
        for side in self.sides:
            schema, corpus = side.read_chunk(source, schema, corpus)
        return schema, corpus

    def read(self, given: Given, schema: Schema) -> Corpus:
        """Read documents as those of ``fit`` were read."""
        source = self._read_words(given, schema)
        corpus = source.corpus()
        for side in self.sides:
            corpus = side.read(source, schema, corpus)
        return corpus

    def read_reference(self, X: Any, schema: Schema) -> Any:
        """Return the documents in ``X``, or else its checked matrix."""
        X = self.select_words(X)
        return as_documents(X) or self._read_matrix(X, schema)

    def select_words(self, X: Any) -> Any:
        """Return the documents or the matrix in ``X``, without side inputs."""
        if not isinstance(X := as_pandas(X), pd.DataFrame):
            return X
        if self.text_column is not None:
            return take_columns(X, self.text_column, "text_column").iloc[:, 0]
        others = [column for side in self.sides for column in side.columns()]
        return X.drop(columns=others, errors="ignore") if others else X

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the estimator's fitted attributes that describe its input."""
        attributes = {"vectorizer_": schema.vectorizer}
        if schema.vectorizer is None:
            attributes["n_features_in_"] = schema.n_words
        if schema.feature_names is not None:
            attributes["feature_names_in_"] = schema.feature_names
        for side in self.sides:
            attributes |= side.attributes(schema)
        return attributes

    def _read_words(self, given: Given, schema: Schema) -> Source:
        given = given._replace(X=as_pandas(given.X))
        X = self.select_words(given.X)
        documents = as_documents(X)
        if documents is None:
            return Source(given, None, self._read_matrix(X, schema))
        if schema.vectorizer is None:
            raise ValueError(
                f"X is text, but this {self.model} was fitted on a matrix. Transform "
                "the text with the vectorizer that made that matrix."
            )
        cut = None
        if schema.by_clause and self._can_cut(given, documents):
            cut = Cut.of_clauses(as_written(schema.vectorizer, documents))
            documents = cut.X
        counts, tokens = vectorize(schema.vectorizer, documents)
        return Source(given, documents, as_matrix(counts), tokens, cut)

    def _can_cut(self, given: Given, documents: Documents) -> bool:
        """Tell whether these are texts, and no side input describes them whole."""
        has_columns = any(side.columns() for side in self.sides)
        return given.embeddings is None and not (has_columns or is_tokenized(documents))

    def _read_matrix(self, X: Any, schema: Schema) -> sparse.csr_array:
        # The names that differ say more than their number, so they come first.
        names_first = schema.feature_names is not None and hasattr(X, "columns")
        if names_first:
            self._check_names(X, schema)
        matrix = as_matrix(X)
        if matrix.shape[1] != schema.n_words:
            raise ValueError(
                f"X has {matrix.shape[1]} features, but {self.model} is expecting "
                f"{schema.n_words} features as input. Build it with the same fitted "
                "vectorizer: call transform, not fit_transform."
            )
        if schema.vectorizer is None and not names_first:
            self._check_names(X, schema)
        elif schema.vectorizer is not None and hasattr(X, "columns"):
            check_columns(X, schema.words())
        return matrix

    def _check_names(self, X: Any, schema: Schema | None = None) -> Any:
        """Check the columns' names against ``schema``, or without one return them."""
        # Its check reads an estimator's attributes, and names its class in messages.
        estimator = _named_estimator(self.model)()
        if schema is not None and schema.feature_names is not None:
            estimator.feature_names_in_ = schema.feature_names
        validate_data(estimator, X, reset=schema is None, skip_check_array=True)
        return getattr(estimator, "feature_names_in_", None)


@cache
def _named_estimator(name: str) -> Any:
    return type(name, (BaseEstimator,), {})
