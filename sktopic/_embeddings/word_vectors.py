"""Line up a user's word vectors with a vocabulary."""

import re
import struct
import warnings
from collections.abc import Mapping, Sequence
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import smart_open
from numpy.typing import NDArray

from sktopic._text.spelling import normalize
from sktopic._utils.extras import import_gensim

_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")
#: The first bytes of fastText's own format.
_FASTTEXT = struct.pack("<i", 793712314)
_FORMATS = (
    "Pass a UTF-8 word2vec or GloVe text file (plain, .gz or .bz2; unpack a .zip), a "
    "binary word2vec or fastText file named *.bin, fastText's *.vec, or KeyedVectors "
    "that gensim has loaded."
)


def align_word_vectors(
    source: Any, words: Sequence[str] | None, n_words: int
) -> NDArray[np.float32]:
    """Return a vector for each word, with NaN for those that ``source`` lacks."""
    source = getattr(source, "wv", source)
    if isinstance(source, pd.DataFrame) and source.index.dtype.kind not in "iu":
        source = dict(zip(source.index, source.to_numpy(), strict=True))
    is_path = isinstance(source, str | PathLike)
    if not (is_path or isinstance(source, Mapping) or hasattr(source, "key_to_index")):
        return _as_table(source, n_words)
    if words is None:
        raise ValueError(
            "word_vectors is looked up by word, but X is a matrix without words. Pass "
            "the texts, with the vectorizer as the model's vectorizer parameter, or "
            "pass word_vectors as an array with a row for each column of X."
        )
    if is_path:
        source = _read(Path(source).expanduser(), set(map(_plain, words)))
    keys = _keys_of(words, source)
    found = np.array([key in source for key in keys])
    _check_coverage(found, words)
    known = _as_table([source[word] for word in compress(keys, found)], found.sum())
    vectors = np.full((n_words, known.shape[1]), np.nan, dtype=np.float32)
    vectors[found] = known
    return vectors


def fill_missing_vectors(vectors: Any, seed: int) -> NDArray[np.float32]:
    """Return aligned vectors with random ones in place of NaN."""
    found = ~np.isnan(vectors[:, 0])
    known = vectors[found]
    # A fixed spread would let the missing words outweigh vectors of a smaller scale.
    rng = np.random.default_rng(seed)
    filled = rng.normal(known.mean(axis=0), known.std(), size=vectors.shape)
    filled[found] = known
    return filled.astype(np.float32)


def _plain(word: str) -> str:
    return normalize(word, lowercase=False)


def _keys_of(words: Sequence[str], source: Any) -> list[str]:
    """Return each word as ``source`` spells it, perhaps in another Unicode form."""
    listed = getattr(source, "key_to_index", source)
    others = {_plain(k): k for k in listed if isinstance(k, str) and not k.isascii()}
    return [w if w in listed else others.get(_plain(w), _plain(w)) for w in words]


def _as_table(rows: Any, n_words: int) -> NDArray[np.float32]:
    try:
        table = np.asarray(rows, dtype=np.float32).copy()
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"word_vectors must hold equally long vectors of numbers. {_FORMATS}"
        ) from error
    if table.ndim != 2 or len(table) != n_words or not table.size:
        raise ValueError(
            f"word_vectors has the shape {table.shape}, but the vocabulary has "
            f"{n_words} words. Pass one row for each word, in the order of the columns."
        )
    if not np.isfinite(table).all():
        raise ValueError("word_vectors holds NaN or infinity. Leave those words out.")
    return table


def _check_coverage(found: NDArray[np.bool_], words: Sequence[str]) -> None:
    if found.mean() >= 0.5:
        return
    message = (
        f"word_vectors has {found.sum()} of the {len(found)} words of the vocabulary, "
        f"and lacks {words[int(found.argmin())]!r}, for one. Use vectors of the same "
        "language, case and stemming."
    )
    if not found.any():
        raise ValueError(message)
    warnings.warn(f"{message} The missing words get random vectors.", stacklevel=2)


def _read(path: Path, words: set[str]) -> Any:
    try:
        if path.name.endswith((".bin", ".bin.gz", ".bin.bz2")):
            gensim = import_gensim("A binary word2vec file", "pass a text file")
            with smart_open.open(path, "rb") as file:
                if file.read(len(_FASTTEXT)) == _FASTTEXT:
                    return gensim.fasttext.load_facebook_vectors(str(path))
            return gensim.KeyedVectors.load_word2vec_format(str(path), binary=True)
        return _read_text(path, words)
    except (
        ValueError,
        EOFError,
        AssertionError,
        NotImplementedError,
        struct.error,
    ) as error:
        raise ValueError(f"Cannot read {path}: {error}. {_FORMATS}") from error


def _read_text(path: Path, words: set[str]) -> dict[str, NDArray[np.float32]]:
    """Parse only the lines of ``words``: gensim would load gigabytes."""
    vectors: dict[str, NDArray[np.float32]] = {}
    size = n_announced = n_found = 0
    with smart_open.open(path, encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, start=1):
            word, _, rest = line.replace("\t", " ").strip(" \r\n").partition(" ")
            if not word:
                continue
            if not size and word.isdecimal() and rest.isdecimal():  # word2vec's header
                n_announced, size = int(word), int(rest)
                continue
            n_found += 1
            if size and (_plain(word) not in words or word in vectors):
                continue
            values = rest.split()
            size = size or len(values)
            # GloVe has a few entries with spaces, such as "at name@domain.com".
            if len(values) > size and not _NUMBER.fullmatch(values[0]):
                continue
            if not values or len(values) != size:
                raise ValueError(
                    f"line {number} has {len(values)} values where {size or 'some'} "
                    "belong. Remove any line of column names"
                )
            vectors[word] = np.array(values, dtype=np.float32)
    if n_found < max(n_announced, 1):
        raise ValueError(f"it ends after {n_found} vectors")
    return vectors
