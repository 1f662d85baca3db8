"""CombinedTM."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Generator, Tensor, nn

from sktopic._corpus.corpus import Corpus
from sktopic._models.contextual import BaseContextualModel, Embeddings
from sktopic._models.docstrings import fill_docstring
from sktopic._models.mixins import EncoderNegativesMixin
from sktopic._nn.batch import Batch
from sktopic._nn.layers import Linear, uniform
from sktopic._nn.sparse_product import sparse_product


class CombinedLayer(nn.Module):
    """An affine map of a document's words beside its embedding."""

    def __init__(
        self,
        embeddings: Embeddings,
        n_words: int,
        n_out: int,
        generator: Generator,
        *,
        project: bool,
    ) -> None:
        super().__init__()
        self.embeddings, self.n_out = embeddings, n_out
        size = embeddings.n_out
        self.projection = Linear(size, n_words, generator) if project else None
        size = n_words if project else size
        # One matrix in two blocks, so that the words stay sparse.
        start: dict[str, Any] = {
            "bound": (n_words + size) ** -0.5,
            "generator": generator,
        }
        self.word_weight = uniform(n_words, n_out, **start)
        self.embedding_weight = uniform(size, n_out, **start)
        self.bias = uniform(n_out, **start)

    def forward(self, batch: Batch) -> Tensor:
        """Map a batch."""
        context = self.embeddings(batch)
        if self.projection is not None:
            context = self.projection(context)
        words = self.bias + sparse_product(batch, self.word_weight)
        return torch.addmm(words, context, self.embedding_weight)


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class CombinedTM(EncoderNegativesMixin, BaseContextualModel):
    """ProdLDA whose encoder reads a sentence embedding beside the words.

    It needs the text, so in a Pipeline it comes first and takes the vectorizer as a
    parameter. Embedding needs ``pip install 'sktopic[embeddings]'``. Adhya et al. embed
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

    _published: ClassVar[dict[str, Any]] = {"project_embeddings": True}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "project_embeddings": ["boolean"]
    }

    def _first_layer(
        self, target: Corpus, width: int, generator: Generator
    ) -> nn.Module:
        return CombinedLayer(
            self._embeddings(target),
            target.n_words,
            width,
            generator,
            project=bool(self.project_embeddings),
        )
