"""The scikit-learn contract of every topic model, written once."""

import copy
import math
import warnings
from abc import ABCMeta, abstractmethod
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import reduce
from numbers import Integral, Real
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

from sktopic._corpus.corpus import Corpus
from sktopic._corpus.validation import as_documents
from sktopic._corpus.weighting import Weighting
from sktopic._estimator_utils import (
    HasMethods,
    Interval,
    StrOptions,
    atomic_fit,
    draw_seeds,
)
from sktopic._input import InputMixin
from sktopic._training.checkpoint import Checkpoint
from sktopic._training.checks import check_callbacks, check_memory, resolve_device
from sktopic._training.net import TopicNet
from sktopic._training.objective import Objective, Strategy
from sktopic._training.run import Validation
from sktopic._training.schedule import auto_batch_size, auto_epochs
from sktopic._training.topic_start import nmf_log_lift
from sktopic._word_ranking import Moments
from sktopic.inspection import top_words
from sktopic.metrics import npmi_scorer

RATE = [Interval(Real, 0, 1, closed="left")]
COUNT = [Interval(Integral, 1, None, closed="left")]
POSITIVE = [Interval(Real, 0, None, closed="neither")]
NON_NEGATIVE = [Interval(Real, 0, None, closed="left")]


@dataclass(eq=False, repr=False)
class BaseTopicModel(
    InputMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
    BaseEstimator,
    metaclass=ABCMeta,
):
    """A topic model that a skorch net trains on a document-term matrix.

    A subclass builds the torch module, and each strategy in ``_<name>_negatives``. It
    must be a keyword-only dataclass too, or its fields are silently ignored.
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

    #: The names that ``negative_sampling`` accepts; True means the first.
    _strategies: ClassVar[tuple[str, ...]]
    #: What ``init="auto"`` means when there is enough data.
    _auto_init: ClassVar[str] = "nmf"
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
    _shared: ClassVar[tuple[str, ...]] = ()

    _parameter_constraints: ClassVar[dict[str, Any]] = {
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
        # Each class and mixin states only what it adds.
        for name in ("_parameter_constraints", "_published"):
            tables = [vars(base).get(name, {}) for base in cls.__mro__]
            setattr(cls, name, dict(ChainMap(*tables)))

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
        return cls(n_components, **{**cls._published, **params})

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
        with atomic_fit(self) as draft:
            draft._fit(X, one_pass=False)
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
        with atomic_fit(self) as draft:
            return draft._infer(draft._fit(X, one_pass=False))

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Make one pass over a chunk of documents, at a constant learning rate.

        The first call fixes the vocabulary, the weighting, the start and the network,
        so give it a representative chunk. Later ones can have any size, and follow
        changes to ``learning_rate`` and to the parameters of negative sampling.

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
        return self._partial_fit(X)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Infer each document's mixture of topics, without sampling.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            Rows sum to 1. A document without known words gets equal shares.
        """
        check_is_fitted(self)
        return self._infer(self._read(X, reset=False))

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
        return top_words(self, n, feature_names=feature_names)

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
        documents = as_documents(self._select_words(X))
        return npmi_scorer(self, documents or self._read_words(X, reset=False))

    @abstractmethod
    def _build_module(self, target: Corpus, generator: torch.Generator) -> Any:
        """Return the untrained torch module."""

    def _fit(self, X: Any, *, one_pass: bool, **side: Any) -> Corpus:
        """Train, and return ``X`` as it was read."""
        strategy = self._check_training(one_pass=one_pass)
        corpus = self._read(X, reset=True, **side)
        filled = corpus.without_empty_rows()
        if not len(filled):
            raise ValueError("Every document in X is empty. Pass some that have words.")

        seeds, checkpoint = draw_seeds(self.random_state, 3), None
        if self.checkpoint_dir is not None and not one_pass:
            checkpoint = Checkpoint(self, filled, seeds)
            seeds = checkpoint.seeds
        filled, held_out = self._hold_out(filled, seeds[0])
        target = self._prepare(filled, len(filled), strategy, seeds, one_pass)
        validation = held_out and replace(held_out, corpus=self._weigh(held_out.corpus))
        self.net_.fit(target, validation=validation, checkpoint=checkpoint)
        self._read_net(target)
        if checkpoint:
            checkpoint.remove()
        return corpus

    def _check_training(self, *, one_pass: bool) -> Strategy | None:
        """Fail on what needs no data before any text is read. Return the strategy."""
        self.device_ = resolve_device(self.device)
        strategy = self._resolve_strategy()
        check_callbacks(
            self.net_callbacks or (),
            one_cycle=self.learning_rate_schedule == "one_cycle" and not one_pass,
            validates=self._validates(one_pass=one_pass),
        )
        return strategy

    def _validates(self, *, one_pass: bool) -> bool:
        """Tell whether documents are held out."""
        return False

    def _hold_out(self, corpus: Corpus, seed: int) -> tuple[Corpus, Validation | None]:
        """Return the documents to train on, and the others."""
        return corpus, None

    def _prepare(
        self,
        corpus: Corpus,
        n_documents: int,
        strategy: Strategy | None,
        seeds: list[int],
        one_pass: bool,
    ) -> Corpus:
        """Build ``net_`` from these of ``n_documents``, and return them weighted."""
        self._n_documents_, self._weighting_ = (
            n_documents,
            self._learn_weighting(corpus),
        )
        self._resolve_auto(corpus, one_pass=one_pass)
        n_rows = int(min(self.batch_size_, n_documents))
        check_memory(
            self.n_components, corpus.n_words, self._weights_per_word(), n_rows
        )
        target = self._weigh(corpus)

        weight_seed, start_seed, net_seed = seeds
        generator = torch.Generator().manual_seed(weight_seed)
        module = self._build_module(target, generator).float()
        target = self._start(module, corpus, target, start_seed)
        self.net_ = self._build_net(
            module,
            strategy,
            seed=net_seed,
            one_cycle=self.learning_rate_schedule == "one_cycle" and not one_pass,
            streaming=one_pass,
            optimizer__betas=(float(self.beta_1), float(self.beta_2)),
            optimizer__fused=True,
            lr=self._stream_rate() if one_pass else self._resolve_rate(),
            max_epochs=self.max_iter_,
            batch_size=self.batch_size_,
            callbacks=list(self.net_callbacks or ()),
            device=self.device_,
            verbose=self.verbose,
        )
        self._moments_: Moments | None = None
        return target

    def _weights_per_word(self) -> int:
        """Return roughly how many weights the module has for each word."""
        return int(self.n_components)

    def _partial_fit(self, X: Any, **side: Any) -> Self:
        if not hasattr(self, "net_"):
            with atomic_fit(self) as draft:
                draft._fit(X, one_pass=True, **side)
            return self
        self._validate_params()
        self._validates(one_pass=True)
        self._fit_chunk(X, **side)
        return self

    def _fit_chunk(self, X: Any, **side: Any) -> Corpus:
        """Train on, and return ``X`` as it was read."""
        strategy = self._resolve_strategy()
        corpus = self._read(X, reset=False, **side)
        if corpus.has_words.any():
            target = self._resume(self._weigh(corpus.without_empty_rows()))
            self.net_.train_once_more(target, self._stream_rate(), strategy)
            self._read_net(target)
        return corpus

    def _start(self, module: Any, corpus: Corpus, target: Corpus, seed: int) -> Corpus:
        """Apply ``init_``, and return ``target``, the weighted corpus, to train on."""
        if self.init_ != "random":
            module.decoder.start_from(
                torch.from_numpy(self._start_topics(corpus, seed)),
                torch.from_numpy(target.log_frequencies()),
            )
        return target

    def _start_topics(self, corpus: Corpus, seed: int) -> NDArray[np.float64]:
        """Return how much likelier each word is in each topic than overall, in logs."""
        return nmf_log_lift(corpus.matrix, self.n_components, seed)

    def _resume(self, target: Corpus) -> Corpus:
        """Return a later chunk, to train on."""
        return target

    def _build_net(self, module: Any, strategy: Any, **params: Any) -> TopicNet:
        return TopicNet(module, criterion=Objective(strategy), **params)

    def _resolve_rate(self) -> float:
        return float(self.learning_rate)

    def _stream_rate(self) -> float:
        """Return the schedule's mean rate. At the peak, topics would never settle."""
        return self._resolve_rate() / (1 + (self.learning_rate_schedule == "one_cycle"))

    def _learn_weighting(self, corpus: Corpus) -> Weighting:
        return Weighting.learn(corpus.matrix, self.weighting)

    def _auto_epochs(self, n_batches: int) -> int:
        return auto_epochs(n_batches, self.init_)

    def _weigh(self, corpus: Corpus) -> Corpus:
        weighting = self._weighting_
        return Corpus(weighting(corpus.matrix), corpus.side, weighting.unapplied_idf)

    def _resolve_strategy(self) -> Strategy | None:
        name = self.negative_sampling
        if name is None or isinstance(name, bool | np.bool_):
            return self._build_strategy(self._strategies[0]) if name else None
        if name not in self._strategies:
            accepted = ", ".join(map(repr, (False, True, *self._strategies)))
            raise ValueError(
                f"{type(self).__name__} cannot honour negative_sampling={name!r}. Pass "
                f"one of {accepted}."
            )
        return self._build_strategy(name)

    def _build_strategy(self, name: str) -> Strategy | None:
        if self.n_components == 1:
            warnings.warn(
                "Negative sampling is skipped: with n_components=1 there is no other "
                "topic. Raise n_components, or pass negative_sampling=False.",
                stacklevel=2,
            )
            return None
        return getattr(self, f"_{name}_negatives")()

    def _resolve_auto(self, corpus: Corpus, *, one_pass: bool) -> None:
        def resolve(value: Any, auto: Any) -> Any:
            return auto if value == "auto" else value

        n_documents, n_words = corpus.matrix.shape
        enough_data = min(n_documents, n_words) >= self.n_components
        if self.init in ("nmf", "kmeans") and not enough_data:
            raise ValueError(
                f"init={self.init!r} needs at least n_components={self.n_components} "
                f"documents and words, but X has {n_documents} non-empty documents and "
                f"{n_words} words. Lower n_components, or pass init='auto'."
            )
        self.init_ = resolve(self.init, self._auto_init if enough_data else "random")
        self.weighting_ = self._weighting_.name
        self.word_ranking_ = resolve(self.word_ranking, "correlation")
        self.batch_size_ = resolve(self.batch_size, auto_batch_size(self._n_documents_))
        epochs = self._auto_epochs(math.ceil(self._n_documents_ / self.batch_size_))
        self.max_iter_ = 1 if one_pass else resolve(self.max_iter, epochs)

    def _read_net(self, target: Corpus) -> None:
        """Set the attributes that follow from the net, just trained on ``target``."""
        module = self.net_.module_
        distribution = to_numpy(module.topic_word_distribution())
        self.topic_word_distribution_ = normalize(distribution, norm="l1")
        if self.word_ranking_ == "weight":
            self.components_ = softmax(to_numpy(module.word_scores()), axis=1)
        else:
            parts = (Moments.of(c.matrix, self._mixtures(c)) for c in target.chunks())
            moments = reduce(Moments.plus, parts)
            self._moments_ = (
                moments.after(self._moments_) if self._moments_ else moments
            )
            self.components_ = self._moments_.word_weights()
        self.loss_curve_ = self.net_.history[:, "train_loss"]
        self.n_iter_ = len(self.loss_curve_)

    def _mixtures(self, target: Corpus) -> NDArray[np.float64]:
        return self.net_.infer_rows(target)

    def _as_shares(self, mixtures: NDArray[np.float64]) -> NDArray[np.float64]:
        """Turn the network's mixtures into those that ``transform`` gives."""
        return mixtures

    def _infer(self, corpus: Corpus) -> NDArray[np.float64]:
        mixtures, start = np.empty((len(corpus), len(self.components_))), 0
        for chunk in corpus.chunks():
            shares = self._as_shares(self._mixtures(self._weigh(chunk)))
            mixtures[start : start + len(chunk)] = shares
            start += len(chunk)
        # The encoder would give them all one arbitrary topic.
        mixtures[self._is_blank(corpus)] = 1 / mixtures.shape[1]
        return mixtures

    def _is_blank(self, corpus: Corpus) -> NDArray[np.bool_]:
        """Tell which documents give the encoder nothing to go on."""
        return ~corpus.has_words

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_clone__(self) -> Self:
        light = copy.copy(self)
        for name in self._shared:
            setattr(light, name, None)
        clone = super(BaseTopicModel, light).__sklearn_clone__()
        for name in self._shared:
            setattr(clone, name, getattr(self, name))
        return clone

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "net_" in state:
            self.device_ = self.net_.device  # The CPU, if the GPU is not here.

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags


def to_numpy(tensor: torch.Tensor) -> NDArray[np.float64]:
    """Return a copy, from any device."""
    return tensor.detach().cpu().numpy().astype(np.float64)
