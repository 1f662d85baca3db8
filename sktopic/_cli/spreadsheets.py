"""Write tables that are safe to open in a spreadsheet."""

import csv
import re
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
import regex

_LONGEST_CELL = 32_767
# Some spreadsheets take the full-width signs too, and some drop control codes.
_STARTS_FORMULA = re.compile(r'[\s\0-\x1f"\ufeff]*+[=+@\uff1d\uff0b\uff0d\uff20-]')
#: What starts as a formula does, and is none: a number, a dash, or words to a @name.
_ORDINARY = regex.compile(
    r"\s*+(?:[+-] ?\p{Sc}? ?[.,]?\d[\d.,'\u2019\p{Zs}]*+(?:[eE][+-]?\d++)?[%\p{Sc}]?"
    r"|[+-]++|@\w[^(|=\r\n]*+)\s*+"
)
#: A program that splits at semicolons sees no quotes, and starts a cell after these.
_AFTER_BREAK = re.compile(r"(?<=[;\r\n])")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV that a spreadsheet opens as UTF-8, with no text as a formula."""
    safe = table.rename(columns=defused)
    for place, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            safe.isetitem(place, table.iloc[:, place].map(defused))
            if table.iloc[:, place].map(str).map(len).max() > _LONGEST_CELL:
                warnings.warn(
                    f"Some cells of {table.columns[place]!r} are too long for Excel, "
                    f"which garbles their rows when it opens {path.name}. Import it "
                    "there with Data > From Text/CSV.",
                    stacklevel=1,
                )
    safe.to_csv(path, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)


def defused(cell: Any) -> Any:
    """Put an apostrophe wherever a formula would start, at commas or at semicolons."""
    if not isinstance(cell, str):
        return cell
    first, *rest = _AFTER_BREAK.split(cell)
    pieces = [_guard(piece.removesuffix(";")) + piece for piece in rest]
    cell = "".join([first, *pieces])
    return _guard(cell) + cell


def _guard(text: str) -> str:
    return "'" if _STARTS_FORMULA.match(text) and not _ORDINARY.fullmatch(text) else ""
