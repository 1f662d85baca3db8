"""Find the topic model in an estimator, and the steps that feed it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import NMF, LatentDirichletAllocation, MiniBatchNMF
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import normalize
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from sktopic.metrics._topics import top_columns

_SKLEARN_MODELS = (NMF, MiniBatchNMF, LatentDirichletAllocation)


@dataclass(frozen=True, eq=False)
class TopicStep:
    """A fitted topic model, and what turns the estimator's input into its matrix."""

    model: Any
    #: The estimator's steps before the model, without the model's own vectorizer.
    upstream: list[Any]
    #: The steps before the vectorizer; all of them if there is no vectorizer.
    preprocessors: list[Any]
    vectorizer: Any | None
    #: The steps between the vectorizer and the model.
    transformers: list[Any]
    #: The ``Passages`` around the model, if any, after the steps that come before it.
    to_passages: tuple[Any, ...] = ()

    @classmethod
    def find(cls, estimator: Any) -> Self:
        """Search a model, a Pipeline at any depth, or a fitted search."""
        steps = list(_flatten(estimator))
        step = cls._among([s for s in steps if not _is_passages(s)], estimator)
        for position, other in enumerate(steps[: len(step.upstream) + 1]):
            if _is_passages(other):
                return replace(step, to_passages=tuple(steps[: position + 1]))
        return step

    @classmethod
    def _among(cls, steps: list[Any], estimator: Any) -> Self:
        for position, model in enumerate(steps):
            if is_topic_model(model):
                check_is_fitted(model)
                upstream = steps[:position]
                break
        else:
            raise TypeError(
                f"Found no topic model in this {type(estimator).__name__}. Pass an "
                "sktopic model, NMF or LatentDirichletAllocation: alone, as a step of "
                "a Pipeline, or in a search fitted with refit."
            )
        before = list(upstream)
        if hasattr(model, "_select_words"):
            before.append(_Words(model))
        if getattr(model, "vectorizer_", None) is not None:
            before.extend(_flatten(model.vectorizer_))
        for position, step in enumerate(before):
            if hasattr(step, "build_analyzer"):
                return cls(
                    model, upstream, before[:position], step, before[position + 1 :]
                )
        return cls(model, upstream, before, None, [])

    def mixtures(self, X: Any) -> NDArray[np.float64]:
        """Return what the model makes of the estimator's input."""
        if self.to_passages:
            return np.asarray(_through(self.to_passages, X))
        return np.asarray(self.model.transform(self.model_input(X)))

    def as_shares(self, mixtures: NDArray[np.float64]) -> NDArray[np.float64]:
        """Scale the rows of ``mixtures`` to sum to 1, unless they are zero."""
        if isinstance(self.model, NMF | MiniBatchNMF) and not self.to_passages:
            # How NMF splits a topic's scale between its two factors is arbitrary.
            mixtures = mixtures * self.model.components_.sum(axis=1)
        return normalize(mixtures, norm="l1")

    def cut(self, X: Any) -> Any:
        """Return the passages that ``Passages`` makes of the estimator's input."""
        *before, passages = self.to_passages
        return passages._cut(_through(before, X))

    def model_input(self, X: Any) -> Any:
        """Return what the steps before the model make of the estimator's input."""
        return _through(self.upstream, X)

    def words(self) -> Any | None:
        """Return the word of each column of ``components_``, if it can be known."""
        names, steps = None, self.preprocessors
        if self.vectorizer is not None:
            steps = self.transformers
            if hasattr(self.vectorizer, "get_feature_names_out"):
                names = self.vectorizer.get_feature_names_out()
        for step in steps:
            # Without names to go by, a step would make up x0, x1, ...
            known = names is not None or hasattr(step, "feature_names_in_")
            if known and hasattr(step, "get_feature_names_out"):
                names = step.get_feature_names_out(names)
        if names is None:
            names = getattr(self.model, "feature_names_in_", None)
        n_words = self.model.components_.shape[1]
        return names if names is not None and len(names) == n_words else None

    def top_features(self, n: int) -> list[list[str]]:
        """Return each topic's first words, or their columns if words are unknown."""
        columns, words = top_columns(self.model.components_, n), self.words()
        topics = columns if words is None else np.asarray(words)[columns]
        return topics.astype(str).tolist()


def is_topic_model(step: Any) -> bool:
    """Tell a topic model, fitted or not, from any other step."""
    is_ours = hasattr(step, "top_words") and not _is_passages(step)
    return is_ours or isinstance(step, _SKLEARN_MODELS)


def _is_passages(step: Any) -> bool:
    return hasattr(step, "transform_passages")


def _through(steps: Iterable[Any], X: Any) -> Any:
    for step in steps:
        X = step.transform(X)
    return X


@dataclass(frozen=True, eq=False)
class _Columns:
    """What a ColumnTransformer does before one of its branches."""

    columns: Any

    def transform(self, X: Any) -> Any:
        if getattr(X, "ndim", 1) == 1:  # A reference may be the documents alone.
            return X
        return _safe_indexing(X, self.columns, axis=1)


@dataclass(frozen=True, eq=False)
class _Words:
    """What a model does to set a DataFrame's side inputs aside."""

    model: Any

    def transform(self, X: Any) -> Any:
        return self.model._select_words(X)


def _branches(union: Any) -> Iterator[list[Any]]:
    check_is_fitted(union)
    is_union = isinstance(union, FeatureUnion)
    entries = union.transformer_list if is_union else union.transformers_
    for _, branch, *columns in entries:
        if branch != "drop":
            yield [*map(_Columns, columns), *_flatten(branch)]


def _follow_union(union: Any) -> list[Any]:
    """Return the steps of the only branch, or of the one with a topic model."""
    branches = list(_branches(union))
    for steps in branches:
        if len(branches) == 1 or any(map(is_topic_model, steps)):
            return steps
    # Several branches before a model make one matrix, and have no one word order.
    return [union]


def _flatten(estimator: Any) -> Iterator[Any]:
    if isinstance(estimator, FrozenEstimator):
        yield from _flatten(estimator.estimator)
    elif isinstance(estimator, Pipeline):
        for _, step in estimator.steps:
            yield from _flatten(step)
    elif isinstance(estimator, ColumnTransformer | FeatureUnion):
        yield from _follow_union(estimator)
    elif _is_passages(estimator):
        check_is_fitted(estimator)
        yield estimator
        yield from _flatten(estimator.estimator_)
    elif hasattr(estimator, "best_estimator_"):
        yield from _flatten(estimator.best_estimator_)
    elif estimator is not None and estimator != "passthrough":
        yield estimator
