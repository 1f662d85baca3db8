"""Topics' shares by group or over time."""

import warnings
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

from sktopic._utils.constraints import Interval, validate_params
from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.groups import (
    group_labels,
    read_clusters,
    read_groups,
    show_group,
)
from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.topics import Floats

#: From this many independent documents on, percentiles serve as an interval.
_MANY = 50
#: How many times as far as Student's interval one end may reach.
_MOST_SKEW = 2
#: How many of the resamples' weights are in memory at once.
_BLOCK = 2**22


@validate_params(
    {
        "freq": [str, None],
        "confidence": [Interval(Real, 0, 1, closed="neither")],
        "n_resamples": [Interval(Integral, 2, None, closed="left")],
        "random_state": ["random_state"],
    },
    prefer_skip_nested_validation=False,
)
def topic_prevalence(
    estimator: Any,
    X: Any,
    by: Any = None,
    *,
    groups: Any = None,
    freq: str | None = None,
    confidence: float = 0.95,
    n_resamples: int = 1000,
    mixtures: Any = None,
    random_state: int | np.random.RandomState | None = None,
) -> pd.DataFrame:
    """Average the topics' shares by group or over time, with bootstrap intervals.

    The intervals come from resamples of the documents, or of whole ``groups``: as
    percentiles for 50 independent documents or more, and otherwise by bootstrap-t. They
    take the topics and each document's shares as given.
    Documents that are empty or fit no topic are only counted, and those that lack a
    value of ``by`` are left out. To test a difference, use :func:`topic_effects`.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    by : array-like, DataFrame, str or list of those, default=None
        Each document's group or date, or the column of ``X`` that holds them. Several
        columns give a row for each combination. None puts all in the group "all".
    groups : array-like of shape (n_documents,) or str, default=None
        The speaker, respondent or source of each document, or the column of ``X`` that
        holds them. Without it, all but copies count as independent, which pieces of one
        text are not.
    freq : str, default=None
        The period by which to group dates: "h", "D", "W", "M", "Q", "Y", or a multiple
        such as "10Y". "auto" and None take the shortest that gives at most 50 periods,
        of ten documents if they can. Texts and numbers count as dates only if it is not
        None. Times count as local ones, and a column that could be day-first or
        month-first is refused.
    confidence : float, default=0.95
        The level of the intervals.
    n_resamples : int, default=1000
        Number of bootstrap resamples.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.
    random_state : int, RandomState instance or None, default=None
        Decides the resamples.

    Returns
    -------
    table : DataFrame
        One row for each group and topic, with the columns ``group`` (a ``Period`` for
        dates), ``topic``, ``name``, ``share``, the interval ``low`` to ``high``, the
        ``n_documents`` that they rest on, and the group's other documents as
        ``n_unassigned``. A group of one document has no interval, and one of none no
        share. ``n_groups`` follows if ``groups`` is given. ``thin`` marks the rows of
        under ten documents or five groups, whose highs and lows are mostly chance. With
        several columns in ``by``, ``group`` is a tuple, and each column comes last.

    Warns
    -----
    UserWarning
        If a row rests on fewer than ten of the ``groups``.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import topic_prevalence
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> table = topic_prevalence(model, corpus.data, by=corpus.target)
    >>> table.groupby("group")["share"].max().round(1).tolist()
    [0.9, 0.9]
    """
    analysis = Analysis(estimator, X, mixtures)
    clusters = read_clusters(analysis, groups)
    values = read_groups(analysis, by, freq)
    table = shares_by_group(
        analysis, values, clusters, random_state, confidence, n_resamples
    )
    if groups is None:
        return table.drop(columns="n_groups")
    _warn_of_few_groups(table)
    return table


def shares_by_group(
    analysis: Analysis,
    values: pd.DataFrame,
    clusters: NDArray[np.intp],
    random_state: int | np.random.RandomState | None,
    confidence: float = 0.95,
    n_resamples: int = 1000,
) -> pd.DataFrame:
    """Return the table of :func:`topic_prevalence`."""
    generator = np.random.default_rng(draw_seeds(random_state, 1))
    firsts, sizes, figures = [], [], []
    for _, members in values.groupby(list(values), observed=True):
        if not analysis.is_filled[members.index].any():
            continue
        rows = members.index[analysis.is_counted[members.index]].to_numpy()
        sources = pd.factorize(clusters[rows])[0]
        shares, own = analysis.shares[rows], np.full((3, len(analysis.topics)), np.nan)
        if len(rows):
            own[0] = shares.mean(axis=0)
        if sources.any():
            own[1:] = _interval(shares, sources, confidence, n_resamples, generator)
        firsts.append(members.index[0])
        sizes.append([len(rows), len(members) - len(rows), len(set(sources))])
        figures.append(own.T)

    names = analysis.names
    table = names.iloc[np.tile(range(len(names)), len(sizes))].reset_index()
    keys = values.loc[np.repeat(firsts, len(names))].reset_index(drop=True)
    table.insert(0, "group", group_labels(keys))
    table[["share", "low", "high"]] = np.vstack(figures)
    table[["n_documents", "n_unassigned", "n_groups"]] = np.repeat(sizes, len(names), 0)
    table["thin"] = are_thin(table["n_documents"], table["n_groups"])
    if keys.shape[1] == 1:
        return table
    return table.join(keys.rename(columns={name: f"{name}_by" for name in table}))


