"""Find runs of words that many documents share: signatures, footers, disclaimers.

A run counts anywhere in a document if it has eight words. A shorter one counts only as
a sign-off: it closes documents more often than it occurs within them, has a word that
is seldom used elsewhere, and is written as a name is and "Terrible service" is not.

Boilerplate is attached to documents that say something else. Text that is itself the
document stays: copies, retweets, and reports written to a formula.
"""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._text.near_copies import differ_by_names
from sktopic._text.splitting import Splitter
from sktopic._text.tokens import Tokens

Hashes = NDArray[np.uint64]

_RUN_LENGTH = 8
# With fewer words of its own, a document is a copy with a note, such as "RT".
_MIN_OWN_WORDS = 3
# The last words of a title or a one-line answer are its content.
_MIN_SIGNED_LENGTH = 16
# A sign-off's rarest word occurs at most this many times for each text that it closes.
_OWN_WORD = 3
#: How many of the documents that a sign-off closes show how it is written.
_N_READ = 5
# Fitted vectorizers store the hashes, so the hash function must never change.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def learn_passages(
    tokens: Tokens, min_documents: int, texts: list[str], splitter: Splitter
) -> tuple[Hashes, NDArray[np.intp]]:
    """Return the hashes of the boilerplate in ``min_documents`` or more documents.

    And of each that is mostly shared runs, the first that differs from it by names.
    """
    rows, firsts = np.arange(tokens.n_documents), tokens.first_copies()
    word_hashes = _hash_words(tokens.words)
    tokens = tokens.keep_documents(firsts == rows)
    shared = _shared_runs(tokens, word_hashes, min_documents)
    n_own = _count_own(tokens, shared)

    # The names under a campaign's letters are not what those say.
    suspects = np.flatnonzero(2 * n_own < np.diff(tokens.offsets))
    joined = rows.copy()
    joined[suspects] = suspects[differ_by_names([texts[row] for row in suspects])]
    if (joined != rows).any():
        tokens = tokens.keep_documents(joined == rows)
        shared = _shared_runs(tokens, word_hashes, min_documents)
        n_own = _count_own(tokens, shared)
    mostly_own = 2 * n_own >= np.diff(tokens.offsets)

    n_copies = np.bincount(joined[firsts], minlength=len(rows))
    runs = _attached_runs(tokens, shared, n_own, mostly_own, n_copies)
    originals = tokens.keep_documents(mostly_own)
    sign_offs = _learn_sign_offs(originals, word_hashes, min_documents, texts, splitter)
    return np.union1d(runs, sign_offs), joined


def mark_passages(tokens: Tokens, passages: Hashes) -> NDArray[np.bool_]:
    """Tell for each token whether it lies in one of the learned runs."""
    marked = np.zeros(len(tokens.ids), dtype=bool)
    if not len(passages):
        return marked
    token_hashes = _hash_words(tokens.words)[tokens.ids]
    for length in range(2, _RUN_LENGTH + 1):
        if length == _RUN_LENGTH:
            starts, hashes = _full_runs(tokens, token_hashes)
        else:
            starts = tokens.offsets[1:][np.diff(tokens.offsets) >= length] - length
            hashes = _hash_runs(token_hashes, starts, length)
        marked[_positions(starts[_is_in(hashes, passages)], length)] = True
    return marked


def spell_passages(tokens: Tokens, marked: NDArray[np.bool_]) -> Iterator[str]:
    """Yield each unbroken stretch of marked tokens as text."""
    positions = np.flatnonzero(marked)
    # Adding the document's position makes a gap between neighbouring documents.
    gaps = np.diff(positions + tokens.document_of_each()[positions]) > 1
    for stretch in np.split(tokens.ids[positions], np.flatnonzero(gaps) + 1):
        if len(stretch):
            yield " ".join(tokens.words[i] for i in stretch)


class _Shared(NamedTuple):
    """Each occurrence of a run that enough documents hold."""

    hashes: Hashes
    starts: NDArray[np.intp]
    documents: NDArray[np.intp]
    #: How many documents hold its run.
    n_documents: NDArray[np.intp]


