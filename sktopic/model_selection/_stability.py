"""Which topics come back when a model is fitted again."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing

from sktopic._utils.constraints import Interval, validate_params
from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Topics
from sktopic.metrics._overlap import match_greedily, rank_biased_overlap, shared_words
from sktopic.metrics._topic_step import TopicStep
from sktopic.metrics._topics import encode_topics
from sktopic.model_selection._runs import (
    check_data,
    n_documents,
    run_all,
    seeded_clone,
    topic_model_prefix,
)


@validate_params(
    {
        "n_runs": [Interval(Integral, 1, None, closed="left")],
        "subsample": [Interval(Real, 0, 1, closed="right")],
        "n_words": [Interval(Integral, 1, None, closed="left")],
        "n_jobs": [Integral, None],
        "verbose": ["verbose"],
        "random_state": ["random_state"],
    },
    prefer_skip_nested_validation=False,
)
def topic_stability(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    n_runs: int = 10,
    subsample: float = 0.8,
    n_words: int = 10,
    n_jobs: int | None = None,
    verbose: int = 0,
    random_state: int | np.random.RandomState | None = None,
) -> pd.DataFrame:
    """Refit with other seeds on samples of the documents, and look for each topic.

    The topics of each refit are matched one to one with the estimator's, as
    :func:`~sktopic.inspection.align_topics` does.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
        Pipeline, or in a search, of which only the best estimator is refitted. A
        merged topic gets the mean of its members' figures.
    X : documents or matrix
        What the estimator was fitted on.
    y : array-like of shape (n_documents,), default=None
        Labels, if fitting needs them.
    n_runs : int, default=10
        Number of refits.
    subsample : float, default=0.8
        The share of documents that each refit sees, drawn without replacement. 1
        varies only the seed, which flatters a model that starts from NMF: that start
        hardly depends on the seed.
    n_words : int, default=10
        How many words of each topic count.
    n_jobs : int, default=None
        How many refits run at once.
    verbose : int, default=0
        Whether to show a progress bar.
    random_state : int, RandomState instance or None, default=None
        Decides the samples and the refits' seeds.

    Returns
    -------
    table : DataFrame
        One row for each topic, indexed by its number: its ``name``, its ``stability``
        (the mean rank-biased overlap with its partners, from 0 to 1), and its
        ``recurrence`` (the share of refits in which its partner has at least half of
        its words).

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.model_selection import topic_stability
    >>> counts = make_topic_corpus(200, 3, random_state=0).counts
    >>> table = topic_stability(NMF(3).fit(counts), counts, n_runs=3, random_state=0)
    >>> table["recurrence"].tolist()
    [1.0, 1.0, 1.0]
    """
    topics = Topics(estimator)
    fitted = getattr(topics.estimator, "best_estimator_", topics.estimator)
    topic_model_prefix(fitted)  # Refuses a frozen model, which would seem stable.
    X, y = check_data(X, y)

    size = max(round(subsample * n_documents(X)), 1)
    calls = []
    for seed in draw_seeds(random_state, n_runs):
        rows = np.sort(np.random.default_rng(seed).permutation(n_documents(X))[:size])
        calls.append((seeded_clone(fitted, seed), X, y, rows, n_words))

    own = TopicStep.find(fitted).top_features(n_words)
    figures = [_agreement(own, run) for run in run_all(_refit, calls, n_jobs, verbose)]
    table = Analysis(estimator, X).names.to_frame()
    means = np.mean(figures, axis=0)
    merged = [means[group].mean(axis=0) for group in topics.members.values()]
    table[["stability", "recurrence"]] = np.array(merged)
    return table


def _refit(
    estimator: Any, X: Any, y: Any, rows: NDArray[np.intp], n_words: int
) -> list[list[str]]:
    labels = None if y is None else _safe_indexing(y, rows)
    estimator.fit(_safe_indexing(X, rows), labels)
    return TopicStep.find(estimator).top_features(n_words)


def _agreement(own: list[list[str]], other: list[list[str]]) -> NDArray[np.float64]:
    """Return each topic's overlap with its partner, and whether that repeats it."""
    first, second = np.split(encode_topics([*own, *other])[0], [len(own)])
    overlap = rank_biased_overlap(first, second)
    pairs = match_greedily(overlap)
    repeats = 2 * shared_words(first, second)[pairs] >= len(own[0])
    figures = np.zeros((len(own), 2))
    figures[pairs[0]] = np.column_stack([overlap[pairs], repeats])
    return figures
