"""Give documents to any vectorizer, with token lists bypassing its analyzer."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline

from sktopic._text.documents import Documents, is_tokenized
from sktopic._text.token_cache import cached_tokens
from sktopic._text.tokens import Tokens
from sktopic._text.vectorizer import TopicVectorizer

# With a callable analyzer, scikit-learn warns about any of these that is set.
_BYPASS = {
    "analyzer": list,
    "input": "content",
    "ngram_range": (1, 1),
    "preprocessor": None,
    "stop_words": None,
    "token_pattern": None,
    "tokenizer": None,
}
# Parameters of scikit-learn's vectorizers that act only after tokenisation.
_AFTER_ANALYSIS = {
    "binary",
    "dtype",
    "max_df",
    "max_features",
    "min_df",
    "norm",
    "smooth_idf",
    "sublinear_tf",
    "use_idf",
    "vocabulary",
}


class Counted(NamedTuple):
    """What a vectorizer makes of some documents."""

    matrix: Any
    #: All their words, known or not. Only a ``TopicVectorizer`` hands those on.
    tokens: Tokens | None = None


def fit_vectorizer(vectorizer: Any, documents: Documents) -> tuple[Any, Counted]:
    """Return a fitted clone of the vectorizer, or of the default, and its counts."""
    vectorizer = TopicVectorizer() if vectorizer is None else clone(vectorizer)
    if isinstance(vectorizer, TopicVectorizer):
        tokens = vectorizer._fit_tokenize(documents)
        return vectorizer, Counted(tokens.to_matrix(vectorizer.vocabulary_), tokens)
    if not _needs_bypass(vectorizer, documents):
        return vectorizer, Counted(vectorizer.fit_transform(documents))
    original = {name: getattr(vectorizer, name) for name in _BYPASS}
    matrix = vectorizer.set_params(**_BYPASS).fit_transform(documents)
    return vectorizer.set_params(**original), Counted(matrix)


def set_vocabulary(vectorizer: Any, words: Any, idf: Any) -> None:
    """Make one of scikit-learn's vectorizers fitted, with these words and this idf."""
    original = vectorizer.get_params()
    vectorizer.set_params(**_BYPASS, vocabulary=list(words), lowercase=False)
    vectorizer.fit([words])
    if idf is not None:
        vectorizer.idf_ = idf
    vectorizer.set_params(**original)


def vectorize(vectorizer: Any, documents: Documents) -> Counted:
    """Count the documents' words with a fitted vectorizer."""
    if isinstance(vectorizer, TopicVectorizer):
        tokens = tokenize(vectorizer, documents, cache=False)
        return Counted(tokens.to_matrix(vectorizer.vocabulary_), tokens)
    if _needs_bypass(vectorizer, documents):
        vectorizer = copy.copy(vectorizer).set_params(**_BYPASS)
    return Counted(vectorizer.transform(documents))


def as_written(vectorizer: Any, documents: Any) -> Any:
    """Return the documents without the form that a fitted vectorizer leaves out."""
    form = isinstance(vectorizer, TopicVectorizer) and vectorizer._analyzer_.form
    is_text = documents and not is_tokenized(documents)
    return form.written(documents) if form and is_text else documents


def columns_in_order(vectorizer: Any, documents: Documents) -> tuple[Any, Any] | None:
    """Return the column of each counted token, and the documents' offsets among those.

    None means that the vectorizer cannot tell the order of its words.
    """
    steps = list(_steps(vectorizer))
    for position, step in enumerate(steps):
        if hasattr(step, "build_analyzer"):
            columns = getattr(vectorizer, "vocabulary_", None)
            if columns is None:
                words = vectorizer.get_feature_names_out()
                # Later steps may drop or weigh words, but not make up other columns.
                if not set(words) <= set(step.get_feature_names_out()):
                    return None
                columns = {word: column for column, word in enumerate(words)}
            for earlier in steps[:position]:
                documents = list(earlier.transform(documents))
            return tokenize(step, documents).in_columns(columns)
    return None


def _steps(vectorizer: Any) -> Iterator[Any]:
    if isinstance(vectorizer, Pipeline):
        for _, step in vectorizer.steps:
            yield from _steps(step)
    elif vectorizer not in (None, "passthrough"):
        yield vectorizer


def tokenize(vectorizer: Any, documents: Documents, *, cache: bool = True) -> Tokens:
    """Return the vectorizer's tokens. ``cache`` remembers those of recent corpora."""
    if isinstance(vectorizer, TopicVectorizer):
        return vectorizer._analyzer_(documents, cache=cache)
    if is_tokenized(documents):
        return Tokens.from_lists(documents)

    def split(texts: list[str]) -> Tokens:
        return Tokens.from_lists(map(vectorizer.build_analyzer(), texts))

    if not cache:
        return split(documents)
    settings = {
        name: list(value) if isinstance(value, list | np.ndarray) else value
        for name, value in vectorizer.get_params(deep=False).items()
        if name not in _AFTER_ANALYSIS
    }
    return cached_tokens(documents, (type(vectorizer), settings), split)


def _needs_bypass(vectorizer: Any, documents: Documents) -> bool:
    return isinstance(vectorizer, CountVectorizer) and is_tokenized(documents)
