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
        pieces, step = analysis.pieces, analysis.pieces.topics.step
        self._numbers = np.append(analysis.topics.numbers, -1)[pieces.top]
        self._copies = pieces.copies
        #: Which pieces are assigned, and speak for their topic.
        self.is_heard: Flags = pieces.is_counted
        shares = getattr(step.vectorizer, "_shares_", {})
        if len(shares) > 1 and analysis.texts:
            codes = list(shares)
            # A clause is too short to tell its language.
            found = np.array(languages_of(analysis.texts, codes))
            is_main = found[analysis.owners_of_pieces] == codes[0]
            n_main = np.bincount(pieces.own_top, is_main & pieces.is_counted)
            n_usual = shares[codes[0]] * np.bincount(pieces.own_top, pieces.is_counted)
            may_be_split = not getattr(step.model, "embedding_size_", 0)
            least = np.maximum(FEWEST_DOCUMENTS, may_be_split * _OF_USUAL * n_usual)
            has_enough = n_main >= least
            self.is_heard = pieces.is_counted & (is_main | ~has_enough[pieces.own_top])
        #: Which pieces are assigned, but in another language.
        self.is_passed_over: Flags = pieces.is_counted & ~self.is_heard
        self._holdings = (
            self.holdings_of(pieces.matrix)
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
