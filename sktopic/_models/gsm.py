"""The Gaussian softmax model."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Generator, Tensor
from torch.nn import functional as F

from sktopic._base import COUNT, NON_NEGATIVE
from sktopic._calibration import Calibration
from sktopic._corpus.corpus import Corpus
from sktopic._estimator_utils import StrOptions
from sktopic._models.autoencoder import BaseRectifierVAE
from sktopic._models.docstrings import fill_docstring
from sktopic._models.mixins import EncoderNegativesMixin
from sktopic._negative_sampling.decoder import DecoderNegatives, LogitNegatives
from sktopic._nn.batch import Batch
from sktopic._nn.decoders import Decoder, VectorDecoder
from sktopic._nn.layers import Linear
from sktopic._nn.priors import NormalPrior
from sktopic._nn.reconstruction import Logits
from sktopic._nn.vae import VAE

_MAX_CALIBRATION_DOCUMENTS = 10_000


class MLPDecoder(Decoder):
    """Word probabilities from one hidden layer."""

    def __init__(
        self, n_topics: int, n_words: int, size: int, generator: Generator
    ) -> None:
        super().__init__()
        self.hidden = Linear(n_topics, size, generator)
        self.output = Linear(size, n_words, generator)

    def word_scores(self) -> Tensor:
        """Return the logits of each topic alone."""
        return self.output(F.relu(self.hidden.weight + self.hidden.bias))

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Solve for the output weights that decode each topic alone as given."""
        hidden = F.relu(self.hidden.weight + self.hidden.bias)
        self.output.weight.mul_(0.1).add_(torch.linalg.pinv(hidden) @ log_lift.float())
        self.output.bias.copy_(log_frequencies - log_frequencies.mean())

    def logits(self, mixtures: Tensor) -> Tensor:
        """Return the words' logits."""
        return self.output(F.relu(self.hidden(mixtures)))

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Logits:
        """Return the words' logits."""
        hidden = F.relu(self.hidden(mixtures))
        return Logits(hidden @ self.output.weight, self.output.bias)


