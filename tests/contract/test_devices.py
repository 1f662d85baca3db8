"""Every model on a pretend GPU."""

import numpy as np
import pytest
import torch
from sklearn.base import clone

import sktopic
from sktopic import GSM, ContrastTM
from tests.helpers import (
    MODELS,
    fit,
    inputs_for,
    interrupt,
    is_contrastive,
    needs_embeddings,
    nmi,
    once_each,
    same_weights,
    themed_texts,
    transform,
)
from tests.pretend_gpu import PretendGPU, is_on_gpu


@pytest.fixture
def gpu(monkeypatch):
    with PretendGPU(monkeypatch) as gpu:
        yield gpu


@pytest.fixture(scope="module")
def X(planted):
    return planted.counts[:100]


def place_of(model):
    moments = model.net_.optimizer_.state.values()
    key = "squares" if is_contrastive(model) else "exp_avg"
    tensors = [*model.net_.module_.parameters(), *(m[key] for m in moments)]
    (on_gpu,) = set(map(is_on_gpu, tensors))
    return "cuda" if on_gpu else "cpu"


def test_the_pretend_gpu_refuses_what_cuda_does(gpu):
    there, here = torch.ones(2, device="cuda"), torch.ones(2)
    assert (there * 2).cpu().tolist() == (here.to("cuda") + there).tolist() == [2, 2]
    assert gpu.waits == 2
    with pytest.raises(RuntimeError, match="two devices"):
        there + here
    with pytest.raises(RuntimeError, match="generator"):
        there.normal_(generator=torch.Generator())
    with pytest.raises(TypeError, match="numpy"):
        there.numpy()


@once_each(MODELS)
@pytest.mark.slow
def test_a_whole_life_on_the_gpu(make_variant, X, tmp_path, monkeypatch):
    model = make_variant(topic_dropout=0.1)
    if needs_embeddings(model):
        model.set_params(embedding_model="unused")
    inputs, on_cpu = inputs_for(model, X), fit(clone(model), X)
    with PretendGPU(monkeypatch):
        assert fit(model, X).device_ == place_of(model) == "cuda"
        # The draws are the same, and only the kernels differ.
        assert model.loss_curve_ == pytest.approx(on_cpu.loss_curve_, rel=0.1, abs=1e-3)
        mixtures = transform(model.partial_fit(X, **inputs), X)
        sktopic.save(model, tmp_path / "model")
        for device, place in [(None, "cuda"), ("cpu", "cpu")]:
            loaded = sktopic.load(tmp_path / "model", device=device)
            np.testing.assert_allclose(transform(loaded, X), mixtures, atol=1e-6)
            assert place_of(loaded.partial_fit(X, **inputs)) == place


@pytest.mark.slow
def test_more_updates_wait_no_more_often(make_with_negatives, X, gpu):
    def waits(batch_size):
        model = make_with_negatives(max_iter=1, batch_size=batch_size, init="random")
        before = gpu.waits
        fit(model, X)
        return gpu.waits - before

    assert waits(10) == waits(50)


def test_a_stream_follows_its_device(make, X, gpu):
    model = make(device="cpu").partial_fit(X)
    for device in ("cuda", "cpu"):
        before = model.transform(X)
        model.set_params(device=device).partial_fit(X)
        assert model.device_ == place_of(model) == device
        assert not np.array_equal(model.transform(X), before)


def test_steering_on_the_gpu(gpu):
    texts, labels = themed_texts([40] * 3, 12, noise=0)
    model = ContrastTM(
        2, seed_topics={"B": ["t1w0", "t1w1"]}, max_iter=3, random_state=0
    )
    model = model.partial_fit(texts[:80]).partial_fit(texts[:80]).extend(texts)
    for derived in (model, model.regroup(texts, 3), model.split(texts, 1)):
        assert derived.device_ == place_of(derived) == "cuda"
        assert nmi(derived, texts, labels) > 0.8


def test_a_fit_resumes_on_the_gpu(make, X, gpu, tmp_path):
    params = {"early_stopping": True} if isinstance(make(), GSM) else {}
    model = interrupt(make(checkpoint_dir=tmp_path, **params), X, 1).fit(X)
    assert model.net_callbacks[0].epochs == [2]
    assert same_weights(model, make(**params).fit(X))


def test_a_small_gpu_streams_the_corpus_or_refuses_the_model(planted, monkeypatch):
    model = GSM(4, max_iter=1, hidden_layer_sizes=5, decoder_size=5, random_state=0)
    with PretendGPU(monkeypatch):
        resident = clone(model).fit(planted.counts)
    with PretendGPU(monkeypatch, memory=200_000):
        assert same_weights(model.fit(planted.counts), resident)
        with pytest.raises(MemoryError, match=r"hidden_layer_sizes=500 .* the GPU has"):
            model.set_params(hidden_layer_sizes=500).fit(planted.counts)
