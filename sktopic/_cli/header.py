"""Turn a sheet's rows into a table under its header."""

import warnings
from itertools import zip_longest

import numpy as np
import pandas as pd

Rows = list[list[str]]

#: How many rows are looked at to tell a title from the header.
_SAMPLE = 200


def as_table(
    rows: Rows, skip_rows: int | None, header_rows: int | None
) -> pd.DataFrame:
    """Return the rows below the header, which starts at the first filled row."""
    filled = [n for n, row in enumerate(rows) if any(map(str.strip, row))]
    filled = [n for n in filled if n >= (skip_rows or 0)]
    if len(filled) < 2:
        return pd.DataFrame()
    top, width = filled[0], len(rows[filled[0]])
    if header_rows is None:
        _check_header(rows, filled[:_SAMPLE])
    _check_widths(rows, filled)

    start = top + (1 if header_rows is None else header_rows)
    if width == 1:  # An empty line is then an empty answer.
        body = rows[start : max(n for n, row in enumerate(rows) if row) + 1]
    else:
        body = list(filter(None, rows[start : filled[-1] + 1]))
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


def _check_widths(rows: Rows, numbers: list[int]) -> None:
    """Refuse a row that a separator in its text has pushed to the right."""
    width = len(rows[numbers[0]])
    wider = [n for n in numbers if len(rows[n]) > width]
    # Some programs end every row with a separator.
    if 2 * len(wider) >= len(numbers):
        wider = [n for n in wider if any(map(str.strip, rows[n][width:]))]
    if wider:
        raise ValueError(
            f"Row {wider[0] + 1} has {len(rows[wider[0]])} cells, but the header has "
            f"{width}. A text that holds the separator needs quotation marks, with no "
            "space before them. Or name the right separator with --separator."
        )
