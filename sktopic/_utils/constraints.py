"""What values a parameter may have."""

from numbers import Integral, Real

# scikit-learn keeps these private, so this is the one place that imports them.
from sklearn.utils._param_validation import (
    HasMethods,
    Interval,
    RealNotInt,
    StrOptions,
    validate_params,
)

__all__ = ["HasMethods", "Interval", "RealNotInt", "StrOptions", "validate_params"]

RATE = [Interval(Real, 0, 1, closed="left")]
SIZE = [Interval(Integral, 0, None, closed="left")]
COUNT = [Interval(Integral, 1, None, closed="left")]
POSITIVE = [Interval(Real, 0, None, closed="neither")]
NON_NEGATIVE = [Interval(Real, 0, None, closed="left")]
