"""Assign documents to fine themes, which rest on all words, known or not."""

import numpy as np
from numpy.typing import NDArray

from sktopic.inspection._analysis.assignment import (
    Assignment,
    are_repeated,
    judge_repeats,
)
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._naming.grammar import NEGATION
from sktopic.inspection._naming.wording import Wording

#: The model is sure of a text from this top share on, or of copies by this lead.
_SURE, _LEAD = 0.5, 2
#: Function words alone can ask a question, but fewer than this say nothing.
_LEAST_WORDS = 3


def revise(
    by_words: Assignment,
    wording: Wording,
    mixtures: Floats,
    n_unknown: Floats,
    copies: NDArray[np.intp],
) -> Assignment:
    """Assign what the model is sure of too, unless it is an answer without content."""
    matrix, shares = wording.matrix, mixtures.max(axis=1)
    is_repeated = are_repeated(copies)
    is_denial = wording.count(wording.classes == NEGATION) > 0
    n_content = wording.count(wording.has_content)
    is_brief = wording.count(~wording.is_break) < _LEAST_WORDS
    says_nothing = (n_content == 0) & (is_denial | is_brief)
    # Copies of a complaint are a theme. Those of "Kein Kommentar" are not.
    is_apart, _ = judge_repeats(matrix, mixtures.argmax(axis=1), copies)
    is_stock = (says_nothing & is_repeated) | (is_apart & is_denial & (n_content == 1))
    # Strange texts can get high shares too. So the vectorizer must have met most of the
    # words, if only to ignore them, or have counted the text's copies as one.
    is_familiar = 2 * n_unknown < np.maximum(n_content, 1)
    seconds = np.sort(mixtures, axis=1)[:, -2:].min(axis=1)
    is_sure = (shares >= _SURE) | (is_repeated & (shares >= _LEAD * seconds))
    is_sure &= is_familiar | is_repeated
    is_added = is_sure & ~by_words.is_assigned
    is_assigned = (by_words.is_assigned | is_added) & ~(says_nothing | is_stock)
    fits = np.where(is_added & is_assigned, np.nan, by_words.fits)
    return Assignment(fits, is_assigned, is_stock)
