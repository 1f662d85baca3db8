"""How topics' shares depend on other columns: estimates, and curves."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.tally import MEASURES
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._statistics.design import is_spline
from sktopic.inspection._statistics.effects import Regression
from sktopic.inspection._views.colors import topic_colors
from sktopic.plotting._axes import (
    FONT_SIZE,
    LINE,
    MARGIN,
    PLAIN,
    add_legend,
    draw_intervals,
    names_in,
    note_coding_errors,
    open_frame,
    panels,
    percent,
    select_topics,
    show_sizes,
    topic_panels,
)
from sktopic.plotting._fonts import add_fonts


class EffectsDisplay:
    """Effects on topics' shares: estimates with intervals, or curves over a number.

    The intervals leave out coding errors, and the plot says so.

    Parameters
    ----------
    table : DataFrame
        What :func:`~sktopic.inspection.topic_effects` returns, or some of its rows. For
        curves it has ``x`` and ``group`` in place of ``term``.

    Attributes
    ----------
    axes_ : ndarray of matplotlib Axes
        One panel for each term, or for each topic's curves.
    figure_ : matplotlib Figure
        The figure.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.plotting import EffectsDisplay
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = ContrastTM(2, random_state=0).fit(corpus.data)
    >>> data = {"year": 2000 + 20 * corpus.mixtures[:, 0]}
    >>> display = EffectsDisplay.from_estimator(model, corpus.data, "s(year)", data)
    >>> display.table.groupby("topic")["estimate"].agg(["min", "max"]).round().values
    array([[0., 1.],
           [0., 1.]])
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        formula: str,
        data: Any,
        *,
        measure: str = "mean_share",
        groups: Any = None,
        weights: Any = None,
        over: str | None = None,
        by: str | None = None,
        difference: bool = False,
        confidence: float = 0.95,
        mixtures: Any = None,
        topics: Iterable[int] | None = None,
        ax: Any = None,
    ) -> Self:
        """Fit the regressions of :func:`~sktopic.inspection.topic_effects`, and draw.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
            Pipeline, or in a search.
        X : documents or matrix
            What the estimator takes.
        formula : str
            Such as ``"party * s(year)"``.
        data : DataFrame or dict of columns
            One row for each document.
        measure : {"mean_share", "mentions"}, default="mean_share"
            A topic's mean share, or the share of the answers that mention it.
        groups : array-like of shape (n_documents,) or str, default=None
            Each document's speaker or source, or the column of ``data`` that has them.
        weights : array-like of shape (n_documents,) or str, default=None
            Sampling weights, or the column of ``data`` that has them.
        over : str, default=None
            A numeric column of the formula, along which to draw the expected shares.
            They are means over the values that the other columns have. None draws the
            estimates, or the curves if the formula has nothing but splines.
        by : str, default=None
            A column of the formula. Each of its values gets a curve, as far as its
            documents reach.
        difference : bool, default=False
            Whether to draw each curve of ``by`` less the first: its effect over time.
        confidence : float, default=0.95
            The level of the intervals. On a curve it holds for each point alone.
        mixtures : array-like of shape (n_documents, n_components), default=None
            The topic model's ``transform`` of ``X``, if it is at hand or needs side
            inputs.
        topics : list of int, default=None
            Which topics to draw. None is all.
        ax : matplotlib Axes or array of them, default=None
            As for :meth:`plot`.

        Returns
        -------
        display : EffectsDisplay
            The drawn display.
        """
        limits: Any = {"min_val": 0, "max_val": 1, "include_boundaries": "neither"}
        check_scalar(confidence, "confidence", Real, **limits)
        if measure not in list(MEASURES):
            raise ValueError(f"measure is {measure!r}. Pass one of {list(MEASURES)}.")
        analysis = Analysis(estimator, X, mixtures)
        regression = Regression(analysis, formula, data, measure, groups, weights)
        design = regression.design
        is_smooth = all(map(is_spline, set(design.families) - {"Intercept"}))
        if over is None and (is_smooth or by is not None or difference):
            over = next((name for name in design.numeric if name != by), "")
        if over is None:
            table = regression.coefficients(confidence)
        else:
            table = regression.curves(over, by, bool(difference), confidence)
        return cls(table).plot(ax, topics=topics)

    def plot(
        self,
        ax: Any = None,
        *,
        topics: Iterable[int] | None = None,
        terms: Iterable[str] | None = None,
    ) -> Self:
        """Draw the estimates or the curves.

        Parameters
        ----------
        ax : matplotlib Axes or array of them, default=None
            Where to draw: one to be divided, or one for each panel. None makes a figure
            of a suitable size.
        topics : list of int, default=None
            Which topics to draw. None is all.
        terms : list of str, default=None
            Which estimates to draw. None is all but the coefficients of splines, which
            mean nothing one by one.

        Returns
        -------
        display : EffectsDisplay
            The drawn display.
        """
        table = select_topics(self.table, topics)
        if "term" in table:
            self.axes_ = _estimates(ax, table, _chosen_terms(table, terms))
        else:
            self.axes_ = _curves(ax, table, self.table.attrs)
        note_coding_errors(self.axes_[-1])
        self.figure_ = self.axes_[0].figure
        add_fonts(self.figure_)
        return self


