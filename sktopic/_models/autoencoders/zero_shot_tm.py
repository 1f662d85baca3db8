"""ZeroShotTM."""

from dataclasses import dataclass
from functools import partial

from sktopic._data.schema import Schema
from sktopic._models.autoencoders.contextual import BaseContextualModel
from sktopic._models.autoencoders.modules.contextual import EmbeddingLayer, Embeddings
from sktopic._models.autoencoders.modules.decoders import ProductDecoder
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._training.plan import Plan
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ZeroShotTM(BaseContextualModel):
    """ProdLDA whose encoder reads a sentence embedding in place of the words.

    With a multilingual ``embedding_model``, it gives topics to documents in languages
    that it was not trained on. It needs the text, so in a Pipeline it comes first and
    takes the vectorizer as a parameter. Adhya et al. embed the preprocessed words;
    pass those as ``X`` to do the same. Their baseline without negatives has
    ``topic_dropout=0.2``.

    Parameters
    ----------
    {parameters}
    negative_sampling : bool, None or "decoder"
        True and "decoder" add a triplet loss, which pushes a document's reconstruction
        away from one made without its main topics. It changes the loss and nothing
        else.

    Attributes
    ----------
    {attributes}

    See Also
    --------
    CombinedTM : Its encoder reads the words as well.

    References
    ----------
    Bianchi, Terragni, Hovy, Nozza and Fersini (2021). Cross-lingual contextualized
    topic models with zero-shot learning.

    Examples
    --------
    >>> from sktopic import ZeroShotTM
    >>> from sktopic.datasets import make_topic_corpus
    >>> corpus = make_topic_corpus(300, 3, random_state=0)
    >>> model = ZeroShotTM(3, random_state=0)
    >>> _ = model.fit(corpus.data, embeddings=corpus.mixtures)  # or fit(texts) alone
    >>> sorted(words[0][:2] for words in model.top_words())
    ['t0', 't1', 't2']
    """

    def _build_module(self, schema: Schema, plan: Plan) -> VAE:
        first_layer = partial(EmbeddingLayer, Embeddings(schema.embedding_size))
        return self._avitm(first_layer, ProductDecoder, schema, plan)
