"""The NMF start, against scikit-learn's solver and planted topics."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import NMF

from sktopic._topics.nmf import nmf_loadings
from sktopic._topics.starts import nmf_log_lift


def random_matrix():
    rng = np.random.default_rng(0)
    values = rng.random((150, 90)) * (rng.random((150, 90)) < 0.2)
    values[3] = values[:, 7] = 0
    # Picking columns leaves the indices unsorted, as CountVectorizer does.
    return sparse.csr_array(values.astype(np.float32))[:, rng.permutation(90)]


def scikit_learns_loadings(n_topics, n_iterations):
    nmf = NMF(n_topics, init="nndsvda", max_iter=n_iterations, tol=0, random_state=1)
    return nmf.fit_transform(random_matrix())


@pytest.mark.parametrize("n_topics", [1, 5, 51, 64])
def test_the_loadings_are_scikit_learns_up_to_rounding(n_topics):
    np.testing.assert_allclose(
        nmf_loadings(random_matrix(), n_topics, 5, 1),
        scikit_learns_loadings(n_topics, 5),
        atol=1e-3,
    )


def test_many_planted_topics_are_found_repeatably():
    blocks = np.random.default_rng(0).integers(1, 4, size=(60, 6, 4))
    counts = sparse.csr_array(sparse.block_diag(list(blocks)), dtype=np.float32)
    log_lift = nmf_log_lift(counts, 60, 0)
    top_blocks = np.argsort(-log_lift, axis=1)[:, :4] // 4
    assert (top_blocks == top_blocks[:, :1]).all()
    assert len(set(top_blocks[:, 0])) == 60
    np.testing.assert_array_equal(log_lift, nmf_log_lift(counts, 60, 0))
