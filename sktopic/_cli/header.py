"""Turn a sheet's rows into a table under its header."""

import pandas as pd

Rows = list[list[str]]

#: How many rows are looked at to tell a title from the header.
_SAMPLE = 200


def as_table(rows: Rows, skip_rows: int | None) -> pd.DataFrame:
    """Return the rows below the first that is filled, which names the columns."""
    filled = [n for n, row in enumerate(rows) if any(map(str.strip, row))]
    filled = [n for n in filled if n >= (skip_rows or 0)]
    if len(filled) < 2:
        return pd.DataFrame()
    top, header = filled[0], rows[filled[0]]
    if skip_rows != 0:
        _refuse_a_title(rows, filled[:_SAMPLE])
    for n in filled:
        if any(map(str.strip, rows[n][len(header) :])):
            raise ValueError(
                f"Row {n + 1} has {len(rows[n])} cells, but the header has "
                f"{len(header)}. Put quotation marks around a text that holds the "
                "separator, or name the right one with --separator."
            )
    if len(header) == 1:  # An empty line is then an empty answer.
        last = max(n for n, row in enumerate(rows) if row)
        body = rows[top + 1 : last + 1]
    else:
        body = list(filter(None, rows[top + 1 : filled[-1] + 1]))
    padded = [[*row, *[""] * len(header)][: len(header)] for row in body]
    table = pd.DataFrame(padded, columns=header, dtype=object)
    # Spreadsheets save any column that was ever formatted.
    return table.loc[:, table.columns.astype(bool) | table.astype(bool).any().array]


def _refuse_a_title(rows: Rows, numbers: list[int]) -> None:
    """Refuse a header that has no name for a column that most rows fill."""
    is_filled = pd.DataFrame([[bool(c.strip()) for c in rows[n]] for n in numbers])
    is_filled = is_filled.eq(True)
    is_used = is_filled.mean() > 0.5
    # pandas and R write the rows' numbers first, under no name.
    is_used.iloc[0] &= is_used.sum() < 2
    is_complete = is_filled.loc[:, is_used].all(axis=1)
    if is_complete.iloc[0] or not is_complete.any():
        return
    title, header = rows[numbers[0]], numbers[is_complete.argmax()]
    raise ValueError(
        f"Row {numbers[0] + 1}, {next(filter(str.strip, title))[:60]!r}, does not name "
        f"every column. If it is a title, and row {header + 1} is the header, pass "
        f"--skip-rows {header}. If it is the header, pass --skip-rows 0."
    )
