"""Tell the parameters that a model was trained with from those that were set since."""

import copy
import warnings
from typing import Any

import numpy as np

from sktopic._models.strategies import negative_only_params
from sktopic._utils.tables import merged_set


def params_in_force(model: Any) -> dict[str, Any]:
    """Return the parameters, safe from later calls of ``set_params``."""
    params = model.get_params(deep=False)
    return params | {"vectorizer": copy.copy(params["vectorizer"])}


def changed_params(model: Any) -> dict[str, Any]:
    """Return the parameters that differ from those of the last training."""
    params = model.get_params(deep=False)
    return {k: v for k, v in params.items() if not _same(v, model._params_[k])}


def keep_fixed_params(draft: Any) -> None:
    """Put back the parameters that ``partial_fit`` cannot follow, and warn of them."""
    adjustable = merged_set(type(draft), "_adjustable") | negative_only_params(draft)
    if fixed := sorted(changed_params(draft).keys() - adjustable):
        warnings.warn(
            f"partial_fit cannot follow a change to {', '.join(fixed)}, and goes on "
            "with what the model was first fitted with. Call fit to start again.",
            stacklevel=2,
        )
    for name in fixed:
        setattr(draft, name, draft._params_[name])


def _same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if hasattr(first, "get_params") and type(first) is type(second):
        return _same(first.get_params(deep=False), second.get_params(deep=False))
    if isinstance(first, dict) and isinstance(second, dict):
        same_keys = first.keys() == second.keys()
        return same_keys and all(_same(first[key], second[key]) for key in first)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(_same, first, second))
    if isinstance(first, np.random.RandomState) and type(first) is type(second):
        return _same(first.get_state(), second.get_state())
    if hasattr(first, "shape") or hasattr(second, "shape"):
        return np.array_equal(first, second)
    return bool(first == second)
