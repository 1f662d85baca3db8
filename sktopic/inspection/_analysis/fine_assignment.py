"""Assign documents to fine themes, which rest on all words, known or not."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic.inspection._analysis.assignment import (
    Assignment,
    are_repeated,
    judge_repeats,
)
from sktopic.inspection._analysis.topics import Floats, Topics
from sktopic.inspection._naming.grammar import NEGATION
from sktopic.inspection._naming.wording import Wording
from sktopic.metrics._topics import top_columns

#: The model is sure of a text from this top share on, or of copies by this lead.
_SURE, _LEAD = 0.5, 2
#: Function words alone can ask a question, but fewer than this say nothing.
_LEAST_WORDS = 3
#: A theme holds leftovers if it is less stable than this, and its mean text has fewer
#: than so many of its first words.
_STABLE, _SHARED, _N_FIRST = 0.6, 0.25, 20


def find_strays(topics: Topics, matrix: sparse.csr_array) -> NDArray[np.bool_]:
    """Mark the model's topics that each document can be in only for want of another.

    Vague remarks such as "as far as I know" gather in one theme, which would be the
    largest, under the name of a few of its texts. It counts those with its words.
    """
    model = topics.step.model
    are_strays = np.zeros((matrix.shape[0], len(model.components_)), dtype=bool)
    if not (topics.are_fine and hasattr(model, "_topics_")):
        return are_strays
    usage, firsts = model._topics_.usage, top_columns(model.components_, _N_FIRST)
    n_held = np.take_along_axis(usage.counts, firsts, axis=1).sum(axis=1)
    is_leftover = (n_held < _SHARED * usage.documents) & (model.stability_ < _STABLE)
    for topic in np.flatnonzero(is_leftover):
        are_strays[:, topic] = matrix[:, firsts[topic]].sum(axis=1) == 0
    return are_strays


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
