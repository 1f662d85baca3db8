"""ContrastTM's kernel against torch, and its topics' loss against dense formulas."""

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn import functional as F

from sktopic import ContrastTM
from sktopic._data.corpus import Corpus
from sktopic._models.contrast import kernel
from sktopic._models.contrast.net import ContrastNet
from sktopic._models.contrast.space import draw_sides
from sktopic._negative_sampling.halves import HalfNegatives
from sktopic._nn.batch import Batch
from sktopic._topics.shares import word_shares
from sktopic._training.net import TopicNet
from tests.helpers import weights
from tests.pretend_gpu import PretendGPU


@pytest.mark.parametrize(
    "params",
    [{}, {"temperature": 0.03, "vector_size": 7}, {"batch_size": 1000}],
    ids=str,
)
def test_the_kernel_trains_as_torch_does(params, planted, monkeypatch):
    X = planted.counts.toarray()
    X[::9, :] *= X[::9] == X[::9].max(axis=1, keepdims=True)  # Many have one word.
    params = {"max_iter": 3, "random_state": 0, **params}
    compiled = ContrastTM(4, **params).fit(X)
    monkeypatch.setattr(ContrastNet, "update", TopicNet.update)
    monkeypatch.delattr(kernel, "add_gradient")
    plain = ContrastTM(4, **params).fit(X)
    assert compiled.loss_curve_ == pytest.approx(plain.loss_curve_, rel=1e-4)
    found, expected = weights(compiled), weights(plain)
    np.testing.assert_allclose(found["vectors"], expected["vectors"], atol=1e-3)
    assert np.abs(found["vectors"] - found["start"]).mean() > 0.02


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_halves_are_even_and_random(device, monkeypatch):
    lengths = np.tile([1, 2, 5, 0, 8], 400)
    matrix = sparse.csr_array(1.0 * (np.arange(8) < lengths[:, None]))
    with PretendGPU(monkeypatch):
        generator = torch.Generator().manual_seed(0)
        sides = draw_sides(Batch.of(Corpus(matrix), device), generator)
        matrix.data = sides.cpu().numpy().astype(float)
    assert matrix.sum(axis=1).tolist() == (lengths // 2).tolist()
    np.testing.assert_allclose(matrix[2::5, :5].mean(axis=0), 2 / 5, atol=0.08)
    assert len(np.unique(matrix[4::5].toarray(), axis=0)) > 60  # Of 70 choices


def test_the_topics_contrast_is_a_cross_entropy_over_all_pairs():
    generator = torch.Generator().manual_seed(0)
    a, b = mixtures = (3 * torch.randn(2, 30, 5, generator=generator)).softmax(dim=2)
    logits = ((a / mixtures.mean(dim=(0, 1))) @ b.T).log1p()
    own = torch.arange(30)
    expected = (F.cross_entropy(logits, own) + F.cross_entropy(logits.T, own)) / 2
    found = HalfNegatives(0.25, 1, 1.0, 1.0).topic_contrast(mixtures)
    assert float(found) == pytest.approx(float(expected) - np.log(30), abs=1e-4)


@pytest.mark.parametrize("n_masked", [1, 3])
def test_the_triplet_masks_the_top_topics(n_masked):
    generator = torch.Generator().manual_seed(0)
    documents, topics = (
        F.normalize(torch.randn(n, 6, generator=generator)) for n in (20, 5)
    )
    logits, hinges = 4 * documents @ topics.T, []
    for document, theta in zip(documents, logits.softmax(dim=1), strict=True):
        rest = theta * (theta < theta.sort().values[-n_masked])
        anchor, negative = (F.normalize(t @ topics, dim=0) for t in (theta, rest))
        hinges.append(max(0, anchor.dist(document) - anchor.dist(negative) + 0.3))
    found = HalfNegatives(0.25, n_masked, 0.3, 1.0).triplet(documents, logits, topics)
    assert 0 < float(found) == pytest.approx(np.mean(hinges), abs=1e-4)


def test_shares_count_the_words_of_topics_that_share_none():
    topics = np.kron(np.eye(3), [0.5, 0.5])
    counts = sparse.csr_array([[4.0, 2, 0, 2, 0, 0]])
    words, prior = np.array([6, 2, 0]), np.array([0.5, 0.25, 0.25]) + 1 / 3
    shares = word_shares(counts, topics, prior[None])
    np.testing.assert_allclose(shares[0], (words + prior) / 10)


@pytest.mark.parametrize(("n_masked", "margin", "weight"), [(1, 2, 1), (3, 0.2, 0.5)])
def test_the_contrast_of_neighbours_pair_by_pair(n_masked, margin, weight):
    generator = torch.Generator().manual_seed(0)
    texts, partners = vectors = F.normalize(
        torch.randn(2, 20, 5, generator=generator), dim=2
    )
    top = torch.rand(2, 20, 6, generator=generator).topk(n_masked).indices
    losses = []
    for i, text in enumerate(texts):
        rivals = [
            text @ other / 0.2
            for j, other in enumerate(partners)
            if j == i
            or (
                top[1, j, 0] not in top[0, i]
                and text.dist(other) < text.dist(partners[i]) + margin
            )
        ]
        push = 0.7 * weight * torch.stack(rivals).logsumexp(0)
        losses.append(push - text @ partners[i] / 0.2)
    strategy = HalfNegatives(0.25, n_masked, margin, weight)
    found = strategy.neighbour_contrast(vectors, top)
    assert float(found) == pytest.approx(np.mean(losses), abs=1e-4)
