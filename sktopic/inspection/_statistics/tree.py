"""Topics under parents, by how alike their documents' words are."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from sklearn.metrics.pairwise import cosine_distances

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Floats, Topics

#: More than any cosine distance.
_APART = 4


def topic_tree(estimator: Any, X: Any, *, mixtures: Any = None) -> pd.DataFrame:
    """Arrange the topics under named parents, with their sizes.

    The two most alike topics or parents are joined, until one root is left. Topics are
    alike if their documents in ``X`` use the same words. If the model has ``parents_``,
    each broad theme is complete before any two are joined, and has its ``parent_name``.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes, usually the corpus that it was fitted on.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        One row for each topic and parent. The root comes first, and each parent before
        its two children, the larger first. Topics keep their numbers in the index, and
        parents have higher ones, in the order of joining.

        - ``name``: as in :func:`topic_table`. A parent's describes all its documents.
        - ``parent``, ``depth``: the row above it, and how many there are.
        - ``topics``: the numbers of the topics under it.
        - ``prevalence``, ``n_documents``: their sums, as in :func:`topic_table`.
        - ``distance``: the cosine distance between its children; 0 for a topic. A join
          of broad themes has at least the distance of the joins within them.

    See Also
    --------
    EditedTopics.reduced : Cut the tree at a number of topics.
    sktopic.plotting.DendrogramDisplay.from_tree : Draw it.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import make_two_level_corpus
    >>> from sktopic.inspection import topic_tree
    >>> texts = make_two_level_corpus(random_state=0).data
    >>> tree = topic_tree(ContrastTM(4, random_state=0).fit(texts), texts)
    >>> tree["n_documents"].tolist()
    [400, 200, 100, 100, 200, 100, 100]
    """
    analysis = Analysis(estimator, X, mixtures)
    table = describe_tree(analysis)
    table.insert(0, "name", table["topics"].map(analysis.naming.of_join))
    return table


def describe_tree(analysis: Analysis) -> pd.DataFrame:
    """Return the table of :func:`topic_tree`, without the names."""
    topics, linkage = analysis.topics, link_documents(analysis)
    groups = joined_positions(linkage)
    nodes = [*topics.numbers, *(len(topics.sizes) + np.arange(len(linkage)))]
    prevalence, leads = analysis.prevalence(), analysis.count(analysis.top)
    sizes = [prevalence[group].sum() for group in groups]
    parents: list[int | None] = [None] * len(nodes)
    depths, order, waiting = [0] * len(nodes), [], [len(nodes) - 1]
    while waiting:
        order.append(row := waiting.pop())
        if row >= len(topics):
            children = linkage[row - len(topics), :2].astype(int)
            for child in children:
                parents[child], depths[child] = nodes[row], depths[row] + 1
            waiting += sorted(children, key=sizes.__getitem__)
    table = pd.DataFrame(
        {
            "parent": pd.array(parents, dtype="Int64"),
            "depth": depths,
            "topics": [topics.numbers[group].tolist() for group in groups],
            "prevalence": sizes,
            "n_documents": [leads[group].sum() for group in groups],
            "distance": np.append(np.zeros(len(topics)), linkage[:, 2]),
        },
        index=pd.Index(nodes, name="node"),
    )
    return table.iloc[order]


def link_documents(analysis: Analysis) -> Floats:
    """Return the linkage of the visible topics, from their documents' words."""
    parents, analysis = analysis.topics.parents, analysis.pieces
    rows = np.flatnonzero(analysis.is_counted)
    if not len(rows):
        raise ValueError(
            "No document fits a topic. Pass documents like those that the model was "
            "fitted on. document_table shows how well each one fits."
        )
    weights, shares = analysis.tf_idf(rows), analysis.shares[rows]
    means = (weights.T @ shares).T / (shares.sum(axis=0)[:, None] + 1e-12)
    # Roots keep a few frequent words from deciding all.
    return link(np.sqrt(means) - np.sqrt(np.ravel(weights.mean(axis=0))), parents)


def link(vectors: Any, parents: Any = None) -> Floats:
    """Return scipy's average linkage on cosine distances.

    All the rows of each of the ``parents`` are joined before any two parents are.
    """
    if len(vectors) < 2:
        return np.empty((0, 4))
    distances = cosine_distances(vectors)
    is_nested = parents is not None and len(set(parents)) < len(parents)
    if is_nested:
        distances = distances + _APART * (parents != parents[:, None])
    pairs = distances[np.triu_indices_from(distances, k=1)]
    linkage = hierarchy.linkage(pairs, "average", optimal_ordering=True)
    if is_nested:
        linkage[len(parents) - len(set(parents)) :, 2] -= _APART
        # A join below one of its own branches could not be drawn.
        linkage[:, 2] = hierarchy.maxdists(linkage.clip(0))
    return linkage


def joined_positions(linkage: Floats) -> list[list[int]]:
    """Return the leaves under each node of a linkage, the leaves themselves first."""
    groups = [[leaf] for leaf in range(len(linkage) + 1)]
    for first, second in linkage[:, :2].astype(int):
        groups.append(sorted(groups[first] + groups[second]))
    return groups


def parent_names(topics: Topics, linkage: Floats) -> list[str]:
    """Return the name of each row of a linkage of the visible topics."""
    groups = joined_positions(linkage)[len(topics) :]
    return topics.names_of([topics.members_at(group) for group in groups])
