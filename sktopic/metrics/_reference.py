"""Read a reference corpus the way that a fitted estimator reads its input."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._corpus.tokens import Tokens
from sktopic._corpus.validation import Documents, as_documents, as_matrix, is_tokenized
from sktopic._corpus.vectorizer import TopicVectorizer
from sktopic.metrics._coherence import Coherence, split_plainly
from sktopic.metrics._token_cache import cached_tokens
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import TopicArray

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


def score_coherence(
    coherence: Coherence,
    step: TopicStep,
    topics: TopicArray,
    reference: Any,
    window: int | str,
) -> NDArray[np.float64]:
    """Score the topics, which are columns of the step's model, against a reference."""
    encoded = _encode(step, reference)
    if isinstance(encoded, Tokens):
        return coherence.of_columns(topics, encoded.ids, encoded.offsets, window)
    return coherence.of_columns(topics, encoded.indices, encoded.indptr, "document")


def _encode(step: TopicStep, reference: Any) -> Tokens | sparse.csr_array:
    """Return tokens numbered by column, or a matrix where word order is lost."""
    if step.vectorizer is not None and sparse.issparse(reference):
        return _checked_matrix(step, reference)
    for preprocessor in step.preprocessors:
        reference = preprocessor.transform(reference)
    documents = as_documents(reference, "reference")
    if documents is None:
        return _checked_matrix(step, reference)

    words = step.words()
    if step.vectorizer is not None and (words is None or _has_ngrams(step.vectorizer)):
        if is_tokenized(documents) and not callable(
            getattr(step.vectorizer, "analyzer", None)
        ):
            documents = [" ".join(document) for document in documents]
        matrix = step.vectorizer.transform(documents)
        for transformer in step.transformers:
            matrix = transformer.transform(matrix)
        return _checked_matrix(step, matrix)
    if words is None:
        raise ValueError(
            "The reference is text, but the model was fitted on a matrix and does not "
            "know its words. Put the vectorizer before it in a Pipeline, or pass a "
            "matrix with the same columns as the reference."
        )
    return _tokenize(documents, step.vectorizer, words).restrict(words)


def _has_ngrams(vectorizer: Any) -> bool:
    return getattr(vectorizer, "ngram_range", (1, 1))[1] > 1


def _tokenize(documents: Documents, vectorizer: Any, words: Any) -> Tokens:
    if is_tokenized(documents):
        return Tokens.from_lists(documents)
    if vectorizer is None:
        return split_plainly(documents, words)
    if isinstance(vectorizer, TopicVectorizer):
        splitter = vectorizer._splitter_
        return vectorizer._refine(cached_tokens(documents, splitter, splitter))
    settings = {
        name: list(value) if isinstance(value, list | np.ndarray) else value
        for name, value in vectorizer.get_params(deep=False).items()
        if name not in _AFTER_ANALYSIS
    }
    return cached_tokens(
        documents,
        (type(vectorizer), settings),
        lambda texts: Tokens.from_lists(map(vectorizer.build_analyzer(), texts)),
    )


def _checked_matrix(step: TopicStep, reference: Any) -> sparse.csr_array:
    matrix = as_matrix(reference, "reference")
    n_words = step.model.components_.shape[1]
    if matrix.shape[1] != n_words:
        raise ValueError(
            f"The reference has {matrix.shape[1]} columns, but the model has {n_words} "
            "words. Build both matrices with the same fitted vectorizer."
        )
    return matrix
