"""Find the table in a sheet: below any title and header, and above any totals."""

import re
import warnings
from argparse import Namespace
from collections import Counter
from itertools import pairwise, takewhile

import pandas as pd

from sktopic._cli.files.cells import ALIASES, Rows, filled_rows, is_filled
from sktopic._cli.files.profile import MOST_ABOVE, NO_NAME, Profile, is_name

#: How many rows show what the columns hold.
_SAMPLE = 200
#: How many more rows a header can have, and how many can stand below the table.
_MOST_MORE, _MOST_BELOW = 2, 6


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
        self._columns = Profile([rows[n] for n in filled[:_SAMPLE]])
        top = filled[0]
        if options.header_rows is not None:
            start = top + options.header_rows
            self.header = list(range(top, min(start, len(rows))))
        else:
            if options.skip_rows is None:
                top = self._find_header(filled, _folded(options.text or []))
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

    def _find_header(self, filled: list[int], wanted: set[str]) -> int:
        """Return the first row that is no title. ``wanted`` has columns' names."""
        rows, columns, first = self.rows, self._columns, filled[0]
        if columns.is_single:
            return self._find_lone_header(filled, wanted)

        def can_stand_above(number: int) -> bool:
            # "Exported, 2024-01-31" may well look like data.
            row = rows[number]
            return len(columns.of(row)) <= 2 or not columns.is_data(row)

        above = [first, *takewhile(can_stand_above, filled[1:-1][:MOST_ABOVE])]
        headers = [n for n in above if not columns.is_data(rows[n])]
        for top in above:
            if not any(self._is_title(top, n, wanted) for n in headers if n > top):
                break
        if not columns.are_named(rows[top]):
            rivals = [n for n in headers if n > top and columns.are_named(rows[n])]
            rivals = [n for n in rivals[:1] if columns.is_header(rows[n])]
            if rivals and not self._more_of_header(top, filled):
                raise ValueError(
                    f"Row {top + 1}, {self._start(top)}, does not name every column. "
                    f"If it is a title, and row {rivals[0] + 1} is the header, pass "
                    f"--skip-rows {rivals[0]}. If it is the header, pass --header-rows "
                    "1, or 2 if the header has a second row."
                )
        return top

    def _find_lone_header(self, filled: list[int], wanted: set[str]) -> int:
        """In a single column, only ``--text`` can tell a title from the header."""
        for number in filled[:MOST_ABOVE]:
            if wanted & _folded(self.rows[number]):
                return number
        if filled[1] > filled[0] + 1:
            warnings.warn(
                f"Row {filled[0] + 1}, {self._start(filled[0])}, is taken as the "
                f"header. If it is a title, pass --skip-rows {filled[1]}.",
                stacklevel=1,
            )
        return filled[0]

    def _is_title(self, number: int, later: int, wanted: set[str]) -> bool:
        """Tell whether a later row is a better header than this one."""
        columns, row, rival = self._columns, self.rows[number], self.rows[later]
        own, others = columns.of(row), columns.of(rival)
        stands_apart = len(filled_rows(self.rows[number:later])) < later - number
        is_header, is_brief = columns.is_header(rival), all(map(is_name, rival))
        if columns.are_named(rival) and wanted & _folded(rival) - _folded(row):
            return True
        if wanted & _folded(row) - _folded(rival):
            return False
        if len(own) >= len(others):
            is_detail = any(re.search(r"\d{4}\W\d|\d\W\d{4}|:$", cell) for cell in row)
            is_better = is_brief and columns.are_named(rival)
            return stands_apart and is_better and (is_header or is_detail)
        if len(own) == 1 and not is_header and columns.are_rare(others - own):
            # The rival can be an answer with a remark beside it.
            return is_brief and len(filled_rows(self.rows[:later])) <= _MOST_MORE
        if len(own) == 1:
            # pandas and R write the rows' numbers first, under no name.
            return is_header or 0 in own or len(others) > 2
        if stands_apart:
            return is_header or is_brief
        # Unlike the first row of SurveyMonkey's header, a title leaves nothing unnamed.
        return is_header and own <= others and not columns.are_named(row)

    def _more_of_header(self, top: int, filled: list[int]) -> list[int]:
        """Return the rows of questions, units or codes below the header's first."""
        later = [n for n in filled[:_SAMPLE] if n > top][:_MOST_MORE]
        # Qualtrics ends its header so, whatever the row before holds.
        for place, number in enumerate(later, 1):
            if any('"ImportId"' in cell for cell in self.rows[number]):
                return later[:place]
        header = self.rows[top]
        more = list(
            takewhile(lambda n: self._columns.doubts(header, self.rows[n]) > 1, later)
        )
        if later and not more and self._columns.is_header(self.rows[later[0]]):
            warnings.warn(
                f"Row {later[0] + 1}, {self._start(later[0])}, is read as a document. "
                "If it is part of the header, pass --header-rows 2.",
                stacklevel=1,
            )
        return more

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
                if any(map(is_filled, rows[n])) or not "".join(rows[n]).strip()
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


def _folded(names: list[str]) -> set[str]:
    return {name.strip().casefold() for name in names}


def _names(header: Rows, chief: int, width: int) -> tuple[list[str], list[list[str]]]:
    """Return each column's name, from the ``chief`` row if it has one, and aliases."""
    if not header:
        return [str(n + 1) for n in range(width)], [[]] * width
    names, aliases, group = [], [], ""
    for cells in zip(*header, strict=True):
        parts = [c if is_filled(c) and '"ImportId"' not in c else "" for c in cells]
        parts[1:] = ["" if part in NO_NAME else part for part in parts[1:]]
        # A question stands once, above the first of its boxes.
        group, own = parts[0] or group, list(filter(None, parts))
        whole = " - ".join(dict.fromkeys(filter(None, [group, *own])))
        names.append(parts[chief] or next(iter(own), ""))
        aliases.append([*own, whole] if own else [])
    counts = Counter(names)
    pairs = zip(names, aliases, strict=True)
    return [own[-1] if own and counts[n] > 1 else n for n, own in pairs], aliases
