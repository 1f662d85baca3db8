"""Copies are documents of the same words in the same order, as a vectorizer has them.

So case, punctuation and numbers make no difference. Nor, in a text of some length, do
links and names. In a matrix, copies are equal rows.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.validation import fingerprints
from sktopic._text.cutting import count_words
from sktopic._text.near_copies import FEWEST_WORDS, join_near_copies
from sktopic._text.tokens import Tokens

#: Separate people often give the same answer of fewer words than this.
_WORDS_OF_ONE_VOICE = 3
#: So many characters tell whether a text has those.
_OPENING = 100
#: A text with this many copies is a campaign, unless it is short.
_CAMPAIGN = 10


def find_copies(words: Any, texts: list[str] | None) -> NDArray[np.intp]:
    """Return, for each document, the position of the first of its copies.

    ``words`` are tokens or a matrix. Where they hold nothing, the ``texts`` decide.
    """
    if isinstance(words, Tokens):
        keys, is_empty = words.first_copies(), np.diff(words.offsets) == 0
    else:
        keys, is_empty = pd.factorize(fingerprints(words))[0], words.sum(axis=1) == 0
    if texts and len(rows := np.flatnonzero(is_empty)):
        plain = np.array([" ".join(texts[row].split()) for row in rows], dtype=object)
        keys[rows] = -1 - pd.factorize(plain)[0]
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    if not texts:
        return firsts[places]
    tokens = words if isinstance(words, Tokens) else None
    return join_near_copies(texts, firsts[places], tokens)


def find_voices(
    copies: NDArray[np.intp], texts: list[str] | None, n_words: NDArray[Any]
) -> NDArray[np.intp]:
    """Return ``copies``, but with a number of its own for each very short document."""
    rows = np.arange(len(copies))
    repeats = np.flatnonzero(copies != rows)
    if texts:
        lengths = np.array([count_words(texts[row][:_OPENING]) for row in repeats])
    else:
        lengths = n_words[repeats]
    repeats = repeats[lengths >= _WORDS_OF_ONE_VOICE]
    rows[repeats] = copies[repeats]
    return rows


def are_campaigns(
    voices: NDArray[np.intp], texts: list[str] | None
) -> NDArray[np.bool_]:
    """Mark the documents whose text is of some length, and was sent many times."""
    is_many = np.bincount(voices) >= _CAMPAIGN
    for row in np.flatnonzero(is_many):
        is_many[row] = count_words(texts[row] if texts else "") >= FEWEST_WORDS
    return is_many[voices]
