"""Change an estimator wholly, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from sklearn.base import BaseEstimator

EstimatorT = TypeVar("EstimatorT", bound=BaseEstimator)


@contextmanager
def atomic_fit(estimator: EstimatorT, *, reset: bool = True) -> Iterator[EstimatorT]:
    """Yield a shallow copy, whose fitted attributes ``estimator`` takes on success.

    With ``reset``, the copy starts unfitted. A fit that fails or is interrupted leaves
    the estimator as it was.
    """
    estimator._validate_params()
    settings = {k: v for k, v in vars(estimator).items() if not k.endswith("_")}
    draft = object.__new__(type(estimator))
    draft.__dict__ = dict(settings if reset else vars(estimator))
    yield draft
    # One assignment, which Ctrl-C cannot split.
    estimator.__dict__ = vars(draft) | settings
