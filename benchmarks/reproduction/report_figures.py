"""The pictures of the manual."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from reproduction.protocol import read
from sktopic import GSM, datasets, plotting


def _panels(n: int, width: float, height: float) -> tuple[Figure, np.ndarray]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(1, n, squeeze=False)[0]


def topics() -> Figure:
    """Draw what the README's example does."""
    model = GSM(8, random_state=0).fit(datasets.load_lee().data)
    return plotting.TopWordsDisplay.from_estimator(model, n_words=6).figure_


def topic_counts() -> Figure:
    """Draw Figure 5 of Adhya et al."""
    figure, axes = _panels(3, 11, 3)
    display = plotting.MetricCurveDisplay(read("topic-counts"))
    for ax, metric in zip(axes, ("npmi", "c_v", "irbo"), strict=True):
        display.plot(ax, metric=metric)
    for ax in axes[:-1]:
        ax.get_legend().remove()
    return figure


def vocabulary_sizes() -> Figure:
    """Draw Figure 7 of Adhya et al."""
    figure, [ax] = _panels(1, 7, 3)
    plotting.MetricCurveDisplay(read("vocabulary-sizes")).plot(ax, metric="npmi")
    return figure


def maps() -> Figure:
    """Draw Figure 6 of Adhya et al., for ProdLDA."""
    figure, axes = _panels(2, 10, 4.6)
    points = read("maps").set_index("model")
    for ax, model in zip(axes, ("ProdLDA", "ProdLDA-Neg"), strict=True):
        own = points.loc[model]
        ax.scatter(own["x"], own["y"], c=own["topic"], s=5, cmap="tab20")
        ax.set_title(f"{model}: silhouette {own['silhouette'].iloc[0]:.3f}")
        ax.set_axis_off()
    return figure


def alignment() -> Figure:
    """Draw Figure 2 of Shamanta et al., and the mean cosines beside it."""
    figure, axes = _panels(2, 8, 3)
    cells = read("alignment").query("model == 'TopicVec' and corpus == 'synthetic'")
    for ax, statistic in zip(axes, ("std", "mean"), strict=True):
        table = cells.pivot(index="vector", columns="documents", values=statistic)
        table = table.rename_axis(index="Vector of topic", columns="Documents of topic")
        plotting.AlignmentDisplay(table, label=f"Cosine ({statistic})").plot(ax)
    return figure


def trees() -> Figure:
    """Draw Figures 3 and 4 of Shamanta et al."""
    figure, axes = _panels(2, 11, 4.6)
    leaves = read("trees").set_index("corpus")
    for ax, corpus in zip(axes, ("synthetic", "20ng"), strict=True):
        own = leaves.loc[corpus]
        vectors = own["vector"].str.split(expand=True).astype(float)
        plotting.DendrogramDisplay.from_vectors(vectors, own["name"], ax=ax)
    return figure


def scaling() -> Figure:
    """Draw Figure 8 of Shamanta et al."""
    figure, axes = _panels(3, 10, 2.6)
    times: pd.DataFrame = read("scaling").pivot_table(
        "cpu_seconds", ["varied", "value"], "document_length", "median"
    )
    for ax, varied in zip(axes, times.index.unique("varied"), strict=True):
        ax.plot(times.loc[varied], marker="o")
        ax.set(
            xlabel=varied, ylabel="Seconds", xlim=0, ylim=(0, 1.1 * times.max().max())
        )
    return figure


ALL = [topics, topic_counts, vocabulary_sizes, maps, alignment, trees, scaling]
