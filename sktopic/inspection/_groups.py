"""Read the group, the period and the source of each document."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._reading import Reading

_AUTO_FREQUENCIES = ("h", "D", "W", "M", "Q", "Y")
_AUTO_PERIODS = 50
_DATES = ("date", "datetime", "datetime64", "period")


def read_groups(
    reading: Reading, by: Any, freq: str | None, name: str = "by"
) -> pd.DataFrame:
    """Return the values of each document that has them all, indexed by its position."""
    if _names_columns(reading, by):
        by = reading.X[list(by)]
    elif isinstance(by, list | tuple) and by and all(map(_is_column, by)):
        columns = [reading.column(values, name) for values in by]
        names = [column.name for column in columns]
        if None in names or len(set(names)) < len(names):
            names = [f"by_{position}" for position in range(len(names))]
        by = {n: column.array for n, column in zip(names, columns, strict=True)}
    if isinstance(by, pd.DataFrame | dict) or getattr(by, "ndim", 1) == 2:
        table = reading.table(by, name).dropna()
    else:
        values = reading.column(["all"] * len(reading) if by is None else by, name)
        table = values.dropna().to_frame()
    if not reading.is_filled[table.index].any():
        raise ValueError(f"{name} is missing for every document. Pass some values.")
    dated = [c for c in table if pd.api.types.infer_dtype(table[c]) in _DATES]
    if freq is not None and not dated:
        dated = [c for c in table if _is_iso_date(table[c].iloc[0])] or list(table)
    for column in dated:
        table[column] = _as_periods(table[column], freq)
    return table


def group_labels(table: pd.DataFrame) -> pd.Series:
    """Return one value for each row: that of the only column, or a tuple."""
    if table.shape[1] == 1:
        return table.iloc[:, 0]
    return pd.Series(list(table.itertuples(index=False, name=None)), index=table.index)


def show_group(group: Any) -> str:
    """Return a group's label as text."""
    return ", ".join(map(str, group)) if isinstance(group, tuple) else str(group)


def read_clusters(reading: Reading, groups: Any, data: Any = None) -> NDArray[np.intp]:
    """Return the number of each document's source. With None, each has its own."""
    if groups is None:
        return np.arange(len(reading))
    if isinstance(groups, str) and data is not None:
        if groups not in [*data, *getattr(reading.X, "columns", ())]:
            raise ValueError(
                f"groups={groups!r} is not a column of data. Choose from its columns, "
                f"which begin {data.columns[:10].tolist()}."
            )
        groups = data[groups].array if groups in data else groups
    codes, _ = pd.factorize(reading.column(groups, "groups"))
    if (n_missing := np.count_nonzero(codes[reading.is_counted] < 0)) > 0:
        raise ValueError(
            f"groups is missing for {n_missing} documents. Drop them, or give each a "
            "value of its own if they come from different sources."
        )
    return codes


def _names_columns(reading: Reading, by: Any) -> bool:
    columns = getattr(reading.X, "columns", ())
    is_names = isinstance(by, list | tuple) and all(isinstance(n, str) for n in by)
    return is_names and 0 < len(by) == len(set(by)) and all(n in columns for n in by)


def _is_column(values: Any) -> bool:
    # A tuple is one document's label.
    return isinstance(values, pd.Series | pd.Index | np.ndarray | list)


def _is_iso_date(value: Any) -> bool:
    is_text = isinstance(value, str)
    return is_text and pd.notna(
        pd.to_datetime(value, format="ISO8601", errors="coerce")
    )


def _as_periods(values: pd.Series, freq: str | None) -> pd.Series:
    kind = pd.api.types.infer_dtype(values)
    if kind == "period":
        return values if freq is None else values.dt.asfreq(freq)
    try:
        # pandas would take years for nanoseconds since 1970.
        values = values.astype(str) if kind in ("integer", "floating") else values
        dates = pd.to_datetime(values, format="ISO8601").dt.tz_localize(None)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "by does not hold dates of one time zone in ISO 8601. Convert it with "
            "pandas.to_datetime, or leave freq out to treat its values as groups."
        ) from error
    return dates.dt.to_period(freq or _auto_frequency(dates))


def _auto_frequency(dates: pd.Series) -> str:
    has_hours = (dates != dates.dt.normalize()).any()
    for freq in _AUTO_FREQUENCIES[0 if has_hours else 1 :]:
        span = dates.max().to_period(freq) - dates.min().to_period(freq)
        if span.n < _AUTO_PERIODS:
            break
    return freq
