"""Tell documents with themes from words thrown together at random."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

# Fewer documents give no verdict, and more add only time.
_MIN_DOCUMENTS, _SHUFFLED = 40, 400
_MAX_DOCUMENTS, _MAX_WORDS, _MAX_COUNT = 1_000, 200_000, 100


def is_noise(matrix: sparse.csr_array, seed: int, tolerance: float = 0.05) -> bool:
    """Tell whether documents are as alike as they are once their words are shuffled.

    Any clustering finds groups in noise, and the groups then explain their own words
    well. So this looks at pairs of documents, and at no model.
    """
    if matrix.shape[0] < _MIN_DOCUMENTS:
        return False
    rng = np.random.default_rng(seed)
    counts = matrix[rng.permutation(matrix.shape[0])[:_MAX_DOCUMENTS]].ceil()
    counts = counts.minimum(_MAX_COUNT).astype(np.intp)
    n_rows = np.searchsorted(counts.sum(axis=1).cumsum(), _MAX_WORDS)
    counts = counts[: max(n_rows, 100)]
    rows = np.repeat(np.arange(counts.shape[0]), counts.sum(axis=1))
    columns = np.repeat(counts.indices, counts.data)
    # One shuffle of a few documents is itself mostly chance.
    shuffled = [
        sparse.csr_array(
            (np.ones(len(rows)), (rows, rng.permutation(columns))), counts.shape
        )
        for _ in range(max(_SHUFFLED // counts.shape[0], 1))
    ]
    # Real documents repeat their words. Shuffling spreads the repeats over other
    # documents, which makes those more alike, and the comparison unfair.
    if counts.nnz < 0.97 * shuffled[0].nnz:
        return False
    lead, pairs = _likeness(counts)
    chance_lead, chance_pairs = np.mean(list(map(_likeness, shuffled)), axis=0)
    same_lead = abs(lead - chance_lead) < tolerance * chance_lead
    return bool(same_lead and pairs <= 1.5 * chance_pairs)


def _likeness(counts: sparse.csr_array) -> tuple[float, float]:
    """Return two measures of how alike documents are, for long and for short ones.

    One is how far the cosines of a document's ten nearest others lead the mean. The
    other is the part of the squared cosines that comes from two different words.
    """
    rows = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    cosines = (rows @ rows.T).toarray().astype(np.float32)
    np.fill_diagonal(cosines, 0)
    nearest = np.partition(cosines, -10, axis=1)[:, -10:]
    one_word = np.square(rows.power(2).sum(axis=0)).sum() - rows.power(4).sum()
    pairs = np.square(cosines, dtype=float).sum() - one_word
    return float(nearest.mean() - cosines.mean()), float(pairs)
