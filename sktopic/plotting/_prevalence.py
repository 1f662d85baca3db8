"""Topics' shares by group or over time."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from sktopic._utils.extras import import_extra
from sktopic.inspection import topic_prevalence
from sktopic.inspection._analysis.groups import group_labels, show_group
from sktopic.inspection._analysis.topics import captions, shorten
from sktopic.inspection._statistics.prevalence import is_timeline, time_axis
from sktopic.inspection._views.colors import topic_colors
from sktopic.plotting._axes import (
    FONT_SIZE,
    LINE,
    MARGIN,
    PLAIN,
    add_legend,
    draw_intervals,
    heat_map,
    names_in,
    note_coding_errors,
    one_axes,
    open_frame,
    percent,
    select_topics,
    show_sizes,
    topic_panels,
)
from sktopic.plotting._fonts import add_fonts

_MOST_GROUPS_WITH_INTERVALS = 5


class PrevalenceDisplay:
    """Topics' shares: as points with intervals, as a heat map, or over time.

    The intervals leave out coding errors, and the plot says so.

    Parameters
    ----------
    table : DataFrame
        What :func:`~sktopic.inspection.topic_prevalence` returns.

    Attributes
    ----------
    axes_ : ndarray of matplotlib Axes
        One panel for each topic over time, and otherwise a single one.
    figure_ : matplotlib Figure
        The figure.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.plotting import PrevalenceDisplay
    >>> corpus = make_topic_corpus(200, 2, shares=[3, 1], random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> display = PrevalenceDisplay.from_estimator(model, corpus.data)
    >>> bool(display.table["share"].max() > 0.65)
    True
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        by: Any = None,
        *,
        kind: str = "auto",
        topics: Iterable[int] | None = None,
        ax: Any = None,
        **kwargs: Any,
    ) -> Self:
        """Compute and draw the shares.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
            Pipeline, or in a search.
        X : documents or matrix
            What the estimator takes.
        by : array-like, DataFrame, str or list of those, default=None
            Each document's group or date, or the column of ``X`` that holds them.
        kind : {"auto", "intervals", "heatmap", "lines"}, default="auto"
            As for :meth:`plot`.
        topics : list of int, default=None
            Which topics to draw. None is all.
        ax : matplotlib Axes or array of them, default=None
            As for :meth:`plot`.
        **kwargs
            Passed to :func:`~sktopic.inspection.topic_prevalence`, such as
            ``measure``, ``groups``, ``weights`` or ``freq``.

        Returns
        -------
        display : PrevalenceDisplay
            The drawn display.
        """
        table = topic_prevalence(estimator, X, by, **kwargs)
        return cls(table).plot(ax, kind=kind, topics=topics)

    def plot(
        self, ax: Any = None, *, kind: str = "auto", topics: Iterable[int] | None = None
    ) -> Self:
        """Draw the shares.

        Parameters
        ----------
        ax : matplotlib Axes or array of them, default=None
            Where to draw; "lines" divides it, or takes one for each topic. None makes
            a figure of a suitable size.
        kind : {"auto", "intervals", "heatmap", "lines"}, default="auto"
            "auto" is "lines" for periods, and for numbers other than labels counted
            from 0 or 1; else "intervals" for up to five groups, and "heatmap" for more.
        topics : list of int, default=None
            Which topics to draw. None is all.

        Returns
        -------
        display : PrevalenceDisplay
            The drawn display.
        """
        table = select_topics(self.table, topics).reset_index(drop=True)
        kinds = {"intervals": _intervals, "heatmap": _heatmap, "lines": _lines}
        if kind == "auto":
            is_few = table["group"].nunique() <= _MOST_GROUPS_WITH_INTERVALS
            kind = "intervals" if is_few else "heatmap"
            times, others = _times_and_kinds(table["group"])
            is_course = (
                is_timeline(times) and others.nunique() <= _MOST_GROUPS_WITH_INTERVALS
            )
            kind = "lines" if is_course else kind
        if kind not in kinds:
            raise ValueError(f"kind is {kind!r}. Pass one of {['auto', *kinds]}.")
        self.axes_ = np.ravel(kinds[kind](ax, table, names_in(table)))
        self.figure_ = self.axes_[0].figure
        add_fonts(self.figure_)
        return self


