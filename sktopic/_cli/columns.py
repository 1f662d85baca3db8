"""Find the columns that the options name, and read their texts, groups and dates."""

import re
import unicodedata
import warnings

import pandas as pd

from sktopic._cli.files.cells import ALIASES, MISSING, Merged, listed
from sktopic._cli.messages import tell
from sktopic._data.categories import tidy_label, tidy_labels
from sktopic._data.dates import read_dates
from sktopic._text.cutting import count_words
from sktopic._utils.doubts import doubt
from sktopic.inspection._analysis.boxes import read_boxes
from sktopic.inspection._analysis.outcomes import parse_outcome

#: The column of texts is obvious if it has this many times the words of any other.
_LEAD = 3
_SAMPLE, _MOST_LISTED, _BOXES_LISTED = 2000, 40, 8
#: A name of more characters, such as a survey's question, can be given in part.
_LONG_NAME = 40
#: Cells of so many words are prose, even if they repeat.
_SENTENCE = 5
#: What may be one box in a cell: words, and whatever but a separator is between them.
_PIECE = re.compile(r'\w(?:[^,;|"\uff0c\uff1b\u3001]*[\w.\u3002])?')


def find_column(table: pd.DataFrame, name: str, option: str) -> pd.Series:
    """Return the column of this name, or else the one that comes closest.

    That one may differ by case or spaces, have the name in another row of the header
    or as its label, or have a long name of which this is a part.
    """
    wanted, aliases = _plain(name), table.attrs.get(ALIASES) or [[]] * table.shape[1]
    names = [
        list(map(_plain, [column, *others]))
        for column, others in zip(table, aliases, strict=True)
    ]
    places = (
        [n for n, column in enumerate(table) if column == name]
        or [n for n, own in enumerate(names) if own[0] == wanted]
        or [n for n, own in enumerate(names) if wanted in own]
        or [
            n
            for n, own in enumerate(names)
            if any(wanted in one and len(one) > _LONG_NAME for one in own)
        ]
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


def as_texts(column: pd.Series) -> pd.Series:
    """Return each text once, though its cell is merged, and none for a missing one."""
    is_none = [isinstance(c, Merged) or bool(MISSING.fullmatch(c)) for c in column]
    return column.mask(is_none, "")


def as_groups(column: pd.Series) -> pd.Series:
    """Return labels in their natural order, or lists of boxes. Blanks are missing."""
    labels = _labels(column)
    # A box is told by its recurring in other cells, so it needs one spelling first.
    usual = _usual_spellings(labels.str.findall(_PIECE).explode())
    spell = usual.to_dict()
    boxes = read_boxes(labels.str.replace(_PIECE, lambda m: spell[m[0]], regex=True))
    if boxes is None:
        usual = _usual_spellings(labels)
    if len(others := usual[usual != usual.index]):
        warnings.warn(
            f"In {column.name!r}, labels that differ only by case or form are one "
            f"group, as {others.index[0]!r} and {others.iloc[0]!r} are.",
            stacklevel=1,
        )
    if n_missing := labels.isna().sum():
        markers = sorted({cell.strip() for cell in column[labels.isna()]} - {""})
        warnings.warn(
            f"{column.name!r} is {' or '.join(['empty', *markers])} in {n_missing:,} "
            "rows, which are in no group.",
            stacklevel=1,
        )
    if boxes is not None:
        tell(
            f"{column.name!r} is read as ticked boxes, and a row is in the group of "
            f"each: {listed(map(repr, boxes.cat.categories), _BOXES_LISTED)}."
        )
        return boxes.astype(object).groupby(level=0).agg(list).reindex(column.index)
    groups = pd.Series(usual.unique())
    numbers = pd.to_numeric(groups, errors="coerce")
    order = (numbers if numbers.notna().all() else groups.str.casefold()).argsort()
    return labels.map(usual).astype(pd.CategoricalDtype(groups[order]))


def as_sources(column: pd.Series) -> pd.Series:
    """Return a number for each source. A blank cell is a source of its own."""
    codes = pd.Series(pd.factorize(_labels(column))[0], column.index)
    return codes.where(codes >= 0, -1 - (codes < 0).cumsum())


def as_dates(column: pd.Series, form: str | None) -> pd.Series:
    """Return times. A cell such as "n/a" or "0000-00-00" is missing."""
    texts = column.str.strip()
    is_given = texts.str.contains("[1-9\uff11-\uff19]").astype(bool)
    if not is_given.any():
        raise ValueError(
            f"The column {column.name!r} holds no dates. Name another one."
        )
    if len(others := texts[~is_given & (texts != "")]):
        doubt(
            f"{len(others)} cells of {column.name!r}, such as {others.iloc[0][:30]!r}, "
            "hold no date. Those rows are left out of the changes over time.",
            stacklevel=1,
            shared=f"The changes over time leave out {len(others)} of the rows, whose "
            "dates cannot be read.",
        )
    return read_dates(texts[is_given], form).reindex(column.index)


def as_outcome(column: pd.Series) -> pd.Series:
    """Return the ratings as numbers, or refuse the first row that has none."""
    # The header is row 1.
    cells = column.mask(column.map(MISSING.fullmatch).notna(), "").set_axis(
        range(2, len(column) + 2)
    )
    return pd.Series(parse_outcome(cells).values, column.index, name=column.name)


def _usual_spellings(labels: pd.Series) -> pd.Series:
    """Map each label to the commonest of those that differ only by case or form."""
    spellings = labels.value_counts().index.to_series()
    return spellings.groupby(spellings.map(_label_key)).transform("first")


def _label_key(label: str) -> str:
    """Return what "North", "NORTH." and the full-width form share, or "1" and "1.0"."""
    key = unicodedata.normalize("NFKC", label).casefold()
    return re.sub(r"^(\d+)\.0$|(?<=\w)[.\u3002]$", r"\1", key)


def _labels(column: pd.Series) -> pd.Series:
    labels = tidy_labels(column)
    found = set(labels.dropna())
    markers = set(filter(MISSING.fullmatch, found))
    # Among codes such as EU and APAC, NA is North America or Namibia.
    codes = [label for label in found - markers if re.fullmatch("[A-Z]{2,5}", label)]
    if 2 * len({*codes} - {"YES", "NO", "TRUE", "FALSE", "MALE"}) > len(
        found - markers
    ):
        markers.discard("NA")
    labels = labels.mask(labels.isin(markers))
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
    return listed((repr(name[:300]) for name in names), _MOST_LISTED)
