"""Read corpora from disk."""

import gzip
import re
import zlib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from sklearn.utils import Bunch

_PARTITIONS = ("train", "val", "test")
_QUOTED_FIELD = re.compile(r'(?<![^\t])"((?:[^"\t]|"")*+)"(?![^\t])')
_OTHER_SEPARATOR = re.compile(r"[,;|] ?\"?(train|val|test)\"?([,;|]|$)")


def load_octis_corpus(path: str | PathLike[str]) -> Bunch:
    """Read a corpus in the layout of OCTIS.

    ``corpus.tsv`` has one document on each line, in UTF-8, without a header: the text,
    then optionally a tab and "train", "val" or "test", then optionally a tab and a
    label. Further columns are ignored. Quotes are text, unless all of them are as a
    CSV writer puts them. ``vocabulary.txt`` is optional and has one word on each line.
    Either file may be gzipped, with ``.gz`` added to its name.

    Parameters
    ----------
    path : str or path
        The folder, or the corpus file in it.

    Returns
    -------
    corpus : Bunch
        ``data`` is the list of texts, in the file's order. ``partition`` and
        ``target`` are arrays of strings, and ``vocabulary`` is a list; each is None if
        the files lack it.

    Examples
    --------
    >>> from sktopic.datasets import load_octis_corpus
    >>> corpus = load_octis_corpus("corpora/m10")  # doctest: +SKIP
    """
    path = Path(path).expanduser()
    file = path if path.is_file() else find_file(path, "corpus.tsv")
    if file is None:
        raise FileNotFoundError(
            f"Found neither corpus.tsv nor corpus.tsv.gz at {path}. Pass the folder "
            "that holds one, or the file."
        )
    vocabulary = None
    if word_file := find_file(file.parent, "vocabulary.txt"):
        vocabulary = [line.strip() for line in read_lines(word_file) if line.strip()]
    return make_corpus(*_read_columns(file), vocabulary=vocabulary)


def make_corpus(
    texts: Sequence[str],
    partition: Sequence[str] | None = None,
    target: Sequence[str] | None = None,
    *,
    vocabulary: list[str] | None = None,
) -> Bunch:
    """Put a corpus in the form that every loader returns."""
    return Bunch(
        data=list(texts),
        partition=None if partition is None else np.array(partition),
        target=None if target is None else np.array(target),
        vocabulary=vocabulary,
    )


def find_file(folder: Path, name: str) -> Path | None:
    """Return the plain or the gzipped file of that name, if there is one."""
    return next(filter(Path.is_file, (folder / name, folder / f"{name}.gz")), None)


def read_lines(file: Path) -> list[str]:
    """Return the lines of a UTF-8 file, plain or gzipped."""
    opener = gzip.open if file.suffix == ".gz" else open
    try:
        with opener(file, "rt", encoding="utf-8-sig") as lines:
            return [line.removesuffix("\n") for line in lines]
    except UnicodeDecodeError as error:
        raise ValueError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{file} is not a whole gzip file. Copy it again.") from error


def _read_columns(file: Path) -> list[list[str]]:
    lines = read_lines(file)
    rows = {
        n: line.split("\t") for n, line in enumerate(_unquote(lines), 1) if line.strip()
    }
    if not rows:
        raise ValueError(f"{file} holds no documents. Put one on each line.")
    # Spreadsheets add empty columns, which do not count.
    width = max(line.rstrip().count("\t") for line in lines) + 1
    if width == 1:
        if all(_OTHER_SEPARATOR.search(row[0]) for row in list(rows.values())[-5:]):
            raise ValueError(
                f"The columns of {file} are not separated by tabs. Save it as "
                "tab-separated text."
            )
        # Here a blank line is an empty document, and must keep its place.
        return [[rows.get(n, [""])[0].strip() for n in range(1, max(rows) + 1)]]
    columns: list[list[str]] = [[], [], []]
    for number, row in rows.items():
        text, partition, label, *_ = (field.strip() for field in [*row, "", ""])
        if partition.lower() not in _PARTITIONS:
            raise ValueError(
                f"Line {number} of {file} has {partition[:40]!r} in its second column, "
                "where 'train', 'val' or 'test' belongs. Put the text first, and "
                "remove any header, and tabs and line breaks within texts."
            )
        for column, field in zip(
            columns, (text, partition.lower(), label), strict=True
        ):
            column.append(field)
    return columns[:width]


def _unquote(lines: list[str]) -> list[str]:
    """Undo the quoting of pandas and spreadsheets, unless some quote is not theirs."""
    if any('"' in _QUOTED_FIELD.sub("", line) for line in lines):
        return lines
    return [
        _QUOTED_FIELD.sub(lambda m: m[1].replace('""', '"'), line) for line in lines
    ]