def _intervals(ax: Any, table: pd.DataFrame, names: pd.Series) -> Any:
    groups = table["group"].unique()
    row_height = max(LINE * 1.2, 0.09 * (len(groups) + 1))
    width = MARGIN + (7 if len(groups) > 1 else 5)
    ax = one_axes(ax, width, max(len(names) * row_height + 0.8, 2.5))
    handles = draw_intervals(ax, table, "group", "share", names)
    ax.set(xlabel=_measure(table), xlim=(0, None))
    note_coding_errors(ax)
    ax.xaxis.set_major_formatter(percent)
    open_frame(ax)
    if len(groups) > 1:
        add_legend(ax, handles, _labels(table), width=52)
    return ax


def _heatmap(ax: Any, table: pd.DataFrame, names: pd.Series) -> Any:
    cells = table.assign(group=table["group"].factorize()[0])
    shares = cells.pivot(index="topic", columns="group", values="share").loc[
        names.index
    ]
    shares = pd.DataFrame(shares.to_numpy(), captions(names), _labels(table))
    return heat_map(ax, shares, _measure(table), "{x:.1%}", vmin=0).axes


def _lines(ax: Any, table: pd.DataFrame, names: pd.Series) -> Any:
    times, kinds = _times_and_kinds(table["group"])
    table = table.assign(group=times, x=time_axis(times), thin=table.get("thin", False))
    axes, labels = topic_panels(ax, names), kinds.unique()
    for panel, number in zip(axes, names.index, strict=True):
        rows, handles = table[table["topic"] == number], []
        colors = topic_colors(range(len(labels)) if len(labels) > 1 else [number])
        for label, color in zip(labels, colors, strict=True):
            own = rows[kinds[rows.index] == label].sort_values("x")
            handles += _draw_course(
                panel, own, color, color if len(labels) > 1 else "0.2"
            )
        panel.set_ylim(0, None)
        _label_time(panel, rows)
    if len(labels) > 1:
        add_legend(axes[-1], handles, labels)
    if "n_documents" in table:
        note = f"n={_span(table['n_documents'])} a period"
        if "effective_size" in table:
            note += f"\neffective {_span(table['effective_size'])}"
        note += "; hollow: too few" * int(table["thin"].any())
        axes[-1].set_xlabel(note, size=FONT_SIZE - 1)
    note_coding_errors(axes[-1])
    return axes


def _draw_course(ax: Any, table: pd.DataFrame, fill: Any, color: Any) -> Any:
    # The line leaves out the thin periods, whose spikes would pass for peaks.
    thin = table[table["thin"]]
    solid = table if len(thin) == len(table) else table[~table["thin"]]
    marker = "." if len(solid) < 20 else None
    handles = ax.plot(solid["x"], solid["share"], color=color, lw=1, marker=marker)
    ax.fill_between(solid["x"], solid["low"], solid["high"], fc=fill, alpha=0.4)
    if len(thin):
        ax.plot(thin["x"], thin["share"], "o", ms=3, mfc="w", mec=fill, mew=0.7)
    return handles


def _times_and_kinds(groups: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Part groups of several columns into their times and the other values."""
    if not isinstance(groups.iloc[0], tuple):
        return groups, pd.Series("", index=groups.index)
    columns = pd.DataFrame(groups.tolist(), index=groups.index).infer_objects()
    time = next((c for c in columns if is_timeline(columns[c])), columns.columns[-1])
    return columns.pop(time), group_labels(columns).map(show_group)


def _label_time(ax: Any, table: pd.DataFrame) -> None:
    if isinstance(table["group"].dtype, pd.PeriodDtype):
        dates = import_extra("matplotlib.dates")
        locator = dates.AutoDateLocator(minticks=2, maxticks=6)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))
    elif pd.api.types.is_any_real_numeric_dtype(table["group"]):
        ax.locator_params(axis="x", nbins=4, integer=True)
        ax.ticklabel_format(axis="x", useOffset=False)
    else:
        ends = table.iloc[[0, -1]]
        ax.set_xticks(
            ends["x"], [shorten(show_group(g), 12) for g in ends["group"]], **PLAIN
        )


def _measure(table: pd.DataFrame) -> str:
    label = "Share of answers" if "n_mentions" in table else "Mean share"
    return f"{label}, weighted" if "effective_size" in table else label


def _span(sizes: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{n:,.0f}" for n in (sizes.min(), sizes.max())))


def _labels(table: pd.DataFrame) -> list[str]:
    """Return each group's label with its number of documents."""
    rows = table.drop_duplicates("group")
    labels = [shorten(show_group(group), 20) for group in rows["group"]]
    if "n_documents" not in rows:
        return labels
    return [f"{a} ({n})" for a, n in zip(labels, show_sizes(rows), strict=True)]
