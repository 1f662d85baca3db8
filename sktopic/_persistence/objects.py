"""Take estimators and their parts apart into data, and put them together again."""

from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from skorch.history import History
from torch import nn

from sktopic._corpus.vectorize import restore_vectorizer
from sktopic._persistence import classes
from sktopic._persistence.container import Arrays
from sktopic._persistence.values import DATA_KINDS, Codec, Kind, NotDataError

_TORCHS_OWN = vars(nn.Module()).keys()


def _name_of(value: Any, table: Mapping[str, Any]) -> str:
    """Look a class or a function up. A user's subclass may share a name with ours."""
    for name, known in table.items():
        if known is value or known is type(value):
            return name
    raise NotDataError(type(value).__name__)


def _named(table: Mapping[str, type], take_apart: Any, put_together: Any) -> Kind:
    """Return the kind whose parts begin with the name of a class."""
    return Kind(
        tuple(table.values()),
        lambda value: [_name_of(value, table), take_apart(value)],
        lambda parts: put_together(table[parts[0]], parts[1]),
    )


def _estimator(cls: type, attributes: dict[str, Any]) -> Any:
    estimator = cls()
    vars(estimator).update(attributes)
    return estimator


def _record_parts(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _module_parts(module: nn.Module) -> dict[str, Any]:
    return {
        "attributes": {k: v for k, v in vars(module).items() if k not in _TORCHS_OWN},
        "parameters": module._parameters,
        "buffers": module._buffers,
        "modules": module._modules,
    }


def _module(cls: Any, parts: dict[str, Any]) -> nn.Module:
    # The constructors would want a corpus, and draw weights.
    module = cls.__new__(cls)
    nn.Module.__init__(module)
    vars(module).update(parts["attributes"])
    for name, weight in parts["parameters"].items():
        module.register_parameter(name, weight)
    for name, buffer in parts["buffers"].items():
        module.register_buffer(name, buffer)
    for name, child in parts["modules"].items():
        module.add_module(name, child)
    return module.eval()


def _net_parts(net: Any) -> dict[str, Any]:
    return {
        "settings": net.get_settings(),
        "optimizers": [optimizer.state_dict() for optimizer in net.get_optimizers()],
        "history": list(net.history),
    }


def _net(cls: type, parts: dict[str, Any]) -> Any:
    net = cls(**parts["settings"], device="cpu").initialize()
    for optimizer, state in zip(net.get_optimizers(), parts["optimizers"], strict=True):
        optimizer.load_state_dict(state)
    net.history = History(parts["history"])
    return net


def _vectorizer_parts(cls: Any, vectorizer: Any) -> dict[str, Any]:
    if type(vectorizer) is not cls:
        raise NotDataError(type(vectorizer).__name__)
    fitted = hasattr(vectorizer, "vocabulary_")
    return {
        "params": vectorizer.get_params() | {"dtype": np.dtype(vectorizer.dtype)},
        "words": vectorizer.get_feature_names_out() if fitted else None,
        "idf": getattr(vectorizer, "idf_", None),
    }


def _vectorizer(cls: type, parts: dict[str, Any]) -> Any:
    vectorizer = cls(**parts["params"] | {"dtype": parts["params"]["dtype"].type})
    if parts["words"] is not None:
        restore_vectorizer(vectorizer, parts["words"], parts["idf"])
    return vectorizer


_VECTORIZERS = {"tfidf": TfidfVectorizer, "counts": CountVectorizer}
_KINDS = DATA_KINDS | {
    "estimator": _named(classes.ESTIMATORS, vars, _estimator),
    "record": _named(classes.RECORDS, _record_parts, lambda cls, parts: cls(**parts)),
    "module": _named(classes.MODULES, _module_parts, _module),
    "module_list": Kind(nn.ModuleList, list, lambda p: nn.ModuleList(p).eval()),
    "module_dict": Kind(nn.ModuleDict, dict, lambda p: nn.ModuleDict(p).eval()),
    "net": _named(classes.NETS, _net_parts, _net),
    "activation": Kind(
        tuple(map(type, classes.ACTIVATIONS.values())),
        partial(_name_of, table=classes.ACTIVATIONS),
        classes.ACTIVATIONS.__getitem__,
    ),
    **{
        name: Kind(cls, partial(_vectorizer_parts, cls), partial(_vectorizer, cls))
        for name, cls in _VECTORIZERS.items()
    },
}


class ModelWriter(Codec):
    """Encode an estimator, with a name in place of each object in ``slots``."""

    def __init__(self, slots: Mapping[int, str]) -> None:
        super().__init__(_KINDS)
        self.slots = slots

    def encode(self, value: Any) -> Any:
        """Return the tree."""
        name = self.slots.get(id(value))
        return {"slot": name} if name else super().encode(value)


def model_reader(arrays: Arrays, supplied: Mapping[str, Any]) -> Codec:
    """Return a codec that fills each slot with what was supplied, or None."""
    return Codec(_KINDS | {"slot": Kind((), str, supplied.get)}, arrays)
