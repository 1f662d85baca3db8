"""A score against the number of topics or of words."""

from typing import Any, Self

import pandas as pd

from sktopic._utils.extras import import_extra
from sktopic.inspection._views.colors import topic_colors
from sktopic.model_selection import compare_models
from sktopic.model_selection._compare import SETTINGS
from sktopic.plotting._axes import LINE, PLAIN, add_legend, one_axes, open_frame
from sktopic.plotting._fonts import add_fonts

_AXIS_LABELS = {
    "n_components": "Number of topics",
    "vocabulary_size": "Vocabulary size",
}


class MetricCurveDisplay:
    """Each model's median score over seeds, in a band from the lowest to the highest.

    Parameters
    ----------
    runs : DataFrame
        The ``runs`` of :func:`~sktopic.model_selection.compare_models`.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The axes.
    figure_ : matplotlib Figure
        The figure.
    lines_ : list of matplotlib Line2D
        The medians of each model.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.plotting import MetricCurveDisplay
    >>> texts = make_topic_corpus(200, 3, random_state=0).data
    >>> display = MetricCurveDisplay.from_estimator(
    ...     GSM(max_iter=5), texts, n_components=[2, 3, 6], seeds=1
    ... )
    >>> display.lines_[0].get_xdata().tolist()
    [2, 3, 6]
    """

    def __init__(self, runs: pd.DataFrame) -> None:
        self.runs = runs

    @classmethod
    def from_estimator(
        cls,
        estimators: Any,
        X: Any,
        y: Any = None,
        *,
        metric: str = "npmi",
        ax: Any = None,
        **kwargs: Any,
    ) -> Self:
        """Compare models, and draw one of their scores.

        Parameters
        ----------
        estimators : estimator, list of estimators, or dict of str to estimator
            The models, which are cloned.
        X : documents or matrix
            What the estimators take.
        y : array-like of shape (n_documents,), default=None
            Labels, for the estimators and scorers that need them.
        metric : str, default="npmi"
            The score to compute and draw, or "fit_time".
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.
        **kwargs
            Passed to :func:`~sktopic.model_selection.compare_models`, such as
            ``n_components``, ``vocabulary_sizes`` and ``seeds``.

        Returns
        -------
        display : MetricCurveDisplay
            The drawn display.
        """
        import_extra("matplotlib")  # Before the fits, not after them.
        kwargs.setdefault("scoring", [] if metric == "fit_time" else [metric])
        runs = compare_models(estimators, X, y, **kwargs).runs
        return cls(runs).plot(ax, metric=metric)

    def plot(
        self, ax: Any = None, *, metric: str | None = None, x: str | None = None
    ) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.
        metric : str, default=None
            The column to draw. None is the first score.
        x : {"n_components", "vocabulary_size"}, default=None
            What runs along the horizontal axis; the figures are averaged over the
            other. None is the vocabulary size if that varies.

        Returns
        -------
        display : MetricCurveDisplay
            The drawn display.
        """
        runs = self.runs
        if not isinstance(runs, pd.DataFrame):
            raise TypeError("Pass the table of runs: compare_models(...).runs.")
        settings = [name for name in _AXIS_LABELS if name in runs]
        metrics = [name for name in runs if name not in SETTINGS]
        metric = metric or metrics[0]
        x = x or settings[-1 if runs[settings[-1]].nunique() > 1 else 0]
        for name, value, known in [("metric", metric, metrics), ("x", x, settings)]:
            if value not in known:
                raise ValueError(
                    f"The runs have no {name} {value!r}. Pass one of {known}."
                )

        models = runs["model"].unique()
        self.ax_ = ax = one_axes(ax, 8.5, max(4.2, 1.2 * LINE * len(models) + 1))
        self.figure_, self.lines_ = ax.figure, []
        for position, color in enumerate(topic_colors(range(len(models)))):
            seeds = runs[runs["model"] == models[position]].groupby(settings)[metric]
            curve = seeds.agg(["min", "median", "max"]).groupby(x).mean()
            marker = "osD^v"[position % 5]
            self.lines_ += ax.plot(curve["median"], color=color, marker=marker, ms=4)
            ax.fill_between(
                curve.index, curve["min"], curve["max"], color=color, alpha=0.18, lw=0
            )
        ax.locator_params(axis="x", integer=True)
        ax.set_xlabel(_AXIS_LABELS[x])
        ax.set_ylabel(metric, **PLAIN)
        open_frame(ax)
        add_legend(ax, self.lines_, models)
        add_fonts(self.figure_)
        return self
