"""Diversity: how little topics' top words overlap."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sktopic.metrics._overlap import rank_biased_overlap
from sktopic.metrics._topics import Scores, TopicArray, encode_topics, summarize


def irbo_score(topics: Iterable[Iterable[str]], *, average: bool = True) -> Scores:
    """Compute one minus the mean rank-biased overlap between topics.

    The overlap is the extrapolated one, with persistence 0.9: a shared word costs
    more the higher both topics rank it.

    Parameters
    ----------
    topics : list of lists of str
        The top words of each topic, heaviest first, and equally many for each.
    average : bool, default=True
        Whether to return the mean over topics.

    Returns
    -------
    score : float or ndarray of shape (n_topics,)
        From 0 for identical topics to 1 for disjoint ones, or for a single topic.

    Examples
    --------
    >>> from sktopic.metrics import irbo_score
    >>> round(irbo_score([["cat", "dog"], ["cat", "bus"]]), 2)
    0.45
    """
    array, _ = encode_topics(topics)
    if (array < 0).any():
        shortest = (array >= 0).sum(axis=1).min()
        raise ValueError(
            "IRBO needs equally many words in each topic. Cut them to the shortest: "
            f"[topic[:{shortest}] for topic in topics]."
        )
    return summarize(_irbo(array), average)


def diversity_score(topics: Iterable[Iterable[str]], *, average: bool = True) -> Scores:
    """Compute the share of distinct words among all top words.

    Parameters
    ----------
    topics : list of lists of str
        The top words of each topic.
    average : bool, default=True
        Whether to return one figure. Otherwise each topic gets the mean over its
        words of one over the number of topics that hold the word.

    Returns
    -------
    score : float or ndarray of shape (n_topics,)
        1 if no word is in two topics.

    Examples
    --------
    >>> from sktopic.metrics import diversity_score
    >>> diversity_score([["cat", "dog"], ["cat", "bus"]])
    0.75
    """
    array, vocabulary = encode_topics(topics)
    return len(vocabulary) / int((array >= 0).sum()) if average else _diversity(array)


def _irbo(topics: TopicArray) -> NDArray[np.float64]:
    overlap = rank_biased_overlap(topics, topics)
    np.fill_diagonal(overlap, 0)
    return 1 - overlap.sum(axis=1) / max(len(topics) - 1, 1)


def _diversity(topics: TopicArray) -> NDArray[np.float64]:
    real = topics >= 0
    holders = np.bincount(topics[real])[topics]
    return (real / holders).sum(axis=1) / real.sum(axis=1)


DIVERSITIES = {"irbo": _irbo, "diversity": _diversity}
