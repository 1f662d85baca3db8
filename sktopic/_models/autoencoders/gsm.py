"""The Gaussian softmax model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray

from sktopic._data.corpus import Corpus
from sktopic._data.schema import Schema
from sktopic._models.autoencoders.base import BaseVAE, rectifier_encoder
from sktopic._models.autoencoders.modules.decoders import VectorDecoder
from sktopic._models.autoencoders.modules.gsm import GSMModule, MLPDecoder
from sktopic._models.autoencoders.modules.priors import NormalPrior
from sktopic._models.checks import Needs
from sktopic._models.parameters import EncoderNegativesMixin
from sktopic._negative_sampling.decoder import GSMNegatives
from sktopic._negative_sampling.encoder import EncoderNegatives
from sktopic._nn.layers import Linear
from sktopic._topics.calibration import Calibration
from sktopic._training.plan import Job, Plan, resolve
from sktopic._utils.constraints import COUNT, NON_NEGATIVE, StrOptions
from sktopic._utils.docstrings import fill_docstring

_MAX_CALIBRATION_DOCUMENTS = 10_000


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class GSM(EncoderNegativesMixin, BaseVAE):
    """The Gaussian softmax model: mixtures are a softmax of a mapped Gaussian sample.

    Of the autoencoders, its mixtures classify best. It has no batch norm to push the
    topics toward equal sizes, but on real text it still splits a large theme.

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

    _strategies: ClassVar[dict[str, Any]] = {
        "decoder": GSMNegatives,
        "encoder": EncoderNegatives,
    }
    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 512,
        "learning_rate": 1e-3,
        "beta_1": 0.9,
        "beta_2": 0.999,
        "hidden_layer_sizes": (1024, 512),
        "dropout": 0.0,
        "batch_norm": False,
        "decoder": "mlp",
        "decoder_size": 512,
        "triplet": "logits",
        "calibrate_mixtures": False,
    }
    _needs: ClassVar[dict[str, Needs]] = {
        "diversity_weight": Needs("decoder='vectors'", lambda m: m.decoder == "vectors")
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "batch_norm": ["boolean"],
        "decoder": [StrOptions({"vectors", "mlp"})],
        "decoder_size": [StrOptions({"auto"}), *COUNT],
        "calibrate_mixtures": ["boolean"],
        "diversity_weight": NON_NEGATIVE,
        "triplet": [StrOptions({"probabilities", "logits"})],
    }

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        size = int(resolve(self.decoder_size, max(64, 3 * self.n_components)))
        return replace(super()._plan(corpus, job), sizes={"decoder_size": size})

    def _build_module(self, schema: Schema, plan: Plan) -> GSMModule:
        n_topics, generator = int(self.n_components), plan.generator()
        encoder = rectifier_encoder(self, Linear, schema.n_words, generator)
        decoder = MLPDecoder if self.decoder == "mlp" else VectorDecoder
        return GSMModule(
            encoder,
            projection=Linear(n_topics, n_topics, generator),
            decoder=decoder(
                n_topics, schema.n_words, plan.sizes["decoder_size"], generator
            ),
            prior=NormalPrior(n_topics),
            topic_dropout=self.topic_dropout,
            kl_weight=self.kl_weight,
            diversity_weight=self.diversity_weight,
        )

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        if self.batch_norm or plan.init == "nmf":
            # A random map would mix the topics that batch norm or NMF has separated.
            torch.nn.init.eye_(module.projection.weight)
        super()._start(module, corpus, target, plan)

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        super()._set_topics(corpus, target)
        if self.calibrate_mixtures and len(target):
            sample = target[:: math.ceil(len(target) / _MAX_CALIBRATION_DOCUMENTS)]
            neutral = Calibration(0.0, np.zeros(self.n_components))
            earlier = getattr(self, "_calibration_", neutral)
            self._calibration_ = earlier.refit(
                self._plan_.weighting.without_idf(sample.matrix),
                self.net_.mixtures(sample),
                self.topic_word_distribution_,
            )

    def _infer(self, corpus: Corpus) -> NDArray[np.float64]:
        mixtures = super()._infer(corpus)
        if hasattr(self, "_calibration_"):
            # A part at a time, since calibrating makes several copies.
            rows = np.flatnonzero(corpus.has_words)
            for part in np.array_split(rows, 1 + len(rows) // 2**15):
                mixtures[part] = self._calibration_(mixtures[part])
        return mixtures
