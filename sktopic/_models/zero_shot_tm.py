"""ZeroShotTM."""

from dataclasses import dataclass

from torch import Generator, Tensor, nn

from sktopic._corpus.corpus import Corpus
from sktopic._models.contextual import BaseContextualModel, Embeddings
from sktopic._models.docstrings import fill_docstring
from sktopic._nn.batch import Batch
from sktopic._nn.layers import Linear


class EmbeddingLayer(nn.Module):
    """An affine map of a document's embedding."""

    def __init__(
        self, embeddings: Embeddings, n_out: int, generator: Generator
    ) -> None:
        super().__init__()
        self.embeddings, self.n_out = embeddings, n_out
        self.linear = Linear(embeddings.n_out, n_out, generator)

    def forward(self, batch: Batch) -> Tensor:
        """Map a batch."""
        return self.linear(self.embeddings(batch))


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class ZeroShotTM(BaseContextualModel):
    """ProdLDA whose encoder reads a sentence embedding in place of the words.

    With a multilingual ``embedding_model``, it gives topics to documents in languages
    that it was not trained on. It needs the text, so in a Pipeline it comes first and
    takes the vectorizer as a parameter. Embedding needs
    ``pip install 'sktopic[embeddings]'``. Adhya et al. embed the preprocessed words;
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

    def _first_layer(
        self, target: Corpus, width: int, generator: Generator
    ) -> nn.Module:
        return EmbeddingLayer(self._embeddings(target), width, generator)
