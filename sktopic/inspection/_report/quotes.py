"""Excerpts of the documents, with the words marked that speak for their topic."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from sktopic._text.cleaning import UNSPACED
from sktopic._text.forms import are_forms
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._views.examples import representatives
from sktopic.inspection._views.explain import telling_words

_MOST_MARKED_WORDS = 8
#: An excerpt is chosen from this many characters, which bounds the time for a book.
_SEARCHED = 20_000
#: A label that counts rows, where a longer number would be an account's.
_POSITION = regex.compile(r"(?:Row|Document) \d{1,7}")
_SPACED_LETTER = rf"[\w--[{UNSPACED}]]"


class Quote(NamedTuple):
    """An excerpt, whose ``pieces`` are by turns plain and marked."""

    label: str
    share: float
    pieces: list[str]


def quote_examples(
    analysis: Shareable, n: int, length: int
) -> dict[int, dict[str, list[Quote]]]:
    """Return each topic's typical and best quotes. No text is both."""
    parts, examples = analysis.parts, {}
    texts = parts.texts or []
    typical, best = representatives(parts, n, "typical"), representatives(parts, 2 * n)
    for place, (number, name) in enumerate(analysis.automatic_names.items()):
        named = [name.text, *name.words] if name.is_phrase else name.words
        shown = {texts[row] for row in typical[place]}
        rest = [row for row in best[place] if texts[row] not in shown][:n]
        examples[number] = {
            "typical": [_quote(analysis, row, named, length) for row in typical[place]],
            "best": [_quote(analysis, row, named, length) for row in rest],
        }
    return examples


def quote_unassigned(analysis: Shareable, n: int, length: int) -> list[tuple[str, int]]:
    """Return the commonest unassigned texts and as many others, with their numbers."""
    rows = np.flatnonzero(~analysis.is_counted).tolist()
    counts = Counter(filter(None, (analysis.quote(row).strip() for row in rows)))
    common = [text for text, count in counts.most_common(n) if count > 1]
    others = [text for text in counts if text not in common]
    spread = others[:: max(len(others) // n, 1)][:n]
    return [(shorten(text, length), counts[text]) for text in common + spread]


def show_label(analysis: Shareable, row: int) -> str:
    """Return what a reader can call the document of this part."""
    (label,) = analysis.labels(np.array([row]))
    label = label if isinstance(label, str) else f"Document {label}"
    return shorten(label if _POSITION.fullmatch(label) else analysis.mask(label), 60)


def _quote(analysis: Shareable, row: int, named: list[str], length: int) -> Quote:
    parts, vocabulary = analysis.parts, analysis.topics.vocabulary()
    topic = parts.top[row]
    columns = telling_words(parts, row, topic)[:_MOST_MARKED_WORDS]
    words = list(dict.fromkeys([*named, *(vocabulary[column] for column in columns)]))
    text = shorten(analysis.quote_part(row), _SEARCHED)
    excerpt = _excerpt(text, [start for start, _ in _find(words, text)], length)
    cuts = [0, *(end for span in _find(words, excerpt) for end in span), len(excerpt)]
    pieces = [excerpt[start:end] for start, end in pairwise(cuts)]
    return Quote(show_label(analysis, row), parts.shares[row, topic], pieces)


def _find(words: list[str], text: str) -> list[tuple[int, int]]:
    """Return where these words stand in a text, in any case and with any ending."""
    spelled = (
        r"[\W_]+".join(map(regex.escape, regex.split("[ _]", word)))
        for word in sorted(filter(None, words), key=len, reverse=True)
    )
    pattern = rf"(?V1i)(?<!{_SPACED_LETTER})({'|'.join(spelled)})({_SPACED_LETTER}*)"
    return [
        match.span()
        for match in regex.finditer(pattern, text)
        if match[1] and (not match[2] or are_forms(match[0], match[1]))
    ]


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
