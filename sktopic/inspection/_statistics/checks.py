"""Shares of codes, corrected by a random sample that a person has checked."""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.categories import tidy_label
from sktopic.inspection._analysis.columns import BareRows, read_column, read_weights
from sktopic.inspection._analysis.groups import group_codes, group_labels, read_groups
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._statistics.intervals import korn_graubard, mid_p

_CONFIDENCE = 0.95


def checked_counts(
    predicted: Any, checked: Any, *, by: Any = None, weights: Any = None
) -> pd.DataFrame:
    """Correct the shares of predicted codes with a sample that a person has checked.

    The checks tell how often each code is given wrongly, and how often it is missed.
    The 95% intervals hold both that error of coding and the chance in who answered.
    This is prediction-powered inference (Angelopoulos et al. 2023), with exact
    intervals of the two rates, so it holds for rare codes and without any error too.

    Draw the checked rows at random, and never from those that the model learned from.
    The person should not see the predictions.

    Parameters
    ----------
    predicted : array-like of shape (n_documents,)
        The model's code for each document, or a list of its codes. None is no code.
    checked : array-like of shape (n_documents,)
        A person's code, or list of codes, for the checked documents. None or a blank
        means "not checked", and an empty list "checked, and no code fits".
    by : array-like, DataFrame or list of those, default=None
        Each document's group or date, as for :func:`topic_prevalence`. A model can err
        more in one group than in another, so each rests on its own checks.
    weights : array-like of shape (n_documents,), default=None
        Sampling weights. They enter every share and interval. Their scale does not
        matter, and 0 leaves a document out.

    Returns
    -------
    table : DataFrame
        One row for each ``code``, the largest first, and with ``by`` for each
        ``group``.

        - ``predicted``: the share of the documents that the model gives the code.
        - ``estimate``, ``low``, ``high``: the share that the person would give it. They
          are NaN for a group without a check.
        - ``precision``, ``recall``: in the checked documents; NaN if the model, or the
          person, gave the code to none of those.
        - ``n_checked``, ``n_documents``: how many the row rests on.

    Examples
    --------
    The model files one in five of its "price" answers wrongly:

    >>> from sktopic.inspection import checked_counts
    >>> predicted = ["price", "staff"] * 1000
    >>> checked = ["price", "staff"] * 80 + ["staff"] * 40 + [None] * 1800
    >>> checked_counts(predicted, checked).round(2).iloc[:, :7]
        code  predicted  estimate   low  high  precision  recall
    0  staff        0.5       0.6  0.56  0.65        1.0    0.83
    1  price        0.5       0.4  0.35  0.44        0.8    1.00
    """
    predicted = list(predicted) if isinstance(predicted, Iterator) else predicted
    rows = BareRows(predicted)
    predicted = _read_codes(read_column(rows, predicted, "predicted"))
    checked = _read_codes(read_column(rows, checked, "checked"))
    codes = _all_codes(predicted, checked)
    marks, truth = (_as_marks(cells, codes) for cells in (predicted, checked))
    is_checked = np.array([cell is not None for cell in checked])
    weights = read_weights(rows, weights)
    tally = Tally.of_marks(np.arange(len(rows)), marks, weights)

    def table_of(own: Tally) -> pd.DataFrame:
        table = checked_shares(own, truth[own.owners], is_checked[own.owners])
        table.insert(0, "code", codes)
        return table.assign(n_documents=len(own))

    whole = table_of(tally).sort_values("estimate", ascending=False, kind="stable")
    if by is None:
        return whole.reset_index(drop=True)
    values = read_groups(rows, by, None)
    sets = group_codes(values)
    labels = group_labels(values).iloc[np.unique(sets, return_index=True)[1]]
    tables = [table_of(own).loc[whole.index] for own in tally.split(sets)]
    table = pd.concat(tables, ignore_index=True)
    table.insert(0, "group", labels.repeat(len(codes)).array)
    return table[table["n_documents"] > 0].reset_index(drop=True)


