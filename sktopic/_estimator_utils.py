"""What every estimator needs beyond scikit-learn's public API."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from sklearn.base import BaseEstimator

# scikit-learn keeps these private, so this is the one place that imports them.
from sklearn.utils._param_validation import (
    HasMethods,
    Interval,
    RealNotInt,
    StrOptions,
    validate_params,
)

__all__ = [
    "HasMethods",
    "Interval",
    "RealNotInt",
    "StrOptions",
    "atomic_fit",
    "validate_params",
]

EstimatorT = TypeVar("EstimatorT", bound=BaseEstimator)


@contextmanager
def atomic_fit(estimator: EstimatorT) -> Iterator[EstimatorT]:
    """Yield an unfitted draft, whose state ``estimator`` takes over on success.

    A fit that fails or is interrupted thus leaves the estimator as it was.
    """
    estimator._validate_params()
    draft = copy.copy(estimator)
    draft.__dict__ = {
        name: value for name, value in vars(estimator).items() if not name.endswith("_")
    }
    yield draft
    estimator.__dict__ = draft.__dict__
