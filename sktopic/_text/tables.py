"""Read the tables and columns of other libraries as those of pandas."""

from collections.abc import Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy import sparse

from sktopic._text.cleaning import encodable


def as_pandas(X: Any) -> Any:
    """Convert a polars, Arrow or Hugging Face table or column, or a list of records.

    Anything else comes back as it is.
    """
    if isinstance(X, pd.DataFrame | pd.Series | np.ndarray) or sparse.issparse(X):
        return X
    if isinstance(X, list | tuple):
        is_records = len(X) and all(isinstance(row, Mapping) for row in X)
        # Without any text they would be counts of words, and pass for a matrix.
        has_text = is_records and any(isinstance(v, str) for r in X for v in r.values())
        return _from_records(X) if has_text else X
    native = nw.from_native(X, allow_series=True, pass_through=True)
    if isinstance(native, nw.LazyFrame):
        raise ValueError(
            f"Got a lazy table ({type(X).__name__}), whose rows are not read yet. Pass "
            "its result, as collect() gives it."
        )
    if isinstance(native, nw.Series):
        return _as_series(native)
    if isinstance(native, nw.DataFrame):
        return pd.DataFrame({c.name: _as_series(c) for c in native.iter_columns()})
    # narwhals does not reach Hugging Face's data sets, or plain Arrow arrays.
    table = X.to_pandas() if hasattr(X, "to_pandas") else X
    for name, feature in (getattr(X, "features", {}) if table is not X else {}).items():
        if hasattr(feature, "int2str"):  # Labels that are stored by number
            table[name] = pd.Categorical.from_codes(
                table[name].fillna(-1).astype(int), feature.names
            )
    return table


def _from_records(rows: Any) -> pd.DataFrame:
    # JSON allows lone surrogates, and pandas' strings do not.
    return pd.DataFrame(
        {key: encodable(v) if isinstance(v, str) else v for key, v in row.items()}
        for row in rows
    )


def _as_series(column: Any) -> pd.Series:
    # Not to_pandas, for which polars needs pyarrow.
    if (
        column.dtype.is_integer() and column.null_count()
    ):  # Floats would merge large ids.
        return pd.Series(column.to_list(), name=column.name or None, dtype="Int64")
    if column.dtype.is_integer() or column.dtype.is_float():
        return pd.Series(column.to_numpy(), name=column.name or None)
    is_enum = isinstance(column.dtype, nw.Enum)
    dtype = pd.CategoricalDtype(column.dtype.categories) if is_enum else None
    return pd.Series(column.to_list(), name=column.name or None, dtype=dtype)
