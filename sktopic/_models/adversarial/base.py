"""The parameters that adversarial models share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.base import is_classifier
from sklearn.exceptions import ConvergenceWarning
from torch import Generator

from sktopic._data.corpus import Corpus
from sktopic._models.adversarial.modules import (
    Critic,
    DocumentGenerator,
    Norm,
    Perceptron,
)
from sktopic._models.adversarial.net import AdversarialNet, Game
from sktopic._models.base import BaseTopicModel
from sktopic._models.checks import Needs
from sktopic._models.parameters import HIDDEN_LAYER_SIZES, hidden_sizes
from sktopic._models.strategies import build_strategy
from sktopic._training.plan import Job, Plan, resolve
from sktopic._utils.advice import Advice
from sktopic._utils.constraints import COUNT, POSITIVE, StrOptions
from sktopic._utils.doubts import doubt


@dataclass(kw_only=True, eq=False, repr=False)
class BaseAdversarialModel(BaseTopicModel):
    """A generator turns Dirichlet mixtures into documents that fool a critic."""

    learning_rate: float | str = "auto"
    beta_1: float = 0.5
    hidden_layer_sizes: int | Sequence[int] = (100,)
    doc_topic_prior: float | None = None
    n_critic_steps: int = 2
    critic_constraint: str = "clip"
    clip_value: float = 0.01
    penalty_weight: float = 0.01
    critic_batch_norm: bool = False

    #: Where batch norm stands in a hidden layer.
    _norm: ClassVar[Norm] = "after"

    _parameter_docs = """
    weighting : {"auto", "tfidf"} or None
        "auto" and "tfidf" apply idf if all values are integers; None never does. Each
        row is then scaled to sum to 1.
    word_ranking : {"auto", "correlation", "weight"}
        What orders ``components_``. "correlation", which "auto" means, is that between
        a word's use and the topic's share over the training documents. "weight" is the
        word's share in what the generator makes of the topic alone, as published.
    max_iter : int or "auto"
        Number of epochs. "auto" updates the generator about 300 times, or 600 from a
        random start.
    learning_rate : float or "auto"
        Adam's rate for all networks, at its peak. "auto" is 0.0005, and 0.005 from a
        random start or in a classifier.
    hidden_layer_sizes : int or sequence of int
        Widths of the hidden layers of each network.
    doc_topic_prior : float or None
        Parameter of the Dirichlet that mixtures are drawn from. None is
        ``1 / n_components``.
    n_critic_steps : int
        Batches that update the critic for each that updates the generator.
    critic_constraint : {"clip", "penalty"}
        What keeps the critic smooth: clipping its weights, or a gradient penalty.
    clip_value : float
        The bound on the critic's weights, with "clip".
    penalty_weight : float
        Weight of the gradient penalty, with "penalty". Documents lie close together, so
        with the usual weight of 10 the critic learns slowly.
    critic_batch_norm : bool
        Whether the critic has batch norm, which treats real and fake batches apart.
    """
    _attribute_docs = """
    learning_rate_ : float
        The value in force, with "auto" resolved.
    """
    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 512,
        "learning_rate": 1e-4,
        "beta_1": 0.5,
        "beta_2": 0.999,
        "hidden_layer_sizes": (100,),
        "doc_topic_prior": None,
        "n_critic_steps": 5,
        "critic_constraint": "clip",
        "clip_value": 0.01,
        "penalty_weight": 10.0,
        "critic_batch_norm": True,
    }
    _adjustable: ClassVar[set[str]] = {
        "n_critic_steps",
        "critic_constraint",
        "clip_value",
        "penalty_weight",
    }
    _needs: ClassVar[dict[str, Needs]] = {
        "clip_value": Needs(
            "critic_constraint='clip'", lambda m: m.critic_constraint == "clip"
        ),
        "penalty_weight": Needs(
            "critic_constraint='penalty'", lambda m: m.critic_constraint == "penalty"
        ),
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "hidden_layer_sizes": HIDDEN_LAYER_SIZES,
        "learning_rate": [*POSITIVE, StrOptions({"auto"})],
        "doc_topic_prior": [*POSITIVE, None],
        "n_critic_steps": COUNT,
        "critic_constraint": [StrOptions({"clip", "penalty"})],
        "clip_value": POSITIVE,
        "penalty_weight": POSITIVE,
        "critic_batch_norm": ["boolean"],
    }

    def _build_generator(self, n_words: int, generator: Generator) -> DocumentGenerator:
        sizes = [
            int(self.n_components),
            *hidden_sizes(self.hidden_layer_sizes),
            n_words,
        ]
        concentration = self.doc_topic_prior or 1 / self.n_components
        return DocumentGenerator(sizes, self._norm, concentration, generator)

    def _build_encoder(self, n_words: int, generator: Generator) -> Perceptron:
        sizes = [
            n_words,
            *hidden_sizes(self.hidden_layer_sizes),
            int(self.n_components),
        ]
        return Perceptron(sizes, self._norm, generator)

    def _build_critic(self, n_inputs: int, generator: Generator) -> Critic:
        norm = self._norm if self.critic_batch_norm else None
        return Critic(
            [int(n_inputs), *hidden_sizes(self.hidden_layer_sizes), 1], norm, generator
        )

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        plan = super()._plan(corpus, job)
        weighting = plan.weighting
        if self.weighting and weighting.row_sum is None:
            # Short texts get their idf too, which other models leave unapplied.
            idf = weighting.unapplied_idf
            weighting = replace(
                weighting, idf=idf, unapplied_idf=None, max_row_sum=None
            )
        n_updates = 600 if plan.init == "random" else 300
        n_epochs = max(math.ceil(n_updates * self.n_critic_steps / plan.n_batches), 2)
        # The low rate keeps the NMF start, but is too slow for weights that have none.
        rate = 5e-3 if plan.init == "random" or is_classifier(self) else 5e-4
        return replace(
            plan,
            weighting=replace(weighting, row_sum=1.0),
            n_epochs=int(resolve(self.max_iter, n_epochs)),
            learning_rate=float(resolve(self.learning_rate, rate)),
            auto_rate=rate,
        )

    def _build_net(self, module: Any, plan: Plan) -> AdversarialNet:
        clip = self.critic_constraint == "clip"
        return AdversarialNet(
            module,
            criterion=Game(build_strategy(self), 0 if clip else self.penalty_weight),
            n_critic_steps=self.n_critic_steps,
            clip_value=self.clip_value if clip else None,
            **self._net_settings(plan),
        )

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        super()._set_topics(corpus, target)
        if not self.net_.streaming and self.n_components > 1:
            self._warn_if_collapsed()

    def _warn_if_collapsed(self) -> None:
        shared = 1 - np.median(pdist(self.topic_word_distribution_, "cityblock")) / 2
        if shared > 0.85:
            doubt(
                Advice(
                    f"The topics have collapsed: a typical pair shares {shared:.0%} of "
                    "its word probabilities.",
                    python="Raise max_iter, pass init='nmf', or try another "
                    "learning_rate.",
                    command="Lower --topics, or leave --model out.",
                ),
                ConvergenceWarning,
                stacklevel=2,
            )
