"""Read a rating, a score or a yes or no, as people have them in a column."""

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktopic._data.categories import tidy_labels
from sktopic._text.non_answers import is_non_answer
from sktopic._utils.doubts import doubt
from sktopic.inspection._analysis.columns import Rows, read_column
from sktopic.inspection._analysis.topics import Floats, shorten

_YES = "yes y yep true t ja wahr oui vrai sí si sì sim verdadero да 是 はい 예"
_NO = "no n nope false f nein falsch non faux nee não falso нет 否 いいえ 아니요"
_YES_OR_NO = "yes or no"
#: What each word counts, and in which unit. The mean of the last three is the NPS.
_WORDS = {
    **dict.fromkeys(_YES.split(), (1.0, _YES_OR_NO)),
    **dict.fromkeys(_NO.split(), (0.0, _YES_OR_NO)),
    **dict.fromkeys(["promoter", "promoters"], (100.0, "NPS")),
    **dict.fromkeys(["passive", "passives"], (0.0, "NPS")),
    **dict.fromkeys(["detractor", "detractors"], (-100.0, "NPS")),
}
_STARS = re.compile(r"[★⭐]*☆*")
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d+)*|\.\d+)"
#: One number among words, as in "4 stars", "4.0 out of 5" or "Very likely (10)".
_SCORE = re.compile(
    rf"(?P<head>\D*?)(?P<number>{_NUMBER})"
    rf"(?:\D*?(?:/|\b(?:of|von|sur|de|su|van)\b)\s*(?P<top>\d+)(?:[.,]0)?)?\D*"
)
_UNIT = re.compile(r"[%$€£¥₹]|(?<![a-z])(?:sec|min|hour|day|week|month|year)")
#: "B2" is a code, and "2k" is not 2.
_NO_SCORE = re.compile(r"[a-z]-?\d|\d ?[km]\b")
#: One comma that cannot part thousands makes all of its column's decimal ones.
_DECIMAL_COMMA = re.compile(r"\d,(?!\d{3}\b)\d|(?<!\d)0,\d|\d{4},\d")
#: Names of outcomes that one wants less of.
_UNWANTED = re.compile(
    r"(?<![a-z])(?:churn|cancel|complain|refund|escalat|unsubscri|attrition|detractor"
    r"|dissatisf|reopen|defect|lapsed)"
)
_DENIED = re.compile(r"(?<![a-z])(?:no|not|non|never|until|before|to)[\W_]")
#: Surveys write these for "don't know", on scales that end at 10.
_MISSING_CODES = -999, -99, -98, -9, -8, -1, 77, 88, 97, 98, 99, 998, 999


class Outcome(NamedTuple):
    """What came of each document."""

    #: NaN where it is blank.
    values: Floats
    name: str | None
    #: Whether it is a yes or no, whose mean is a share.
    is_share: bool
    higher_is_better: bool


def read_outcome(analysis: Rows, outcome: Any) -> Outcome:
    """Read one outcome for each document, given as such or as a column of ``X``."""
    column = read_column(analysis, outcome, "outcome")
    return parse_outcome(column.set_axis(analysis.index))


def parse_outcome(column: pd.Series) -> Outcome:
    """Read a column. An error names the first bad row by its label."""
    name = column.name if isinstance(column.name, str) else None
    title = "The outcome" if name is None else f"The outcome {name!r}"
    if column.dtype.kind in "biuf":
        values = column.to_numpy(float, na_value=np.nan)
    else:
        values = _from_labels(tidy_labels(column), title)
    if np.isinf(values).any():
        row = column.index[np.isinf(values)].tolist()[0]
        raise ValueError(f"{title} is infinite in row {row!r}. Leave that cell blank.")
    different = np.unique(values[~np.isnan(values)])
    if len(different) < 2:
        fault = "the same" if len(different) else "blank"
        raise ValueError(
            f"{title} is {fault} in every row, so no theme can go with it. Choose a "
            "column that varies, such as a rating."
        )
    _warn_of_missing_codes(values, different, title)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name or "").casefold()
    is_unwanted = _UNWANTED.search(words) and not _DENIED.search(words)
    return Outcome(values, name, different.tolist() == [0, 1], not is_unwanted)


