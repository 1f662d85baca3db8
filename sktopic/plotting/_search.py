"""A search's scores over two parameters."""

from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from sktopic.plotting._axes import heat_map
from sktopic.plotting._fonts import add_fonts


class SearchHeatmapDisplay:
    """The mean test score for each pair of values of two parameters, such as M and λ.

    Parameters
    ----------
    table : DataFrame
        The scores. The names of its index and columns label the axes.
    label : str, default="score"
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
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sktopic import ProdLDA
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.plotting import SearchHeatmapDisplay
    >>> search = GridSearchCV(
    ...     ProdLDA(4, negative_sampling=True, max_iter=2),
    ...     {"n_masked_topics": [1, 2], "negative_weight": [0.25, 1.0]},
    ...     cv=2,
    ... ).fit(make_topic_corpus(200, 4, random_state=0).data)
    >>> SearchHeatmapDisplay.from_estimator(search).table.shape
    (2, 2)
    """

    def __init__(self, table: pd.DataFrame, *, label: str = "score") -> None:
        self.table = table
        self.label = label

    @classmethod
    def from_estimator(
        cls,
        search: Any,
        *,
        x: str = "negative_weight",
        y: str = "n_masked_topics",
        metric: str | None = None,
        ax: Any = None,
    ) -> Self:
        """Draw a search's results. Each cell has its best over any other parameters.

        Parameters
        ----------
        search : fitted search
            Anything with ``cv_results_``, such as ``GridSearchCV``.
        x : str, default="negative_weight"
            The parameter of the columns. A step's prefix may be left out.
        y : str, default="n_masked_topics"
            The parameter of the rows.
        metric : str, default=None
            A name in the search's ``scoring``. None is that of ``refit``, or the first.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : SearchHeatmapDisplay
            The drawn display.
        """
        if not hasattr(search, "cv_results_"):
            raise ValueError(
                f"This {type(search).__name__} has no cv_results_. Pass a search, such "
                "as GridSearchCV, after calling its fit."
            )
        results = search.cv_results_
        metrics = _after("mean_test_", results)
        refit = getattr(search, "refit", None)
        metric = metric or (refit if refit in metrics else metrics[0])
        if metric not in metrics:
            raise ValueError(f"The search has no {metric!r}. Pass one of {metrics}.")
        searched = _after("param_", results)
        row, column = _full_name(y, searched), _full_name(x, searched)
        scores = pd.Series(results[f"mean_test_{metric}"])
        rows, columns = (_values(results["params"], name) for name in (row, column))
        table = scores.groupby([rows, columns], observed=True).max().unstack()
        table = table.sort_index().sort_index(axis=1).rename_axis(index=y, columns=x)
        return cls(table, label=f"mean test {metric}").plot(ax)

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
        display : SearchHeatmapDisplay
            The drawn display.
        """
        table = self.table.rename(index=_rounded, columns=_rounded)
        # Enough decimals to tell the cells apart.
        spread = np.nan_to_num(table.max(axis=None) - table.min(axis=None)) or 0.1
        decimals = int(np.clip(1 - np.floor(np.log10(spread)), 0, 5))
        self.image_ = heat_map(ax, table, self.label, f"{{x:.{decimals}f}}", **kwargs)
        self.ax_, self.figure_ = self.image_.axes, self.image_.figure
        add_fonts(self.figure_)
        return self


def _after(prefix: str, names: Any) -> list[str]:
    return [name.removeprefix(prefix) for name in names if name.startswith(prefix)]


def _full_name(name: str, searched: list[str]) -> str:
    matches = [full for full in searched if f"__{full}".endswith(f"__{name}")]
    if len(matches) != 1:
        raise ValueError(
            f"The search has {len(matches)} parameters called {name!r}. Pass x and y "
            f"from {searched}."
        )
    return matches[0]


def _values(candidates: list[dict[str, Any]], name: str) -> pd.Series:
    """Return numbers, or else texts in the order of the search; NaN where unset."""
    values = {
        row: params[name] for row, params in enumerate(candidates) if name in params
    }
    if all(isinstance(value, Real) for value in values.values()):
        return pd.Series(values)
    texts = pd.Series(map(str, values.values()), index=list(values))
    return texts.astype(pd.CategoricalDtype(texts.unique()))


def _rounded(value: Any) -> Any:
    return f"{value:.4g}" if isinstance(value, float) else value
