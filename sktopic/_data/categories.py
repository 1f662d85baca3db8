"""Read a column of categories as a person would, whatever its spaces and accents."""

import warnings
from typing import Any

import pandas as pd

from sktopic._text.cleaning import encodable, without_invisibles
from sktopic._text.spelling import compose

#: Numbers in text that take this many values are more likely quantities than codes.
_MANY_NUMBERS = 6


def tidy_label(label: Any) -> Any:
    """Give a text one Unicode form and single spaces. A blank one becomes None."""
    if not isinstance(label, str):
        return label
    visible = without_invisibles(encodable(label)).replace("\u200b", "")
    return " ".join(compose(visible).split()) or None


def tidy_labels(values: pd.Series) -> pd.Series:
    """Apply :func:`tidy_label` to a column. Declared categories keep their order."""
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.PeriodDtype):
        return values
    is_declared = isinstance(values.dtype, pd.CategoricalDtype)
    labels = values.cat.categories if is_declared else values
    tidied = {
        text: tidy_label(text) for text in {v for v in labels if isinstance(v, str)}
    }
    if all(text == tidy for text, tidy in tidied.items()):
        return values
    plain = [tidied[v] if isinstance(v, str) else v for v in values]
    dtype: Any = object
    if is_declared:
        order = pd.Index([tidied.get(v, v) for v in labels]).dropna().unique()
        dtype = pd.CategoricalDtype(order, values.cat.ordered)
    return pd.Series(plain, values.index, dtype, values.name)


def warn_of_numbers_in_text(values: pd.Series) -> None:
    """Warn if a quantity, such as a year, was read as text and would be categories."""
    if pd.api.types.infer_dtype(values) != "string":
        return
    labels = pd.Series(values.dropna().unique())
    is_number = pd.to_numeric(labels, errors="coerce").notna()
    if is_number.sum() >= _MANY_NUMBERS and is_number.mean() > 0.8:
        warnings.warn(
            f"The column {values.name!r} holds numbers as text, so each of its "
            f"{len(labels)} values is a category. Convert it with pandas.to_numeric if "
            "it is a quantity, or with astype('category') if they are codes.",
            stacklevel=2,
        )
