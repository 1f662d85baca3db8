"""Join the communities that the texts cannot tell apart."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sktopic._models.contrast.clusters import Floats, Labels, centres_of, indicators
from sktopic._models.contrast.space import topic_logits
from sktopic._topics.noise import is_noise

_MOST_TOPICS = 300
#: A theme leads at least so many documents.
_FEWEST = 5
#: Communities whose centres have a higher cosine than this are parts of one theme.
_SAME_THEME = 0.8
# So are those whose known words have a higher one: they differ by turns of phrase, or
# by chance. One word rules the centre of short texts, so their limit is higher.
_N_WORDS, _SAME_WORDS = (2, 5), (0.99, 0.68)
#: Families of communities, joined down to these cosines, must hold more than chance.
_RELATED = (0.5, 0.15)


def merge_communities(
    features: Floats, matrix: sparse.csr_array, labels: Labels, seed: int
) -> Labels:
    """Return the themes of texts with these features, weighted words and labels."""
    n_words = np.median(np.diff(matrix.indptr))
    limit = float(np.interp(n_words, _N_WORDS, _SAME_WORDS))
    views = [(features, _SAME_THEME), (normalize(matrix), limit)]
    return _merge_chance(matrix, _merge_alike(views, labels), seed)


def without_crumbs(points: Floats, labels: Labels, weights: Floats) -> Labels:
    """Give the texts of a theme that would lead too few to the nearest other."""
    sizes = np.bincount(labels, weights)
    logits = topic_logits(points, centres_of(points, labels), np.log(sizes))
    n_led = np.bincount(logits.argmax(axis=1), weights, len(sizes))
    is_kept = n_led >= min(_FEWEST, n_led.max())
    others = np.where(is_kept, logits, -np.inf).argmax(axis=1)
    return np.unique(np.where(is_kept[labels], labels, others), return_inverse=True)[1]


def _merge_alike(views: list[tuple[Any, float]], labels: Labels) -> Labels:
    """Join the most alike communities, until the texts tell all of them apart.

    Each view has rows of length 1 or 0, and the cosine from which two are one theme.
    """
    members, targets = indicators(labels, labels.max() + 1), np.arange(labels.max() + 1)
    sizes = np.array([members @ row_norms(rows, squared=True) for rows, _ in views])
    sizes, sums = sizes.round().astype(np.float64), [members @ r for r, _ in views]
    products = [safe_sparse_dot(own, own.T, dense_output=True) for own in sums]
    pairs, limits = np.array(products, np.float64), [limit for _, limit in views]
    while len(left := np.unique(targets)) > 1:
        likeness = np.max(
            [
                _cosines(own[np.ix_(left, left)], n[left]) / limit
                for own, n, limit in zip(pairs, sizes, limits, strict=True)
            ],
            axis=0,
        )
        np.fill_diagonal(likeness, -np.inf)
        if likeness.max() < 1 and len(left) <= _MOST_TOPICS:
            break
        kept, lost = left[list(divmod(int(likeness.argmax()), len(left)))]
        for table in (pairs, pairs.swapaxes(1, 2), sizes):
            table[:, kept] += table[:, lost]
        targets[targets == lost] = kept
    return np.unique(targets[labels], return_inverse=True)[1]


def _merge_chance(matrix: sparse.csr_array, labels: Labels, seed: int) -> Labels:
    """Join communities of like words, if shuffling those words would give as much."""
    families, merged = labels, labels.copy()
    for limit in _RELATED:
        families = _merge_alike([(normalize(matrix), limit)], families)
        for family in np.unique(families):
            rows = np.flatnonzero(families == family)
            if np.ptp(merged[rows]) and is_noise(matrix[rows].sign(), seed, 0.1):
                merged[rows] = merged[rows[0]]
    return np.unique(merged, return_inverse=True)[1]


def _cosines(pairs: Floats, sizes: Floats) -> Floats:
    """Return the cosines between communities, from sums over pairs of texts."""
    # Pairs of a text with itself would make a small community seem tighter, and so less
    # like any other.
    n_pairs = np.outer(sizes, sizes) - np.diag(sizes)
    means = (pairs - np.diag(sizes)) / np.maximum(n_pairs, 1)
    lengths = np.sqrt(np.where(sizes > 1, np.maximum(means.diagonal(), 1e-6), 1))
    return means / np.outer(lengths, lengths)
