"""Match the topics of two models one to one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from sktopic.inspection._analysis.topics import Floats, Topics
from sktopic.inspection._edits import EditedTopics
from sktopic.metrics._overlap import match_greedily, rank_biased_overlap
from sktopic.metrics._topics import encode_topics


def align_topics(first: Any, second: Any, *, n_words: int = 10) -> pd.DataFrame:
    """Match two sets of topics one to one, as Adhya et al. (2024) do.

    The pair with the highest rank-biased overlap (extrapolated, p = 0.9) is matched
    first, then the best among the remaining topics, and so on. Words are compared
    without regard to case, and two lists down to the end of the shorter.

    Parameters
    ----------
    first, second : fitted estimator, EditedTopics, or word lists
        Word lists are a list of lists of str, heaviest first, or a dict of such lists
        by the topics' names. The vocabularies and the numbers of topics may differ.
    n_words : int, default=10
        How many words of each topic count.

    Returns
    -------
    table : DataFrame
        One row for each pair, best first: the topics' numbers ``first`` and ``second``,
        ``first_name``, ``second_name``, the ``overlap`` from 0 to 1, and the
        ``shared_words``. Topics that are left without a partner come last.

    Examples
    --------
    >>> from sktopic.inspection import align_topics
    >>> ours = [["cat", "dog"], ["bus", "car"]]
    >>> theirs = {"Traffic": ["Bus", "Car"], "Pets": ["cat", "fish"]}
    >>> align_topics(ours, theirs)[["first", "second_name", "overlap"]].round(2)
       first second_name  overlap
    0      1     Traffic     1.00
    1      0        Pets     0.55
    """
    left, right = WordLists.of(first, n_words), WordLists.of(second, n_words)
    overlap = left.overlap(right)
    rows, columns = match_greedily(overlap)
    pairs = pd.DataFrame(
        {
            "overlap": overlap[rows, columns],
            "shared_words": [
                ", ".join(w for w in left.words[row] if w in right.words[column])
                for row, column in zip(rows, columns, strict=True)
            ],
        }
    )
    sides = [
        pd.DataFrame(
            {side: names.index.astype("Int64"), f"{side}_name": names.to_numpy()}
        )
        for side, names in [
            ("first", left.names.iloc[matched_first(rows, len(left.names))]),
            ("second", right.names.iloc[matched_first(columns, len(right.names))]),
        ]
    ]
    return pd.concat([*sides, pairs], axis=1)


def matched_first(matched: Any, n_topics: int) -> list[int]:
    """Return the positions of all topics, those without a partner last."""
    return [*matched, *np.setdiff1d(range(n_topics), matched)]


@dataclass(frozen=True, eq=False)
class WordLists:
    """Topics from any source, in lower case."""

    names: pd.Series
    words: list[list[str]]

    @classmethod
    def of(cls, source: Any, n_words: int) -> Self:
        """Read an estimator, a list of word lists, or a dict of them."""
        check_scalar(n_words, "n_words", Integral, min_val=1)
        if isinstance(source, EditedTopics) or hasattr(source, "fit"):
            topics = Topics(source)
            names, lists = topics.names(), topics.top_words(n_words, as_counted=True)
        elif isinstance(source, Mapping):
            names, lists = pd.Series(map(str, source)), _checked(source.values())
        else:
            lists = _checked(source)
            names = pd.Series([", ".join(words[:3]) for words in lists])
        lowered = [dict.fromkeys(w.strip().lower() for w in words) for words in lists]
        return cls(names, [list(words)[:n_words] for words in lowered])

    def overlap(self, other: Self) -> Floats:
        """Return the rank-biased overlap of each topic with each of the other's."""
        numbered, _ = encode_topics([*self.words, *other.words])
        return rank_biased_overlap(*np.split(numbered, [len(self.words)]))


def _checked(topics: Iterable[Iterable[str]]) -> list[list[str]]:
    numbered, vocabulary = encode_topics(topics)
    words = list(vocabulary)
    return [[words[number] for number in topic if number >= 0] for topic in numbered]