def checked_shares(
    tally: Tally,
    truth: Flags,
    is_checked: Flags,
    *,
    is_settled: Flags | None = None,
    clusters: NDArray[np.intp] | None = None,
) -> pd.DataFrame:
    """Return the figures of :func:`checked_counts` for each column of a tally.

    ``truth`` is like its marks, and is read only in the rows that are checked. The
    marks of settled rows are a person's already: they are right, and are no checks.
    ``clusters`` gives each document's source.
    """
    is_open = np.ones(len(tally), bool) if is_settled is None else ~is_settled
    is_checked = is_checked & is_open
    checks, truth = tally[is_checked], truth[is_checked]
    right = checks.weights @ (checks.marks & truth)
    ends = np.full((3, tally.marks.shape[1]), np.nan)
    if len(checks):
        ends = _correct(tally, is_open, checks, truth, clusters)
    return pd.DataFrame(
        {
            "predicted": tally.shares,
            **dict(zip(["estimate", "low", "high"], ends, strict=True)),
            "precision": _ratio(right, checks.weights @ checks.marks, np.nan),
            "recall": _ratio(right, checks.weights @ truth, np.nan),
            "n_checked": len(checks),
        }
    )


class _Side(NamedTuple):
    """For each code, the rows that the model has given it, or else those it has not."""

    #: The weight of all of them, of the checked ones, and of those with the code.
    total: Floats
    checked: Floats
    found: Floats
    #: The interval of the part of them that has the code.
    ends: Floats

    @classmethod
    def of(cls, rows: Tally, checks: Tally, truth: Flags, unit: Floats) -> Self:
        """Take marks of who is on this side, and the weight that counts as a check."""
        weights, marks = checks.weights, checks.marks
        checked, found = weights @ marks, weights @ (marks & truth)
        rates = _ratio(found, checked, 0).clip(0, 1)
        # Heavy rows may be the ones that err, which shows in the rate's own variance.
        squares = weights**2 @ (marks * (truth - rates) ** 2)
        sizes = _ratio(rates * (1 - rates) * checked**2, squares, np.inf)
        sizes = np.minimum(sizes, checked / unit).clip(1e-9, marks.sum(axis=0) + 1e-9)
        ends = np.where(checked > 0, mid_p(rates, sizes, _CONFIDENCE), [[0], [1]])
        return cls(rows.weights @ rows.marks, checked, found, ends)

    @property
    def seen(self) -> Floats:
        """The checks' rate, for either end. Without any check, it is that end."""
        return _ratio(self.found, self.checked, self.ends)

    def rate(self, unchecked: Floats) -> Floats:
        """Return the part that has the code, given that of the ``unchecked`` rows."""
        rate = self.found + unchecked * (self.total - self.checked)
        return _ratio(rate, self.total, unchecked).clip(*self.ends)


def _correct(
    tally: Tally,
    is_open: Flags,
    checks: Tally,
    truth: Flags,
    clusters: NDArray[np.intp] | None,
) -> Floats:
    """Return each code's estimate, and the ends of its interval.

    A share is ``predicted * kept + (1 - predicted) * missed``. The three factors'
    reaches add in squares (the MOVER of Zou and Donner 2008), which keeps their skew.
    """
    rows, whole = tally[is_open], tally.weights.sum()
    # A code's unseen misses may weigh as any rows do, as its own, or as seen errors.
    usual = rows.weights @ rows.weights / rows.weights.sum()
    own = _unit(rows.weights, rows.marks, usual)
    erring = _unit(checks.weights, (checks.marks != truth).any(axis=1), usual)
    given = _Side.of(rows, checks, truth, own)
    heaviest = own.clip(max(usual, erring))
    withheld = _Side.of(rows.inverted(), checks.inverted(), truth, heaviest)

    def share(kept: Floats, missed: Floats) -> Floats:
        gained, lost = withheld.total * missed, given.total * (1 - kept)
        return tally.shares + (gained - lost) / whole

    is_single = all((marks.sum(axis=1) == 1).all() for marks in (rows.marks, truth))
    kept, missed = _likeliest_rates(given, withheld, own, is_single=is_single)
    # One more predicted row adds so much to the share, or 1 if it is a settled one.
    slope = 1 - (1 - kept + missed) * rows.weights.sum() / whole
    reaches = [(s.ends - s.seen) * s.total / whole for s in (given, withheld)]
    reaches.append(np.sort(slope * _sampling_reach(tally, clusters), axis=0))
    reach = np.linalg.norm(reaches, axis=0) * [[-1], [1]]
    low, high = share(given.seen, withheld.seen) + reach
    estimate = share(kept, missed)
    return np.clip([estimate, low.clip(max=estimate), high.clip(min=estimate)], 0, 1)


