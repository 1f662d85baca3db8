"""Read a reference corpus the way that a fitted estimator reads its input."""

import warnings
from typing import Any

from scipy import sparse

from sktopic._data.validation import as_matrix, check_columns
from sktopic._text.documents import as_documents, is_tokenized
from sktopic._text.tokens import Tokens
from sktopic._text.vectorize import tokenize
from sktopic.metrics._coherence import COHERENCES, Floats, split_plainly
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import TopicArray


def warn_if_words_are_missing(
    step: TopicStep, reference: Any, topics: TopicArray, *, is_fold: bool
) -> None:
    """Warn if a reference lacks so many top words that the score says little."""
    is_ordered = isinstance(reference, Tokens)
    counts = reference.word_counts() if is_ordered else reference.sum(axis=0)
    missing = topics[counts[topics] == 0]
    if len(missing) <= topics.size / 4:
        return
    words = step.words()
    example = "" if words is None else f", such as {str(words[missing[0]])!r}"
    remedy = (
        "Score on more documents, or on all with make_topic_scorer(reference=texts)"
        if is_fold
        else "Pass the reference in the form that the estimator was fitted on"
    )
    warnings.warn(
        f"The reference lacks {len(missing)} of the {topics.size} top words{example}, "
        f"and their pairs score the minimum. {remedy}.",
        stacklevel=3,
    )


def read_reference(
    step: TopicStep, reference: Any, name: str = "reference"
) -> Tokens | sparse.csr_array:
    """Return tokens numbered by column, or a matrix where word order is lost."""
    read = read_all_words(step, reference, name)
    return in_columns(step, read)


def in_columns(step: TopicStep, read: Any) -> Tokens | sparse.csr_array:
    """Drop the unknown words from what :func:`read_all_words` returned."""
    if not isinstance(read, Tokens):
        return read
    words: Any = step.words()
    return read.restrict(words)


def read_all_words(
    step: TopicStep, reference: Any, name: str
) -> Tokens | sparse.csr_array:
    """Return tokens, with those that the model does not know, or else its matrix."""
    if step.vectorizer is not None and sparse.issparse(reference):
        return _checked_matrix(step, reference, name)
    for preprocessor in step.preprocessors:
        # The documents alone need no step that prepared the table around them.
        is_table = len(getattr(reference, "shape", ())) == 2
        if is_table or not hasattr(preprocessor, "feature_names_in_"):
            reference = preprocessor.transform(reference)
    documents = as_documents(reference, name)
    if documents is None:
        return _checked_matrix(step, reference, name)

    words = step.words()
    if step.vectorizer is not None and (words is None or _has_ngrams(step.vectorizer)):
        if is_tokenized(documents) and not callable(
            getattr(step.vectorizer, "analyzer", None)
        ):
            documents = [" ".join(document) for document in documents]
        matrix = step.vectorizer.transform(documents)
        for transformer in step.transformers:
            matrix = transformer.transform(matrix)
        return _checked_matrix(step, matrix, name)
    if words is None:
        raise ValueError(
            f"{name} is text, but the model was fitted on a matrix and does not know "
            "its words. Put the vectorizer before it in a Pipeline, or pass a matrix "
            f"with the same columns as {name}."
        )
    if step.vectorizer is None:
        return split_plainly(documents, words)
    return tokenize(step.vectorizer, documents)


def coherence_in(
    reference: Tokens | sparse.csr_array,
    topics: TopicArray,
    metric: str,
    window: int | str,
) -> Floats:
    """Score each topic against what :func:`read_reference` returned."""
    score = COHERENCES[metric].of_columns
    if isinstance(reference, Tokens):
        return score(topics, reference.ids, reference.offsets, window)
    return score(topics, reference.indices, reference.indptr, "document")


def _has_ngrams(vectorizer: Any) -> bool:
    return getattr(vectorizer, "ngram_range", (1, 1))[1] > 1


def _checked_matrix(step: TopicStep, reference: Any, name: str) -> sparse.csr_array:
    matrix = as_matrix(reference, name)
    n_words = step.model.components_.shape[1]
    if matrix.shape[1] != n_words:
        raise ValueError(
            f"{name} has {matrix.shape[1]} columns, but the model has {n_words} "
            "words. Build both matrices with the same fitted vectorizer."
        )
    check_columns(reference, step.words(), name)
    return matrix
