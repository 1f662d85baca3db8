"""Read dates as people write them, and group them into periods."""

import re
import unicodedata
import warnings
from typing import Any

import numpy as np
import pandas as pd

from sktopic._utils.advice import Advice

#: What ``pandas.api.types.infer_dtype`` calls a column of dates.
DATE_KINDS = ("date", "datetime", "datetime64", "period")
#: The most periods that a report shows.
MOST_PERIODS = 500

_LONGEST_DATE = 100
_ZONE = re.compile(
    r"((?:\d:|T\d\d)\d\d(?::?\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?)"
    r" ?(?:Z|UTC|[A-Z]{1,4}T)?(?: ?[+-]\d\d?(?::?\d\d)?)?"
    r"(?: ?\(.{0,80}\)|\[.{0,80}\])?(?![\d:])"
)
#: A time as in 11.35, after a date.
_DOTTED_TIME = re.compile(
    r"(?<=\d\d)(?<!:\d\d)(,? +\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d.])"
)
# The day of the week and the time can stand before it.
_YEAR_LAST = re.compile(
    r"^(?:[^\W\d]+\.?,? +)??(?P<time>\d\d?:[\d:]+(?: ?[AaPp][Mm])?,? +|)"
    r"(?P<first>\d\d?)(?P<joint>[./ -]) ?(?P<second>\d\d?)[./ -] ?"
    r"(?P<last>\d{4}|(?<! )\d\d)(?![\d:])"
)
#: A date that starts with its year, names its month, or has no day: one reading only.
_CLEAR = r"(?i)^\d{4}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|^q?\d\d?\W\d{4}$"
_TIMESTAMPS = {
    "seconds": {"unit": "s"},
    "milliseconds": {"unit": "ms"},
    "excel": {"unit": "D", "origin": "1899-12-30"},
}
_FORMS = (
    '--date-format "%d/%m/%Y" for 31/01/2024 or "%b-%y" for Jan-24; or for timestamps '
    "as seconds, milliseconds or excel"
)


def as_periods(values: pd.Series, freq: str) -> pd.Series:
    """Return each date's period."""
    is_period = isinstance(values.dtype, pd.PeriodDtype)
    dates = values.dt.start_time if is_period else read_dates(values)
    try:
        offset = pd.Period("2000", freq).freq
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


def read_dates(values: pd.Series, form: str | None = None) -> pd.Series:
    """Return the local times of a column without gaps, whatever their time zones.

    ``form`` is a format for ``strptime``, or a kind of timestamp. Without it, dates
    that can be read in two ways are refused.
    """
    if values.dtype.kind == "M":
        return pd.to_datetime(values).dt.tz_localize(None)
    codes, distinct = pd.factorize(values)
    # Errors name the first row that has the value.
    rows = values.index[~values.duplicated() & values.notna()]
    given = pd.Series([str(v).strip() for v in distinct], rows, object, values.name)
    texts, how = _in_form(given, form) if form else _in_any_form(given)
    with warnings.catch_warnings(action="ignore"):  # What is unread is refused below.
        dates = pd.to_datetime(texts, errors="coerce", **how).reset_index(drop=True)
    # Without a year, as in "Jul 31", a date comes out in the year 1.
    if not (is_read := dates.dt.year.between(1000, 3000)).all():
        place = is_read.argmin()
        if form:
            problem = f"{given.iloc[place]!r} does not fit --date-format {form}."
            raise _refusal(given, place, f"{problem} Correct that cell, or the format.")
        raise _refusal(
            given,
            place,
            f"Cannot read {given.iloc[place]!r} as a date.",
            python="Convert the column with pandas.to_datetime(values, format=...), or "
            "unit= for timestamps; or leave freq out to treat its values as groups.",
            command=f"Say how the dates are written, as in {_FORMS}.",
        )
    # A year of two digits lies in the past.
    is_late = dates.dt.year > pd.Timestamp.now().year + 1
    is_late &= ~given.str.contains(r"\d{4}").to_numpy(bool)
    dates[is_late] -= pd.DateOffset(years=100)
    return dates.take(codes).set_axis(values.index)


def _in_form(given: pd.Series, form: str) -> tuple[pd.Series, dict[str, Any]]:
    """Return what pandas is to read, and its arguments."""
    if form in _TIMESTAMPS:
        numbers = pd.to_numeric(given, errors="coerce")
        # In seconds, milliseconds would overflow.
        most = {"s": 3e10, "ms": 3e13, "D": 1e5}[_TIMESTAMPS[form]["unit"]]
        return numbers.where(numbers.abs() < most), _TIMESTAMPS[form]
    texts, plain = given, re.sub(" ?%[zZ]", "", form)
    if plain != form:  # pandas would convert mixed zones, or refuse them.
        texts = texts.str.replace(_ZONE, r"\1", regex=True)
        texts = texts.str.replace(r" ?(?:[+-]\d\d:?\d\d|Z|UTC)$", "", regex=True)
    if not (has_time := re.search("%[HIXc]", form)):
        texts = texts.str.replace(r"[ T,]+\d\d?:\d\d.*", "", regex=True)
        texts = texts.str.replace(_DOTTED_TIME, "", regex=True)
    try:
        pd.to_datetime(["?"], format=plain, errors="coerce")
        is_form = "%" in plain and bool(has_time or "%M" not in form)
    except (re.error, ValueError):
        is_form = False
    if not is_form:
        raise ValueError(f"{form!r} is no format of dates. Write it as in {_FORMS}.")
    return texts, {"format": plain}


