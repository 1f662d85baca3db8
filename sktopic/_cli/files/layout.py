"""Find the table in a sheet: below any title and header, and above any totals."""

import re
import warnings
from argparse import Namespace
from collections import Counter
from itertools import pairwise, takewhile

import numpy as np
import pandas as pd

from sktopic._cli.files.cells import (
    ALIASES,
    MISSING,
    Merged,
    Rows,
    filled_rows,
    is_filled,
    kinds,
)

#: How many rows show what the columns hold, and how many can stand above them.
_SAMPLE, _MOST_ABOVE = 200, 30
#: How many more rows a header can have, and how many can stand below the table.
_MOST_MORE, _MOST_BELOW = 2, 6
#: A value that a column has so often is a label.
_REPEATS = 3
#: What SurveyMonkey writes below a question that has a single box.
_NO_NAME = "Response", "Open-Ended Response"
_NUMBER = re.compile(r"[\W_]*+\d[\W\d_]*+")
_TOTAL = re.compile(
    r"(?i)\W*+(?:(?:grand|sub|overall)[ -]?)?(?:totals?|totale|totaal|totalt|sum|summe"
    r"|suma|soma|somme|gesamt(?:summe|ergebnis)?|insgesamt|razem|итого|всего|合計|合计"
    r"|总计|average|mean|count)"
    r"(?:\W++(?:n|responses|respondents|answers|rows|count|général|general|geral))?"
    r"[\W\d]*+"
)


