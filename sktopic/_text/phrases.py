"""Join words that mostly occur side by side, such as "blood_pressure"."""

from collections.abc import Collection, Set

import numpy as np
from numpy.typing import NDArray

from sktopic._text.tokens import Tokens

_MIN_COUNT = 5
_MIN_NPMI = 0.5

Phrases = list[tuple[str, str]]


def learn_phrases(tokens: Tokens, excluded: Set[str], min_count: int) -> Phrases:
    """Return the pairs of neighbours, neither in ``excluded``, that belong together."""
    codes = _pair_codes(tokens)
    codes, counts = np.unique(codes[codes >= 0], return_counts=True)
    frequent = counts >= max(min_count, _MIN_COUNT)
    first, second = np.divmod(codes[frequent], len(tokens.words))
    joint = counts[frequent] / len(tokens.ids)
    single = tokens.word_counts() / len(tokens.ids)
    npmi = np.log(joint / (single[first] * single[second])) / -np.log(joint)
    strong = (npmi >= _MIN_NPMI) & (first != second)
    pairs = zip(first[strong], second[strong], strict=True)
    phrases = ((tokens.words[a], tokens.words[b]) for a, b in pairs)
    return sorted(phrase for phrase in phrases if excluded.isdisjoint(phrase))


def join_phrases(tokens: Tokens, phrases: Phrases) -> Tokens:
    """Replace each phrase by one token; of overlapping ones, the first wins."""
    if not phrases:
        return tokens
    index = {word: i for i, word in enumerate(tokens.words)}
    joined = {
        index[a] * len(tokens.words) + index[b]: f"{a}_{b}"
        for a, b in phrases
        if a in index and b in index
    }
    codes = _pair_codes(tokens)
    ids = tokens.ids.copy()
    kept = np.ones(len(ids), dtype=bool)
    for start in np.flatnonzero(np.isin(codes, list(joined))):
        if kept[start]:
            ids[start] = index.setdefault(joined[codes[start]], len(index))
            kept[start + 1] = False
    return Tokens(ids, tokens.offsets, list(index)).keep(kept)


def join_runs(tokens: Tokens, runs: Collection[tuple[str, ...]]) -> Tokens:
    """Replace each run of words by one token; the longest at each place wins."""
    if not runs:
        return tokens
    words, known = [word.lower() for word in tokens.words], set(runs)
    firsts, seconds = ({run[i] for run in known} for i in (0, 1))
    opens, follows = (
        np.array([w in s for w in words], bool) for s in (firsts, seconds)
    )
    index = {word: number for number, word in enumerate(tokens.words)}
    ids, kept = tokens.ids.copy(), np.ones(len(tokens.ids), dtype=bool)
    ends, longest = tokens.offsets[tokens.document_of_each() + 1], max(map(len, known))
    for start in np.flatnonzero(opens[ids[:-1]] & follows[ids[1:]]).tolist():
        stop = min(start + longest, ends[start])
        run = tuple(words[i] for i in tokens.ids[start:stop]) if kept[start] else ()
        while run and run not in known:
            run = run[:-1]
        if run:
            ids[start] = index.setdefault("_".join(run), len(index))
            kept[start + 1 : start + len(run)] = False
    return Tokens(ids, tokens.offsets, list(index)).keep(kept)


def _pair_codes(tokens: Tokens) -> NDArray[np.int64]:
    """Return a number for each token's pair with the next; -1 at a document's end."""
    codes = tokens.ids[:-1].astype(np.int64) * len(tokens.words) + tokens.ids[1:]
    return np.where(np.diff(tokens.document_of_each()) == 0, codes, -1)
