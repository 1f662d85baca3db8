"""Fit many copies of an estimator."""

from collections.abc import Callable, Sequence
from typing import Any

from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import indexable
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from sktopic._text.documents import as_documents
from sktopic._text.tables import as_pandas
from sktopic.metrics._topic_step import is_topic_model


def check_data(X: Any, y: Any) -> tuple[Any, Any]:
    """Return data that can be read many times, or fail before the first fit."""
    X, y = as_pandas(X), as_pandas(y)
    if getattr(X, "ndim", 1) == 1:
        X = as_documents(X) or X
    (X,) = indexable(X)
    if y is not None and len(y) != n_documents(X):
        raise ValueError(
            f"There are {n_documents(X)} documents, but y has {len(y)} values. "
            "Pass one for each document, empty documents included."
        )
    return X, y


def n_documents(X: Any) -> int:
    """Count the rows of a matrix or the entries of a list."""
    return X.shape[0] if hasattr(X, "shape") else len(X)


def parts(estimator: Any) -> dict[str, Any]:
    """Return the estimator and its parameters, by their prefix in ``set_params``."""
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise TypeError(
            f"{estimator!r} is not an estimator. Pass an instance, such as GSM()."
        )
    nested = estimator.get_params().items()
    return {"": estimator} | {f"{name}__": value for name, value in nested}


def topic_model_prefix(estimator: Any) -> str:
    """Return the prefix of the topic model's parameters, in any Pipeline or search."""
    for prefix, part in parts(estimator).items():
        if isinstance(part, FrozenEstimator):
            if any(map(is_topic_model, parts(part.estimator).values())):
                raise ValueError(
                    "The topic model is frozen and cannot be refitted. Pass it without "
                    "FrozenEstimator."
                )
        elif is_topic_model(part):
            return prefix
    raise TypeError(
        f"Found no topic model in this {type(estimator).__name__}. Pass an sktopic "
        "model, NMF or LatentDirichletAllocation, alone or in a Pipeline."
    )


def seeded_clone(estimator: Any, seed: int) -> Any:
    """Return an unfitted copy in which every step has this seed."""
    names = [n for n in estimator.get_params() if n.split("__")[-1] == "random_state"]
    return clone(estimator).set_params(**dict.fromkeys(names, seed))


def run_all(
    function: Callable[..., Any],
    calls: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    verbose: int,
) -> list[Any]:
    """Return the result of each call, in order."""
    parallel = Parallel(n_jobs=n_jobs, return_as="generator")
    results = parallel(delayed(function)(*arguments) for arguments in calls)
    return list(tqdm(results, total=len(calls), unit="fit", disable=not verbose))
