"""Read dates as people write them, and group them into periods."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from sktopic._utils.advice import Advice

#: What ``pandas.api.types.infer_dtype`` calls a column of dates.
DATE_KINDS = ("date", "datetime", "datetime64", "period")

_AUTO_FREQUENCIES = ("h", "D", "W", "M", "Q", "Y")
_AUTO_PERIODS = 50
_LONGEST_DATE = 100
_ZONE = re.compile(
    r"((?:\d:|T\d\d)\d\d(?::?\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?)"
    r" ?(?:Z|UTC|[A-Z]{1,4}T)?(?: ?[+-]\d\d?(?::?\d\d)?)?"
    r"(?: ?\(.{0,80}\)|\[.{0,80}\])?(?![\d:])"
)
# The day of the week and the time can stand before it.
_YEAR_LAST = (
    r"^(?:[^\W\d]+\.?,? +)??(?P<time>\d\d?:[\d:]+(?: ?[AaPp][Mm])?,? +|)"
    r"(?P<first>\d\d?)(?P<joint>[./ -]) ?(?P<second>\d\d?)[./ -] ?"
    r"(?P<last>\d{4}|(?<! )\d\d)(?![\d:])(?P<rest>.*)"
)
#: A date that starts with its year, names its month, or has no day: one reading only.
_CLEAR = r"(?i)^\d{4}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|^q?\d\d?\W\d{4}$"
_REMEDY = (
    "Convert the column with pandas.to_datetime(values, format=...), or unit= for "
    "timestamps; or leave freq out to treat its values as groups."
)


def as_periods(values: pd.Series, freq: str | None) -> pd.Series:
    """Return each date's period. Without ``freq``, there are at most 50 of them."""
    if isinstance(values.dtype, pd.PeriodDtype):
        if freq in (None, "auto"):
            return values
        dates = values.dt.start_time
    else:
        dates = read_dates(values)
    try:
        offset = pd.Period(
            "2000", _auto(dates) if freq in (None, "auto") else freq
        ).freq
    except ValueError as error:
        choices = "'h', 'D', 'W', 'M', 'Q' or 'Y', or a multiple such as '10Y'."
        raise ValueError(
            Advice(
                f"{freq!r} is no period.",
                python=f"Pass as freq {choices}",
                command=f"Pass as --period {choices}",
            )
        ) from error
    single = dates.dt.to_period(pd.Period("2000", offset.base).freq)
    # pandas counts from 1970, but centuries and terms of office count from the year 0.
    shift = pd.Period("1970", offset.base).ordinal - 1970 * offset.rule_code.startswith(
        "Y"
    )
    ordinals = single.array.asi8
    starts = ordinals - (ordinals - shift) % offset.n
    return pd.Series(pd.PeriodIndex.from_ordinals(starts, freq=offset), values.index)


def show_period(period: pd.Period) -> str:
    """Return a period as text, with both ends if it has several units."""
    if period.freq.n == 1:
        return str(period)
    last = period.end_time.to_period(period.freq.base)
    return f"{str(period).partition('/')[0]}\u2013{str(last).rpartition('/')[2]}"


