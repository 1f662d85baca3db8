"""Turn a table of document metadata into numbers."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from sktopic._data.categories import tidy_labels, warn_of_numbers_in_text

# Each category gets a weight for every word, and a dense column.
MAX_CATEGORIES = 500


@dataclass(frozen=True, eq=False)
class Covariate:
    """One column, as a standardised number or as centred indicators.

    Centring leaves what all documents share to the background and the topics, so that
    a covariate's weights hold only what sets it apart.
    """

    name: Any
    categories: pd.Index | None
    mean: NDArray[np.float64]
    scale: float = 1.0

    @classmethod
    def learn(cls, column: pd.Series, *, streaming: bool) -> Self:
        """Decide from the column's type how to encode it."""
        _check(column)
        if _is_number(column):
            values = column.to_numpy(float)
            # The deviation of equal values is a rounding error, not zero.
            scale = values.std() if np.ptp(values) else 1.0
            return cls(column.name, None, values.mean(keepdims=True), scale)
        column = _with_tidy_labels(column)
        categorical = pd.Categorical(column)
        if not streaming:  # Later chunks may bring the other declared categories.
            categorical = categorical.remove_unused_categories()
        categories = categorical.categories
        if len(categories) > MAX_CATEGORIES:
            raise ValueError(
                f"The covariate {column.name!r} has {len(categories):,} categories, "
                f"and the limit is {MAX_CATEGORIES}. Group the rare ones, or convert "
                "it with pd.to_numeric if it is a quantity."
            )
        shares = np.bincount(categorical.codes, minlength=len(categories)) / len(column)
        warn_of_numbers_in_text(column)
        if "" in categories:
            warnings.warn(
                f"The covariate {column.name!r} has blank cells, which form a category "
                "of their own. Give them a name, or drop those rows.",
                stacklevel=2,
            )
        return cls(column.name, pd.Index(list(categories), dtype=object), shares)

    @property
    def feature_names(self) -> list[str]:
        """The name of each encoded column."""
        if self.categories is None:
            return [str(self.name)]
        return [f"{self.name}={category}" for category in self.categories]

    def __call__(self, column: pd.Series) -> NDArray[np.float32]:
        """Return the encoded columns."""
        _check(column)
        if self.categories is None:
            if not _is_number(column):
                raise ValueError(
                    f"The covariate {self.name!r} held numbers in fit, but is now of "
                    f"type {column.dtype}. Convert it with pd.to_numeric."
                )
            values = column.to_numpy(float)[:, None]
            return ((values - self.mean) / self.scale).astype(np.float32)
        codes = self.categories.get_indexer(_with_tidy_labels(column).astype(object))
        if (codes < 0).any():
            warnings.warn(
                f"The covariate {self.name!r} has categories that fit did not see, "
                f"such as {column.iloc[codes.argmin()]!r}. They count as the average.",
                stacklevel=2,
            )
        # The code -1 picks the last row, of zeros.
        rows = np.vstack([np.eye(len(self.mean)) - self.mean, np.zeros_like(self.mean)])
        return rows.astype(np.float32)[codes]


def _with_tidy_labels(column: pd.Series) -> pd.Series:
    """Tidy a checked column, in which blank cells stay a category."""
    tidy = tidy_labels(column)
    return tidy.astype(object).fillna("") if tidy.hasnans else tidy


def _is_number(column: pd.Series) -> bool:
    kinds = ("integer", "floating", "mixed-integer-float", "decimal")
    return types.infer_dtype(column) in kinds


def _check(column: pd.Series) -> None:
    if types.infer_dtype(column).startswith(("date", "time")):
        raise ValueError(
            f"The covariate {column.name!r} holds dates or times. Convert it to a "
            "number or a category, as column.dt.year does."
        )
    if column.dtype == object and column.map(types.is_list_like).any():
        raise ValueError(
            f"The covariate {column.name!r} holds several values for one document. "
            "Give each its own column of True and False."
        )
    # As objects, or an open-ended interval would count as infinite.
    invalid = (column.isna() | column.astype(object).isin([np.inf, -np.inf])).to_numpy()
    if invalid.any():
        raise ValueError(
            f"The covariate {column.name!r} is missing or infinite at position "
            f"{invalid.argmax()}. Fill such values with fillna, or drop those rows."
        )
