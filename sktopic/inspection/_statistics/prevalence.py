"""Topics' shares by group or over time."""

import warnings
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.columns import read_weights
from sktopic.inspection._analysis.groups import (
    group_codes,
    group_labels,
    read_clusters,
    read_groups,
    show_group,
)
from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.tally import MEASURES, Tally
from sktopic.inspection._statistics.intervals import bootstrap, korn_graubard


@validate_params(
    {
        "measure": [StrOptions(set(MEASURES))],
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
    measure: str = "mean_share",
    groups: Any = None,
    weights: Any = None,
    freq: str | None = None,
    confidence: float = 0.95,
    n_resamples: int = 1000,
    mixtures: Any = None,
    random_state: int | np.random.RandomState | None = None,
) -> pd.DataFrame:
    """Give the topics' shares by group or over time, with intervals.

    The intervals of mean shares come from resamples of the documents, or of whole
    ``groups``: as percentiles for 50 independent, unweighted documents or more, and
    otherwise by bootstrap-t. Those of mentions are Korn and Graubard's, which hold for
    rare topics too. Documents that lack a value of ``by`` are left out. To test a
    difference, use :func:`topic_effects`.

    **The intervals leave out coding errors**: they take each document's topics as
    right. :func:`checked_counts` allows for those errors, from a checked sample.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    by : array-like, DataFrame, str or list of those, default=None
        Each document's group or date, or the column of ``X`` that holds them. Several
        columns give a row for each combination. None puts all in the group "all". A
        cell of ticked boxes, such as "Email, Chat" or a list, counts in each of them.
    measure : {"mean_share", "mentions"}, default="mean_share"
        A topic's mean share of the documents that fit a topic, or the report's number:
        the share of the answers that mention it. Answers are the documents that are not
        blank or a non-answer such as "n/a", and with ``Passages`` their passages.
    groups : array-like of shape (n_documents,) or str, default=None
        The speaker, respondent or source of each document, or the column of ``X`` that
        holds them. Without it, all but copies count as independent, which pieces of one
        text are not.
    weights : array-like of shape (n_documents,) or str, default=None
        Sampling weights, or the column of ``X`` that holds them. They enter every
        estimate and interval. Their scale does not matter, and 0 leaves a document out.
    freq : str, default=None
        The period by which to group dates: "h", "D", "W", "M", "Q", "Y", or a multiple
        such as "10Y". "auto" and None take the shortest that gives at most 50 periods,
        of ten documents if they can. Texts and numbers count as dates only if it is not
        None. Times count as local ones, and a column that could be day-first or
        month-first is refused.
    confidence : float, default=0.95
        The level of the intervals.
    n_resamples : int, default=1000
        Number of bootstrap resamples, for mean shares.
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

        With ``weights``, ``effective_size`` is Kish's: how many unweighted documents
        would be as precise. It decides ``thin``, and the counts stay unweighted. For
        mentions, ``n_mentions`` of the ``n_documents`` answers mention the topic, and
        ``n_blank`` replaces ``n_unassigned``.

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
    weights = read_weights(analysis, weights)
    tally = MEASURES[measure](analysis, weights)
    clusters = read_clusters(analysis, groups, weights)
    values = read_groups(analysis, by, freq)
    if weights is not None:
        values = values[weights[values.index] > 0]
    is_read = analysis.is_filled[values.index] | values.index.isin(tally.owners)
    if not is_read.any():
        raise ValueError(
            "by is missing for every document of a weight above 0. Pass some values."
        )
    codes = group_codes(values).to_numpy()
    values = values[np.isin(codes, codes[is_read])]
    table = shares_by_group(
        tally, analysis.names, values, clusters, confidence, n_resamples, random_state
    )
    if groups is not None:
        _warn_of_few_groups(table)
    is_idle = {
        "n_mentions": measure != "mentions",
        "effective_size": weights is None,
        "n_groups": groups is None,
    }
    table = table.drop(columns=[name for name, idle in is_idle.items() if idle])
    return (
        table.rename(columns={"n_unassigned": "n_blank"})
        if measure == "mentions"
        else table
    )


def shares_by_group(
    tally: Tally,
    names: pd.Series,
    values: pd.DataFrame,
    clusters: NDArray[np.intp],
    confidence: float = 0.95,
    n_resamples: int = 1000,
    random_state: int | np.random.RandomState | None = None,
) -> pd.DataFrame:
    """Return the table of :func:`topic_prevalence`, with every column.

    ``names`` has one for each column of the tally. Each group of ``values`` gets rows,
    in the order of ``group_codes``. ``n_documents`` counts its answers, and
    ``n_unassigned`` its documents that have none. Mentions need no resamples.
    """
    if tally.marks.dtype == bool:
        interval = partial(korn_graubard, confidence=confidence)
    else:
        interval = partial(
            bootstrap,
            confidence=confidence,
            n_resamples=n_resamples,
            generator=np.random.default_rng(draw_seeds(random_state, 1)),
        )
    codes = group_codes(values)
    parts = tally.split(codes)
    n_sources = np.array([len(np.unique(clusters[part.owners])) for part in parts])
    ends = np.full((len(parts), 2, len(names)), np.nan)
    for code in np.flatnonzero(n_sources > 1):
        ends[code] = interval(parts[code], clusters)
    _, firsts, n_members = np.unique(codes, return_index=True, return_counts=True)
    sizes: dict[str, Any] = {
        "n_documents": [len(part) for part in parts],
        "n_unassigned": n_members - [len(np.unique(part.owners)) for part in parts],
        "effective_size": [part.effective_size for part in parts],
        "n_groups": n_sources,
    }

    keys = values.iloc[np.repeat(firsts, len(names))].reset_index(drop=True)
    table = pd.DataFrame(
        {
            "group": group_labels(keys),
            "topic": np.tile(names.index, len(parts)),
            "name": np.tile(names, len(parts)),
            "share": np.ravel([part.shares for part in parts]),
            "low": ends[:, 0].ravel(),
            "high": ends[:, 1].ravel(),
            "n_mentions": np.ravel([part.counts for part in parts]),
        }
        | {name: np.repeat(own, len(names)) for name, own in sizes.items()}
    )
    table["thin"] = are_thin(table["effective_size"], table["n_groups"])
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
