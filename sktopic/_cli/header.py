"""Turn a sheet's rows into a table under its header."""

import warnings
from itertools import zip_longest

import numpy as np
import pandas as pd

Rows = list[list[str]]

#: How many rows are looked at to tell a title from the header.
_SAMPLE = 200


def filled_rows(rows: Rows) -> list[int]:
    """Return the positions of the rows that hold anything."""
    return [n for n, row in enumerate(rows) if any(map(str.strip, row))]


def find_header(
    rows: Rows, skip_rows: int | None, header_rows: int | None
) -> int | None:
    """Return the position of the first filled row, or None if no other follows it."""
    filled = [n for n in filled_rows(rows) if n >= (skip_rows or 0)]
    if len(filled) < 2:
        return None
    if header_rows is None:
        _check_header(rows, filled[:_SAMPLE])
    return filled[0]


def as_table(rows: Rows, top: int | None, header_rows: int | None) -> pd.DataFrame:
    """Return the rows below the header, which starts at ``top``."""
    if top is None:
        return pd.DataFrame()
    width = len(rows[top])
    start = top + (1 if header_rows is None else header_rows)
    if width == 1:  # An empty line is then an empty answer.
        body = rows[start : max(n for n, row in enumerate(rows) if row) + 1]
    else:
        body = rows[start : filled_rows(rows)[-1] + 1]
        body = [row for row in body if len(row) > 1 or "".join(row).strip()]
    names = rows[top] if start > top else [str(n + 1) for n in range(width)]
    padded = [[*row, *[""] * width][:width] for row in body]
    table = pd.DataFrame(padded, columns=names, dtype=object)
    # Spreadsheets save any column that was ever formatted.
    return table.loc[
        :, table.columns.astype(bool) | table.astype(bool).any().to_numpy()
    ]


def _check_header(rows: Rows, numbers: list[int]) -> None:
    """Refuse a first row that has no name for a column that most rows fill."""
    cells = zip_longest(*(rows[n] for n in numbers), fillvalue="")
    is_filled = np.array([[bool(cell.strip()) for cell in own] for own in cells]).T
    used = np.flatnonzero(is_filled.mean(axis=0) > 0.5)
    if len(used) > 1:  # pandas and R write the rows' numbers first, under no name.
        used = used[used > 0]
    is_complete = is_filled[:, used].sum(axis=1) == len(used)
    top = numbers[0]
    first = f"Row {top + 1}, {next(filter(str.strip, rows[top]))[:60]!r},"
    if is_complete.any() and not is_complete[0]:
        header = numbers[is_complete.argmax()]
        raise ValueError(
            f"{first} does not name every column. If it is a title, and row "
            f"{header + 1} is the header, pass --skip-rows {header}. If it is the "
            "header, pass --header-rows 1, or 2 if the header has a second row."
        )
    if any('"ImportId"' in cell for n in numbers[2:3] for cell in rows[n]):
        raise ValueError(
            "Qualtrics writes a header of three rows. Pass --header-rows 3."
        )
    if is_filled.shape[1] == 1 and numbers[1] > top + 1:
        warnings.warn(
            f"{first} is taken as the header. If it is a title, pass --skip-rows "
            f"{numbers[1]}.",
            stacklevel=1,
        )
