"""Choose what the encoder reads of a corpus that is too large to read whole."""

import heapq
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import accumulate, pairwise

import regex

from sktopic._text.cleaning import UNSPACED

#: Where no spaces stand between words, a character counts as one.
WORD = regex.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]{{1,40}}")
# Near enough to an encoder's tokens, and known without loading the encoder.
_TOKEN = regex.compile(rf"{WORD.pattern}|\S")
# "auto" reads a corpus whole up to the first number of tokens, and else the second.
# Any closer, and a sample would save too little time for what it costs in accuracy.
_AUTO_WHOLE, _AUTO_SAMPLE = 150_000, 60_000
#: About how many tokens an encoder reads of a text that it truncates.
_TRUNCATED = 256
#: The most tokens in a piece. Many short examples teach more than a few long ones.
_PIECE = 32
#: The pieces are drawn from texts with this many times as many tokens.
_SPREAD = 16


def resolve_budget(
    texts: list[str], sample: int | str | None, *, chunk: bool
) -> int | None:
    """Return how many tokens the encoder reads, or None if it reads every text."""
    if sample is None:
        return None
    whole, budget = (
        (_AUTO_WHOLE, _AUTO_SAMPLE) if sample == "auto" else [int(sample)] * 2
    )
    counts = map(_count_tokens, set(texts))
    totals = accumulate(n if chunk else min(n, _TRUNCATED) for n in counts)
    return budget if any(total > whole for total in totals) else None


def draw_pieces(texts: list[str], budget: int) -> list[str]:
    """Return pieces of the texts, with about ``budget`` tokens in all.

    They depend on the content alone, and not on the texts' order or repetitions.
    """
    pieces = (piece for text in _draw(texts, _SPREAD * budget) for piece in _cut(text))
    return list(_draw(pieces, budget))


def _draw(texts: Iterable[str], budget: int) -> Iterator[str]:
    """Yield distinct texts in the order of their digests, until the budget is spent."""
    for text in heapq.nsmallest(budget, set(texts), key=_digest):
        yield text
        if (budget := budget - _count_tokens(text)) <= 0:
            return


def _cut(text: str) -> list[str]:
    """Cut a text into pieces of equal length. A blank one has none."""
    starts = [token.start() for token in _TOKEN.finditer(text)]
    n_pieces = -(-len(starts) // _PIECE)
    cuts = [starts[n * len(starts) // n_pieces] for n in range(n_pieces)]
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def _count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
