"""Spell out the heaviest columns of each topic."""

from collections.abc import KeysView, Mapping, Set
from numbers import Integral
from typing import Any

from sklearn.utils import check_scalar

from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import top_columns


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
    if _lacks_column_order(words):
        raise ValueError(
            f"feature_names is a {type(words).__name__}, which does not list the words "
            "in the order of the columns. Pass vectorizer.get_feature_names_out()."
        )
    words = [str(word) for word in words]
    if len(words) != components.shape[1]:
        raise ValueError(
            f"feature_names has {len(words)} words, but the model has "
            f"{components.shape[1]}. Pass those of the vectorizer that made its input."
        )
    return [[words[column] for column in topic] for topic in top_columns(components, n)]


def _lacks_column_order(words: Any) -> bool:
    # The keys of a vectorizer's vocabulary_ may be in the order that it met them.
    if isinstance(words, KeysView) and hasattr(words, "mapping"):
        columns = enumerate(words.mapping.values())
        return any(isinstance(c, Integral) and c != i for i, c in columns)
    return isinstance(words, str | Set)
