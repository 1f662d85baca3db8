"""Write all results or none, and replace nothing unasked."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sktopic._utils.drafts import clear_drafts, drafting

MODEL_FILE = "model.safetensors"
REPORT, TOPICS, DOCUMENTS = "report.html", "topics.csv", "documents.csv"
WORKBOOK, CODEBOOK, DATA = "topics.xlsx", "codebook.json", "data.safetensors"
RESULTS = REPORT, TOPICS, DOCUMENTS, MODEL_FILE, WORKBOOK, CODEBOOK, DATA
#: The model before it learned from corrections, and the folder for edited tables.
UNCORRECTED, EDITED = "uncorrected.safetensors", "edited"


@contextmanager
def writing(
    folder: Path,
    names: Sequence[str],
    source: Path,
    *,
    force: bool,
    remedy: str = "choose another --out",
) -> Iterator[Path]:
    """Yield a place for the files, and move them to ``folder`` if all goes well."""
    clear_drafts(folder)
    _clear_unlocked_drafts(folder)
    _check(folder, names, source, force=force)
    with ExitStack() as stack:
        for path in reversed((folder, *folder.parents)):
            if not path.exists():
                stack.callback(_remove_if_empty, path)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            draft = stack.enter_context(drafting(folder))
        except OSError as error:
            raise ValueError(
                f"Cannot write to {folder}: {error.strerror}. Allow it, or {remedy}."
            ) from error
        yield draft
        _check(folder, names, source, force=force)  # Another run may have been faster.
        try:
            stack.close()
        except OSError as error:
            raise ValueError(
                f"Cannot replace {error.filename2 or folder}: {error.strerror}. Close "
                f"it if it is open, or {remedy}. No result is lost."
            ) from error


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


def _clear_unlocked_drafts(folder: Path) -> None:
    """Remove the drafts that earlier releases left, unless they hold anything else."""
    for draft in folder.glob(".draft-" + "[a-z0-9_]" * 8):
        with suppress(OSError):
            if {path.name for path in draft.iterdir()} <= {*RESULTS}:
                shutil.rmtree(draft)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