def _in_any_form(given: pd.Series) -> tuple[pd.Series, dict[str, Any]]:
    """Return what pandas is to read, with nothing in it that it would have to guess."""
    # A column of years with one gap is read as floats, and written as "2018.0".
    texts = given.map(lambda text: unicodedata.normalize("NFKC", text)).astype(object)
    texts = texts.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    if texts.str.fullmatch(r"\d\d(?:0[1-9]|1[0-2])\d\d").all():
        problem = "can be a year and a month, or hold a day too"
        raise _ambiguity(given, 0, problem, ["%Y%m", "%y%m%d", "%d%m%y"])
    texts = (
        texts.str.replace(r"^(\d{4})(\d\d)$", r"\1-\2", regex=True)
        .str.replace(
            _DOTTED_TIME, lambda m: ":".join(filter(None, m.groups())), regex=True
        )
        .str.replace(_ZONE, r"\1", regex=True)
    )
    parts = texts.str.extract(_YEAR_LAST)
    is_settled = parts["first"].notna().to_numpy()
    if is_settled.any():
        is_day_first = _is_day_first(given[is_settled], parts[is_settled])
        month, day = ("second", "first") if is_day_first else ("first", "second")
        order = rf"\g<time>\g<{month}>/\g<{day}>/\g<last>"
        texts = texts.str.replace(_YEAR_LAST, order, regex=True)
    is_clear = is_settled | texts.str.contains(_CLEAR).to_numpy(bool)
    is_clear &= ~texts.str.fullmatch(r"\d{5}").to_numpy(bool)  # A serial number
    return texts.where(is_clear), {"format": "mixed"}


def _is_day_first(given: pd.Series, parts: pd.DataFrame) -> bool:
    """Tell the order of dates such as 24/01/2024, if one alone fits them all."""
    first, second, last = parts[["first", "second", "last"]].to_numpy(int).T
    is_short, place = (parts["last"].str.len() == 2).all(), (first != second).argmax()
    joint, year = parts["joint"].iloc[0], "%y" if is_short else "%Y"
    forms = [joint.join(order) for order in (["%d", "%m", year], ["%m", "%d", year])]
    # A column's years span less than its days do.
    if (
        is_short
        and first.max() <= pd.Timestamp.now().year % 100
        and second.max() <= 12
        and 1 <= last.min() <= last.max() <= 31
        and np.ptp(first) <= np.ptp(last)
    ):
        problem = "can start with its year, its day or its month"
        raise _ambiguity(
            given, place, problem, [joint.join(["%y", "%m", "%d"]), *forms]
        )
    if first.max() > 12 and second.max() > 12:
        raise _refusal(
            given,
            first.argmax(),
            f"The dates mix two orders: {given.iloc[first.argmax()]!r} starts with its "
            f"day, and {given.iloc[second.argmax()]!r} with its month. Correct them.",
        )
    if max(first.max(), second.max()) <= 12 and (first != second).any():
        problem = "can start with its day or with its month, and no other tells"
        raise _ambiguity(given, place, problem, forms)
    return bool(first.max() > 12)


def _ambiguity(
    given: pd.Series, place: int, problem: str, forms: list[str]
) -> ValueError:
    python = " or ".join(f"format={form!r}" for form in forms)
    command = " or ".join(f'--date-format "{form}"' for form in forms)
    return _refusal(
        given,
        place,
        f"The date {given.iloc[place]!r} {problem}.",
        python=f"Say which with pandas.to_datetime(..., exact=False): {python}.",
        command=f"Say which with {command}.",
    )


def _refusal(
    given: pd.Series, place: int, problem: str, python: str = "", command: str = ""
) -> ValueError:
    """Return an error that tells the command's user the column and the row too."""
    cell = f"In {given.name!r}, {given.index[place]}:"
    return ValueError(
        Advice(
            python=f"{problem} {python}".strip(),
            command=f"{cell} {problem} {command}".strip(),
        )
    )


def looks_like_date(value: Any) -> bool:
    """Tell whether a text spells a date, in some order."""
    if not isinstance(value, str) or len(value) > _LONGEST_DATE:
        return False
    if not re.search(r"\d\D+\d|\D.*\d{4}", value):
        return False
    with warnings.catch_warnings(action="ignore"):
        return pd.notna(pd.to_datetime(_ZONE.sub(r"\1", value), errors="coerce"))
