"""Turn data into a JSON tree and arrays, and back.

None, booleans, strings, finite numbers and lists stand for themselves. Anything else is
an object with one key, which names its kind.
"""

import math
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

from sktopic._utils.container import Arrays


class NotDataError(TypeError):
    """A value is of no kind that a file can hold."""


class Kind(NamedTuple):
    """Values of a type, taken apart into simpler ones and put together again."""

    type: Any
    take_apart: Callable[[Any], Any]
    put_together: Callable[[Any], Any]


def _random_state(state: tuple[Any, ...]) -> np.random.RandomState:
    random_state = np.random.RandomState()
    random_state.set_state(state)
    return random_state


def _objects(items: list[Any]) -> np.ndarray:
    return np.fromiter(items, object, len(items))


# The first kind that fits is taken. Files hold these names, so they must stay.
DATA_KINDS = {
    "scalar": Kind(
        np.number | np.bool_,
        lambda value: [value.dtype.name, value.item()],
        lambda parts: np.dtype(parts[0]).type(parts[1]),
    ),
    "float": Kind(float, repr, float),
    "tuple": Kind(tuple, list, tuple),
    "set": Kind(set, lambda items: sorted(items, key=repr), set),
    "frozenset": Kind(frozenset, lambda items: sorted(items, key=repr), frozenset),
    "range": Kind(range, lambda r: [r.start, r.stop, r.step], lambda p: range(*p)),
    "dict": Kind(
        Mapping,
        lambda mapping: [list(mapping), list(mapping.values())],
        lambda parts: dict(zip(*parts, strict=True)),
    ),
    "objects": Kind(np.ndarray, list, _objects),
    "index": Kind(
        pd.Index | pd.Series | pd.api.extensions.ExtensionArray,
        list,
        lambda items: pd.Index(items, dtype=object),
    ),
    "parameter": Kind(
        torch.nn.Parameter,
        lambda weight: [weight.data, weight.requires_grad],
        lambda parts: torch.nn.Parameter(*parts),
    ),
    "tensor": Kind(torch.Tensor, lambda t: t.numpy(force=True), torch.from_numpy),
    "device": Kind(torch.device, str, torch.device),
    "dtype": Kind(np.dtype, str, np.dtype),
    "random_state": Kind(np.random.RandomState, lambda r: r.get_state(), _random_state),
    "path": Kind(PurePath, PurePath.as_posix, Path),
    # Categories and tags can be any of these.
    "timestamp": Kind(datetime, lambda time: time.isoformat(), pd.Timestamp),
    "date": Kind(date, date.isoformat, date.fromisoformat),
    "timedelta": Kind(timedelta, lambda span: str(pd.Timedelta(span)), pd.Timedelta),
    "decimal": Kind(Decimal, str, Decimal),
    "period": Kind(
        pd.Period,
        lambda period: [period.ordinal, period.freqstr],
        lambda parts: pd.Period(ordinal=parts[0], freq=parts[1]),
    ),
    "interval": Kind(
        pd.Interval,
        lambda interval: [interval.left, interval.right, interval.closed],
        lambda parts: pd.Interval(*parts),
    ),
}


class Codec:
    """Encode values of some kinds, keeping their arrays aside, or decode them."""

    def __init__(
        self, kinds: Mapping[str, Kind] = DATA_KINDS, arrays: Arrays | None = None
    ) -> None:
        self.kinds, self.arrays = kinds, arrays or {}

    def encode(self, value: Any, path: str = "") -> Any:
        """Return the tree. An array is named by the keys that lead to it."""
        if value is None or isinstance(value, str | int):
            return value
        if type(value) is float and math.isfinite(value):
            return value
        if isinstance(value, list):
            return [self.encode(item, f"{path}/{i}") for i, item in enumerate(value)]
        if type(value) is dict and all(type(key) is str for key in value):
            items = {k: self.encode(v, f"{path}/{k}") for k, v in value.items()}
            return {"fields": items}
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            name = path.removeprefix("/")
            self.arrays[name] = np.asarray(value, order="C")
            return {"array": name}
        if isinstance(value, np.ndarray) and value.dtype.kind == "U":
            return {"strings": value.tolist()}
        if isinstance(value, np.ndarray) and value.dtype.kind in "mM":
            return {"times": [value.dtype.str, self.encode(value.view(np.int64), path)]}
        for name, kind in self.kinds.items():
            if isinstance(value, kind.type):
                return {name: self.encode(kind.take_apart(value), path)}
        raise NotDataError(type(value).__name__)

    def decode(self, tree: Any) -> Any:
        """Return the value."""
        if isinstance(tree, list):
            return [self.decode(item) for item in tree]
        if not isinstance(tree, dict):
            return tree
        [(name, content)] = tree.items()
        if name == "fields":
            return {key: self.decode(item) for key, item in content.items()}
        if name == "array":
            return self.arrays.pop(content)
        if name == "strings":
            return np.array(content, dtype=str)
        if name == "times":
            return self.decode(content[1]).view(content[0])
        return self.kinds[name].put_together(self.decode(content))
