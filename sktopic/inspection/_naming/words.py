"""Choose the few words that describe most of a topic's documents, and few others."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._text.forms import are_forms

Flags = NDArray[np.bool_]

NAME_LENGTH = 3
#: A word or a phrase of fewer different documents could give one of their authors away.
FEWEST_DOCUMENTS = 3
#: A word marks a topic if it is this many times as common there as elsewhere.
LEAST_LEAD = 1.5
#: Fewer different documents than this say less about a topic than the model does.
_LEAST_DOCUMENTS = 8
# A word of a name is in a tenth of the topic's documents, or in a quarter as many as
# the first word. But never in under 6% of them, or in fewer than three different ones.
_USUAL_SHARE, _OF_FIRST, _LEAST_SHARE, _LEAST_TEXTS = 0.1, 0.25, 0.06, 3
#: A further word may lower the F1 to this much of its best.
_TOLERANCE = 0.9
#: A smaller gain in F1 is not worth a name that differs from the topic's first words.
_LEAST_GAIN = 0.01
_N_CANDIDATES = 60


class Match(NamedTuple):
    """How well "holds one of these words" picks out a topic's documents."""

    #: The share of the topic's documents that hold one, and that of all the others.
    coverage: float
    elsewhere: float
    f1: float


class Holdings:
    """Which words the assigned documents hold, and the top topic of each."""

    def __init__(
        self, matrix: sparse.csr_array, top: NDArray[np.intp], copies: NDArray[np.intp]
    ) -> None:
        held = matrix.sign().astype(np.float64)
        self._by_word, self._top = held.tocsc(), top
        self._totals = held.sum(axis=0)
        self._is_first = np.zeros(len(top), dtype=bool)
        self._is_first[np.unique(copies, return_index=True)[1]] = True

    def led_by(self, topics: list[int]) -> Flags:
        """Mark the documents whose top topic is one of these."""
        return np.isin(self._top, topics)

    def counts(self, is_own: Flags) -> NDArray[np.float64]:
        """Return how many of these documents hold each word."""
        return self._by_word.T @ is_own

    def match(self, is_own: Flags, columns: Sequence[int]) -> Match:
        """Compare the holders of these words with a topic's documents."""
        holds = self._by_word[:, list(columns)].sum(axis=1) > 0
        parts = holds[is_own], holds[~is_own]
        coverage, elsewhere = (p.mean() if len(p) else np.nan for p in parts)
        f1 = 2 * coverage * is_own.sum() / max(is_own.sum() + holds.sum(), 1)
        return Match(coverage, elsewhere, f1)

    def choose(
        self, is_own: Flags, first: list[int], is_allowed: Flags, words: Any
    ) -> list[int]:
        """Return the best words for these documents, or the topic's ``first`` ones.

        Those stay if they do as well, or if the documents are too few to tell.
        """
        # Copies of one text would lift its oddest words.
        is_distinct = is_own & self._is_first
        if is_distinct.sum() < _LEAST_DOCUMENTS:
            return first
        counts, texts = self.counts(is_own), self.counts(is_distinct)
        shares = np.minimum(counts / is_own.sum(), texts / is_distinct.sum())
        shares[texts < _LEAST_TEXTS] = 0
        columns = np.flatnonzero(is_allowed & (shares >= _LEAST_SHARE))
        if not len(columns):
            return first
        alone = counts[columns] / (is_own.sum() + self._totals[columns])
        columns = columns[np.argsort(-alone, kind="stable")[:_N_CANDIDATES]]
        chosen = self._add_greedily(is_own, columns, shares, words)
        gain = self.match(is_own, chosen).f1 - self.match(is_own, first).f1
        has_filler = not first or shares[first].min() < _floor(shares[first].max())
        return chosen if has_filler or gain > _LEAST_GAIN else first

    def choose_one(self, is_own: Flags, is_allowed: Flags) -> list[int]:
        """Return the best word that two or more of these documents hold, if any."""
        counts = self.counts(is_own)
        columns = np.flatnonzero(is_allowed & (counts > 1))
        alone = counts[columns] / (is_own.sum() + self._totals[columns])
        return columns[np.argsort(-alone, kind="stable")[:1]].tolist()

    def _add_greedily(
        self, is_own: Flags, columns: Any, shares: Any, words: Any
    ) -> list[int]:
        """Add each word for the best F1 between "holds one of them" and ``is_own``."""
        holders, is_open = self._by_word[:, columns], np.ones(len(columns), dtype=bool)
        is_covered, best = np.zeros(len(is_own), dtype=bool), 0.0
        chosen: list[int] = []
        while is_open.any() and len(chosen) < NAME_LENGTH:
            hits = (is_covered & is_own).sum() + (~is_covered & is_own) @ holders
            f1 = 2 * hits / (is_own.sum() + is_covered.sum() + ~is_covered @ holders)
            pick = np.where(is_open, f1, -1).argmax()
            if f1[pick] < _TOLERANCE * best:
                break
            chosen.append(columns[pick])
            best = max(best, f1[pick])
            is_covered[holders[:, [pick]].indices] = True
            is_open &= shares[columns] >= _floor(shares[chosen[0]])
            is_open &= [not are_forms(words[c], words[chosen[-1]]) for c in columns]
        return chosen


class Name(NamedTuple):
    """An automatic name, and those of its words that mark its topic's documents."""

    text: str
    words: list[str]
    #: Of these words, in ``holdings``.
    columns: list[int]
    holdings: Holdings
    is_phrase: bool = False
    #: Whether it is a phrase that holds a negation.
    denies: bool = False

    def match(self, group: list[int]) -> Match:
        """Compare the holders of its words with the documents of these topics."""
        return self.holdings.match(self.holdings.led_by(group), self.columns)

    def shares(self, group: list[int]) -> NDArray[np.float64]:
        """Return the share of these topics' documents that hold each of its words."""
        is_own = self.holdings.led_by(group)
        return self.holdings.counts(is_own)[self.columns] / max(is_own.sum(), 1)


def listed(words: list[str], group: list[int]) -> str:
    """Return the name of these words, or without any the number of the topics."""
    return ", ".join(words) or f"topic {min(group)}"


def without_strays(name: Name, group: list[int], matrix: sparse.csr_array) -> Name:
    """Drop the words that hardly any of a topic's documents, in ``matrix``, hold.

    The top words of a fine theme are arbitrary if the vocabulary lacks its own.
    """
    if matrix.shape[0] < _LEAST_DOCUMENTS or not name.columns:
        return name
    least = max(_LEAST_SHARE * matrix.shape[0], _LEAST_TEXTS)
    is_held = matrix[:, name.columns].sign().sum(axis=0) >= least
    words = list(compress(name.words, is_held))
    columns = list(compress(name.columns, is_held))
    return Name(listed(words, group), words, columns, name.holdings)


def _floor(first_share: float) -> float:
    return min(max(_OF_FIRST * first_share, _LEAST_SHARE), _USUAL_SHARE)


def first_different(columns: Iterable[int], words: Any) -> list[int]:
    """Return the first few columns whose words are no forms of an earlier one."""
    chosen: list[int] = []
    for column in columns:
        if not any(are_forms(words[column], words[other]) for other in chosen):
            chosen.append(column)
        if len(chosen) == NAME_LENGTH:
            break
    return chosen
