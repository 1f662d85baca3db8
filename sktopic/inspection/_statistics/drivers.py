"""How a rating goes with the themes that a document mentions."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, stats

from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.columns import read_weights
from sktopic.inspection._analysis.groups import read_clusters
from sktopic.inspection._analysis.outcomes import Outcome, read_outcome
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._statistics.linear import Estimate, Scatter, SparseRegression

#: A difference needs so many sources that mention the theme, and as many that do not.
_FEWEST = 5
#: Themes are held fixed if this part of the answers mentions another number than most.
_VARIED = 0.15
#: The false discovery rate of one table, and of all that are read together.
_RATE, _JOINT_RATE = 0.01, 0.05


@validate_params(
    {
        "level": [StrOptions({"fine", "broad"})],
        "confidence": [Interval(Real, 0, 1, closed="neither")],
    },
    prefer_skip_nested_validation=False,
)
def outcome_table(
    estimator: Any,
    X: Any,
    outcome: Any,
    *,
    level: str = "fine",
    groups: Any = None,
    weights: Any = None,
    confidence: float = 0.95,
    mixtures: Any = None,
) -> pd.DataFrame:
    """Show how a rating, or another outcome, goes with each theme.

    The outcome is regressed on whether each theme is mentioned. The differences are
    associations, not causes, and **their intervals leave out coding errors**. Blank
    answers, and documents without an outcome, are left out.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    outcome : array-like of shape (n_documents,) or str
        Each document's outcome, or the column of ``X`` that holds them: numbers, texts
        such as "4 stars" or "9/10", booleans, yes and no, or ordered categories.
        "Promoter", "Passive" and "Detractor" give the Net Promoter Score.
    level : {"fine", "broad"}, default="fine"
        The topics, or the broad themes of :class:`~sktopic.ContrastTM`.
    groups : array-like of shape (n_documents,) or str, default=None
        Each document's respondent or source, as for :func:`topic_prevalence`. Without
        it, only the copies of a text count as one source.
    weights : array-like of shape (n_documents,) or str, default=None
        Sampling weights, as for :func:`topic_prevalence`.
    confidence : float, default=0.95
        The level of the intervals.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        One row for each theme, by its number. The costliest come first: those that
        lower the outcome, or raise one with a name such as "churned".

        - ``name``, ``n_mentions``, ``share``: of the documents that have an outcome. A
          long document counts once.
        - ``mean``, ``mean_low``, ``mean_high``: the outcome where it is mentioned.
        - ``difference``, ``low``, ``high``: with the other themes held fixed. It is NaN
          for a theme of under five sources, or one that never comes without another.
        - ``p_value``, ``q_value``: the latter is Benjamini and Hochberg's.
        - ``impact``: ``share`` times ``difference``; what it adds to the overall mean.
        - ``is_driver``: whether ``q_value`` is under 0.01.

        ``attrs`` holds the overall ``mean``, ``n_documents`` and the ``baseline``. That
        is "fixed", or "others" if over 85% of the documents mention equally many
        themes, such as one. A theme can then only take another's place, so its
        difference is from the average other theme.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import outcome_table
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = ContrastTM(2, random_state=0).fit(corpus.data)
    >>> stars = ["2 stars" if topic else "5 stars" for topic in corpus.target]
    >>> outcome_table(model, corpus.data, stars)["mean"].round().tolist()
    [2.0, 5.0]
    """
    analysis = Analysis(estimator, X, mixtures)
    weights = read_weights(analysis, weights)
    tally, names = Tally.of(analysis, weights), analysis.names
    if level == "broad":
        if (parents := analysis.topics.parents) is None:
            raise ValueError(
                "This model has no broad themes. Use ContrastTM, or merge topics with "
                "EditedTopics and leave level out."
            )
        tally = tally.merged(parents)
        names = pd.Series(analysis.naming.of_parents).rename_axis("parent")
    clusters = read_clusters(analysis, groups, weights)
    outcome = read_outcome(analysis, outcome)
    table = find_drivers(tally, outcome, clusters, confidence=confidence)
    if not table.attrs["n_documents"]:
        raise ValueError(
            "The outcome is blank for every document that has a text and a weight. "
            "Pass one that was recorded for those."
        )
    table = table.set_axis(names.index)
    table.insert(0, "name", names)
    return table.sort_values("impact", ascending=outcome.higher_is_better)


def find_drivers(
    tally: Tally,
    outcome: Outcome,
    clusters: NDArray[np.intp],
    n_calls: int = 1,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Return the figures of :func:`outcome_table` for each column of a tally.

    ``n_calls`` whose findings are read together share one false discovery rate.
    """
    tally = tally[~np.isnan(outcome.values[tally.owners])].by_document()
    values, sources = outcome.values[tally.owners], clusters[tally.owners]
    sources = pd.factorize(sources)[0]
    means = differences = [Estimate()] * tally.marks.shape[1]
    baseline, overall, unit = "fixed", np.nan, 1.0
    if len(tally):
        # Scores of range 1 keep the tolerances free of the outcome's unit.
        overall, unit = np.average(values, weights=tally.weights), np.ptp(values) or 1
        scores = (values - overall) / unit
        baseline = _choose_baseline(tally)
        means = _means(tally, scores, sources, confidence)
        differences = _differences(tally, scores, sources, baseline, confidence)

    table = pd.DataFrame({"n_mentions": tally.counts, "share": tally.shares})
    limits = (values.min(), values.max()) if len(tally) else (0, 0)
    means = (overall + unit * np.array(means)[:, :3]).clip(*limits)
    table[["mean", "mean_low", "mean_high"]] = means
    table[["difference", "low", "high", "p_value"]] = np.multiply(
        differences, [unit, unit, unit, 1]
    )
    tested = table["p_value"].dropna()
    table["q_value"] = pd.Series(stats.false_discovery_control(tested), tested.index)
    table["impact"] = table["share"] * table["difference"]
    table["is_driver"] = table["q_value"] < min(_RATE, _JOINT_RATE / n_calls)
    table.attrs = {"mean": overall, "n_documents": len(tally), "baseline": baseline}
    return table


