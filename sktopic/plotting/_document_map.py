"""Documents as points, coloured by their top topic."""

from typing import Any, Self

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import captions
from sktopic.inspection._views.colors import topic_colors
from sktopic.inspection._views.map import (
    MAX_DOCUMENTS,
    densest_points,
    map_documents,
)
from sktopic.plotting._axes import FONT_SIZE, PLAIN, names_in, one_axes
from sktopic.plotting._fonts import add_fonts


class DocumentMapDisplay:
    """A map of the documents' mixtures, with each topic's name beside its documents.

    Near points have similar mixtures. The sizes of clusters, and the distances between
    them, mean little.

    Parameters
    ----------
    table : DataFrame
        One row for each document, with the columns ``x``, ``y``, ``topic``, ``name``.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The axes.
    figure_ : matplotlib Figure
        The figure.
    scatter_ : matplotlib PathCollection
        The points.
    labels_ : list of matplotlib Annotation
        The labels, largest topic first. They move apart whenever the figure is drawn,
        and one that finds no room is not shown.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.plotting import DocumentMapDisplay
    >>> corpus = make_topic_corpus(200, 3, random_state=0)
    >>> model = GSM(3, random_state=0).fit(corpus.data)
    >>> display = DocumentMapDisplay.from_estimator(model, corpus.data, random_state=0)
    >>> len(display.table), len(display.labels_)
    (200, 3)
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        *,
        max_documents: int = MAX_DOCUMENTS,
        mixtures: Any = None,
        random_state: int | np.random.RandomState | None = None,
        ax: Any = None,
    ) -> Self:
        """Compute and draw the map of the documents that have a topic.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
            Pipeline, or in a search.
        X : documents or matrix
            What the estimator takes. Its index becomes that of ``table``.
        max_documents : int, default=5000
            Of more documents, a random sample of this size is drawn.
        mixtures : array-like of shape (n_documents, n_components), default=None
            The topic model's ``transform`` of ``X``, if it is at hand or needs side
            inputs.
        random_state : int, RandomState instance or None, default=None
            Decides the sample and the layout.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : DocumentMapDisplay
            The drawn display.
        """
        analysis = Analysis(estimator, X, mixtures)
        table = map_documents(analysis, max_documents, random_state)
        return cls(table.set_axis(analysis.index[table.index])).plot(ax)

    def plot(self, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the points and their labels.

        Parameters
        ----------
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.
        **kwargs
            Passed to ``scatter``, such as ``s`` and ``alpha``.

        Returns
        -------
        display : DocumentMapDisplay
            The drawn display.
        """
        table, anchors = self.table, densest_points(self.table)
        width = max(9, 1.5 * len(anchors) ** 0.5)
        self.ax_ = ax = one_axes(ax, width, 0.75 * width)
        self.figure_ = ax.figure
        size = np.clip(500 * width**2 / len(table), 4, 30)
        style = {"s": size, "alpha": 0.7, "linewidths": 0}
        self.scatter_ = ax.scatter(
            table["x"], table["y"], c=topic_colors(table["topic"]), **style | kwargs
        )
        ax.set_axis_off()
        # The more labels must share the map, the shorter they are.
        width = 30 if len(anchors) <= 40 else 20
        self.labels_ = [
            ax.annotate(
                caption,
                anchor,
                xytext=(0, 0),
                textcoords="offset points",
                ha="center",
                va="center",
                fontsize=FONT_SIZE,
                bbox={"boxstyle": "round,pad=0.2", "fc": (1, 1, 1, 0.85), "ec": color},
                in_layout=False,
                **PLAIN,
            )
            for caption, anchor, color in zip(
                captions(names_in(table)[anchors.index], width),
                anchors.to_numpy(),
                topic_colors(anchors.index),
                strict=True,
            )
        ]
        # That module needs matplotlib, which this one must import without.
        from sktopic.plotting._label_layout import LabelLayout

        ax.add_artist(LabelLayout(self.labels_))
        add_fonts(self.figure_)
        return self
