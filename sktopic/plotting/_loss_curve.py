"""The terms of the loss by epoch."""

from typing import Any, Self

import pandas as pd

from sktopic.inspection._analysis.topics import Topics
from sktopic.plotting._axes import FONT_SIZE, PLAIN, open_frame, panels


class LossCurveDisplay:
    """A panel for the loss and for each of its terms, whose scales differ widely.

    The term of negative sampling is shown before ``negative_weight`` is applied.

    Parameters
    ----------
    table : DataFrame
        One row for each epoch and one column for each term.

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
    >>> from sktopic.plotting import LossCurveDisplay
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> LossCurveDisplay.from_estimator(model).table.columns.tolist()
    ['loss', 'reconstruction', 'kl']
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table

    @classmethod
    def from_estimator(cls, estimator: Any, *, ax: Any = None) -> Self:
        """Draw a model's training history.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            An sktopic model: alone, in a Pipeline, or in a search.
        ax : matplotlib Axes or array of them, default=None
            One for each panel, or one to be divided. None makes a figure of a suitable
            size.

        Returns
        -------
        display : LossCurveDisplay
            The drawn display.
        """
        model = Topics(estimator).step.model
        if not hasattr(model, "net_"):
            raise TypeError(
                f"{type(model).__name__} keeps no history of its loss. Pass an sktopic "
                "model."
            )
        history = pd.DataFrame(list(model.net_.history)).set_index("epoch")
        table = history.filter(regex="^train_(?!batch_count)").select_dtypes("number")
        return cls(table.rename(columns=lambda c: c.removeprefix("train_"))).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes or array of them, default=None
            One for each panel, or one to be divided. None makes a figure of a suitable
            size.

        Returns
        -------
        display : LossCurveDisplay
            The drawn display.
        """
        self.axes_ = panels(ax, self.table.shape[1], 2.9, 2.5)
        self.figure_ = self.axes_[0].figure
        for panel, (term, values) in zip(self.axes_, self.table.items(), strict=True):
            panel.plot(values, marker="." if len(values) < 30 else None)
            panel.set_title(term, loc="left", size=FONT_SIZE, weight="bold", **PLAIN)
            panel.set_xlabel("Epoch", size=FONT_SIZE)
            panel.locator_params(axis="x", integer=True, nbins=5, min_n_ticks=1)
            panel.ticklabel_format(useOffset=False)
            open_frame(panel)
        return self
