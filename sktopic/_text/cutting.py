"""Cut long texts into passages of about equal length, at their natural breaks."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic._text.cleaning import UNSPACED

# Where no spaces stand between words, two characters count as one.
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}+[\p{{M}}\p{{P}}]*+|[^\s{UNSPACED}]++")
# What a cut after each kind of break is worth, in shares of a passage's length.
_BREAKS = {
    r"[,;:\uff0c\u3001\u060c]\s*+": 0.15,
    # Lines of wrapped text end anywhere, so a single line break says little.
    r"\n\s*+": 0.2,
    # A full stop ends no sentence after an initial or a title, nor before lower case.
    r"(?:(?<!\b\p{Lu}|\b(?:Mrs?|Ms|Dr|St|No))\.|\p{STerm}(?<!\.))[\p{Pe}\p{Pf}\"']*+"
    r"\s*+(?!\p{Ll})": 1.0,
    r"[.!?]\s++": 0.3,
    r"\p{STerm}[\p{Pe}\p{Pf}\"']*+[^\S\n]*+\n\s*+": 1.3,
    r"\n[^\S\n]*+\n\s*+|[\f\u2029]\s*+": 1.5,
}
_PATTERNS = {regex.compile(pattern): worth for pattern, worth in _BREAKS.items()}


def count_words(document: str | Sequence[str]) -> int:
    """Return the length of a text or of a list of tokens, as passages measure it."""
    return len(_WORD.findall(document) if isinstance(document, str) else document)


def cut_text(text: str, length: float) -> list[tuple[int, int, int]]:
    """Return each passage's start, end and number of words. There is at least one."""
    spans = np.array([word.span() for word in _WORD.finditer(text)]).reshape(-1, 2)
    if not len(spans):
        return [(0, len(text), 0)]
    worth = np.zeros(len(spans))
    if len(spans) > length:
        for pattern, value in _PATTERNS.items():
            ends = [match.end() for match in pattern.finditer(text)]
            np.maximum(worth, value * np.isin(spans[:, 0], ends), out=worth)
    return [
        (int(spans[first, 0]), int(spans[last - 1, 1]), last - first)
        for first, last in pairwise(_cuts(worth, length))
    ]


def cut_tokens(n_tokens: int, length: float) -> list[tuple[int, int, int]]:
    """Do the same for a list of tokens, which has no breaks, and is cut evenly."""
    n_passages = max(round(n_tokens / length), 1)
    ends = (n * n_tokens // n_passages for n in range(n_passages + 1))
    return [(start, end, end - start) for start, end in pairwise(ends)]


def _cuts(worth: NDArray[np.float64], length: float) -> list[int]:
    """Choose the words that start passages, by the worth of a cut before each."""
    cuts = [0]
    while (left := len(worth) - cuts[-1]) >= max(1.5 * length, 2):
        # An equal part of what is left, so that no stub remains at the end.
        aim = left / max(round(left / length), 2)
        sizes = np.arange(max(int(aim / 2), 1), min(int(1.5 * aim), left - 1) + 1)
        scores = worth[cuts[-1] + sizes] - np.abs(sizes - aim) / aim
        cuts.append(cuts[-1] + int(sizes[scores.argmax()]))
    return [*cuts, len(worth)]
