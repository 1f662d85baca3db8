"""Which topics, or which labels, are alike."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from sklearn.metrics.pairwise import cosine_distances

from sktopic.inspection._prevalence import read_groups
from sktopic.inspection._reading import Reading
from sktopic.inspection._topics import Topics, captions, shorten
from sktopic.plotting._axes import FONT_SIZE, LINE, MARGIN, PLAIN, one_axes, open_frame


class DendrogramDisplay:
    """A tree of topics or labels, by average linkage on cosine distances.

    Parameters
    ----------
    linkage : ndarray of shape (n_leaves - 1, 4)
        The tree, as ``scipy.cluster.hierarchy.linkage`` gives it.
    names : list of str
        The name of each leaf.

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

    def __init__(self, linkage: Any, names: Iterable[Any]) -> None:
        self.linkage = linkage
        self.names = list(names)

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

        A topic is its vector in ``topic_vectors_`` if the model has those, and else
        its words' weights less their mean. A label is its documents' mean shares.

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
            if hasattr(topics.step.model, "topic_vectors_"):
                vectors = topics.average(topics.step.model.topic_vectors_)
            else:
                weights = topics.components
                vectors = weights - weights.mean(axis=1, keepdims=True)
            return cls.from_vectors(vectors, captions(topics.names()), ax=ax)
        if X is None or labels is None:
            raise ValueError(
                "Pass both X and labels for a tree of labels, or the estimator alone "
                "for a tree of topics."
            )
        reading = Reading(estimator, X, mixtures)
        groups = read_groups(reading, labels, None, "labels")
        shares = pd.DataFrame(reading.shares[groups.index], index=groups)
        shares = shares.groupby(level=0, observed=True).mean()
        return cls.from_vectors(shares, shares.index, ax=ax)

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
        distances, names = cosine_distances(np.asarray(vectors)), list(names)
        if len(distances) < 2 or len(names) != len(distances):
            raise ValueError(
                "A tree needs two or more leaves, each with a name, but there are "
                f"{len(distances)} vectors and {len(names)} names."
            )
        pairs = distances[np.triu_indices_from(distances, k=1)]
        linkage = hierarchy.linkage(pairs, "average", optimal_ordering=True)
        return cls(linkage, names).plot(ax)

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
        self.ax_ = ax = one_axes(ax, MARGIN + 5, max(LINE * len(self.names) + 0.8, 2.5))
        self.figure_ = ax.figure
        hierarchy.dendrogram(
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
        ax.set_xlabel("Cosine distance")
        open_frame(ax)
        return self
