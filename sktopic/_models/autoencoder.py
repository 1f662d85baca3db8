"""The parameters that autoencoding models share."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._base import NON_NEGATIVE, RATE, BaseTopicModel
from sktopic._models.mixins import DecoderNegativesMixin, HiddenLayersMixin


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAutoencoder(DecoderNegativesMixin, HiddenLayersMixin, BaseTopicModel):
    """A model with an encoder, and a decoder that can take negative samples."""

    dropout: float = 0.2
    topic_dropout: float = 0.0

    _published: ClassVar[dict[str, Any]] = {"topic_dropout": 0.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "dropout": RATE,
        "topic_dropout": RATE,
    }


@dataclass(kw_only=True, eq=False, repr=False)
class BaseVAE(BaseAutoencoder):
    """An autoencoder that samples its mixtures, and holds them near a prior."""

    kl_weight: float = 0.1

    _published: ClassVar[dict[str, Any]] = {"kl_weight": 1.0}
    _parameter_constraints: ClassVar[dict[str, Any]] = {"kl_weight": NON_NEGATIVE}
