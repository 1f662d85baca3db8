"""CombinedTM."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from sktopic._data.schema import Schema
from sktopic._models.autoencoders.base import VAE_STRATEGIES
from sktopic._models.autoencoders.contextual import BaseContextualModel
from sktopic._models.autoencoders.modules.contextual import CombinedLayer, Embeddings
from sktopic._models.autoencoders.modules.decoders import ProductDecoder
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._models.parameters import EncoderNegativesMixin
from sktopic._training.plan import Plan
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class CombinedTM(EncoderNegativesMixin, BaseContextualModel):
    """ProdLDA whose encoder reads a sentence embedding beside the words.

    It needs the text, so in a Pipeline it comes first and takes the vectorizer as a
    parameter. Adhya et al. embed
    the preprocessed words; pass those as ``X`` to do the same. Their baseline without
    negatives has ``topic_dropout=0.2``.

    Parameters
    ----------
    {parameters}
    project_embeddings : bool
        Whether the embedding is first mapped to the size of the vocabulary, as
        published. That is slower, and adds nothing that the next layer cannot express.

    Attributes
    ----------
    {attributes}

    See Also
    --------
    ZeroShotTM : Its encoder reads the embedding alone.

    References
    ----------
    Bianchi, Terragni and Hovy (2021). Pre-training is a hot topic: contextualized
    document embeddings improve topic coherence.

    Examples
    --------
    >>> from sktopic import CombinedTM
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(300, 3, random_state=0)
    >>> model = CombinedTM(3, random_state=0)
    >>> _ = model.fit(corpus.data, embeddings=corpus.mixtures)  # or fit(texts) alone
    >>> sorted(words[0][:2] for words in model.top_words())
    ['t0', 't1', 't2']
    """

    project_embeddings: bool = False

    _strategies = VAE_STRATEGIES
    _published: ClassVar[dict[str, Any]] = {"project_embeddings": True}
    _constraints: ClassVar[dict[str, Any]] = {"project_embeddings": ["boolean"]}

    def _build_module(self, schema: Schema, plan: Plan) -> VAE:
        first_layer = partial(
            CombinedLayer,
            Embeddings(schema.embedding_size),
            schema.n_words,
            project=bool(self.project_embeddings),
        )
        return self._avitm(first_layer, ProductDecoder, schema, plan)
