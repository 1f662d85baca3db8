"""Divide the documents' dates into periods that a chart can show, and name them."""

from itertools import pairwise

import pandas as pd

from sktopic._data.dates import as_periods

_FREQUENCIES = ("h", "D", "W", "M", "Q", "Y", "5Y", "10Y", "25Y", "100Y")
_MOST_PERIODS, _FEWEST_PERIODS = 50, 6
#: A period of fewer documents makes a line jump by chance.
ENOUGH_DOCUMENTS = 10
_TO = " \u2013 "
_FORMATS = {
    "h": "{0.day} {0:%b} {0.year}, {0:%H}:00",
    "D": "{0.day} {0:%b} {0.year}",
    "M": "{0:%b} {0.year}",
    "Q-DEC": "{0.year} Q{0.quarter}",
}


def choose_frequency(moments: pd.Series) -> str:
    """Return the shortest period that gives a steady line of at most 50 points."""
    counts = {freq: as_periods(moments, freq).value_counts() for freq in _FREQUENCIES}
    for freq, longer in pairwise(_FREQUENCIES):
        own, n_longer = counts[freq], len(counts[longer])
        span = (own.index.max().ordinal - own.index.min().ordinal) / own.index.freq.n
        # Whole years would otherwise pass as so many first quarters.
        is_finer = len(own) > n_longer
        is_steady = own.median() >= ENOUGH_DOCUMENTS or n_longer < _FEWEST_PERIODS
        if span < _MOST_PERIODS and is_finer and is_steady:
            return freq
    return _FREQUENCIES[-1]


def show_span(moments: pd.Series, periods: pd.Series) -> str:
    """Name the time from the first of some documents to the last, in a fitting unit."""
    ends = [moments.min(), moments.max()]
    if not isinstance(periods.dtype, pd.PeriodDtype):
        return _TO.join(dict.fromkeys(f"{end:g}" for end in ends))
    unit = periods.dtype.freq.base
    ends = [end.asfreq("D" if unit.name.startswith("W") else unit) for end in ends]
    form = _FORMATS.get(ends[0].freqstr)
    first, last = (form.format(end.start_time) if form else str(end) for end in ends)
    if first == last:
        return first
    return first.removesuffix(f" {ends[1].year}") + _TO + last
