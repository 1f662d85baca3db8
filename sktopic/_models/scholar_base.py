"""What SCHOLAR, CLNTM and SCHOLARClassifier share."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.utils.validation import check_is_fitted, check_scalar
from torch import Generator

from sktopic._base import NON_NEGATIVE, to_numpy
from sktopic._corpus.columns import as_names, take_columns
from sktopic._corpus.corpus import Corpus
from sktopic._corpus.covariates import Covariate
from sktopic._estimator_utils import Interval
from sktopic._models.autoencoder import BaseVAE
from sktopic._models.mixins import EncoderNegativesMixin, WordVectorsMixin
from sktopic._nn.encoders import Encoder
from sktopic._nn.layers import BatchNorm, LabelHead, xavier, zeros
from sktopic._nn.priors import flat_dirichlet_prior
from sktopic._nn.scholar import (
    BATCH_NORM_EPS,
    DeviationDecoder,
    MetadataLayer,
    SCHOLARModule,
)
from sktopic.inspection._top_words import ranked_words

COVARIATES = ("prior_covariates", "topic_covariates")
_COLUMNS = [str, Integral, "array-like", None]


@dataclass(kw_only=True, eq=False, repr=False)
class BaseSCHOLAR(WordVectorsMixin, EncoderNegativesMixin, BaseVAE):
    """All of SCHOLAR but its labels."""

    prior_covariates: Any = None
    topic_covariates: Any = None
    interactions: bool = False
    background: bool = True
    batch_norm_annealing: float = 0.5
    batch_norm_momentum: float = 0.1
    topic_sparsity: float = 0.0
    covariate_sparsity: float = 0.0
    interaction_sparsity: float = 0.0
    prior_penalty: float = 0.0

    _parameter_docs = """
    hidden_layer_sizes : int or sequence of int
        Widths of the encoder's layers. ``word_vectors``, if given, are the first.
    topic_dropout : float
        Dropout on the topic logits, before the softmax.
    prior_covariates : str, list of str or None
        Columns of ``X`` that change how much a document speaks of each topic. Numeric
        ones are standardised. Any other is categorical, with at most 500 values.
    topic_covariates : str, list of str or None
        Columns of ``X`` that change a document's words, whatever its topics.
    interactions : bool
        Whether topic covariates also change the words of each topic in its own way.
    background : bool
        Whether topics are deviations from the words' overall frequencies.
    batch_norm_annealing : float
        The share of ``fit`` over which the decoder's batch norm fades out. With 0,
        and in ``partial_fit``, the decoder has none.
    batch_norm_momentum : float
        How fast the encoder's running statistics follow the batches.
    topic_sparsity : float
        Strength of a penalty that drives small topic weights to zero. Try 0.1.
    covariate_sparsity : float
        The same for the weights of topic covariates.
    interaction_sparsity : float
        The same for the weights of interactions.
    prior_penalty : float
        Strength of the L2 penalty on the effects of prior covariates.
    """
    _attribute_docs = """
    word_vector_coverage_ : float or None
        The share of the vocabulary that ``word_vectors`` has, if given.
    background_ : ndarray of shape (n_words,)
        The words' log frequencies, or zeros without a background.
    prior_covariate_names_, topic_covariate_names_ : list of str
        The encoded covariates: a column's name, or "name=category".
    prior_effects_ : ndarray of shape (n_prior_covariates, n_components)
        What each prior covariate adds to the mean of each topic's logit.
    covariate_effects_ : ndarray of shape (n_topic_covariates, n_words)
        What each topic covariate adds to each word's logit.
    interaction_effects_ : ndarray of shape (n_topic_covariates, n_components, n_words)
        What it adds besides within each topic; None without ``interactions``.
    """
    _published: ClassVar[dict[str, Any]] = {
        "batch_size": 64,
        "learning_rate": 1e-3,
        "beta_1": 0.99,
        "beta_2": 0.999,
        "hidden_layer_sizes": (300,),
        "dropout": 0.2,
        "topic_dropout": 0.2,
        "background": True,
        "batch_norm_annealing": 0.75,
        "batch_norm_momentum": 1e-3,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "prior_covariates": _COLUMNS,
        "topic_covariates": _COLUMNS,
        "interactions": ["boolean"],
        "background": ["boolean"],
        "batch_norm_annealing": [Interval(Real, 0, 1, closed="both")],
        "batch_norm_momentum": [Interval(Real, 0, 1, closed="right")],
        "topic_sparsity": NON_NEGATIVE,
        "covariate_sparsity": NON_NEGATIVE,
        "interaction_sparsity": NON_NEGATIVE,
        "prior_penalty": NON_NEGATIVE,
    }

    def covariate_words(
        self, n: int = 10, *, topic: int | None = None, feature_names: Any = None
    ) -> dict[str, list[str]]:
        """Return the words that each topic covariate makes likelier.

        Parameters
        ----------
        n : int, default=10
            Number of words per covariate.
        topic : int, default=None
            Give the words of the covariates' interactions with this topic instead.
        feature_names : array-like of shape (n_words,), default=None
            The word of each column, if the model does not know them.

        Returns
        -------
        words : dict of lists of str
            For each of ``topic_covariate_names_``, the words, heaviest first.
        """
        check_is_fitted(self)
        if not self.topic_covariate_names_:
            raise ValueError("This model has no topic_covariates. Fit it with some.")
        effects = self.covariate_effects_
        if topic is not None:
            if self.interaction_effects_ is None:
                raise ValueError("topic= needs a model fitted with interactions=True.")
            check_scalar(
                topic, "topic", Integral, min_val=0, max_val=len(self.components_) - 1
            )
            effects = self.interaction_effects_[:, topic]
        rates = (
            self._word_rates_ if topic is None else self.topic_word_distribution_[topic]
        )
        # An effect's standard error falls with the root of the word's frequency.
        words = ranked_words(self, effects * np.sqrt(rates), n, feature_names)
        return dict(zip(self.topic_covariate_names_, words, strict=True))

    def _side_columns(self) -> list[Any]:
        return as_names(self.prior_covariates) + as_names(self.topic_covariates)

    def _fit(self, X: Any, *, one_pass: bool, **side: Any) -> Corpus:
        return super()._fit(X, one_pass=one_pass, streaming=one_pass, **side)

    def _read(self, X: Any, *, reset: bool, **side: Any) -> Corpus:
        if reset:
            if self.interactions and not as_names(self.topic_covariates):
                raise ValueError("interactions=True needs topic_covariates. Name some.")
            self._covariates_ = {
                kind: [
                    Covariate.learn(c, streaming=side.get("streaming", False))
                    for _, c in take_columns(X, names, kind).items()
                ]
                for kind in COVARIATES
                if (names := as_names(getattr(self, kind)))
            }
            self.prior_covariate_names_, self.topic_covariate_names_ = (
                [n for c in self._covariates_.get(kind, ()) for n in c.feature_names]
                for kind in COVARIATES
            )
        encoded = {}
        for kind, covariates in self._covariates_.items():
            table = take_columns(X, [c.name for c in covariates], kind)
            encoded[kind] = np.hstack([c(table[c.name]) for c in covariates])
        return Corpus(self._read_words(X, reset=reset), encoded)

    def _auto_epochs(self, n_batches: int) -> int:
        # Effects start at zero, and until they have grown, large ones look like noise.
        n_updates = 1000 if self._covariates_ else 0
        return max(super()._auto_epochs(n_batches), math.ceil(n_updates / n_batches))

    def _build_module(self, target: Corpus, generator: Generator) -> SCHOLARModule:
        n_topics, (width, *further) = int(self.n_components), self._hidden_sizes()
        vectors = self._given_word_vectors(target.n_words, generator)
        if vectors is None:
            vectors = xavier(target.n_words, width, generator)
        norm = BatchNorm(
            2 * n_topics,
            shift=True,
            eps=BATCH_NORM_EPS,
            momentum=float(self.batch_norm_momentum),
        )
        encoder = Encoder(
            MetadataLayer(
                vectors, {n: target.width(n) for n in self._encoder_inputs()}
            ),
            further,
            2 * n_topics,
            generator,
            dropout=self.dropout,
            norm=norm,
        )
        self._word_rates_ = np.exp(target.log_frequencies())
        decoder = DeviationDecoder(
            n_topics,
            torch.from_numpy(target.log_frequencies() * bool(self.background)),
            target.width("topic_covariates"),
            generator,
            interactions=bool(self.interactions),
        )
        n_prior = target.width("prior_covariates")
        per_document = 0.5 / self._n_documents_
        return SCHOLARModule(
            encoder,
            decoder,
            flat_dirichlet_prior(n_topics),
            self.topic_dropout,
            self.kl_weight,
            annealing=self.batch_norm_annealing,
            prior_weight=zeros(n_prior, n_topics) if n_prior else None,
            prior_penalty=self.prior_penalty,
            sparsities={
                "weight": self.topic_sparsity * per_document,
                "covariate_weight": self.covariate_sparsity * per_document,
                "interaction_weight": self.interaction_sparsity * per_document,
            },
            head=self._build_head(target, generator),
        )

    def _encoder_inputs(self) -> list[str]:
        return list(self._covariates_)

    def _build_head(self, target: Corpus, generator: Generator) -> LabelHead | None:
        return None

    def _read_net(self, target: Corpus) -> None:
        super()._read_net(target)
        module, (n_topics, n_words) = self.net_.module_, self.components_.shape

        def effects(weight: torch.Tensor | None, *shape: int) -> Any:
            return (
                np.empty((0, *shape))
                if weight is None
                else to_numpy(weight).reshape(-1, *shape)
            )

        self.background_ = to_numpy(module.decoder.background)
        self.prior_effects_ = effects(module.prior_weight, n_topics)
        self.covariate_effects_ = effects(module.decoder.covariate_weight, n_words)
        weight = module.decoder.interaction_weight
        self.interaction_effects_ = (
            None if weight is None else effects(weight, n_topics, n_words)
        )
