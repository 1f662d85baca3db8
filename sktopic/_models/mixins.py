"""Groups of parameters that several models have, and what is built from them."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.base import BaseEstimator
from torch import nn

from sktopic._base import COUNT, POSITIVE
from sktopic._corpus.word_vectors import align_word_vectors
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._negative_sampling.encoder import EncoderNegatives


@dataclass(kw_only=True, eq=False, repr=False)
class HiddenLayersMixin:
    """For a model with perceptrons."""

    hidden_layer_sizes: int | Sequence[int] = (100,)

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "hidden_layer_sizes": ["array-like", *COUNT]
    }

    def _hidden_sizes(self) -> list[int]:
        sizes = np.ravel(self.hidden_layer_sizes)
        if sizes.dtype.kind not in "iu" or (sizes < 1).any():
            raise ValueError(
                f"hidden_layer_sizes is {self.hidden_layer_sizes!r}. Pass one or more "
                "positive integers, such as (100, 100)."
            )
        return sizes.tolist()

    def _weights_per_word(self: Any) -> int:
        return self._hidden_sizes()[0] + int(self.n_components)


@dataclass(kw_only=True, eq=False, repr=False)
class DecoderNegativesMixin:
    """For a model that encodes a document into topics, and decodes those."""

    n_masked_topics: int = 1
    margin: float = 1.0

    _strategies: ClassVar[tuple[str, ...]] = ("decoder",)
    _published: ClassVar[dict[str, Any]] = {"n_masked_topics": 1, "margin": 1.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_masked_topics": COUNT,
        "margin": POSITIVE,
    }

    def _decoder_negatives(self: Any) -> DecoderNegatives:
        if self.n_masked_topics >= self.n_components:
            raise ValueError(
                f"n_masked_topics={self.n_masked_topics} leaves no topic for the "
                f"negative sample. Lower it below n_components={self.n_components}."
            )
        return DecoderNegatives(self.n_masked_topics, self.margin, self.negative_weight)


@dataclass(kw_only=True, eq=False, repr=False)
class EncoderNegativesMixin:
    """For a VAE whose encoder reads words."""

    hardness: float = 0.5
    n_replaced_words: int = 15

    _strategies: ClassVar[tuple[str, ...]] = ("decoder", "encoder")
    _published: ClassVar[dict[str, Any]] = {"hardness": 0.5, "n_replaced_words": 15}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "hardness": POSITIVE,
        "n_replaced_words": COUNT,
    }

    def _encoder_negatives(self: Any) -> EncoderNegatives:
        return EncoderNegatives(
            self.n_replaced_words, self.hardness, self.negative_weight
        )


@dataclass(kw_only=True, eq=False, repr=False)
class WordVectorsMixin:
    """For a model that can take pretrained word vectors."""

    word_vectors: Any = None
    freeze_word_vectors: bool = True

    _shared: ClassVar[tuple[str, ...]] = ("word_vectors",)
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "word_vectors": "no_validation",
        "freeze_word_vectors": ["boolean"],
    }

    def __repr__(self, *args: Any) -> str:
        # scikit-learn would format every vector of a dict before it shortens the text.
        short = copy.copy(self)
        if isinstance(self.word_vectors, Mapping):
            short.word_vectors = f"<{len(self.word_vectors)} words>"
        return BaseEstimator.__repr__(short, *args)

    def _given_word_vectors(
        self: Any, n_words: int, generator: torch.Generator
    ) -> nn.Parameter | None:
        """Return the user's vectors, if any, and set ``word_vector_coverage_``."""
        self.word_vector_coverage_ = None
        if self.word_vectors is None:
            return None
        vectors, self.word_vector_coverage_ = align_word_vectors(
            self.word_vectors, self._words(), n_words, generator.initial_seed()
        )
        return nn.Parameter(torch.from_numpy(vectors), not self.freeze_word_vectors)
