"""Early stopping, checkpoints, streams and memory."""

import gc
import signal
import subprocess
import sys
import weakref
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
import torch
from scipy import sparse
from skorch.callbacks import Callback, EarlyStopping, LRScheduler

from sktopic import BAT, ETM, GSM, NQTM, NTM, SCHOLAR, ProdLDA, TopicVec
from sktopic._data.corpus import Corpus
from tests.helpers import (
    FAMILIES,
    MODELS,
    StopAfter,
    interrupt,
    match_topics,
    needs_embeddings,
    same_weights,
    weights,
)
from tests.memory import peak_bytes

CONSTANT = {"learning_rate_schedule": "constant", "random_state": 0}


@pytest.mark.parametrize("model", [GSM, ProdLDA, SCHOLAR, NQTM])
def test_early_stopping_restores_the_best_weights(model, planted):
    snapshots = []

    class Snapshots(Callback):
        def on_epoch_end(self, net, **kwargs):
            snapshots.append(net.get_state()["weights"])

    fitted = model(
        4,
        early_stopping=True,
        n_iter_no_change=3,
        max_iter=300,
        net_callbacks=[Snapshots()],
        **CONSTANT,
    ).fit(planted.counts)
    best = np.argmin(fitted.net_.history[:, "valid_loss"])
    assert best + 1 + 3 == fitted.n_iter_ < 300
    for name, weight in weights(fitted).items():
        np.testing.assert_array_equal(weight, snapshots[best][name].cpu())
    found = fitted.top_words(10, planted.vocabulary)
    assert match_topics(found, planted.topics)[1].min() >= 0.8


def test_held_out_documents_show_overfitting(lee):
    stopper = EarlyStopping("valid_loss", patience=100)
    model = GSM(20, early_stopping=True, max_iter=200, net_callbacks=[stopper])
    history = model.set_params(n_iter_no_change=8, **CONSTANT).fit(lee).net_.history
    assert history[-1, "train_loss"] < history[-9, "train_loss"]
    assert history[-1, "valid_loss"] > history[-9, "valid_loss"]


def test_what_early_stopping_refuses(planted):
    model = GSM(4, early_stopping=True, max_iter=1)
    with pytest.raises(ValueError, match="leaves none to train on"):
        model.fit(planted.counts[:1])
    for each in (model, GSM(4, early_stopping=True, max_iter=1).fit(planted.counts)):
        with pytest.raises(ValueError, match="cannot stop early"):
            each.partial_fit(planted.counts)


@pytest.mark.parametrize("model", [*FAMILIES, SCHOLAR, NTM])
def test_a_resumed_fit_equals_an_unbroken_one(model, planted, tmp_path):
    params = {"negative_sampling": True, "max_iter": 4, "device": "cpu"}
    expected = model(4, random_state=0, **params).fit(planted.data)
    resumed = model(4, random_state=0, checkpoint_dir=tmp_path / "new", **params)
    interrupt(resumed, planted.data, 2).fit(planted.data)
    assert resumed.net_callbacks[0].epochs == [3, 4]
    assert same_weights(resumed, expected)
    np.testing.assert_array_equal(resumed.components_, expected.components_)
    assert resumed.loss_curve_ == expected.loss_curve_
    assert not list((tmp_path / "new").iterdir())


@pytest.mark.slow
def test_a_resumed_fit_remembers_its_best_epoch(lee, tmp_path):
    params = {"early_stopping": True, "max_iter": 100, **CONSTANT}
    expected = GSM(10, **params).fit(lee)
    resumed = GSM(10, checkpoint_dir=tmp_path, **params)
    interrupt(resumed, lee, expected.n_iter_ - 1).fit(lee)
    assert resumed.net_callbacks[0].epochs == [expected.n_iter_]
    assert same_weights(resumed, expected)


def test_a_checkpoint_serves_only_its_own_fit(planted, tmp_path):
    model = GSM(4, max_iter=2, checkpoint_dir=tmp_path)
    for params, X, epochs in [
        ({"dropout": 0.5}, planted.counts, [1, 2]),
        ({"dropout": GSM.dropout}, planted.counts[1:], [1, 2]),
        ({}, planted.counts, [2]),
    ]:
        if not list(tmp_path.iterdir()):
            interrupt(model, planted.counts, 1)
        model.set_params(net_callbacks=[log := StopAfter()], **params).fit(X)
        assert log.epochs == epochs


def test_a_checkpoint_goes_by_the_word_vectors_values(planted, tmp_path):
    vectors = torch.randn(120, 5, generator=torch.Generator().manual_seed(0))
    model = ETM(4, max_iter=2, word_vectors=vectors, checkpoint_dir=tmp_path)
    interrupt(model, planted.counts, 1)
    for sign, epochs in [(-1, [1, 2]), (1, [2])]:
        params = {"word_vectors": sign * vectors, "net_callbacks": [log := StopAfter()]}
        model.set_params(**params).fit(planted.counts)
        assert log.epochs == epochs


def test_fits_that_run_together_keep_their_own_checkpoints(planted, tmp_path):
    def unseeded(*callbacks):
        model = GSM(4, max_iter=3, checkpoint_dir=tmp_path, net_callbacks=callbacks)
        return model.fit(planted.counts)

    class FitsAnother(Callback):
        def on_epoch_begin(self, net, **kwargs):
            if len(net.history) == 3:
                self.model = unseeded(StopAfter())

    first = unseeded(second := FitsAnother())
    assert second.model.net_callbacks[0].epochs == [1, 2, 3]
    assert not same_weights(first, second.model)
    assert not list(tmp_path.iterdir())


