"""Split the text of a CSV or TSV file into rows, and vouch for each of them."""

import csv
import re
import warnings
from collections import Counter
from functools import cached_property
from io import StringIO
from itertools import pairwise, zip_longest
from typing import Any

from clevercsv.detect_pattern import pattern_score
from clevercsv.dialect import SimpleDialect

from sktopic._cli.files.cells import Rows, kinds
from sktopic._cli.files.layout import Layout

_SEPARATORS = ",;\t|"
#: How many characters decide the separator, and the share of rows that make a rule.
_SAMPLE, _AGREEMENT = 50_000, 0.8
_LONGEST_CELL = 2**31 - 1
#: So many lines of one cell do not each have a row's separators by chance.
_MANY_LINES = 4


class Delimited:
    """The rows of a text. A quotation mark that encloses no cell is a character."""

    def __init__(
        self,
        text: str,
        separator: str | None,
        skip_rows: int | None,
        *,
        plain_quotes: bool,
    ) -> None:
        csv.field_size_limit(_LONGEST_CELL)
        self._lines, first = StringIO(text).readlines(), 0
        if declared := re.match(r"sep=(.)\n", text):  # A first line for Excel
            separator, first = separator or declared[1], 1
        lines = self._lines[first + (skip_rows or 0) :]
        self._separator = separator or _find_separator("".join(lines)[:_SAMPLE])
        # Typed by hand, a header has a space after each separator, and so do its rows.
        starts = [line.split(self._separator)[1:] for line in lines[:2]]
        self._dialect: dict[str, Any] = {
            "delimiter": self._separator,
            "quoting": csv.QUOTE_NONE if plain_quotes else csv.QUOTE_MINIMAL,
            "skipinitialspace": all(
                cells and all(cell.startswith(" ") for cell in cells)
                for cells in starts
            ),
        }
        self.rows: Rows = []
        #: The lines of each row, from 0, and the rows that have a stray mark.
        self._spans: list[range] = []
        self._strays: list[int] = []
        self._read(first)

    def check(self, layout: Layout, *, trust: bool) -> None:
        """Refuse rows of the table that may be split or joined."""
        if not layout.body:
            return
        header = self.rows[layout.top]
        body = (n for n in layout.body if "".join(self.rows[n]).strip())
        numbers = sorted({layout.top, *body})
        self._check_long_rows(numbers, len(header))
        # Some programs end the header with a separator, and no other row.
        width = len(header)
        if 2 * sum(len(self.rows[n]) >= width for n in numbers) <= len(numbers):
            width = max(place for place, name in enumerate(header, 1) if name.strip())
        short = [n for n in numbers if len(self.rows[n]) < width]
        strays = [n for n in self._strays if n >= layout.top]
        if not trust:
            self._check_short_rows(numbers, width)
            self._check_first_cells(numbers[1:])
            self._check_joined_rows(numbers, len(header))
            self._check_strays(strays)
        self._note(strays, "a quotation mark that encloses no cell. It is kept as text")
        self._note(short, "fewer cells than the header. The last ones are left empty")

    def _read(self, line: int) -> None:
        while line < len(self._lines):
            lines = map(self._lines.__getitem__, range(line, len(self._lines)))
            first, reader = line, csv.reader(lines, strict=True, **self._dialect)
            try:
                for row in reader:
                    self.rows.append(row)
                    self._spans.append(range(line, line := first + reader.line_num))
            except csv.Error:
                # The lines that ran into the mark are rows. The last may start a cell.
                self._strays.append(len(self.rows))
                end = max(first + reader.line_num - 1, line + 1)
                for own in range(line, line := end):
                    self.rows.append(self._split_alone(self._lines[own]))
                    self._spans.append(range(own, own + 1))

    def _split_alone(self, line: str) -> list[str]:
        """Return a line's cells. A quotation mark that is not closed stays."""
        mark, line = re.escape(self._separator), line.removesuffix("\n")
        cell = rf'(?:"((?:[^"]++|"")*+)"|([^{mark}]*+)){mark}'
        cells = re.findall(cell, line + self._separator) if line else []
        return [quoted.replace('""', '"') or plain for quoted, plain in cells]

    def _check_long_rows(self, numbers: list[int], width: int) -> None:
        """Refuse a row that a separator in its text has pushed to the right."""
        wider = [n for n in numbers if len(self.rows[n]) > width]
        # Some programs end every row with a separator.
        if 2 * len(wider) >= len(numbers):
            wider = [n for n in wider if any(map(str.strip, self.rows[n][width:]))]
        if wider:
            raise ValueError(
                f"{self._place(wider[0])} has {len(self.rows[wider[0]])} cells, but "
                f"the header has {width}. A text that holds the separator needs "
                "quotation marks, with no space before them, and those in it must be "
                "doubled. Or name the right separator with --separator."
            )

    def _check_short_rows(self, numbers: list[int], width: int) -> None:
        """Refuse a short row, unless it and the next one are no halves of a row."""
        for number, later in zip_longest(numbers, numbers[1:]):
            if (n_cells := len(self.rows[number])) >= width:
                continue
            stands_apart = later is None or (
                n_cells + len(self.rows[later]) - 1 > width
                and self._starts_a_row(later)
            )
            if n_cells > 1 and self._starts_a_row(number) and stands_apart:
                continue
            raise ValueError(
                f"{self._place(number)} has {n_cells} of the header's {width} cells, "
                "so a line break may have split a row. Put quotation marks around a "
                "text that has several lines. If rows only leave out their last empty "
                "cells, pass --trust-rows."
            )

    def _check_first_cells(self, numbers: list[int]) -> None:
        """Refuse a sentence among rows that start with an id or the like."""
        counts = Counter(k for n in numbers for k in kinds(self.rows[n][:1]))
        if max(counts.values(), default=0) < _AGREEMENT * len(numbers):
            return
        for number in numbers:
            row = self.rows[number]
            is_odd = any(counts[key] == 1 < counts.total() for key in kinds(row[:1]))
            if is_odd and self._is_prose(row[:2]):
                raise ValueError(
                    f"{self._place(number)} starts unlike the other rows, so a line "
                    "break may have split a row. Put quotation marks around a text "
                    "that has several lines. If it is a row, pass --trust-rows."
                )

    def _check_joined_rows(self, numbers: list[int], width: int) -> None:
        """Refuse two stray marks that pair up, around lines that are rows otherwise."""
        for number in numbers:
            span = self._spans[number]
            if width > 1 and len(span) > 1 and self._looks_like_rows(number, width):
                raise ValueError(
                    f"{self._place(number)} opens a quotation that line {span.stop} "
                    "closes, but those lines look like rows. If they are "
                    "rows, correct the marks or pass --plain-quotes. If they are one "
                    "text, pass --trust-rows."
                )

    def _looks_like_rows(self, number: int, width: int) -> bool:
        """Tell whether a row's lines would, by themselves, fill the other columns."""
        row, lines = (
            self.rows[number],
            map(self._lines.__getitem__, self._spans[number]),
        )
        rows = list(map(self._split_alone, filter(str.strip, lines)))
        text = next((column for column, cell in enumerate(row) if "\n" in cell), 0)
        # The cells that are part of the text, if the row is one.
        inner = [[k for k in kinds(cells) if k[0] != text] for cells in rows]
        inner[0] = [key for key in inner[0] if key[0] > text]
        inner[-1] = [key for key in inner[-1] if key[0] < text]
        fits = [len(cells) == width and not self._is_prose(cells) for cells in rows]
        own, is_tab = kinds(row), self._separator == "\t"
        n_rows = sum(
            fit and any(is_tab or self._usual[k] or k in own for k in keys)
            for fit, keys in zip(fits, inner, strict=True)
        )
        # Among many rows a few are odd, and they must not hide the others.
        if n_rows >= _MANY_LINES - 1 and 2 * n_rows > len(rows):
            return True
        n_filled = sum(map(bool, inner))
        if not all(fits) or n_filled < len(rows) - 1:
            return False
        if len(rows) >= _MANY_LINES:
            return True
        # The comma of "1,200" is at the edge of the text, if the line is a row.
        has_number = self._separator == "," and any(
            left[-1:].isdigit() and right[:1].isdigit()
            for cells in rows
            for left, right in pairwise(cells[max(text - 1, 0) : text + 2])
        )
        return n_rows == n_filled > 0 and not has_number

    def _is_prose(self, cells: list[str]) -> bool:
        """Tell whether a separator has a space after it, as in a sentence."""
        is_mark = self._separator != "\t"
        return is_mark and any(cell.startswith(" ") for cell in cells[1:])

    def _check_strays(self, strays: list[int]) -> None:
        """Refuse a quotation that was cut off after a separator in its text."""
        for number in strays:
            for cell, later in pairwise(self.rows[number]):
                if cell.startswith('"') and later.startswith(" "):
                    raise ValueError(
                        f"{self._place(number)} has a quotation mark that encloses no "
                        "cell, so it is unclear where its text ends. Close the "
                        "quotation, and double the marks within it. If the text ends "
                        "at the next separator, pass --trust-rows."
                    )

    @cached_property
    def _usual(self) -> Counter[tuple[int, str]]:
        """How many rows of one line have each kind of value in each column."""
        pairs = zip(self.rows, self._spans, strict=True)
        return Counter(k for row, span in pairs if len(span) == 1 for k in kinds(row))

    def _starts_a_row(self, number: int) -> bool:
        """Tell whether another row starts with such a value, as it does with an id."""
        is_counted = len(self._spans[number]) == 1
        return any(
            self._usual[key] > is_counted for key in kinds(self.rows[number][:1])
        )

    def _place(self, number: int) -> str:
        return f"Line {self._spans[number].start + 1}"

    def _note(self, numbers: list[int], finding: str) -> None:
        if numbers:
            more = f", like {len(numbers) - 1:,} more," if numbers[1:] else ""
            warnings.warn(
                f"{self._place(numbers[0])}{more} has {finding}.", stacklevel=1
            )


def _find_separator(sample: str) -> str:
    """Return the separator. A single column gets one that leaves its lines whole."""
    separator = max(
        _SEPARATORS,
        key=lambda mark: pattern_score(sample, SimpleDialect(mark, '"', "")),
    )
    rows = list(filter(None, csv.reader(StringIO(sample), delimiter=separator)))
    if not rows or len(rows[0]) > 1:
        return separator
    # The first line is a title, or else the marks below it are those of prose.
    widths = Counter(
        len(row) for row in rows if len(row) > 2 or (row[1:] and row[1][:1] != " ")
    )
    return separator if 2 * max(widths.values(), default=0) >= len(rows) else "\x1f"
