"""Judge a row by the other rows: it can be data, a header or a total."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from sktopic._cli.files.cells import MISSING, Merged, Rows, is_filled, kinds

#: How many rows can stand above the data.
MOST_ABOVE = 30
#: A value that a column has so often is a label.
_REPEATS = 3
#: What SurveyMonkey writes below a question that has a single box.
NO_NAME = "Response", "Open-Ended Response"
_NUMBER = re.compile(r"[\W_]*+\d[\W\d_]*+")
_QUESTION = re.compile(r"[?:]\s*$|\? - ")
_TOTAL = re.compile(
    r"(?i)\W*+(?:(?:grand|sub|overall)[ -]?)?(?:totals?|totale|totaal|totalt|sum|summe"
    r"|suma|soma|somme|gesamt(?:summe|ergebnis)?|insgesamt|razem|итого|всего|合計|合计"
    r"|总计|average|mean|count)"
    r"(?:\W++(?:n|responses|respondents|answers|rows|count|général|general|geral))?"
    r"[\W\d]*+"
)


class Profile:
    """What the columns of a sheet's first rows hold, to judge single rows by."""

    def __init__(self, rows: Rows) -> None:
        width = max(map(len, rows))
        padded = [[*row, *[""] * (width - len(row))] for row in rows]
        self._counts = Counter(kind for row in rows for kind in kinds(row))
        has_value = np.array([[bool(c.strip()) for c in row] for row in padded])
        self.is_single = len(set().union(*map(self.of, rows))) == 1
        self._used = _places(has_value.mean(axis=0) > 0.5)

        # The first few rows may be anything but data, and so may totals.
        first = min(len(rows) // 2, MOST_ABOVE)
        data = [
            n
            for n in range(first, len(rows))
            if n == first or not any(map(_TOTAL.fullmatch, rows[n]))
        ]
        cells = [
            [cell for cell in column if cell.strip() and not _is_missing(cell)]
            for column in zip(*(padded[n] for n in data), strict=True)
        ]
        self._always = _places(has_value[data[:-1] or data].all(axis=0))
        self._numeric = {
            n
            for n, own in enumerate(cells)
            if sum(map(_has_number, own)) > 0.8 * len(own)
        }
        #: A column of ages can hold "prefer not to say". These hold no such thing.
        self._strict = {
            n for n in self._numeric if all(map(_has_number, cells[n][:-1]))
        }
        #: The columns of closed questions, whose answers recur.
        self._closed = {
            n
            for n, own in enumerate(cells)
            if sum(self._is_usual(n, cell) for cell in own) > 0.8 * len(own)
            and not any(map(_QUESTION.search, own))
        }
        lengths = [sum(len(cell.split()) - 1 for cell in set(own)) for own in cells]
        self._prose = max(
            set(range(width)) - self._numeric, key=lengths.__getitem__, default=None
        )

    @staticmethod
    def of(row: list[str]) -> set[int]:
        """Return the columns that a row fills."""
        return {n for n, c in enumerate(row) if is_filled(c) and c not in NO_NAME}

    def are_named(self, row: list[str]) -> bool:
        """Tell whether a row has a name for each column that most rows fill."""
        return (self._used - {0} or self._used) <= self.of(row)

    def are_rare(self, columns: set[int]) -> bool:
        """Tell whether each of these columns is mostly empty."""
        return not columns & self._used

    def n_usual(self, row: list[str]) -> int:
        """Count the numbers in columns of numbers, and the labels that recur."""
        return sum(self._is_usual(n, row[n]) for n in self.of(row))

    def n_words_for_numbers(self, row: list[str]) -> int:
        """Count the cells that hold no number or date in a column of those."""
        cells = (row[n] for n in self.of(row) & self._strict)
        return sum(not (_has_number(c) or _is_missing(c)) for c in cells)

    def is_data(self, row: list[str]) -> bool:
        """Tell a row that is like the others from a title or a header."""
        return self.n_usual(row) > self.n_words_for_numbers(row)

    def is_header(self, row: list[str]) -> bool:
        """Tell whether a row has words where numbers belong, and nothing usual."""
        return self.n_words_for_numbers(row) > 0 and not self.n_usual(row)

    def doubts(self, header: list[str], row: list[str]) -> int:
        """Count the signs that a row is part of the header. One can be chance."""
        pairs = list(zip(header, row, strict=False))
        is_merged = any(isinstance(c, Merged) and c and c == name for name, c in pairs)
        if is_merged or NO_NAME[1] in row:
            return 2
        if self.n_usual(row):
            return 0
        own = self.of(row)
        asked = {n for n, (_, cell) in enumerate(pairs) if _QUESTION.search(cell)}
        signs = [
            min(self.n_words_for_numbers(row), 2),
            bool(own - self.of(header) - {0}),
            NO_NAME[0] in row,
            any(re.match(r"Q(?:ID)?\d", header[n]) for n in asked),
            bool(asked & self._closed - {self._prose}),
            any(_echoes(*pairs[n]) for n in own - {self._prose} if n < len(pairs)),
        ]
        # A gap, a rare label or a question is common in data, and only adds to a sign.
        has_gap = self._always & self._numeric - own
        return sum(signs) + (
            any(signs) and bool(has_gap or own & self._closed - self._numeric or asked)
        )

    def is_total(self, row: list[str], above: Rows) -> bool:
        """Tell whether a row sums up the others, and is no answer such as "Average"."""
        own = self.of(row)
        words = [n for n in own if not _NUMBER.fullmatch(row[n])]
        if not all(_TOTAL.fullmatch(row[n]) for n in words):
            return False
        if any(cells[n : n + 1] == [row[n]] for n in words for cells in above):
            return False
        if any(n in self._numeric for n in words):
            return True
        if self.is_single:
            return bool(words and re.search(r"(?i)total\W+\d+\W*$", row[words[0]]))
        has_gap = bool(self._always - own)
        numbers = own - {*words}
        is_misplaced = any(
            n not in self._numeric and not self._is_usual(n, row[n]) for n in numbers
        )
        is_sum = any(_is_sum(row[n], n, above) for n in numbers)
        is_label = any(n != self._prose for n in words)
        if words:
            is_count = str(len(above)) in row and str(len(above) - 1) not in above[-1]
            # "Average" in a column of answers needs more than an empty cell beside it.
            is_plain = any("total" in row[n].lower() for n in words)
            return (
                is_misplaced or is_sum or is_count or is_label + is_plain + has_gap > 1
            )
        return is_sum and has_gap

    def is_note(self, row: list[str]) -> bool:
        """Tell whether a row has only words, in a first column that holds no texts."""
        first = min(self._used, default=0)
        is_alone = self.of(row) == {first} != {self._prose} and len(self._always) > 1
        return is_alone and not self._is_usual(first, row[first])

    def _is_usual(self, column: int, cell: str) -> bool:
        if column in self._numeric and _NUMBER.fullmatch(cell):
            return True
        return self._counts[column, kinds([cell])[0][1]] >= _REPEATS


def _places(mask: ArrayLike) -> set[int]:
    return set(np.flatnonzero(mask).tolist())


def _is_missing(cell: str) -> bool:
    return bool(MISSING.fullmatch(cell)) or cell.strip().lower() == "n/a"


def _has_number(cell: str) -> bool:
    """Tell a number, a date or an id from words."""
    return bool(re.search(r"\d", cell)) and len(re.findall(r"\b[^\W\d]+\b", cell)) < 3


def is_name(cell: str) -> bool:
    """Tell whether a cell is brief, or a question, as a column's name is."""
    return len(cell.split()) <= 4 or bool(_QUESTION.search(cell))


def _echoes(name: str, cell: str) -> bool:
    """Tell whether a cell spells a name out, as "Start Date" does "StartDate"."""
    name, whole = (re.sub(r"[\W_]", "", text).casefold() for text in (name, cell))
    return len(name) > 1 and name in whole and is_name(cell)


def _is_sum(cell: str, column: int, rows: Rows) -> bool:
    cells = [cell, *(row[column] for row in rows if column < len(row))]
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce")
    total, parts = numbers[0], numbers[1:]
    return bool((parts > 0).sum() >= _REPEATS and np.isclose(total, parts.sum()))
