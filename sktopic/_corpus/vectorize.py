"""Give documents to any vectorizer, with token lists bypassing its analyzer."""

import copy
from typing import Any

from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer

from sktopic._corpus.validation import Documents, is_tokenized
from sktopic._corpus.vectorizer import TopicVectorizer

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


def fit_vectorizer(vectorizer: Any, documents: Documents) -> tuple[Any, Any]:
    """Return a fitted clone of the vectorizer, or of the default, and the matrix."""
    vectorizer = TopicVectorizer() if vectorizer is None else clone(vectorizer)
    if not _needs_bypass(vectorizer, documents):
        return vectorizer, vectorizer.fit_transform(documents)
    original = {name: getattr(vectorizer, name) for name in _BYPASS}
    matrix = vectorizer.set_params(**_BYPASS).fit_transform(documents)
    return vectorizer.set_params(**original), matrix


def vectorize(vectorizer: Any, documents: Documents) -> Any:
    """Return the matrix of the documents."""
    if _needs_bypass(vectorizer, documents):
        vectorizer = copy.copy(vectorizer).set_params(**_BYPASS)
    return vectorizer.transform(documents)


def _needs_bypass(vectorizer: Any, documents: Documents) -> bool:
    return isinstance(vectorizer, CountVectorizer) and is_tokenized(documents)
