"""Write tables as the sheets of an Excel file, with every text as text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from sktopic._cli.book.layout import START, THEMES
from sktopic._cli.results import DOCUMENTS
from sktopic._text.cleaning import encodable

#: Excel's limits, below the header.
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 2**20 - 1, 2**14, 32_767
_CUT = f" [… the rest is in {DOCUMENTS}]"
_NARROWEST, _WIDEST, _LINE_HEIGHT, _MOST_LINES = 9, 70, 15, 27
#: Lines end early, at a space.
_SLACK = 1.05
#: So many rows show how wide a column must be.
_SAMPLE = 200
#: The list of themes to pick from has room for this many new ones.
_ROOM = 200
_INK, _PALE, _YELLOW, _GREY = "#26456b", "#9dc3e6", "#fff6d6", "#ddd9c4"

SHARE, POINTS = "0.0%", "+0.0%;-0.0%;0.0%"
DECIMAL, SIGNED = "0.00", "+0.00;-0.00;0.00"
#: As the choices of a column: the names on the sheet Themes, as they are at the time.
THEME_NAMES = ["=names"]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table, and how people work with it."""

    name: str
    table: pd.DataFrame
    #: The columns that people edit, each with the values to pick from, if any.
    editable: dict[str, list[str]] = field(default_factory=dict)
    #: Excel's number format of some columns.
    formats: dict[str, str] = field(default_factory=dict)
    #: Columns whose cells are darker the larger they are.
    shaded: Sequence[str] = ()
    #: Rows that hold counts, whatever their columns do.
    totals: Sequence[int] = ()
    #: The columns that people have added.
    notes: Sequence[str] = ()
    n_frozen: int = 1
    #: The most lines that a row shows until it is made higher.
    n_lines: int = _MOST_LINES
    is_hidden: bool = False
    #: Stands to the right of the headings.
    remark: str = ""


class _Page(Worksheet):
    """A sheet whose rows' heights are first guesses, which a spreadsheet may adjust.

    LibreOffice fits no row when it opens a file, and fixed heights ignore sorting.
    """

    def _xml_start_tag_unencoded(self, tag: str, attributes: Any = ()) -> None:
        kept = [pair for pair in attributes if pair[0] != "customHeight"]
        super()._xml_start_tag_unencoded(tag, kept)


def write_workbook(path: Path, paragraphs: list[str], sheets: list[Sheet]) -> None:
    """Write a first sheet of ``paragraphs``, and then the tables."""
    # Rows pass through temporary files, which must not outlive the draft.
    options = {"constant_memory": True, "tmpdir": str(path.parent.parent)}
    book = xlsxwriter.Workbook(path, options)
    book.use_zip64()
    # With a fixed date, the same results are the same file.
    book.set_properties({"created": datetime(2000, 1, 1)})

    @cache
    def style(**properties: Any) -> Any:
        return book.add_format({"valign": "top", "text_wrap": True} | properties)

    page = book.add_worksheet(START, _Page)
    page.hide_gridlines(2)
    page.set_column(0, 0, 100)
    for n, paragraph in enumerate(paragraphs):
        look = style() if n else style(bold=True)
        _write_row(page, 2 * n, [paragraph], [look], [90], _MOST_LINES)

    n_themes = next(len(sheet.table) for sheet in sheets if sheet.name == THEMES)
    names = f"={THEMES}!$B$2:$B${n_themes + _ROOM}"
    for sheet in sheets:
        page = book.add_worksheet(sheet.name, _Page)
        _write_table(page, sheet, style)
        _guide(page, sheet, names)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _write_table(page: Any, sheet: Sheet, style: Any) -> None:
    table = sheet.table.iloc[:MOST_ROWS, :MOST_COLUMNS].astype(object)
    table = table.where(table.notna(), "")
    looks, widths = [], []
    for column, (heading, cells) in enumerate(table.items()):
        width = _width(heading, cells, is_editable=heading in sheet.editable)
        if heading in sheet.editable:
            # As text, so that a spreadsheet makes no date of a theme called "24/7".
            look = style(num_format="@", bg_color=_YELLOW, border=1, border_color=_GREY)
        elif heading in sheet.formats:
            look = style(num_format=sheet.formats[heading])
        else:
            look = style(align="left") if column < sheet.n_frozen else style()
        looks.append(look)
        widths.append(width)
        # Only on Themes do people add rows.
        page.set_column(column, column, width, look if sheet.name == THEMES else None)

    bold = [style(bold=True, font_color="white", bg_color=_INK)] * len(looks)
    totals = [style(bold=True, num_format="#,##0", bottom=1)] * len(looks)
    _write_row(page, 0, table.columns, bold, widths, sheet.n_lines)
    if sheet.remark:
        plain = style(italic=True, text_wrap=False)
        _write_text(page, 0, len(looks) + 1, sheet.remark, plain)
    for row, cells in enumerate(table.itertuples(index=False, name=None)):
        own = totals if row in sheet.totals else looks
        _write_row(page, row + 1, cells, own, widths, sheet.n_lines)


