"""Embed each text once, although a search fits many clones on it."""

import pickle
import re
import sqlite3
import warnings
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from hashlib import file_digest, sha256
from itertools import filterfalse
from os import PathLike, fspath
from pathlib import Path, PurePosixPath
from threading import RLock
from typing import Any

import joblib
import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from sktopic._embeddings.hub import is_hub_name
from sktopic._embeddings.sentence_encoder import Embedded, encode, load_model
from sktopic._utils.advice import Advice

_MAX_MODELS = 3
_MAX_BYTES = 2**28  # Of vectors, for each model
_BLOCK = 512
HIDDEN = re.compile(r"(?i)(^|/)(\.|__MACOSX/|__pycache__/|thumbs\.db$|desktop\.ini$)")
# What changes a sentence-transformers model's vectors, besides its weights.
_SETTINGS = ("max_seq_length", "truncate_dim", "prompts", "default_prompt_name")


class _CachedModel:
    """An embedding model, loaded when first needed, and its latest vectors."""

    def __init__(
        self, source: Any, version: str, revision: str | None, device: str
    ) -> None:
        self.source, self.version, self.revision = source, version, revision
        self.device = device
        self.recent: OrderedDict[bytes, Embedded] = OrderedDict()

    def stands_for(
        self, source: Any, version: str, revision: str | None, device: str
    ) -> bool:
        same = version == self.version if version else source is self.source
        return same and (revision, device) == (self.revision, self.device)

    @cached_property
    def loaded(self) -> Any:
        """The model that a name or a folder stands for."""
        if self.version != model_version(self.source):
            raise ValueError(
                f"The folder {self.source} no longer holds the embedding model that "
                "fit used. Restore it, or fit again."
            )
        return load_model(self.source, self.device, self.revision)

    @cached_property
    def file_name(self) -> str:
        """A name that other processes give to the same model."""
        version = f"{self.version}@{self.revision}" if self.revision else self.version
        try:
            return f"{joblib.hash(version or self.source)}.sqlite"
        except (pickle.PicklingError, TypeError) as error:
            raise ValueError(
                "memory recognises an embedding_model object by its pickle, and this "
                f"one has none ({error}). Pass a name or a folder, or memory=None."
            ) from error

    def embed(
        self,
        texts: list[str],
        chunk: bool,
        prefix: str,
        disk: sqlite3.Connection | None,
    ) -> list[Embedded]:
        keys = [_key(text, chunk, prefix) for text in texts]
        found = {key: self.recent[key] for key in keys if key in self.recent}
        stored = _read(disk, keys) if disk else {}
        found |= stored
        new = {k: text for k, text in zip(keys, texts, strict=True) if k not in found}
        if new:
            named = isinstance(self.source, str | PathLike)
            embedded = encode(
                self.loaded if named else self.source,
                list(new.values()),
                chunk=chunk,
                prefix=prefix,
            )
            found.update(zip(new, embedded, strict=True))
        if disk:
            _write(disk, {key: found[key] for key in found.keys() - stored})
        for key, entry in found.items():
            self.recent[key] = entry
            self.recent.move_to_end(key)
            # An entry's objects take about 400 bytes besides its vector.
            if len(self.recent) * (entry.vector.nbytes + 400) > _MAX_BYTES:
                self.recent.popitem(last=False)
        return [found[key] for key in keys]


_models: deque[_CachedModel] = deque(maxlen=_MAX_MODELS)
_lock = RLock()


def model_version(source: Any) -> str:
    """Return what changes when a model does, as far as that can be seen."""
    if isinstance(source, str | PathLike):
        if not Path(source).is_dir():
            return fspath(source)
        # Hidden files, such as .DS_Store and .git, change by themselves.
        names = filterfalse(HIDDEN.search, file_names(Path(source)))
        return digest_of_files(Path(source), names)
    if isinstance(source, torch.nn.Module):
        weights = [
            value.cpu().float().numpy() for value in source.state_dict().values()
        ]
        settings = [getattr(source, name, None) for name in _SETTINGS]
        return joblib.hash([repr(source), repr(settings), weights])
    return ""


