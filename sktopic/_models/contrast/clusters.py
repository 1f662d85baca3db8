"""Group a sample of documents, into clusters as uneven as its themes are."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import kmeans_plusplus
from sklearn.preprocessing import normalize

Floats = NDArray[Any]
Labels = NDArray[np.intp]

# Each document is averaged with this many neighbours, this many times.
_NEIGHBOURS, _STEPS = 15, 4
_N_INIT = 3
# Documents of this many distinct words are long enough to be clustered in any corpus.
_LONG_ENOUGH = 10
# K-means gets this many more clusters than topics, and at least the second number.
_SPARE, _FEWEST = 3, 14
# How much a merger's cost grows with the clusters' sizes. Ward's method has 1, which
# splits large themes. Near 0, every clique of like documents keeps a topic.
_SIZE_POWER = 0.6
# The search for a number of topics starts from at most this many clusters.
_MOST = 100
# Modularity favours many clusters in short texts. So it is lowered by this, times the
# share of neighbours that are parted, times the logarithm of the number of clusters.
_PRICE = 0.15
# Clusters whose words have a higher cosine than this are parts of one theme.
_SAME_THEME = 0.6
# So are those whose telling words have a higher one than this.
_RELATED = 0.12


def find_clusters(
    places: Floats, matrix: sparse.csr_array, n_clusters: int, seed: int
) -> Labels:
    """Return each document's cluster, from its place and its weighted words.

    K-means cuts a large theme in two before it separates two small ones. So it gets
    spare clusters, and then those that use the same words are merged.
    """
    smooth, _ = _smooth(places)
    start = kmeans(smooth, max(n_clusters + _SPARE, _FEWEST), _N_INIT, seed)
    return next(m for m, _ in _mergers(matrix, start) if m.max() < n_clusters)


def count_clusters(places: Floats, matrix: sparse.csr_array, seed: int) -> int:
    """Return the number of distinct clusters that best keeps neighbours together."""
    smooth, graph = _smooth(places)
    start = kmeans(smooth, min(_MOST, math.ceil(len(places) / 10)), 1, seed)
    first, second = graph.nonzero()

    def merit(labels: Labels) -> float:
        shares = np.bincount(labels[first]) / len(first)
        parted = np.mean(labels[first] != labels[second])
        modularity = 1 - parted - shares @ shares
        return modularity - _PRICE * parted * math.log(len(shares))

    distinct = (m for m, cosine in _mergers(matrix, start) if cosine < _SAME_THEME)
    return int(max(distinct, key=merit).max()) + 1


def find_themes(places: Floats, matrix: sparse.csr_array, seed: int) -> Labels:
    """Return each document's cluster, once all that share words are joined.

    Unlike :func:`count_clusters`, this can find that all documents have one theme.
    ``matrix`` must hold only telling words, which different themes do not share.
    """
    n_start = min(_MOST // 4, math.ceil(len(places) / 8))
    labels = kmeans(_smooth(places)[0], n_start, _N_INIT, seed)
    while labels.max() > 0:
        sums = normalize(indicators(labels, labels.max() + 1) @ normalize(matrix))
        cosines = np.triu((sums @ sums.T).toarray(), 1)
        if cosines.max() < _RELATED:
            break
        kept, lost = divmod(int(cosines.argmax()), len(cosines))
        _, labels = np.unique(
            np.where(labels == lost, kept, labels), return_inverse=True
        )
    return labels


def are_long(matrix: sparse.csr_array) -> NDArray[np.bool_]:
    """Mark all but the shortest documents, whose places are mostly chance."""
    lengths = np.diff(matrix.indptr)
    return lengths >= min(np.quantile(lengths, 0.25), _LONG_ENOUGH)


def indicators(labels: Labels, n_clusters: int) -> sparse.csr_array:
    """Return the matrix that sums each cluster's rows."""
    entries = np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))
    return sparse.csr_array(entries, shape=(n_clusters, len(labels)))


