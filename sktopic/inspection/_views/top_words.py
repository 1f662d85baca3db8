"""The words of each topic."""

from typing import Any

from sktopic.inspection._analysis.topics import Topics
from sktopic.metrics._ranked_words import ranked_words


def top_words(
    estimator: Any, n: int = 10, *, feature_names: Any = None
) -> list[list[str]]:
    """Return each topic's first words in the order of ``components_``.

    Parameters
    ----------
    estimator : fitted estimator
        An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, as a step
        of a Pipeline, or as the best estimator of a search. :class:`EditedTopics`
        gives one list for each visible topic.
    n : int, default=10
        Number of words per topic.
    feature_names : array-like of shape (n_words,), default=None
        The word of each column. By default they come from the vectorizer, or from the
        columns of the DataFrame seen in ``fit``.

    Returns
    -------
    topics : list of lists of str
        The words, heaviest first.

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sklearn.feature_extraction.text import CountVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> from sktopic.inspection import top_words
    >>> texts = ["cat cat cat dog", "cat cat dog", "bus bus car"]
    >>> top_words(make_pipeline(CountVectorizer(), NMF(2)).fit(texts), 2)
    [['cat', 'dog'], ['bus', 'car']]
    """
    topics = Topics(estimator)
    return ranked_words(topics.estimator, topics.components, n, feature_names)
