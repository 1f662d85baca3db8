"""Read a workbook that people may have sorted, cut down and added to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import python_calamine as calamine
from xlsxwriter.utility import xl_rowcol_to_cell

from sktopic._cli.book.layout import (
    HEADING,
    IDENTITY_KEY,
    STAMP,
    STAMP_COLUMNS,
    VERSION,
    VERSION_KEY,
    Stamp,
)
from sktopic._cli.files.cells import one_line


class Cell(NamedTuple):
    """A cell's text with single spaces, and where it is, as in "Review!D5"."""

    text: str
    place: str


class Row(NamedTuple):
    """A row of a sheet."""

    sheet: str
    number: int
    values: list[Any]
    columns: dict[str, int]

    def cell(self, heading: str) -> Cell:
        """Return the cell below a heading."""
        column = self.columns[heading]
        place = f"{self.sheet}!{xl_rowcol_to_cell(self.number, column)}"
        return Cell(self.text(heading), place)

    def text(self, heading: str) -> str:
        """Return that cell's text alone, and none if the column is gone."""
        value = self.values[self.columns[heading]] if heading in self.columns else ""
        return value if value == "" else one_line(value)


#: Rows, each with the number of its theme or its document's position, if it has one.
Rows = Iterable[tuple[int | None, Row]]


@dataclass(frozen=True, eq=False)
class Book:
    """The cells of a workbook, and what the editable ones held at first."""

    path: Path
    sheets: dict[str, list[list[Any]]]
    stamp: Stamp

    @classmethod
    def read(cls, path: Path, names: list[str], identity: str) -> Self:
        """Read these sheets, if the workbook is that of the documents."""
        try:
            with calamine.CalamineWorkbook.from_path(path) as workbook:
                sheets = {
                    name: workbook.get_sheet_by_name(name).to_python(False)
                    for name in {*names, STAMP} & {*workbook.sheet_names}
                }
        except calamine.CalamineError as error:
            raise ValueError(
                f"Cannot read {path} ({error}). Save it again as an Excel workbook "
                "without a password, or delete it to get a new one with the edits "
                "that were taken in before."
            ) from error
        book = cls(path, sheets, {})
        for row in book.rows(STAMP, STAMP_COLUMNS):
            sheet, key, column, value = map(row.text, STAMP_COLUMNS)
            book.stamp[sheet, key, column] = value
        if book.stamp.get(VERSION_KEY, str(VERSION)) != str(VERSION):
            raise ValueError(f"{path} comes from a later sktopic. Upgrade sktopic.")
        if book.stamp.get(IDENTITY_KEY, identity) != identity:
            raise ValueError(
                f"{path} was written for other documents or topics. Move it back to "
                "its own folder."
            )
        return book

    def first(self, sheet: str, key: Any, heading: str) -> str:
        """Return what a cell held when the workbook was written."""
        return self.stamp.get((sheet, str(key), heading), "")

    def is_added(self, sheet: str, heading: str) -> bool:
        """Tell whether a person has added a column."""
        return VERSION_KEY in self.stamp and (sheet, HEADING, heading) not in self.stamp

    def rows(self, sheet: str, needed: list[str]) -> Iterator[Row]:
        """Yield the rows below the ``needed`` headings, wherever those now stand."""
        if not (rows := self.sheets.get(sheet)):
            return
        top = next((n for n, r in enumerate(rows) if needed[0] in map(one_line, r)), 0)
        headings = list(map(one_line, rows[top]))
        for heading in needed:
            if (n := headings.count(heading)) != 1:
                raise ValueError(
                    f"The sheet {sheet} of {self.path} has {n or 'no'} columns called "
                    f"{heading!r}. Give exactly one that heading again."
                )
        columns = {heading: n for n, heading in enumerate(headings) if heading}
        for number in range(top + 1, len(rows)):
            yield Row(sheet, number, rows[number], columns)
