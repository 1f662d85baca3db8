"""The scikit-learn contract of every topic model, written once."""

import copy
import math
from abc import ABCMeta, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import reduce
from numbers import Integral
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.readers.words import Readers
from sktopic._data.reading import Reading
from sktopic._data.schema import Schema
from sktopic._data.weighting import Weighting
from sktopic._models.checks import Needs
from sktopic._models.fitting import drafting, fit_chunk, fit_from_start
from sktopic._models.in_force import params_in_force
from sktopic._models.long_documents import infer_mixtures, reading_of
from sktopic._models.strategies import build_strategy
from sktopic._nn.module import start_decoder, to_numpy
from sktopic._topics.starts import nmf_log_lift
from sktopic._topics.word_ranking import Moments
from sktopic._training.dataset import Preparation
from sktopic._training.net import TopicNet
from sktopic._training.objective import Objective
from sktopic._training.plan import (
    Job,
    Plan,
    auto_batch_size,
    auto_epochs,
    resolve,
    resolve_init,
)
from sktopic._utils.constraints import (
    COUNT,
    NON_NEGATIVE,
    POSITIVE,
    RATE,
    HasMethods,
    Interval,
    StrOptions,
)
from sktopic._utils.tables import merged_set, merged_table
from sktopic.metrics import npmi_scorer
from sktopic.metrics._ranked_words import ranked_words


