"""Pick the few texts that a costly step can change, without a call for each text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

#: What a hint sees before and after each text.
START, END = "\x02", "\x03"
_BLOCK = 1024


def rows_with(texts: list[str], hints: Iterable[re.Pattern[str]]) -> list[int]:
    """Return the positions of the texts that any hint matches.

    A hint must begin with a literal character, and not look past its own text.
    """
    rows: list[int] = []
    for first in range(0, len(texts), _BLOCK):
        block = texts[first : first + _BLOCK]
        joined = START + (END + START).join(block) + END
        # Seeking one character is many times quicker than any pattern.
        present = (hint for hint in hints if hint.pattern.lstrip("\\")[0] in joined)
        if starts := [m.start() for hint in present for m in hint.finditer(joined)]:
            ends = np.cumsum(np.fromiter(map(len, block), np.int64, len(block)) + 2)
            rows += (first + np.unique(ends.searchsorted(starts, "right"))).tolist()
    return rows


def apply_to(
    texts: list[str], rows: Iterable[int], step: Callable[[str], str]
) -> list[str]:
    """Return the texts, with ``step`` applied to those in ``rows``."""
    texts = texts.copy()
    for row in rows:
        texts[row] = step(texts[row])
    return texts


def capitalized(phrases: str) -> str:
    """Return a pattern for ``phrases`` with a capital, which their starts rule out."""
    rests: dict[str, set[str]] = defaultdict(set)
    for first, rest in re.findall(r"(?:^|[|:?])(\w)(\w\w?(?!\?))", phrases):
        rests[first.upper()].add(rest)
    # Alternatives that begin with a literal are skipped at next to no cost.
    starts = "|".join(f"{k}(?i:{'|'.join(sorted(v))})" for k, v in rests.items())
    return f"(?=[{''.join(rests)}])(?={starts})(?i:{phrases})"