def test_a_resumed_fit_keeps_to_a_schedulers_steps(planted, tmp_path):
    def fitted(*callbacks):
        halving = LRScheduler("StepLR", step_size=3, gamma=0.5)
        model = GSM(4, max_iter=5, checkpoint_dir=tmp_path, **CONSTANT)
        return model.set_params(net_callbacks=[halving, *callbacks]).fit(planted.counts)

    with pytest.raises(KeyboardInterrupt):
        fitted(StopAfter(2))
    assert fitted().net_.history[:, "event_lr"] == [0.01] * 3 + [0.005] * 2


def test_a_damaged_checkpoint(planted, tmp_path):
    model = interrupt(GSM(4, max_iter=2, checkpoint_dir=tmp_path), planted.counts, 1)
    next(tmp_path.iterdir()).write_bytes(b"")
    with pytest.raises(ValueError, match="delete it and fit again"):
        model.fit(planted.counts)


KILLED_FIT = """
import os, signal, sys
from skorch.callbacks import Callback
from sktopic import GSM, datasets

class Kill(Callback):
    def on_batch_end(self, net, **kwargs):
        if len(net.history) == 3:
            os.kill(os.getpid(), signal.SIGKILL)

model = GSM(4, max_iter=4, checkpoint_dir=sys.argv[1], net_callbacks=[Kill()])
model.fit(datasets.load_lee().data)
"""


@pytest.mark.slow
def test_a_killed_process_resumes_in_another(lee, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_FIT, tmp_path], check=False)
    assert killed.returncode == -signal.SIGKILL
    log = StopAfter()
    model = GSM(4, max_iter=4, checkpoint_dir=tmp_path, net_callbacks=[log]).fit(lee)
    assert (log.epochs, model.n_iter_) == ([3, 4], 4)


@pytest.mark.parametrize(
    ("model", "params", "n_words"),
    [
        *((model, {"n_components": 50_000}, 5_000_000) for model in MODELS),
        (GSM, {"hidden_layer_sizes": (50_000, 50_000)}, 600),
        (BAT, {"hidden_layer_sizes": (50_000, 50_000)}, 600),
        (GSM, {"decoder_size": 10**7}, 600),
        (ETM, {"vector_size": 10**7}, 600),
        (TopicVec, {"vector_size": 10**8}, 600),
        (ProdLDA, {"batch_size": 600, "hidden_layer_sizes": 1}, 4_000_000),
    ],
)
@pytest.mark.slow
def test_a_model_that_cannot_fit_is_refused(model, params, n_words, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: Mock(total=16e9))
    X, model = sparse.eye_array(600, n_words, format="csr"), model(**params)
    inputs = {"embeddings": np.eye(600)} if needs_embeddings(model) else {}
    culprit, *_ = params
    message = rf"^{culprit}=.* need about [\d,]+ GB.*Lower {culprit}.*fewer words"
    with pytest.raises(MemoryError, match=message):
        model.fit(X, np.arange(600) % 2, **inputs)


def test_chunks_change_no_result(planted, monkeypatch):
    expected = GSM(4, max_iter=2, random_state=0).fit(planted.counts)
    mixtures = expected.transform(planted.counts)
    monkeypatch.setattr(Corpus.chunks, "__defaults__", (70,))
    model = GSM(4, max_iter=2, random_state=0).fit(planted.counts)
    np.testing.assert_allclose(model.components_, expected.components_)
    np.testing.assert_allclose(model.transform(planted.counts), mixtures)


@pytest.mark.slow
def test_nothing_is_dense_but_a_batch():
    X = sparse.random_array((10_000, 5_000), density=1e-3, format="csr", rng=0).ceil()
    model = GSM(3, max_iter=1, hidden_layer_sizes=5, decoder_size=5).fit(X[:50])
    model.score(X[:50])  # Compiles the kernels.

    def work():
        model.fit(X).transform(X)
        model.score(X)

    limit = 10_000 * 5_000 * 4 / 5
    assert peak_bytes(work) < limit
    model.set_params(batch_size=5_000)
    assert peak_bytes(work) > limit


def test_a_refit_frees_the_earlier_model(planted):
    model = GSM(4, max_iter=1).fit(planted.counts)
    earlier = weakref.ref(model.net_.module_)
    model.fit(planted.counts)
    gc.collect()
    assert earlier() is None


@pytest.mark.slow
def test_what_is_never_used_decays_to_zero_and_not_to_slow_subnormals():
    counts = np.random.default_rng(0).poisson(1, (16, 12))
    counts[:, -1] = 0
    model = ETM.published(
        2, hidden_layer_sizes=(16,), batch_size=2, max_iter=300, random_state=0
    )
    net = model.fit(sparse.csr_array(counts)).net_
    moments = [t for state in net.optimizer_.state.values() for t in state.values()]
    sizes = torch.cat(
        [t.flatten() for t in [*net.module_.parameters(), *moments]]
    ).abs()
    assert sizes[sizes > 0].min() >= torch.finfo(sizes.dtype).tiny
