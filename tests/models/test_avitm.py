import numpy as np
import pytest
import torch

from sktopic import ProdLDA
from sktopic._models.autoencoders.modules.decoders import ProductDecoder
from sktopic._nn.reconstruction import as_probabilities


def test_the_prior_is_learned(planted):
    prior = ProdLDA.published(4, max_iter=1).fit(planted.counts).net_.module_.prior
    assert prior.mean.abs().min() > 0


def test_fixed_prior_is_the_laplace_approximation(planted):
    prior = (
        ProdLDA(4, learn_prior=False, max_iter=1).fit(planted.counts).net_.module_.prior
    )
    assert prior.mean.tolist() == [0] * 4
    assert prior.log_variance.exp().tolist() == pytest.approx([0.75] * 4)


def test_folded_batch_norm_evaluates_as_torchs():
    generator = torch.Generator().manual_seed(0)
    decoder = ProductDecoder(5, 30, generator)
    norm = torch.nn.BatchNorm1d(30, affine=False)
    for _ in range(200):
        mixtures = torch.randn(2000, 5, generator=generator).softmax(dim=1)
        decoder(mixtures)
        norm(mixtures @ decoder.weight)
    expected = norm.eval()(decoder.weight).softmax(dim=1)
    torch.testing.assert_close(
        as_probabilities(decoder.eval()(torch.eye(5))), expected, rtol=0.01, atol=0
    )


def test_correlation_ranking_against_numpy(planted):
    model = ProdLDA(4, max_iter=3, weighting=None, random_state=0)
    mixtures = model.fit_transform(planted.counts)
    counts = planted.counts.toarray()
    roots = (counts / counts.sum(axis=1, keepdims=True)) ** 0.25
    correlations = np.corrcoef(mixtures.T**2, roots.T)[:4, 4:]
    np.testing.assert_array_equal(model.components_.argsort(), correlations.argsort())


def test_twenty_documents():
    animals = ["cat", "dog", "horse", "sheep", "goat"]
    vehicles = ["car", "bus", "train", "truck", "tram"]
    rng = np.random.default_rng(0)
    texts = [
        "I saw the {} and a {} near the {}.".format(*rng.permutation(words))
        for words in [animals] * 12 + [vehicles] * 8
    ]
    topics = ProdLDA(2, random_state=0).fit(texts).top_words(5)
    assert sorted(map(sorted, topics)) == sorted([sorted(animals), sorted(vehicles)])
