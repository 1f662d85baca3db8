"""The embedded topic model."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from torch import Generator, Tensor

from sktopic._base import COUNT, NON_NEGATIVE, to_numpy
from sktopic._corpus.corpus import Corpus
from sktopic._models.autoencoder import BaseRectifierVAE
from sktopic._models.docstrings import fill_docstring
from sktopic._models.mixins import EncoderNegativesMixin, WordVectorsMixin
from sktopic._nn.decoders import VectorDecoder
from sktopic._nn.layers import Linear
from sktopic._nn.priors import NormalPrior
from sktopic._nn.vae import VAE
from sktopic._training.net import TopicNet


class SharesLayer(Linear):
    """Reads each word's share of its document."""

    def forward(self, batch: Any) -> Tensor:
        """Map the batch's words."""
        # Shares of what a negative has left would blow up its minor words.
        lengths = batch.lengths
        if lengths is None:
            lengths = batch.row_totals(batch.values)
        shares = batch.values / (lengths + 1e-30)
        return super().forward(replace(batch, values=shares))


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ETM(WordVectorsMixin, EncoderNegativesMixin, BaseRectifierVAE):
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

    vector_size: int = 100
    alpha: float = 0.0

    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 128,
        "learning_rate": 5e-3,
        "beta_1": 0.9,
        "beta_2": 0.999,
        "hidden_layer_sizes": (800, 800),
        "dropout": 0.5,
        "vector_size": 300,
        "alpha": 1.2e-6,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "vector_size": COUNT,
        "alpha": NON_NEGATIVE,
    }

    def _build_module(self, target: Corpus, generator: Generator) -> VAE:
        n_topics = int(self.n_components)
        encoder = self._build_encoder(SharesLayer, target.n_words, generator)
        given = self._given_word_vectors(target.n_words, generator)
        decoder = VectorDecoder(
            n_topics, target.n_words, int(self.vector_size), generator, given
        )
        return VAE(
            encoder, decoder, NormalPrior(n_topics), self.topic_dropout, self.kl_weight
        )

    def _build_net(self, module: Any, strategy: Any, **params: Any) -> TopicNet:
        params["optimizer__weight_decay"] = float(self.alpha)
        return super()._build_net(module, strategy, **params)

    def _read_net(self, target: Corpus) -> None:
        super()._read_net(target)
        decoder = self.net_.module_.decoder
        self.topic_vectors_ = to_numpy(decoder.topics)
        self.word_vectors_ = to_numpy(decoder.words)
