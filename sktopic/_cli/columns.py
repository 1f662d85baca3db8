"""Find the columns that the options name, and read their texts and groups."""

import re
import warnings

import pandas as pd

from sktopic._data.categories import tidy_label, tidy_labels
from sktopic._text.cutting import count_words

#: The column of texts is obvious if it has this many times the words of any other.
_LEAD = 3
_SAMPLE, _MOST_LISTED = 2000, 40
#: A name of more characters, such as a survey's question, can be given in part.
_LONG_NAME = 40
#: Cells of so many words are prose, even if they repeat.
_SENTENCE = 5


def find_column(table: pd.DataFrame, name: str, option: str) -> pd.Series:
    """Return the column of this name, or else one that differs by case or spaces."""
    wanted, names = _plain(name), list(map(_plain, table.columns))
    places = (
        [n for n, column in enumerate(table) if column == name]
        or [n for n, own in enumerate(names) if own == wanted]
        or [n for n, own in enumerate(names) if wanted in own and len(own) > _LONG_NAME]
    )
    if len(places) == 1:
        return table.iloc[:, places[0]]
    if places:
        raise ValueError(
            f"{name!r} fits {len(places)} columns: {_listed(table.columns[places])}. "
            "Give more of the name, or rename one."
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
    # Beside answers of one word, a column of product names would win.
    words = sample.iloc[:, amounts.argmax()].str[:200].map(count_words)
    if amounts.max() < (words > 0).sum() and words.mean() < _SENTENCE:
        rivals = amounts.index
    if len(rivals) > 1:
        raise ValueError(
            "No one column clearly holds the texts. Pass --text with one of these: "
            f"{_listed(table.columns[rivals])}."
        )
    return table.iloc[:, rivals[0]]


def is_sentence(name: str) -> bool:
    """Tell whether a column's name reads like a document, and not like a question."""
    return count_words(name) > _SENTENCE and not re.search("[?:]|(?i:please)", name)


def as_groups(column: pd.Series) -> pd.Series:
    """Return labels, with numbers in their natural order and blanks as missing."""
    column = _labels(column)
    spellings = column.value_counts().index.to_series()
    usual = spellings.groupby(spellings.str.casefold()).transform("first")
    if len(others := usual[usual != spellings]):
        warnings.warn(
            f"In {column.name!r}, labels that differ only by case are one group, as "
            f"{others.index[0]!r} and {others.iloc[0]!r} are.",
            stacklevel=1,
        )
    if n_missing := column.isna().sum():
        warnings.warn(
            f"{column.name!r} is empty in {n_missing:,} rows, which are in no group.",
            stacklevel=1,
        )
    column, labels = column.map(usual), pd.Series(usual.unique())
    numbers = pd.to_numeric(labels, errors="coerce")
    order = (numbers if numbers.notna().all() else labels.str.casefold()).argsort()
    return column.astype(pd.CategoricalDtype(labels[order]))


def as_sources(column: pd.Series) -> pd.Series:
    """Return a number for each source. A blank cell is a source of its own."""
    codes = pd.Series(pd.factorize(_labels(column))[0], column.index)
    return codes.where(codes >= 0, -1 - (codes < 0).cumsum())


def _labels(column: pd.Series) -> pd.Series:
    labels = tidy_labels(column)
    if labels.isna().all():
        raise ValueError(f"The column {column.name!r} is empty. Name another one.")
    return labels


def _plain(name: str) -> str:
    return str(tidy_label(name) or "").casefold()


def _prose_in(column: pd.Series) -> int:
    """Count the words after each different cell's first. Labels and codes have few."""
    cells = (re.sub(r"\b\d+\b", "", cell[:5000]) for cell in column.unique())
    return sum(max(count_words(cell) - 1, 0) for cell in set(cells))


def _listed(names: pd.Index) -> str:
    shown = ", ".join(repr(name[:300]) for name in names[:_MOST_LISTED])
    return shown + (", ..." if len(names) > _MOST_LISTED else "")
