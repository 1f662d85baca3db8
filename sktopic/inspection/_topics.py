"""A model's topics as a reader sees them, with any edits applied."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from sklearn.utils import check_scalar

from sktopic.inspection._edits import EditedTopics
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import top_columns

Floats = NDArray[np.float64]

#: Scores and flags rest on this many of a topic's words, however many are shown.
N_TOP_WORDS = 10


class Topics:
    """The visible topics of an estimator or of ``EditedTopics``."""

    def __init__(self, estimator: Any) -> None:
        if not isinstance(estimator, EditedTopics):
            estimator = EditedTopics(estimator)
        self.estimator = estimator.estimator
        self.step = TopicStep.find(self.estimator)
        self._groups, self.given_names, hidden = estimator._resolve()
        #: Which of the topics that remain after merging are shown.
        self.is_visible = np.array([number not in hidden for number in self._groups])
        self.members = {
            number: group
            for number, group in self._groups.items()
            if number not in hidden
        }
        self.numbers = pd.Index(list(self.members), name="topic")
        components = self.step.model.components_
        # Rounding must not reorder the words of a model whose rows sum to 1 already.
        if not np.allclose(components.sum(axis=1), 1):
            components = normalize(components, norm="l1")
        self.components = self.average(components)

    def __len__(self) -> int:
        return len(self.numbers)

    def average(self, rows: Floats) -> Floats:
        """Turn one row for each of the model's topics into one for each visible."""
        return np.array([rows[group].mean(axis=0) for group in self.members.values()])

    def add_up(self, mixtures: Floats) -> Floats:
        """Return the shares of merged topics, the hidden ones among them."""
        sums = [mixtures[:, group].sum(axis=1) for group in self._groups.values()]
        return np.column_stack(sums)

    def numbers_at(self, positions: NDArray[np.intp]) -> Any:
        """Return the numbers of the topics at these positions, and NA for -1."""
        return pd.array(self.numbers, dtype="Int64").take(positions, allow_fill=True)

    def vocabulary(self) -> list[str]:
        """Return the word of each column."""
        words = self.step.words()
        if words is None:
            raise ValueError(
                "The model was fitted on a matrix and does not know its words. Pass "
                "make_pipeline(vectorizer, model) of the two fitted steps, which needs "
                "no refit. For a list of words, the vectorizer is "
                "CountVectorizer(vocabulary=words)."
            )
        return [str(word) for word in words]

    def top_columns(self, n_words: int) -> NDArray[np.int64]:
        """Return the columns of each topic's first words."""
        check_scalar(n_words, "n_words", Integral, min_val=1)
        return top_columns(self.components, n_words)

    def top_words(self, n_words: int) -> list[list[str]]:
        """Return each topic's first words."""
        words = self.vocabulary()
        return [[words[column] for column in row] for row in self.top_columns(n_words)]

    def names(self) -> pd.Series:
        """Return each topic's given name, or else its first three words."""
        if self.step.words() is None:
            defaults = [f"topic {number}" for number in self.numbers]
        else:
            defaults = list(map(", ".join, self.top_words(3)))
        names = map(self.given_names.get, self.numbers, defaults)
        return pd.Series(list(names), index=self.numbers, name="name")


def captions(names: pd.Series, width: int = 32) -> list[str]:
    """Return a short label for each name, led by the topic's number in the index."""
    return [f"{number}: {shorten(name, width)}" for number, name in names.items()]


def shorten(text: Any, width: int) -> str:
    """Return one line of at most ``width`` characters."""
    # textwrap.shorten would leave nothing of a text without spaces.
    line = " ".join(str(text).split())
    if len(line) <= width:
        return line
    space = line.rfind(" ", width // 3, width)
    return line[: space if space > 0 else width - 1].rstrip(",") + "…"
