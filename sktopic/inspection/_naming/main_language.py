"""Name the themes of a corpus of several languages in its main one."""

import copy
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from sktopic._text.languages import languages_of
from sktopic.inspection._naming.words import FEWEST_DOCUMENTS, Flags, Holdings, Name

if TYPE_CHECKING:
    from sktopic.inspection._analysis.analysis import Analysis
    from sktopic.inspection._analysis.topics import Topics

#: Where themes may be split by language, one needs this much of the main language's
#: usual share, or it would be named after a few strays.
_OF_USUAL = 0.25


class MainLanguage:
    """The texts from which names are taken: all, if they are in one language."""

    def __init__(self, analysis: "Analysis") -> None:
        parts, step = analysis.parts, analysis.parts.topics.step
        self._numbers = np.append(analysis.topics.numbers, -1)[parts.top]
        self._copies = parts.copies
        #: Which parts are assigned, and speak for their topic.
        self.is_heard: Flags = parts.is_counted
        shares = getattr(step.vectorizer, "_shares_", {})
        if len(shares) > 1 and parts.texts:
            codes = list(shares)
            is_main = np.array(
                [c == codes[0] for c in languages_of(parts.texts, codes)]
            )
            n_main = np.bincount(parts.own_top, is_main & parts.is_counted)
            n_usual = shares[codes[0]] * np.bincount(parts.own_top, parts.is_counted)
            may_be_split = not getattr(step.model, "embedding_size_", 0)
            least = np.maximum(FEWEST_DOCUMENTS, may_be_split * _OF_USUAL * n_usual)
            has_enough = n_main >= least
            self.is_heard = parts.is_counted & (is_main | ~has_enough[parts.own_top])
        #: Which parts are assigned, but in another language.
        self.is_passed_over: Flags = parts.is_counted & ~self.is_heard
        self._holdings = (
            self.holdings_of(parts.matrix)
            if self.is_passed_over.any()
            else analysis.holdings
        )

    def holdings_of(self, matrix: sparse.csr_array) -> Holdings:
        """Return which words of a matrix these texts hold."""
        rows = self.is_heard
        return Holdings(matrix[rows], self._numbers[rows], self._copies[rows])

    def name_by_words(self, topics: "Topics", group: list[int]) -> Name:
        """Return the few words that describe a group's texts."""
        holdings = self._holdings
        is_held = holdings.counts(holdings.led_by(group)) > 0
        if self.is_passed_over.any() and is_held.any():
            topics = copy.copy(topics)
            topics.is_shown = topics.is_shown & is_held
        return topics.name_by_words(group, holdings)
