"""The neural topic model of Cao et al. (2015)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Generator, nn

from sktopic._base import COUNT
from sktopic._corpus.corpus import Corpus
from sktopic._corpus.word2vec import train_word2vec
from sktopic._estimator_utils import StrOptions
from sktopic._models.docstrings import fill_docstring
from sktopic._models.matching import BaseMatchingModel
from sktopic._models.mixins import WordVectorsMixin
from sktopic._negative_sampling.documents import DocumentNegatives
from sktopic._nn.ntm import NTMModule
from sktopic._training.topic_start import nmf_log_lift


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

    _published: ClassVar[dict[str, Any]] = {
        "init": "autoencoder",
        "vector_size": 300,
        "alpha": 1e-3,
        "max_ngram": 2,
        "freeze_word_vectors": True,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "init": [StrOptions({"auto", "nmf", "autoencoder", "random"})],
        "max_ngram": COUNT,
    }

    def _documents_negatives(self) -> DocumentNegatives:
        return DocumentNegatives(self.margin, self.negative_weight, extends_hinge=True)

    def _build_module(self, target: Corpus, generator: Generator) -> NTMModule:
        words = self._given_word_vectors(target.n_words, generator)
        if words is None:
            vectors = train_word2vec(
                target.side["tokens"],
                int(self.vector_size),
                self._full_epochs(target),
                generator.initial_seed(),
            )
            words = nn.Parameter(torch.tensor(vectors), not self.freeze_word_vectors)
        return NTMModule(
            words,
            torch.from_numpy(target.log_frequencies()),
            int(self.n_components),
            generator,
            n_contexts=int(self.n_contexts),
            max_ngram=int(self.max_ngram),
            margin=self.margin,
        )

    def _start(self, module: Any, corpus: Corpus, target: Corpus, seed: int) -> Corpus:
        if self.init_ == "nmf":
            log_lift = nmf_log_lift(corpus.matrix, self.n_components, seed)
            module.start_from(torch.from_numpy(log_lift))
        elif self.init_ == "autoencoder":
            module.pretrain(Generator().manual_seed(seed))
        return self._with_vectors(target, self._embed(module, target))
