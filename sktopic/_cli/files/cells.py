"""The cells of a table, which are all text."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from sktopic._data.categories import tidy_label
from sktopic._text.cleaning import encodable

Rows = list[list[str]]

#: The key of a table's ``attrs`` that lists the other names of each column.
ALIASES = "aliases"
#: What R, pandas, databases and spreadsheets write for a missing value.
MISSING = re.compile(
    r"NA|<NA>|NaN|nan|NaT|NULL|null|\\N|#N/A|#(?:DIV/0|NULL|NUM|REF|VALUE)!|#NAME\?"
)


class Merged(str):
    """A cell that only continues a merged cell, and has its value."""


def is_filled(cell: str) -> bool:
    """Tell whether a cell has a value of its own."""
    return bool(cell.strip()) and not isinstance(cell, Merged)


def filled_rows(rows: Rows) -> list[int]:
    """Return the positions of the rows that hold anything."""
    return [n for n, row in enumerate(rows) if any(map(is_filled, row))]


def kinds(row: list[str]) -> list[tuple[int, str]]:
    """Return the filled cells with their columns, and with all numbers alike."""
    return [(n, re.sub(r"\d+", "0", c)) for n, c in enumerate(row) if c.strip()]


def as_text(value: Any) -> str:
    """Return a typed value as a spreadsheet would show it."""
    if isinstance(value, list | dict | np.ndarray):
        value = json.dumps(value, ensure_ascii=False, default=_for_json)
    elif pd.isna(value):
        return ""
    elif isinstance(value, float) and value.is_integer():
        return str(int(value))
    elif isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return encodable(str(value))


def one_line(value: Any) -> str:
    """Return a value as text with single spaces, and with nothing invisible."""
    return tidy_label(as_text(value)) or ""


def listed(names: Iterable[str], most: int = 20) -> str:
    """Join names with commas, and count those that are too many."""
    names = list(names)
    more = f", and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(names[:most]) + more


def _for_json(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else str(value)
