"""Divide the documents' dates into periods that a chart can show, and name them."""

from typing import Any

import numpy as np
import pandas as pd

from sktopic._data.dates import MOST_PERIODS
from sktopic._utils.advice import Advice
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.groups import read_groups
from sktopic.inspection._analysis.periods import CALENDAR_UNITS, are_stray, in_periods
from sktopic.inspection._naming.words import Flags

_YEARS = 1400, 2200
#: Fewer different numbers than this are compared as groups.
_MANY_NUMBERS = 20
_TO = " \u2013 "
_FORMATS = {
    "h": "{0.day} {0:%b} {0.year}, {0:%H}:00",
    "D": "{0.day} {0:%b} {0.year}",
    "M": "{0:%b} {0.year}",
    "Q-DEC": "{0.year} Q{0.quarter}",
}


def is_time(values: pd.Series) -> bool:
    """Tell periods and years from other values."""
    if values.dtype.kind in "iuf":
        return bool(values.between(*_YEARS).all() and not (values % 1).any())
    return isinstance(values.dtype, pd.PeriodDtype)


def is_scale(values: pd.Series) -> bool:
    """Tell measures, such as ages, from ratings and from numbers that are codes."""
    if values.dtype.kind not in "iuf" or (n := values.nunique()) < _MANY_NUMBERS:
        return False
    return bool((values % 1).any() or (values.min() > 1 and np.ptp(values) < 3 * n))


class Periods:
    """The period of each document that is counted, or its place on a scale."""

    def __init__(
        self,
        analysis: Analysis,
        dates: Any,
        freq: str | None,
        name: str,
        is_answered: Flags,
    ) -> None:
        """Read the argument of this ``name``. Only ``by`` can be a scale."""
        given = read_groups(analysis, dates, freq, name).iloc[:, 0]
        self.n_missing, self.n_stray = np.delete(is_answered, given.index).sum(), 0
        self.is_dated = name == "dates" or is_time(given)
        self.name = given.name
        if self.is_dated:
            exact = read_groups(analysis, dates, "s", name).iloc[:, 0]
            # With no answer that has a date, the others still give a unit.
            if is_answered[exact.index].any():
                exact = exact[is_answered[exact.index]]
            # Periods that came in a unit such as fiscal years keep it.
            if isinstance(given.dtype, pd.PeriodDtype):
                own = given.iloc[0].freqstr
                freq = freq if own in CALENDAR_UNITS else own
            if freq in (None, "auto"):
                is_stray = are_stray(exact)
                exact, self.n_stray = exact[~is_stray], is_stray.sum()
            self._exact, self.values = exact, in_periods(exact.dt.start_time, freq)
        else:
            self._exact = self.values = given[is_answered[given.index]]
        if (n_periods := self.values.nunique()) > MOST_PERIODS:
            raise ValueError(
                Advice(
                    f"There are {n_periods} points in time, but a report shows at most "
                    f"{MOST_PERIODS}.",
                    python="Pass a longer freq, round the numbers, or make them "
                    "strings if they are labels.",
                    command="Pass a longer --period.",
                )
            )

    def labels(self, sets: pd.Series, *, start_only: bool = False) -> dict[Any, str]:
        """Name the time from the first document of each set to its last."""
        ends = self._exact[sets.index].groupby(sets).agg(["min", "max"])
        return {
            key: self._span(first, first if start_only else last)
            for key, first, last in ends.itertuples()
        }

    def _span(self, start: Any, end: Any) -> str:
        first, last = self._show(start), self._show(end)
        if first == last:
            return first
        return first.removesuffix(f" {getattr(end, 'year', '')}") + _TO + last

    def _show(self, moment: Any) -> str:
        if not self.is_dated:
            return f"{moment:.10g}"
        unit = self.values.dtype.freq.base
        period = moment.asfreq("D" if unit.rule_code.startswith("W") else unit)
        form = _FORMATS.get(period.freqstr)
        return form.format(period.start_time) if form else str(period)