def _from_labels(column: pd.Series, title: str) -> Floats:
    """Return the numbers that the cells spell, or else the ranks of ordered ones."""
    cells = [c if pd.api.types.is_hashable(c) else tuple(c) for c in column]
    codes, labels = pd.factorize(pd.Series(cells, dtype=object))
    comma = "." if any(_DECIMAL_COMMA.search(str(label)) for label in labels) else ""
    readings = {label: own for label in labels if (own := _read_cell(label, comma))}
    if unread := [n for n, label in enumerate(labels) if label not in readings]:
        if getattr(column.dtype, "ordered", False):
            ranked = pd.Index([c for c in column.cat.categories if not _is_blank(c)])
            ranks = ranked.get_indexer(cells) + 1
            return np.where(ranks > 0, ranks, np.nan)
        raise ValueError(
            f"{title} is {_show(labels[unread[0]])} in row "
            f"{column.index[codes == unread[0]].tolist()[0]!r}, which is no rating. "
            "Give each row a number, such as 4, '4 stars' or '5 - Very good', a yes or "
            "no, or a blank."
        )
    _check_one_scale(readings, title)
    return np.array([number for number, _ in readings.values()] + [np.nan])[codes]


def _check_one_scale(readings: dict[Any, tuple[float, str]], title: str) -> None:
    units = {unit: label for label, (_, unit) in readings.items() if unit}
    # A bare number fits any scale, but not words that stand for other numbers.
    if _YES_OR_NO in units or "NPS" in units:
        fitting = (0, 1) if _YES_OR_NO in units else ()
        for label, (number, unit) in readings.items():
            if not (unit or np.isnan(number) or number in fitting):
                units[unit] = label
    if len(units) > 1:
        one, other, *_ = map(_show, units.values())
        raise ValueError(
            f"{title} mixes scales, as in {one} and {other}. Put all rows on one."
        )


def _show(cell: Any) -> str:
    return repr(shorten(str(cell), 30))


def _read_cell(cell: Any, comma: str) -> tuple[float, str] | None:
    """Return a cell's number and its unit, if it shows one. A blank is NaN."""
    if isinstance(cell, Real | Decimal | np.bool_):
        return float(cell), ""
    if not isinstance(cell, str):
        return None
    if _is_blank(cell):
        return np.nan, ""
    text = _plain(cell)
    if text in _WORDS:
        return _WORDS[text]
    if _STARS.fullmatch(stars := text.replace(" ", "")):
        return len(stars.rstrip("☆")), ""
    with suppress(ValueError):
        return float(text), ""
    if _NO_SCORE.search(text) or not (match := _SCORE.fullmatch(text)):
        return None
    number, sign = match["number"], -1 if match["head"].startswith("-") else 1
    number = number.replace(",", comma)
    with suppress(ValueError):
        return sign * float(number), match["top"] or "".join(_UNIT.findall(text))
    return None


def _is_blank(cell: Any) -> bool:
    if not isinstance(cell, str) or (text := _plain(cell)) in _WORDS:
        return False
    return is_non_answer(text) or text in {"unknown", "unrated", "not rated", "missing"}


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    return text.replace("\u2212", "-").replace("\ufe0f", "").rstrip(".!")


def _warn_of_missing_codes(values: Floats, different: Floats, title: str) -> None:
    is_code = np.isin(different, _MISSING_CODES)
    scale, codes = different[~is_code], different[is_code]
    if len(codes) and len(scale) > 2 and scale[0] >= 0 and scale[-1] <= 10:
        doubt(
            f"{title} runs from {scale[0]:g} to {scale[-1]:g}, but is {codes[0]:g} in "
            f"{np.sum(values == codes[0]):,} rows, which count as such. Leave them "
            "blank if that stands for no answer.",
            stacklevel=5,
        )
