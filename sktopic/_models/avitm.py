"""All of ProdLDA and NeuralLDA but the decoder (Srivastava and Sutton 2017)."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
import torch

from sktopic._base import RATE, BaseTopicModel
from sktopic._estimator_utils import Interval
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._nn.decoders import Decoder
from sktopic._nn.encoders import GaussianEncoder
from sktopic._nn.priors import LogisticNormalPrior
from sktopic._nn.vae import VAE


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAVITM(BaseTopicModel):
    """A VAE with a softplus encoder and a logistic-normal prior."""

    n_masked_topics: int = 1
    negative_weight: float = 1.0
    margin: float = 1.0
    hidden_layer_sizes: int | Sequence[int] = (100,)
    dropout: float = 0.2
    topic_dropout: float = 0.0
    learn_prior: bool = True

    _decoder: ClassVar[type[Decoder]]
    _strategies = ("decoder",)
    _published: ClassVar[dict[str, Any]] = {
        "weighting": None,
        "init": "random",
        "word_ranking": "weight",
        "max_iter": 100,
        "batch_size": 64,
        "learning_rate": 2e-3,
        "learning_rate_schedule": "constant",
        "beta_1": 0.99,
        "beta_2": 0.99,
        "n_masked_topics": 1,
        "negative_weight": 1.0,
        "margin": 1.0,
        "hidden_layer_sizes": (100, 100),
        "dropout": 0.2,
        "topic_dropout": 0.0,
        "learn_prior": True,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **BaseTopicModel._parameter_constraints,
        "n_masked_topics": [Interval(Integral, 1, None, closed="left")],
        "negative_weight": [Interval(Real, 0, None, closed="left")],
        "margin": [Interval(Real, 0, None, closed="neither")],
        "hidden_layer_sizes": [
            "array-like",
            Interval(Integral, 1, None, closed="left"),
        ],
        "dropout": RATE,
        "topic_dropout": RATE,
        "learn_prior": ["boolean"],
    }

    def _build_module(self, n_words: int, generator: torch.Generator) -> VAE:
        sizes = np.ravel(self.hidden_layer_sizes)
        if sizes.dtype.kind not in "iu" or (sizes < 1).any():
            raise ValueError(
                f"hidden_layer_sizes is {self.hidden_layer_sizes!r}. Pass one or more "
                "positive integers, such as (100, 100)."
            )
        n_topics = int(self.n_components)
        return VAE(
            encoder=GaussianEncoder(
                n_words, sizes.tolist(), n_topics, self.dropout, generator
            ),
            decoder=self._decoder(n_topics, n_words, generator),
            prior=LogisticNormalPrior(n_topics, trainable=bool(self.learn_prior)),
            topic_dropout=self.topic_dropout,
        )

    def _build_strategy(self, name: str) -> DecoderNegatives | None:
        if self.n_components == 1:
            warnings.warn(
                "Negative sampling is skipped: with n_components=1, masking a topic "
                "leaves none. Raise n_components, or pass negative_sampling=False.",
                stacklevel=2,
            )
            return None
        if self.n_masked_topics >= self.n_components:
            raise ValueError(
                f"n_masked_topics={self.n_masked_topics} leaves no topic for the "
                f"negative sample. Lower it below n_components={self.n_components}."
            )
        return DecoderNegatives(self.n_masked_topics, self.margin, self.negative_weight)