def costliest(table: pd.DataFrame, outcome: Outcome, n: int = 3) -> pd.DataFrame:
    """Return the drivers that cost most, the worst first.

    A theme whose documents fare better than average is not named as a cost.
    """
    worse = -1 if outcome.higher_is_better else 1
    costs, gaps = worse * table["impact"], worse * (table["mean"] - table.attrs["mean"])
    costs = costs[table["is_driver"] & (costs > 0) & (gaps > 0)]
    return table.loc[costs.nlargest(n).index]


def _choose_baseline(tally: Tally) -> str:
    """Tell whether a theme can be added to an answer, or only replace another."""
    sizes = np.bincount(tally.marks.sum(axis=1), minlength=2)
    return "fixed" if 1 - sizes[1:].max() / len(tally) >= _VARIED else "others"


def _means(
    tally: Tally, scores: Floats, sources: NDArray[np.intp], confidence: float
) -> list[Estimate]:
    scatter, means = Scatter(scores, sources), []
    for marks in tally.marks.T:
        if not marks.any():
            means.append(Estimate())
            continue
        loadings = marks * tally.weights / (marks @ tally.weights)
        mean, leverages = loadings @ scores, np.bincount(sources, loadings)
        if np.count_nonzero(leverages) == 1:
            means.append(Estimate(mean))
            continue
        residuals = (scores - mean) / np.sqrt(1 - leverages[sources]).clip(1e-9)
        means.append(scatter.estimate(mean, loadings, residuals, confidence))
    return means


def _differences(
    tally: Tally,
    scores: Floats,
    sources: NDArray[np.intp],
    baseline: str,
    confidence: float,
) -> list[Estimate]:
    is_tested = _are_testable(tally.marks, sources)
    # The rare themes are held fixed together, so that few rows can carry many themes.
    extra = [tally.marks[:, ~is_tested].sum(axis=1), np.ones(len(tally))]
    if baseline == "others":
        extra.insert(0, ~tally.marks.any(axis=1))
    parts = tally.marks[:, is_tested], np.transpose(extra)
    design = sparse.hstack(list(map(sparse.csr_array, parts)), "csr", float)
    regression = SparseRegression(design, scores, tally.weights, sources)
    sizes = np.append((tally.weights @ design)[:-1], 0)

    differences = [Estimate()] * len(is_tested)
    for column, own in zip(np.flatnonzero(is_tested), np.eye(len(sizes)), strict=False):
        rest = sizes * (1 - own) * (baseline == "others")
        contrast = own - rest / (rest.sum() or 1)
        differences[column] = regression.estimate(contrast, confidence)
    return differences


def _are_testable(marks: Flags, sources: NDArray[np.intp]) -> Flags:
    """Mark the themes with enough sources on both sides: at most one for every two."""
    members = sparse.csr_array((np.ones(len(sources)), (sources, range(len(sources)))))
    counts, n_sources = members @ sparse.csr_array(marks), members.shape[0]
    n_with = (counts > 0).sum(axis=0)
    counts = counts.tocoo()
    is_whole = counts.data == members.sum(axis=1)[counts.row]
    n_without = n_sources - np.bincount(counts.col, is_whole, marks.shape[1])
    is_large = stats.rankdata(-n_with, "ordinal") <= n_sources / 2
    return (np.minimum(n_with, n_without) >= _FEWEST) & is_large
