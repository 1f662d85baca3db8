"""Run measurements that outlast an interruption, and print them.

Each finished one is added to a CSV file in benchmarks/results, and is not repeated.
Delete that file to measure afresh.
"""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

RESULTS = Path(__file__).parent / "results"

Row = dict[str, Any]


def collect(
    name: str,
    measure: Callable[..., Row],
    cases: Iterable[Row],
    *,
    timed: bool,
    n_seeds: int = 3,
) -> pd.DataFrame:
    """Return ``measure(**case)`` for each case and seed, as medians over the seeds.

    A timed measurement has the machine and a new process to itself. The others share
    the cores, with one thread each.
    """
    cases = list(cases)
    keys, file = list(cases[0]), RESULTS / f"{name}.csv"
    RESULTS.mkdir(exist_ok=True)
    rows = pd.read_csv(file).to_dict("records") if file.exists() else []
    done = [{key: row[key] for key in [*keys, "seed"]} for row in rows]
    # Seeds go outside, so that a slow spell of the machine hits all cases alike.
    runs = [case | {"seed": seed} for seed in range(n_seeds) for case in cases]
    runs = [run for run in runs if run not in done]
    if timed:
        results = (in_new_process(measure, **run) for run in runs)
    else:
        pool = Parallel(n_jobs=-1, batch_size=1, return_as="generator")
        results = pool(delayed(measure)(**run) for run in runs)
    for run, result in zip(runs, results, strict=True):
        rows.append(run | result)
        pd.DataFrame(rows).to_csv(file, index=False)
        print(*run.values(), sep=", ", flush=True)
    medians = pd.DataFrame(rows).drop(columns="seed").groupby(keys).median()
    return medians.loc[pd.DataFrame(cases).set_index(keys).index]


def in_new_process(function: Callable[..., Any], **arguments: Any) -> Any:
    """Call a function where nothing else has raised the peak of memory."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(function, **arguments).result()


def seconds(function: Callable[..., Any], *args: Any, **kwargs: Any) -> float:
    """Time one call."""
    start = time.perf_counter()
    function(*args, **kwargs)
    return time.perf_counter() - start


def peak_gigabytes() -> float:
    """Return the most memory that this process has held."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def show(title: str, table: pd.DataFrame) -> None:
    """Print a table."""
    print(f"\n{title}\n{table.round(3).to_string(na_rep='')}\n", flush=True)
