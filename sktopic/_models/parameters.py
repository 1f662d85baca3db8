"""Groups of parameters that several models have.

These mixins hold fields and tables only, and no two name the same parameter.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from sktopic._data.corpus import Corpus
from sktopic._data.schema import Schema
from sktopic._embeddings.word_vectors import fill_missing_vectors
from sktopic._models.checks import Needs
from sktopic._training.plan import Plan
from sktopic._utils.constraints import COUNT, POSITIVE


@dataclass(kw_only=True, eq=False, repr=False)
class DecoderNegativesMixin:
    """For a model that encodes a document into topics, and decodes those."""

    n_masked_topics: int = 1
    margin: float = 1.0

    _published: ClassVar[dict[str, Any]] = {"n_masked_topics": 1, "margin": 1.0}
    _constraints: ClassVar[dict[str, Any]] = {
        "n_masked_topics": COUNT,
        "margin": POSITIVE,
    }


@dataclass(kw_only=True, eq=False, repr=False)
class EncoderNegativesMixin:
    """For a VAE whose encoder reads words."""

    hardness: float = 0.5
    n_replaced_words: int = 15

    _published: ClassVar[dict[str, Any]] = {"hardness": 0.5, "n_replaced_words": 15}
    _constraints: ClassVar[dict[str, Any]] = {
        "hardness": POSITIVE,
        "n_replaced_words": COUNT,
    }


@dataclass(kw_only=True, eq=False, repr=False)
class WordVectorsMixin:
    """For a model that can take pretrained word vectors."""

    word_vectors: Any = None
    freeze_word_vectors: bool = True

    _shared: ClassVar[set[str]] = {"word_vectors"}
    _constraints: ClassVar[dict[str, Any]] = {
        "word_vectors": "no_validation",
        "freeze_word_vectors": ["boolean"],
    }


HIDDEN_LAYER_SIZES = ["array-like", *COUNT]
WITH_WORD_VECTORS = Needs("word_vectors", lambda m: m.word_vectors is not None)
WITHOUT_WORD_VECTORS = Needs("word_vectors=None", lambda m: m.word_vectors is None)


def hidden_sizes(hidden_layer_sizes: Any) -> list[int]:
    """Return that parameter as a checked list."""
    sizes = np.ravel(hidden_layer_sizes)
    if sizes.dtype.kind not in "iu" or (sizes < 1).any():
        raise ValueError(
            f"hidden_layer_sizes is {hidden_layer_sizes!r}. Pass one or more positive "
            "integers, such as (100, 100)."
        )
    return sizes.tolist()


def pretrained_table(schema: Schema, *, frozen: bool) -> nn.Parameter | None:
    """Return a table with room for the user's word vectors, if there are any."""
    if schema.word_vector_size is None:
        return None
    return nn.Parameter(
        torch.zeros(schema.n_words, schema.word_vector_size), not frozen
    )


@torch.no_grad()
def fill_pretrained_table(table: Tensor, corpus: Corpus, plan: Plan) -> None:
    """Copy the user's word vectors, if there are any, into ``table``."""
    if corpus.word_vectors is not None:
        vectors = fill_missing_vectors(corpus.word_vectors, plan.seeds.weights)
        table.copy_(torch.from_numpy(vectors))
