"""Write all results or none, with tables that are safe in a spreadsheet."""

import csv
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pandas as pd

#: What a spreadsheet would run as a formula. Negative numbers stay numbers.
_FORMULA = re.compile(r"\s*[=+@]|\s*-(?!\d+([.,]\d+)?$)")
_LONGEST_CELL = 32_767


@contextmanager
def drafting(
    folder: Path, names: Sequence[str], source: Path, *, force: bool
) -> Iterator[Path]:
    """Yield a place for the files, and move them to ``folder`` if all goes well."""
    _check(folder, names, source, force=force)
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(prefix=".draft-", dir=folder))
    except OSError as error:
        raise ValueError(
            f"Cannot write to {folder}: {error.strerror}. Choose another --out."
        ) from error
    try:
        yield draft
        _move(draft, folder, names)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        for path in created:
            with suppress(OSError):  # Only an empty folder goes.
                path.rmdir()


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write CSV that a spreadsheet opens as UTF-8, with no text as a formula."""
    safe = table.rename(columns=_defused)
    for place, dtype in enumerate(table.dtypes):
        if dtype.kind == "O":
            safe.isetitem(place, table.iloc[:, place].map(_defused))
            if table.iloc[:, place].map(str).map(len).max() > _LONGEST_CELL:
                warnings.warn(
                    f"Some cells of {table.columns[place]!r} are too long for Excel, "
                    f"which garbles their rows when it opens {path.name}. Import it "
                    "there with Data > From Text/CSV.",
                    stacklevel=1,
                )
    # With quotes, a program that splits at semicolons finds no formula after one.
    safe.to_csv(path, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)


def _defused(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _check(folder: Path, names: Sequence[str], source: Path, *, force: bool) -> None:
    existing = [folder / name for name in names if (folder / name).exists()]
    for path in existing:
        if path.is_dir() or (source.exists() and path.samefile(source)):
            kind = "a folder" if path.is_dir() else "the input"
            raise ValueError(f"{path} is {kind}. Name another folder with --out.")
    if existing and not force:
        raise ValueError(
            f"{existing[0]} exists already. Pass --force to replace it, or name "
            "another folder with --out."
        )


def _move(draft: Path, folder: Path, names: Sequence[str]) -> None:
    """Replace the files. If one fails, as an open one does on Windows, undo all."""
    with ExitStack() as undo:
        try:
            for name in names:
                target, earlier = folder / name, draft / f"earlier-{name}"
                if target.exists():
                    shutil.copymode(target, draft / name)
                    target.replace(earlier)
                    undo.callback(earlier.replace, target)
                (draft / name).replace(target)
                undo.callback(target.unlink)
        except OSError as error:
            raise ValueError(
                f"Cannot replace {target}: {error.strerror}. Close it if it is open, "
                "or choose another --out. The earlier results are unchanged."
            ) from error
        undo.pop_all()