@dataclass(eq=False, repr=False)
class BaseTopicModel(
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
    BaseEstimator,
    metaclass=ABCMeta,
):
    """A topic model that a skorch net trains on a document-term matrix.

    ``fit_from_start`` shows the steps. A model changes them through seven hooks:
    ``_readers``, ``_plan``, ``_build_module``, ``_start``, ``_build_net``,
    ``_set_topics`` and ``_infer``. It must be a keyword-only dataclass, or its fields
    are silently ignored.
    """

    n_components: int = 10
    _: KW_ONLY
    negative_sampling: bool | str | None = False
    negative_weight: float = 1.0
    vectorizer: Any = None
    text_column: Any = None
    weighting: str | None = "auto"
    init: str = "auto"
    word_ranking: str = "auto"
    max_iter: int | str = "auto"
    batch_size: int | str = "auto"
    learning_rate: Any = 0.01
    learning_rate_schedule: str = "one_cycle"
    beta_1: float = 0.9
    beta_2: float = 0.99
    device: str | torch.device = "auto"
    net_callbacks: Sequence[Any] | None = None
    checkpoint_dir: str | PathLike[str] | None = None
    verbose: int = 0
    random_state: int | np.random.RandomState | None = None

    #: The ``Strategy`` class of each value of ``negative_sampling``. True is the first.
    _strategies: ClassVar[dict[str, Any]]
    #: What ``init="auto"`` means when there is enough data.
    _auto_init: ClassVar[str] = "nmf"
    #: Whether ``fit`` sorts the documents, so that their order changes nothing.
    _sorts_rows: ClassVar[bool] = False
    #: Whether ``fit_distributed`` can train the model.
    _distributable: ClassVar[bool] = False
    #: Whether some updates give some weights no gradient, which ranks must be told.
    _has_unused_weights: ClassVar[bool] = False

    # In the tables below, each class lists only what it adds.
    #: The parameters that ``published`` sets.
    _published: ClassVar[dict[str, Any]] = {
        "negative_weight": 1.0,
        "weighting": None,
        "init": "random",
        "word_ranking": "weight",
        "max_iter": 100,
        "learning_rate_schedule": "constant",
    }
    #: The parameters whose large, read-only values clones share.
    _shared: ClassVar[set[str]] = set()
    #: The parameters that can change between two calls of ``partial_fit``, besides the
    #: strategies' own.
    _adjustable: ClassVar[set[str]] = {
        "negative_sampling",
        "text_column",
        "max_iter",
        "batch_size",
        "learning_rate",
        "learning_rate_schedule",
        "beta_1",
        "beta_2",
        "device",
        "net_callbacks",
        "checkpoint_dir",
        "verbose",
    }
    #: The strategies' parameters that the module's own loss uses too.
    _used_without_negatives: ClassVar[set[str]] = set()
    #: The parameters that have no effect unless others are set.
    _needs: ClassVar[dict[str, Needs]] = {}
    _constraints: ClassVar[dict[str, Any]] = {
        "n_components": COUNT,
        "negative_sampling": "no_validation",
        "negative_weight": NON_NEGATIVE,
        "vectorizer": [HasMethods(["fit_transform", "get_feature_names_out"]), None],
        "text_column": [str, Integral, None],
        "weighting": [StrOptions({"auto", "tfidf"}), None],
        "init": [StrOptions({"auto", "nmf", "random"})],
        "word_ranking": [StrOptions({"auto", "correlation", "weight"})],
        "max_iter": [StrOptions({"auto"}), *COUNT],
        "batch_size": [
            StrOptions({"auto"}),
            Interval(Integral, 2, None, closed="left"),
        ],
        "learning_rate": POSITIVE,
        "learning_rate_schedule": [StrOptions({"one_cycle", "constant"})],
        "beta_1": RATE,
        "beta_2": RATE,
        "device": [str, torch.device],
        "net_callbacks": [list, tuple, None],
        "checkpoint_dir": [str, PathLike, None],
        "verbose": ["verbose"],
        "random_state": ["random_state"],
    }

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        own = vars(cls).get("_parameter_constraints", {})
        cls._parameter_constraints = merged_table(cls, "_constraints") | own

    @classmethod
    def published(cls, n_components: int = 10, **params: Any) -> Self:
        """Make an estimator with the published settings.

        Where Adhya et al. (2024) evaluate the model, they are those of its "-Neg"
        variant, whatever ``negative_sampling`` is. Every one is an ordinary parameter.

        Parameters
        ----------
        n_components : int, default=10
            Number of topics.
        **params
            Parameters to set, such as ``negative_sampling=True``. They override the
            published ones.

        Returns
        -------
        estimator : object
            An unfitted estimator.
        """
        return cls(n_components, **merged_table(cls, "_published") | params)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn topics. If that fails, the estimator stays as it was.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix of counts or tf-idf.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        with drafting(self) as draft:
            fit_from_start(draft, Given(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[np.float64]:
        """Learn topics and return the documents' mixtures, reading the text once.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix of counts or tf-idf.
        y : None
            Ignored.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            What ``fit(X).transform(X)`` gives.
        """
        with drafting(self) as draft:
            return infer_mixtures(draft, Given(X), fit=True)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Make one pass over a chunk of documents, at a constant learning rate.

        The first call fixes the vocabulary, the weighting, the start and the network,
        so give it a representative chunk. Later ones can have any size. They follow
        changes to how the model trains, such as the rate, the device and negative
        sampling, and warn of any other change. If a call fails, nothing changes.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix of counts or tf-idf.
        y : None
            Ignored.

        Returns
        -------
        self : object
            The updated estimator.
        """
        fit_chunk(self, Given(X))
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Infer each document's mixture of topics, without sampling.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            Rows sum to 1. A document without known words gets equal shares, and one far
            longer than those of the fit gets the mean of its pieces.
        """
        return infer_mixtures(self, Given(X))

    def top_words(self, n: int = 10, feature_names: Any = None) -> list[list[str]]:
        """Return each topic's first words in the order of ``components_``.

        Parameters
        ----------
        n : int, default=10
            Number of words per topic.
        feature_names : array-like of shape (n_words,), default=None
            The word of each column. Needed only after fitting on a bare matrix.

        Returns
        -------
        topics : list of lists of str
            The words, heaviest first.
        """
        check_is_fitted(self)
        return ranked_words(self, self.components_, n, feature_names)

    def score(self, X: Any, y: Any = None) -> float:
        """Return the mean NPMI of the topics' top 10 words.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            The reference: text is counted in windows of 10, a matrix by document.
        y : None
            Ignored.

        Returns
        -------
        score : float
            From -1 to 1. Higher is more coherent.
        """
        check_is_fitted(self)
        return npmi_scorer(self, self._readers().read_reference(X, self._schema_))

    def set_params(self, **params: Any) -> Self:
        """Set the parameters of this estimator.

        Parameters
        ----------
        **params
            New values, those of the vectorizer as ``vectorizer__max_features``.

        Returns
        -------
        self : object
            The estimator.
        """
        nested = [name for name in params if name.startswith("vectorizer__")]
        if nested and params.get("vectorizer", self.vectorizer) is None:
            raise ValueError(
                f"Cannot set {nested[0]} while vectorizer is None. Pass "
                "vectorizer=TopicVectorizer() to the model first."
            )
        super().set_params(**params)
        if params.get("word_vectors", 0) is None and hasattr(self, "_params_"):
            # The module has the vectors that it needs, and the rest can be gigabytes.
            self._params_: dict[str, Any] = self._params_ | {"word_vectors": None}
        return self

    def _readers(self) -> Readers:
        """Return the readers of the model's inputs."""
        return Readers(type(self).__name__, self.vectorizer, self.text_column)

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        """Resolve every "auto", from the non-empty documents to train on."""
        init = resolve_init(self.init, self._auto_init, self.n_components, corpus)
        batch_size = int(resolve(self.batch_size, auto_batch_size(job.n_documents)))
        n_batches = math.ceil(job.n_documents / batch_size)
        return Plan(
            *job,
            weighting=Weighting.learn(corpus.matrix, self.weighting),
            init=init,
            word_ranking=resolve(self.word_ranking, "correlation"),
            batch_size=batch_size,
            n_epochs=int(resolve(self.max_iter, auto_epochs(n_batches, init))),
            learning_rate=float(resolve(self.learning_rate, math.nan)),
        )

    @abstractmethod
    def _build_module(self, schema: Schema, plan: Plan) -> Any:
        """Return the untrained module. It sees no data: ``load`` builds it too."""

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        """Start the module from the data. ``target`` is ``corpus``, weighted."""
        if plan.init == "nmf":
            log_lift = nmf_log_lift(corpus.matrix, self.n_components, plan.seeds.start)
            start_decoder(module.decoder, log_lift, target)

    def _build_net(self, module: Any, plan: Plan) -> TopicNet:
        """Return the uninitialised net."""
        criterion = Objective(build_strategy(self))
        return TopicNet(module, criterion=criterion, **self._net_settings(plan))

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        """Set the attributes that follow from training on ``target``.

        That is the weighted part of ``corpus`` that was trained on, and may be empty.
        """
        if not len(target):
            return
        module = self.net_.module_
        distribution = to_numpy(module.topic_word_distribution())
        self.topic_word_distribution_ = normalize(distribution, norm="l1")
        if self.word_ranking_ == "weight":
            self.components_ = softmax(to_numpy(module.word_scores()), axis=1)
        else:
            parts = (
                Moments.of(c.matrix, self.net_.mixtures(c)) for c in target.chunks()
            )
            moments = reduce(Moments.plus, parts)
            if hasattr(self, "_moments_"):
                moments = moments.after(self._moments_)
            self._moments_: Moments = moments
            self.components_ = moments.word_weights()
        self.loss_curve_ = self.net_.history[:, "train_loss"]
        self.n_iter_ = len(self.loss_curve_)

    def _infer(self, corpus: Corpus) -> NDArray[np.float64]:
        """Return the mixtures of these documents, each taken whole."""
        mixtures, start = np.empty((len(corpus), len(self.components_))), 0
        for chunk in corpus.chunks():
            weighted = self._plan_.weighting.weigh(chunk)
            mixtures[start : start + len(chunk)] = self.net_.mixtures(weighted)
            start += len(chunk)
        # The encoder would give them all one arbitrary topic.
        mixtures[corpus.is_blank] = 1 / mixtures.shape[1]
        return mixtures

    def _keep(self, schema: Schema, plan: Plan) -> None:
        """Keep what is in force, and show it in fitted attributes."""
        self._learned_, self._plan_ = schema, plan
        self._params_ = params_in_force(self)
        shown = self._readers().attributes(schema) | plan.attributes()
        for name, value in shown.items():
            setattr(self, name, value)

    @property
    def _schema_(self) -> Schema:
        """The schema, with the public attributes that a user may have replaced."""
        return replace(
            self._learned_,
            vectorizer=self.vectorizer_,
            feature_names=getattr(self, "feature_names_in_", None),
            classes=getattr(self, "classes_", ()),
            tags=getattr(self, "tags_", []),
        )

    def _net_settings(self, plan: Plan) -> dict[str, Any]:
        """Return the arguments that all nets take."""
        cycles = self.learning_rate_schedule == "one_cycle"
        return {
            "seed": plan.seeds.net,
            "dataset": Preparation(self._readers(), self._schema_, plan.weighting),
            "one_cycle": cycles and not plan.stream,
            "streaming": plan.stream,
            "patience": getattr(self, "n_iter_no_change", None),
            # A stream keeps to the cycle's mean. At its peak, no topic would settle.
            "lr": plan.learning_rate / (2 if cycles and plan.stream else 1),
            "optimizer__betas": (float(self.beta_1), float(self.beta_2)),
            "optimizer__fused": True,
            "max_epochs": 1 if plan.stream else plan.n_epochs,
            "batch_size": plan.batch_size,
            "callbacks": list(self.net_callbacks or ()),
            "device": self.device_,
            "verbose": self.verbose,
        }

    def _read(self, given: Given, *, whole: bool = False) -> Corpus:
        """Read documents as those of ``fit`` were read, or ``whole`` in any case."""
        check_is_fitted(self)
        schema = self._schema_.for_whole_texts() if whole else self._schema_
        return self._readers().read(given, schema)

    def _reading(self, X: Any) -> Reading:
        """Do what ``transform`` does, and return the words and embeddings too."""
        corpus = self._read(given := Given(X))
        return self._judged(reading_of(self, given, corpus), corpus)

    def _fit_reading(self, X: Any) -> Reading:
        """Do what ``fit_transform`` does, and return the words and embeddings too."""
        with drafting(self) as draft:
            corpus = fit_from_start(draft, given := Given(X))
            return reading_of(draft, given, corpus)

    def _judged(self, reading: Reading, corpus: Corpus) -> Reading:
        """Add the verdicts, if the model has learned from people's codes."""
        return reading

    def _select_words(self, X: Any) -> Any:
        """Return the documents or the matrix in ``X``, for scorers."""
        return self._readers().select_words(X)

    def _topic_sizes(self) -> NDArray[np.float64] | None:
        """Return about how many documents each topic led in training, if known."""
        return self._moments_.topic if hasattr(self, "_moments_") else None

    def _word_overlaps(self, topics: list[int]) -> NDArray[np.float64] | None:
        """Return how well each word marked these topics' documents, if known."""
        if not hasattr(self, "_moments_"):
            return None
        return self._moments_.overlaps(topics, self._plan_.weighting.usual_length or 20)

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_clone__(self) -> Self:
        light, shared = copy.copy(self), merged_set(type(self), "_shared")
        for name in shared:
            setattr(light, name, None)
        clone = super(BaseTopicModel, light).__sklearn_clone__()
        for name in shared:
            setattr(clone, name, getattr(self, name))
        return clone

    def __repr__(self, *args: Any) -> str:
        # scikit-learn would format every vector of a dict before it shortens the text.
        short = copy.copy(self)
        for name in merged_set(type(self), "_shared"):
            if isinstance(vectors := getattr(self, name), Mapping):
                setattr(short, name, f"<{len(vectors)} words>")
        return BaseEstimator.__repr__(short, *args)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "net_" in state:
            self.device_ = self.net_.device  # The CPU, if the GPU is not here.

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags
