"""Tell the parameters that a model was trained with from those that were set since."""

import copy
import warnings
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from sktopic._models.strategies import all_strategy_params
from sktopic._utils.tables import merged_set, merged_table


def params_in_force(model: Any) -> dict[str, Any]:
    """Return our parameters, safe from later calls of ``set_params``."""
    # Not get_params: a user's subclass may hide some of ours, and add its own.
    params = {n: getattr(model, n) for n in merged_table(type(model), "_constraints")}
    return params | {"vectorizer": _copy_steps(model.vectorizer)}


def changed_params(model: Any) -> dict[str, Any]:
    """Return the parameters that differ from those of the last training."""
    now = {name: getattr(model, name) for name in model._params_}
    return {k: v for k, v in now.items() if not _same(v, model._params_[k])}


def keep_fixed_params(draft: Any, method: str) -> set[str]:
    """Undo and warn of changes that only ``fit`` can follow, and return the others."""
    adjustable = merged_set(type(draft), "_adjustable") | all_strategy_params(draft)
    changed = changed_params(draft).keys()
    if fixed := sorted(changed - adjustable):
        warnings.warn(
            f"{method} cannot follow a change to {', '.join(fixed)}, and goes on "
            "with what the model was first fitted with. Call fit to start again.",
            stacklevel=2,
        )
    for name in fixed:
        setattr(draft, name, draft._params_[name])
    return changed & adjustable


def _copy_steps(vectorizer: Any) -> Any:
    """Copy what ``set_params`` changes in place, and share the values themselves."""
    vectorizer = copy.copy(vectorizer)
    if isinstance(vectorizer, Pipeline):
        vectorizer.steps = [(name, _copy_steps(s)) for name, s in vectorizer.steps]
    return vectorizer


def _same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if isinstance(first, BaseEstimator) and type(first) is type(second):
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
