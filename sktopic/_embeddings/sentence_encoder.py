"""Embed documents with a sentence-transformers model, or any object with ``encode``."""

import math
import sys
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
from tqdm import tqdm

from sktopic._embeddings.hub import (
    UnavailableError,
    is_downloaded,
    is_hub_name,
    is_reachable,
)
from sktopic._text.cleaning import encodable
from sktopic._utils.advice import Advice

_FIRST_SAFE_VERSION = 6


class Embedded(NamedTuple):
    """A document's vector, and how much of the document it stands for."""

    vector: NDArray[np.float32]
    n_tokens: int
    n_cut: int


def load_model(
    model: str | PathLike[str], device: str, revision: str | None = None
) -> Any:
    """Return the model that a folder stands for, or a name at this revision."""
    from huggingface_hub.utils import httpx
    from sentence_transformers import SentenceTransformer, __version__

    # pip's bound does not hold for a version that was installed after sktopic.
    if int(__version__.partition(".")[0]) < _FIRST_SAFE_VERSION:
        raise ImportError(
            f"sentence-transformers {__version__} runs any code that a model's folder "
            f"holds. Run pip install 'sentence-transformers>={_FIRST_SAFE_VERSION}'."
        )
    name = fspath(model)
    # Even with the weights at hand, a download that was cut short may lack files.
    is_online = is_hub_name(model) and is_reachable(name)
    downloads = is_online and not is_downloaded(name, revision)
    if downloads:
        notice = f"Downloading the encoder {name} from Hugging Face, only this once."
        tqdm.write(notice, file=sys.stderr)  # Above any bar that is showing.
    try:
        # Loading must not draw from the user's generator.
        with torch.random.fork_rng(devices=[]), _progress_bars(shown=downloads):
            return SentenceTransformer(
                name,
                device=device,
                revision=revision,
                local_files_only=not is_online,
                trust_remote_code=False,
            )
    except (OSError, ValueError, UnpicklingError, httpx.HTTPError) as error:
        if isinstance(error, UnpicklingError) or "trust_remote_code" in str(error):
            raise ValueError(
                Advice(
                    f"The embedding model {name!r} would run code of its own, which "
                    "is refused. Choose another model.",
                    python="If you trust this one, load it yourself, and pass the "
                    "object as embedding_model.",
                )
            ) from error
        raise UnavailableError.of(name, revision) from error


@contextmanager
def _progress_bars(*, shown: bool) -> Iterator[None]:
    """Leave the libraries' bars as the user has them, or hide them for a while."""
    from transformers.utils import logging

    hides = logging.is_progress_bar_enabled() and not shown
    if hides:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        if hides:
            logging.enable_progress_bar()


def encode(model: Any, texts: list[str], *, chunk: bool, prefix: str) -> list[Embedded]:
    """Embed each text's beginning, or with ``chunk`` all of it."""
    texts, vectorize = list(map(encodable, texts)), partial(_vectors, model, prefix)
    tokenizer = getattr(model, "tokenizer", None)
    limit = getattr(model, "max_seq_length", None)
    if not (limit and getattr(tokenizer, "is_fast", False)):
        if chunk and limit != math.inf:  # Static embeddings read any length.
            raise ValueError(
                Advice(
                    "This encoder cannot read a text in pieces.",
                    python="long_documents='chunk' needs an embedding_model with "
                    "max_seq_length and a Hugging Face tokenizer. Pass a "
                    "sentence-transformers model, or long_documents='truncate'.",
                    command="Pass another --embedding-model.",
                )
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
