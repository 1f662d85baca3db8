"""How each theme goes with an outcome, such as a rating."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.outcomes import Outcome
from sktopic.inspection._report.periods import show_span
from sktopic.inspection._report.questions import Question
from sktopic.inspection._report.selections import Selections
from sktopic.inspection._statistics.drivers import costliest, find_drivers

#: Up to so many values, as of stars or of a score from 0 to 10, are each a filter.
_FEW_VALUES, _N_RANGES = 11, 5
_CHARTED = ["share", "difference", "low", "high", "is_driver", "n_mentions", "mean"]


class Drivers:
    """The table of ``find_drivers`` for one question, at each level of themes."""

    def __init__(
        self,
        question: Question,
        outcome: Outcome,
        clusters: NDArray[np.intp],
        n_questions: int,
    ) -> None:
        self.question, sizes = question, question.sizes
        themes, tally = sizes.themes, sizes.tally
        levels = {"fine": themes.fine} | (
            {"broad": themes.broad} if themes.under else {}
        )
        tables = {}
        for level, keys in levels.items():
            own = replace(tally, marks=tally.marks[:, themes.keys.get_indexer(keys)])
            table = find_drivers(own, outcome, clusters, n_questions * len(levels))
            table.index = pd.Index(keys, name="theme")
            tables[level] = table[table["n_mentions"] > 0]
        self.attrs = tables["fine"].attrs
        #: By level and theme, with the theme that costs most first.
        self.rows = {
            level: table.sort_values(
                "impact", ascending=outcome.higher_is_better
            ).to_dict("index")
            for level, table in tables.items()
        }
        # Topics say what to mend, but can be too small to show what their theme costs.
        worst = {level: costliest(table, outcome) for level, table in tables.items()}
        #: The level of ``costs``, the three themes that cost most.
        self.level = max(worst, key=lambda level: len(worst[level]))
        self.costs = worst[self.level].to_dict("index")
        self._tables = tables

    @classmethod
    def of_each(
        cls, questions: list[Question], outcome: Outcome, clusters: NDArray[np.intp]
    ) -> list[Self]:
        """Return the drivers of each question whose answers have an outcome."""
        return [
            cls(question, outcome, clusters, len(questions))
            for question in questions
            if np.isfinite(outcome.values[question.sizes.tally.owners]).any()
        ]

    def row_of(self, theme: str) -> dict[str, Any] | None:
        """Return a theme's row, at its own level."""
        return next((rows[theme] for rows in self.rows.values() if theme in rows), None)

    def for_script(self) -> dict[str, Any]:
        """Return the points of each level's chart."""
        return {
            level: table[_CHARTED].dropna().round(4).reset_index().to_dict("records")
            for level, table in self._tables.items()
        }


def add_choices(outcome: Outcome, selections: Selections) -> None:
    """Let a reader filter the texts by the outcome's values, or by their ranges."""
    values = pd.Series(outcome.values).dropna()
    is_few = values.nunique() <= _FEW_VALUES
    ranges = (
        values if is_few else values.rank(method="min") * _N_RANGES // (len(values) + 1)
    )
    for _, own in values.groupby(ranges):
        label = show_span(own.min(), own.max())
        if outcome.is_share:
            label = "yes" if own.min() else "no"
        selections.query(selections.add("outcome", label, own.index))


def count_decimals(outcome: Outcome) -> int:
    """Return how many decimals show a hundredth of the outcome's spread."""
    return int(np.clip(np.ceil(-np.log10(np.nanstd(outcome.values) / 50 or 1)), 0, 8))