class Layout:
    """The role of each row of a sheet.

    Attributes
    ----------
    header : list of int
        The rows that name the columns.
    top : int
        The chief one of them, or else the first row.
    body : list of int
        The rows that are documents.
    skipped : list of str
        What the other rows are, for the user.
    """

    def __init__(self, rows: Rows, options: Namespace) -> None:
        self.rows, self.top = rows, 0
        self.header: list[int] = []
        self.body: list[int] = []
        self.skipped: list[str] = []
        filled = [n for n in filled_rows(rows) if n >= (options.skip_rows or 0)]
        if len(filled) < 2:
            return
        self._columns = _Columns([rows[n] for n in filled[:_SAMPLE]])
        top = filled[0]
        if options.header_rows is not None:
            start = top + options.header_rows
            self.header = list(range(top, min(start, len(rows))))
        else:
            if options.skip_rows is None:
                top = self._find_header(filled, options.text or [])
            self.header = [top, *self._more_of_header(top, filled)]
            start = self.header[-1] + 1
            self._skip("the title", [n for n in filled if n < top])
            self._skip("more of the header", self.header[1:])
            if top - 1 in filled and len(self._columns.of(rows[top - 1])) > 1:
                self.header.insert(0, top - 1)  # Names of groups of columns
        self.top = top
        self._find_body(start, filled, trust=options.trust_rows)

    def table(self) -> pd.DataFrame:
        """Return the body under its names, and the other names in ``attrs``."""
        if not self.body:
            return pd.DataFrame()
        width = len(self.rows[self.top])

        def padded(numbers: list[int]) -> Rows:
            return [[*self.rows[n], *[""] * width][:width] for n in numbers]

        chief = self.header.index(self.top) if self.header else 0
        names, aliases = _names(padded(self.header), chief, width)
        table = pd.DataFrame(padded(self.body), columns=names, dtype=object)
        # Spreadsheets save any column that was ever formatted.
        kept = [
            n for n in range(width) if names[n] or any(map(is_filled, table.iloc[:, n]))
        ]
        table = table.iloc[:, kept]
        table.attrs[ALIASES] = [aliases[n] for n in kept]
        return table

    def _find_header(self, filled: list[int], wanted: list[str]) -> int:
        """Return the first row that is no title."""
        rows, columns, first = self.rows, self._columns, filled[0]
        if columns.is_single:
            return self._find_lone_header(filled, wanted)
        later = filled[1:-1][:_MOST_ABOVE]
        above = [first, *takewhile(lambda n: not columns.is_data(rows[n]), later)]
        for top in above:
            if not any(self._is_title(top, n) for n in above if n > top):
                break
        if not columns.are_named(rows[top]):
            rivals = [n for n in above if n > top and columns.are_named(rows[n])]
            if rivals and not self._more_of_header(top, filled):
                raise ValueError(
                    f"Row {top + 1}, {self._start(top)}, does not name every column. "
                    f"If it is a title, and row {rivals[0] + 1} is the header, pass "
                    f"--skip-rows {rivals[0]}. If it is the header, pass --header-rows "
                    "1, or 2 if the header has a second row."
                )
        return top

    def _find_lone_header(self, filled: list[int], wanted: list[str]) -> int:
        """In a single column, only ``--text`` can tell a title from the header."""
        names = {name.strip().casefold() for name in wanted}
        for number in filled[:_MOST_ABOVE]:
            if "".join(self.rows[number]).strip().casefold() in names:
                return number
        if filled[1] > filled[0] + 1:
            warnings.warn(
                f"Row {filled[0] + 1}, {self._start(filled[0])}, is taken as the "
                f"header. If it is a title, pass --skip-rows {filled[1]}.",
                stacklevel=1,
            )
        return filled[0]

    def _is_title(self, number: int, later: int) -> bool:
        """Tell whether a later row is a better header than this one."""
        columns, row, rival = self._columns, self.rows[number], self.rows[later]
        n_own, n_rival = len(columns.of(row)), len(columns.of(rival))
        stands_apart = not all(map(columns.of, self.rows[number:later]))
        is_header = columns.n_words_for_numbers(rival) > 0 == columns.n_usual(rival)
        if n_own >= n_rival:
            return stands_apart and is_header and columns.are_named(rival)
        if columns.are_named(row) and n_own > 1:
            return is_header and columns.are_named(rival) and n_own < n_rival - 1
        if n_own == 1:
            # pandas and R write the rows' numbers first, under no name.
            return stands_apart or is_header or 0 in columns.of(row) or n_rival > 2
        return stands_apart or (is_header and columns.of(row) <= columns.of(rival))

    def _more_of_header(self, top: int, filled: list[int]) -> list[int]:
        """Return the rows of questions, units or codes below the header's first."""
        later = [n for n in filled[:_SAMPLE] if n > top][:_MOST_MORE]
        # Qualtrics ends its header so, whatever the row before holds.
        for place, number in enumerate(later, 1):
            if any('"ImportId"' in cell for cell in self.rows[number]):
                return later[:place]
        header = self.rows[top]
        continues = self._columns.continues
        return list(takewhile(lambda n: continues(header, self.rows[n]), later))

    def _find_body(self, start: int, filled: list[int], *, trust: bool) -> None:
        rows, width = self.rows, len(self.rows[self.top])
        body = [n for n in filled if n >= start]
        if not body:
            return
        if not trust:
            end = self._find_end(body)
            self._skip("totals or notes", body[end:])
            body = body[:end]
        if self._columns.is_single:  # An empty row is then an empty answer.
            is_whole = body[-1] == filled[-1] and width == 1
            last = max(n for n, row in enumerate(rows) if row) if is_whole else body[-1]
            self.body = [
                n
                for n in range(start, last + 1)
                if not any(isinstance(cell, Merged) for cell in rows[n])
            ]
            return
        if self.header and not trust:  # Files that were joined repeat their header.
            headers = [rows[n] for n in self.header]
            self._skip("the header again", [n for n in body if rows[n] in headers])
            body = [n for n in body if rows[n] not in headers]
        between = (n for a, b in pairwise(body) for n in range(a + 1, b))
        self._skip("empty rows", [n for n in between if not "".join(rows[n]).strip()])
        self.body = body

    def _find_end(self, body: list[int]) -> int:
        """Return how many rows stand before any totals, or notes below a gap."""
        rows, columns, end = self.rows, self._columns, len(body)
        for place in reversed(range(max(end - _MOST_BELOW, 2), end)):
            row = rows[body[place]]
            if columns.is_total(row, [rows[n] for n in body[:place]]):
                end = place
            elif not columns.is_note(row):
                break
            elif body[place - 1] < body[place] - 1:
                end = place
        return end

    def _skip(self, what: str, numbers: list[int]) -> None:
        if numbers:
            more = f" and {len(numbers) - 1:,} more" if numbers[1:] else ""
            start = self._start(numbers[0])
            start = "" if start == "''" else f": {start}"
            self.skipped.append(f"{what} (row {numbers[0] + 1}{more}{start})")

    def _start(self, number: int) -> str:
        return repr(next(filter(is_filled, self.rows[number]), "").strip()[:40])


