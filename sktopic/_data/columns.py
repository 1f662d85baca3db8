"""Take the columns that a parameter names from a DataFrame."""

from typing import Any

import pandas as pd

from sktopic._text.tables import as_pandas


def as_names(names: Any) -> list[Any]:
    """Return a parameter that holds no, one or several column names as a list."""
    if names is None:
        return []
    if isinstance(names, set | frozenset):  # Its order differs between processes.
        return sorted(names, key=str)
    return list(names) if pd.api.types.is_list_like(names) else [names]


def take_columns(X: Any, names: Any, parameter: str) -> pd.DataFrame:
    """Return the named columns, or say why ``X`` does not have them."""
    names = as_names(names)
    if not isinstance(X := as_pandas(X), pd.DataFrame):
        raise ValueError(
            f"{parameter} names columns of X, but X is of type {type(X).__name__}. "
            "Pass a table with those columns and the text, such as a DataFrame."
        )
    missing = [name for name in names if name not in X.columns]
    if missing:
        raise ValueError(
            f"{parameter} names the column {missing[0]!r}, which X lacks. Choose from "
            f"its columns, which begin {X.columns[:10].tolist()}."
        )
    table = X[names]
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise ValueError(
            f"The column {repeated!r} occurs twice in X or in {parameter}. Keep one."
        )
    return table
