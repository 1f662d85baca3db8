"""Read a column of sampling weights, with decimal points or decimal commas."""

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.columns import check_weights
from sktopic.inspection._analysis.topics import Floats


def as_weights(column: pd.Series) -> Floats:
    """Return the numbers, or refuse the first row that has none, or a negative one."""
    cells = column.str.normalize("NFKC").str.strip().str.replace("\u2212", "-")
    readings = _numbers(cells, ".", ","), _numbers(cells, ",", ".")
    likelier, other = sorted(readings, key=_oddness)
    numbers = likelier.fillna(other)
    weights = cells.astype(object).where(numbers.isna(), numbers)
    # The header is row 1.
    return check_weights(weights.set_axis(range(2, len(column) + 2)))


def _numbers(cells: pd.Series, decimal: str, thousands: str) -> pd.Series:
    """Return the cells as numbers with these two marks, and NaN where they are none."""
    gap = f"[{thousands} '\u2019]"
    whole = rf"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+|[0-9]*"
    fits = cells.str.fullmatch(rf"[+-]?(?:{whole})(?:[{decimal}][0-9]*)?(?:[eE].+)?")
    plain = cells.str.replace(gap, "", regex=True).str.replace(decimal, ".")
    numbers = pd.to_numeric(plain.where(fits), errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def _oddness(weights: pd.Series) -> tuple[int, float, float]:
    """Rank the readings: "1,250" is a thousand beside 980, and about one beside 1."""
    logs = np.log(weights[weights > 0])
    return int(weights.isna().sum()), round(logs.std(ddof=0), 6), logs.mean()
