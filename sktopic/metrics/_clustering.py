"""Judge the groups that documents' top topics form (Shamanta et al. 2015)."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.stats import hypergeom
from sklearn.metrics import pairwise_distances_chunked
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.utils import check_array, check_consistent_length, gen_batches

from sktopic._data.tags import NO_TAG, encode_tags
from sktopic._utils.constraints import Interval, StrOptions, validate_params

# The most pairs of documents that are held at once.
_CHUNK = 2**22


class TagAgreement(NamedTuple):
    """How often pairs of documents have the tags that their topics suggest."""

    same_topic: float
    different_topic: float


def dunn_score(X: Any, topics: ArrayLike, *, metric: str = "euclidean") -> float:
    """Compute the Dunn index: how far apart topics lie, relative to their width.

    Time grows with the square of the number of documents, but memory does not.

    Parameters
    ----------
    X : {array-like, sparse matrix} of shape (n_documents, size)
        The documents' vectors or mixtures.
    topics : array-like of shape (n_documents,)
        Each document's topic, such as ``mixtures.argmax(axis=1)``.
    metric : str, default="euclidean"
        A distance of :func:`sklearn.metrics.pairwise_distances`, such as "cosine".

    Returns
    -------
    score : float
        The smallest distance between documents of two topics, over the largest within
        one. Higher is better. It is infinite if separate topics have no width.

    Examples
    --------
    >>> from sktopic.metrics import dunn_score
    >>> dunn_score([[0], [1], [5], [7]], [0, 0, 1, 1])
    2.0
    """
    X = check_array(X, accept_sparse="csr", dtype=np.float64)
    numbers = _number(topics, "topics")
    check_consistent_length(X, numbers)
    if not numbers.any():
        raise ValueError("All documents have one topic. Pass documents of two or more.")

    def extremes(distances: NDArray[np.float64], start: int) -> tuple[Any, Any]:
        same = numbers[start : start + len(distances), None] == numbers
        return (
            distances.min(axis=1, where=~same, initial=np.inf),
            distances.max(axis=1, where=same, initial=0),
        )

    chunks = pairwise_distances_chunked(
        X, reduce_func=extremes, metric=metric, working_memory=_CHUNK * 8 // 2**20
    )
    gaps, widths = map(np.concatenate, zip(*chunks, strict=True))
    with np.errstate(divide="ignore"):
        return float(gaps.min() and gaps.min() / widths.max())


@validate_params(
    {"alpha": [Interval(Real, 0, 1, closed="neither")]},
    prefer_skip_nested_validation=True,
)
def enrichment_score(
    labels: ArrayLike, topics: ArrayLike, *, alpha: float = 0.05
) -> int:
    """Count the topics in which some label is over-represented.

    Each pair of a topic and a label gets a one-sided hypergeometric test, with
    Bonferroni's correction for the number of pairs.

    Parameters
    ----------
    labels : array-like of shape (n_documents,)
        Each document's known label.
    topics : array-like of shape (n_documents,)
        Each document's topic, such as ``mixtures.argmax(axis=1)``.
    alpha : float, default=0.05
        The most that random topics may risk to score above 0.

    Returns
    -------
    n_enriched : int
        From 0 to the number of topics.

    Examples
    --------
    >>> from sktopic.metrics import enrichment_score
    >>> enrichment_score(["a"] * 20 + ["b"] * 20, [0] * 15 + [1] * 10 + [2] * 15)
    2
    """
    labels, topics = _number(labels, "labels"), _number(topics, "topics")
    check_consistent_length(labels, topics)
    table = contingency_matrix(topics, labels, sparse=True).tocoo()
    p_values = hypergeom.sf(
        table.data - 1,
        len(labels),
        np.bincount(labels)[table.col],
        np.bincount(topics)[table.row],
    )
    return len(set(table.row[p_values < alpha / np.prod(table.shape)]))


@validate_params(
    {"statistic": [StrOptions({"std", "mean"})]}, prefer_skip_nested_validation=True
)
def alignment_matrix(
    topic_vectors: ArrayLike,
    document_vectors: ArrayLike,
    topics: ArrayLike,
    *,
    statistic: str = "std",
) -> NDArray[np.float64]:
    """Sum up the cosines between each topic's vector and each topic's documents.

    Parameters
    ----------
    topic_vectors : array-like of shape (n_topics, size)
        The topics' vectors.
    document_vectors : array-like of shape (n_documents, size)
        The documents' vectors, in the same space.
    topics : array-like of shape (n_documents,)
        Each document's topic, as a row of ``topic_vectors``.
    statistic : {"std", "mean"}, default="std"
        The standard deviation is the paper's alignment, which is best low on the
        diagonal. The mean is best high there.

    Returns
    -------
    alignment : ndarray of shape (n_topics, n_topics)
        Row i and column j are for the vector of topic i and the documents of topic j.
        The column of a topic without documents is NaN.

    Examples
    --------
    >>> from sktopic.metrics import alignment_matrix
    >>> documents = [[3, 0], [4, 3], [0, 2]]
    >>> alignment_matrix([[1, 0], [0, 1]], documents, [0, 0, 1], statistic="mean")
    array([[0.9, 0. ],
           [0.3, 1. ]])
    """
    centres, documents = normalize(topic_vectors), normalize(document_vectors)
    topics = np.asarray(topics)
    check_consistent_length(documents, topics)
    if centres.shape[1] != documents.shape[1]:
        raise ValueError(
            f"Topic vectors have {centres.shape[1]} values, and document vectors "
            f"{documents.shape[1]}. Pass vectors of one model."
        )
    if topics.ndim != 1 or not np.isin(topics, range(len(centres))).all():
        raise ValueError(
            f"topics must hold a number from 0 to {len(centres) - 1} for each "
            "document. Pass mixtures.argmax(axis=1)."
        )
    alignment = np.full((len(centres), len(centres)), np.nan)
    for topic in np.unique(topics).astype(int):
        cosines = centres @ documents[topics == topic].T
        alignment[:, topic] = getattr(cosines, statistic)(axis=1)
    return alignment


@validate_params(
    {"min_shared": [Interval(Integral, 1, None, closed="left")]},
    prefer_skip_nested_validation=True,
)
def tag_agreement(tags: Any, topics: ArrayLike, *, min_shared: int = 1) -> TagAgreement:
    """Compare, over all pairs of documents, sharing a topic with sharing tags.

    Parameters
    ----------
    tags : list of length n_documents
        Each document's tag, or list of tags. Documents without any are left out.
    topics : array-like of shape (n_documents,)
        Each document's topic, such as ``mixtures.argmax(axis=1)``.
    min_shared : int, default=1
        How many tags two documents must share to count as sharing.

    Returns
    -------
    same_topic : float
        The share of the pairs within a topic that share tags; NaN without such pairs.
    different_topic : float
        The share of the other pairs that do not.

    Examples
    --------
    >>> from sktopic.metrics import tag_agreement
    >>> tag_agreement(["a", ["a", "b"], "b", "c"], [0, 0, 1, 1])
    TagAgreement(same_topic=0.5, different_topic=0.75)
    """
    numbers = _number(topics, "topics")
    table, _ = encode_tags(tags, len(numbers), [])
    tagged = (table != NO_TAG).any(axis=1)
    if not tagged.any():
        raise ValueError("No document has a tag. Pass tags for two or more.")
    table, numbers = table[tagged], numbers[tagged]
    groups = [table[numbers == topic] for topic in np.unique(numbers)]
    n_same = sum(len(group) * (len(group) - 1) for group in groups)
    n_different = len(table) * (len(table) - 1) - n_same
    same = sum(_count_sharing(group, min_shared) for group in groups)
    different = n_different - (_count_sharing(table, min_shared) - same)
    return TagAgreement(
        same / n_same if n_same else np.nan,
        different / n_different if n_different else np.nan,
    )


def _count_sharing(table: NDArray[np.int32], min_shared: int) -> int:
    """Count the ordered pairs of documents that share enough tags."""
    # Documents with the same tags are counted together.
    kinds, sizes = np.unique(table, axis=0, return_counts=True)
    holds = sparse.csr_array(
        MultiLabelBinarizer(sparse_output=True).fit_transform(
            row[row != NO_TAG] for row in kinds
        )
    )
    total = -sizes[holds.sum(axis=1) >= min_shared].sum()  # Each with itself
    for rows in gen_batches(len(kinds), max(_CHUNK // len(kinds), 1)):
        total += sizes[rows] @ ((holds[rows] @ holds.T >= min_shared) @ sizes)
    return int(total)


def _number(values: ArrayLike, name: str) -> NDArray[np.intp]:
    array = np.asarray(values, dtype=object)
    if array.ndim != 1 or not array.size or pd.isna(array).any():
        raise ValueError(
            f"{name} must hold one value for each document, and none missing. For "
            "mixtures, pass mixtures.argmax(axis=1)."
        )
    return pd.factorize(array)[0]
