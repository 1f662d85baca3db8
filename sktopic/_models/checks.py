"""Refuse what cannot be trained, and warn of settings that would do nothing."""

import copy
import warnings
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

import torch
from skorch.callbacks import Checkpoint, LRScheduler, WandbLogger
from skorch.callbacks.scoring import ScoringBase

from sktopic._data.corpus import Corpus
from sktopic._data.schema import Schema
from sktopic._models.strategies import (
    all_strategy_params,
    check_strategy,
    strategy_class,
    strategy_params,
)
from sktopic._training.memory import module_bytes, ranking_bytes, total_memory
from sktopic._training.plan import Job, Plan
from sktopic._utils.advice import Advice
from sktopic._utils.tables import merged_set, merged_table

# The parameters that decide how much memory a model takes.
_SIZES = (
    "n_components",
    "hidden_layer_sizes",
    "decoder_size",
    "vector_size",
    "batch_size",
    "interactions",
    "project_embeddings",
)


class Needs(NamedTuple):
    """What a parameter needs in order to have an effect."""

    #: As a user would write it, such as "early_stopping=True".
    setting: str
    is_met: Callable[[Any], Any]


def held_out_share(model: Any) -> float:
    """Return the share of documents that early stopping validates on, or 0."""
    return model.validation_fraction if getattr(model, "early_stopping", 0) else 0


def check_params(model: Any, *, stream: bool) -> None:
    """Check all that needs no data, before any text is read."""
    check_strategy(model)
    validates = bool(held_out_share(model))
    if validates and stream:
        raise ValueError(
            "partial_fit makes one pass, and cannot stop early. Call "
            "set_params(early_stopping=False) first."
        )
    one_cycle = model.learning_rate_schedule == "one_cycle" and not stream
    for item in model.net_callbacks or ():
        callback = item[1] if isinstance(item, tuple | list) else item
        if one_cycle and isinstance(callback, LRScheduler):
            raise ValueError(
                "The one-cycle schedule would override the LRScheduler in "
                "net_callbacks. Pass learning_rate_schedule='constant'."
            )
        if not validates:
            _check_without_validation(callback)


def _check_without_validation(callback: Any) -> None:
    name, monitor = type(callback).__name__, str(getattr(callback, "monitor", ""))
    if monitor.startswith("valid_loss"):
        # Checkpoint saves whenever its monitor is true, as any loss is.
        key = "train_loss_best" if isinstance(callback, Checkpoint) else "train_loss"
        raise ValueError(
            f"{name} monitors {monitor!r}, but no data is held out. Let it monitor "
            f"{key!r}."
        )
    if isinstance(callback, WandbLogger) and callback.save_model:
        raise ValueError(
            f"{name} saves the epoch with the lowest held-out loss, but no data is "
            "held out. Pass it save_model=False, or an autoencoder early_stopping=True."
        )
    if isinstance(callback, ScoringBase) and not callback.on_train:
        warnings.warn(
            f"{name} scores held-out data, and there is none. Pass it on_train=True.",
            stacklevel=2,
        )


def warn_of_idle_params(model: Any, names: Collection[str]) -> None:
    """Warn of those of ``names`` that are set in vain. A search over them is flat."""
    cls = type(model)
    lacking = {
        name: needs.setting
        for name, needs in merged_table(cls, "_needs").items()
        if not needs.is_met(model)
    }
    unused = all_strategy_params(model) - merged_set(cls, "_used_without_negatives")
    unused -= set(strategy_params(strategy_class(model)))
    for name in sorted(unused):
        users = [k for k, v in cls._strategies.items() if name in strategy_params(v)]
        lacking[name] = f"negative_sampling={users[0]!r}"
    published = merged_table(cls, "_published")
    for name, setting in lacking.items():
        value, default = getattr(model, name), getattr(cls, name)
        if name in names and value not in (default, published.get(name, default)):
            warnings.warn(
                f"{name}={value!r} has no effect without {setting}. Set that too, or "
                f"leave {name} out.",
                stacklevel=2,
            )


def check_memory(model: Any, schema: Schema, corpus: Corpus, plan: Plan) -> None:
    """Refuse a model that cannot fit in memory, and name the parameter at fault."""
    for device, place in {model.device_: "the GPU", "cpu": "this machine"}.items():
        needed, total = _bytes_needed(model, schema, plan, device), total_memory(device)
        if needed <= total:
            continue
        job, at_default = Job(plan.n_documents, plan.seeds, plan.stream), {}
        for name in filter(partial(hasattr, model), _SIZES):
            other = copy.copy(model)
            other.init = "random"  # Any other can demand more documents.
            setattr(other, name, getattr(type(model), name))
            smaller = other._plan(corpus, job)
            at_default[name] = _bytes_needed(other, schema, smaller, device)
        culprit = min(at_default, key=at_default.__getitem__)
        if at_default[culprit] > needed / 2:
            culprit = "n_components"
        need = (
            f"and {schema.n_words:,} words need about {needed / 1e9:,.0f} GB, and "
            f"{place} has {total / 1e9:,.0f} GB."
        )
        raise MemoryError(
            Advice(
                python=f"{culprit}={getattr(model, culprit)!r} {need} Lower {culprit}, "
                "or use fewer words (the vectorizer's max_features).",
                command=f"--topics {model.n_components} {need} Lower --topics.",
            )
        )


def _bytes_needed(model: Any, schema: Schema, plan: Plan, device: str) -> int:
    needed = 0
    if device == model.device_:
        with torch.device("meta"):
            module = model._build_module(schema, plan).float()
        batch_size = min(plan.batch_size, plan.n_documents)
        needed += module_bytes(module, schema.n_words, batch_size)
    if device == "cpu":
        n_topics = 1 if isinstance(model.n_components, str) else model.n_components
        needed += ranking_bytes(int(n_topics), schema.n_words)
    return needed
