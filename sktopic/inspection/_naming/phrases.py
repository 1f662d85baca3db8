"""Name each fine theme by a phrase of its documents, and no two alike."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sktopic.inspection._naming.phrasebook import Phrasebook
from sktopic.inspection._naming.wording import NEGATIONS, Wording
from sktopic.inspection._naming.words import LEAST_LEAD, Flags, Holdings, Name

if TYPE_CHECKING:
    from sktopic.inspection._analysis.topics import Topics

#: Some of the model's own topics.
Group = tuple[int, ...]

# A word in a smaller share of a theme's documents describes only a corner of it, and
# costs a phrase this many times what it falls short.
_CORNER, _CORNER_COST = 0.18, 3
#: In a group of topics, a word needs this much of the share of the commonest one that
#: marks it, or the group would be named after its largest part.
_OF_COMMONEST = 0.6
#: The share of its documents that must hold one of a name's telling words.
_LEAST_COVERAGE = 0.4
_NEARLY_ALL = 0.9
#: A phrase's score grows as this power of the number of texts in which it stands alone.
_USE = 0.12
_N_CANDIDATES = 30


class _Candidate(NamedTuple):
    score: float
    phrase: int
    #: Its content words, and those of them that mark the theme, as columns.
    words: frozenset[int]
    telling: frozenset[int]


class PhraseNames:
    """The phrases for groups of topics, from the documents that have a ``top`` topic.

    ``top`` is -1 for the others. ``sources`` is as for :class:`Phrasebook`.
    ``copies`` has the first of each one's copies, and ``holdings`` the columns of
    ``wording``.
    """

    def __init__(
        self,
        wording: Wording,
        top: NDArray[np.intp],
        sources: NDArray[np.intp],
        copies: NDArray[np.intp],
        holdings: Holdings,
    ) -> None:
        self._wording, self._top, self._holdings = wording, top, holdings
        self._book, self._copies = Phrasebook(wording, sources), copies
        self._totals = (top >= 0) @ wording.matrix
        self._chosen: dict[Group, _Candidate | None] = {}

    def choose_all(self, topics: "Topics") -> None:
        """Name the topics and their parents. An edit renames only what it changes."""
        parents = topics.step.model.parents_
        own = [(topic,) for topic in range(len(parents))]
        broad = [
            tuple(np.flatnonzero(parents == p).tolist()) for p in np.unique(parents)
        ]
        self._choose(own, beside=[])
        self._choose(broad, beside=own)
        shown = list(map(tuple, [*topics.members.values(), *topics.families.values()]))
        self._choose(shown, beside=shown)

    def _choose(self, groups: Iterable[Group], beside: Iterable[Group]) -> None:
        """Name the new ones of these groups, unlike the groups ``beside`` them."""
        # Variants differ in order, in endings, or in words that say nothing here.
        # But a parent may be "card", if one of its topics is "need my card".
        taken = {other.words for other in map(self._chosen.get, beside) if other}
        new = [group for group in dict.fromkeys(groups) if group not in self._chosen]
        claims = [(c, group) for group in new for c in self._candidates(group)]
        self._chosen |= dict.fromkeys(new)
        for claim, group in sorted(claims, key=lambda claim: -claim[0].score):
            keys = {claim.words, claim.telling}
            if self._chosen[group] is None and taken.isdisjoint(keys):
                self._chosen[group] = claim
                taken |= keys

    def name(self, group: Group) -> Name | None:
        """Return a group's own phrase, if it has one."""
        chosen = self._chosen.get(group)
        return self._spell(chosen) if chosen else None

    def any_name(self, group: Group) -> Name | None:
        """Return a phrase that another group has, or that few of its documents hold."""
        found = self._candidates(group) or self._of_a_few(group)
        return self._spell(found[0]) if found else None

    def _spell(self, chosen: _Candidate) -> Name:
        text, words = self._book.spell(chosen.phrase)
        shown = {c: word for c, word in words.items() if c in chosen.telling}
        shown.pop(NEGATIONS, None)
        name = Name(text, list(shown.values()), list(shown), self._holdings)
        return name._replace(is_phrase=True, denies=NEGATIONS in words)

    def _candidates(self, group: Group) -> list[_Candidate]:
        """Return the best of the phrases that describe most of a group's documents."""
        book, is_own = self._book, np.isin(self._top, group)
        if not is_own.any():
            return []
        own = self._wording.matrix[is_own]
        counts, n_own = own.sum(axis=0), is_own.sum()
        values, is_telling = self._weigh_words(counts, n_own, group)
        phrases, use = self._weigh_uses(is_own)
        words = book.words[phrases]
        scores, found = words @ values * use, []
        for place in np.argsort(-scores, kind="stable")[:_N_CANDIDATES]:
            columns = words.indices[slice(*words.indptr[place : place + 2])]
            telling = columns[is_telling[columns]]
            if not len(telling):  # "Salary" can be a theme though most answers say it.
                telling = columns[counts[columns] >= _NEARLY_ALL * n_own]
            named = np.zeros(len(values))
            named[telling[telling != NEGATIONS]] = 1
            if scores[place] > 0 and np.mean(own @ named > 0) >= _LEAST_COVERAGE:
                keys = frozenset(columns.tolist()), frozenset(telling.tolist())
                found.append(_Candidate(scores[place], phrases[place], *keys))
        return found

    def _of_a_few(self, group: Group) -> list[_Candidate]:
        """Return the phrase that best singles out a group's documents, however few."""
        book, is_own = self._book, np.isin(self._top, group)
        phrases, use = self._weigh_uses(is_own)
        if 2 * self._wording.matrix[is_own][:, [NEGATIONS]].sum() < is_own.sum():
            use = use * (book.words[phrases][:, [NEGATIONS]].sum(axis=1) == 0)
        if not use.any():
            return []
        held = book.held[self._wording.text_of][:, phrases]
        scores = use * (is_own @ held) / (is_own.sum() + (self._top >= 0) @ held)
        best = phrases[scores.argmax()]
        words = frozenset(book.words[[best]].indices.tolist())
        return [_Candidate(scores.max(), best, words, words)]

    def _weigh_words(
        self, counts: NDArray[np.float64], n_own: int, group: Group
    ) -> tuple[NDArray[np.float64], Flags]:
        """Return what each word adds to a name, and whether it marks the theme."""
        shares, n_others = counts / n_own, np.sum(self._top >= 0) - n_own
        lifts = shares / ((self._totals - counts + 1) / (n_others + 2))
        commonest = shares[lifts >= LEAST_LEAD].max(initial=0) * (len(group) > 1)
        corner = max(_CORNER, _OF_COMMONEST * commonest)
        gains = (shares - corner).clip(0) * np.log(lifts.clip(1))
        # The root lets a second word count beside one that marks the theme by itself.
        values = np.sqrt(gains) - _CORNER_COST * (corner - shares).clip(0)
        if len(group) > 1:
            values[shares <= corner] = -np.inf
        if 2 * counts[NEGATIONS] < n_own:  # It would reverse what most documents say.
            values[NEGATIONS] = -np.inf
        return values, (shares > corner) & (lifts >= LEAST_LEAD)

    def _weigh_uses(
        self, is_own: Flags
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Return the phrases that these documents use, and how naturally they do."""
        book = self._book
        firsts, copies = np.unique(self._copies[is_own], return_counts=True)
        texts = self._wording.text_of[firsts]
        whole = book.whole[texts]
        is_whole = whole.sign()
        # One text is enough only for a theme that consists of its copies.
        is_used = (is_whole.sum(axis=0) > 1) | (2 * (copies @ is_whole) > is_own.sum())
        phrases = np.flatnonzero(is_used & book.is_shown)
        votes = np.sqrt(copies)
        n_whole = (votes @ whole)[phrases]
        # A run that is mostly a piece of a longer one is a fragment.
        wholeness = n_whole / (votes @ book.held[texts])[phrases]
        return phrases, (n_whole * wholeness) ** _USE


def tell_apart(names: dict[int, Name]) -> dict[int, Name]:
    """Add the topic's number to each name that repeats another name.

    Two themes that share their one good phrase would be misnamed by any other.
    """
    distinct, seen = dict(names), set[frozenset[str]]()
    for number in sorted(names, key=lambda n: not names[n].is_phrase):
        name = names[number]
        if (words := words_in(name.text)) in seen:
            distinct[number] = name._replace(text=f"{name.text} (topic {number})")
        seen.add(words)
    return distinct


def words_in(name: str) -> frozenset[str]:
    """Return what a name has in common with its variants."""
    return frozenset(name.lower().replace(",", " ").split())
