"""Excerpts of the documents, with the mentions of their topic marked."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._report.excerpts import Excerpt, read_excerpt
from sktopic.inspection._report.themes import key_of
from sktopic.inspection._views.examples import representatives

#: A label that counts rows, where a longer number would be an account's.
_POSITION = regex.compile(r"(?:Row|Document) \d{1,7}")


class Quote(NamedTuple):
    """An excerpt, whose ``pieces`` are by turns plain and marked."""

    label: str
    pieces: list[str]
    n_sent: int


def quote_examples(
    analysis: Shareable, n: int, length: int
) -> dict[str, dict[str, list[Quote]]]:
    """Return each topic's typical and best quotes. No text is both."""
    parts, examples = analysis.parts, {}
    typical, best = representatives(parts, n, "typical"), representatives(parts, 2 * n)
    for column, number in enumerate(analysis.topics.numbers):
        # A topic can be mentioned in passing, and be the main one of few documents.
        is_aside = parts.marks[:, column] & (parts.top != column)
        aside = np.flatnonzero(is_aside & ~are_hidden(parts))
        aside = aside[np.sort(np.unique(parts.copies[aside], return_index=True)[1])]
        own = [*typical[column], *aside][:n]
        shown = {parts.copies[row] for row in own}
        rest = [row for row in best[column] if parts.copies[row] not in shown][:n]
        examples[key_of(number)] = {
            kind: [_quote(analysis, row, column, length) for row in rows]
            for kind, rows in {"typical": own, "best": rest}.items()
        }
    return examples


def are_hidden(parts: Analysis) -> Flags:
    """Mark the texts whose main topic is hidden. They are never quoted."""
    return parts.is_counted & (parts.top == UNASSIGNED)


def quote_non_answers(
    analysis: Shareable, n: int, length: int
) -> list[tuple[str, int]]:
    """Return the commonest texts that count as blank, with their numbers."""
    rows = np.flatnonzero(analysis.parts.is_blank)
    counts = Counter(analysis.quote_part(row).strip() for row in rows.tolist())
    del counts[""]
    return [(shorten(text, min(length, 60)), k) for text, k in counts.most_common(n)]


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


def _quote(analysis: Shareable, row: int, column: int, length: int) -> Quote:
    text, spans = read_excerpt(analysis, row)
    text, spans = Excerpt(text, [s for s in spans if s[2] == column]).within(length)
    cuts = [0, *(place for span in spans for place in span[:2]), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    (label,) = show_labels(analysis, np.array([row]))
    return Quote(label, pieces, analysis.parts.n_sent[row])
