"""Run measurements that outlast an interruption, and print them.

Each finished one is added to a CSV file in benchmarks/results, and is not repeated.
Delete that file to measure afresh.
"""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

RESULTS = Path(__file__).parent / "results"

Row = dict[str, Any]


def record(
    file: Path,
    measure: Callable[..., Row | list[Row]],
    runs: list[Row],
    *,
    timed: bool = False,
) -> pd.DataFrame:
    """Add ``measure(**run)`` to the file for each run that it lacks. Return all rows.

    A timed measurement has the machine and a new process to itself. The others share
    the cores, with one thread each.
    """
    file.parent.mkdir(exist_ok=True)
    rows = pd.read_csv(file).to_dict("records") if file.exists() else []
    runs = [run for run in runs if not any(run.items() <= r.items() for r in rows)]
    if timed:
        results = (in_new_process(_rows, measure=measure, run=run) for run in runs)
    else:
        pool = Parallel(n_jobs=-1, batch_size=1, return_as="generator_unordered")
        results = pool(delayed(_rows)(measure, run) for run in runs)
    for new in results:
        rows += new
        pd.DataFrame(rows).to_csv(file, index=False, float_format="%.6g")
        print(file.stem, *new[0].values(), sep=", ", flush=True)
    return pd.DataFrame(rows)


def _rows(measure: Callable[..., Row | list[Row]], run: Row) -> list[Row]:
    result = measure(**run)
    return [run | row for row in (result if isinstance(result, list) else [result])]


def collect(
    name: str,
    measure: Callable[..., Row],
    cases: Iterable[Row],
    *,
    timed: bool,
    n_seeds: int = 3,
) -> pd.DataFrame:
    """Return ``measure(**case)`` for each case and seed, as medians over the seeds."""
    cases = list(cases)
    keys = list(cases[0])
    # Seeds go outside, so that a slow spell of the machine hits all cases alike.
    runs = [case | {"seed": seed} for seed in range(n_seeds) for case in cases]
    rows = record(RESULTS / f"{name}.csv", measure, runs, timed=timed)
    medians = rows.drop(columns="seed").groupby(keys).median()
    return medians.loc[pd.DataFrame(cases).set_index(keys).index]


def grid(**values: Iterable[Any]) -> list[Row]:
    """Return every combination of the values. The last varies fastest."""
    return [dict(zip(values, row, strict=True)) for row in product(*values.values())]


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
