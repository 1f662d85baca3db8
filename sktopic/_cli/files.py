"""Read a file or a folder as a table in which every cell is text."""

import gzip
import json
import warnings
import zlib
from argparse import Namespace
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from sktopic._cli.delimited import Delimited
from sktopic._cli.header import Rows, as_table, find_header
from sktopic._text.cleaning import encodable
from sktopic._utils.extras import import_extra

_TEXT_FILES = ".txt", ".md", ".text"
_PARQUET = ".parquet", ".pq"


def is_folder_of_texts(path: Path) -> bool:
    """Tell a folder of text files from a file, and from a Parquet table in parts."""
    return path.is_dir() and path.suffix.lower() not in _PARQUET


def read_table(path: Path, options: Namespace) -> pd.DataFrame:
    """Return the rows in order. An empty cell is an empty string."""
    if not path.exists():
        raise ValueError(f"There is no file or folder {path}. Check its name.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if is_folder_of_texts(path):
        table = _read_folder(path, options.encoding)
    elif suffix in (".csv", ".tsv", ".tab", ".txt"):
        file = Delimited(
            read_text(path, options.encoding),
            options.separator,
            options.skip_rows,
            plain_quotes=options.plain_quotes,
        )
        top = find_header(file.rows, options.skip_rows, options.header_rows)
        if top is not None:
            file.check(top, trust=options.trust_rows)
        table = as_table(file.rows, top, options.header_rows)
    elif suffix in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        rows = _read_workbook(path, options.sheet)
        top = find_header(rows, options.skip_rows, options.header_rows)
        table = as_table(rows, top, options.header_rows)
    elif suffix in (".jsonl", ".ndjson"):
        table = _read_json_lines(path, options.encoding)
    elif suffix in _PARQUET:
        table = _read_parquet(path)
    else:
        raise ValueError(
            f"Cannot tell from its name what {path} is. Pass a .csv, .tsv, .xlsx, "
            ".parquet or .jsonl file, or a folder of .txt files."
        )
    if table.empty:
        raise ValueError(f"{path} has no rows below a header. Pass a table of texts.")
    return table


def read_text(path: Path, encoding: str) -> str:
    """Return a file's text, without a byte-order mark and with Unix line ends."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    remedy = (
        "Pass its encoding: usually --encoding cp1252 for a Western file from Windows, "
        'or --encoding utf-16 for "Unicode text". Or save it again as UTF-8.'
    )
    try:
        with opener(path, "rt", encoding=encoding) as file:
            text: str = file.read().removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(f"{path} is not {encoding} text. {remedy}") from error
    except LookupError as error:
        raise ValueError(f"There is no encoding {encoding!r}. {remedy}") from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is no whole gzip file. Get it again.") from error
    if "\0" in text[:4]:
        raise ValueError(f"{path} is not {encoding} text. {remedy}")
    return text


def _read_workbook(path: Path, sheet: str | None) -> Rows:
    import python_calamine

    try:
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            names = workbook.sheet_names
            if sheet not in [None, *names]:
                raise ValueError(f"{path} has no sheet {sheet!r}. Choose from {names}.")
            chosen = workbook.get_sheet_by_name(sheet or names[0])
            cells = chosen.to_python(skip_empty_area=False)
    except python_calamine.CalamineError as error:
        raise ValueError(
            f"Cannot read {path} as a workbook ({error}). Save it again, without a "
            "password, or as CSV."
        ) from error
    if sheet is None and len(names) > 1:
        warnings.warn(
            f"Only the sheet {names[0]!r} is read. --sheet chooses from {names}.",
            stacklevel=1,
        )
    # A group's name often stands once, in a cell that is merged down its rows.
    for (top, left), (bottom, right) in chosen.merged_cell_ranges or ():
        if left == right and cells and left < len(cells[0]):
            for row in cells[top + 1 : bottom + 1]:
                row[left] = cells[top][left]
    return [list(map(_as_text, row)) for row in cells]


def _read_json_lines(path: Path, encoding: str) -> pd.DataFrame:
    records = []
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        try:
            if line.strip():
                records.append(_flat(json.loads(line)))
        except (AttributeError, RecursionError, ValueError) as error:
            raise ValueError(
                f"Line {number} of {path} is no JSON object. Each line must be one, "
                'such as {"text": "..."}.'
            ) from error
    return pd.DataFrame(records, dtype=object).fillna("")


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """Return a record's cells, with nested ones under names such as "review.text"."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        name = prefix + encodable(key)
        is_nested = isinstance(value, dict)
        cells |= _flat(value, f"{name}.") if is_nested else {name: _as_text(value)}
    return cells


def _read_parquet(path: Path) -> pd.DataFrame:
    parquet = import_extra("pyarrow.parquet", "parquet")
    try:
        columns = parquet.read_table(path).to_pydict()
    except (OSError, ValueError) as error:
        raise ValueError(
            f"{path} is no whole Parquet file. Export it again."
        ) from error
    cells = {name: list(map(_as_text, values)) for name, values in columns.items()}
    return pd.DataFrame(cells, dtype=object)


def _read_folder(folder: Path, encoding: str) -> pd.DataFrame:
    names = [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]
    names = sorted(n for n in names if not any(p.startswith(".") for p in n.parts))
    others = [name for name in names if name.suffix.lower() not in ("", *_TEXT_FILES)]
    if len(others) == len(names):
        raise ValueError(
            f"{folder} holds no .txt or .md file. Pass a file or another folder."
        )
    if others:
        warnings.warn(
            f"Only .txt and .md files are read, which leaves out {len(others)}, such "
            f"as {others[0]}.",
            stacklevel=1,
        )
    rows = [
        (name.as_posix(), name.parent.as_posix(), read_text(folder / name, encoding))
        for name in sorted({*names} - {*others})
    ]
    table = pd.DataFrame(rows, columns=["file", "folder", "text"], dtype=object)
    return table.map(encodable).astype(object)


def _as_text(value: Any) -> str:
    """Return a cell as a spreadsheet would show it."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return encodable(text)
