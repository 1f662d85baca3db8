"""Read a sheet of a workbook."""

import re
import warnings
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from sktopic._cli.files.cells import Merged, Rows, as_text, listed
from sktopic._utils.doubts import doubt

#: A sheet of one column and no more rows than this is a cover, if a table follows.
_COVER = 10


def read_sheet(path: Path, name: str | None) -> Rows:
    """Return the rows of this sheet, or of the first one that shows a table."""
    import python_calamine as calamine

    try:
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            names = workbook.sheet_names
            if name not in [None, *names]:
                raise ValueError(f"{path} has no sheet {name!r}. Choose from {names}.")
            shown = [
                sheet.name
                for sheet in workbook.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            choices = [name] if name else shown or names
            sheets = map(workbook.get_sheet_by_name, choices)
            sheet = next(filter(_is_table, sheets), None)
            sheet = sheet or workbook.get_sheet_by_name(choices[0])
            cells = sheet.to_python(skip_empty_area=False)
    except calamine.CalamineError as error:
        raise ValueError(
            f"Cannot read {path} as a workbook ({error}). Save it again, without a "
            "password, or as CSV."
        ) from error
    if name is None and len(names) > 1:
        warnings.warn(
            f"Only the sheet {sheet.name!r} is read. --sheet chooses from {names}.",
            stacklevel=1,
        )
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        _warn_of_lost_cells(path, sheet.name)
    rows = [list(map(as_text, row)) for row in cells]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [Merged(value)] * len(row[left : right + 1])
            rows[top][left] = value
    return rows


def _is_table(sheet: Any) -> bool:
    return sheet.height > _COVER or min(sheet.height, sheet.width) > 1


def _warn_of_lost_cells(path: Path, name: str) -> None:
    """Name the errors and the formulas without a value, which calamine leaves empty."""
    with ZipFile(path) as archive:
        xml = archive.read(_member(archive, name))
    if not re.search(rb"""t=["']e["']|<(?:\w+:)?f[ >/]""", xml):
        return
    errors, formulas = [], []
    for cell in ElementTree.fromstring(xml).iterfind(".//{*}c"):
        place, value = cell.get("r", "?"), cell.findtext("{*}v")
        if cell.get("t") == "e":
            errors.append(f"{place} ({value})")
        elif cell.find("{*}f") is not None and not value:
            # A formula can give an empty text.
            formulas += [place] * (value is None or cell.get("t") != "str")
    if errors:
        doubt(
            f"Cells that hold an error are read as empty: {listed(errors, 5)}.",
            stacklevel=1,
        )
    if formulas:
        doubt(
            f"Formulas without a value are read as empty: {listed(formulas, 5)}. Open "
            "the workbook in a spreadsheet and save it, so that they are computed.",
            stacklevel=1,
        )


def _member(archive: ZipFile, name: str) -> str:
    """Return the file that holds a sheet."""

    def find(member: str, key: str, value: str) -> dict[str, str]:
        root = ElementTree.fromstring(archive.read(member))
        return next(e.attrib for e in root.iterfind(".//*") if e.get(key) == value)

    sheet = find("xl/workbook.xml", "name", name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    target = find("xl/_rels/workbook.xml.rels", "Id", link)["Target"]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")