def _shared_runs(tokens: Tokens, word_hashes: Hashes, min_documents: int) -> _Shared:
    starts, hashes = _full_runs(tokens, word_hashes[tokens.ids])
    frequent = _is_in(hashes, _frequent(hashes, min_documents)[0])
    starts, hashes = starts[frequent], hashes[frequent]
    documents = np.searchsorted(tokens.offsets, starts, side="right") - 1
    numbers = np.unique(hashes, return_inverse=True)[1]
    pairs = np.unique(numbers * tokens.n_documents + documents)
    n_documents = np.bincount(pairs // tokens.n_documents)[numbers]
    is_shared = n_documents >= min_documents
    columns: tuple[Any, ...] = hashes, starts, documents, n_documents
    return _Shared(*(column[is_shared] for column in columns))


def _count_own(tokens: Tokens, shared: _Shared) -> NDArray[np.int64]:
    """Return how many of each document's words lie outside the shared runs."""
    is_own = np.ones(len(tokens.ids), dtype=bool)
    is_own[_positions(shared.starts, _RUN_LENGTH)] = False
    return np.diff(tokens.keep(is_own).offsets)


def _attached_runs(
    tokens: Tokens,
    shared: _Shared,
    n_own: NDArray[np.int64],
    mostly_own: NDArray[np.bool_],
    n_copies: NDArray[np.intp],
) -> Hashes:
    """Return the shared runs that mostly stand beside a document's own text."""
    # A signature can outweigh a short post. Unlike a formula, it then gives itself away
    # by a word that is seldom used elsewhere.
    words = tokens.ids[_positions(shared.starts, _RUN_LENGTH)]
    rarest = tokens.document_frequencies()[words].min(axis=1)
    has_own_word = rarest <= 2 * shared.n_documents
    documents = shared.documents
    attached = mostly_own[documents] | (
        has_own_word & (n_own[documents] >= _MIN_OWN_WORDS)
    )
    # What hundreds send by itself is no footer, although a few add words to it.
    runs, numbers = np.unique(shared.hashes, return_inverse=True)
    votes = np.where(attached, 1, -1) * n_copies[documents]
    return runs[np.bincount(numbers, votes) >= 0]


def _learn_sign_offs(
    tokens: Tokens,
    word_hashes: Hashes,
    min_documents: int,
    texts: list[str],
    splitter: Splitter,
) -> Hashes:
    token_hashes = word_hashes[tokens.ids]
    documents = tokens.document_of_each()
    is_long = np.diff(tokens.offsets) >= _MIN_SIGNED_LENGTH
    # A sign-off grows backwards from a word that closes enough documents.
    last_words = token_hashes[tokens.offsets[1:][is_long] - 1]
    can_close = _is_in(word_hashes, _frequent(last_words, min_documents)[0])
    stops = np.flatnonzero(can_close[tokens.ids] & is_long[documents]) + 1
    found, counts = [], tokens.word_counts()
    for length in range(2, _RUN_LENGTH):
        stops = stops[stops - length >= tokens.offsets[documents[stops - 1]]]
        hashes = _hash_runs(token_hashes, stops - length, length)
        closes = stops == tokens.offsets[documents[stops - 1] + 1]
        runs, n_closing = _frequent(hashes[closes], min_documents)
        closers, closings = documents[stops[closes] - 1], hashes[closes]
        # Only these can grow into a longer sign-off.
        candidates = _is_in(hashes, runs)
        stops = stops[candidates]
        _, firsts, n_anywhere = np.unique(
            hashes[candidates], return_index=True, return_counts=True
        )
        words = tokens.ids[_positions(stops[firsts] - length, length)]
        has_own_word = counts[words].min(axis=1) <= _OWN_WORD * n_closing
        for run in runs[(2 * n_closing > n_anywhere) & has_own_word]:
            rows = closers[closings == run][:_N_READ]
            named = [_may_end_in_name(splitter, length, texts[row]) for row in rows]
            if np.mean(named) >= 0.5:
                found.append(run)
    return np.array(found, dtype=np.uint64)


def _may_end_in_name(splitter: Splitter, length: int, text: str) -> bool:
    """Tell whether the last words have a capital within, or the text has none."""
    last = "".join(splitter.last_words(text)[-length:])[1:]
    return (
        last not in (last.lower(), last.upper()) or text[-2000:].lower() == text[-2000:]
    )


def _full_runs(tokens: Tokens, token_hashes: Hashes) -> tuple[NDArray[np.intp], Hashes]:
    """Return the start and the hash of each run of full length within a document."""
    documents = tokens.document_of_each()
    within = documents[: 1 - _RUN_LENGTH] == documents[_RUN_LENGTH - 1 :]
    # Slices are so much cheaper than indices that it pays to hash the other runs too.
    hashes = _hash_runs(token_hashes, slice(len(within)), _RUN_LENGTH)[within]
    return np.flatnonzero(within), hashes


def _positions(starts: NDArray[np.integer], length: int) -> NDArray[np.integer]:
    return starts[:, None] + np.arange(length)


def _hash_words(words: list[str]) -> Hashes:
    return _hash_tuple(tuple(words))


@lru_cache(maxsize=1)  # A fit first learns the passages, and then marks them.
def _hash_tuple(words: tuple[str, ...]) -> Hashes:
    digests, empty = [], blake2b(digest_size=8)
    for word in words:
        (hasher := empty.copy()).update(word.encode(errors="replace"))
        digests.append(hasher.digest())
    return np.frombuffer(b"".join(digests), dtype="<u8")


def _hash_runs(
    token_hashes: Hashes, starts: NDArray[np.integer] | slice, length: int
) -> Hashes:
    hashes = token_hashes[starts].astype(np.uint64)
    for shift in range(1, length):
        hashes *= _MULTIPLIER
        hashes += token_hashes[shift:][starts]
    return hashes


def _frequent(hashes: Hashes, min_count: int) -> tuple[Hashes, NDArray[np.intp]]:
    # Most runs are unique, and so are left out before the counting.
    ordered = np.sort(hashes)
    later = ordered[min_count - 1 :]
    runs, counts = np.unique(later[later == ordered[: len(later)]], return_counts=True)
    return runs, counts + min_count - 1


def _is_in(hashes: Hashes, table: Hashes) -> NDArray[np.bool_]:
    # Their lowest bits rule out most hashes, several times faster than a hash table.
    is_taken = np.zeros(2**16, dtype=bool)
    is_taken[table.astype(np.uint16)] = True
    found = is_taken.take(hashes.astype(np.uint16))
    found[found] = pd.Index(hashes[found]).isin(table)
    return found
