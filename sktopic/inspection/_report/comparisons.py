"""Compare each question's answers between groups and over time.

Pooled, a group would seem to favour the themes of the question that it answers most.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._report.crosstab import Records
from sktopic.inspection._report.divisions import Divisions
from sktopic.inspection._report.groups import MOST_TESTED, Grouping, Groups
from sktopic.inspection._report.questions import Question
from sktopic.inspection._report.selections import Selections
from sktopic.inspection._report.timeline import Timeline

# The cells of all tables, and of all groups that have a view, which bound the file.
_TABLE_CELLS, _LISTED_CELLS = 17_000, 40_000
_FEWEST_COLUMNS, _MOST_LISTED, _MOST_PERIODS = 5, 200, 24
#: Columns of groups stand side by side in a table up to this width.
_SIDE_BY_SIDE = 20


@dataclass(eq=False)
class Comparison:
    """What is known of one question beyond its sizes."""

    question: Question
    #: By each column, and last by their combinations.
    groups: list[Groups] = field(default_factory=list)
    timeline: Timeline | None = None
    changes: Records = field(default_factory=list)

    def tables(self) -> list[list[Groups]]:
        """Return the ``groups``, with those together that fit into one table."""
        tables: list[list[Groups]] = []
        width = 0
        for groups in self.groups:
            width += len(groups.table.columns)
            if not tables or groups.is_combined or width > _SIDE_BY_SIDE:
                tables.append([])
                width = len(groups.table.columns)
            tables[-1].append(groups)
        return tables


def compare(
    analysis: Shareable,
    questions: list[Question],
    divisions: Divisions,
    clusters: NDArray[np.intp],
    selections: Selections,
) -> list[Comparison]:
    """Give each question its groups and its timeline, each with the other in mind."""
    groupings = [Grouping(analysis, table, selections) for table in divisions.tables]
    columns = [grouping for grouping in groupings if not grouping.is_combined]
    periods = divisions.periods
    n_rows = len(questions) * len(questions[0].sizes.of)
    n_rows *= max(len(groupings) + bool(periods), 1)
    width = int(np.clip(_TABLE_CELLS // n_rows, _FEWEST_COLUMNS, MOST_TESTED))
    n_listed = int(np.clip(_LISTED_CELLS // n_rows, MOST_TESTED, _MOST_LISTED))

    comparisons = list(map(Comparison, questions))
    for own in comparisons:
        if periods and _is_answered(own.question, periods.values):
            own.timeline = Timeline(
                own.question, periods, clusters, selections, min(width, _MOST_PERIODS)
            )
        own.groups = [
            Groups(
                own.question,
                grouping,
                clusters,
                own.timeline.codes if own.timeline else None,
                n_tables=len(questions) * len(groupings),
                most_listed=n_listed,
                most_in_table=width,
            )
            for grouping in groupings
            if _is_answered(own.question, grouping.codes)
        ]
        if own.timeline:
            own.changes = own.timeline.find_changes(columns, len(questions))
    return comparisons


def describe_groups(comparisons: list[Comparison]) -> Records:
    """Return each listed group, with its cells for each question that it answers."""
    found: dict[int, Records] = {}
    for own in comparisons:
        for groups in own.groups:
            for number, cells in groups.of_group.items():
                part = {"question": own.question, "cells": cells}
                found.setdefault(number, []).append(part)
    return [
        {"head": parts[0]["cells"][0], "parts": parts}
        for _, parts in sorted(found.items())
    ]


def _is_answered(question: Question, values: pd.Series) -> bool:
    return bool(values.index.isin(question.sizes.tally.owners).any())