def read_dates(values: pd.Series) -> pd.Series:
    """Return the local times of a column without gaps, whatever their time zones."""
    if values.dtype.kind == "M":
        return pd.to_datetime(values).dt.tz_localize(None)
    codes, distinct = pd.factorize(values)
    # A column of years with one gap is read as floats, and written as "2018.0".
    texts = pd.Series([re.sub(r"^(\d+)\.0$", r"\1", str(v).strip()) for v in distinct])
    if texts.str.fullmatch(r"\d\d(?:0[1-9]|1[0-2])\d\d").all():
        raise ValueError(
            f"{texts[0]!r} can be a year and a month, or hold a day too. Say which "
            "with pandas.to_datetime: format='%Y%m', '%y%m%d' or '%d%m%y'."
        )
    texts = texts.str.replace(r"^(\d{4})(\d\d)$", r"\1-\2", regex=True)
    plain = _year_first(texts.astype(object).str.replace(_ZONE, r"\1", regex=True))
    with warnings.catch_warnings(
        action="ignore"
    ):  # What it cannot read is refused below.
        dates = pd.to_datetime(plain, format="mixed", errors="coerce")
    # Without a year, as in "Jul 31", a date comes out in the year 1.
    is_read = (dates.dt.year >= 1000) & plain.str.contains(_CLEAR)
    is_read &= ~texts.str.fullmatch(r"\d{5}")  # A spreadsheet's serial number
    if not is_read.all():
        raise ValueError(
            f"Cannot read {texts[is_read.idxmin()]!r} as a date. {_REMEDY}"
        )
    # A year of two digits lies in the past.
    is_late = (dates.dt.year > pd.Timestamp.now().year + 1) & ~plain.str.contains(
        r"\d{4}"
    )
    dates[is_late] -= pd.DateOffset(years=100)
    return dates.take(codes).set_axis(values.index)


def _year_first(texts: pd.Series) -> pd.Series:
    """Rewrite dates such as 24/01/2024, in the one order that fits the whole column."""
    parts = texts.str.extract(_YEAR_LAST).dropna()
    if not len(parts):
        return texts
    first, second, last = (
        parts[column].astype(int) for column in ("first", "second", "last")
    )
    is_short, this_year = parts["last"].str.len() == 2, pd.Timestamp.now().year
    example, joint = texts[(first != second).idxmax()], parts["joint"].iloc[0]

    def choice(*orders: str) -> str:
        year = "%y" if is_short.all() else "%Y"
        forms = [joint.join(year if c == "y" else f"%{c}" for c in o) for o in orders]
        listed = " or ".join(f"format={form!r}" for form in forms)
        return f"Say which with pandas.to_datetime(values, exact=False, ...): {listed}."

    # A column's years span less than its days do.
    could_be_years = (
        is_short.all() and first.max() <= this_year % 100 and second.max() <= 12
    )
    if could_be_years and last.between(1, 31).all() and np.ptp(first) <= np.ptp(last):
        raise ValueError(
            f"The date {example!r} can start with its year, its day or its month. "
            + choice("ymd", "dmy", "mdy")
        )
    is_day_first, is_month_first = (first > 12).any(), (second > 12).any()
    if is_day_first and is_month_first:
        raise ValueError(
            f"The dates mix two orders: {texts[first.idxmax()]!r} starts with its day, "
            f"and {texts[second.idxmax()]!r} with its month. Correct them first."
        )
    if not (is_day_first or is_month_first or first.equals(second)):
        raise ValueError(
            f"The date {example!r} can start with its day or with its month, and no "
            f"other tells. {choice('dmy', 'mdy')}"
        )
    years = last + is_short * (1900 + 100 * (2000 + last <= this_year + 1))
    months, days = (second, first) if is_day_first else (first, second)
    rows = zip(years, months, days, parts["rest"] + " " + parts["time"], strict=True)
    texts = texts.copy()
    texts[parts.index] = [
        f"{y}-{m:02}-{d:02}{rest}".strip(", ") for y, m, d, rest in rows
    ]
    return texts


def looks_like_date(value: Any) -> bool:
    """Tell whether a text spells a date, in some order."""
    if not isinstance(value, str) or len(value) > _LONGEST_DATE:
        return False
    if not re.search(r"\d\D+\d|\D.*\d{4}", value):
        return False
    with warnings.catch_warnings(action="ignore"):
        return pd.notna(pd.to_datetime(_ZONE.sub(r"\1", value), errors="coerce"))


def _auto(dates: pd.Series) -> str:
    has_hours = (dates != dates.dt.normalize()).any()
    for freq in _AUTO_FREQUENCIES[0 if has_hours else 1 :]:
        span = dates.max().to_period(freq) - dates.min().to_period(freq)
        if span.n < _AUTO_PERIODS:
            break
    return freq
