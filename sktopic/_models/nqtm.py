"""The negative-sampling and quantisation topic model."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._base import COUNT, NON_NEGATIVE, RATE
from sktopic._corpus.corpus import Corpus
from sktopic._models.autoencoder import BaseAutoencoder
from sktopic._models.docstrings import fill_docstring
from sktopic._negative_sampling.words import WordNegatives
from sktopic._nn.backbone import Backbone, ForwardPass, Step
from sktopic._nn.batch import Batch
from sktopic._nn.decoders import ProductDecoder
from sktopic._nn.encoders import Encoder
from sktopic._nn.layers import BatchNorm, Linear
from sktopic._nn.reconstruction import Logits, as_probabilities, reconstruct

_BATCH_NORM_EPS = 1e-3


class NQTMModule(Backbone):
    """A deterministic autoencoder that decodes the code nearest to a mixture."""

    def __init__(self, *parts: Any, n_topics: int, commitment_weight: float) -> None:
        super().__init__(*parts)
        self.codebook = nn.Parameter(torch.eye(n_topics))
        self.commitment_weight = commitment_weight

    def forward(self, batch: Batch, step: Step) -> ForwardPass:
        """Compute the reconstruction and quantisation losses."""
        hidden_mask = self.encoder.draw_mask(batch, step.generator)
        logits = self.encoder(batch, hidden_mask)
        mask = self.draw_topic_mask(batch, logits.shape[1], step)

        def decode(mixtures: Tensor, *, track: bool) -> Tensor | Logits:
            # The value is the code's, and the gradient goes straight to the mixture.
            quantised = mixtures + (self.nearest_codes(mixtures) - mixtures).detach()
            return self.decoder(quantised * mask, track=track)

        mixtures = logits.softmax(dim=1)
        codes = self.nearest_codes(mixtures)
        words = decode(mixtures, track=True)
        reconstruction, loss = reconstruct(words, batch, self.decoder.smoothing)
        quantisation = F.mse_loss(codes, mixtures.detach())
        commitment = F.mse_loss(mixtures, codes.detach())
        return ForwardPass(
            losses={
                "reconstruction": loss,
                "quantisation": quantisation + self.commitment_weight * commitment,
            },
            latent=logits,
            logits=logits,
            topics=codes.argmax(dim=1),
            reconstruction=reconstruction,
            encode=lambda other: self.encoder(other, hidden_mask, track=False),
            decode=lambda other: as_probabilities(decode(other, track=False)),
            decoder=self.decoder,
        )

    def nearest_codes(self, mixtures: Tensor) -> Tensor:
        """Return the row of the codebook that is nearest to each mixture."""
        codebook = self.codebook.detach()
        distances = codebook.square().sum(dim=1) - 2 * mixtures.detach() @ codebook.T
        return F.embedding(distances.argmin(dim=1), self.codebook)

    def mixtures(self, batch: Batch) -> Tensor:
        """Return the mixtures before quantisation."""
        return self.encoder(batch).softmax(dim=1)

    def pure_mixtures(self) -> Tensor:
        """Return the codes: the decoder never sees anything else."""
        return self.codebook


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class NQTM(BaseAutoencoder):
    """A topic model for short texts, which decodes each from a single quantised code.

    It is deterministic and has no KL term, although Adhya et al. describe it as a VAE.
    Unlike their code, its batch norm does normalise, a document's own topic is never
    drawn as a negative, and ``negative_weight`` takes effect.

    Parameters
    ----------
    {parameters}
    negative_sampling : bool, None or {"words", "decoder"}
        True and "words" make the top words of other topics unlikely in a document's
        reconstruction. "decoder" adds the triplet loss of :class:`ProdLDA` instead.
    n_negative_words : int
        How many top words each of the ``n_components - 2`` drawn topics gives.
    negative_start : float
        The share of ``fit`` that passes before word negatives begin. ``partial_fit``
        always uses them.
    commitment_weight : float
        Weight of the loss that pulls a mixture toward its code.

    Attributes
    ----------
    {attributes}

    References
    ----------
    Wu, Li, Zhu and Miao (2020). Short text topic modeling with topic distribution
    quantization and negative sampling decoder.

    Examples
    --------
    >>> from sktopic import NQTM
    >>> from sktopic.datasets import load_lee
    >>> model = NQTM(8, random_state=0).fit(load_lee().data)
    >>> any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    True
    """

    negative_sampling: bool | str | None = True
    n_negative_words: int = 20
    negative_start: float = 0.75
    commitment_weight: float = 0.1

    _strategies: ClassVar[tuple[str, ...]] = ("words", "decoder")
    _published: ClassVar[dict[str, Any]] = {
        "max_iter": 200,
        "batch_size": 200,
        "learning_rate": 2e-3,
        "beta_1": 0.9,
        "beta_2": 0.999,
        "hidden_layer_sizes": (100, 100),
        "dropout": 0.0,
        "n_negative_words": 20,
        "negative_start": 0.75,
        "commitment_weight": 0.1,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_negative_words": COUNT,
        "negative_start": RATE,
        "commitment_weight": NON_NEGATIVE,
    }

    def _build_module(self, target: Corpus, generator: Generator) -> NQTMModule:
        n_topics, (width, *further) = int(self.n_components), self._hidden_sizes()
        encoder = Encoder(
            Linear(target.n_words, width, generator, use_xavier=True),
            further,
            n_topics,
            generator,
            dropout=self.dropout,
            norm=BatchNorm(n_topics, shift=True, eps=_BATCH_NORM_EPS),
            use_xavier=True,
        )
        decoder = ProductDecoder(
            n_topics, target.n_words, generator, shift=True, eps=_BATCH_NORM_EPS
        )
        return NQTMModule(
            encoder,
            decoder,
            self.topic_dropout,
            n_topics=n_topics,
            commitment_weight=self.commitment_weight,
        )

    def _words_negatives(self) -> WordNegatives:
        return WordNegatives(
            self.n_negative_words, self.negative_start, self.negative_weight
        )
