"""The negative-sampling and quantisation topic model."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._data.schema import Schema
from sktopic._models.autoencoders.base import BaseAutoencoder
from sktopic._models.autoencoders.modules.decoders import ProductDecoder
from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._models.autoencoders.modules.nqtm import NQTMModule
from sktopic._models.parameters import hidden_sizes
from sktopic._negative_sampling.decoder import DecoderNegatives
from sktopic._negative_sampling.words import WordNegatives
from sktopic._nn.layers import BatchNorm, Linear
from sktopic._training.plan import Plan
from sktopic._utils.constraints import COUNT, NON_NEGATIVE, RATE
from sktopic._utils.docstrings import fill_docstring

_BATCH_NORM_EPS = 1e-3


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

    _strategies: ClassVar[dict[str, Any]] = {
        "words": WordNegatives,
        "decoder": DecoderNegatives,
    }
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
    _constraints: ClassVar[dict[str, Any]] = {
        "n_negative_words": COUNT,
        "negative_start": RATE,
        "commitment_weight": NON_NEGATIVE,
    }

    def _build_module(self, schema: Schema, plan: Plan) -> NQTMModule:
        n_topics, generator = int(self.n_components), plan.generator()
        width, *further = hidden_sizes(self.hidden_layer_sizes)
        encoder = Encoder(
            Linear(schema.n_words, width, generator, use_xavier=True),
            further,
            n_topics,
            generator,
            dropout=self.dropout,
            norm=BatchNorm(n_topics, shift=True, eps=_BATCH_NORM_EPS),
            use_xavier=True,
        )
        decoder = ProductDecoder(
            n_topics, schema.n_words, generator, shift=True, eps=_BATCH_NORM_EPS
        )
        return NQTMModule(
            encoder,
            decoder,
            self.topic_dropout,
            n_topics=n_topics,
            commitment_weight=self.commitment_weight,
        )
