"""Check and examine a document-term matrix, and embeddings."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from sktopic._text.tables import as_pandas


def as_matrix(X: Any, name: str = "X") -> sparse.csr_array:
    """Return a checked, canonical float64 copy of a document-term matrix."""
    if X is None:
        raise ValueError(
            f"{name} is None. Pass the documents or their word counts, also beside "
            "embeddings."
        )
    X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False)
    # A copy, since scipy sorts indices in place.
    matrix = sparse.csr_array(X, copy=True)
    matrix.sum_duplicates()
    for invalid, problem, remedy in (
        (np.isnan(matrix.data), "NaN", "Replace them with 0, as fillna(0) does."),
        (np.isinf(matrix.data), "Values of infinity", "Replace them with counts."),
        (matrix.data < 0, "Negative values", "Pass counts or tf-idf, not centred."),
    ):
        if invalid.any():
            row = np.searchsorted(matrix.indptr, invalid.argmax(), side="right") - 1
            raise ValueError(f"{problem} in data: {name}, first in row {row}. {remedy}")
    matrix.eliminate_zeros()
    return matrix


def are_counts(matrix: sparse.csr_array) -> bool:
    """Tell counts from values that are weighted already, such as tf-idf."""
    return np.array_equal(matrix.data, np.round(matrix.data))


def fingerprints(matrix: sparse.csr_array, seed: int = 0) -> NDArray[np.float64]:
    """Return a number for each row, which only equal rows share."""
    return matrix @ np.random.default_rng(seed).random(matrix.shape[1])


def as_embeddings(rows: Any) -> NDArray[np.float32]:
    """Return a checked copy of a table of embeddings, or of a column of vectors."""
    rows = as_pandas(rows)
    if isinstance(rows, pd.DataFrame) and rows.dtypes.tolist() == [object]:
        rows = rows.iloc[:, 0]
    try:
        vectors = check_array(
            rows.tolist() if isinstance(rows, pd.Series) else rows,
            dtype=np.float32,
            order="C",
            copy=True,
            ensure_all_finite=False,
        )
    except (TypeError, ValueError) as error:
        raise ValueError(
            "The embeddings are not a dense table of numbers. Pass one vector for each "
            "document, all of the same length."
        ) from error
    finite = np.isfinite(vectors).all(axis=1)
    if not finite.all():
        raise ValueError(
            f"The embedding in row {finite.argmin()} holds NaN or infinity. Embed that "
            "document again, or drop it."
        )
    return vectors


def check_columns(X: Any, words: Any, name: str = "X") -> None:
    """Refuse a DataFrame whose columns are named for other words, or in other order."""
    if isinstance(X, pd.DataFrame) and words is not None:
        for column, word in zip(X.columns, words, strict=True):
            if isinstance(column, str) and column != word:
                raise ValueError(
                    f"{name} has the column {column!r} where the model has {word!r}. "
                    "Give it the columns seen in fit, in the same order."
                )
