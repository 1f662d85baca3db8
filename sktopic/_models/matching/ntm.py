"""The neural topic model of Cao et al. (2015)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Generator, nn

from sktopic._data.corpus import Corpus
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._embeddings.readers import WordVectorReader
from sktopic._embeddings.word2vec import train_word2vec
from sktopic._models.checks import Needs
from sktopic._models.matching.base import BaseMatchingModel
from sktopic._models.matching.modules.ntm import NTMModule
from sktopic._models.matching.net import MatchingNet
from sktopic._models.parameters import (
    WITHOUT_WORD_VECTORS,
    WordVectorsMixin,
    fill_pretrained_table,
)
from sktopic._negative_sampling.documents import AddedHinge
from sktopic._topics.starts import nmf_log_lift
from sktopic._training.plan import Plan
from sktopic._utils.constraints import COUNT, StrOptions
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class NTM(WordVectorsMixin, BaseMatchingModel):
    """A topic model that matches n-grams with the documents that hold them.

    An n-gram is the sum of its words' vectors, and a sigmoid layer gives its topics.
    Each document has a mixture of its own, which must match its n-grams better than
    another document's does. There is no encoder, so ``transform`` fits new mixtures.

    Parameters
    ----------
    {parameters}
    init : {"auto", "nmf", "autoencoder", "random"}
        How the sigmoid layer starts: from NMF's topics or, as published, as the encoder
        of word vectors. "auto" is "nmf", unless there are fewer documents or words than
        topics.
    word_ranking : {"auto", "correlation", "weight"}
        What orders ``components_``. "correlation", which "auto" means, is that between
        a word's use and the topic's share over the training documents. "weight" is
        how well the word alone matches the topic.
    vector_size : int
        Length of the vectors that gensim's word2vec learns from ``X``, in ``max_iter``
        epochs, if ``word_vectors`` is None.
    vector_learning_rate : float
        The rate of the documents' own topic logits, at its peak.
    freeze_word_vectors : bool
        Whether the word vectors, given or learned, stay as they are.
    max_ngram : int
        The most words in an n-gram. Only single words are ranked.

    Attributes
    ----------
    {attributes}
    word_vector_coverage_ : float or None
        The share of the vocabulary that ``word_vectors`` has, if given.

    See Also
    --------
    TopicVec : Learns the vectors together with the topics.

    References
    ----------
    Cao, Li, Liu, Li and Ji (2015). A novel neural topic model and its supervised
    extension.

    Examples
    --------
    >>> from sktopic import NTM
    >>> from sktopic.datasets import load_lee
    >>> model = NTM(8, random_state=0).fit(load_lee().data)
    >>> any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    True
    """

    vector_learning_rate: float = 5.0
    max_ngram: int = 2

    _strategies: ClassVar[dict[str, Any]] = {"documents": AddedHinge}
    _used_without_negatives: ClassVar[set[str]] = {"margin"}
    _needs: ClassVar[dict[str, Needs]] = {"vector_size": WITHOUT_WORD_VECTORS}
    _published: ClassVar[dict[str, Any]] = {
        "init": "autoencoder",
        "vector_size": 300,
        "alpha": 1e-3,
        "max_ngram": 2,
        "freeze_word_vectors": True,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "init": [StrOptions({"auto", "nmf", "autoencoder", "random"})],
        "max_ngram": COUNT,
    }

    def _readers(self) -> Readers:
        return super()._readers().plus(WordVectorReader(self.word_vectors))

    def _build_module(self, schema: Schema, plan: Plan) -> NTMModule:
        size = schema.word_vector_size or int(self.vector_size)
        return NTMModule(
            nn.Parameter(
                torch.zeros(schema.n_words, size), not self.freeze_word_vectors
            ),
            int(self.n_components),
            plan.generator(),
            n_contexts=int(self.n_contexts),
            max_ngram=int(self.max_ngram),
            margin=self.margin,
        )

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        if corpus.word_vectors is None:
            tokens, size = target.side["tokens"], int(self.vector_size)
            learned = train_word2vec(tokens, size, plan.n_epochs, plan.seeds.weights)
            module.words.detach().copy_(torch.from_numpy(learned))
        fill_pretrained_table(module.words, corpus, plan)
        module.log_frequencies.copy_(torch.from_numpy(target.log_frequencies()))
        if plan.init == "nmf":
            log_lift = nmf_log_lift(corpus.matrix, self.n_components, plan.seeds.start)
            module.start_from(torch.from_numpy(log_lift))
        elif plan.init == "autoencoder":
            module.pretrain(Generator().manual_seed(plan.seeds.start))

    def _build_net(self, module: Any, plan: Plan) -> MatchingNet:
        module.margin = self.margin  # A stream changes both parts of the hinge.
        return super()._build_net(module, plan)

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        if len(target):
            vectors = self.net_.module_.release_documents()
            super()._set_topics(corpus, target.with_side(vectors=vectors))
