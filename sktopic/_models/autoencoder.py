"""The parameters that autoencoding models share."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from torch import Generator
from torch.nn import functional as F

from sktopic._base import COUNT, NON_NEGATIVE, RATE, BaseTopicModel
from sktopic._corpus.corpus import Corpus
from sktopic._estimator_utils import Interval
from sktopic._models.mixins import DecoderNegativesMixin, HiddenLayersMixin
from sktopic._nn.encoders import Encoder
from sktopic._nn.layers import BatchNorm, Linear
from sktopic._training.run import Validation


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAutoencoder(DecoderNegativesMixin, HiddenLayersMixin, BaseTopicModel):
    """A model with an encoder, and a decoder that can take negative samples."""

    dropout: float = 0.2
    topic_dropout: float = 0.0
    early_stopping: bool = False
    validation_fraction: float = 0.1
    n_iter_no_change: int = 5

    _parameter_docs = """
    early_stopping : bool
        Whether ``fit`` holds documents out, stops when their loss no longer falls, and
        restores the best weights. Use it with a large ``max_iter``.
    validation_fraction : float
        The share of documents that ``early_stopping`` holds out.
    n_iter_no_change : int
        How many epochs after the best one ``early_stopping`` ends the fit.
    """
    _published: ClassVar[dict[str, Any]] = {"topic_dropout": 0.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "dropout": RATE,
        "topic_dropout": RATE,
        "early_stopping": ["boolean"],
        "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
        "n_iter_no_change": COUNT,
    }

    def _validates(self, *, one_pass: bool) -> bool:
        if self.early_stopping and one_pass:
            raise ValueError(
                "partial_fit makes one pass, and cannot stop early. Call "
                "set_params(early_stopping=False) first."
            )
        return bool(self.early_stopping)

    def _hold_out(self, corpus: Corpus, seed: int) -> tuple[Corpus, Validation | None]:
        if not self.early_stopping:
            return corpus, None
        n_held = math.ceil(self.validation_fraction * len(corpus))
        if n_held == len(corpus):
            raise ValueError(
                f"validation_fraction={self.validation_fraction} of {len(corpus)} "
                "documents leaves none to train on. Pass early_stopping=False."
            )
        held = np.random.default_rng(seed).permutation(len(corpus)) < n_held
        return corpus[~held], Validation(corpus[held], self.n_iter_no_change)


@dataclass(kw_only=True, eq=False, repr=False)
class BaseVAE(BaseAutoencoder):
    """An autoencoder that samples its mixtures, and holds them near a prior."""

    kl_weight: float = 0.1

    _published: ClassVar[dict[str, Any]] = {"kl_weight": 1.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {"kl_weight": NON_NEGATIVE}


@dataclass(kw_only=True, eq=False, repr=False)
class BaseRectifierVAE(BaseVAE):
    """A VAE with a ReLU encoder, which was published without batch norm."""

    batch_norm: bool = True

    _parameter_docs = """
    batch_norm : bool
        Whether the encoder's output is batch-normalised, which keeps topics in use.
    """
    _published: ClassVar[dict[str, Any]] = {"batch_norm": False}
    _parameter_constraints: ClassVar[dict[str, Any]] = {"batch_norm": ["boolean"]}

    def _build_encoder(
        self, first_layer: type[Linear], n_words: int, generator: Generator
    ) -> Encoder:
        n_outputs, (width, *further) = 2 * int(self.n_components), self._hidden_sizes()
        return Encoder(
            first_layer(n_words, width, generator),
            further,
            n_outputs,
            generator,
            dropout=self.dropout,
            norm=BatchNorm(n_outputs) if self.batch_norm else None,
            activation=F.relu,
        )