def are_thin(n_documents: Any, n_groups: Any) -> Any:
    """Mark the shares that rest on too little to be more than chance."""
    return (n_documents < THIN) | (n_groups < THIN / 2)


def is_timeline(groups: pd.Series) -> bool:
    """Tell periods, and numbers that look like years or measures, from mere labels."""
    if groups.nunique() < 2:
        return False
    if pd.api.types.is_any_real_numeric_dtype(groups):
        # Labels are numbered from 0 or 1.
        return bool(groups.min() > 1 or (groups % 1).any())
    return isinstance(groups.dtype, pd.PeriodDtype)


def time_axis(groups: pd.Series) -> pd.Series:
    """Return where groups lie on an axis: at dates, at numbers, or just in order."""
    if isinstance(groups.dtype, pd.PeriodDtype):
        return groups.dt.start_time
    if pd.api.types.is_any_real_numeric_dtype(groups):
        return groups.astype(float)
    return pd.Series(groups.factorize()[0], index=groups.index)


def _warn_of_few_groups(table: pd.DataFrame) -> None:
    rows = table.drop_duplicates("group").query("n_documents > 0")
    if len(few := rows[rows["n_groups"] < THIN]):
        warnings.warn(
            f"{len(few)} of the {len(rows)} shares of each topic rest on fewer than "
            f"{THIN} groups, as for {show_group(few['group'].iloc[0])!r}. Their "
            "intervals are rough, and missing for a single group. Pool categories or "
            "periods, or fit a trend with topic_effects.",
            stacklevel=4,
        )


def _interval(
    shares: Floats,
    sources: NDArray[np.intp],
    confidence: float,
    n_resamples: int,
    generator: np.random.Generator,
) -> Floats:
    """Return the ends of the interval, from resamples of whole sources."""
    levels = np.array([1 - confidence, 1 + confidence]) / 2
    if sources.max() + 1 == len(shares) >= _MANY:
        means = _resampled_sums(shares, n_resamples, generator) / len(shares)
        return np.quantile(means, levels, axis=0)
    # Shares are skewed, so percentiles of few or unequal sources are far too narrow.
    sizes, mean = np.bincount(sources)[:, None], shares.mean(axis=0)
    excess = sparse.eye_array(len(sizes), format="csr")[sources].T @ (shares - mean)
    columns = np.hstack([excess, excess**2, excess * sizes, sizes, sizes**2])
    sums = _resampled_sums(columns, n_resamples, generator)
    total, square, product = np.split(sums[:, :-2], 3, axis=1)
    # Each resample's shift from the mean, in units of its own standard error.
    shift = total / sums[:, [-2]]
    variance = square - 2 * shift * product + shift**2 * sums[:, [-1]]
    t_values = total / np.sqrt(np.maximum(variance, 1e-24))
    # A resample that lacks a topic has next to no error, and would give 0 to 100%.
    limit = _MOST_SKEW * stats.t.ppf(levels[1], len(sizes) - 1)
    t_values = np.clip(t_values, -limit, limit)
    error = np.linalg.norm(excess, axis=0) / len(shares)
    ends = mean - error * np.quantile(t_values, levels[::-1], axis=0)
    # So few documents can all miss a kind that makes up this much of their group.
    missed = 1 - levels[0] ** (1 / len(shares)) if len(shares) < THIN else 0
    low, high = mean * (1 - missed), mean + (1 - mean) * missed
    return np.clip(ends, [np.zeros_like(mean), high], [low, np.ones_like(mean)])


def _resampled_sums(
    rows: Floats, n_resamples: int, generator: np.random.Generator
) -> Floats:
    # scipy's bootstrap would copy the rows for every resample. Weights need no copy.
    n = len(rows)
    step = max(_BLOCK // n, 1)
    sums = []
    for start in range(0, n_resamples, step):
        size = min(step, n_resamples - start)
        draws = generator.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        weights = np.bincount(draws.ravel(), minlength=size * n).reshape(size, n)
        sums.append(weights @ rows)
    return np.vstack(sums)
