"""The parameters that autoencoding models share."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

from torch import Generator
from torch.nn import functional as F

from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._models.base import BaseTopicModel
from sktopic._models.checks import Needs
from sktopic._models.parameters import (
    HIDDEN_LAYER_SIZES,
    DecoderNegativesMixin,
    hidden_sizes,
)
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._negative_sampling.encoder import EncoderNegatives
from sktopic._nn.layers import BatchNorm, Linear
from sktopic._utils.constraints import COUNT, NON_NEGATIVE, RATE, Interval

#: The strategies of a VAE whose encoder reads words.
VAE_STRATEGIES = {"decoder": DecoderNegatives, "encoder": EncoderNegatives}
_STOPPING = ("validation_fraction", "n_iter_no_change")


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAutoencoder(DecoderNegativesMixin, BaseTopicModel):
    """A model with an encoder, and a decoder that can take negative samples."""

    hidden_layer_sizes: int | Sequence[int] = (100,)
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
    _strategies: ClassVar[dict[str, Any]] = {"decoder": DecoderNegatives}
    _distributable = True
    _published: ClassVar[dict[str, Any]] = {"topic_dropout": 0.0}
    _adjustable: ClassVar[set[str]] = {"early_stopping", *_STOPPING}
    _needs: ClassVar[dict[str, Needs]] = dict.fromkeys(
        _STOPPING, Needs("early_stopping=True", lambda model: model.early_stopping)
    )
    _constraints: ClassVar[dict[str, Any]] = {
        "hidden_layer_sizes": HIDDEN_LAYER_SIZES,
        "dropout": RATE,
        "topic_dropout": RATE,
        "early_stopping": ["boolean"],
        "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
        "n_iter_no_change": COUNT,
    }


@dataclass(kw_only=True, eq=False, repr=False)
class BaseVAE(BaseAutoencoder):
    """An autoencoder that samples its mixtures, and holds them near a prior."""

    kl_weight: float = 0.1

    _published: ClassVar[dict[str, Any]] = {"kl_weight": 1.0}
    _constraints: ClassVar[dict[str, Any]] = {"kl_weight": NON_NEGATIVE}


def rectifier_encoder(
    model: Any, first_layer: type[Linear], n_words: int, generator: Generator
) -> Encoder:
    """Return the ReLU encoder of a model with ``batch_norm``."""
    width, *further = hidden_sizes(model.hidden_layer_sizes)
    n_outputs = 2 * int(model.n_components)
    return Encoder(
        first_layer(n_words, width, generator),
        further,
        n_outputs,
        generator,
        dropout=model.dropout,
        norm=BatchNorm(n_outputs) if model.batch_norm else None,
        activation=F.relu,
    )
