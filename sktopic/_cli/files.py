"""Read a file or a folder as a table in which every cell is text."""

import csv
import gzip
import json
import warnings
import zlib
from argparse import Namespace
from collections import Counter
from datetime import datetime
from io import StringIO
from itertools import count, islice
from pathlib import Path
from typing import Any

import pandas as pd

from sktopic._cli.header import Rows, as_table
from sktopic._text.cleaning import encodable
from sktopic._utils.extras import import_extra

_SEPARATORS = ",;\t|"
#: How many rows decide the separator, and the share of them that must agree.
_SAMPLE, _AGREEMENT = 200, 0.8
_TEXT_FILES = ".txt", ".md", ".text"
_LONGEST_CELL = 2**31 - 1
#: If stray quotation marks join a larger share of the rows, the file is refused.
_TOLERATED = 0.001


def read_table(path: Path, options: Namespace) -> pd.DataFrame:
    """Return the rows in order. An empty cell is an empty string."""
    if not path.exists():
        raise ValueError(f"There is no file or folder {path}. Check its name.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.is_dir():
        table = _read_folder(path, options.encoding)
    elif suffix in (".csv", ".tsv", ".tab", ".txt"):
        table = as_table(_read_delimited(path, options), options.skip_rows)
    elif suffix in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        table = as_table(_read_workbook(path, options.sheet), options.skip_rows)
    elif suffix in (".jsonl", ".ndjson"):
        table = _read_json_lines(path, options.encoding)
    elif suffix in (".parquet", ".pq"):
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
        'or --encoding utf-16 for "Unicode text".'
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


def _read_delimited(path: Path, options: Namespace) -> Rows:
    text = read_text(path, options.encoding)
    csv.field_size_limit(_LONGEST_CELL)
    quoting: Any = csv.QUOTE_NONE if options.plain_quotes else csv.QUOTE_MINIMAL

    def reader(separator: str, *, strict: bool = False) -> Any:
        return csv.reader(
            StringIO(text), delimiter=separator, quoting=quoting, strict=strict
        )

    def regularity(separator: str) -> tuple[float, int]:
        rows = islice(reader(separator), options.skip_rows, None)
        return _regularity([len(row) for row in islice(filter(None, rows), _SAMPLE)])

    separator = options.separator or max(_SEPARATORS, key=regularity)
    _check_quotes(reader(separator, strict=True), path)
    return list(reader(separator))


def _check_quotes(strict_reader: Any, path: Path) -> None:
    """Report stray quotation marks, each of which joins rows until the next one."""
    strays, n_joined = [], 0
    for row in count(1):
        start = strict_reader.line_num
        try:
            next(strict_reader)
        except StopIteration:
            break
        except csv.Error:
            strays.append(row)
            n_joined += strict_reader.line_num - start - 1
    if not strays:
        return
    more = f", as do {len(strays) - 1} more" if strays[1:] else ""
    effect = f"So {n_joined} later lines run into it" if n_joined else "It is dropped"
    message = (
        f"Row {strays[0]} of {path} has a quotation mark that encloses no cell{more}. "
        f"{effect}. Correct it, or pass --plain-quotes if the file's quotation marks "
        "are all part of the text."
    )
    if n_joined > _TOLERATED * row:
        raise ValueError(message)
    warnings.warn(message, stacklevel=1)


def _regularity(widths: list[int]) -> tuple[float, int]:
    """Score a separator by the numbers of cells into which it cuts the first rows."""
    cut = Counter(width for width in widths if width > 1)
    ((usual, n_rows),) = cut.most_common(1) or [(1, 0)]
    if n_rows and (n_rows >= _AGREEMENT * len(widths) or widths[0] > 1):
        return n_rows / len(widths), usual
    # This is a single column, which the separator must leave whole.
    return 0, -cut.total()


def _read_workbook(path: Path, sheet: str | None) -> Rows:
    import python_calamine

    try:
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            names = workbook.sheet_names
            if sheet not in [None, *names]:
                raise ValueError(f"{path} has no sheet {sheet!r}. Choose from {names}.")
            cells = workbook.get_sheet_by_name(sheet or names[0]).to_python(False)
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
    return [list(map(_as_text, row)) for row in cells]


def _read_json_lines(path: Path, encoding: str) -> pd.DataFrame:
    records = []
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else {}
            cells = {encodable(key): _as_text(value) for key, value in record.items()}
        except (AttributeError, RecursionError, ValueError) as error:
            raise ValueError(
                f"Line {number} of {path} is no JSON object. Each line must be one, "
                'such as {"text": "..."}.'
            ) from error
        records += [cells] * bool(line.strip())
    return pd.DataFrame(records, dtype=object).fillna("")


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
