"""The parameters that autoencoding models share."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Generator
from torch.nn import functional as F

from sktopic._base import NON_NEGATIVE, RATE, BaseTopicModel
from sktopic._models.mixins import DecoderNegativesMixin, HiddenLayersMixin
from sktopic._nn.encoders import Encoder
from sktopic._nn.layers import BatchNorm, Linear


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
