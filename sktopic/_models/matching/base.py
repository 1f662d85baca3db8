"""What TopicVec and NTM share: they match contexts of words with documents."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from joblib import effective_n_jobs

from sktopic._data.corpus import Corpus
from sktopic._data.readers.sequences import SequenceReader
from sktopic._data.readers.words import Readers
from sktopic._models.base import BaseTopicModel
from sktopic._models.matching.net import MatchingNet
from sktopic._models.strategies import build_strategy
from sktopic._training.objective import Objective
from sktopic._training.plan import Job, Plan, resolve
from sktopic._utils.constraints import COUNT, NON_NEGATIVE, POSITIVE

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
    _adjustable: ClassVar[set[str]] = {"vector_learning_rate", "alpha"}
    _published: ClassVar[dict[str, Any]] = {"margin": 0.5, "max_iter": 10}
    _constraints: ClassVar[dict[str, Any]] = {
        "margin": POSITIVE,
        "vector_size": COUNT,
        "vector_learning_rate": POSITIVE,
        "n_contexts": COUNT,
        "alpha": NON_NEGATIVE,
    }

    def _readers(self) -> Readers:
        return super()._readers().plus(SequenceReader())

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        n_epochs = min(max(math.ceil(_AUTO_TOKENS / corpus.side["tokens"].nnz), 5), 40)
        plan = super()._plan(corpus, job)
        return replace(plan, n_epochs=int(resolve(self.max_iter, n_epochs)))

    def _build_net(self, module: Any, plan: Plan) -> MatchingNet:
        return self._net(
            module,
            criterion=Objective(build_strategy(self)),
            optimizer__weight_decay=float(self.alpha),
            vector_lr=float(self.vector_learning_rate),
            n_threads=effective_n_jobs(getattr(self, "n_jobs", 1)),
            **self._net_settings(plan),
        )
