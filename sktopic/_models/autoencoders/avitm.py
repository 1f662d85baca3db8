"""All of ProdLDA and NeuralLDA but the decoder (Srivastava and Sutton 2017)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from torch import nn

from sktopic._data.schema import Schema
from sktopic._models.autoencoders.base import BaseVAE
from sktopic._models.autoencoders.modules.decoders import WeightDecoder
from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._models.autoencoders.modules.priors import flat_dirichlet_prior
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._models.parameters import hidden_sizes
from sktopic._nn.layers import BatchNorm
from sktopic._training.plan import Plan


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAVITM(BaseVAE):
    """A VAE with a softplus encoder and a logistic-normal prior."""

    kl_weight: float = 1.0
    learn_prior: bool = True

    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 64,
        "learning_rate": 2e-3,
        "beta_1": 0.99,
        "beta_2": 0.99,
        "hidden_layer_sizes": (100, 100),
        "dropout": 0.2,
        "learn_prior": True,
    }
    _constraints: ClassVar[dict[str, Any]] = {"learn_prior": ["boolean"]}

    def _avitm(
        self,
        first_layer: Callable[..., nn.Module],
        decoder: type[WeightDecoder],
        schema: Schema,
        plan: Plan,
    ) -> VAE:
        """Return the module. ``first_layer`` is called with a width and a generator."""
        n_topics, generator = int(self.n_components), plan.generator()
        width, *further = hidden_sizes(self.hidden_layer_sizes)
        encoder = Encoder(
            first_layer(width, generator),
            further,
            2 * n_topics,
            generator,
            dropout=self.dropout,
            norm=BatchNorm(2 * n_topics),
        )
        return VAE(
            encoder,
            decoder(n_topics, schema.n_words, generator),
            flat_dirichlet_prior(n_topics, trainable=bool(self.learn_prior)),
            self.topic_dropout,
            self.kl_weight,
        )
