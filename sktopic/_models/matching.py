"""What TopicVec and NTM share: they match contexts of words with documents."""

import copy
import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray

from sktopic._base import COUNT, NON_NEGATIVE, POSITIVE, BaseTopicModel
from sktopic._corpus.corpus import Corpus
from sktopic._corpus.sequences import as_sequences, draw_sequences
from sktopic._corpus.validation import as_documents
from sktopic._corpus.vectorize import tokenize
from sktopic._training.batches import in_order
from sktopic._training.matching_net import MatchingNet
from sktopic._training.objective import Objective

_AUTO_TOKENS = 4_000_000


@dataclass(kw_only=True, eq=False, repr=False)
class BaseMatchingModel(BaseTopicModel):
    """A model that reads words in order, and fits a vector to each document."""

    negative_sampling: bool | str | None = True
    margin: float = 0.5
    vector_size: int = 100
    vector_learning_rate: float = 0.025
    n_contexts: int = 16
    alpha: float = 0.0

    _parameter_docs = """
    negative_sampling : bool, None or "documents"
        True and "documents" add a hinge loss: a context must match its own document
        better than another one that lacks it. Without it, topics are poor.
    negative_weight : float
        Weight of what the negatives add to the loss (λ). 0 gives the model without.
    weighting : {"auto", "tfidf"} or None
        As for :class:`ProdLDA`. It affects the ranking of words, but not the tokens.
    max_iter : int or "auto"
        Number of epochs. "auto" reads about 4 million tokens, in 5 to 40 epochs.
    learning_rate : float
        Adam's rate for the topic network, at its peak.
    margin : float
        By how much a context must match its own document better. Scores are at most 1.
    n_contexts : int
        How many contexts the topic network draws from each document in an epoch.
    alpha : float
        Strength of the L2 penalty on the topic network's weights.
    """
    _net: ClassVar[type[MatchingNet]] = MatchingNet
    _strategies: ClassVar[tuple[str, ...]] = ("documents",)
    _published: ClassVar[dict[str, Any]] = {"margin": 0.5, "max_iter": 10}
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "margin": POSITIVE,
        "vector_size": COUNT,
        "vector_learning_rate": POSITIVE,
        "n_contexts": COUNT,
        "alpha": NON_NEGATIVE,
    }

    def _read(self, X: Any, *, reset: bool, **side: Any) -> Corpus:
        # Read once: X may be an iterator.
        words = self._select_words(X)
        documents = as_documents(words)
        matrix = self._read_words(documents or words, reset=reset)
        if documents and hasattr(self.vectorizer_, "build_analyzer"):
            tokens = tokenize(self.vectorizer_, documents).restrict(self._words())
            sequences = as_sequences(tokens.ids, tokens.offsets, matrix.shape[1])
        else:
            sequences = draw_sequences(matrix)
        return Corpus(matrix, {"tokens": sequences})

    def _build_net(self, module: Any, strategy: Any, **params: Any) -> MatchingNet:
        return self._net(
            module,
            criterion=Objective(strategy),
            optimizer__weight_decay=float(self.alpha),
            vector_lr=float(self.vector_learning_rate),
            n_threads=self._n_threads(),
            **params,
        )

    def _weights_per_word(self) -> int:
        # Two tables of vectors, without Adam's moments.
        return int(self.vector_size) // 2

    def _n_threads(self) -> int:
        return 1

    def _resolve_auto(self, corpus: Corpus, *, one_pass: bool) -> None:
        super()._resolve_auto(corpus, one_pass=one_pass)
        if not one_pass:
            self.max_iter_ = self._full_epochs(corpus)

    def _full_epochs(self, corpus: Corpus) -> int:
        """Return the epochs of ``fit``. Vectors start in as many, in a stream too."""
        if self.max_iter != "auto":
            return int(self.max_iter)
        return min(max(math.ceil(_AUTO_TOKENS / corpus.side["tokens"].nnz), 5), 40)

    def _embed(self, module: Any, target: Corpus) -> NDArray[np.float32]:
        """Infer on the CPU, whose sums have a fixed order."""
        if next(module.parameters()).device.type != "cpu":
            module = copy.deepcopy(module).cpu()
        parts = [module.embed(batch, self._n_threads()) for batch in in_order(target)]
        return torch.cat(parts).numpy()

    def _with_vectors(self, target: Corpus, vectors: NDArray[np.float32]) -> Corpus:
        return replace(target, side={**target.side, "vectors": vectors})

    def _mixtures(self, target: Corpus) -> NDArray[np.float64]:
        if "vectors" in target.side:
            return self._mixtures_of(target.side["vectors"])
        return self._mixtures_of(self._embed(self.net_.module_, target))

    @torch.no_grad()
    def _mixtures_of(self, vectors: NDArray[np.float32]) -> NDArray[np.float64]:
        precise = torch.tensor(vectors, dtype=torch.float64, device=self.net_.device)
        return self.net_.module_.mixtures_of(precise).cpu().numpy()

    def _resume(self, target: Corpus) -> Corpus:
        self.net_.vector_lr = float(self.vector_learning_rate)
        self.net_.n_threads = self._n_threads()
        return self._with_vectors(target, self._embed(self.net_.module_, target))
