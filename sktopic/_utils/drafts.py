"""Replace several files of a folder at once, so that no kill leaves a mix of them.

A draft is a hidden folder beside the results. It holds them in ``new``, and while they
are replaced their forerunners in ``old``. A rename replaces only one file, so all of
them first become links through ``current``, which one rename then turns from ``old``
to ``new``. Without symbolic links, as on Windows, they are renamed one by one, and the
next run undoes what a killed one began.
"""

import filecmp
import math
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

_PREFIX = ".sktopic-draft-"
#: Some file systems round their times by this many seconds.
_SLACK = 2


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Yield a place for files, which replace those in ``folder`` if all goes well."""
    clear_drafts(folder)
    draft = folder / f"{_PREFIX}{uuid4().hex[:12]}"
    with _holding(draft, wait=True):
        # Not by tempfile, whose private permissions Windows would give the results.
        (draft / "new").mkdir(parents=True)
        yield draft / "new"
        _publish(draft)


def clear_drafts(folder: Path) -> None:
    """Remove what killed runs have left. A run that is alive holds its lock."""
    for draft in {path.with_suffix("") for path in folder.glob(f"{_PREFIX}*")}:
        with suppress(OSError), _holding(draft, wait=False):
            pass


@contextmanager
def _holding(draft: Path, *, wait: bool) -> Iterator[None]:
    """Lock a draft, and at the end leave whole results in its place."""
    file = draft.with_suffix(".lock")
    lock = FileLock(file, blocking=wait).acquire()
    try:
        with lock:
            try:
                yield
            finally:
                _settle(draft)
    finally:
        with suppress(OSError):
            file.unlink()


def _publish(draft: Path) -> None:
    folder, names = draft.parent, _names(draft)
    earlier = [name for name in names if (folder / name).exists()]
    for name in names:
        with (draft / "new" / name).open("r+b") as file:
            os.fsync(file.fileno())
        if name in earlier:
            shutil.copymode(folder / name, draft / "new" / name)
    if len(names) > 1:
        (draft / "saving").mkdir()
        for name in earlier:
            _duplicate((folder / name).resolve(), draft / "saving" / name)
        (draft / "saving").rename(draft / "old")
        with suppress(OSError):
            _link(draft, draft / "current", Path("old"), is_folder=True)
            for name in names:
                _link(draft, folder / name, Path(draft.name, "current", name))
            _link(draft, draft / "current", Path("new"), is_folder=True)
    _install(draft, draft / "new")
    _forget_old(draft)


def _settle(draft: Path) -> None:
    """Finish or undo a replacement that was begun, and remove the draft."""
    if (draft / "old").exists():
        current = draft / "current"
        since = (draft / "old").stat().st_mtime
        _install(draft, current if current.exists() else draft / "old", since)
        _forget_old(draft)
    shutil.rmtree(draft, ignore_errors=True)


def _install(draft: Path, source: Path, since: float = math.inf) -> None:
    """Give the folder the files of ``source``. It can be done again after a kill.

    A file that someone has saved ``since`` the replacement began stays as it is.
    """
    for name in _names(draft):
        file, target = source / name, draft.parent / name
        is_own = target.is_file() and not target.is_symlink()
        if is_own and since + _SLACK < target.stat().st_mtime <= time.time() + _SLACK:
            continue
        if not file.exists():
            target.unlink(missing_ok=True)
        # A file that is open in Excel cannot be replaced, not even by its own copy.
        elif target.is_symlink() or not (
            target.exists() and filecmp.cmp(file, target, shallow=False)
        ):
            _duplicate(file, spare := draft / uuid4().hex)
            spare.replace(target)


def _forget_old(draft: Path) -> None:
    with suppress(FileNotFoundError):
        (draft / "old").rename(draft / "done")


def _names(draft: Path) -> list[str]:
    return sorted(path.name for path in (draft / "new").iterdir())


def _link(draft: Path, link: Path, target: Path, *, is_folder: bool = False) -> None:
    (spare := draft / uuid4().hex).symlink_to(target, is_folder)
    spare.replace(link)


def _duplicate(file: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(file)
    except OSError:  # Memory sticks and some network drives have no hard links.
        shutil.copy2(file, copy)
