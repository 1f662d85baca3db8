"""Build the strategy that a model's ``negative_sampling`` names."""

import warnings
from dataclasses import fields
from typing import Any

import numpy as np

from sktopic._negative_sampling.strategy import Strategy
from sktopic._utils.advice import Advice


def strategy_class(model: Any) -> Any:
    """Return the class of the chosen strategy, or None if negatives are off."""
    name, table = model.negative_sampling, model._strategies
    if name is None or isinstance(name, bool | np.bool_):
        return next(iter(table.values())) if name else None
    if not isinstance(name, str) or name not in table:
        accepted = ", ".join(map(repr, (False, True, *table)))
        raise ValueError(
            f"{type(model).__name__} cannot honour negative_sampling={name!r}. Pass "
            f"one of {accepted}."
        )
    return table[name]


def strategy_params(strategy: Any) -> list[str]:
    """Return the parameters that a strategy's class reads; none for None."""
    return [field.name for field in fields(strategy)] if strategy else []


def build_strategy(model: Any) -> Strategy | None:
    """Return the strategy, or None if there is none or only one topic."""
    cls = strategy_class(model)
    if cls is None or model.n_components == 1:
        return None
    return cls(**{name: getattr(model, name) for name in strategy_params(cls)})


def check_strategy(model: Any) -> None:
    """Refuse a strategy that cannot run, and warn of one that is skipped."""
    if (cls := strategy_class(model)) is None:
        return
    is_counted = not isinstance(model.n_components, str)
    if model.n_components == 1:
        warnings.warn(
            Advice(
                "Negative sampling is skipped: there is no other topic.",
                python="Raise n_components above 1, or pass negative_sampling=False.",
                command="Raise --topics.",
            ),
            stacklevel=2,
        )
    elif "n_masked_topics" in strategy_params(cls) and is_counted:
        check_masked_topics(model.n_masked_topics, model.n_components)


def check_masked_topics(n_masked_topics: int, n_components: int) -> None:
    """Refuse to mask every topic."""
    if n_masked_topics >= n_components:
        raise ValueError(
            Advice(
                f"n_masked_topics={n_masked_topics} leaves no topic for the negative "
                "sample.",
                python=f"Lower it below n_components={n_components}.",
                command=f"Raise --topics above {n_masked_topics}.",
            )
        )


def all_strategy_params(model: Any) -> set[str]:
    """Return the parameters of all strategies that the model accepts."""
    return {name for cls in model._strategies.values() for name in strategy_params(cls)}