def _width(heading: str, cells: pd.Series, *, is_editable: bool) -> float:
    lengths = [len(c) if isinstance(c, str) else 0 for c in cells.iloc[:_SAMPLE]]
    # The heading needs room for the filter's button.
    width = max(np.quantile(lengths or [0], 0.98), min(len(heading), 20)) + 4
    if is_editable:
        return float(np.clip(width, 12 if heading == "hide" else 30, 45))
    return float(np.clip(width, _NARROWEST, _WIDEST))


def _write_row(
    page: Any, row: int, cells: Any, looks: list[Any], widths: list[float], most: int
) -> None:
    """Write a row, as high as its texts need, but with no more than ``most`` lines."""
    n_lines = 1
    for column, cell in enumerate(cells):
        if not isinstance(cell, str):
            page.write_number(row, column, cell, looks[column])
        elif not cell:
            page.write_blank(row, column, None, looks[column])
        else:
            _write_text(page, row, column, cell, looks[column])
            # A character of three bytes is mostly as wide as two letters.
            length = (len(cell) + len(cell.encode(errors="replace"))) / 2
            n_wraps = int(_SLACK * length / widths[column])
            n_lines = max(n_lines, 1 + n_wraps + cell.count("\n"))
    if n_lines > 1:
        page.set_row(row, min(n_lines, most) * _LINE_HEIGHT)


def _guide(page: Any, sheet: Sheet, names: str) -> None:
    """Add filters and lists, and stop what is typed where it would not be read."""
    headings = sheet.table.columns[:MOST_COLUMNS]
    n_rows = min(len(sheet.table), MOST_ROWS)
    if sheet.is_hidden:
        page.hide()
        return
    page.freeze_panes(1, sheet.n_frozen)
    page.autofilter(0, 0, n_rows, len(headings) - 1)
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    last = n_rows + _ROOM * (sheet.name == THEMES)
    for column, heading in enumerate(headings if n_rows and sheet.editable else ()):
        if choices := sheet.editable.get(heading):
            source = names if choices == THEME_NAMES else choices
            rule = {"validate": "list", "source": source, "show_error": False}
        elif heading not in [*sheet.editable, *sheet.notes]:
            message = (
                "Only the yellow columns are taken in. Type there, or add a column."
            )
            rule = {"validate": "custom", "value": "=1=0", "error_message": message}
        else:
            continue
        page.data_validation(1, column, last if choices else n_rows, column, rule)
    if shaded := [n for n, heading in enumerate(headings) if heading in sheet.shaded]:
        scale = {"type": "2_color_scale", "min_color": "#ffffff", "max_color": _PALE}
        for above, last in pairwise([*sheet.totals, n_rows]):
            page.conditional_format(above + 2, shaded[0], last, shaded[-1], scale)


def is_too_long(text: str) -> bool:
    """Tell whether a cell cannot hold a text."""
    return 2 * len(text) > LONGEST_CELL and cut_for_excel(text, LONGEST_CELL) != text


def cut_for_excel(text: str, length: int) -> str:
    """Return a text's start. Excel counts in UTF-16, where an emoji has length 2."""
    return text.encode("utf-16-le", "replace")[: 2 * length].decode(
        "utf-16-le", "ignore"
    )


def _write_text(page: Any, row: int, column: int, text: str, look: Any) -> None:
    if is_too_long(text := encodable(text)):
        text = cut_for_excel(text, LONGEST_CELL - len(_CUT)) + _CUT
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        page.write_rich_string(row, column, text[:1], text[1:2], text[2:], look)
    else:
        page.write_string(row, column, text, look)
