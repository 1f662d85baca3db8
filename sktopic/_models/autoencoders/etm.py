"""The embedded topic model."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sktopic._data.corpus import Corpus
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._embeddings.readers import WordVectorReader
from sktopic._models.autoencoders.base import VAE_STRATEGIES, BaseVAE, rectifier_encoder
from sktopic._models.autoencoders.modules.decoders import VectorDecoder
from sktopic._models.autoencoders.modules.encoders import SharesLayer
from sktopic._models.autoencoders.modules.priors import NormalPrior
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._models.checks import Needs
from sktopic._models.parameters import (
    WITH_WORD_VECTORS,
    WITHOUT_WORD_VECTORS,
    EncoderNegativesMixin,
    WordVectorsMixin,
    fill_pretrained_table,
    pretrained_table,
)
from sktopic._nn.module import to_numpy
from sktopic._training.net import TopicNet
from sktopic._training.plan import Plan
from sktopic._utils.constraints import COUNT, NON_NEGATIVE
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ETM(WordVectorsMixin, EncoderNegativesMixin, BaseVAE):
    """The embedded topic model: topics and words are vectors in one space.

    A topic's word probabilities are the softmax of its vector's products with the
    word vectors, and a document mixes the topics as in LDA. Unlike the code of Adhya
    et al., it shuffles its batches and takes empty documents.

    Parameters
    ----------
    {parameters}
    vector_size : int
        Length of the vectors, unless ``word_vectors`` decides it.
    alpha : float
        Strength of the L2 penalty on all trained weights.

    Attributes
    ----------
    {attributes}
    topic_vectors_ : ndarray of shape (n_components, size)
        The topics' vectors.
    word_vectors_ : ndarray of shape (n_words, size)
        The words' vectors, in the order of the columns of ``components_``.
    word_vector_coverage_ : float or None
        The share of the vocabulary that ``word_vectors`` has, if given.

    References
    ----------
    Dieng, Ruiz and Blei (2020). Topic modeling in embedding spaces.

    Examples
    --------
    >>> from sktopic import ETM
    >>> from sktopic.datasets import load_lee
    >>> model = ETM(8, vector_size=50, random_state=0).fit(load_lee().data)
    >>> any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    True
    >>> model.topic_vectors_.shape
    (8, 50)
    """

    batch_norm: bool = True
    vector_size: int = 100
    alpha: float = 0.0

    _strategies = VAE_STRATEGIES
    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 128,
        "learning_rate": 5e-3,
        "beta_1": 0.9,
        "beta_2": 0.999,
        "hidden_layer_sizes": (800, 800),
        "dropout": 0.5,
        "batch_norm": False,
        "vector_size": 300,
        "alpha": 1.2e-6,
    }
    _adjustable: ClassVar[set[str]] = {"alpha"}
    _needs: ClassVar[dict[str, Needs]] = {
        "freeze_word_vectors": WITH_WORD_VECTORS,
        "vector_size": WITHOUT_WORD_VECTORS,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "batch_norm": ["boolean"],
        "vector_size": COUNT,
        "alpha": NON_NEGATIVE,
    }

    def _readers(self) -> Readers:
        return super()._readers().plus(WordVectorReader(self.word_vectors))

    def _build_module(self, schema: Schema, plan: Plan) -> VAE:
        n_topics, generator = int(self.n_components), plan.generator()
        encoder = rectifier_encoder(self, SharesLayer, schema.n_words, generator)
        given = pretrained_table(schema, frozen=self.freeze_word_vectors)
        decoder = VectorDecoder(
            n_topics, schema.n_words, int(self.vector_size), generator, given
        )
        return VAE(
            encoder, decoder, NormalPrior(n_topics), self.topic_dropout, self.kl_weight
        )

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        fill_pretrained_table(module.decoder.words, corpus, plan)
        super()._start(module, corpus, target, plan)

    def _build_net(self, module: Any, plan: Plan) -> TopicNet:
        net = super()._build_net(module, plan)
        net.optimizer__weight_decay = float(self.alpha)
        return net

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        super()._set_topics(corpus, target)
        decoder = self.net_.module_.decoder
        self.topic_vectors_ = to_numpy(decoder.topics)
        self.word_vectors_ = to_numpy(decoder.words)
