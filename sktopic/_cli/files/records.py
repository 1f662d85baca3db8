"""Read the formats that name their own columns: JSON, Parquet, SPSS and Stata."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from sktopic._cli.files.cells import ALIASES, as_text
from sktopic._text.cleaning import encodable
from sktopic._utils.extras import import_extra


def read_json(path: Path, text: str) -> pd.DataFrame:
    """Return the objects of a list, or of the lines."""
    is_list = text.lstrip().startswith("[")
    records: list[dict[str, str]] = []
    for number, line in enumerate([text] if is_list else text.split("\n"), 1):
        try:
            if line.strip():
                found = json.loads(line)
                records += map(_flat, found if is_list else [found])
        except (AttributeError, RecursionError, ValueError) as error:
            raise ValueError(
                f"Line {number + getattr(error, 'lineno', 1) - 1} of {path} is no JSON "
                'object. Write one such as {"text": "..."} on each line, or a list of '
                "them."
            ) from error
    return pd.DataFrame(records, dtype=object).fillna("")


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """Return a record's cells, with nested ones under names such as "review.text"."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        name = prefix + encodable(key)
        is_nested = isinstance(value, dict)
        cells |= _flat(value, f"{name}.") if is_nested else {name: as_text(value)}
    return cells


def read_parquet(path: Path) -> pd.DataFrame:
    """Return a file, or a folder of its parts."""
    arrow = import_extra("pyarrow", "parquet")
    # Left to itself, Arrow takes the folder zip=007 for a number.
    folders = (part.name for part in path.rglob("*=*") if part.is_dir())
    keys = {name.partition("=")[0]: arrow.string() for name in folders}
    parts = import_extra("pyarrow.dataset", "parquet").partitioning(
        arrow.schema(keys), flavor="hive"
    )
    try:
        table = pd.read_parquet(
            path, "pyarrow", dtype_backend="numpy_nullable", partitioning=parts
        )
    except (OSError, ValueError) as error:
        raise ValueError(
            f"{path} is no whole Parquet file. Export it again."
        ) from error
    is_named = any(name not in (None, *table) for name in table.index.names)
    return _as_texts(table.reset_index(drop=not is_named, allow_duplicates=True))


def read_labelled(path: Path) -> pd.DataFrame:
    """Return an SPSS or Stata file, with each code replaced by its label."""
    readstat = import_extra("pyreadstat", "spss")
    is_stata = path.suffix.lower() == ".dta"
    read = readstat.read_dta if is_stata else readstat.read_sav
    try:
        table, about = read(path, apply_value_formats=True, formats_as_category=False)
    except (readstat.ReadstatError, readstat.PyreadstatError, UnicodeError) as error:
        raise ValueError(
            f"Cannot read {path} as {'a Stata' if is_stata else 'an SPSS'} file "
            f"({error}). Save it again, without a password, or as CSV."
        ) from error
    table = _as_texts(table)
    table.attrs[ALIASES] = [[label] if label else [] for label in about.column_labels]
    return table


def _as_texts(table: pd.DataFrame) -> pd.DataFrame:
    cells = {str(name): _texts(column.tolist()) for name, column in table.items()}
    return pd.DataFrame(cells, dtype=object)


def _texts(values: list[Any]) -> list[str]:
    """Return a column as text. Bytes that are no text, such as ids, become hex."""
    with suppress(UnicodeError):
        texts = [as_text(v.decode() if isinstance(v, bytes) else v) for v in values]
        if not any(isinstance(v, bytes) and b"\0" in v for v in values):
            return texts
    return [v.hex() if isinstance(v, bytes) else as_text(v) for v in values]
