"""Whether planted effects on a rating and planted bursts are found, and no others.

The themes are the codes that people gave, so no model's errors enter.
"""

import numpy as np
import pandas as pd
from corpora import load_coded
from harness import Row, collect, grid, seconds, show

from sktopic.inspection._analysis.outcomes import parse_outcome
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._statistics.changes import Change, find_changes
from sktopic.inspection._statistics.drivers import find_drivers

N_DRAWS = 200
N_GROUPS, USUAL, BURST = 4, 8, 40


def load_marks(corpus: str) -> np.ndarray:
    """Return whether each text has each code."""
    return load_coded(corpus)[1].str.get_dummies().to_numpy(bool)


def drivers(corpus: str, n_rows: int, spread: float, seed: int) -> Row:
    """Give each theme an effect on skewed stars, or none."""
    marks, rng = load_marks(corpus)[:n_rows], np.random.default_rng(seed)
    rows, holds, alarms = np.arange(len(marks)), [], []
    for _ in range(N_DRAWS):
        tally = Tally.of_marks(rows, marks, rng.lognormal(0, spread, len(rows)))
        stars = pd.Series(rng.choice([1, 3, 4, 5], len(rows), p=[0.1, 0.1, 0.2, 0.6]))
        effects = pd.Series(rng.normal(0, 0.5, marks.shape[1]))
        table = find_drivers(tally, parse_outcome(stars + marks @ effects), rows)
        holds += list(
            effects.between(table["low"], table["high"])[table["low"].notna()]
        )
        table = find_drivers(tally, parse_outcome(stars), rows)
        alarms.append(table["is_driver"].any())
    return {"covered": np.mean(holds), "any driver by chance": np.mean(alarms)}


def changes(marks: np.ndarray, days: np.ndarray, groups: np.ndarray) -> list[Change]:
    """Find the changes among independent answers."""
    rows = np.arange(len(days))
    tally = Tally.of_marks(rows, marks, None)
    return find_changes(tally, pd.Series(days), rows, [pd.Series(groups)])


def bursts(corpus: str, n_days: int, seed: int) -> Row:
    """Raise a theme from about 8 texts to 40, in one group on one day."""
    marks, rng = load_marks(corpus), np.random.default_rng(seed)
    found, alarms = [], []
    for _ in range(N_DRAWS):
        theme = rng.choice(np.flatnonzero(marks.mean(axis=0) > 0.01))
        n_rows = round(USUAL / marks[:, theme].mean()) * n_days * N_GROUPS
        rows = rng.integers(len(marks), size=n_rows)
        days, groups = rng.integers([n_days, N_GROUPS], size=(n_rows, 2)).T
        alarms.append(bool(changes(marks[rows], days, groups)))

        day, group = rng.integers([n_days, N_GROUPS])
        n_more = BURST - marks[rows[(days == day) & (groups == group)], theme].sum()
        rows = np.r_[rows, rng.choice(np.flatnonzero(marks[:, theme]), n_more)]
        days, groups = np.r_[days, [day] * n_more], np.r_[groups, [group] * n_more]
        spikes = [c for c in changes(marks[rows], days, groups) if c.peak]
        named = [(c.column, c.peak.start, c.group) for c in spikes]
        found.append((theme, day, (0, group)) in named)
    return {"found": np.mean(found), "any change by chance": np.mean(alarms)}


def speed(drift: float, seed: int) -> Row:
    """Time 100,000 answers with 150 themes, in 40 groups over three years."""
    rng = np.random.default_rng(seed)
    days, groups = rng.integers([1095, 40], size=(100_000, 2)).T
    walks = rng.normal(0, drift, (1095, 150)).cumsum(axis=0)
    marks = rng.random((100_000, 150)) < (0.2 / np.arange(2, 152) * np.exp(walks))[days]
    rows, stars = np.arange(len(days)), parse_outcome(pd.Series(groups % 5))
    return {
        "changes": len(changes(marks, days, groups)),
        "seconds for changes": seconds(changes, marks, days, groups),
        "seconds for drivers": seconds(
            find_drivers, Tally.of_marks(rows, marks, None), stars, rows
        ),
    }


if __name__ == "__main__":
    corpora = ["anes-candidates", "laptops"]
    cases = grid(corpus=corpora, n_rows=[300, 2500], spread=[0, 0.7])
    show("Drivers", collect("drivers", drivers, cases, timed=False, n_seeds=1))
    cases = grid(corpus=["anes-candidates", "patients"], n_days=[9, 30])
    show("Bursts", collect("bursts", bursts, cases, timed=False, n_seeds=1))
    cases = grid(drift=[0, 0.04])
    show("Speed", collect("planted-speed", speed, cases, timed=True, n_seeds=1))
