"""Split the text of a CSV or TSV file into rows."""

import csv
import re
import warnings
from collections import Counter
from io import StringIO
from itertools import count, islice
from typing import Any

from sktopic._cli.header import Rows

_SEPARATORS = ",;\t|"
#: How many rows decide the separator, and the share of them that must agree.
_SAMPLE, _AGREEMENT = 200, 0.8
_LONGEST_CELL = 2**31 - 1
#: If stray quotation marks join a larger share of the rows, the file is refused.
_TOLERATED = 0.001
#: So many lines of one cell do not each look like a row by chance.
_MANY_LINES = 4


def split_rows(
    text: str, separator: str | None, skip_rows: int | None, *, plain_quotes: bool
) -> Rows:
    """Return the rows. Without a ``separator``, take the one that they agree on."""
    csv.field_size_limit(_LONGEST_CELL)
    quoting: Any = csv.QUOTE_NONE if plain_quotes else csv.QUOTE_MINIMAL
    if declared := re.match(r"sep=(.)\n", text):  # A first line for Excel
        text, separator = text[declared.end() :], separator or declared[1]
    lines = StringIO(text).readlines()

    def reader(separator: str, *, strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=separator, quoting=quoting, strict=strict)

    def regularity(separator: str) -> tuple[float, int]:
        rows = filter(None, islice(reader(separator), skip_rows, None))
        return _regularity([len(row) for row in islice(rows, _SAMPLE)])

    separator = separator or max(_SEPARATORS, key=regularity)
    _check_quotes(reader(separator, strict=True), lines, separator)
    return list(reader(separator))


def _regularity(widths: list[int]) -> tuple[float, int]:
    """Score a separator by the numbers of cells into which it cuts the first rows."""
    cut = Counter(width for width in widths if width > 1)
    ((usual, n_rows),) = cut.most_common(1) or [(1, 0)]
    if n_rows and (n_rows >= _AGREEMENT * len(widths) or widths[0] > 1):
        return n_rows / len(widths), usual
    # This is a single column, which the separator must leave whole.
    return 0, -cut.total()


def _check_quotes(strict_reader: Any, lines: list[str], separator: str) -> None:
    """Report stray quotation marks, each of which joins rows until the next one."""
    strays, n_joined = [], 0
    for number in count(1):
        start = strict_reader.line_num
        try:
            width = len(next(strict_reader))
        except StopIteration:
            break
        except csv.Error:
            width = None
        own = lines[start : strict_reader.line_num]
        # Two stray marks can also pair up, around lines that are rows in all else.
        if width is None or (
            len(own) >= _MANY_LINES
            and all(line.count(separator) + 1 == width > 1 for line in own)
        ):
            strays.append(number)
            n_joined += len(own) - 1
    if not strays:
        return
    more = f", as do {len(strays) - 1} more" if strays[1:] else ""
    effect = f"{n_joined} later lines run into it" if n_joined else "that mark is lost"
    message = (
        f"Row {strays[0]} has a quotation mark that encloses no cell{more}, so "
        f"{effect}. Correct it, or pass --plain-quotes if the file's quotation marks "
        "are all part of the text."
    )
    if n_joined > _TOLERATED * number:
        raise ValueError(message)
    warnings.warn(message, stacklevel=1)
