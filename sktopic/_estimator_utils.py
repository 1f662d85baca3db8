"""What every estimator needs beyond scikit-learn's public API."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state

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
    "draw_seeds",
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


def draw_seeds(random_state: int | np.random.RandomState | None, n: int) -> list[int]:
    """Return seeds for private generators."""
    # For None, scikit-learn would draw from numpy's global generator.
    if random_state is None:
        random_state = np.random.RandomState()
    return check_random_state(random_state).randint(2**31 - 1, size=n).tolist()
