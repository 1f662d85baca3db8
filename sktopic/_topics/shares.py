"""Divide documents' words among fixed topics, by expectation-maximisation (EM)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._utils.compiled import kernel

Floats = NDArray[np.float64]

N_STEPS = 10


def word_shares(counts: sparse.csr_array, topics: Floats, prior: Floats) -> Floats:
    """Return each topic's share of the documents' words.

    Each row of ``prior`` weighs as much as a few words, so few give little confidence.
    """
    used, columns = np.unique(counts.indices, return_inverse=True)
    shape = counts.shape[0], len(used)
    counts = sparse.csr_array((counts.data, columns, counts.indptr), shape)
    sums, _ = assign_words(counts, topics[:, used], prior, N_STEPS, prior_weight=1)
    return sums / sums.sum(axis=1, keepdims=True)


def assign_words(
    counts: sparse.csr_array,
    topics: Floats,
    start: Floats,
    n_steps: int,
    prior_weight: float = 0,
) -> tuple[Floats, float]:
    """Return each topic's words in each document, and the loss of ``start``.

    EM begins at the mixtures ``start``, and each step adds them times ``prior_weight``.
    The loss is their negative log-likelihood.
    """
    return _iterate(
        counts.indptr.astype(np.intp),
        counts.indices.astype(np.intp),
        counts.data,
        np.ascontiguousarray(topics.T),
        start,
        n_steps,
        float(prior_weight),
    )


@kernel(fastmath=True)
def _iterate(
    bounds: NDArray[np.intp],
    columns: NDArray[np.intp],
    values: Floats,
    words: Floats,
    start: Floats,
    n_steps: int,
    prior_weight: float,
) -> tuple[Floats, float]:
    mixtures, claims, loss = start.copy(), np.empty(start.shape[1]), 0.0
    for i, mixture in enumerate(mixtures):
        for step in range(n_steps):
            claims[:] = 0
            for j in range(bounds[i], bounds[i + 1]):
                word, probability = words[columns[j]], 1e-300
                for k in range(len(word)):
                    probability += mixture[k] * word[k]
                if step == 0:
                    loss -= values[j] * np.log(probability)
                ratio = values[j] / probability
                for k in range(len(word)):
                    claims[k] += ratio * word[k]
            for k in range(len(mixture)):
                mixture[k] = mixture[k] * claims[k] + prior_weight * start[i, k]
    return mixtures, loss
