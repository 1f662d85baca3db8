"""Read the column that ``--date`` names."""

import re
import warnings

import pandas as pd

from sktopic._cli.messages import tell
from sktopic._data.dates import read_dates

_TIMESTAMPS = {
    "seconds": {"unit": "s"},
    "milliseconds": {"unit": "ms"},
    "excel": {"unit": "D", "origin": "1899-12-30"},
}
_FORMS = (
    '--date-format "%d/%m/%Y" for 31/01/2024 or "%b-%y" for Jan-24; or for timestamps '
    "as seconds, milliseconds or excel"
)


def as_dates(column: pd.Series, form: str | None) -> pd.Series:
    """Return times. A cell such as "n/a" or "0000-00-00" is missing."""
    texts = column.str.strip()
    is_given = texts.str.contains("[1-9]").astype(bool)
    if not is_given.any():
        raise ValueError(
            f"The column {column.name!r} holds no dates. Name another one."
        )
    if len(others := texts[~is_given & (texts != "")]):
        warnings.warn(
            f"{len(others)} cells of {column.name!r}, such as {others.iloc[0][:30]!r}, "
            "hold no date. Those rows are left out of the changes over time.",
            stacklevel=1,
        )
    texts = texts[is_given]
    dates = _in_format(texts, form) if form else _in_any_format(texts)
    tell(f"The dates run from {dates.min():%d %b %Y} to {dates.max():%d %b %Y}.")
    return dates.reindex(column.index)


def _in_any_format(texts: pd.Series) -> pd.Series:
    try:
        return read_dates(texts)
    except ValueError as error:
        # The library's advice is to call pandas, with the formats that would fit.
        cause, *advice = re.split(" (?:Say which|Convert the column) with", str(error))
        forms = [
            f'--date-format "{f}"' for f in re.findall("'(%.+?)'", "".join(advice))
        ]
        rows = [
            row for row, text in texts.drop_duplicates().items() if repr(text) in cause
        ]
        remedy = (
            f" Say how the dates are written, as in {' or '.join(forms) or _FORMS}."
        )
        raise ValueError(
            f"In {texts.name!r}{f', {rows[0]}' if rows else ''}: {cause}"
            + (remedy if advice else "")
        ) from error


def _in_format(texts: pd.Series, form: str) -> pd.Series:
    if form in _TIMESTAMPS:
        numbers = pd.to_numeric(texts, errors="coerce")
        dates = pd.to_datetime(numbers, errors="coerce", **_TIMESTAMPS[form])
    else:
        has_time = re.search("%[HI]", form)
        days = (
            texts
            if has_time
            else texts.str.replace(r"[ T,]+\d\d?:\d\d.*", "", regex=True)
        )
        try:
            dates = pd.to_datetime(days, format=form, errors="coerce", utc=True)
        except (re.error, ValueError):
            dates = None
        if dates is None or "%" not in form or ("%M" in form and not has_time):
            raise ValueError(
                f"{form!r} is no format of dates. Write it as in {_FORMS}."
            )
    if len(wrong := texts[~dates.dt.year.between(1000, 3000)]):
        raise ValueError(
            f"In {texts.name!r}, {wrong.index[0]}: {wrong.iloc[0]!r} does not fit "
            f"--date-format {form}. Correct that cell, or the format."
        )
    return read_dates(dates)
