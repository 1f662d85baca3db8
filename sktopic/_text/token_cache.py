"""Tokenise a reference once, although a search clones its vectorizer for each fit.

The cache belongs to the process, not to a scorer, because a parallel search sends its
workers a new copy of the scorer with every task.
"""

import pickle
from collections import deque
from collections.abc import Callable
from hashlib import sha256
from threading import Lock
from typing import Any, NamedTuple

import cloudpickle

from sktopic._text.tokens import Tokens

_CAPACITY = 8


class _Entry(NamedTuple):
    texts: int
    settings: Any
    digest: bytes | None
    tokens: Tokens


_entries: deque[_Entry] = deque(maxlen=_CAPACITY)
_lock = Lock()


def cached_tokens(
    texts: list[str], settings: Any, split: Callable[[list[str]], Tokens]
) -> Tokens:
    """Return ``split(texts)``, which must depend on nothing but ``settings``."""
    key, digest = hash(tuple(texts)), _digest(settings)
    with _lock:
        for position, entry in enumerate(_entries):
            # A worker's copies of one function are unequal, but pickle alike.
            same = entry.settings == settings or (digest and entry.digest == digest)
            if entry.texts == key and same:
                del _entries[position]
                break
        else:
            entry = _Entry(key, settings, digest, split(texts))
        _entries.append(entry)
        return entry.tokens


def _digest(settings: Any) -> bytes | None:
    try:
        return sha256(cloudpickle.dumps(settings)).digest()
    except (pickle.PicklingError, TypeError):
        return None
