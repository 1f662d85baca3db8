"""Compiled kernels, in single precision, against plain torch in double."""

import pytest
import torch
from scipy import sparse

from sktopic._data.corpus import Corpus
from sktopic._nn.batch import Batch
from sktopic._nn.kernels.sparse_product import sparse_product
from sktopic._nn.reconstruction import (
    Logits,
    as_probabilities,
    reconstruct,
    triplet_loss,
)

SHAPE = (23, 301)


def draw(*shape, seed):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def documents(dtype):
    counts = (draw(*SHAPE, seed=0) - 1).ceil().clamp(min=0)
    counts[3] = 0
    counts[4] = torch.eye(SHAPE[1])[7]
    return Batch.of(Corpus(sparse.csr_array(counts.numpy())), dtype=dtype)


def assert_paths_agree(function, *inputs):
    def run(dtype):
        leaves = [x.to(dtype).detach().requires_grad_() for x in inputs]
        loss = function(documents(dtype), *leaves)
        return loss, *torch.autograd.grad(loss, leaves, materialize_grads=True)

    for fast, plain in zip(run(torch.float32), run(torch.float64), strict=True):
        bound = 2e-4 * plain.abs().max().item()
        torch.testing.assert_close(fast.double(), plain, rtol=0, atol=bound)


@pytest.mark.parametrize("eps", [None, 1e-5])
@pytest.mark.parametrize("shifted", [False, True])
@pytest.mark.parametrize("spread", [0.01, 1, 30])
@pytest.mark.parametrize("weights", [(0.7, 0), (0, 1), (0.7, 300)])
def test_losses_and_gradients(eps, shifted, spread, weights):
    def loss(batch, values, others, shift):
        shift = shift if shifted else None
        anchors, likelihood = reconstruct(Logits(values, shift, eps), batch, 1e-10)
        negatives = as_probabilities(Logits(others, shift, eps))
        terms = likelihood, triplet_loss(anchors, batch, negatives, 1.0)
        return sum(w * term for w, term in zip(weights, terms, strict=True) if w)

    values, others = (spread * (draw(*SHAPE, seed=seed) - 10) for seed in (1, 2))
    assert_paths_agree(loss, values, others, draw(SHAPE[1], seed=3))


def test_documents_within_the_margin_have_no_gradient():
    anchors, negatives = (draw(*SHAPE, seed=seed) for seed in (1, 2))
    negatives[::2] += 5
    negatives[1] = anchors[1]
    anchors.requires_grad_()
    triplet_loss(anchors, documents(torch.float32), negatives, 20).backward()
    assert not anchors.grad[::2].any()
    assert anchors.grad[1::2].isfinite().all()
    assert anchors.grad[1::2].any(dim=1).all()


def test_the_kernels_are_in_use():
    values = draw(*SHAPE, seed=1).requires_grad_()
    batch = documents(torch.float32)
    anchors, loss = reconstruct(Logits(values), batch, 1e-10)
    assert loss.grad_fn.name() == "_SoftmaxBackward"
    assert triplet_loss(anchors, batch, anchors, 1).grad_fn.name() == "_TripletBackward"


def test_sparse_product():
    batch, upstream = documents(torch.float32), draw(SHAPE[0], 9, seed=2)
    weight = draw(9, SHAPE[1], seed=1).T.requires_grad_()
    fast, dense = sparse_product(batch, weight), batch.to_dense() @ weight
    torch.testing.assert_close(fast, dense)
    torch.testing.assert_close(
        *(torch.autograd.grad(result, weight, upstream) for result in (fast, dense))
    )
