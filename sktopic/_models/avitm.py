"""All of ProdLDA and NeuralLDA but the decoder (Srivastava and Sutton 2017)."""

from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Generator, nn

from sktopic._corpus.corpus import Corpus
from sktopic._models.autoencoder import BaseVAE
from sktopic._nn.decoders import WeightDecoder
from sktopic._nn.encoders import Encoder
from sktopic._nn.layers import BatchNorm, Linear
from sktopic._nn.priors import flat_dirichlet_prior
from sktopic._nn.vae import VAE


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAVITM(BaseVAE):
    """A VAE with a softplus encoder and a logistic-normal prior."""

    kl_weight: float = 1.0
    learn_prior: bool = True

    _decoder: ClassVar[type[WeightDecoder]]
    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 64,
        "learning_rate": 2e-3,
        "beta_1": 0.99,
        "beta_2": 0.99,
        "hidden_layer_sizes": (100, 100),
        "dropout": 0.2,
        "learn_prior": True,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {"learn_prior": ["boolean"]}

    def _build_module(self, target: Corpus, generator: Generator) -> VAE:
        n_topics, (width, *further) = int(self.n_components), self._hidden_sizes()
        encoder = Encoder(
            self._first_layer(target, width, generator),
            further,
            2 * n_topics,
            generator,
            dropout=self.dropout,
            norm=BatchNorm(2 * n_topics),
        )
        decoder = self._decoder(n_topics, target.n_words, generator)
        prior = flat_dirichlet_prior(n_topics, trainable=bool(self.learn_prior))
        return VAE(encoder, decoder, prior, self.topic_dropout, self.kl_weight)

    def _first_layer(
        self, target: Corpus, width: int, generator: Generator
    ) -> nn.Module:
        return Linear(target.n_words, width, generator)
