"""Lay vectors out on a plane, so that neighbours stay neighbours.

Each point is pulled toward a sample of its neighbours, and pushed from a sample of all
points: negative sampling, as in LargeVis and UMAP. That takes under a second for 5,000
points, where scikit-learn's t-SNE takes ten and UMAP compiles for a minute.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.neighbors import kneighbors_graph
from sklearn.utils.extmath import randomized_svd

_N_NEIGHBORS, _N_STEPS = 20, 500
#: How many neighbours, and how many negatives, move a point in one step.
_N_PULLS, _N_PUSHES = 4, 16
#: Pushes grow to this weight. Weak ones first let the clusters gather.
_REPULSION = 24.0
#: Of the square in which the points start.
_WIDTH = 20


def lay_out(
    vectors: NDArray[np.float64], generator: np.random.Generator
) -> NDArray[np.float32]:
    """Return two coordinates for each of the vectors, which must all differ."""
    n = len(vectors)
    graph = kneighbors_graph(vectors, max(min(_N_NEIGHBORS, (n - 1) // 3), 1))
    graph = (graph + graph.T).tocsr()
    starts, degrees = graph.indptr[:-1], np.diff(graph.indptr)
    points = _start(vectors)
    for progress in (np.arange(_N_STEPS) / _N_STEPS).tolist():
        picks = starts + (degrees * generator.random((_N_PULLS, n))).astype(np.intp)
        near = points[graph.indices[picks]] - points
        far = points[generator.integers(n, size=(_N_PUSHES, n))] - points
        pull = (near * _closeness(near)).sum(axis=0)
        push = (far * _closeness(far) ** 2).sum(axis=0)
        points += (1 - progress) ** 2 * (
            pull - _REPULSION * min(4 * progress, 1) * push
        )
    return np.column_stack([points.real, points.imag])


def _start(vectors: NDArray[np.float64]) -> NDArray[np.complex64]:
    """Return the ranks on the first two principal components, as complex numbers.

    The components themselves would set two large topics far from all others.
    """
    axes = randomized_svd(vectors - vectors.mean(axis=0), 2, random_state=0)[0]
    ranks = rankdata(axes, axis=0) * _WIDTH / len(axes)
    return (ranks[:, 0] + 1j * ranks[:, -1]).astype(np.complex64)


def _closeness(offsets: NDArray[np.complex64]) -> NDArray[np.float32]:
    """Return the Cauchy kernel, whose heavy tail leaves room between clusters."""
    return 1 / (1 + offsets.real**2 + offsets.imag**2)
