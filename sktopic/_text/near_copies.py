"""Find the texts that differ only by links, numbers and names, in linear time.

Each text is reduced to its other words, and equal reductions are copies. No two texts
are compared, so no chain of small differences can join unlike ones.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import regex
from numpy.typing import NDArray

from sktopic._text.cleaning import ADDRESS, ADDRESS_HINT, UNSPACED
from sktopic._text.tokens import Tokens

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]

_PIECE = regex.compile(rf"(?V1)[{UNSPACED}]{{1,2}}|[\w--[{UNSPACED}]]++|[.!?]")
_DIGIT = regex.compile(r"\d")
_STOPS = frozenset(".!?")
#: What follows these is a thing, even with a capital, as every German noun has.
_ARTICLE = regex.compile(
    r"the|an?|my|y?our|d(?:e[mnrs]|ie|as)|[mk]?ein(?:e[mnr]?)?|im|zu[mr]|vom|beim"
)
#: These have a capital for emphasis.
_NO_NAMES = frozenset(["No", "Not", "Never", "Yes"])
#: Separate people say the same in fewer words, each about another name.
FEWEST_WORDS = 7
#: A word in fewer texts may be a name without its capital, or a random tag. That is
#: less sure, so it takes as many texts that differ by nothing else.
_FEW = 5


def join_near_copies(texts: list[str], copies: Rows, tokens: Tokens | None) -> Rows:
    """Return each text's first copy or near-copy, given the first of its ``copies``.

    A vectorizer's ``tokens`` show the rare words of scripts without spaces.
    """
    rows, places = np.unique(copies, return_inverse=True)
    written = _Written.of([texts[row] for row in rows])
    is_odd = written.is_name | _are_rare(written.words)
    firsts = _join(written.words, written.is_name, np.arange(len(rows)), 1)
    firsts = _join(written.words, is_odd, firsts, _FEW)
    # "Mark" and "Rose" are words too, and first in a sentence do not look like names.
    firsts = rows[_absorb(written.words, is_odd | written.opens, firsts)][places]
    return firsts if tokens is None else _join(tokens, _are_rare(tokens), firsts, _FEW)


def differ_by_names(texts: list[str]) -> Rows:
    """Return each text's first near-copy, among too few to tell rare words."""
    if len(texts) < 2:
        return np.arange(len(texts))
    written = _Written.of(texts)
    return _join(written.words, written.is_name, np.arange(len(texts)), 1)


class _Written(NamedTuple):
    """The words in lower case, without links and numbers, and which are names."""

    words: Tokens
    is_name: Flags
    #: Whether each is the first of its sentence.
    opens: Flags

    @classmethod
    def of(cls, texts: list[str]) -> Self:
        spelled = Tokens.from_lists(map(str.split, texts)).split(_pieces)

        def each(flags: list[bool]) -> Flags:
            return np.array(flags, dtype=bool)[spelled.ids]

        lowered = np.array([word.lower() for word in spelled.words], dtype=object)
        codes, words = pd.factorize(lowered)
        ids = codes[spelled.ids].astype(np.int32)
        is_stop = each([word in _STOPS for word in spelled.words])
        has_capital = each([word[0].isupper() for word in spelled.words])
        opens = np.diff(spelled.document_of_each(), prepend=-1) > 0
        is_thing = (
            np.roll(each([bool(_ARTICLE.fullmatch(word)) for word in lowered]), 1)
            & ~opens
        )
        opens |= np.roll(is_stop, 1)

        def share(flags: Flags) -> NDArray[np.float64]:
            return (np.bincount(ids, flags) / np.bincount(ids).clip(1))[ids]

        # A sentence's first word has a capital anyway, so other texts must tell.
        is_name = has_capital & (~opens | (share(has_capital) > 0.9))
        is_name &= share(is_thing) < 0.25
        is_name &= ~each(
            [word in _NO_NAMES or word[1:].isupper() for word in spelled.words]
        )
        lower = Tokens(ids, spelled.offsets, list(words))
        return cls(lower.keep(~is_stop), is_name[~is_stop], opens[~is_stop])


def _pieces(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    if ADDRESS_HINT.search(chunk):
        chunk = ADDRESS.sub(" ", chunk)
    return [piece for piece in _PIECE.findall(chunk) if not _DIGIT.search(piece)]


def _are_rare(tokens: Tokens) -> Flags:
    return (tokens.document_frequencies() < _FEW)[tokens.ids]


def _join(tokens: Tokens, varies: Flags, firsts: Rows, fewest: int) -> Rows:
    """Join ``fewest`` or more sets of copies that are equal but for ``varies``."""
    rows, groups = _alike(tokens, varies, firsts)
    is_enough = np.bincount(groups)[groups] >= fewest
    return _as_one(firsts, rows[is_enough], groups[is_enough])


def _absorb(tokens: Tokens, varies: Flags, firsts: Rows) -> Rows:
    """Let a set of several near-copies take in the fewer texts that are like it."""
    rows, groups = _alike(tokens, varies, firsts)
    sizes = pd.Series(np.bincount(firsts)[rows]).groupby(groups)
    most, total = sizes.transform("max").to_numpy(), sizes.transform("sum").to_numpy()
    is_led = (most >= _FEW) & (2 * most > total)
    return _as_one(firsts, rows[is_led], groups[is_led])


def _alike(tokens: Tokens, varies: Flags, firsts: Rows) -> tuple[Rows, Rows]:
    """Return the ``firsts`` that are mostly like another, and the group of each."""
    rows, documents = np.unique(firsts), tokens.document_of_each()
    groups = tokens.keep(~varies).first_copies()
    sizes = np.bincount(groups[rows], minlength=len(firsts))
    # A name that the whole group has, such as the library's, is no difference.
    asked = np.flatnonzero(
        varies & ((firsts == range(len(firsts))) & (sizes[groups] > 1))[documents]
    )
    owners = pd.Series(documents[asked])
    holders = owners.groupby([groups[owners], tokens.ids[asked]]).transform("nunique")
    differing = owners[2 * holders <= sizes[groups[owners]]].to_numpy()
    n_other = np.bincount(differing, minlength=len(firsts))
    n_same = np.diff(tokens.offsets) - n_other
    is_alike = (sizes[groups] > 1) & (n_same >= np.maximum(FEWEST_WORDS, 2 * n_other))
    # Of a text that is nearly all capitals or rare words, too little was compared.
    is_alike &= 2 * np.bincount(documents[~varies], minlength=len(firsts)) >= n_same
    return rows[is_alike[rows]], groups[rows[is_alike[rows]]]


def _as_one(firsts: Rows, rows: Rows, groups: Rows) -> Rows:
    _, places, numbers = np.unique(groups, return_index=True, return_inverse=True)
    joined = np.arange(len(firsts))
    joined[rows] = rows[places][numbers]
    return joined[firsts]
