"""Choose the period by which dates are grouped, for tables, plots and the report."""

from itertools import pairwise

import pandas as pd

from sktopic._data.dates import as_periods

#: A share of fewer documents than this, or of half as many groups, is mostly chance.
THIN = 10
CALENDAR_UNITS = "h", "D", "W-SUN", "M", "Q-DEC", "Y-DEC"
_FREQUENCIES = *CALENDAR_UNITS, "5Y", "10Y", "25Y", "100Y"
#: How many periods are chosen, if possible.
_FEWEST, _MOST = 6, 50
#: Times on fewer days than this are followed by the hour.
_FEWEST_DAYS = 4
# A stray date is over a year, and five times their span, from the middle 90% of them.
_YEAR, _FAR, _TAIL = 366 * 24 * 3600, 5, 0.05


def in_periods(dates: pd.Series, freq: str | None) -> pd.Series:
    """Return each date's period. Without ``freq``, periods stay, or one is chosen."""
    if freq not in (None, "auto"):
        return as_periods(dates, freq)
    if isinstance(dates.dtype, pd.PeriodDtype):
        return dates
    moments = as_periods(dates, "s")
    return as_periods(moments, _choose(moments[~are_stray(moments)]))


def in_finest_periods(times: pd.Series) -> pd.Series:
    """Turn exact periods into days, or into the hours, months or years that they are.

    Numbers, and periods of more than a day, stay as they are.
    """
    if times.dtype not in (pd.PeriodDtype("s"), pd.PeriodDtype("D")):
        return times
    days = times.dt.asfreq("D")
    if days.nunique() < min(_FEWEST_DAYS, times.nunique()):
        return times.dt.asfreq("h")
    for unit in ("Y", "Q", "M"):
        if (own := days.dt.asfreq(unit)).dt.asfreq("D", how="start").equals(days):
            return own
    return days


def are_stray(moments: pd.Series) -> pd.Series:
    """Mark the few periods of a second that lie far from all others, such as 1900."""
    seconds = moments.astype("int64")
    low = seconds.quantile(_TAIL, interpolation="lower")
    high = seconds.quantile(1 - _TAIL, interpolation="higher")
    reach = max(_FAR * (high - low), _YEAR)
    return ~seconds.between(low - reach, high + reach)


def _choose(moments: pd.Series) -> str:
    """Return the shortest period that gives a steady line of at most 50 points."""
    counts = {freq: as_periods(moments, freq).value_counts() for freq in _FREQUENCIES}
    for freq, longer in pairwise(_FREQUENCIES):
        own, n_longer = counts[freq], len(counts[longer])
        span = (own.index.max().ordinal - own.index.min().ordinal) / own.index.freq.n
        # Whole years would otherwise pass as so many first quarters.
        is_finer = len(own) > n_longer or longer not in CALENDAR_UNITS
        is_steady = own.median() >= THIN or n_longer < _FEWEST
        if span < _MOST and is_finer and is_steady:
            return freq
    return _FREQUENCIES[-1]
