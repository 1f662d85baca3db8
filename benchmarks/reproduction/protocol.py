"""What the experiments share: their flag, their files, and one scored fit."""

import argparse
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import pandas as pd
from harness import Row

from sktopic.model_selection import compare_models

#: Committed, since the manual's tables are made from them.
RESULTS = Path(__file__).parent / "results"
FIGURES = Path(__file__).parents[2] / "docs/figures"

#: The grid of Adhya et al.
TOPIC_COUNTS = (10, 20, 30, 40, 50, 60, 90, 120)
N_SEEDS = 5
CORPORA = ("20ng", "m10", "gn", "wiki40b")


def wants_full_grid(description: str | None) -> bool:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--full", action="store_true", help="run the paper's grid")
    return parser.parse_args().full


def fit_and_score(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    n_components: int,
    seed: int,
    scoring: dict[str, str | Callable[..., float]],
    **params: Any,
) -> Row:
    """Return the scores of one fit, so that each is on file as soon as it is done."""
    start = process_time()
    # Called first. Unlike fit_time, it leaves out the time that other jobs take.
    clock = {"cpu_seconds": lambda *_: process_time() - start}
    runs = compare_models(
        estimator,
        X,
        y,
        n_components=n_components,
        seeds=[seed],
        scoring=clock | scoring,
        **params,
    ).runs
    return runs.loc[0, [*scoring, *clock]].to_dict()


def read(name: str) -> pd.DataFrame:
    """Return an experiment's results."""
    return pd.read_csv(RESULTS / f"{name}.csv")
