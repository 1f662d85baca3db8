"""Give each group of topics its phrase, or else its words."""

import copy
import weakref
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from sktopic.inspection._naming.denial import with_denial
from sktopic.inspection._naming.main_language import MainLanguage
from sktopic.inspection._naming.phrases import PhraseNames, tell_apart, words_in
from sktopic.inspection._naming.words import Name, without_strays

if TYPE_CHECKING:
    from sktopic.inspection._analysis.analysis import Analysis
    from sktopic.inspection._analysis.topics import Topics

#: A broad theme's name must be in this share of its texts, or "love" would be the name
#: of all general remarks. Otherwise so many of its themes stand for it.
_COVERED, _N_PARTS = 0.4, 3


class Naming:
    """The names that an analysis's documents give to topics, and to groups of them."""

    def __init__(self, analysis: "Analysis") -> None:
        # The analysis holds this, and a cycle would keep its arrays in memory.
        self._analysis, self._topics = weakref.proxy(analysis), analysis.topics

    @cached_property
    def automatic(self) -> dict[int, Name]:
        """The visible topics' automatic names, by number."""
        members = self._topics.members
        names = {n: self._name(self._topics, group) for n, group in members.items()}
        return tell_apart(names) if self._phrases else names

    @cached_property
    def of_topics(self) -> pd.Series:
        """The visible topics' names, given or automatic, by number."""
        return self._topics.names(partial(self._text, self._topics))

    @cached_property
    def of_parents(self) -> dict[int, str]:
        """The broad themes' names, by number."""
        topics, families = self._topics, self._topics.families
        names = topics.names_of(list(families.values()), self._family_text)
        taken = set(map(words_in, self.of_topics)) if self._phrases else set()
        return {
            parent: f"{name} (broad theme)"
            if words_in(name) in taken and group not in topics.members.values()
            else name
            for (parent, group), name in zip(families.items(), names, strict=True)
        }

    def of_join(self, numbers: list[int]) -> str:
        """Return the name of these visible topics, taken together."""
        if len(numbers) == 1:
            return self.of_topics[numbers[0]]
        group = [topic for number in numbers for topic in self._topics.members[number]]
        for parent, family in self._topics.families.items():
            if family == sorted(group):
                return self.of_parents[parent]
        # The sizes in these documents weigh them, as in ``EditedTopics.reduced``.
        topics = copy.copy(self._topics)
        topics.sizes = self._analysis.sizes
        return topics.names_of([group], partial(self._text, topics))[0]

    def _family_text(self, group: list[int]) -> str:
        """Name a broad theme by its largest parts if no words speak for it all."""
        topics = self._topics
        places = [n for n, own in enumerate(topics.members.values()) if own[0] in group]
        if len(places) <= _N_PARTS or not topics.are_fine:
            return self._text(topics, group)
        name = self._name(topics, group)
        if not name.match(group).coverage < _COVERED:
            return name.text
        sizes = self._analysis.count(self._analysis.pieces.top)[places]
        largest = np.array(places)[np.argsort(-sizes, kind="stable")[:_N_PARTS]]
        listed = "; ".join(self.of_topics.iloc[largest])
        return f"{listed} and {len(places) - _N_PARTS} more"

    def _text(self, topics: "Topics", group: list[int]) -> str:
        if topics.members.get(group[0]) == group:
            return self.automatic[group[0]].text
        return self._name(topics, group).text

    def _name(self, topics: "Topics", group: list[int]) -> Name:
        name = self._plain_name(topics, group)
        return with_denial(name, group, topics, self._analysis.holdings)

    def _plain_name(self, topics: "Topics", group: list[int]) -> Name:
        if self._phrases and (phrase := self._phrases.name(tuple(sorted(group)))):
            return phrase
        name = self._language.name_by_words(topics, group)
        if topics.are_fine:
            pieces = self._analysis.pieces
            is_own = np.isin(pieces.own_top, group) & pieces.is_filled
            is_own &= ~self._language.is_passed_over
            name = without_strays(name, group, pieces.matrix[is_own])
        if name.words:
            return name
        # What only some of the documents share still says more than a bare number.
        if self._phrases and (phrase := self._phrases.any_name(tuple(sorted(group)))):
            return phrase
        return topics.name_by_any_word(group, name.holdings)

    @cached_property
    def _language(self) -> MainLanguage:
        return MainLanguage(self._analysis)

    @cached_property
    def _phrases(self) -> PhraseNames | None:
        analysis, pieces = self._analysis, self._analysis.pieces
        if (wording := pieces.wording) is None:
            return None
        is_withheld = self._topics.is_withheld
        sources = analysis.senders if is_withheld else np.arange(len(analysis))
        phrases = PhraseNames(
            wording,
            np.where(self._language.is_heard, pieces.own_top, -1),
            sources[analysis.owners_of_pieces],
            pieces.copies,
            self._language.holdings_of(wording.matrix),
        )
        phrases.choose_all(self._topics)
        return phrases