class _Columns:
    """What the columns of a sheet's first rows hold, to judge single rows by."""

    def __init__(self, rows: Rows) -> None:
        width = max(map(len, rows))
        padded = [[*row, *[""] * (width - len(row))] for row in rows]
        self._counts = Counter(kind for row in rows for kind in kinds(row))
        has_value = np.array([[bool(c.strip()) for c in row] for row in padded])
        self.is_single = bool(has_value.any(axis=0).sum() == 1)
        self._used = _places(has_value.mean(axis=0) > 0.5)

        # The first few rows may be anything but data.
        first = min(len(rows) // 2, _MOST_ABOVE)
        cells = [
            [cell for cell in column if cell.strip() and not MISSING.fullmatch(cell)]
            for column in zip(*padded[first:], strict=True)
        ]
        self._always = _places(has_value[first:-1].all(axis=0))
        self._numeric = {
            n
            for n, own in enumerate(cells)
            if sum(map(_has_number, own)) > 0.8 * len(own)
        }
        self._labelled = {
            n
            for n, own in enumerate(cells)
            if own and all(self._is_usual(n, cell) for cell in own[:-1])
        } - self._numeric
        lengths = [sum(len(cell.split()) - 1 for cell in set(own)) for own in cells]
        self._prose = max(
            set(range(width)) - self._numeric, key=lengths.__getitem__, default=None
        )

    @staticmethod
    def of(row: list[str]) -> set[int]:
        """Return the columns that a row fills."""
        return {n for n, c in enumerate(row) if is_filled(c) and c not in _NO_NAME}

    def are_named(self, row: list[str]) -> bool:
        """Tell whether a row has a name for each column that most rows fill."""
        return (self._used - {0} or self._used) <= self.of(row)

    def n_usual(self, row: list[str]) -> int:
        """Count the numbers in columns of numbers, and the labels that recur."""
        return sum(self._is_usual(n, row[n]) for n in self.of(row))

    def n_words_for_numbers(self, row: list[str]) -> int:
        """Count the cells that hold no number or date in a column of those."""
        cells = (row[n] for n in self.of(row) & self._numeric)
        return sum(not (_has_number(c) or MISSING.fullmatch(c)) for c in cells)

    def is_data(self, row: list[str]) -> bool:
        """Tell a row that is like the others from a title or a header."""
        return self.n_usual(row) > self.n_words_for_numbers(row)

    def continues(self, header: list[str], row: list[str]) -> bool:
        """Tell whether a row is part of the header. No single oddity makes it so."""
        pairs = list(zip(header, row, strict=False))
        if any(isinstance(c, Merged) and c and c == name for name, c in pairs):
            return not self.is_data(row)
        if any(cell in _NO_NAME[1:] for cell in row):
            return True
        if self.n_usual(row):
            return False
        own = self.of(row)
        asked = [name for name, cell in pairs if re.search(r"[?:]\s*$|\? - ", cell)]
        signs = [
            self.n_words_for_numbers(row),
            bool(self._always & self._numeric - own),
            bool(own - self.of(header) - {0}),
            any(cell in _NO_NAME for cell in row),
            any(re.match(r"Q(?:ID)?\d", name) for name in asked),
        ]
        # A rare label or a question is common in data, and only adds to another sign.
        return any(signs) and sum(signs) + bool(own & self._labelled or asked) > 1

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
        is_misplaced = bool(words) and self._prose in own - {*words}
        is_sum = any(_is_sum(row[n], n, above) for n in own - {*words})
        is_label = any(n != self._prose for n in words)
        return is_misplaced or bool(words) + is_label + has_gap + is_sum > 1

    def is_note(self, row: list[str]) -> bool:
        """Tell whether a row has only words, in a first column that holds no texts."""
        first = min(self._used, default=0)
        is_alone = self.of(row) == {first} != {self._prose} and len(self._always) > 1
        return is_alone and not self._is_usual(first, row[first])

    def _is_usual(self, column: int, cell: str) -> bool:
        if column in self._numeric and _NUMBER.fullmatch(cell):
            return True
        return self._counts[column, kinds([cell])[0][1]] >= _REPEATS


def _places(mask: np.ndarray) -> set[int]:
    return set(np.flatnonzero(mask).tolist())


def _has_number(cell: str) -> bool:
    """Tell a number, a date or an id from words."""
    return bool(re.search(r"\d", cell)) and len(re.findall(r"\b[^\W\d]+\b", cell)) < 3


def _is_sum(cell: str, column: int, rows: Rows) -> bool:
    cells = [cell, *(row[column] for row in rows if column < len(row))]
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce")
    total, parts = numbers[0], numbers[1:]
    return bool((parts > 0).sum() >= _REPEATS and np.isclose(total, parts.sum()))


def _names(header: Rows, chief: int, width: int) -> tuple[list[str], list[list[str]]]:
    """Return each column's name, from the ``chief`` row if it has one, and aliases."""
    if not header:
        return [str(n + 1) for n in range(width)], [[]] * width
    names, aliases, group = [], [], ""
    for cells in zip(*header, strict=True):
        parts = [c if is_filled(c) and '"ImportId"' not in c else "" for c in cells]
        parts[1:] = ["" if part in _NO_NAME else part for part in parts[1:]]
        # A question stands once, above the first of its boxes.
        group, own = parts[0] or group, list(filter(None, parts))
        whole = " - ".join(dict.fromkeys(filter(None, [group, *own])))
        names.append(parts[chief] or next(iter(own), ""))
        aliases.append([*own, whole] if own else [])
    counts = Counter(names)
    pairs = zip(names, aliases, strict=True)
    return [own[-1] if own and counts[n] > 1 else n for n, own in pairs], aliases
