"""Compare models over topic counts and seeds."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from numbers import Integral
from os import PathLike
from pickle import PicklingError
from time import perf_counter
from typing import Any

import joblib
import pandas as pd
from sklearn.base import clone
from sklearn.utils import Bunch

from sktopic import __version__
from sktopic._text.vectorizer import TopicVectorizer
from sktopic._utils.constraints import Interval, validate_params
from sktopic.metrics import ari_scorer, make_topic_scorer, nmi_scorer
from sktopic.metrics._coherence import COHERENCES
from sktopic.metrics._diversity import DIVERSITIES
from sktopic.model_selection._runs import (
    check_data,
    parts,
    run_all,
    seeded_clone,
    topic_model_prefix,
)

#: The columns of ``runs`` that say which run it is; the others are measurements.
SETTINGS = ("model", "vocabulary_size", "n_components", "seed")

_LABEL_SCORERS = {"nmi": nmi_scorer, "ari": ari_scorer}
_SCORERS: dict[str, Callable[..., float]] = {
    **{name: make_topic_scorer(name) for name in (*COHERENCES, *DIVERSITIES)},
    **_LABEL_SCORERS,
}


@validate_params(
    {
        "seeds": [Interval(Integral, 1, None, closed="left"), "array-like"],
        "scoring": [str, list, tuple, dict],
        "cache_dir": [str, PathLike, None],
        "n_jobs": [Integral, None],
        "verbose": ["verbose"],
    },
    prefer_skip_nested_validation=False,
)
def compare_models(
    estimators: Any,
    X: Any,
    y: Any = None,
    *,
    n_components: int | Iterable[int] = (10, 20, 30, 40, 50, 60, 90, 120),
    seeds: int | Iterable[int] = 5,
    vocabulary_sizes: Iterable[int] | None = None,
    scoring: Any = ("npmi", "c_v", "irbo"),
    cache_dir: str | PathLike[str] | None = None,
    n_jobs: int | None = None,
    verbose: int = 0,
) -> Bunch:
    """Fit each model at each topic count with each seed, and score it.

    The defaults are the protocol of Adhya et al. (2024), which is 40 fits of each
    model. All of ``X`` is both the training data and the reference.

    Parameters
    ----------
    estimators : estimator, list of estimators, or dict of str to estimator
        sktopic models, ``NMF`` or ``LatentDirichletAllocation``, alone or in Pipelines.
        They are cloned. Without a dict, each is named for its topic model's class.
    X : documents or matrix
        What the estimators take.
    y : array-like of shape (n_documents,), default=None
        Labels, for the estimators and scorers that need them.
    n_components : int or list of int, default=(10, 20, 30, 40, 50, 60, 90, 120)
        The numbers of topics.
    seeds : int or list of int, default=5
        How many seeds, counted from 0, or which. Each sets every ``random_state``.
    vocabulary_sizes : list of int, default=None
        Values of the vectorizer's ``max_features`` at which to repeat everything.
    scoring : str, list of str, or dict, default=("npmi", "c_v", "irbo")
        Any of "npmi", "c_v", "quality", "irbo", "diversity", "nmi" and "ari". A dict
        maps column names to these or to scorers, called as ``scorer(estimator, X, y)``.
    cache_dir : str or path-like, default=None
        A folder for the scores of finished fits. A later call skips each fit whose
        estimator, data and scoring are the same, and so resumes after an interruption.
        The folder holds pickles: use only one that you trust.
    n_jobs : int, default=None
        How many fits run at once, which lengthens each one's ``fit_time``.
    verbose : int, default=0
        Whether to show a progress bar.

    Returns
    -------
    comparison : Bunch
        Three DataFrames, with a column for each score and ``fit_time`` in seconds.
        Where ``vocabulary_sizes`` is given, ``vocabulary_size`` follows ``model``.

        - ``runs``: one row for each ``model``, ``n_components`` and ``seed``.
        - ``medians``: the median over seeds, indexed by model and topic count.
        - ``summary``: the mean of those over topic counts, indexed by model.

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.model_selection import compare_models
    >>> counts = make_topic_corpus(200, 3, random_state=0).counts
    >>> comparison = compare_models(NMF(), counts, n_components=[2, 3], seeds=2)
    >>> len(comparison.runs), comparison.summary.columns.tolist()
    (4, ['npmi', 'c_v', 'irbo', 'fit_time'])
    """
    estimators, scorers = _by_name(estimators), _read_scoring(scoring, y)
    X, y = check_data(X, y)
    grid: dict[str, list[Any]] = {"model": list(estimators)}
    if vocabulary_sizes is not None:
        grid["vocabulary_size"] = _integers(vocabulary_sizes, "vocabulary_sizes", 1)
    grid["n_components"] = _integers(n_components, "n_components", 1)
    seeds = range(seeds) if isinstance(seeds, Integral) else seeds
    grid["seed"] = _integers(seeds, "seeds", 0)
    runs = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]

    key = None if cache_dir is None else _cache_key(estimators, X, y, scorers)
    memory = joblib.Memory(cache_dir, verbose=0)
    measure = memory.cache(_fit_and_score, ignore=["X", "y", "scorers", "run"])
    calls = [
        (_configure(estimators[run["model"]], run), X, y, scorers, run, key)
        for run in runs
    ]
    scores = run_all(measure, calls, n_jobs, verbose)

    table = pd.concat([pd.DataFrame(runs), pd.DataFrame(scores)], axis=1)
    *candidate, count, seed = grid
    medians = table.drop(columns=seed).groupby([*candidate, count], sort=False).median()
    summary = medians.groupby(candidate, sort=False).mean()
    return Bunch(runs=table, medians=medians, summary=summary)


def _cache_key(estimators: Any, X: Any, y: Any, scorers: Any) -> str:
    """Hash once what all runs share, and check that the rest can be hashed."""
    try:
        joblib.hash([clone(estimator) for estimator in estimators.values()])
        return joblib.hash((X, y, scorers, __version__))
    except PicklingError as error:
        raise ValueError(
            "cache_dir needs estimators and scorers that can be pickled. Define each "
            "function with def at the top level of a module, not as a lambda."
        ) from error


def _fit_and_score(
    estimator: Any, X: Any, y: Any, scorers: Any, run: Any, key: str | None
) -> dict[str, float]:
    try:
        start = perf_counter()
        estimator.fit(X, y)
        fit_time = perf_counter() - start
        scores = {
            name: float(score(estimator, X, y)) for name, score in scorers.items()
        }
    except Exception as error:
        error.add_note(f"This stopped compare_models at {run}.")
        raise
    return scores | {"fit_time": fit_time}


def _configure(estimator: Any, run: dict[str, Any]) -> Any:
    prefix = topic_model_prefix(estimator)
    estimator = seeded_clone(estimator, run["seed"])
    params = {f"{prefix}n_components": run["n_components"]}
    if "vocabulary_size" in run:
        params |= _vocabulary_params(estimator, prefix, run["vocabulary_size"])
    return estimator.set_params(**params)


def _vocabulary_params(estimator: Any, model_prefix: str, size: int) -> dict[str, Any]:
    found = parts(estimator)
    for prefix, part in found.items():
        if hasattr(part, "build_analyzer") and hasattr(part, "max_features"):
            return {f"{prefix}max_features": size}
    if f"{model_prefix}vectorizer__" in found:
        return {f"{model_prefix}vectorizer": TopicVectorizer(max_features=size)}
    raise ValueError(
        f"vocabulary_sizes needs a vectorizer, and this {type(estimator).__name__} has "
        "none. Put one before it in a Pipeline, and pass text."
    )


def _by_name(estimators: Any) -> dict[str, Any]:
    if isinstance(estimators, Mapping):
        named = dict(estimators)
    else:
        listed = estimators if isinstance(estimators, list | tuple) else [estimators]
        named = {type(parts(e)[topic_model_prefix(e)]).__name__: e for e in listed}
        if len(named) < len(listed):
            raise ValueError(
                "Two estimators are of the same class. Name them in a dict, as in "
                "{'plain': first, 'with negatives': second}."
            )
    if not named:
        raise ValueError("estimators is empty. Pass at least one.")
    return named


def _read_scoring(scoring: Any, y: Any) -> dict[str, Callable[..., float]]:
    if not isinstance(scoring, dict):
        listed = [scoring] if isinstance(scoring, str) else scoring
        scoring = {name: name for name in listed}
    scorers: dict[str, Any] = {}
    for name, scorer in scoring.items():
        scorers[name] = (
            _SCORERS.get(scorer, scorer) if isinstance(scorer, str) else scorer
        )
        if not (isinstance(name, str) and callable(scorers[name])):
            raise ValueError(
                f"Cannot score with {scorer!r}. Pass any of {list(_SCORERS)}, or a "
                "dict of names and scorers."
            )
        if name in (*SETTINGS, "fit_time"):
            raise ValueError(f"The results have a column {name!r}. Rename that score.")
        if y is None and scorers[name] in _LABEL_SCORERS.values():
            raise ValueError(f"The score {name!r} needs the documents' labels. Pass y.")
    return scorers


def _integers(values: Any, name: str, least: int) -> list[int]:
    listed = list(values) if isinstance(values, Iterable) else [values]
    if not (
        listed and all(isinstance(v, Integral) and int(v) >= least for v in listed)
    ):
        raise ValueError(
            f"{name} must be one or more integers of at least {least}, not {listed}."
        )
    return list(dict.fromkeys(map(int, listed)))
