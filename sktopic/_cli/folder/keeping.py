"""Replace a folder's results, and lose nothing that a person has put into them."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest
from itertools import count
from pathlib import Path

from sktopic._cli.folder.codebook import Codebook
from sktopic._cli.messages import tell
from sktopic._cli.results import (
    CODEBOOK,
    DOCUMENTS,
    EDITED,
    RESULTS,
    TOPICS,
    UNCORRECTED,
    WORKBOOK,
    writing,
)
from sktopic._utils.files import write_atomically

_TABLES = WORKBOOK, TOPICS, DOCUMENTS
_SPREADSHEETS = ".xlsx", ".xlsm", ".xls", ".ods", ".numbers"
#: What Excel and LibreOffice put beside a file that they have open.
_LOCKS = f"~${WORKBOOK}", f".~lock.{WORKBOOK}#"


def digests(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each table that people may edit."""
    return {
        name: _digest(folder / name) for name in _TABLES if (folder / name).exists()
    }


def changed_tables(folder: Path, codebook: Codebook) -> list[str]:
    """Return the tables that someone has saved since they were written."""
    return [n for n, own in digests(folder).items() if own != codebook.written.get(n)]


def tell_of_unread_edits(folder: Path) -> None:
    """Say if the workbook is still open, or seems to be saved under another name."""
    written = (folder / CODEBOOK).stat().st_mtime
    for path in sorted(folder.glob("[!.~]*")):
        is_other = path.suffix.lower() in _SPREADSHEETS and path.name != WORKBOOK
        if is_other and "topics" in path.name and path.stat().st_mtime > written:
            tell(f"Note: {path} is not read. If it has edits, save it as {WORKBOOK}.")
    if any((folder / name).exists() for name in _LOCKS):
        tell(
            f"Note: {folder / WORKBOOK} seems to be open, and only saved edits are "
            "read. If you save it again, the next update takes those in too."
        )


@contextmanager
def starting(folder: Path, source: Path, *, force: bool) -> Iterator[Path]:
    """Yield a place for new results, which never replace a person's codebook."""
    with writing(folder, RESULTS, source, force=force) as draft:
        _refuse_if_edited(folder)
        yield draft
        if codebook := _refuse_if_edited(folder):
            _keep_copies(folder, changed_tables(folder, codebook))
        stale = {*RESULTS, UNCORRECTED} - {path.name for path in draft.iterdir()}
    for name in stale if codebook else ():
        (folder / name).unlink(missing_ok=True)


@contextmanager
def revising(folder: Path) -> Iterator[Path]:
    """Yield a place for the same results, and keep a copy of each edited table."""
    with writing(folder, (), folder, force=True, remedy="update a copy") as draft:
        codebook, before = Codebook.load(folder), digests(folder)
        yield draft
        if digests(folder) != before:
            raise ValueError(
                f"A table in {folder} was saved during the update, so nothing is "
                "replaced. Run update again."
            )
        _keep_copies(folder, changed_tables(folder, codebook))


def _refuse_if_edited(folder: Path) -> Codebook | None:
    """Return the codebook of earlier results, if there is one and it is untouched."""
    codebook = Codebook.load(folder) if (folder / CODEBOOK).exists() else None
    is_saved = WORKBOOK in changed_tables(folder, codebook or Codebook())
    if is_saved or (codebook and codebook.is_edited):
        raise ValueError(
            f"{folder / WORKBOOK} holds a person's edits, which --force never "
            f"replaces. sktopic update {folder} takes them in. To start afresh, name "
            "another folder with --out, or delete that one."
        )
    return codebook


def _keep_copies(folder: Path, names: list[str]) -> None:
    """Copy files to ``edited``: they can hold formulas, colours and further sheets."""
    for path in (folder / name for name in names):
        (folder / EDITED).mkdir(exist_ok=True)
        copies = (folder / EDITED / f"{path.stem}-{n}{path.suffix}" for n in count(1))
        digest = _digest(path)
        copy = next(c for c in copies if not c.exists() or _digest(c) == digest)
        write_atomically(copy, path.read_bytes())
        copy.chmod(path.stat().st_mode)
        tell(f"{path.name}, as it was saved, is kept as {copy}.")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
