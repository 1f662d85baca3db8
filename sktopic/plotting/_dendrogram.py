"""Which topics, or which labels, are alike."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.groups import group_labels, read_groups
from sktopic.inspection._analysis.topics import Topics, captions, shorten
from sktopic.inspection._statistics.tree import joined_positions, link, parent_names
from sktopic.plotting._axes import FONT_SIZE, LINE, MARGIN, PLAIN, one_axes, open_frame
from sktopic.plotting._fonts import add_fonts

# About how wide a letter of a parent's name is, in inches.
_LETTER = 0.065


class DendrogramDisplay:
    """A tree of topics or labels, by average linkage on cosine distances.

    Parameters
    ----------
    linkage : ndarray of shape (n_leaves - 1, 4)
        The tree, as ``scipy.cluster.hierarchy.linkage`` gives it.
    names : list of str
        The name of each leaf.
    parent_names : list of str, default=None
        The name of each row of ``linkage``.

    Attributes
    ----------
    ax_ : matplotlib Axes
        The axes.
    figure_ : matplotlib Figure
        The figure.

    Examples
    --------
    >>> from sktopic.plotting import DendrogramDisplay
    >>> vectors = [[1.0, 0.1], [0.0, 1.0], [1.0, 0.2]]
    >>> display = DendrogramDisplay.from_vectors(vectors, ["cat", "car", "dog"])
    >>> sorted(display.names[int(i)] for i in display.linkage[0, :2])  # Joined first
    ['cat', 'dog']
    """

    def __init__(
        self,
        linkage: Any,
        names: Iterable[Any],
        parent_names: Iterable[Any] | None = None,
    ) -> None:
        self.linkage = linkage
        self.names = list(names)
        self.parent_names = None if parent_names is None else list(parent_names)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any = None,
        labels: Any = None,
        *,
        mixtures: Any = None,
        ax: Any = None,
    ) -> Self:
        """Draw the tree of a model's topics, or that of labels.

        A topic is its words' weights less their mean, or for ``TopicVec`` its vector.
        A label is its documents' mean shares. :meth:`from_tree` draws the tree of
        topics that their documents give.

        Parameters
        ----------
        estimator : fitted estimator or EditedTopics
            An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
            Pipeline, or in a search.
        X : documents or matrix, default=None
            What the estimator takes. Only for a tree of labels.
        labels : array-like of shape (n_documents,) or str, default=None
            Each document's label, or the column of ``X`` that holds them.
        mixtures : array-like of shape (n_documents, n_components), default=None
            The topic model's ``transform`` of ``X``, if it is at hand or needs side
            inputs.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : DendrogramDisplay
            The drawn display.
        """
        if X is None and labels is None and mixtures is None:
            topics = Topics(estimator)
            # Only TopicVec has these. ContrastTM trains like topics' vectors apart.
            if hasattr(topics.step.model, "document_vectors_"):
                vectors = topics.average(topics.step.model.topic_vectors_)
            else:
                weights = topics.components
                vectors = weights - weights.mean(axis=1, keepdims=True)
            names = captions(topics.names())
            linkage = _checked_linkage(vectors, names, topics.parents)
            return cls(linkage, names, parent_names(topics, linkage)).plot(ax)
        if X is None or labels is None:
            raise ValueError(
                "Pass both X and labels for a tree of labels, or the estimator alone "
                "for a tree of topics. from_tree draws topic_tree(estimator, X)."
            )
        analysis = Analysis(estimator, X, mixtures)
        groups = group_labels(read_groups(analysis, labels, None, "labels"))
        groups = groups[analysis.is_filled[groups.index]]
        shares = pd.DataFrame(analysis.shares[groups.index], index=groups)
        shares = shares.groupby(level=0, observed=True).mean()
        return cls.from_vectors(shares, shares.index, ax=ax)

    @classmethod
    def from_tree(cls, tree: pd.DataFrame, *, ax: Any = None) -> Self:
        """Draw topics and their parents, with their sizes.

        Parameters
        ----------
        tree : DataFrame
            What :func:`~sktopic.inspection.topic_tree` returns.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : DendrogramDisplay
            The drawn display.
        """
        tree, n_leaves = tree.sort_index(), (len(tree) + 1) // 2
        _check_leaves(n_leaves, n_leaves)
        leaves, parents = tree.iloc[:n_leaves], tree.iloc[n_leaves:]
        children = [np.flatnonzero(tree["parent"].isin([n])) for n in parents.index]
        linkage = np.column_stack(
            [children, parents["distance"], parents["topics"].map(len)]
        )
        names = [
            *captions(leaves["name"], 26),
            *(shorten(n, 30) for n in parents["name"]),
        ]
        names = list(map("{} ({:.0%})".format, names, tree["prevalence"]))
        return cls(linkage, names[:n_leaves], names[n_leaves:]).plot(ax)

    @classmethod
    def from_vectors(
        cls, vectors: Any, names: Iterable[Any], *, ax: Any = None
    ) -> Self:
        """Draw the tree of any vectors, such as ``TopicVec``'s ``tag_vectors_``.

        Parameters
        ----------
        vectors : array-like of shape (n_leaves, size)
            Two or more vectors.
        names : list of str
            The name of each.
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.

        Returns
        -------
        display : DendrogramDisplay
            The drawn display.
        """
        names = list(names)
        return cls(_checked_linkage(np.asarray(vectors), names), names).plot(ax)

    def plot(self, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the tree.

        Parameters
        ----------
        ax : matplotlib Axes, default=None
            Where to draw. None makes a figure of a suitable size.
        **kwargs
            Passed to scipy's ``dendrogram``, such as ``color_threshold``.

        Returns
        -------
        display : DendrogramDisplay
            The drawn display.
        """
        width = MARGIN + (7 if self.parent_names else 5)
        self.ax_ = ax = one_axes(ax, width, max(LINE * len(self.names) + 0.8, 2.5))
        self.figure_ = ax.figure
        drawn = hierarchy.dendrogram(
            self.linkage,
            labels=[shorten(name, 38) for name in self.names],
            orientation="right",
            leaf_font_size=FONT_SIZE,
            leaf_rotation=0,
            ax=ax,
            **{"above_threshold_color": "0.4"} | kwargs,
        )
        for label in ax.get_yticklabels():
            label.set(**PLAIN)
        # A truncated tree has other leaves.
        if self.parent_names and not kwargs.get("truncate_mode"):
            self._name_parents(drawn["leaves"])
        ax.set_xlabel("Cosine distance")
        open_frame(ax)
        add_fonts(self.figure_)
        return self

    def _name_parents(self, leaves: list[int]) -> None:
        """Write each name between its two branches, where no other name comes."""
        rows, width = np.argsort(leaves), self.ax_.bbox.width / self.figure_.dpi
        groups, widest = joined_positions(self.linkage), self.ax_.get_xlim()[1]
        for (first, second, distance, _), name in zip(
            self.linkage, self.parent_names or (), strict=True
        ):
            gap = max(rows[groups[int(child)]].min() for child in (first, second))
            name = shorten(name, 38)
            # To the left there are no lines, but there may be no room.
            side = -1 if distance / widest * width > _LETTER * len(name) else 1
            self.ax_.annotate(
                name,
                (distance, 10 * gap),  # scipy puts the leaves at 5, 15, 25, ...
                xytext=(3 * side, 0),
                textcoords="offset points",
                ha="right" if side < 0 else "left",
                va="center",
                size=FONT_SIZE - 1,
                style="italic",
                bbox={"facecolor": "white", "linewidth": 0, "pad": 0},
                **PLAIN,
            )


def _checked_linkage(vectors: Any, names: list[Any], parents: Any = None) -> Any:
    _check_leaves(len(vectors), len(names))
    return link(vectors, parents)


def _check_leaves(n_vectors: int, n_names: int) -> None:
    if n_vectors < 2 or n_names != n_vectors:
        raise ValueError(
            "A tree needs two or more leaves, each with a name, but there are "
            f"{n_vectors} vectors and {n_names} names."
        )
