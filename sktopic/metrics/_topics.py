"""Topics as arrays of word numbers, from word lists or from weights."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

#: One row of word numbers per topic, heaviest first; short rows end in -1.
TopicArray: TypeAlias = NDArray[np.int64]
Scores: TypeAlias = float | NDArray[np.float64]


def encode_topics(topics: Iterable[Iterable[str]]) -> tuple[TopicArray, dict[str, int]]:
    """Check word lists, and return them as numbers with each word's number."""
    if isinstance(topics, Mapping | pd.DataFrame):
        raise ValueError(
            f"topics is a {type(topics).__name__}. Pass a list with one list of words "
            "per topic."
        )
    vocabulary: dict[str, int] = {}
    rows = [
        [
            vocabulary.setdefault(word, len(vocabulary))
            for word in _check_topic(topic, i)
        ]
        for i, topic in enumerate(topics)
    ]
    if not rows:
        raise ValueError("topics is empty. Pass one list of words per topic.")
    array = np.full((len(rows), max(map(len, rows))), -1, dtype=np.int64)
    for padded, row in zip(array, rows, strict=True):
        padded[: len(row)] = row
    return array, vocabulary


def top_columns(components: NDArray[Any], n: int) -> TopicArray:
    """Return the columns of each row's ``n`` largest weights; ties go to the first."""
    return np.argsort(-components, axis=1, kind="stable")[:, :n].astype(np.int64)


def summarize(scores: NDArray[np.float64], average: bool) -> Scores:
    """Return the topics' scores or their mean."""
    return float(scores.mean()) if average else scores


def _check_topic(topic: Any, position: int) -> list[str]:
    words = (
        [] if isinstance(topic, str | Set) or not np.iterable(topic) else list(topic)
    )
    if not words or not all(isinstance(word, str) for word in words):
        raise ValueError(
            f"Topic {position} is {topic!r}, but each topic must be a list of words, "
            "as in [['cat', 'dog'], ['car', 'bus']]."
        )
    if len(set(words)) < len(words):
        raise ValueError(f"Topic {position} repeats a word: {words}. List each once.")
    return words
