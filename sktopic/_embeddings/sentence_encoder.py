"""Embed documents with a sentence-transformers model, or any object with ``encode``."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike, fspath
from pickle import UnpicklingError
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from sktopic._text.cleaning import encodable

_FIRST_SAFE_VERSION = 6


class Embedded(NamedTuple):
    """A document's vector, and how much of the document it stands for."""

    vector: NDArray[np.float32]
    n_tokens: int
    n_cut: int


def load_model(model: str | PathLike[str], device: str) -> Any:
    """Return the model that a name or a folder stands for."""
    try:
        from sentence_transformers import SentenceTransformer, __version__
    except ModuleNotFoundError as error:
        raise ImportError(
            "Embedding text needs sentence-transformers. Run "
            "pip install 'sktopic[embeddings]', or pass precomputed embeddings."
        ) from error
    # An extra's bound does not hold for a version that was installed before it.
    if int(__version__.partition(".")[0]) < _FIRST_SAFE_VERSION:
        raise ImportError(
            f"sentence-transformers {__version__} runs any code that a model's folder "
            f"holds. Run pip install 'sentence-transformers>={_FIRST_SAFE_VERSION}'."
        )
    try:
        with _quietly():
            return SentenceTransformer(
                fspath(model), device=device, trust_remote_code=False
            )
    except (OSError, ValueError, UnpicklingError) as error:
        if isinstance(error, UnpicklingError) or "trust_remote_code" in str(error):
            raise ValueError(
                f"embedding_model={fspath(model)!r} would run code of its own, which "
                "is refused. Choose another model. If you trust this one, load it "
                "yourself in Python, and pass the object."
            ) from error
        raise OSError(
            f"Cannot load embedding_model={fspath(model)!r}. Check the name and the "
            "connection, or pass a folder that holds the model."
        ) from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Load without a progress bar, and without drawing from torch's generator."""
    from transformers.utils import logging

    had_bar = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        if had_bar:
            logging.enable_progress_bar()


def encode(model: Any, texts: list[str], *, chunk: bool, prefix: str) -> list[Embedded]:
    """Embed each text's beginning, or with ``chunk`` all of it."""
    texts, vectorize = list(map(encodable, texts)), partial(_vectors, model, prefix)
    tokenizer = getattr(model, "tokenizer", None)
    limit = getattr(model, "max_seq_length", None)
    if not (limit and getattr(tokenizer, "is_fast", False)):
        if chunk:
            raise ValueError(
                "long_documents='chunk' needs an embedding_model with max_seq_length "
                "and a Hugging Face tokenizer. Pass a sentence-transformers model, or "
                "long_documents='truncate'."
            )
        return [Embedded(vector, 0, 0) for vector in vectorize(texts)]

    limit -= tokenizer.num_special_tokens_to_add()  # type: ignore[union-attr]
    default = getattr(model, "default_prompt_name", None)
    if prompt := prefix or (default and model.prompts[default]):
        # A text's first word can be split otherwise once it follows a space.
        limit -= len(model.tokenizer.tokenize(prompt)) + 1
    if limit < 1:
        raise ValueError(
            "The embedding model's prompt leaves no room for a text. Shorten "
            "embedding_prefix, or raise the model's max_seq_length."
        )
    tokenized = model.tokenizer(
        texts, add_special_tokens=False, verbose=False
    ).encodings
    if not chunk:
        return [
            Embedded(vector, len(tokens), max(len(tokens) - limit, 0))
            for vector, tokens in zip(vectorize(texts), tokenized, strict=True)
        ]
    chunked = [
        list(_chunks(*pair, limit)) for pair in zip(texts, tokenized, strict=True)
    ]
    vectors = iter(vectorize([text for chunks in chunked for text, _ in chunks]))
    return [
        _pool(np.array([next(vectors) for _ in chunks]), [size for _, size in chunks])
        for chunks in chunked
    ]


def _vectors(model: Any, prefix: str, texts: list[str]) -> NDArray[np.float32]:
    if prefix and hasattr(model, "default_prompt_name"):
        vectors = model.encode(texts, prompt=prefix)  # In place of its default one.
    else:
        vectors = model.encode([prefix + text for text in texts])
    vectors = np.asarray(vectors, dtype=np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts):
        raise ValueError(
            f"embedding_model.encode gave the shape {vectors.shape} for {len(texts)} "
            "texts. It must return one row of numbers for each text."
        )
    return vectors


def _chunks(text: str, tokens: Any, limit: int) -> Iterator[tuple[str, int]]:
    """Yield pieces of at most ``limit`` tokens, cut between words, and their sizes."""
    words, offsets = tokens.word_ids, tokens.offsets
    word_starts = [0, *(np.flatnonzero(np.diff(words)) + 1)]
    first = position = 0
    while len(words) - first > limit:
        last = word_starts[bisect_right(word_starts, first + limit) - 1]
        if last <= first:  # One "word" fills the chunk, as in text without spaces.
            last = first + limit
        yield text[position : offsets[last][0]], last - first
        first, position = last, offsets[last][0]
    yield text[position:], len(words) - first


def _pool(vectors: NDArray[np.float32], sizes: list[int]) -> Embedded:
    if len(vectors) == 1:
        return Embedded(vectors[0], sizes[0], 0)
    mean = np.average(vectors, axis=0, weights=sizes)
    # Averaging shortens a vector, which would mark the long documents.
    length = np.average(np.linalg.norm(vectors, axis=1), weights=sizes)
    mean *= length / (np.linalg.norm(mean) or 1)
    return Embedded(mean.astype(np.float32), sum(sizes), 0)
