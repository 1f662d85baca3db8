"""What SCHOLAR, CLNTM and SCHOLARClassifier share."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.utils.validation import check_is_fitted, check_scalar
from torch import Generator

from sktopic._data.columns import as_names
from sktopic._data.corpus import Corpus
from sktopic._data.readers.covariates import CovariateReader
from sktopic._data.readers.words import Readers
from sktopic._data.schema import COVARIATE_KINDS, Schema
from sktopic._embeddings.readers import WordVectorReader
from sktopic._models.autoencoders.base import VAE_STRATEGIES, BaseVAE
from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._models.autoencoders.modules.priors import flat_dirichlet_prior
from sktopic._models.autoencoders.modules.scholar import (
    BATCH_NORM_EPS,
    DeviationDecoder,
    MetadataLayer,
    SCHOLARModule,
)
from sktopic._models.checks import Needs
from sktopic._models.parameters import (
    WITH_WORD_VECTORS,
    EncoderNegativesMixin,
    WordVectorsMixin,
    fill_pretrained_table,
    hidden_sizes,
    pretrained_table,
)
from sktopic._nn.layers import BatchNorm, xavier, zeros
from sktopic._nn.module import to_numpy
from sktopic._training.plan import Job, Plan
from sktopic._utils.constraints import NON_NEGATIVE, Interval
from sktopic.metrics._ranked_words import ranked_words

_COLUMNS = [str, Integral, "array-like", None]


def needs_columns(*kinds: str) -> Needs:
    """Return the need for covariates of any of these kinds."""
    return Needs(
        " or ".join(kinds), lambda m: any(as_names(getattr(m, k)) for k in kinds)
    )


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
    _has_unused_weights = True  # The decoder's batch norm fades out.
    _strategies = VAE_STRATEGIES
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
    _needs: ClassVar[dict[str, Needs]] = {
        "freeze_word_vectors": WITH_WORD_VECTORS,
        "covariate_sparsity": needs_columns("topic_covariates"),
        "interaction_sparsity": Needs("interactions=True", lambda m: m.interactions),
        "prior_penalty": needs_columns("prior_covariates"),
    }
    _constraints: ClassVar[dict[str, Any]] = {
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

    def _readers(self) -> Readers:
        names = {kind: as_names(getattr(self, kind)) for kind in COVARIATE_KINDS}
        sides = CovariateReader(names), WordVectorReader(self.word_vectors)
        return super()._readers().plus(*sides)

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        if self.interactions and "topic_covariates" not in corpus.side:
            raise ValueError("interactions=True needs topic_covariates. Name some.")
        plan = super()._plan(corpus, job)
        # Effects start at zero, and until they have grown, large ones look like noise.
        if self.max_iter == "auto" and corpus.side.keys() & set(COVARIATE_KINDS):
            return plan.with_at_least(1000)
        return plan

    def _build_module(self, schema: Schema, plan: Plan) -> SCHOLARModule:
        return self._scholar(schema, plan, plan.generator(), n_labels=0)

    def _scholar(
        self, schema: Schema, plan: Plan, generator: Generator, n_labels: int
    ) -> SCHOLARModule:
        """Return the module, without a head. Its encoder reads ``n_labels`` labels."""
        n_topics = int(self.n_components)
        width, *further = hidden_sizes(self.hidden_layer_sizes)
        widths = {kind: len(schema.covariate_names(kind)) for kind in schema.covariates}
        vectors = pretrained_table(schema, frozen=self.freeze_word_vectors)
        if vectors is None:
            vectors = xavier(schema.n_words, width, generator)
        norm = BatchNorm(
            2 * n_topics,
            shift=True,
            eps=BATCH_NORM_EPS,
            momentum=float(self.batch_norm_momentum),
        )
        encoder = Encoder(
            MetadataLayer(vectors, widths | ({"labels": n_labels} if n_labels else {})),
            further,
            2 * n_topics,
            generator,
            dropout=self.dropout,
            norm=norm,
        )
        decoder = DeviationDecoder(
            n_topics,
            schema.n_words,
            widths.get("topic_covariates", 0),
            generator,
            interactions=bool(self.interactions),
        )
        n_prior, per_document = widths.get("prior_covariates"), 0.5 / plan.n_documents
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
        )

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        fill_pretrained_table(module.encoder.hidden[0].weight, corpus, plan)
        log_frequencies = target.log_frequencies()
        self._word_rates_ = np.exp(log_frequencies)
        if self.background:
            module.decoder.background.copy_(torch.from_numpy(log_frequencies))
        super()._start(module, corpus, target, plan)

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        super()._set_topics(corpus, target)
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
