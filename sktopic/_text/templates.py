"""Find the fixed text of a form: its labels, its questions and its standing lines.

People repeat each other too. So a piece of text is fixed only if different things are
written beside it, and if it comes with another such piece or is in much of the corpus.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

import regex

from sktopic._text.cutting import count_words
from sktopic._text.hints import END, apply_to, rows_with
from sktopic._text.mail_phrases import SUBJECT

# A form in one line has a colon, or two questions.
_HINTS = [
    re.compile(rf"{mark}[^{END}]*+")
    for mark in ("\n", ":", "：", rf"\? [^?{END}]*+\? ")
]
_LABEL_END = re.compile(r"[:?](?=\s|$)|[：？]")
_OPENING_LABEL = regex.compile(r"[\W\d]{0,6}+\w[^.!:?：？]{0,80}+")
# Matched backwards from its end. Within a line, only a capital shows where it begins.
_INNER_LABEL = regex.compile(
    r"(?r)(?<!\S)\p{Lu}[\w'/-]{0,30}(?: \p{Ll}[\w'/-]{0,30}){0,9} ?"
)
_NO_LETTERS = re.compile(r"[\W\d_]++")
_PLAIN_WORD = regex.compile(r"(?<!\S)\p{Ll}++[,.!?]?(?!\S)|\p{Lo}{2}")
_TITLE = re.compile(rf"(?i){SUBJECT}|title|summary|tit[er][el]|título")
#: Without a companion, a label must be in this share of the texts, and a line in that.
_LONE_LABEL, _LONE_LINE = 0.5, 0.1
#: Companions have this share of a piece's texts, and so many of a field's are short.
_MOSTLY = 0.9
#: A name, a date or a choice from a list has at most so many words.
_SHORT = 3
_CHOICES = 12
#: No form has more lines or labels.
_MOST_PIECES, _MOST_CHARACTERS = 60, 10_000
#: Of more texts than twice this, about so many are read.
_SAMPLE = 1000
#: Fixed text is in this share of the texts, and in so many of a sample.
_RARE, _FEWEST_SEEN = 0.01, 5

#: The key of a line or a label, and whether it is a label.
_Piece = tuple[str, bool]


class _Label(NamedTuple):
    key: str
    start: int
    end: int


class _Filled(NamedTuple):
    """A text, as its lines and the values that follow labels."""

    lines: dict[str, str]
    values: dict[str, str]
    #: The words in lower case that lie outside the lines which others share.
    own: tuple[str, ...]


@dataclass(frozen=True)
class Template:
    """The fixed text of a corpus's forms, each piece as :func:`key_of` gives it."""

    lines: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    #: The labels whose values go with them: names, dates and choices from a list.
    fields: frozenset[str] = frozenset()

    @classmethod
    def learn(cls, texts: list[str], min_documents: int) -> Self:
        """Find what ``min_documents`` or more different texts share."""
        # A form that matters shows in a sample. Texts choose themselves, in any order.
        step = max(len(texts) // _SAMPLE, 1)
        pieces = {
            text: found
            for text in map(texts.__getitem__, rows_with(texts, _HINTS))
            if len(text) < _MOST_CHARACTERS
            and crc32(text.encode(errors="replace")) % step == 0
            and len(found := _pieces(text)) <= _MOST_PIECES
        }
        if len(pieces) < min(min_documents, _FEWEST_SEEN):
            return cls()
        n_texts = len(set(texts)) / step
        fewest = max(min_documents / step, _FEWEST_SEEN * (step > 1), _RARE * n_texts)
        counts = Counter(piece for found in pieces.values() for piece in found)
        holders = defaultdict(list)
        for text, found in pieces.items():
            for piece in found:
                if counts[piece] >= fewest:
                    holders[piece].append(text)
        fixed = {
            piece
            for piece, own in holders.items()
            if len(own) >= n_texts * _lone_share(piece)
            or _has_companion(piece, [pieces[text] for text in own], counts)
        }
        shared = cls(
            frozenset(key for key, is_label in holders if not is_label),
            frozenset(key for key, is_label in fixed if is_label),
        )
        filled = {t: shared._read(t) for t in {t for p in fixed for t in holders[p]}}
        lines, labels, fields = set(), set(), set()
        for key, is_label in fixed:
            forms = [filled[text] for text in holders[key, is_label]]
            if len({form.own for form in forms} - {()}) < fewest / 2:
                continue
            if not is_label:
                if 2 * sum(_is_message(key, f, counts) for f in forms) < len(forms):
                    lines.add(key)
                continue
            labels.add(key)
            values = [form.values.get(key, "") for form in forms]
            if _are_data(values) and not _TITLE.fullmatch(key):
                fields.add(key)
        # Where every answer is short, the answers are the text.
        has_prose = bool(labels - fields)
        return cls(
            *map(frozenset, (lines - labels, labels, fields if has_prose else ()))
        )

    def __or__(self, other: Self) -> Self:
        return type(self)(
            self.lines | other.lines,
            self.labels | other.labels,
            self.fields | other.fields,
        )

    def filled_in(self, texts: list[str]) -> list[str]:
        """Return what was filled in. A text with nothing else keeps its fixed text."""
        if not (self.lines or self.labels):
            return texts
        return apply_to(texts, rows_with(texts, _HINTS), self._strip)

    def _strip(self, text: str) -> str:
        parts = list(self._parts(text))
        kept = [
            value
            for key, value in parts
            if key_of(value) not in self.lines
            and not (key in self.fields and count_words(value) <= _SHORT + 1)
        ]
        if len(kept) == len(parts) and not any(key for key, _ in parts):
            return text
        for values in (kept, [value for _, value in parts]):
            if key_of(rest := "\n".join(values).strip()):
                return rest
        return text

    def _parts(self, text: str) -> Iterator[tuple[str, str]]:
        """Yield each stretch between labels and line breaks, after its label's key."""
        key = ""
        for line in text.split("\n"):
            reached = 0
            for label in _labels(line):
                if label.key in self.labels and label.start >= reached:
                    if value := line[reached : label.start].strip():
                        yield key, value
                    key, reached = label.key, label.end
            # A label's value can stand in the line below it.
            if value := line[reached:].strip():
                yield key, value
                key = ""

    def _read(self, text: str) -> _Filled:
        parts = list(self._parts(text))
        lines = {key_of(line): line for line in text.split("\n")}
        rest = self._parts(
            "\n".join(line for key, line in lines.items() if key not in self.lines)
        )
        own = _PLAIN_WORD.findall(" ".join(value for _, value in rest))
        shared = {key: line for key, line in lines.items() if key in self.lines}
        return _Filled(shared, dict(parts), tuple(own) if len(own) > 1 else ())


def key_of(piece: str) -> str:
    """Return a piece of text without its capitals, numbers and punctuation."""
    return _NO_LETTERS.sub(" ", piece).strip().lower()


def _labels(line: str) -> Iterator[_Label]:
    """Yield what may be a label: the words before a colon or a question mark."""
    reached = 0
    for mark in _LABEL_END.finditer(line):
        end = mark.start()
        if not reached and _OPENING_LABEL.fullmatch(line, 0, end):
            yield _Label(key_of(line[:end]), 0, mark.end())
        elif label := _INNER_LABEL.match(line, max(reached, end - 100), end):
            yield _Label(key_of(label[0]), label.start(), mark.end())
        reached = mark.end()


def _pieces(text: str) -> set[_Piece]:
    """Return the keys of a text's lines and labels, and whether each is a label."""
    lines, found = text.strip().split("\n", _MOST_PIECES), set[_Piece]()
    if len(lines) > _MOST_PIECES:
        return found
    for line in lines:
        labels = list(_labels(line))
        found.update((label.key, True) for label in labels)
        if len(lines) > 1 and not labels:
            found.add((key_of(line), False))
    return found - {("", True), ("", False)}


def _lone_share(piece: _Piece) -> float:
    key, is_label = piece
    if is_label:
        return _LONE_LABEL
    # Many give the same short answer to one of several questions.
    return _LONE_LINE if count_words(key) > _SHORT else _MOSTLY


def _has_companion(
    piece: _Piece, texts: list[set[_Piece]], counts: Counter[_Piece]
) -> bool:
    """Tell whether another piece is in about the same texts as this one."""
    beside = Counter(other for pieces in texts for other in pieces)
    del beside[piece]
    # A form's labels also accompany each answer that several people give.
    return any(
        n >= _MOSTLY * len(texts) and 2 * n > counts[other]
        for other, n in beside.items()
    )


def _are_data(values: list[str]) -> bool:
    """Tell names, dates and choices from a list from short answers in own words."""
    most = _MOSTLY * len(values)
    if sum(count_words(value) <= _SHORT for value in values) < most:
        return False
    is_choice = len(set(values)) <= min(_CHOICES, len(values) / 4)
    return is_choice or sum(not _PLAIN_WORD.search(v) for v in values) >= most


def _is_message(key: str, form: _Filled, counts: Counter[_Piece]) -> bool:
    """Tell whether a shared line is all that a text has to say, as in a campaign."""
    long = (counts[k, False] for k in form.lines if count_words(k) > _SHORT)
    return not form.own and counts[key, False] <= 1.2 * min(long, default=0)
