"""Tell function words from content words, and phrases from fragments."""

import re
from collections.abc import Collection, Sequence, Set

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic._text.function_words import BREAK, WORD_CLASSES
from sktopic._text.negation import Negation
from sktopic._text.stop_words import stop_list
from sktopic._text.word_breaks import is_ending

#: Word classes are letters, so that a pattern can match a run of them.
CONTENT, NEGATION = "K", "N"
#: A content word that no name may hold.
UNSHOWN = "U"
#: Stands for such a word, as it does in texts that were made anonymous.
PLACEHOLDER = "xxxx"
_PHRASE = re.compile(
    r"(?!.*(?:C[^KV]|[KRO]W|[KROP]S))"  # It does not run on into another clause,
    r"(?:W|(?!.*[AN](?:S|OK)))"  # nor is it a question without its question word.
    r"(?=[KNDSWV]|AN)[^.U]*KO?[RPN]?"
)
# Xs stand for what was taken out, and long numbers can be left of a personal detail.
_UNFIT = regex.compile(r"^xx+$|\d{3}")
#: How far ahead of a phrase a negation can stand and still colour it.
_REACH = 3
#: The weight of a doubtful edge of a phrase, such as an end amid a clause.
_WEAK_EDGE = 0.4


class Grammar:
    """The word classes of some languages, given as ISO 639-1 codes."""

    def __init__(self, languages: Collection[str], unshown: Set[str]) -> None:
        others = tuple(code for code in languages if code != "en")
        # Of other languages' stop words we know only that they start and end no phrase.
        self._classes = dict.fromkeys(stop_list(others), "P")
        if "en" in languages:
            for name, words in WORD_CLASSES.items():
                self._classes |= dict.fromkeys(words.split(), name)
        self.negation = Negation.of((), tuple(languages))
        self._classes |= dict.fromkeys(self.negation.prefixes, NEGATION)
        self._unshown = unshown

    def keep_to_main(self, languages: Sequence[str], known: Collection[str]) -> None:
        """Let no phrase hold a further language's stop word, unless it is ``known``."""
        own = stop_list(main := tuple(languages[:1]))
        if main == ("en",):  # Its stop list has "el" and "la".
            own = frozenset(" ".join(WORD_CLASSES.values()).split())
        for word in stop_list(tuple(languages[1:])) - own:
            if word in known:
                self._classes.pop(word, None)
            elif self._classes.get(word, NEGATION) != NEGATION:
                self._classes[word] = BREAK

    def classify(self, word: str) -> str:
        """Return the class of a word in lower case, or of a punctuation mark."""
        if word in self._classes:
            return self._classes[word]
        if is_ending(word):
            return "P"
        if word.endswith("n't"):
            return NEGATION
        if not any(map(str.isalnum, word)):
            return BREAK
        return UNSHOWN if word in self._unshown or _UNFIT.search(word) else CONTENT


def is_phrase(classes: str) -> bool:
    """Tell whether words of these classes can stand alone."""
    return bool(_PHRASE.fullmatch(classes))


def weigh_edges(
    classes: NDArray[np.str_], is_joined: NDArray[np.bool_], is_tied: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return how well a phrase can start, and end, at each token of running text.

    ``is_joined`` marks the tokens that a hyphen joins to the next, and ``is_tied``
    those that cannot be parted from the one before, as a negation spans both.
    """

    def are(names: str, shift: int = 0) -> NDArray[np.bool_]:
        return np.roll(np.isin(classes, list(names)), -shift)

    is_denied = np.zeros(len(classes), dtype=bool)
    for _ in range(_REACH):
        is_denied = np.roll((is_denied & ~are(BREAK)) | are(NEGATION), 1)
    # Not amid "cash withdrawal", "how long" or "do I", nor after "does not".
    is_inside = (are("KU") & are("KU", -1)) | are("W", -1) | (are("S") & are("A", -1))
    opens = ~(is_inside | is_denied | is_tied | np.roll(is_joined, 1))
    # Not before an object. "Looked after" is complete only where the clause ends.
    may_close = ~(are("KURDO", 1) | are("PN") | is_joined)
    closes = np.where(are(BREAK, 1), 1, _WEAK_EDGE * may_close)
    closes[np.roll(is_tied & ~is_denied, -1)] = 0  # Not before a late negation.
    # An article adds nothing to a name, and "not work" lacks its "does".
    is_weak = are("D") | (are(NEGATION) & are("A", -1))
    return np.where(is_weak, _WEAK_EDGE, 1.0) * opens, closes
