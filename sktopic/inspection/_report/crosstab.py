"""A table of the themes' shares, with a column for each group or period."""

from collections import defaultdict
from typing import Any

import pandas as pd

Records = list[dict[str, Any]]


class Crosstab:
    """Takes the rows of ``Sizes.by_group``, each with a ``label`` and a ``query``."""

    def __init__(self, cells: pd.DataFrame, title: str) -> None:
        self.title = title
        #: Of each column, its first cell.
        self.columns: Records = cells.drop_duplicates("group").to_dict("records")
        #: The top of the scale of shades, which a tiny group must not set.
        self.largest = cells["share"][~cells["thin"]].to_numpy().max(initial=0.01)
        self.rows = split_records(cells, "theme")


def split_records(table: pd.DataFrame, column: str) -> dict[Any, Records]:
    """Return the rows by their value in a column. A query for each would be slow."""
    records = defaultdict(list)
    for record in table.to_dict("records"):
        records[record[column]].append(record)
    return records
