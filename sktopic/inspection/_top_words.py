"""The words of each topic."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from sklearn.utils import check_scalar

from sktopic.inspection._topics import Topics
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import top_columns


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


def ranked_words(
    estimator: Any, components: Any, n: int, feature_names: Any
) -> list[list[str]]:
    """Return the heaviest of the estimator's words in each row of ``components``."""
    check_scalar(n, "n", Integral, min_val=1)
    words = (
        TopicStep.find(estimator).words() if feature_names is None else feature_names
    )
    if words is None or isinstance(words, Mapping):
        raise ValueError(
            "The word of each column is unknown. Pass "
            "feature_names=vectorizer.get_feature_names_out(), or give the whole "
            "Pipeline to sktopic.inspection.top_words."
        )
    words = [str(word) for word in words]
    if len(words) != components.shape[1]:
        raise ValueError(
            f"feature_names has {len(words)} words, but the model has "
            f"{components.shape[1]}. Pass those of the vectorizer that made its input."
        )
    return [[words[column] for column in topic] for topic in top_columns(components, n)]
