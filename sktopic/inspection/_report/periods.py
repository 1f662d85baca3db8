"""Divide the documents' dates into periods that a chart can show, and name them."""

from functools import cached_property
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
            self.exact, self.values = exact, in_periods(exact.dt.start_time, freq)
        else:
            self.exact = self.values = given[is_answered[given.index]]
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
        ends = self.exact[sets.index].groupby(sets).agg(["min", "max"])
        if self.is_dated:
            unit = self.values.dtype.freq.base
            unit = "D" if unit.rule_code.startswith("W") else unit
            ends = ends.apply(lambda moments: moments.dt.asfreq(unit))
        return {
            key: show_span(first, first if start_only else last)
            for key, first, last in ends.itertuples()
        }

    def between(self, start: Any, end: Any) -> pd.Index:
        """Return the documents from one period, or number, to the end of another."""
        if self.is_dated:
            start, end = start.asfreq("s", "start"), end.asfreq("s", "end")
        return self.exact.index[self.exact.between(start, end)]

    def in_own_unit(self, time: Any) -> Any:
        """Return a calendar's period as one of ``values``, if those are all there is.

        The days or quarters in which fiscal years start would mislead as their names.
        """
        return time.asfreq(self.values.dtype.freq, "start") if self._is_coarse else time

    @cached_property
    def _is_coarse(self) -> bool:
        is_single = self.is_dated and self.values.dtype.freq.n == 1
        return bool(is_single and self.exact.nunique() == self.values.nunique())

    def joined(self, most: int) -> pd.Series:
        """Return each document's run of equally many periods, of ``most`` or fewer."""
        ranks = self.values.rank(method="dense").astype(int) - 1
        return ranks // -(-(ranks.max() + 1) // most)


def show_span(start: Any, end: Any) -> str:
    """Name the time from one period to another, or a range of numbers."""
    first, last = _show(start, "start"), _show(end, "end")
    if first == last:
        return first
    return first.removesuffix(f" {getattr(end, 'year', '')}") + _TO + last


def _show(moment: Any, side: str) -> str:
    if not isinstance(moment, pd.Period):
        return f"{moment:.10g}"
    if moment.freqstr.startswith("W"):
        moment = moment.asfreq("D", side)
    form = _FORMATS.get(moment.freqstr)
    return form.format(moment.start_time) if form else str(moment)