class GSMModule(VAE):
    """A VAE with an affine map between the sample and the topic logits."""

    def __init__(
        self, *parts: Any, projection: Linear, diversity_weight: float
    ) -> None:
        super().__init__(*parts)
        self.projection = projection
        self.diversity_weight = diversity_weight

    def topic_logits(self, latent: Tensor, mask: Tensor | float) -> Tensor:
        """Return the logits of the mixtures."""
        return self.projection(latent)

    def further_losses(
        self, batch: Batch, mean: Tensor, log_variance: Tensor, mixtures: Tensor
    ) -> dict[str, Tensor]:
        """Add a reward for wide and even angles between topic vectors."""
        losses = super().further_losses(batch, mean, log_variance, mixtures)
        n_topics = mixtures.shape[1]
        if isinstance(self.decoder, VectorDecoder) and n_topics > 1:
            unit = F.normalize(self.decoder.topics, dim=1)
            pairs = torch.triu_indices(n_topics, n_topics, 1, device=unit.device)
            # The gradient of acos is infinite at 1.
            angles = (unit @ unit.T)[tuple(pairs)].abs().clamp(max=1 - 1e-6).acos()
            spread = angles.var(correction=0) - angles.mean()
            losses["diversity"] = self.diversity_weight * spread
        return losses


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class GSM(EncoderNegativesMixin, BaseRectifierVAE):
    """The Gaussian softmax model: mixtures are a softmax of a mapped Gaussian sample.

    This is the model to start with. Its topics are the most coherent on most corpora,
    and its mean mixtures are the sizes of the themes.

    Miao et al. decode a mixture with topic and word vectors. Adhya et al. evaluate a
    variant that decodes it with a hidden layer, which is the default here too.

    Parameters
    ----------
    {parameters}
    decoder : {"vectors", "mlp"}
        "vectors" mixes topics that are softmaxes of topic vectors times word vectors.
        "mlp" has one hidden layer, and a topic is what it makes of that topic alone.
    decoder_size : int or "auto"
        Length of those vectors, or width of that layer. "auto" is three for each
        topic, and at least 64.
    diversity_weight : float
        Reward for wide and even angles between topic vectors. "mlp" has none.
    triplet : {"probabilities", "logits"}
        What the triplet loss compares. "probabilities" is as in the paper of Adhya et
        al. "logits" is as in their code, which also divides by the batch size.
    calibrate_mixtures : bool
        Whether ``transform`` sharpens and shifts the encoder's mixtures, so that they
        are the topics' shares of the words. That needs counts or text, not tf-idf.
        False gives flatter mixtures, which are slightly better features to classify.

    Attributes
    ----------
    {attributes}
    decoder_size_ : int
        The value in force, with "auto" resolved.

    References
    ----------
    Miao, Grefenstette and Blunsom (2017). Discovering discrete latent topics with
    neural variational inference.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import load_lee
    >>> model = GSM(8, random_state=0).fit(load_lee().data)
    >>> any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    True
    """

    hidden_layer_sizes: int | Sequence[int] = (200,)
    dropout: float = 0.15
    batch_norm: bool = False
    decoder: str = "mlp"
    decoder_size: int | str = "auto"
    diversity_weight: float = 0.1
    triplet: str = "probabilities"
    calibrate_mixtures: bool = True

    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 512,
        "learning_rate": 1e-3,
        "beta_1": 0.9,
        "beta_2": 0.999,
        "hidden_layer_sizes": (1024, 512),
        "dropout": 0.0,
        "decoder": "mlp",
        "decoder_size": 512,
        "triplet": "logits",
        "calibrate_mixtures": False,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "decoder": [StrOptions({"vectors", "mlp"})],
        "decoder_size": [StrOptions({"auto"}), *COUNT],
        "calibrate_mixtures": ["boolean"],
        "diversity_weight": NON_NEGATIVE,
        "triplet": [StrOptions({"probabilities", "logits"})],
    }

    def _resolve_auto(self, corpus: Corpus, *, one_pass: bool) -> None:
        super()._resolve_auto(corpus, one_pass=one_pass)
        size = self.decoder_size
        self.decoder_size_ = int(
            max(64, 3 * self.n_components) if size == "auto" else size
        )
        self._calibration_ = (
            Calibration(0.0, np.zeros(self.n_components))
            if self.calibrate_mixtures
            else None
        )

    def _weights_per_word(self) -> int:
        return self._hidden_sizes()[0] + self.decoder_size_

    def _build_module(self, target: Corpus, generator: Generator) -> GSMModule:
        n_topics = int(self.n_components)
        encoder = self._build_encoder(Linear, target.n_words, generator)
        decoder = MLPDecoder if self.decoder == "mlp" else VectorDecoder
        projection = Linear(n_topics, n_topics, generator)
        if self.batch_norm or self.init_ == "nmf":
            # A random map would scramble the topics that these set apart.
            torch.nn.init.eye_(projection.weight)
        return GSMModule(
            encoder,
            decoder(n_topics, target.n_words, self.decoder_size_, generator),
            NormalPrior(n_topics),
            self.topic_dropout,
            self.kl_weight,
            projection=projection,
            diversity_weight=self.diversity_weight,
        )

    def _read_net(self, target: Corpus) -> None:
        super()._read_net(target)
        if self._calibration_:
            sample = target[:: math.ceil(len(target) / _MAX_CALIBRATION_DOCUMENTS)]
            self._calibration_ = self._calibration_.refit(
                self._weighting_.without_idf(sample.matrix),
                self._mixtures(sample),
                self.topic_word_distribution_,
            )

    def _as_shares(self, mixtures: NDArray[np.float64]) -> NDArray[np.float64]:
        return self._calibration_(mixtures) if self._calibration_ else mixtures

    def _decoder_negatives(self) -> DecoderNegatives:
        negatives = super()._decoder_negatives()
        return (
            LogitNegatives(**asdict(negatives))
            if self.triplet == "logits"
            else negatives
        )
