"""Each topic's words as bars."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.topics import Topics, captions, shorten
from sktopic.inspection._views.colors import topic_colors
from sktopic.plotting._axes import (
    FONT_SIZE,
    LINE,
    PLAIN,
    names_in,
    panels,
    select_topics,
)
from sktopic.plotting._fonts import add_fonts


class TopWordsDisplay:
    """A panel for each topic, with its top words' weights in ``components_``.

    Each panel is scaled to its heaviest word.

    Parameters
    ----------
    table : DataFrame
        The columns ``topic``, ``name``, ``word`` and ``weight``, heaviest first.

    Attributes
    ----------
    axes_ : ndarray of matplotlib Axes
        The panels.
    figure_ : matplotlib Figure
        The figure.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.plotting import TopWordsDisplay
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> display = TopWordsDisplay.from_estimator(model, n_words=3)
    >>> sorted(word[:2] for word in display.table["word"])
    ['t0', 't0', 't0', 't1', 't1', 't1']
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        *,
        n_words: int = 10,
        topics: Iterable[int] | None = None,
        ax: Any = None,
    ) -> Self:
        """Draw a model's top words.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
            Pipeline, or in a search.
        n_words : int, default=10
            Number of words per topic.
        topics : list of int, default=None
            Which topics to draw. None is all.
        ax : matplotlib Axes or array of them, default=None
            One for each panel, or one to be divided. None makes a figure of a suitable
            size.

        Returns
        -------
        display : TopWordsDisplay
            The drawn display.
        """
        found = Topics(estimator)
        columns = found.top_columns(n_words)
        table = found.names().repeat(columns.shape[1]).reset_index()
        table["word"] = np.ravel(found.top_words(n_words))
        table["weight"] = np.take_along_axis(found.components, columns, 1).ravel()
        return cls(table).plot(ax, topics=topics)

    def plot(self, ax: Any = None, *, topics: Iterable[int] | None = None) -> Self:
        """Draw the bars.

        Parameters
        ----------
        ax : matplotlib Axes or array of them, default=None
            One for each panel, or one to be divided. None makes a figure of a suitable
            size.
        topics : list of int, default=None
            Which topics to draw. None is all.

        Returns
        -------
        display : TopWordsDisplay
            The drawn display.
        """
        table = select_topics(self.table, topics)
        names = names_in(table)
        height = LINE * len(table) / len(names) + 0.45
        self.axes_ = panels(ax, len(names), 2.5, height)
        self.figure_ = self.axes_[0].figure
        for panel, title, color, (_, own) in zip(
            self.axes_,
            captions(names, 24),
            topic_colors(names.index),
            table.groupby("topic", sort=False),
            strict=True,
        ):
            rows = range(len(own))
            panel.barh(rows, own["weight"], height=0.86, color=color, alpha=0.45)
            # On the bars, so that long words take no room from the panels.
            for row, word in enumerate(own["word"]):
                panel.text(
                    0.02,
                    row,
                    shorten(word, 26),
                    transform=panel.get_yaxis_transform(),
                    va="center",
                    fontsize=FONT_SIZE,
                    **PLAIN,
                )
            panel.set_ylim(len(own) - 0.5, -0.5)
            panel.set_title(title, loc="left", size=FONT_SIZE, weight="bold", **PLAIN)
            panel.set_axis_off()
        add_fonts(self.figure_)
        return self
