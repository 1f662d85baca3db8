"""The parameters that autoencoding models share, and the strategies built from them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import nn

from sktopic._base import COUNT, NON_NEGATIVE, POSITIVE, RATE, BaseTopicModel
from sktopic._corpus.word_vectors import align_word_vectors
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._negative_sampling.encoder import EncoderNegatives
from sktopic._training.objective import Strategy


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAutoencoder(BaseTopicModel):
    """A model with an encoder, and a decoder that can take negative samples."""

    n_masked_topics: int = 1
    negative_weight: float = 1.0
    margin: float = 1.0
    hidden_layer_sizes: int | Sequence[int] = (100,)
    dropout: float = 0.2
    topic_dropout: float = 0.0

    _strategies: ClassVar[tuple[str, ...]] = ("decoder",)
    _published: ClassVar[dict[str, Any]] = {
        "n_masked_topics": 1,
        "negative_weight": 1.0,
        "margin": 1.0,
        "topic_dropout": 0.0,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_masked_topics": COUNT,
        "negative_weight": NON_NEGATIVE,
        "margin": POSITIVE,
        "hidden_layer_sizes": ["array-like", *COUNT],
        "dropout": RATE,
        "topic_dropout": RATE,
    }

    def _hidden_sizes(self) -> list[int]:
        sizes = np.ravel(self.hidden_layer_sizes)
        if sizes.dtype.kind not in "iu" or (sizes < 1).any():
            raise ValueError(
                f"hidden_layer_sizes is {self.hidden_layer_sizes!r}. Pass one or more "
                "positive integers, such as (100, 100)."
            )
        return sizes.tolist()

    def _build_strategy(self, name: str) -> Strategy | None:
        if self.n_components == 1:
            warnings.warn(
                "Negative sampling is skipped: with n_components=1 there is no other "
                "topic. Raise n_components, or pass negative_sampling=False.",
                stacklevel=2,
            )
            return None
        return getattr(self, f"_{name}_negatives")()

    def _decoder_negatives(self) -> DecoderNegatives:
        if self.n_masked_topics >= self.n_components:
            raise ValueError(
                f"n_masked_topics={self.n_masked_topics} leaves no topic for the "
                f"negative sample. Lower it below n_components={self.n_components}."
            )
        return DecoderNegatives(self.n_masked_topics, self.margin, self.negative_weight)


@dataclass(kw_only=True, eq=False, repr=False)
class BaseVAE(BaseAutoencoder):
    """An autoencoder that samples its mixtures, and holds them near a prior."""

    kl_weight: float = 0.1

    _published: ClassVar[dict[str, Any]] = {"kl_weight": 1.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {"kl_weight": NON_NEGATIVE}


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
