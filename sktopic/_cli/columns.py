"""Find the columns that the options name, and read their texts, groups and dates."""

import re
import warnings
from collections.abc import Callable
from typing import Any

import pandas as pd

from sktopic._data.categories import tidy_label, tidy_labels
from sktopic._data.dates import read_dates
from sktopic._text.cutting import count_words

#: The column of texts is obvious if it has this many times the words of any other.
_LEAD = 3
_SAMPLE, _MOST_LISTED = 2000, 40
_TIMESTAMPS = {
    "seconds": {"unit": "s"},
    "milliseconds": {"unit": "ms"},
    "excel": {"unit": "D", "origin": "1899-12-30"},
}


def find_column(table: pd.DataFrame, name: str, option: str) -> pd.Series:
    """Return the column of this name, or else one that differs by case or spaces."""
    forms: list[Callable[[str], Any]] = [
        str,
        lambda n: (tidy_label(n) or "").casefold(),
    ]
    for form in forms:
        places = [n for n, column in enumerate(table) if form(column) == form(name)]
        if len(places) == 1:
            return table.iloc[:, places[0]]
    if places:
        raise ValueError(
            f"{len(places)} columns are called {name!r}. Rename all but one."
        )
    raise ValueError(
        f"There is no column {name!r}. Pass {option} with one of these: "
        f"{_listed(table.columns)}. If the header is further down, pass --skip-rows."
    )


def obvious_texts(table: pd.DataFrame) -> pd.Series:
    """Return the one column that holds prose, or ask which is meant."""
    if table.shape[1] == 1:
        return table.iloc[:, 0]
    sample = table.sample(min(len(table), _SAMPLE), random_state=0)
    amounts = pd.Series([_prose_in(column) for _, column in sample.items()])
    rivals = amounts.index[_LEAD * amounts >= amounts.max()]
    if len(rivals) > 1:
        raise ValueError(
            "No one column clearly holds the texts. Pass --text with one of these: "
            f"{_listed(table.columns[rivals])}."
        )
    return table.iloc[:, rivals[0]]


def as_groups(column: pd.Series) -> pd.Series:
    """Return labels, with numbers in their natural order and blanks as missing."""
    column = tidy_labels(column)
    labels = pd.Series(column.dropna().unique())
    if labels.empty:
        raise ValueError(f"The column {column.name!r} is empty. Name another one.")
    numbers = pd.to_numeric(labels, errors="coerce")
    order = (numbers if numbers.notna().all() else labels.str.casefold()).argsort()
    return column.astype(pd.CategoricalDtype(labels[order]))


def as_sources(column: pd.Series) -> pd.Series:
    """Return a number for each source. A blank cell is a source of its own."""
    codes = as_groups(column).cat.codes.astype(int)
    return codes.where(codes >= 0, -1 - (codes < 0).cumsum())


def as_dates(column: pd.Series, form: str | None) -> pd.Series:
    """Return times. A cell without a digit, such as "n/a", is missing."""
    texts = column.str.strip()
    has_digit = texts.str.contains(r"\d").astype(bool)
    if not has_digit.any():
        raise ValueError(
            f"The column {column.name!r} holds no dates. Name another one."
        )
    if len(words := texts[~has_digit & (texts != "")]):
        warnings.warn(
            f"{len(words)} cells of {column.name!r}, such as {words.iloc[0][:30]!r}, "
            "hold no date. Those rows are left out of the changes over time.",
            stacklevel=1,
        )
    texts = texts[has_digit]
    try:
        dates = read_dates(_in_format(texts, form) if form else texts)
    except ValueError as error:
        if form:
            raise
        raise ValueError(f"In {column.name!r}: {_with_option(str(error))}") from error
    return dates.reindex(column.index)


def _in_format(texts: pd.Series, form: str) -> pd.Series:
    if form in _TIMESTAMPS:
        numbers = pd.to_numeric(texts, errors="coerce")
        dates = pd.to_datetime(numbers, errors="coerce", **_TIMESTAMPS[form])
    else:
        dates = pd.to_datetime(texts, format=form, exact=False, errors="coerce")
    if (is_wrong := ~dates.dt.year.between(1000, 3000)).any():
        raise ValueError(
            f"{texts[is_wrong].iloc[0]!r} in {texts.name!r} does not fit --date-format "
            f"{form}. Correct that cell, or the format."
        )
    return dates


def _with_option(message: str) -> str:
    """Replace the advice to call pandas by the option that does so."""
    cause, *advice = re.split(r" (?:Say which|Convert the column) with pandas", message)
    if not advice:
        return message
    forms = re.findall(r"'(%[^']+)'", advice[0]) or ["%d.%m.%Y", *_TIMESTAMPS]
    listed = " or ".join(f'--date-format "{form}"' for form in forms)
    return f"{cause} Say how the dates are written, as in {listed}."


def _prose_in(column: pd.Series) -> int:
    """Count the words after each different cell's first. Labels and codes have few."""
    cells = (re.sub(r"\d+", "", cell[:5000]) for cell in column.unique())
    return sum(max(count_words(cell) - 1, 0) for cell in set(cells))


def _listed(names: pd.Index) -> str:
    shown = ", ".join(repr(name[:80]) for name in names[:_MOST_LISTED])
    return shown + (", ..." if len(names) > _MOST_LISTED else "")