def file_names(folder: Path) -> list[str]:
    """Return the paths of all files below a folder, in one order on every system."""
    names = [f.relative_to(folder).as_posix() for f in folder.rglob("*") if f.is_file()]
    return sorted(names, key=PurePosixPath)


def digest_of_files(folder: Path, names: Iterable[str]) -> str:
    """Hash the content of these files, in this order."""
    files = (folder / name for name in names)
    return joblib.hash([_digest(f.resolve(), f.stat().st_mtime_ns) for f in files])


@lru_cache(maxsize=256)
def _digest(file: Path, modified: int) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def embed(
    texts: list[str],
    source: Any,
    *,
    version: str,
    chunk: bool,
    device: str,
    memory: Any,
    verbose: bool,
    prefix: str,
    revision: str | None,
) -> NDArray[np.float32]:
    """Return a vector for each text, encoding only those that no cache holds."""
    vectors = np.empty((len(texts), 0), np.float32)
    n_tokens, n_cut = np.zeros((2, len(texts)), int)
    bar = tqdm(desc="Encoding", total=len(texts), unit="text", disable=not verbose)
    identity = source, version, revision if is_hub_name(source) else None, device
    with _lock, bar:
        cached = next((model for model in _models if model.stands_for(*identity)), None)
        if cached is None:
            _models.append(cached := _CachedModel(*identity))
        cached.source = source  # An earlier copy may have been trained on since.
        with _open(memory, cached) as disk:
            # Texts of like length need less padding.
            order = np.argsort([len(text) for text in texts], kind="stable")
            for start in range(0, len(texts), _BLOCK):
                rows = order[start : start + _BLOCK]
                block = cached.embed([texts[row] for row in rows], chunk, prefix, disk)
                if not start:  # Only now is their length known.
                    vectors = np.empty((len(texts), len(block[0].vector)), np.float32)
                vectors[rows], n_tokens[rows], n_cut[rows] = zip(*block, strict=True)
                bar.update(len(rows))
    _warn_if_cut(n_tokens, n_cut)
    return vectors


def _key(text: str, chunk: bool, prefix: str) -> bytes:
    text = f"{prefix}\0{text}" if prefix else text
    return sha256(bytes([chunk]) + text.encode(errors="surrogatepass")).digest()


@contextmanager
def _open(memory: Any, cached: _CachedModel) -> Iterator[sqlite3.Connection | None]:
    # joblib.Memory caches whole calls, but the folds of a search share single texts.
    location = getattr(memory, "location", memory)
    if location is None:
        yield None
        return
    file = Path(location).expanduser() / "sktopic-embeddings" / cached.file_name
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=60)) as disk:
            disk.execute(
                "CREATE TABLE IF NOT EXISTS texts "
                "(key BLOB PRIMARY KEY, vector BLOB, n_tokens INT, n_cut INT)"
            )
            yield disk
    except sqlite3.DatabaseError as error:
        raise OSError(
            f"Cannot use the embedding cache {file}: {error}. Delete that file, or "
            "pass another folder as memory."
        ) from error


def _read(disk: sqlite3.Connection, keys: list[bytes]) -> dict[bytes, Embedded]:
    marks = ",".join("?" * len(keys))
    rows = disk.execute(f"SELECT * FROM texts WHERE key IN ({marks})", keys)
    return {
        key: Embedded(np.frombuffer(vector, np.float32), n_tokens, n_cut)
        for key, vector, n_tokens, n_cut in rows
    }


def _write(disk: sqlite3.Connection, entries: dict[bytes, Embedded]) -> None:
    rows = [
        (key, vector.tobytes(), int(n_tokens), int(n_cut))
        for key, (vector, n_tokens, n_cut) in entries.items()
    ]
    with disk:
        disk.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?)", rows)


def _warn_if_cut(n_tokens: NDArray[np.int_], n_cut: NDArray[np.int_]) -> None:
    if n_long := np.count_nonzero(n_cut):
        share = n_cut.sum() / n_tokens.sum()
        warnings.warn(
            Advice(
                f"{n_long} of {len(n_cut)} documents are too long for the embedding "
                f"model, so {share:.1%} of all tokens were cut off.",
                python="Pass long_documents='chunk' to embed them whole.",
            ),
            stacklevel=2,
        )
