"""Choose the reader of a file by its name, and say how the file was read."""

import re
from argparse import Namespace
from pathlib import Path

import pandas as pd

from sktopic._cli.files import records
from sktopic._cli.files.decoding import read_text
from sktopic._cli.files.delimited import Delimited
from sktopic._cli.files.folders import read_folder
from sktopic._cli.files.layout import Layout
from sktopic._cli.files.workbooks import read_sheet
from sktopic._cli.messages import tell

_PARQUET = ".parquet", ".pq"


def is_folder_of_texts(path: Path) -> bool:
    """Tell a folder of documents from a file, and from a Parquet table in parts."""
    return path.is_dir() and path.suffix.lower() not in _PARQUET


def read_table(path: Path, options: Namespace) -> pd.DataFrame:
    """Return the rows in order. An empty cell is an empty string."""
    if not path.exists():
        raise ValueError(f"There is no file or folder {path}. Check its name.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    encoding, layout = "", None
    if is_folder_of_texts(path):
        table, encodings = read_folder(path, options.encoding)
        encoding = " and ".join(encodings)
    elif suffix in (".csv", ".tsv", ".tab", ".txt"):
        text, encoding = _decode(path, options.encoding)
        file = Delimited(
            text,
            options.separator,
            options.skip_rows,
            plain_quotes=options.plain_quotes,
        )
        layout = Layout(file.rows, options)
        file.check(layout, trust=options.trust_rows)
        table = layout.table()
    elif suffix in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        layout = Layout(read_sheet(path, options.sheet), options)
        table = layout.table()
    elif suffix in (".jsonl", ".ndjson", ".json"):
        text, encoding = _decode(path, options.encoding)
        table = records.read_json(path, text)
    elif suffix in _PARQUET:
        table = records.read_parquet(path)
    elif suffix in (".sav", ".zsav", ".dta"):
        table = records.read_labelled(path)
    else:
        raise ValueError(
            f"Cannot tell from its name what {path} is. Pass a .csv, .tsv, .xlsx, "
            ".parquet, .jsonl, .sav or .dta file, or a folder of text, PDF or Word "
            "files."
        )
    if table.empty:
        raise ValueError(f"{path} has no rows below a header. Pass a table of texts.")
    said = [f"Read as {encoding}."] if encoding else []
    if layout and layout.skipped:
        said.append(f"Skipped {'; '.join(layout.skipped)}.")
        said.append("--header-rows and --trust-rows keep such rows.")
    if said:
        tell(" ".join(said))
    return table


def _decode(path: Path, encoding: str | None) -> tuple[str, str]:
    """Return the text and its encoding, with a word by which to check a guess."""
    text, name = read_text(path, encoding)
    if not name.upper().startswith("UTF") and (sign := re.search(r"[^\0-\x7f]", text)):
        word = re.search(
            r"\w*[^\0-\x7f]\w*", text[max(sign.start() - 12, 0) : sign.end() + 12]
        )
        name += f" (if {(word or sign)[0]!r} is misspelt, pass --encoding)"
    return text, name
