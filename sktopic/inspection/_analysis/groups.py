"""Read the group, the period and the source of each document."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.categories import tidy_labels
from sktopic._data.dates import DATE_KINDS, looks_like_date, show_period
from sktopic._text.tables import as_pandas
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.boxes import read_boxes
from sktopic.inspection._analysis.columns import Rows, read_column, read_table
from sktopic.inspection._analysis.periods import in_periods
from sktopic.inspection._analysis.topics import Floats

_YEAR = r"\d{4}(\.0)?"


def read_groups(
    analysis: Rows, by: Any, freq: str | None, name: str = "by"
) -> pd.DataFrame:
    """Return the values of each document that has them all, indexed by its position.

    A document has a row for each box that it ticks, so that positions can repeat.
    """
    table = _read_values(analysis, by, name)
    boxes = {c: own for c in table if (own := read_boxes(table[c])) is not None}
    table = table.dropna()
    for own in boxes.values():
        table = table[table.index.isin(own.index)]
    if not analysis.is_filled[table.index].any():
        raise ValueError(f"{name} is missing for every document. Pass some values.")
    for column in _dated_columns(table, freq):
        table[column] = in_periods(table[column], freq)
    for column, own in boxes.items():
        rows = pd.Series(range(len(table)), table.index, name="row")
        pairs = rows.to_frame().join(own.rename("box"))
        table = table.iloc[pairs["row"]].copy()
        table[column] = pairs["box"].array
    return table


def _read_values(analysis: Rows, by: Any, name: str) -> pd.DataFrame:
    if _names_columns(analysis, by):
        by = analysis.frame[list(by)].set_axis(analysis.index)
    elif _holds_columns(analysis, by):
        columns = [read_column(analysis, values, name) for values in by]
        names = [column.name for column in columns]
        if None in names or len(set(names)) < len(names):
            names = [f"by_{position}" for position in range(len(names))]
        by = {n: column.array for n, column in zip(names, columns, strict=True)}
    is_dict = isinstance(by, dict) and all(map(_is_column, by.values()))
    if is_dict or getattr(as_pandas(by), "ndim", 1) == 2:
        table = read_table(analysis, by, name)
        return pd.DataFrame({c: tidy_labels(table[c]) for c in table})
    by = ["all"] * len(analysis) if by is None else by
    return read_column(analysis, by, name).to_frame()


def _dated_columns(table: pd.DataFrame, freq: str | None) -> list[Any]:
    dated = [c for c in table if pd.api.types.infer_dtype(table[c]) in DATE_KINDS]
    if freq is not None and not dated:
        texts = [c for c in table if looks_like_date(table[c].iloc[0])]
        years = [c for c in table if re.fullmatch(_YEAR, str(table[c].iloc[0]))]
        others = table.select_dtypes("number").columns
        dated = texts or years or [*table.columns, *others][-1:]
    return dated


def group_codes(values: pd.DataFrame) -> pd.Series:
    """Return a number for each row's group, in the groups' order."""
    return values.groupby(list(values), observed=True).ngroup()


def group_labels(table: pd.DataFrame) -> pd.Series:
    """Return one value for each row: that of the only column, or a tuple."""
    if table.shape[1] == 1:
        return table.iloc[:, 0]
    return pd.Series(list(table.itertuples(index=False, name=None)), index=table.index)


def show_group(group: Any) -> str:
    """Return a group's label as text."""
    if isinstance(group, tuple):
        return ", ".join(map(show_group, group))
    if isinstance(group, float):  # Whole numbers become floats in a column with a gap.
        return f"{group:.15g}"
    return show_period(group) if isinstance(group, pd.Period) else str(group)


def read_clusters(
    analysis: Analysis, groups: Any, weights: Floats | None = None
) -> NDArray[np.intp]:
    """Return the number of each document's source. Copies share theirs.

    A campaign is a source of its own, whichever of the ``groups`` sent it.
    """
    if groups is None:
        # Equal rows of a matrix need not come from equal texts.
        return analysis.voices if analysis.texts else np.arange(len(analysis))
    codes, _ = pd.factorize(read_column(analysis, groups, "groups"))
    is_used = analysis.is_counted & (weights is None or weights > 0)
    if (n_missing := np.count_nonzero(codes[is_used] < 0)) > 0:
        raise ValueError(
            f"groups is missing for {n_missing} documents. Drop them, or give each a "
            "value of its own if they come from different sources."
        )
    # An answer that fits no topic may lack a source, and shares none with its like.
    codes = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)
    return np.where(analysis.is_campaign, len(codes) + analysis.voices, codes)


def _names_columns(analysis: Rows, by: Any) -> bool:
    is_names = isinstance(by, list | tuple) and all(isinstance(n, str) for n in by)
    return (
        is_names
        and 0 < len(by) == len(set(by))
        and all(n in analysis.frame for n in by)
    )


def _holds_columns(analysis: Rows, by: Any) -> bool:
    """Tell a list of columns from a list of each document's ticked boxes."""
    if not (isinstance(by, list | tuple) and by and all(map(_is_column, by))):
        return False
    return len(by) != len(analysis) or all(len(own) == len(by) for own in by)


def _is_column(values: Any) -> bool:
    # A tuple is one document's label.
    return pd.api.types.is_list_like(values) and not isinstance(values, tuple)
