"""Each loss term and its gradient, against the papers' dense formulas."""

import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.nn import functional as F

from sktopic import NeuralLDA, ProdLDA
from sktopic._nn.batch import Batch


def batch_norm(x):
    return F.batch_norm(x, None, None, training=True)


# A new model must add its decoder here.
DENSE_DECODERS = {
    ProdLDA: lambda theta, beta: batch_norm(theta @ beta).softmax(dim=1),
    NeuralLDA: lambda theta, beta: theta @ batch_norm(beta).softmax(dim=1),
}


def dense_terms(model, x, generator):
    draw = {"generator": generator, "dtype": torch.float64}

    def keep(shape, rate):
        return (torch.rand(shape, **draw) >= rate).double() / (1 - rate)

    module = model.net_.module_
    hidden = x
    for layer in module.encoder.hidden:
        hidden = F.softplus(hidden @ layer.weight + layer.bias)
    hidden = hidden * keep(hidden.shape, model.dropout)
    heads = module.encoder.heads
    mean, log_variance = batch_norm(hidden @ heads.weight + heads.bias).chunk(2, dim=1)
    posterior = Normal(mean, log_variance.exp().sqrt())
    prior = Normal(module.prior.mean, module.prior.log_variance.exp().sqrt())

    theta = (mean + posterior.scale * torch.randn(mean.shape, **draw)).softmax(dim=1)
    mask = keep(theta.shape, model.topic_dropout)
    decode = DENSE_DECODERS[type(model)]
    anchor = decode(theta * mask, module.decoder.weight)
    terms = {
        "reconstruction": -(x * (anchor + 1e-10).log()).sum(dim=1).mean(),
        "kl": kl_divergence(posterior, prior).sum(dim=1).mean(),
    }
    terms["loss"] = terms["reconstruction"] + terms["kl"]
    if model.negative_sampling == "decoder":
        threshold = theta.sort(descending=True).values[:, [model.n_masked_topics - 1]]
        rest = theta * (theta < threshold)
        negative = decode(
            rest / rest.sum(dim=1, keepdim=True) * mask, module.decoder.weight
        )
        near = (anchor - x + 1e-6).square().sum(dim=1).sqrt()
        far = (anchor - negative + 1e-6).square().sum(dim=1).sqrt()
        terms["triplet"] = (near - far + model.margin).clamp(min=0).mean()
        terms["loss"] = terms["loss"] + model.negative_weight * terms["triplet"]
    return terms


@pytest.mark.parametrize("n_masked_topics", [1, 3])
def test_terms_and_gradients(make, planted, n_masked_topics):
    model = make(
        n_masked_topics=n_masked_topics,
        negative_weight=0.7,
        margin=0.3,
        hidden_layer_sizes=(20, 10),
        topic_dropout=0.25,
    ).fit(planted.counts)
    module = model.net_.module_.double().train()
    X = planted.counts[:50]
    batch = Batch.from_csr(X, dtype=torch.float64)

    terms = model.net_.criterion_(
        module(batch, torch.Generator().manual_seed(1)), batch
    )
    x = torch.tensor(X.toarray(), dtype=torch.float64)
    expected = dense_terms(model, x, torch.Generator().manual_seed(1))

    torch.testing.assert_close(terms, expected)
    for name in expected:
        gradients = (
            torch.autograd.grad(
                t[name],
                list(module.parameters()),
                retain_graph=True,
                materialize_grads=True,
            )
            for t in (terms, expected)
        )
        torch.testing.assert_close(*gradients)
        assert f"train_{name}" in model.net_.history[-1]


def test_negatives_survive_a_saturated_mixture(make_with_negatives, planted):
    net = make_with_negatives().fit(planted.counts).net_
    module = net.module_.train()
    module.encoder.register_forward_hook(lambda _, __, out: (out[0] * 1e4, out[1]))
    batch = Batch.from_csr(planted.counts)
    terms = net.criterion_(module(batch, torch.Generator()), batch)
    terms["loss"].backward()
    assert all(weight.grad.isfinite().all() for weight in module.parameters())
