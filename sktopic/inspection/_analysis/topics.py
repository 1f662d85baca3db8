"""A model's topics as a reader sees them, with any edits applied."""

import copy
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from sklearn.utils import check_scalar

from sktopic._text.cleaning import encodable
from sktopic._text.negation import Negation
from sktopic.inspection._naming.words import (
    Flags,
    Holdings,
    Name,
    first_different,
    listed,
)
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import top_columns

Floats = NDArray[np.float64]
#: Gives the automatic name of a group of the model's own topics.
Namer = Callable[[list[int]], str]

#: The column of a document that has no topic, or a hidden one.
UNASSIGNED = -1
#: Scores and flags rest on this many of a topic's words, however many are shown.
N_TOP_WORDS = 10
# A group takes its members' given names if those make up this much of it, and are few.
_NAMED, _MOST_NAMES = 2 / 3, 3
#: A top word that marks a topic this much worse than the best word misleads as a name.
_RARE = 0.3


class Edits(NamedTuple):
    """Checked edits. Each group of merged topics goes by its lowest number."""

    members: dict[int, list[int]]
    names: dict[int, str]
    hidden: set[int]
    descriptions: dict[int, str]


class Topics:
    """The visible topics of an estimator or of ``EditedTopics``."""

    def __init__(self, estimator: Any) -> None:
        is_edited = hasattr(estimator, "_resolve")
        self.estimator = estimator.estimator if is_edited else estimator
        self.step = TopicStep.find(self.estimator)
        model = self.step.model
        unedited = Edits({t: [t] for t in range(len(model.components_))}, {}, set(), {})
        self.edits: Edits = estimator._resolve() if is_edited else unedited
        self._groups: dict[int, list[int]] = self.edits.members
        _, names, hidden, described = self.edits
        self._seed_names: dict[int, str] = getattr(model, "_topic_names", dict)()
        self._edit_names = {
            t: encodable(names[n]) for n in names for t in self._groups[n]
        }
        #: Of the model's own topics, in any unit. None if only documents can tell.
        self.sizes: Any = estimator._sizes if is_edited else None
        if self.sizes is None and hasattr(model, "_topic_sizes"):
            self.sizes = model._topic_sizes()
        #: Which of the topics that remain after merging are shown.
        self.is_visible = np.array([number not in hidden for number in self._groups])
        #: The position of each among those.
        self.columns = np.where(
            self.is_visible, np.cumsum(self.is_visible) - 1, UNASSIGNED
        )
        self.members = {
            number: group
            for number, group in self._groups.items()
            if number not in hidden
        }
        self.numbers = pd.Index(list(self.members), name="topic")
        self.descriptions = {n: described[n] for n in self.members if n in described}
        #: Which words can be among the top words, and in names.
        self.is_shown = np.ones(model.components_.shape[1], dtype=bool)
        self.is_withheld = False
        #: Whether these are the fine themes of ``ContrastTM``.
        self.are_fine: bool = getattr(model, "_is_fine", False)

    def __len__(self) -> int:
        return len(self.numbers)

    def withhold(self, is_shown: Flags, mask: Callable[[str], str]) -> None:
        """Show only these words from now on, and ``mask`` what people have written."""
        self.is_shown, self.is_withheld = is_shown, True
        self._seed_names, self._edit_names, self.descriptions = (
            {number: mask(text) for number, text in texts.items()}
            for texts in (self._seed_names, self._edit_names, self.descriptions)
        )

    def of_passages(self) -> Self:
        """Return the same topics for the estimator inside ``Passages``."""
        inner = copy.copy(self)
        inner.step = TopicStep.find(self.step.to_passages[-1].estimator_)
        return inner

    @cached_property
    def components(self) -> Floats:
        """The visible topics' word weights, which sum to 1."""
        return np.array([self._word_weights(group) for group in self.members.values()])

    @cached_property
    def parents(self) -> NDArray[np.intp] | None:
        """Each visible topic's broad theme: for a merged one, that of most of it."""
        if (own := getattr(self.step.model, "parents_", None)) is None:
            return None
        groups = self.members.values()
        return np.array([np.bincount(own[g], self._shares(g)).argmax() for g in groups])

    @cached_property
    def families(self) -> dict[int, list[int]]:
        """The model's own topics that are shown under each broad theme."""
        parents = np.array([] if self.parents is None else self.parents)
        return {
            parent: sorted(self.members_at(np.flatnonzero(parents == parent).tolist()))
            for parent in np.unique(parents).tolist()
        }

    def average(self, rows: Floats) -> Floats:
        """Turn one row for each of the model's topics into one for each visible."""
        return np.array([self._shares(g) @ rows[g] for g in self.members.values()])

    def members_at(self, positions: list[int]) -> list[int]:
        """Return the model's own topics in the visible ones at these positions."""
        return [t for number in self.numbers[positions] for t in self.members[number]]

    def add_up(self, mixtures: Floats) -> Floats:
        """Return the shares of merged topics, the hidden ones among them."""
        sums = [mixtures[:, group].sum(axis=1) for group in self._groups.values()]
        return np.column_stack(sums)

    def numbers_at(self, positions: NDArray[np.intp]) -> Any:
        """Return the numbers of the topics at these positions, and NA for -1."""
        return pd.array(self.numbers, dtype="Int64").take(positions, allow_fill=True)

    def vocabulary(self, *, as_counted: bool = False) -> list[str]:
        """Return the word of each column: "not love", or as counted, "not_love"."""
        words = self._words if as_counted else self._spelled
        if words is None:
            raise ValueError(
                "The model was fitted on a matrix and does not know its words. Pass "
                "make_pipeline(vectorizer, model) of the two fitted steps, which needs "
                "no refit. For a list of words, the vectorizer is "
                "CountVectorizer(vocabulary=words)."
            )
        return words

    def top_columns(self, n_words: int) -> NDArray[np.int64]:
        """Return the columns of each topic's first words."""
        check_scalar(n_words, "n_words", Integral, min_val=1)
        return top_columns(self.components, n_words)

    def top_words(self, n_words: int, *, as_counted: bool = False) -> list[list[str]]:
        """Return each topic's first words, of those that are shown."""
        check_scalar(n_words, "n_words", Integral, min_val=1)
        words = self.vocabulary(as_counted=as_counted)
        return [
            [words[column] for column in self.shown_columns(weights, n_words)]
            for weights in self.components
        ]

    def shown_columns(self, weights: Floats, n_words: int) -> NDArray[np.int64]:
        """Return the heaviest columns. Only a topic's own words fill in for others."""
        (ranked,) = top_columns(weights[None], len(weights))
        is_own = (weights / (weights.sum() or 1) >= (1 - 1e-9) * self.mean_weights)[
            ranked
        ]
        is_own[:n_words] = True
        return ranked[is_own & self.is_shown[ranked]][:n_words]

    def names(self, namer: Namer | None = None) -> pd.Series:
        """Return each topic's given name, or else its automatic one."""
        names = self.names_of(list(self.members.values()), namer)
        return pd.Series(names, index=self.numbers, name="name")

    def names_of(
        self, groups: list[list[int]], namer: Namer | None = None
    ) -> list[str]:
        """Return the names that these groups of the model's own topics have, merged.

        Without a ``namer``, the automatic ones come from the model alone.
        """
        namer = namer or self._name_by_model
        return [self.given_name(group, namer) or namer(group) for group in groups]

    def name_by_words(self, group: list[int], holdings: Holdings) -> Name:
        """Return the few words that describe a group's documents."""
        columns = [] if self._words is None else self._name_columns(group, holdings)
        return self._name(columns, group, holdings)

    def name_by_any_word(self, group: list[int], holdings: Holdings) -> Name:
        """Return a word that some of a group's documents share, if not a top word."""
        is_allowed = self.is_shown & (self._words is not None)
        columns = holdings.choose_one(holdings.led_by(group), is_allowed)
        return self._name(columns, group, holdings)

    def given_name(self, group: list[int], namer: Namer | None = None) -> str | None:
        """Return the names of a group's edits or seeds, if those speak for it all."""
        names, shares = self._seed_names | self._edit_names, Counter[str]()
        for topic, share in zip(group, self._shares(group), strict=True):
            if topic in names:
                shares[names[topic]] += share
        if shares.total() < _NAMED or len(shares) > _MOST_NAMES:
            return None
        name = " + ".join(name for name, _ in shares.most_common())
        # The parts of a seeded topic that was split must differ by name.
        elsewhere = {n for topic, n in self._seed_names.items() if topic not in group}
        is_part = elsewhere & shares.keys() and not self._edit_names.keys() & group
        return f"{name}: {(namer or self._name_by_model)(group)}" if is_part else name

    def _name(self, columns: list[int], group: list[int], holdings: Holdings) -> Name:
        words = [self._spelled[column] for column in columns]
        return Name(listed(words, group), words, columns, holdings)

    def _name_columns(self, group: list[int], holdings: Holdings) -> list[int]:
        """Return the words that describe a group's documents, or else its first."""
        first = self._first_columns(group)
        # On a few unusual documents, this keeps the name near the model's topic.
        rows = self.step.model.components_[group] / self._totals[group, None]
        is_allowed = rows.max(axis=0) >= (1 - 1e-9) * self.mean_weights
        is_allowed &= self.is_shown
        return holdings.choose(holdings.led_by(group), first, is_allowed, self._words)

    def _first_columns(self, group: list[int]) -> list[int]:
        """Return a group's top words, unless the model knows them to be rare in it."""
        ranked = self.shown_columns(self._word_weights(group), N_TOP_WORDS)
        first = first_different(ranked, self._words)
        model = self.step.model
        overlaps = model._word_overlaps(group) if hasattr(model, "net_") else None
        if overlaps is None or not first:
            return first
        if overlaps[first].min() >= _RARE * overlaps[self.is_shown].max():
            return first
        return first_different(self.shown_columns(overlaps, N_TOP_WORDS), self._words)

    def _name_by_model(self, group: list[int]) -> str:
        columns = [] if self._words is None else self._first_columns(group)
        return listed([self._spelled[column] for column in columns], group)

    @cached_property
    def _words(self) -> Any:
        words = self.step.words()
        return None if words is None else [encodable(str(word)) for word in words]

    @cached_property
    def _spelled(self) -> Any:
        if not (self._negation and self._words):
            return self._words
        return list(map(self._negation.spell, self._words))

    @property
    def _negation(self) -> Negation | None:
        analyzer = getattr(self.step.vectorizer, "_analyzer_", None)
        return analyzer.negation if analyzer else None

    @cached_property
    def is_denied(self) -> Flags:
        """Which words hold a negation, as "not_helpful" does."""
        if not (self._negation and self._words):
            return np.zeros_like(self.is_shown)
        return np.array([bool(self._negation.plain(word)) for word in self._words])

    @cached_property
    def _totals(self) -> Floats:
        return self.step.model.components_.sum(axis=1) + 1e-300

    @cached_property
    def mean_weights(self) -> Floats:
        """Each word's mean weight in the model's own topics."""
        return (1 / self._totals) @ self.step.model.components_ / len(self._totals)

    def _shares(self, group: list[int]) -> Floats:
        """Return each topic's share of a group."""
        # The weights of LDA are counts of words, and those of NMF grow with them.
        own = self.step.model.components_
        sizes = own[group].sum(axis=1) if self.sizes is None else self.sizes[group]
        return (sizes + 1e-12) / (sizes + 1e-12).sum()

    def _word_weights(self, group: list[int]) -> Floats:
        rows = self.step.model.components_[group]
        if len(group) > 1:
            # Or a small topic would lead, if only its first words stand out more.
            peaks = np.sort(rows, axis=1)[:, -N_TOP_WORDS:].sum(axis=1)
            rows = (self._shares(group) / np.maximum(peaks, 1e-300))[None] @ rows
        # Rounding must not reorder the words of a model whose rows sum to 1 already.
        return rows[0] if np.isclose(rows.sum(), 1) else normalize(rows, norm="l1")[0]


def captions(names: pd.Series, width: int = 32) -> list[str]:
    """Return a short label for each name, led by the topic's number in the index."""
    return [f"{number}: {shorten(name, width)}" for number, name in names.items()]


def shorten(text: Any, width: int) -> str:
    """Return one line of at most ``width`` characters."""
    # textwrap.shorten would leave nothing of a text without spaces.
    line = " ".join(encodable(str(text)).split())
    if len(line) <= width:
        return line
    space = line.rfind(" ", width // 3, width)
    return line[: space if space > 0 else width - 1].rstrip(",") + "…"
