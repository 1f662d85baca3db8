"""The words' first vectors: the top right singular vectors of the weighted matrix."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.space import Space
from sktopic._nn.module import to_numpy

_MAX_DOCUMENTS = 50_000
_DEVIATION = 0.1


def start_from_svd(space: Space, matrix: sparse.csr_array, seed: int) -> None:
    """Set both of each word's vectors from a sample of the documents."""
    rng, size = np.random.default_rng(seed), space.sizes[0]
    rows = _unit_rows(
        matrix[np.sort(rng.permutation(matrix.shape[0])[:_MAX_DOCUMENTS])]
    )
    _, values, basis = randomized_svd(rows, size, n_iter=3, random_state=seed)
    # Few documents span too few directions, and training could never add the others.
    moments = rng.normal(0, 1e-3 * values[0] ** 2, (matrix.shape[1], size))
    moments /= len(moments) ** 0.5
    rank = np.count_nonzero(values > 0.01 * values[0])
    moments[:, :rank] = basis[:rank].T * values[:rank] ** 2
    _set_start(space, moments)
    space.vectors.detach().copy_(space.start)


def start_from_embeddings(space: Space, target: Corpus, seed: int) -> None:
    """Start each word amid the embeddings of its texts, and so by its translations."""
    embeddings = normalize(target.side["embeddings"])
    embeddings -= embeddings.mean(axis=0)
    sample = np.random.default_rng(seed).permutation(len(target))[:_MAX_DOCUMENTS]
    axes = randomized_svd(embeddings[sample], space.sizes[0], random_state=seed)[2]
    means = normalize(target.matrix, norm="l1", axis=0).T @ (embeddings @ axes.T)
    means *= _DEVIATION / (means.std() or 1)
    space.start.zero_()[:, : len(axes)] = space.start.new_tensor(means)


def start_at_random(space: Space, generator: torch.Generator) -> None:
    """Draw the trained vectors, and leave no start beside them."""
    space.vectors.detach().normal_(0, _DEVIATION, generator=generator)


def update_start(space: Space, matrix: sparse.csr_array) -> None:
    """Take in further documents, by one step of power iteration."""
    rows, basis = _unit_rows(matrix), to_numpy(space.start) / _scale(space)
    _set_start(space, basis @ to_numpy(space.spread) + rows.T @ (rows @ basis))


def restart_words(
    space: Space, matrix: sparse.csr_array, words: NDArray[np.intp], seed: int
) -> None:
    """Start both vectors of some words anew, and leave all others as they are."""
    rows, start, spread = words.tolist(), space.start.clone(), space.spread.clone()
    noise = np.random.default_rng(seed).normal(0, _DEVIATION, (len(rows), len(spread)))
    vectors = start.new_tensor(noise)
    if start.any():
        # From zero, a theme that shares no word with the old ones would stay there.
        space.start[rows] += 0.1 * vectors
        for _ in range(3):
            update_start(space, matrix)
        start[rows] = vectors = space.start[rows]
        space.start, space.spread = start, spread
    space.vectors.detach()[rows] = vectors


def _set_start(space: Space, moments: NDArray[np.float64]) -> None:
    """Split XᵀX times a basis into the nearest orthonormal basis, and the rest.

    Unlike QR, this polar form does not turn the basis, so the topics stay valid.
    """
    squares, axes = np.linalg.eigh(moments.T @ moments)
    # A vocabulary can have fewer words than the vectors have entries.
    is_used = squares > 1e-10 * squares[-1]
    values, axes = np.sqrt(squares[is_used]), axes[:, is_used]
    basis = moments @ (axes / values @ axes.T)
    space.start.copy_(torch.from_numpy(basis * _scale(space)))
    space.spread.copy_(torch.from_numpy(axes * values @ axes.T))


def _scale(space: Space) -> float:
    """Return the length of a column whose entries have the standard deviation."""
    return _DEVIATION * len(space.start) ** 0.5


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return normalize(matrix).astype(np.float32)
