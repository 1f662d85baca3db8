"""NeuralLDA."""

from dataclasses import dataclass
from functools import partial

from sktopic._data.schema import Schema
from sktopic._models.autoencoders.avitm import BaseAVITM
from sktopic._models.autoencoders.base import VAE_STRATEGIES
from sktopic._models.autoencoders.modules.decoders import MixtureDecoder
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._models.parameters import EncoderNegativesMixin
from sktopic._nn.layers import Linear
from sktopic._training.plan import Plan
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class NeuralLDA(EncoderNegativesMixin, BaseAVITM):
    """Latent Dirichlet allocation with a neural encoder for inference.

    A variational autoencoder infers a document's mixture of topics, and decodes it
    as ``mixture @ softmax(batch_norm(weight))``. Batch norm pushes the topics toward
    equal shares of the corpus, so do not read those shares as the sizes of themes.

    Parameters
    ----------
    {parameters}

    Attributes
    ----------
    {attributes}

    See Also
    --------
    ProdLDA : The same encoder, with a product of experts as the decoder.

    References
    ----------
    Srivastava and Sutton (2017). Autoencoding variational inference for topic models.

    Adhya, Lahiri, Sanyal and Das (2024). Evaluating negative sampling approaches for
    neural topic models.

    Examples
    --------
    >>> from sktopic import NeuralLDA
    >>> from sktopic.datasets import load_lee
    >>> texts = load_lee().data
    >>> model = NeuralLDA(8, negative_sampling=True, random_state=0).fit(texts)
    >>> any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    True
    >>> model.transform(texts[:3]).shape
    (3, 8)
    """

    _strategies = VAE_STRATEGIES

    def _build_module(self, schema: Schema, plan: Plan) -> VAE:
        return self._avitm(
            partial(Linear, schema.n_words), MixtureDecoder, schema, plan
        )
