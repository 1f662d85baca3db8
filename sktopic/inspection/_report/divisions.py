"""The ways in which a report divides the documents: by groups, and over time."""

from typing import Any, NamedTuple

import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.columns import read_column, read_table
from sktopic.inspection._analysis.groups import group_codes, read_groups
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._report.periods import Periods, is_scale, is_time


class Divisions(NamedTuple):
    """Each table of groups is one of ``read_groups``."""

    #: Of each column alone.
    columns: list[pd.DataFrame]
    #: Of all columns together, if that gives further groups.
    combined: pd.DataFrame | None
    periods: Periods | None

    @property
    def tables(self) -> list[pd.DataFrame]:
        """All tables of groups, with the combinations last."""
        return self.columns if self.combined is None else [*self.columns, self.combined]


def read_divisions(
    analysis: Analysis, by: Any, dates: Any, freq: str | None, is_answered: Flags
) -> Divisions:
    """Read the arguments. Without ``dates``, a column of ``by`` can stand for them."""
    periods = None
    if dates is not None:
        dates = read_column(analysis, dates, "dates").array
        periods, freq = Periods(analysis, dates, freq, "dates", is_answered), None
    if by is None:
        return Divisions([], None, periods)

    combined, columns, most = read_groups(analysis, by, freq), [], 0
    for name, column in zip(combined, _split(analysis, by, combined), strict=True):
        own = freq if isinstance(combined[name].dtype, pd.PeriodDtype) else None
        values = read_groups(analysis, column, own).set_axis([name], axis=1)
        labels = values.iloc[:, 0]
        most = max(most, labels[labels.index.isin(combined.index)].nunique())
        is_axis = labels.index.is_unique and (is_time(labels) or is_scale(labels))
        if periods is None and is_axis:
            periods = Periods(analysis, column, own, "by", is_answered)
        else:
            columns.append(values)
    is_finer = combined.shape[1] > 1 and group_codes(combined).nunique() > most
    return Divisions(columns, combined if is_finer else None, periods)


def _split(analysis: Analysis, by: Any, combined: pd.DataFrame) -> list[Any]:
    """Return a ``by`` for each column, which keeps the rows that lack another."""
    if combined.shape[1] == 1:
        return [by]
    if isinstance(by, list | tuple):
        return [[column] for column in by]
    table = read_table(analysis, by, "by").set_axis(analysis.index)
    return [table[[name]] for name in table]
