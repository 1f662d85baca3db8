"""Number the known labels of documents."""

from collections.abc import Hashable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.categories import tidy_label
from sktopic._text.tables import as_pandas

NO_TAG = -1


def encode_tags(
    tags: Any, n_documents: int, known: list[Hashable]
) -> tuple[NDArray[np.int32], list[Hashable]]:
    """Return a row of tag numbers for each document, and ``known`` plus the new tags.

    Rows are padded with ``NO_TAG``, which also stands for a missing value.
    """
    if tags is None:
        return np.empty((n_documents, 0), dtype=np.int32), known
    rows = read_tags(tags, n_documents)
    new = {tag for row in rows for tag in row}.difference(known)
    names = known + sorted(new, key=lambda tag: (isinstance(tag, str), tag))
    number = {tag: index for index, tag in enumerate(names)}
    table = np.full((n_documents, max(map(len, rows))), NO_TAG, dtype=np.int32)
    for numbers, row in zip(table, rows, strict=True):
        numbers[: len(row)] = sorted(number[tag] for tag in row)
    return table, names


def read_tags(tags: Any, n_documents: int) -> list[set[Any]]:
    """Return each document's set of tags, given as one, several or a missing value."""
    tags = as_pandas(tags)
    if not pd.api.types.is_list_like(tags) or isinstance(tags, Mapping | Set):
        raise ValueError(
            f"tags is of type {type(tags).__name__}. Pass a list with a tag, or a list "
            "of tags, for each document."
        )
    rows = list(tags.to_numpy(object) if isinstance(tags, pd.DataFrame) else tags)
    if len(rows) != n_documents:
        raise ValueError(
            f"There are {n_documents} documents, but tags has {len(rows)} entries. "
            "Pass one for each document, in order, and None where it has no tag."
        )
    return [_as_set(row, position) for position, row in enumerate(rows)]


def _as_set(entry: Any, position: int) -> set[Any]:
    tags = list(entry) if pd.api.types.is_list_like(entry) else [entry]
    if not all(map(pd.api.types.is_scalar, tags)):
        raise ValueError(
            f"The tags at position {position} are {entry!r}. Pass strings or numbers."
        )
    plain = (tidy_label(t.item() if isinstance(t, np.generic) else t) for t in tags)
    return set(filter(pd.notna, plain))
