"""Figures that grow with what they show, and labels that stay text."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sktopic._utils.extras import import_extra
from sktopic.inspection._analysis.topics import captions, shorten
from sktopic.inspection._views.colors import topic_colors

#: For users' words: matplotlib would read anything between dollar signs as a formula.
PLAIN = {"parse_math": False, "usetex": False}
FONT_SIZE = 9
#: Inches that a line of labels needs.
LINE = 0.19
#: Inches that the longest caption needs.
MARGIN = 2.4

_MOST_CELLS_WITH_VALUES = 150


def one_axes(ax: Any, width: float, height: float) -> Any:
    """Return the caller's axes, or new ones in a figure of so many inches."""
    if ax is None:
        pyplot = import_extra("matplotlib.pyplot")
        _, ax = pyplot.subplots(figsize=(width, height), layout="constrained")
    return ax


def panels(ax: Any, n: int, width: float, height: float) -> Any:
    """Return ``n`` axes: the caller's, a grid in place of one, or a new figure's."""
    if ax is not None and np.size(ax) >= n:
        return np.ravel(ax)[:n]
    n_rows = math.ceil(n / max(5, math.ceil(math.sqrt(n / 2))))
    n_columns = math.ceil(n / n_rows)
    if np.size(ax) > 1:
        raise ValueError(
            f"The plot has {n} panels, but ax holds {np.size(ax)} axes. Pass {n}, or "
            "a single one to be divided."
        )
    frame = one_axes(ax, n_columns * width + 0.3, n_rows * height + 0.3)
    figure, grid = frame.figure, frame.get_subplotspec().subgridspec(n_rows, n_columns)
    frame.remove()
    return np.array([figure.add_subplot(grid[cell]) for cell in range(n)])


def topic_panels(ax: Any, names: pd.Series) -> Any:
    """Return a titled panel for each topic, with shares on its vertical axis."""
    axes = panels(ax, len(names), 3, 1.8)
    for panel, title in zip(axes, captions(names, 24), strict=True):
        panel.set_title(title, loc="left", size=FONT_SIZE, weight="bold", **PLAIN)
        panel.locator_params(axis="y", nbins=4)
        panel.yaxis.set_major_formatter(percent)
        open_frame(panel)
    return axes


def draw_intervals(
    ax: Any, table: pd.DataFrame, by: str, value: str, names: pd.Series
) -> list[Any]:
    """Give each topic a row, with a point and an interval for each value of ``by``."""
    codes, kinds = table[by].factorize()
    handles = []
    for position, color in enumerate(topic_colors(range(len(kinds)))):
        own = table[codes == position]
        shift = (position + 1) / (len(kinds) + 1) - 0.5
        rows = names.index.get_indexer(own["topic"]) + shift
        ax.hlines(rows, own["low"], own["high"], color=color)
        handles += ax.plot(own[value], rows, "osD^v"[position % 5], c=color, ms=4)
    for row in range(0, len(names), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0, lw=0)
    label_rows(ax, captions(names))
    return handles


def note_coding_errors(ax: Any) -> None:
    """Say under the axes' label what their intervals do not hold."""
    lines = filter(None, [ax.get_xlabel(), "Intervals leave out coding errors"])
    ax.xaxis.label.set_text("\n".join(lines))


def percent(share: float, position: int) -> str:
    """Format a tick."""
    return f"{round(100 * share, 10):g}%"


def open_frame(ax: Any) -> None:
    """Leave out the lines above and to the right."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=FONT_SIZE)


def label_rows(ax: Any, labels: Sequence[str]) -> None:
    """Name the rows 0, 1, ... from the top down."""
    ax.set_yticks(range(len(labels)), labels, fontsize=FONT_SIZE, **PLAIN)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)


def add_legend(
    ax: Any, handles: Sequence[Any], labels: Iterable[Any], width: int = 32
) -> None:
    """Put a legend beside the axes, where it hides nothing."""
    # The texts come afterwards, since a label that starts with _ would be dropped.
    legend = ax.legend(
        handles,
        [" "] * len(handles),
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        frameon=False,
        fontsize=FONT_SIZE,
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=shorten(label, width), **PLAIN)


def heat_map(ax: Any, table: pd.DataFrame, label: str, form: str, **style: Any) -> Any:
    """Draw a table with a colour bar, in the format ``form``, and return the image."""
    rows, columns = ([shorten(v, 38) for v in values] for values in table.axes)
    has_values = table.size <= _MOST_CELLS_WITH_VALUES
    cell_width, cell_height = (0.62, 0.42) if has_values else (LINE, LINE)
    longest_row, longest_column = (max(map(len, labels)) for labels in (rows, columns))
    is_upright = longest_column > 6 or not has_values
    width = max(len(columns) * cell_width, 3.5)
    height = max(len(rows) * cell_height, 2.5)
    ax = one_axes(
        ax,
        width + 0.07 * longest_row + 1.8,
        height + 0.07 * longest_column * is_upright + 0.8,
    )

    values = table.to_numpy(dtype=float)
    style = {"cmap": "Blues", "aspect": "auto", "interpolation": "nearest"} | style
    image = ax.imshow(values, **style)
    label_rows(ax, rows)
    rotation = 90 * is_upright
    ax.set_xticks(
        range(len(columns)), columns, rotation=rotation, fontsize=FONT_SIZE, **PLAIN
    )
    ax.tick_params(length=0)
    ax.set_xlabel(table.columns.name, **PLAIN)
    ax.set_ylabel(table.index.name, **PLAIN)
    # The bar keeps its size beside a large map.
    length = min(height, 4)
    bar = ax.inset_axes(
        [1 + 0.15 / width, 1 - length / height, 0.18 / width, length / height]
    )
    ticks = import_extra("matplotlib.ticker").MaxNLocator(6, steps=[1, 2, 5])
    colorbar = ax.figure.colorbar(image, cax=bar, ticks=ticks, format=form)
    colorbar.set_label(label, **PLAIN)
    bar.tick_params(labelsize=FONT_SIZE)
    if has_values:
        for row, column in np.argwhere(np.isfinite(values)):
            value = values[row, column]
            is_dark = np.dot(image.to_rgba(value)[:3], [0.3, 0.59, 0.11]) < 0.5
            ax.text(
                column,
                row,
                form.format(x=value),
                color="white" if is_dark else "black",
                fontsize=FONT_SIZE,
                ha="center",
                va="center",
            )
    return image


def select_topics(table: pd.DataFrame, topics: Iterable[int] | None) -> pd.DataFrame:
    """Return the rows of the topics asked for, in that order."""
    if topics is None:
        return table
    known = table["topic"].unique().tolist()
    wanted = list(dict.fromkeys(topics)) if np.iterable(topics) else []
    if not wanted or not set(wanted) <= set(known):
        raise ValueError(f"topics is {topics!r}. Pass a list of any of {known}.")
    return table.set_index("topic").loc[wanted].reset_index()


def show_sizes(table: pd.DataFrame) -> list[str]:
    """Return each row's number of documents, with the effective one if weighted."""
    sizes = table["n_documents"].map("n={:,}".format)
    if "effective_size" in table:
        sizes += table["effective_size"].map(", effective {:,.0f}".format)
    return sizes.tolist()


def names_in(table: pd.DataFrame) -> pd.Series:
    """Return the name of each topic in a tidy table."""
    return table.groupby("topic", sort=False)["name"].first()
