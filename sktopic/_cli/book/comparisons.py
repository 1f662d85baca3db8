"""The sheets of themes by group, period and outcome, and against earlier documents."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from sktopic._cli.book.writing import (
    DECIMAL,
    POINTS,
    SHARE,
    SIGNED,
    Sheet,
    cut_for_excel,
)
from sktopic._cli.changes import compare_with_earlier
from sktopic._cli.findings import OTHER
from sktopic._cli.run import Run
from sktopic.inspection._analysis.groups import group_codes, group_labels, show_group
from sktopic.inspection._analysis.outcomes import Outcome, read_outcome
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report.divisions import read_divisions
from sktopic.inspection._statistics.drivers import find_drivers

_LONGEST_NAME = 31
#: A column with more groups than this, such as an identifier, shows the largest.
_MOST_GROUPS = 500
_INTERVALS = "The 95% intervals leave out coding errors."


def comparison_sheets(run: Run) -> Iterator[Sheet]:
    """Yield a sheet for each comparison, under names that Excel allows."""
    taken = set[str]()
    for sheet in _sheets(run):
        name = re.sub(r"[][:*?/\\'\0-\x1f]", " ", sheet.name)
        name = cut_for_excel(name, _LONGEST_NAME - 3).strip()
        name += f" {len(taken) + 1}" * (name.casefold() in taken)
        taken.add(name.casefold())
        yield replace(sheet, name=name, n_frozen=2 + run.answers.are_stacked)


def _sheets(run: Run) -> Iterator[Sheet]:
    if changes := compare_with_earlier(run):
        formats = dict.fromkeys(["earlier_share", "mention_share"], SHARE)
        formats |= dict.fromkeys(["change", "low", "high"], POINTS)
        table = _stacked(run, changes)
        yield Sheet("New and old", table, formats=formats, remark=_INTERVALS)
    by, dates, freq = map(run.comparisons.get, ("by", "dates", "freq"))
    is_answered = np.isin(np.arange(len(run.analysis)), run.tally.owners)
    divisions = read_divisions(run.analysis, by, dates, freq, is_answered)
    for values in divisions.tables:
        codes = group_codes(values)
        labels = dict(zip(codes, map(show_group, group_labels(values)), strict=True))
        yield _by(run, " and ".join(map(str, values)), codes, labels)
    if (periods := divisions.periods) and len(periods.values):
        codes = group_codes(periods.values.to_frame())
        yield _by(run, "period", codes, periods.labels(codes))
    if "outcome" in run.comparisons:
        yield _outcome(run, read_outcome(run.analysis, run.comparisons["outcome"]))


def _outcome(run: Run, outcome: Outcome) -> Sheet:
    """Return the table of ``outcome_table``, with the costliest themes first."""
    tables = {}
    for number, count in enumerate(run.questions):
        table = find_drivers(count.tally, outcome, run.clusters, len(run.questions))
        table["is_driver"] = np.where(table["is_driver"], "yes", "")
        tables[number] = table.sort_values(
            "impact", ascending=outcome.higher_is_better, kind="stable"
        ).drop(columns=["p_value", "q_value"])
    level, gap = (SHARE, POINTS) if outcome.is_share else (DECIMAL, SIGNED)
    formats = {"share": SHARE} | dict.fromkeys(["mean", "mean_low", "mean_high"], level)
    formats |= dict.fromkeys(["difference", "low", "high", "impact"], gap)
    remark = (
        f"Means of {outcome.name}. A difference holds the other themes fixed, or is "
        "from the other answers if nearly all have one theme. These are associations, "
        f"not causes. {_INTERVALS}"
    )
    return Sheet("Outcome", _stacked(run, tables), formats=formats, remark=remark)


def _by(run: Run, name: str, codes: pd.Series, labels: dict[int, str]) -> Sheet:
    """Return each theme's share in each group, below the groups' numbers of answers."""
    largest = np.sort(codes.value_counts().index[:_MOST_GROUPS])
    codes = codes[codes.isin(largest)].rank(method="dense").astype(int) - 1
    tables = {}
    for number, count in enumerate(run.questions):
        whole = count.tally.with_other()
        parts: list[Tally] = [whole, *whole.split(codes)]
        table = pd.DataFrame(np.column_stack([part.shares for part in parts]))
        table = table.sort_values(0, ascending=False, kind="stable")
        table.loc[-1] = list(map(len, parts))
        tables[number] = table.iloc[np.roll(range(len(table)), 1)]
    table = _stacked(run, tables)
    groups = ["All", *(labels[code] for code in largest)]
    table.columns = [*table.columns[: -len(groups)], *groups]
    shares = table.columns[-len(groups) :]
    rows = np.flatnonzero(table.index == -1).tolist()
    formats = dict.fromkeys(shares, SHARE)
    sheet = Sheet(f"By {name}", table, formats=formats, shaded=shares[1:], totals=rows)
    is_cut = len(labels) > _MOST_GROUPS
    return replace(sheet, remark=f"The {_MOST_GROUPS} largest groups." * is_cut)


def _stacked(run: Run, tables: dict[int, pd.DataFrame]) -> pd.DataFrame:
    """Join the questions' tables, whose index has the columns of a tally, or -1."""
    numbers, questions = run.analysis.topics.numbers, [*run.answers.positions]
    names = [*(run.codebook.themes[n].name for n in numbers), OTHER, "Answers"]
    table = pd.concat(tables.values())
    table.insert(0, "name", np.array(names, object)[table.index])
    table.insert(0, "topic", np.array([*numbers, "", ""], object)[table.index])
    if run.answers.are_stacked:
        asked = [questions[n] for n, own in tables.items() for _ in own.index]
        table.insert(0, "question", asked)
    return table
