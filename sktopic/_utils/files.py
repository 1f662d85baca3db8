"""Write a file whole, or not at all."""

import os
from pathlib import Path

from sktopic._utils.drafts import drafting

AnyPath = str | os.PathLike[str]


def check_target(path: AnyPath) -> Path:
    """Return the file that writing to this path would replace."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise ValueError(f"Cannot write {path}. Name a file in a folder that exists.")
    return target


def write_atomically(path: AnyPath, content: bytes) -> None:
    """Replace a file only once its new content is on the disk."""
    target = check_target(path)
    try:
        with drafting(target.parent) as draft:
            (draft / target.name).write_bytes(content)
    except OSError as error:
        raise OSError(
            error.errno,
            f"Cannot write {path}: {error.strerror}. An earlier file is unchanged. "
            "Make room, or name another folder.",
        ) from error
