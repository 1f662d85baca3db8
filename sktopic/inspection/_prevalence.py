"""Topics' shares by group or over time."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from sktopic._utils.constraints import Interval, validate_params
from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._reading import Reading
from sktopic.inspection._topics import Floats

_AUTO_FREQUENCIES = ("h", "D", "W", "M", "Q", "Y")
_AUTO_PERIODS = 50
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
    freq: str | None = None,
    confidence: float = 0.95,
    n_resamples: int = 1000,
    mixtures: Any = None,
    random_state: int | np.random.RandomState | None = None,
) -> pd.DataFrame:
    """Average the topics' shares by group or over time, with bootstrap intervals.

    The intervals are percentiles over resamples of each group's documents. They treat
    the model as fixed and the documents as independent. Documents that are empty or
    fit no topic are only counted, and those whose group is missing are left out.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    by : array-like of shape (n_documents,) or str, default=None
        Each document's group or date, or the column of ``X`` that holds them. None
        puts all documents in the group "all".
    freq : str, default=None
        The period by which to group dates, as pandas names it: "D", "W", "M", "Q",
        "Y". None takes the shortest that gives at most 50 periods. Strings count as
        dates only if it is given, and must be in ISO 8601, as in "2024-03-01".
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
        share.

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
    reading = Reading(estimator, X, mixtures)
    groups = read_groups(reading, by, freq)
    return shares_by_group(reading, groups, random_state, confidence, n_resamples)


def read_groups(
    reading: Reading, by: Any, freq: str | None, name: str = "by"
) -> pd.Series:
    """Return the group of each document that has one, indexed by its position."""
    groups = reading.column(["all"] * len(reading) if by is None else by, name)
    groups = groups.dropna()
    if not reading.is_filled[groups.index].any():
        raise ValueError(f"{name} is missing for every document. Pass some values.")
    kind = pd.api.types.infer_dtype(groups)
    if kind == "period":
        return groups if freq is None else groups.dt.asfreq(freq)
    if freq is None and kind not in ("date", "datetime", "datetime64"):
        return groups
    try:
        # pandas would take years for nanoseconds since 1970.
        values = groups.astype(str) if kind in ("integer", "floating") else groups
        dates = pd.to_datetime(values, format="ISO8601").dt.tz_localize(None)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "by does not hold dates of one time zone in ISO 8601. Convert it with "
            "pandas.to_datetime, or leave freq out to treat its values as groups."
        ) from error
    return dates.dt.to_period(freq or _auto_frequency(dates))


def shares_by_group(
    reading: Reading,
    groups: pd.Series,
    random_state: int | np.random.RandomState | None,
    confidence: float = 0.95,
    n_resamples: int = 1000,
) -> pd.DataFrame:
    """Return the table of :func:`topic_prevalence`."""
    generator = np.random.default_rng(draw_seeds(random_state, 1))
    levels = (1 - confidence) / 2, (1 + confidence) / 2
    firsts, sizes, figures = [], [], []
    for _, members in groups.groupby(groups, observed=True):
        if not reading.is_filled[members.index].any():
            continue
        rows = members.index[reading.is_counted[members.index]]
        shares, own = reading.shares[rows], np.full((3, len(reading.topics)), np.nan)
        if len(shares):
            own[0] = shares.mean(axis=0)
        if len(shares) > 1:
            means = _resampled_means(shares, n_resamples, generator)
            own[1:] = np.quantile(means, levels, axis=0)
        firsts.append(members.index[0])
        sizes.append([len(shares), len(members) - len(shares)])
        figures.append(own.T)

    names = reading.topics.names()
    table = names.iloc[np.tile(range(len(names)), len(sizes))].reset_index()
    table.insert(0, "group", groups.loc[np.repeat(firsts, len(names))].array)
    table[["share", "low", "high"]] = np.vstack(figures)
    table[["n_documents", "n_unassigned"]] = np.repeat(sizes, len(names), axis=0)
    return table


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


def _auto_frequency(dates: pd.Series) -> str:
    has_hours = (dates != dates.dt.normalize()).any()
    for freq in _AUTO_FREQUENCIES[0 if has_hours else 1 :]:
        span = dates.max().to_period(freq) - dates.min().to_period(freq)
        if span.n < _AUTO_PERIODS:
            break
    return freq


def _resampled_means(
    shares: Floats, n_resamples: int, generator: np.random.Generator
) -> Floats:
    # scipy's bootstrap would copy the shares for every resample. Weights need no copy.
    n = len(shares)
    step = max(_BLOCK // n, 1)
    sums = []
    for start in range(0, n_resamples, step):
        size = min(step, n_resamples - start)
        draws = generator.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        weights = np.bincount(draws.ravel(), minlength=size * n).reshape(size, n)
        sums.append(weights @ shares)
    return np.vstack(sums) / n