def _chosen_terms(table: pd.DataFrame, terms: Iterable[str] | None) -> list[str]:
    known = table["term"].unique().tolist()
    if terms is None:
        return [term for term in known if not is_spline(term)] or known
    wanted = [terms] if isinstance(terms, str) else list(terms)
    if not wanted or not set(wanted) <= set(known):
        raise ValueError(f"terms is {terms!r}. Pass a list of any of {known}.")
    return wanted


def _estimates(ax: Any, table: pd.DataFrame, terms: list[str]) -> Any:
    names = names_in(table)
    width = 3.2 + MARGIN / min(len(terms), 3)
    axes = panels(ax, len(terms), width, max(len(names) * LINE * 1.2 + 1, 2.2))
    for panel, term in zip(axes, terms, strict=True):
        own = table[table["term"] == term]
        draw_intervals(panel, own, "term", "estimate", names)
        panel.axvline(0, color="0.4", lw=0.8)
        title = f"{shorten(term, 36)}\n{show_sizes(own)[0]}"
        panel.set_title(title, size=FONT_SIZE, weight="bold", **PLAIN)
        panel.set_xlabel("Change in share", size=FONT_SIZE)
        panel.locator_params(axis="x", nbins=4)
        panel.xaxis.set_major_formatter(percent)
        place = panel.get_subplotspec()
        panel.tick_params(
            labelleft=place is None or place.is_first_col() or len(terms) < 2
        )
        open_frame(panel)
    return axes


def _curves(ax: Any, table: pd.DataFrame, about: dict[str, Any]) -> Any:
    axes, curves = topic_panels(ax, names_in(table)), table.drop_duplicates("group")
    colors = topic_colors(range(len(curves)))
    for panel, (_, rows) in zip(axes, table.groupby("topic", sort=False), strict=True):
        handles, lines = [], rows.groupby("group", sort=False, dropna=False)
        for color, (_, own) in zip(colors, lines, strict=True):
            handles += panel.plot(own["x"], own["estimate"], color=color, lw=1.3)
            panel.fill_between(own["x"], own["low"], own["high"], fc=color, alpha=0.25)
        if about.get("difference"):
            panel.axhline(0, color="0.4", lw=0.8)
        else:
            panel.set_ylim(0, min(panel.get_ylim()[1], 1))
        panel.locator_params(axis="x", nbins=4, integer=np.ptp(rows["x"]) > 3)
        panel.ticklabel_format(axis="x", useOffset=False)
    axes[-1].set_xlabel(about.get("over", ""), size=FONT_SIZE, **PLAIN)
    label = "Difference in share" if about.get("difference") else "Expected share"
    axes[0].set_ylabel(label, size=FONT_SIZE)
    if curves["group"].notna().any():
        counts = zip(curves["group"], show_sizes(curves), strict=True)
        labels = [f"{shorten(group, 26)} ({n})" for group, n in counts]
        add_legend(axes[-1], handles, labels, width=60)
    return axes
