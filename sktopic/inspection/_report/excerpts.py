"""What a reader sees of a document: its masked text, with each mention's place."""

from typing import NamedTuple

import numpy as np

from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._views.mentions import move_spans

#: How far the end of a stretch may move to reach a space.
_SLACK = 30
#: A stretch starts with this part of its length, if there is room, before its mention.
_LEAD = 0.15
#: Spans are moved within this many characters, which bounds the time for a book.
_ALIGNED = 20_000
_GAP = " … "

#: The start, the end and the topic's column.
Span = tuple[int, int, int]


class Excerpt(NamedTuple):
    """One line of text, and the mentions in it, in order."""

    text: str
    spans: list[Span]

    def within(self, length: int) -> "Excerpt":
        """Keep ``length`` characters around each topic's first mention."""
        if len(self.text) <= length:
            return self
        text, spans, end = "", [], 0
        for start, end in map(self._whole_words, self._windows(length)):
            text += _GAP if text else "…" if start else ""
            spans += self._spans_in(start, end, len(text))
            text += self.text[start:end]
        return Excerpt(text + "…" * (end < len(self.text)), spans)

    def _windows(self, length: int) -> list[tuple[int, int]]:
        """Return the stretches to keep. A mention that one of them holds needs none."""
        firsts = {column: (start, end) for start, end, column in reversed(self.spans)}
        width = max(length - 2, 1)  # There may be an ellipsis at each end.
        windows: list[tuple[int, int]] = []
        for start, end in sorted(firsts.values()) or [(0, 0)]:
            if windows and min(end, start + width // 2) <= windows[-1][1]:
                continue
            first = 0 if end <= width else max(start - int(_LEAD * width), 0)
            first = min(first, len(self.text) - width)
            last = first + width
            if windows and first <= windows[-1][1]:
                first = windows.pop()[0]
            windows.append((first, last))
        return windows

    def _whole_words(self, window: tuple[int, int]) -> tuple[int, int]:
        """Narrow a stretch to spaces, if its script has any."""
        start, end = window
        slack = min((end - start) // 3, _SLACK)
        if start:
            start = self.text.find(" ", start - 1, start + slack // 2) + 1 or start
        space = self.text.rfind(" ", end - slack, end + 1)
        return start, space if space > 0 and end < len(self.text) else end

    def _spans_in(self, start: int, end: int, shift: int) -> list[Span]:
        """Return the mentions in a stretch that is moved to ``shift``."""
        return [
            (max(a, start) - start + shift, min(b, end) - start + shift, column)
            for a, b, column in self.spans
            if a < end and b > start
        ]


def read_excerpt(analysis: Shareable, row: int) -> Excerpt:
    """Return the whole of one of ``parts``.

    The text is masked as a whole, and only then marked, so that a mention which ends
    within a phone number cannot lay a part of it bare.
    """
    text = " ".join(analysis.quote_part(row).split())
    written, mentions = (analysis.parts.written or [])[row], analysis.parts.mentions
    own = slice(*np.searchsorted(mentions.rows, [row, row + 1]))
    places = np.c_[mentions.starts[own], mentions.ends[own]]
    if places.tolist() == [[0, len(written)]]:
        places[0, 1] = len(text)
    elif len(places) and text != written.rstrip():
        places = places[places[:, 0] < _ALIGNED]
        places[:] = move_spans(places, written[:_ALIGNED], text[:_ALIGNED])
    spans, reached = [], 0
    for (start, end), column in zip(places, mentions.columns[own], strict=False):
        if marked := text[max(start, reached) : end].lstrip(" .,;"):
            reached = min(int(end), len(text))
            spans.append((reached - len(marked), reached, int(column)))
    return Excerpt(text, spans)
