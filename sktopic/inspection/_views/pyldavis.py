"""Hand a model to pyLDAvis."""

from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from sktopic.inspection._analysis.analysis import Analysis

# pyLDAvis takes logarithms and ratios of the probabilities.
_FLOOR = 1e-12


def pyldavis_arguments(
    estimator: Any, X: Any, *, mixtures: Any = None
) -> dict[str, Any]:
    """Return the arguments for ``pyLDAvis.prepare(**arguments)``.

    pyLDAvis ranks words by ``topic_word_distribution_``, so their order can differ
    from that of ``top_words``. It shows no names, and numbers the visible topics from
    1 without gaps: its topic 1 is our topic 0.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes. The values of a matrix, and those that a vectorizer
        with n-grams gives, are taken as counts.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    arguments : dict
        ``topic_term_dists``, ``doc_topic_dists``, ``doc_lengths``, ``vocab`` and
        ``term_frequency``, without the empty documents. ``sort_topics`` and
        ``start_index`` keep the topics' order.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import pyldavis_arguments
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> arguments = pyldavis_arguments(model, corpus.data)
    >>> arguments["doc_topic_dists"].shape
    (200, 2)
    >>> import pyLDAvis  # doctest: +SKIP
    >>> prepared = pyLDAvis.prepare(**arguments)  # doctest: +SKIP
    """
    analysis = Analysis(estimator, X, mixtures)
    topics, distributions = analysis.topics, analysis.topics.components
    if hasattr(topics.step.model, "topic_word_distribution_"):
        distributions = topics.average(topics.step.model.topic_word_distribution_)
    visible_share = np.nansum(analysis.shares, axis=1)
    rows = np.flatnonzero((visible_share > _FLOOR) & (analysis.n_words > 0))
    counts = analysis.matrix[rows]
    return {
        "topic_term_dists": normalize(np.maximum(distributions, _FLOOR), norm="l1"),
        "doc_topic_dists": normalize(analysis.shares[rows], norm="l1"),
        "doc_lengths": counts.sum(axis=1),
        "vocab": topics.vocabulary(),
        "term_frequency": counts.sum(axis=0),
        "sort_topics": False,
        # Its page takes 0 for "no topic", and finds a topic's circle at number - 1.
        "start_index": 1,
    }
