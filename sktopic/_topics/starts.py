"""Start a decoder from the topics of an NMF, or from clusters of documents."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from sktopic._data.weighting import Weighting
from sktopic._topics.nmf import nmf_loadings

_MAX_DOCUMENTS = 30_000
_N_ITERATIONS = 40
_N_RESTARTS = 5
# Frequent words weigh less by this power of their totals. At 0 they claim topics of
# their own, and at 0.5 rare words do.
_DAMPING = 0.25


def nmf_log_lift(
    matrix: sparse.csr_array, n_topics: int, seed: int
) -> NDArray[np.float64]:
    """Return how much likelier each word is in each NMF topic than overall, in logs."""
    if matrix.shape[0] > _MAX_DOCUMENTS:
        rng = np.random.default_rng(seed)
        matrix = matrix[rng.choice(matrix.shape[0], _MAX_DOCUMENTS, replace=False)]
    tfidf = _tfidf(matrix)
    totals = tfidf.sum(axis=0)
    damped = tfidf.astype(np.float32)
    damped.data *= totals[damped.indices] ** -_DAMPING
    loadings = nmf_loadings(normalize(damped), n_topics, _N_ITERATIONS, seed)
    # The mean of a factor's documents is smoother than the factor, and undamped.
    return _log_lift(tfidf, loadings)


def cluster_log_lift(
    matrix: sparse.csr_array, vectors: NDArray[np.float32], n_topics: int, seed: int
) -> NDArray[np.float64]:
    """Return the same for clusters of the documents' vectors."""
    topics = cluster(vectors - vectors.mean(axis=0), n_topics, seed)
    return _log_lift(_tfidf(matrix), np.eye(n_topics, dtype=bool)[topics])


def cluster(vectors: NDArray[np.float32], n_topics: int, seed: int) -> NDArray[np.intp]:
    """Group vectors by direction."""
    unit = normalize(vectors)
    sample = np.random.default_rng(seed).permutation(len(unit))[:_MAX_DOCUMENTS]
    k_means = KMeans(n_topics, n_init=_N_RESTARTS, random_state=seed)
    return k_means.fit(unit[sample]).predict(unit)


def _tfidf(matrix: sparse.csr_array) -> sparse.csr_array:
    return normalize(Weighting.learn(matrix, "tfidf")(matrix))


def _log_lift(tfidf: sparse.csr_array, loadings: NDArray[Any]) -> NDArray[np.float64]:
    topics, totals = (tfidf.T @ loadings).T, tfidf.sum(axis=0)
    overall = totals / totals.sum()
    # Smoothing keeps rare words, and words that NMF set to zero, within bounds.
    smoothing = overall / 2 + 0.1 / len(overall)
    return np.log(normalize(topics, norm="l1") + smoothing) - np.log(
        overall + smoothing
    )
