"""Excerpts of the documents, with the words marked that speak for their topic."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic._text.cleaning import UNSPACED
from sktopic._text.forms import are_forms
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._views.examples import representatives
from sktopic.inspection._views.explain import telling_words

_MOST_MARKED_WORDS = 8
#: An excerpt is chosen from this many characters, which bounds the time for a book.
_SEARCHED = 20_000
#: A label that counts rows, where a longer number would be an account's.
_POSITION = regex.compile(r"(?:Row|Document) \d{1,7}")
#: The letters of scripts that set their words apart by spaces.
_LETTERS = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]*")


class Quote(NamedTuple):
    """An excerpt, whose ``pieces`` are by turns plain and marked."""

    label: str
    pieces: list[str]
    n_sent: int


def quote_examples(
    analysis: Shareable, n: int, length: int
) -> dict[int, dict[str, list[Quote]]]:
    """Return each topic's typical and best quotes. No text is both."""
    parts, examples = analysis.parts, {}
    typical, best = representatives(parts, n, "typical"), representatives(parts, 2 * n)
    for place, (number, name) in enumerate(analysis.naming.automatic.items()):
        named = [name.text, *name.words] if name.is_phrase else name.words
        shown = {parts.copies[row] for row in typical[place]}
        rest = [row for row in best[place] if parts.copies[row] not in shown][:n]
        examples[number] = {
            "typical": [_quote(analysis, row, named, length) for row in typical[place]],
            "best": [_quote(analysis, row, named, length) for row in rest],
        }
    return examples


def quote_others(analysis: Shareable, n: int, length: int) -> list[tuple[str, int]]:
    """Return the commonest texts of no topic and as many others, with their numbers."""
    parts = analysis.parts
    # The texts of a hidden topic stay hidden.
    is_hidden = parts.is_counted & (parts.top == UNASSIGNED)
    counts = _count_texts(
        analysis, ~(parts.marks.any(axis=1) | parts.is_blank | is_hidden)
    )
    common = [text for text, count in counts.most_common(n) if count > 1]
    others = [text for text in counts if text not in common]
    spread = others[:: max(len(others) // n, 1)][:n]
    return [(shorten(text, length), counts[text]) for text in common + spread]


def quote_non_answers(
    analysis: Shareable, n: int, length: int
) -> list[tuple[str, int]]:
    """Return the commonest texts that count as blank, with their numbers."""
    counts = _count_texts(analysis, analysis.parts.is_blank).most_common(n)
    return [(shorten(text, min(length, 60)), count) for text, count in counts]


def quote_campaigns(analysis: Shareable, n: int, length: int) -> list[tuple[str, int]]:
    """Return the texts that were sent most often, and how often. 0 hides the words."""
    counts = Counter(analysis.voices[analysis.is_campaign].tolist()).most_common(n)
    return [
        (shorten(analysis.quote(row), length) if length else "", count)
        for row, count in counts
    ]


def show_labels(analysis: Shareable, rows: NDArray[np.intp]) -> list[str]:
    """Return what a reader can call the documents of these parts."""
    labels = (
        label if isinstance(label, str) else f"Document {label}"
        for label in analysis.labels(rows)
    )
    return [
        shorten(label if _POSITION.fullmatch(label) else analysis.mask(label), 60)
        for label in labels
    ]


def _count_texts(analysis: Shareable, is_wanted: Flags) -> Counter[str]:
    """Count the different texts among some of the parts."""
    rows = np.flatnonzero(is_wanted)
    _, firsts, sizes = np.unique(
        analysis.parts.copies[rows], return_index=True, return_counts=True
    )
    counts: Counter[str] = Counter()
    for row, size in zip(rows[firsts].tolist(), sizes.tolist(), strict=True):
        counts[analysis.quote_part(row).strip()] += size
    del counts[""]
    return counts


def _quote(analysis: Shareable, row: int, named: list[str], length: int) -> Quote:
    parts, vocabulary = analysis.parts, analysis.topics.vocabulary()
    topic = parts.top[row]
    columns = telling_words(parts, row, topic)[:_MOST_MARKED_WORDS]
    words = list(dict.fromkeys([*named, *(vocabulary[column] for column in columns)]))
    text = shorten(analysis.quote_part(row), _SEARCHED)
    excerpt = _excerpt(text, [start for start, _ in _find(words, text)], length)
    cuts = [0, *(end for span in _find(words, excerpt) for end in span), len(excerpt)]
    pieces = [excerpt[start:end] for start, end in pairwise(cuts)]
    (label,) = show_labels(analysis, np.array([row]))
    return Quote(label, pieces, parts.n_sent[row])


def _find(words: list[str], text: str) -> list[tuple[int, int]]:
    """Return where these words stand in a text, in any case and with any ending."""
    found = [m.span() for word in words for m in _pattern(word).finditer(text) if m[0]]
    spans, reached = [], 0
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if start < reached or (start and _LETTERS.fullmatch(text[start - 1])):
            continue
        reached = _LETTERS.match(text, end).end()
        if reached == end or are_forms(text[start:reached], text[start:end]):
            spans.append((start, reached))
    return spans


def _pattern(word: str) -> re.Pattern[str]:
    # A report has hundreds, which ``regex`` would take many times as long to compile.
    parts = map(re.escape, re.split("[ _]", word))
    return re.compile(r"[\W_]+".join(parts), re.IGNORECASE)


def _excerpt(text: str, marks: list[int], length: int) -> str:
    """Return the text's opening, unless a later stretch has twice as many marks."""
    lead = length // 5
    starts = np.clip(
        [0, *(np.array(marks) - lead)], 0, max(len(text) - length + lead, 0)
    )
    counts = np.searchsorted(marks, starts + length - lead) - np.searchsorted(
        marks, starts
    )
    if len(text) <= length or counts.max() <= 2 * counts[0]:
        return shorten(text, length)
    start = int(starts[counts.argmax()])
    start = text.find(" ", start - 1, start + lead) + 1 or start
    return shorten("…" + text[start:], length)
