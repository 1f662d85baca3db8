"""Tell the documents that belong to their top topic from those that only got one."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._data.validation import are_counts, fingerprints
from sktopic.inspection._analysis.topics import Floats
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import top_columns

Flags = NDArray[np.bool_]

# A document of n words needs a fit of 0.73 - 0.6 / √n, since that of few varies more.
_LEAST_FIT, _SPREAD = 0.73, 0.6
# The share of a usual document's words that a vectorizer knows, if it has not counted
# that: with a limit on its vocabulary, and without.
_KNOWN_IF_CUT, _KNOWN_IF_WHOLE = 0.45, 0.7
# What one that was fitted on a handful of documents has counted can be near 0.
_KNOWN_LEAST = 0.2
# A lone known word must be among its topic's first 50, and have a hundredth of the
# weight of the fifth. At most two unknown words may stand beside it.
_LEADING, _LEAST_WEIGHT, _MOST_UNKNOWN = 50, 0.01, 2
# A stock answer has this many copies. Its words are in under this share of its topic's
# other texts, of which there must be this many to tell.
_COPIES, _RARE, _OTHERS = 5, 0.05, 10
# How far a short text's embedding must lie from the mean topic toward its own, as a
# share of the way. Longer texts are seldom that near to a list of words.
_LEAST_LEAD, _SHORT = 0.25, 8


class Words(NamedTuple):
    """The documents' words, as a model knows them or not."""

    matrix: sparse.csr_array
    #: Of each document. None if the documents came as a matrix, which does not tell.
    n_unknown: Floats | None
    #: The position of the first of each document's copies.
    copies: NDArray[np.intp]


class Assignment(NamedTuple):
    """How well each document fits the topics, and whether that is enough."""

    fits: Floats
    is_assigned: Flags
    is_stock: Flags

    @classmethod
    def of(cls, step: TopicStep, words: Words, top: NDArray[np.intp]) -> Self:
        """Judge by their words the documents with these ``top`` topics."""
        matrix, components = words.matrix, step.model.components_
        # tf-idf would stress the rare words, which rank low.
        matrix = matrix if are_counts(matrix) else matrix.sign()
        n_words, n_unknown = np.diff(matrix.indptr), _or_zeros(words)
        scores, lengths = _word_scores(components), matrix.sum(axis=1) + n_unknown
        means = matrix @ scores / np.where(lengths > 0, lengths, np.nan)
        fits = means / (_usual_rates(step, words) @ scores)
        least = _LEAST_FIT - _SPREAD / np.sqrt(np.maximum(n_words + n_unknown, 1))
        is_stock, is_backed = judge_repeats(matrix, top, words.copies)
        is_assigned = (fits >= least) & ~is_stock

        lone = np.flatnonzero(n_words == 1)
        leads = _are_leading(components, top[lone], matrix.indices[matrix.indptr[lone]])
        # Many copies of a word alone, such as "Salary", can push it down the ranks.
        is_assigned[lone] &= (leads | is_backed[lone]) & (
            n_unknown[lone] <= _MOST_UNKNOWN
        )
        return cls(fits, is_assigned, is_stock)


def are_foreign(words: Words) -> Flags:
    """Mark the documents whose words are mostly unknown, as in another language."""
    lengths = words.matrix.sum(axis=1)
    return (lengths < _or_zeros(words)) | (lengths == 0)


def are_short(words: Words) -> Flags:
    """Mark the documents of so few words, known or not, that they may say nothing."""
    return words.matrix.sum(axis=1) + _or_zeros(words) < _SHORT


def lie_near(documents: Any, topics: Any, top: NDArray[np.intp]) -> Flags:
    """Tell whether documents' embeddings single out those of their topics' words."""
    documents, topics = normalize(documents), normalize(topics)
    # Embedding models differ in how alike they find unrelated texts.
    directions = topics - topics.mean(axis=0)
    leads = (documents * directions[top]).sum(axis=1)
    return leads >= _LEAST_LEAD * (topics * directions).sum(axis=1)[top]


def _are_leading(components: Floats, topics: Any, columns: Any) -> Flags:
    """Tell whether each word is one of the first of its topic."""
    weights = np.take_along_axis(components, top_columns(components, _LEADING), axis=1)
    least = np.maximum(weights[:, -1], _LEAST_WEIGHT * weights[:, :5].min(axis=1))
    own = components[topics, columns]
    return (own >= least[topics]) & (own > 0)


