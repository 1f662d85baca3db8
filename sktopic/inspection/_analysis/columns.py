"""Read further columns about the documents, and line their rows up with those."""

from typing import Any

import numpy as np
import pandas as pd

from sktopic._data.categories import tidy_labels
from sktopic._text.cleaning import encodable
from sktopic._text.tables import as_pandas
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Floats, shorten


class BareRows:
    """Stands in for an analysis, where there is a column ``X`` but no model."""

    def __init__(self, X: Any) -> None:
        self.X, self.frame = X, pd.DataFrame()
        n_rows = len(X) if pd.api.types.is_list_like(X) else 0
        self.index = X.index if isinstance(X, pd.Series) else pd.RangeIndex(n_rows)
        self.is_filled = np.ones(n_rows, bool)

    def __len__(self) -> int:
        return len(self.index)


Rows = Analysis | BareRows


def read_column(analysis: Rows, values: Any, name: str) -> pd.Series:
    """Return one value for each document, given as such or as a column of ``X``."""
    if isinstance(values, str):
        if values not in analysis.frame:
            raise ValueError(
                f"{name}={values!r} is not a column of X. Pass one value for each "
                f"document, such as frame[{values!r}]."
            )
        values = analysis.frame[values].set_axis(analysis.index)
    is_labelled, values = isinstance(values, pd.Series), as_pandas(values)
    if not pd.api.types.is_list_like(values) or getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{name} must hold one value for each document.")
    if isinstance(values, list | tuple):  # pandas' strings refuse lone surrogates.
        values = [encodable(v) if isinstance(v, str) else v for v in values]
    return tidy_labels(
        _aligned(analysis, pd.Series(values), name, is_labelled=is_labelled)
    )


def read_table(analysis: Rows, values: Any, name: str) -> pd.DataFrame:
    """Return a table with one row for each document, indexed by position."""
    parts = values.values() if isinstance(values, dict) else [values]
    is_labelled = any(isinstance(p, pd.DataFrame | pd.Series) for p in parts)
    values = as_pandas(values)
    if isinstance(values, dict):
        values = {
            key: part if isinstance(part, pd.Series) else _unlabelled(part)
            for key, part in values.items()
        }
    is_table = isinstance(values, pd.DataFrame | pd.Series)
    if not (is_table or isinstance(values, dict) or np.ndim(values) == 2):
        raise ValueError(
            f"{name} is of type {type(values).__name__}. Pass a DataFrame, or a "
            "dict of columns, with one row for each document."
        )
    table = pd.DataFrame(values)
    if table.columns.has_duplicates:
        raise ValueError(f"{name} has two columns of one name. Keep one of them.")
    return _aligned(analysis, table, name, is_labelled=is_labelled)


def in_data(analysis: Rows, values: Any, data: pd.DataFrame, name: str) -> Any:
    """Look up the name of a column in ``data``, which goes before those of ``X``."""
    if not isinstance(values, str):
        return values
    if values not in [*data, *analysis.frame]:
        raise ValueError(
            f"{name}={values!r} is not a column of data. Choose from its columns, "
            f"which begin {data.columns[:10].tolist()}."
        )
    return data[values].set_axis(analysis.index) if values in data else values


def read_weights(analysis: Rows, weights: Any) -> Floats | None:
    """Return each document's sampling weight, given as such or as a column of ``X``."""
    if weights is None:
        return None
    column = read_column(analysis, weights, "weights").set_axis(analysis.index)
    numbers = check_weights(column)
    if not numbers[analysis.is_filled].any():
        raise ValueError(
            "The weight is 0 for every document that has a text. Give those that "
            "should count a weight above 0."
        )
    return numbers


def check_weights(column: pd.Series) -> Floats:
    """Return weights as numbers. An error names the first bad row by its label."""
    if column.dtype.kind in "biuf":
        numbers = column.to_numpy(float, na_value=np.nan)
    else:
        numbers = np.array([_as_number(cell) for cell in column], float)
    of = f" in {column.name!r}" if isinstance(column.name, str) else ""
    if len(bad := np.flatnonzero(~(np.isfinite(numbers) & (numbers >= 0)))):
        cell, number = column.iloc[bad[0]], numbers[bad[0]]
        shown = repr(shorten(str(cell), 30))
        if pd.isna(cell) is True or not str(cell).strip():
            fault = "missing"
        elif np.isnan(number):
            fault = f"{shown}, which is not a number"
        else:
            fault = f"{shown}, which is {'negative' if number < 0 else 'infinite'}"
        more = f" In all, {len(bad):,} rows have no valid weight." * (len(bad) > 1)
        raise ValueError(
            f"The weight of row {column.index[bad[:1]].tolist()[0]!r}{of} is {fault}."
            f"{more} Give each row a positive number, such as 1.25, or 0 to leave it "
            "out."
        )
    if not numbers.any():
        raise ValueError(
            f"Every weight{of} is 0, which leaves no row. Give those that should count "
            "a weight above 0."
        )
    return numbers


def _as_number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan


def _aligned(analysis: Rows, values: Any, name: str, *, is_labelled: bool) -> Any:
    if len(values) != len(analysis):
        raise ValueError(
            f"There are {len(analysis)} documents, but {name} has {len(values)} "
            "values. Pass one for each document, empty documents included."
        )
    has_index = isinstance(analysis.X, pd.Series | pd.DataFrame)
    if has_index and is_labelled and not values.index.equals(analysis.index):
        raise ValueError(
            f"{name} has another index than the documents. Pass "
            f"{name}.loc[X.index] to match by label, or {name}.set_axis(X.index) "
            "to match by position."
        )
    return values.reset_index(drop=True)


def _unlabelled(values: Any) -> Any:
    values = as_pandas(values)
    return values.array if isinstance(values, pd.Series) else values