def _likeliest_rates(
    given: _Side, withheld: _Side, unit: Floats, *, is_single: bool
) -> tuple[Floats, Floats]:
    """Return the part of each side that has the code. One check weighs ``unit``."""
    # A code with a check or two is taken to be about as precise as the others.
    overall = _ratio(given.found.sum(), given.checked.sum(), 1)
    kept = given.rate((given.found + unit * overall) / (given.checked + unit))
    missed = _ratio(withheld.found, withheld.checked, 0)
    if is_single:
        # The shares add up to 1, since one code misses what another is wrong in.
        wrong = given.total @ (1 - kept) - withheld.found.sum()
        missed *= _ratio(max(wrong, 0), missed @ (withheld.total - withheld.checked), 1)
    return kept, withheld.rate(missed)


def _sampling_reach(tally: Tally, clusters: NDArray[np.intp] | None) -> Floats:
    """Return how far chance in who answered can move the predicted shares."""
    sources = np.arange(tally.owners.max() + 1) if clusters is None else clusters
    if len(np.unique(sources[tally.owners])) < 2:
        return np.array([-tally.shares, 1 - tally.shares])
    return korn_graubard(tally, sources, _CONFIDENCE) - tally.shares


def _unit(weights: Floats, marks: Flags, otherwise: float) -> Floats:
    """Return the weight that counts as one of the marked rows, by Kish's size."""
    return _ratio(weights**2 @ marks, weights @ marks, otherwise)


def _ratio(top: Any, bottom: Any, otherwise: Any) -> Floats:
    return np.where(bottom > 1e-12, top / np.maximum(bottom, 1e-12), otherwise)


def _read_codes(column: pd.Series) -> list[list[Any] | None]:
    """Return each cell as a list of codes, or as None if it is blank."""

    def read(cell: Any) -> list[Any] | None:
        if not pd.api.types.is_list_like(cell):
            return None if pd.isna(cell) else [cell]
        return [code for code in map(tidy_label, cell) if not pd.isna(code)]

    return list(map(read, column))


def _all_codes(predicted: list[Any], checked: list[Any]) -> pd.Index:
    """Return the different codes, if the two columns speak of the same ones."""
    if all(cell is None for cell in checked):
        raise ValueError(
            "No document is checked. Have a person code a random sample, of 200 or so, "
            "and pass their codes as checked, with None for all other documents."
        )
    ours, theirs = (
        dict.fromkeys(code for cell in cells for code in cell or ())
        for cells in (predicted, checked)
    )
    if ours and theirs and ours.keys().isdisjoint(theirs):
        raise ValueError(
            f"predicted has codes such as {next(iter(ours))!r} and checked such as "
            f"{next(iter(theirs))!r}, with none in common. Pass names in both, or "
            "numbers in both."
        )
    spellings = {str(code).casefold(): code for code in ours}
    for code in theirs:
        if code not in ours and str(code).casefold() in spellings:
            warnings.warn(
                f"checked has the code {code!r} and predicted "
                f"{spellings[str(code).casefold()]!r}, which count as two. Spell them "
                "alike if they are one.",
                stacklevel=3,
            )
    return pd.Index(list(ours | theirs), tupleize_cols=False)


def _as_marks(cells: list[Any], codes: pd.Index) -> Flags:
    columns = {code: column for column, code in enumerate(codes)}
    marks = np.zeros((len(cells), len(codes)), bool)
    for row, cell in enumerate(cells):
        for code in cell or ():
            marks[row, columns[code]] = True
    return marks