def _or_zeros(words: Words) -> Floats:
    is_told = words.n_unknown is not None
    return np.asarray(words.n_unknown if is_told else np.zeros(words.matrix.shape[0]))


def _word_scores(components: Floats) -> Floats:
    """Score each word by its rank in its best topic, from 0 for the last up to 1.

    Ranks mean the same in every model, which weights do not. Half of a word's mean
    score in all topics comes off, since a word of every topic says little.
    """
    n_topics, n_words = components.shape
    # In a tiny vocabulary, even a topic's own twentieth word would seem to be last.
    ranks = np.arange(1, n_words + 1) + 600 / n_words
    by_rank = np.log((ranks[-1] + 1) / ranks) / np.log((ranks[-1] + 1) / ranks[0])
    best, total, scores = np.zeros(n_words), np.zeros(n_words), np.empty(n_words)
    for weights in components:
        scores[np.argsort(-weights, kind="stable")] = by_rank
        best, total = np.maximum(best, scores), total + scores
    return best - total / (2 * n_topics)


def _usual_rates(step: TopicStep, words: Words) -> Floats:
    """Return each known word's share of a usual document's words."""
    vectorizer: Any = step.vectorizer
    n_words, rates = words.matrix.shape[1], getattr(vectorizer, "_rates_", None)
    if rates is not None and len(rates) == n_words and rates.any():
        known = max(rates.sum(), _KNOWN_LEAST)
    else:
        limits = [getattr(vectorizer, name, 0) for name in ("min_df", "max_features")]
        known = _KNOWN_IF_WHOLE if limits == [1, None] else _KNOWN_IF_CUT
        rates = _document_frequencies(step, n_words)
    return rates / rates.sum() * (1 if words.n_unknown is None else known)


def _document_frequencies(step: TopicStep, n_words: int) -> Floats:
    """Return numbers in proportion to those of ``fit``, or else equal ones."""
    idfs = [getattr(s, "idf_", None) for s in (step.vectorizer, *step.transformers)]
    if hasattr(step.model, "_plan_"):
        weighting = step.model._plan_.weighting
        idfs += [weighting.idf, weighting.unapplied_idf]
    fitting = (idf for idf in idfs if idf is not None and len(idf) == n_words)
    return np.exp(-next(fitting, np.zeros(n_words)))


def are_repeated(copies: NDArray[np.intp]) -> Flags:
    """Mark the documents that have as many copies as a stock answer."""
    return np.bincount(copies)[copies] >= _COPIES


def judge_repeats(
    matrix: sparse.csr_array, top: NDArray[np.intp], copies: NDArray[np.intp]
) -> tuple[Flags, Flags]:
    """Mark two kinds of repeated texts: stock answers, and those that others back.

    A stock answer, such as "No comment", shares hardly a word with its topic's texts.
    "I have no comment" cannot back it, so equal sets of words are judged as one.
    """
    held = matrix.sign()
    _, rows, text_of, sizes = np.unique(
        fingerprints(held), return_index=True, return_inverse=True, return_counts=True
    )
    texts, topics = held[rows], top[rows]
    is_repeated = np.bincount(text_of, are_repeated(copies)) > 0
    is_stock, is_backed = np.zeros((2, len(rows)), dtype=bool)
    for topic in np.unique(topics[is_repeated]):
        own = np.flatnonzero(topics == topic)
        repeated, n_others = own[is_repeated[own]], len(own) - 1
        # How many other texts of the topic hold the commonest of a text's words.
        support = (texts[repeated] * (texts[own].sum(axis=0) - 1)).max(axis=1)
        support = support.toarray().ravel()
        # A longer text that has a topic to itself, such as a petition, is a theme.
        is_lone = (texts[repeated].sum(axis=1) == 1) & (len(rows) > _OTHERS)
        is_backed[repeated] = support > _RARE * n_others
        is_stock[repeated] = (
            ~is_backed[repeated]
            & (_COPIES * support < sizes[repeated])
            & (is_lone | (n_others >= _OTHERS))
        )
    return is_stock[text_of], is_backed[text_of]
