"""Find a corpus under ``SKTOPIC_DATA``, or download, verify and cache it."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import TypeAlias

from sklearn.datasets import fetch_file, get_data_home
from sklearn.utils import Bunch

from sktopic.datasets._loaders import find_file, load_octis_corpus

DataHome: TypeAlias = str | os.PathLike[str] | None

_BASE_URL = "https://raw.githubusercontent.com/"


@dataclass(frozen=True)
class Source:
    """Where a corpus is published, and how to tell that it came whole."""

    #: Its folder, in the cache and under ``SKTOPIC_DATA``.
    name: str
    prefix: str
    #: Each file's path after the prefix, and its SHA-256 where that is known.
    files: dict[str, str | None]
    n_documents: int
    read: Callable[[Path], Bunch] = load_octis_corpus
    #: The file under ``SKTOPIC_DATA`` that stands in for it, if not a ``corpus.tsv``.
    local: str | None = None


def find_local(folder: str, name: str) -> Path | None:
    """Return a file in a folder under ``SKTOPIC_DATA``, if it is there."""
    root = os.environ.get("SKTOPIC_DATA")
    return find_file(Path(root).expanduser() / folder, name) if root else None


def load_local(name: str) -> Bunch | None:
    """Return the corpus of that name under ``SKTOPIC_DATA``, if it is there."""
    file = find_local(name, "corpus.tsv")
    return load_octis_corpus(file) if file else None


def fetch(source: Source, data_home: DataHome, download_if_missing: bool) -> Bunch:
    """Return the corpus from ``SKTOPIC_DATA``, the cache or the web, in that order."""
    if local := load_local(source.name):
        return local
    folder = Path(get_data_home(data_home)) / "sktopic" / source.name
    if not download_if_missing and not all(
        _is_cached(folder / path, sha256) for path, sha256 in source.files.items()
    ):
        raise OSError(
            f"The corpus {source.name} is missing or damaged in {folder}. Pass "
            "download_if_missing=True."
        )
    for path, sha256 in source.files.items():
        _download(source, path, sha256, folder / path)
    try:
        corpus = source.read(folder)
        if len(corpus.data) != source.n_documents:
            raise ValueError(
                f"it has {len(corpus.data)} documents, not {source.n_documents}."
            )
    except ValueError as error:
        for path in source.files:
            (folder / path).unlink()
        raise OSError(
            f"The download of {source.name} is damaged and was discarded, so try "
            f"again: {error}"
        ) from error
    return corpus


def _is_cached(file: Path, sha256: str | None) -> bool:
    return file.is_file() and sha256 in (
        None,
        hashlib.sha256(file.read_bytes()).hexdigest(),
    )


def _download(source: Source, path: str, sha256: str | None, file: Path) -> None:
    url = _BASE_URL + source.prefix + path
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        fetch_file(url, file.parent, file.name, sha256, n_retries=0)
    except (OSError, HTTPException) as error:
        raise OSError(
            f"Could not get {url}: {error}. Try again, or set SKTOPIC_DATA to a folder "
            f"that holds {source.local or source.name + '/corpus.tsv'}."
        ) from error
