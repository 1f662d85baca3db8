"""How the themes change over time, or along another scale such as age."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._report.crosstab import Crosstab
from sktopic.inspection._report.groups import Grouping
from sktopic.inspection._report.periods import Periods, show_span
from sktopic.inspection._report.questions import Question
from sktopic.inspection._report.selections import Selections
from sktopic.inspection._statistics.changes import Change, Stretch, find_changes

#: The chart of a burst reaches at least so many of its days, or hours, to each side.
_REACH = 14
#: Of all questions together. Each adds a filter, and a list of counts, to the file.
_MOST_CHANGES = 90


class Timeline:
    """The themes' shares in each period of one question's answers."""

    def __init__(
        self,
        question: Question,
        periods: Periods,
        clusters: NDArray[np.intp],
        selections: Selections,
        most_in_table: int,
    ) -> None:
        self._question, self._periods = question, periods
        self._clusters, self._selections = clusters, selections
        self._dated = dated = self._own(periods.values)
        self.is_spread = dated.nunique() > 1
        counts = dated.value_counts()
        #: Each document's period, or its third of them if they have few documents.
        self.codes = periods.joined(
            len(periods.values) if counts.median() >= THIN else 3
        )

        for period, label in periods.labels(periods.values).items():
            selections.add(
                "period", label, periods.values.index[periods.values == period]
            )
        runs = periods.joined(most_in_table)
        cells = question.sizes.by_group(self._own(runs), clusters)
        labels = periods.labels(runs)
        queries = {
            run: self._select(label, runs.index[runs == run])
            for run, label in labels.items()
        }
        cells = cells.assign(
            label=cells["group"].map(labels), query=cells["group"].map(queries), sign=0
        )
        self.table = Crosstab(cells, "")
        n_sources = len(np.unique(clusters[dated.index]))
        self.n_changes = 0
        self.is_tested = self.is_spread and n_sources >= THIN and len(dated) >= 2 * THIN

    def find_changes(
        self, groupings: list[Grouping], n_calls: int
    ) -> list[dict[str, Any]]:
        """Return the largest changes, each with what names its texts."""
        if not self.is_tested:
            return []
        tally, times = self._question.sizes.tally, self._periods.exact
        codes = [grouping.codes for grouping in groupings]
        changes = find_changes(tally, times, self._clusters, codes, n_calls)
        self.n_changes = len(changes)
        largest = changes[: _MOST_CHANGES // n_calls]
        return [self._describe(change, groupings) for change in largest]

    def series(self, themes: set[str]) -> dict[str, Any]:
        """Return the periods, and these themes' figures in them."""
        labels = self._periods.labels(self._periods.values)
        ticks = self._periods.labels(self._periods.values, start_only=True)
        return self._series(self._dated, themes, labels, ticks)

    def series_of(self, change: dict[str, Any]) -> dict[str, Any]:
        """Return a change's theme in its group, finely enough for a burst to show."""
        periods, during = self._periods, change["during"]
        times, inside = periods.values, periods.between(during.start, during.end)
        labels, ticks = periods.labels(times), periods.labels(times, start_only=True)
        touched = times[inside].unique()
        is_blurred = len(touched) <= 2 and times.isin(touched).sum() > len(inside)
        if periods.is_dated and is_blurred and change["kind"] in ("spike", "dip"):
            reach = max(_REACH, 2 * (during.end.ordinal - during.start.ordinal + 1))
            around = periods.between(during.start - reach, during.end + reach)
            times = periods.exact[around].dt.asfreq(during.start.freq)
            labels = ticks = {time: show_span(time, time) for time in times.unique()}
        marked = times[inside].agg(["min", "max"])
        if change["group"]:
            times = times[times.index.isin(change["members"])]
        series = self._series(self._own(times), {change["theme"]}, labels, ticks)
        return series | {"marked": list(map(_place, marked))}

    def _describe(self, change: Change, groupings: list[Grouping]) -> dict[str, Any]:
        facts, rename = dict(vars(change)), self._periods.in_own_unit
        for name, own in vars(change).items():
            if isinstance(own, Stretch):
                facts[name] = own._replace(start=rename(own.start), end=rename(own.end))
        for name in "group", "cause":
            if place := facts[name]:
                facts[name] = groupings[place[0]].choose(place[1])
        if change.group:
            facts["members"] = groupings[change.group[0]].documents_of(change.group[1])
        start, end = facts["during"][:2]
        documents = self._periods.between(start, end)
        return facts | {
            "theme": self._question.sizes.themes.keys[change.column],
            "query": self._select(show_span(start, end), documents, facts["group"]),
        }

    def _series(
        self,
        times: pd.Series,
        themes: set[str],
        labels: dict[Any, str],
        ticks: dict[Any, str],
    ) -> dict[str, Any]:
        table = self._question.sizes.by_group(times, self._clusters)
        figures = table[["n_mentions", "share", "low", "high"]].round(4).astype(object)
        figures = figures.where(figures.notna(), None)
        return {
            "periods": [
                {
                    "x": _place(row.group),
                    "label": labels[row.group],
                    "tick": ticks[row.group],
                    "total": row.n_answers,
                    "effective": round(row.effective_size),
                    "thin": row.thin,
                }
                for row in table.drop_duplicates("group").itertuples()
            ],
            "themes": {
                theme: own.to_numpy().tolist()
                for theme, own in figures.groupby(table["theme"])
                if theme in themes
            },
        }

    def _own(self, values: pd.Series) -> pd.Series:
        """Keep the documents that answer this question."""
        return values[values.index.isin(self._question.sizes.tally.owners)]

    def _select(self, label: str, documents: pd.Index, group: Any = None) -> str:
        stretch = self._selections.add(
            "period", label, documents, "Other stretches", is_shown=False
        )
        return self._question.select(group, stretch)


def _place(time: Any) -> float:
    """Return where a period, or a number, lies on a chart's axis."""
    return float(getattr(time, "ordinal", time))