def centres_of(points: Floats, labels: Labels) -> Floats:
    """Return the direction of each cluster."""
    return normalize(indicators(labels, labels.max() + 1) @ points)


def nearest(points: Floats, k: int, others: Floats) -> Labels:
    """Return the rows of each point's nearest ``others``, the nearest first."""
    table, k = torch.from_numpy(others), min(k, len(others))
    parts = torch.from_numpy(points).split(256)
    return torch.cat([(part @ table.T).topk(k).indices for part in parts]).numpy()


def neighbourhoods(places: Floats) -> sparse.csr_array:
    """Return the matrix that averages each document with its neighbours."""
    n = len(places)
    # A document counts among its own neighbours. In a tiny sample it has no others.
    k = 1 + min(_NEIGHBOURS, n // 20)
    rows = nearest(places, k, places)
    graph = sparse.csr_array(
        (np.ones(n * k, np.float32), rows.ravel(), k * np.arange(n + 1)), shape=(n, n)
    )
    return normalize(graph + graph.T, norm="l1")


def _smooth(places: Floats) -> tuple[Floats, sparse.csr_array]:
    """Average documents with their neighbours, and return also the graph of those."""
    walk = neighbourhoods(places)
    for _ in range(_STEPS):
        places = walk @ places
    return normalize(places), walk


def kmeans(points: Floats, n_clusters: int, n_init: int, seed: int) -> Labels:
    """Return the best of some runs of k-means on the sphere, without empty clusters."""
    n_clusters, rng = min(n_clusters, len(points)), np.random.RandomState(seed)
    best, best_labels = -math.inf, np.zeros(len(points), np.intp)
    for _ in range(n_init):
        centres, _ = kmeans_plusplus(points, n_clusters, random_state=rng)
        labels = np.full(len(points), -1)
        for _ in range(30):
            earlier, labels = labels, (points @ centres.T).argmax(axis=1)
            sums = indicators(labels, n_clusters) @ points
            lengths = np.linalg.norm(sums, axis=1, keepdims=True)
            centres = sums / np.maximum(lengths, 1e-12)
            if np.mean(labels != earlier) < 0.002:
                break
        if lengths.sum() > best:
            best, best_labels = lengths.sum(), labels
    return np.unique(best_labels, return_inverse=True)[1]


def _mergers(
    matrix: sparse.csr_array, labels: Labels
) -> Iterator[tuple[Labels, float]]:
    """Merge clusters down to one. Yield the labels, and the most alike two's cosine."""
    members = indicators(labels, labels.max() + 1)
    sums, sizes = members @ normalize(matrix), np.bincount(labels).astype(float)
    # Sums of cosines over pairs of different documents. Pairs of a document with itself
    # would make a small cluster seem tighter, and so less like any other.
    pairs = (sums @ sums.T).toarray() - np.diag(sizes)
    while len(sizes) > 1:
        cosines = _cosines(pairs, sizes)
        yield labels, cosines[np.triu_indices(len(sizes), 1)].max()
        weights = np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
        costs = -np.log(cosines) * weights**_SIZE_POWER
        np.fill_diagonal(costs, np.inf)
        kept, lost = sorted(divmod(int(costs.argmin()), len(sizes)))
        numbers = np.arange(len(sizes)) - (np.arange(len(sizes)) > lost)
        numbers[lost] = kept
        join = indicators(numbers, len(sizes) - 1)
        pairs, sizes, labels = join @ pairs @ join.T, join @ sizes, numbers[labels]
    yield labels, 0.0


def _cosines(pairs: Floats, sizes: Floats) -> Floats:
    """Return the cosines between clusters' words, less what all clusters share."""
    n_pairs = np.outer(sizes, sizes) - np.diag(sizes)
    means = np.maximum(pairs / np.maximum(n_pairs, 1), 1e-6)
    shared = np.sqrt(means.min(axis=1))
    means = np.maximum(means - np.outer(shared, shared), 1e-6)
    lengths = np.sqrt(np.where(sizes > 1, means.diagonal(), 1))
    return means / np.outer(lengths, lengths)
