"""Turn a formula and a table into the design matrix of a regression."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from sktopic._data.categories import tidy_labels, warn_of_numbers_in_text
from sktopic._data.dates import DATE_KINDS, looks_like_date, read_dates
from sktopic._utils.extras import import_extra
from sktopic.inspection._analysis.boxes import read_boxes
from sktopic.inspection._analysis.topics import Floats

_MOST_LEVELS = 200
#: A text column of more different dates than this is time, and not a few occasions.
_MOST_DATED_LEVELS = 5
_SPLINE = re.compile(r"\b(?:s|bs|cr|cc|te)\(")
_STRING = r"""(["'])(.*?)\1"""
_VARIABLE = re.compile(r"(?<![\w.])\w++(?!\s*\(|\s*=[^=])")


@dataclass(frozen=True, eq=False)
class Design:
    """A design matrix of full rank, and how to make further rows of it."""

    #: The columns that the formula uses, without incomplete rows. Dates are years.
    data: pd.DataFrame
    matrix: Floats
    info: Any

    @classmethod
    def of(cls, formula: str, data: pd.DataFrame) -> Self:
        """Evaluate the right-hand side of a formula on the complete rows of a table."""
        patsy = import_extra("patsy", "stats")
        left, formula = re.split(r"^(?:([^(]*)~)?", formula, maxsplit=1)[1:]
        if (left or "").strip():
            raise ValueError(
                "The outcomes are the topics' shares, so the formula has no left-hand "
                f"side. Pass {formula.strip()!r}."
            )
        used = data[[name for name in data.columns if name in _variables(formula)]]
        used = pd.DataFrame({n: tidy_labels(v) for n, v in used.items()}).dropna()
        ticks = {
            name: _as_ticks(patsy, boxes, used.index)
            for name, values in used.items()
            if _is_plain(name, formula) and (boxes := read_boxes(values)) is not None
        }
        used = pd.DataFrame(
            {
                n: ticks[n].data if n in ticks else _as_variable(v)
                for n, v in used.items()
            }
        )
        if len(used.columns) and not len(used):
            raise ValueError(
                f"No assigned document has all of {used.columns.tolist()}. Fill in the "
                "missing values, or leave the empty column out of the formula."
            )
        scope = patsy.EvalEnvironment([{"np": np, "s": _smooth(patsy)}])
        try:
            matrix = patsy.dmatrix(
                formula, dict(used) | ticks if ticks else used, scope, NA_action="raise"
            )
        except patsy.PatsyError as error:
            raise ValueError(
                f"Cannot evaluate the formula {formula!r}: {error.message}. Use the "
                f"columns of data, which begin {data.columns[:10].tolist()}. Write "
                'one with spaces or signs as Q("my column"). Dates count as years, so '
                "make a month or a period a column of its own."
            ) from error
        design = cls(used, np.asarray(matrix), matrix.design_info)
        design._check(formula)
        return design

    @property
    def families(self) -> list[str]:
        """The term of the formula that each column belongs to."""
        slices = self.info.term_name_slices.items()
        return [name for name, own in slices for _ in range(own.start, own.stop)]

    @property
    def numeric(self) -> list[str]:
        """The columns of numbers, those under a spline first."""
        factors = self.info.factor_infos.values()
        codes = [info.factor.code for info in factors if info.type == "numerical"]
        used, smooth = (
            _variables(" ".join(codes)),
            _variables(" ".join(filter(is_spline, codes))),
        )
        is_number = pd.api.types.is_any_real_numeric_dtype
        names = [
            n for n, values in self.data.items() if n in used and is_number(values)
        ]
        return sorted(names, key=lambda name: name not in smooth)

    def check_rows_stand_alone(self) -> None:
        """Refuse a formula whose rows depend on each other, as new rows would too."""
        for row in (0, len(self.data) // 2, len(self.data) - 1):
            with suppress(ValueError), np.errstate(all="ignore"):
                if np.allclose(self.mean_row(self.data.iloc[[row]]), self.matrix[row]):
                    continue
            raise ValueError(
                "A curve cannot be drawn for a formula that summarises a column, as "
                "year.mean() does. Use center(year), standardize(year) or a number."
            )

    def mean_row(self, data: pd.DataFrame, weights: Floats | None = None) -> Floats:
        """Return the mean of the design's rows for these values."""
        patsy = import_extra("patsy", "stats")
        (rows,) = patsy.build_design_matrices(
            [self.info], data, patsy.NAAction(NA_types=[])
        )
        return np.average(np.asarray(rows), axis=0, weights=weights)

    def _check(self, formula: str) -> None:
        n_rows, n_columns = self.matrix.shape
        if set(self.families) <= {"Intercept"}:
            raise ValueError(
                f"The formula {formula!r} has no term that varies. Name a column of "
                "data that has two values or more among the assigned documents."
            )
        if not np.isfinite(self.matrix).all():
            raise ValueError(
                f"The formula {formula!r} gives infinite values. Drop those rows, or "
                "use np.log1p in place of np.log."
            )
        if n_rows <= n_columns:
            raise ValueError(
                f"The formula has {n_columns} coefficients, for {n_rows} assigned "
                "documents. Use fewer terms, and convert columns of numbers or dates "
                "that were read as text, since each of their values is a category."
            )
        # What is left of each column once the earlier ones have explained it.
        left = np.abs(np.diagonal(np.linalg.qr(self.matrix, mode="r")))
        is_repeat = left <= 1e-10 * np.linalg.norm(self.matrix, axis=0)
        if is_repeat.any():
            column = self.info.column_names[is_repeat.argmax()]
            raise ValueError(
                f"{column} is constant or follows from the terms before it, so its "
                "effect cannot be told from theirs. Leave a term out, or lower a "
                "spline's df. Speakers within parties belong in groups=, and cr() "
                "needs constraints='center'."
            )


def _variables(formula: str) -> set[str]:
    """Return the names that a formula uses, without those of functions and options."""
    quoted = {name for _, name in re.findall(rf"\bQ\(\s*{_STRING}", formula)}
    return quoted | set(_VARIABLE.findall(re.sub(_STRING, "", formula)))


def is_spline(term: str) -> bool:
    """Tell a term whose coefficients mean something only together, as a curve."""
    return bool(_SPLINE.search(term))


def _is_plain(name: str, formula: str) -> bool:
    """Tell whether a formula uses a column only as it is, and in no function."""
    formula = re.sub(rf"""\bQ\(\s*(["']){re.escape(name)}\1\s*\)""", "_own_", formula)
    formula = re.sub(rf"(?<![\w.]){re.escape(name)}\b", "_own_", formula)
    return not re.search(r"\w\([^)]*_own_|_own_\s*[.\[]", formula)


def _as_ticks(patsy: Any, boxes: pd.Series, index: pd.Index) -> Any:
    """Return the combinations as patsy's categories, coded by a column for each box."""
    table = (
        pd.get_dummies(boxes).groupby(level=0).any().reindex(index, fill_value=False)
    )
    rows, codes = np.unique(table, axis=0, return_inverse=True)
    labels = pd.Index([", ".join(map(str, table.columns[row])) for row in rows])
    # If all tick equally many, the first box follows from the rest, as a category does.
    first = int(not np.ptp(rows.sum(axis=1)))
    suffixes = [f"[{'T.' * first}{box}]" for box in table.columns[first:]]
    coding = patsy.ContrastMatrix(rows[:, first:].astype(float), suffixes)
    values = pd.Series(pd.Categorical.from_codes(codes.ravel(), labels), index)
    return patsy.builtins.C(values, coding)


def _as_variable(values: pd.Series) -> pd.Series:
    """Return numbers as numpy has them, dates as years, and all else as categories."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.start_time
    kind = pd.api.types.infer_dtype(values)
    is_spelled = kind == "string" and all(map(looks_like_date, values.unique()[:20]))
    if kind in DATE_KINDS or (is_spelled and values.nunique() > _MOST_DATED_LEVELS):
        days = (read_dates(values) - pd.Timestamp("2000")) / pd.Timedelta(days=1)
        return 2000 + days / 365.2425
    if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return values.astype(np.int64 if kind == "integer" else float)
    if kind == "boolean":
        return values.astype(bool)
    if values.nunique() > _MOST_LEVELS:
        raise ValueError(
            f"The column {values.name!r} has {values.nunique()} categories, "
            f"and a term can have {_MOST_LEVELS}. Convert numbers with "
            "pandas.to_numeric and dates with pandas.to_datetime, and pass speakers or "
            "respondents as groups=."
        )
    warn_of_numbers_in_text(values)
    return values.astype("category").cat.remove_unused_categories()


def _smooth(patsy: Any) -> Any:
    """Return ``s``: a cubic B-spline, as in R's stm, with a default for its ``df``."""

    class Smooth(patsy.splines.BS):
        def memorize_chunk(self, x: Any, df: int = 5) -> None:
            super().memorize_chunk(x, df=df)

        def transform(self, x: Any, df: int = 5) -> Any:
            return super().transform(x, df=df)

    return patsy.stateful_transform(Smooth)
