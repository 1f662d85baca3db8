"""Tell documents from a matrix, and check them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Number
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from sktopic._text.tables import as_pandas

#: All strings, or all lists of tokens.
Documents: TypeAlias = list[Any]

_SEQUENCES = (list, tuple, np.ndarray, pd.Series)


def as_documents(X: Any, name: str = "X") -> Documents | None:
    """Return ``X`` as a checked list of documents, or None if it is a matrix."""
    if isinstance(X, str | bytes | PathLike):
        raise ValueError(
            f"{name} is a single string or path, but a list of documents is expected. "
            "Pass [text] for one document, or read the file into a list of strings."
        )
    if sparse.issparse(X := as_pandas(X)):
        return None
    if isinstance(X, Mapping | Set):
        raise ValueError(
            f"{name} is a {type(X).__name__}, but a list of documents is expected. "
            "Pass the texts as a list, such as corpus.data or list(texts.values())."
        )
    if getattr(X, "ndim", 1) == 2:
        return _table_as_documents(X, name)
    if not isinstance(X, Iterable):
        return None
    documents = list(X)
    if not documents:
        raise ValueError(f"{name} holds no documents. Pass at least one.")
    if isinstance(X, Sequence | np.ndarray | pd.Series) and _is_numeric(documents):
        return None
    _check_each(documents, name)
    if (
        is_tokenized(documents)
        and np.mean(list(map(_holds_whole_texts, documents[:100]))) > 0.5
    ):
        raise ValueError(
            f"The rows of {name} hold whole texts where single tokens belong. Pass one "
            "string for each document, joining columns such as title and body first."
        )
    return documents


def require_documents(X: Any, name: str) -> Documents:
    """Return ``X`` as a checked list of documents, and refuse a matrix."""
    documents = as_documents(X, name)
    if documents is None:
        raise ValueError(
            f"{name} must be a list of strings or of token lists, but holds no text. "
            "Pass the documents themselves."
        )
    return documents


def is_tokenized(documents: Documents) -> bool:
    """Tell whether checked documents are token lists rather than strings."""
    return bool(len(documents)) and not isinstance(documents[0], str)


def _table_as_documents(table: Any, name: str) -> Documents | None:
    if isinstance(table, pd.DataFrame):
        for column, values in table.select_dtypes(exclude=["number", "bool"]).items():
            if any(isinstance(value, (str, *_SEQUENCES)) for value in values):
                raise ValueError(
                    f"{name} is a table with text in column {column!r}. Pass the "
                    f"column of documents alone, such as {name}[{column!r}], or name "
                    "it in the model's text_column."
                )
    elif isinstance(table, np.ndarray) and table.dtype.kind in "OUT" and table.size:
        if not isinstance(table[0, 0], str):
            return None
        if table.shape[1] == 1:
            raise ValueError(f"{name} is a column of strings. Pass {name}.ravel().")
        return as_documents(table.tolist(), name)
    return None


def _is_missing(value: Any) -> bool:
    return bool(pd.api.types.is_scalar(value) and pd.isna(value))


def _is_numeric(rows: list[Any]) -> bool:
    """Tell whether the rows are equally long, and all start with a number."""
    if isinstance(rows[0], str):  # Spares a corpus the passes below.
        return False
    if len({len(row) for row in rows if isinstance(row, _SEQUENCES)}) > 1:
        return False
    firsts = [next(iter(r), None) if isinstance(r, _SEQUENCES) else r for r in rows]
    values = [value for value in firsts if not _is_missing(value)]
    return bool(values) and all(
        isinstance(value, Number | np.bool_) for value in values
    )


def _holds_whole_texts(tokens: Any) -> bool:
    """Tell a table's row, such as [title, body], from a list of tokens."""
    n_spaces = max((token.count(" ") for token in tokens), default=0)
    return n_spaces >= (2 if len(tokens) == 1 else 5)


def _check_each(documents: Documents, name: str) -> None:
    for position, document in enumerate(documents):
        if isinstance(document, str):
            problem = None
        elif isinstance(document, _SEQUENCES):
            problem = _token_problem(document)
        elif _is_missing(document):
            problem = (
                f"is missing ({document}). Replace missing documents with empty "
                'strings, as texts.fillna("") does, or drop them.'
            )
        else:
            remedy = "Decode it" if isinstance(document, bytes) else "Convert it to str"
            problem = f"is of type {type(document).__name__}, not text. {remedy} first."
        if not problem and isinstance(document, str) != isinstance(documents[0], str):
            problem = (
                "differs in kind from the first. Pass only strings or only token lists."
            )
        if problem:
            raise ValueError(f"The document at position {position} of {name} {problem}")


def _token_problem(tokens: Any) -> str | None:
    try:
        "".join(tokens)  # Several times faster than isinstance on each token.
    except TypeError:
        return (
            "has a token that is not a string. Pass the words themselves, or turn "
            "numbered words into a document-term matrix."
        )
    return None
