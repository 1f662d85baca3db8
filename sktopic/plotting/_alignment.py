"""How topics line up with other topics, or with their documents."""

from typing import Any, Self

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._analysis.topics import Topics, captions
from sktopic.inspection._views.alignment import WordLists, matched_first
from sktopic.metrics import alignment_matrix
from sktopic.metrics._overlap import match_greedily
from sktopic.plotting._axes import heat_map
from sktopic.plotting._fonts import add_fonts


class AlignmentDisplay:
    """A heat map of topics against topics.

    Parameters
    ----------
    table : DataFrame
        The values, with the labels as index and columns.
    label : str, default="Rank-biased overlap"
        What the colour bar is called.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The axes.
    figure_ : matplotlib Figure
        The figure.
    image_ : matplotlib AxesImage
        The cells.

    Examples
    --------
    >>> from sktopic.plotting import AlignmentDisplay
    >>> ours = [["cat", "dog", "pet"], ["car", "bus", "road"]]
    >>> theirs = [["bus", "car", "fare"], ["cat", "dog", "pet"]]
    >>> display = AlignmentDisplay.from_estimators(ours, theirs, n_words=3)
    >>> display.table.to_numpy().round(1).tolist()
    [[1.0, 0.0], [0.0, 0.6]]
    """

    def __init__(
        self, table: pd.DataFrame, *, label: str = "Rank-biased overlap"
    ) -> None:
        self.table = table
        self.label = label

    @classmethod
    def from_estimators(
        cls, first: Any, second: Any, *, n_words: int = 10, ax: Any = None
    ) -> Self:
        """Draw the overlap of two models' topics, with partners on the diagonal.

        Parameters
        ----------
        first, second : fitted estimator, EditedTopics, or word lists
            The rows and the columns, as for :func:`~sktopic.inspection.align_topics`.
        n_words : int, default=10
            How many words of each topic count.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : AlignmentDisplay
            The drawn display.
        """
        left, right = WordLists.of(first, n_words), WordLists.of(second, n_words)
        overlap = left.overlap(right)
        rows, columns = map(matched_first, match_greedily(overlap), overlap.shape)
        table = pd.DataFrame(overlap, captions(left.names), captions(right.names))
        table = table.rename_axis(index="First", columns="Second")
        return cls(table.iloc[rows, columns]).plot(ax, vmin=0, vmax=1)

    @classmethod
    def from_topic_vectors(
        cls, estimator: Any, X: Any, *, statistic: str = "std", ax: Any = None
    ) -> Self:
        """Draw how each topic's vector lies to each topic's documents.

        This is the :func:`~sktopic.metrics.alignment_matrix` of Shamanta et al. (2015).

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            A ``TopicVec``: alone, in a Pipeline, or in a search.
        X : documents or matrix
            What the estimator takes.
        statistic : {"std", "mean"}, default="std"
            How the cosines are summed up. On the diagonal, the paper's standard
            deviation is best low, and the mean is best high.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : AlignmentDisplay
            The drawn display.
        """
        topics = Topics(estimator)
        model = topics.step.model
        if not hasattr(model, "topic_vectors_"):
            raise TypeError(
                f"{type(model).__name__} has no topic vectors. Pass a TopicVec, or "
                "compare two models with from_estimators."
            )
        analysis = Analysis(estimator, X)
        rows = np.flatnonzero(analysis.top != UNASSIGNED)
        values = alignment_matrix(
            topics.average(model.topic_vectors_),
            np.asarray(model.embed(topics.step.model_input(analysis.X)))[rows],
            analysis.top[rows],
            statistic=statistic,
        )
        labels = captions(analysis.names)
        table = pd.DataFrame(values, labels, labels)
        table = table.rename_axis(index="Vector of topic", columns="Documents of topic")
        return cls(table, label=f"Cosine ({statistic})").plot(ax)

    def plot(self, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the heat map.

        Parameters
        ----------
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.
        **kwargs
            Passed to ``imshow``, such as ``cmap``.

        Returns
        -------
        display : AlignmentDisplay
            The drawn display.
        """
        self.image_ = heat_map(ax, self.table, self.label, "{x:.2f}", **kwargs)
        self.ax_, self.figure_ = self.image_.axes, self.image_.figure
        add_fonts(self.figure_)
        return self
