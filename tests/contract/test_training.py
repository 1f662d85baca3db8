"""Randomness, divergence, interruption and output."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from sklearn.exceptions import ConvergenceWarning
from skorch.callbacks import Callback, EarlyStopping

import sktopic
from sktopic import ETM, GSM
from tests.helpers import (
    ROOT,
    VARIANTS,
    Hasher,
    every_model,
    fit,
    fitted_attributes,
    gensim,
    inputs_for,
    n_splits,
    needs_embeddings,
    run_python,
    same_weights,
    transform,
    with_embeddings,
)

FIT_AND_HASH = """
import hashlib, pickle, sys
from sktopic.datasets import load_lee
for model in pickle.loads(bytes.fromhex(sys.argv[1])):
    texts = load_lee().data[:70]
    mixtures = model.fit_transform(texts, [0, 1] * 35)
    print(hashlib.sha256(mixtures.tobytes() + model.components_.tobytes()).hexdigest())
"""


class CtrlC(Callback):
    def on_batch_end(self, net, **kwargs):
        if len(net.history) == 2:
            # What Python makes of SIGINT, which a background job would ignore.
            raise KeyboardInterrupt


@pytest.mark.slow
def test_processes_agree_and_write_nothing(tmp_path, monkeypatch, capsys):
    gensim()
    models = [
        model(5, negative_sampling=strategy, max_iter=2, device="cpu", random_state=0)
        for model, strategy in VARIANTS
    ]
    for model in models:
        if needs_embeddings(model):
            model.set_params(embedding_model=Hasher())
    pickled, folder = pickle.dumps(models).hex(), str(tmp_path)
    # It hashes strings with another seed than this process.
    env = {"PYTHONHASHSEED": "random", "PYTHONPATH": str(ROOT)}
    other = run_python(
        "-c", FIT_AND_HASH, pickled, cwd=folder, HOME=folder, TMPDIR=folder, **env
    )
    monkeypatch.setattr("sys.argv", ["-c", pickled])
    exec(FIT_AND_HASH, {})
    assert capsys.readouterr().out == other.stdout
    # CLNTM's three variants are SCHOLAR's, and ContrastTMClassifier's two ContrastTM's.
    assert len(set(other.stdout.split())) == len(models) - 5
    assert other.stderr == ""
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@with_embeddings
def test_threads_agree(make, planted):
    expected = make().fit(planted.data)
    with ThreadPoolExecutor(3) as pool:
        models = list(pool.map(lambda _: make().fit(planted.data), range(3)))
    assert all(same_weights(model, expected) for model in models)


@pytest.mark.parametrize("seeds", [(0, 1), (None, None)])
def test_other_seeds_differ(make, planted, seeds):
    assert not same_weights(*(make(random_state=s).fit(planted.data) for s in seeds))


def test_global_generators_are_untouched(make_variant, planted):
    def states():
        numpy_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
        return numpy_state, torch.get_rng_state().tolist(), random.getstate()

    before, texts = states(), planted.data[:100]
    model = fit(make_variant(random_state=None, topic_dropout=0.1), texts)
    model.partial_fit(texts, **inputs_for(model, texts)).transform(texts)
    assert states() == before


@every_model
@pytest.mark.slow
def test_a_model_is_independent_of_torchs_global_modes(make, planted, tmp_path):
    X = planted.counts[:100]

    def result():
        model = make(max_iter=1)
        if needs_embeddings(model):
            model.set_params(embedding_model="unused")
        sktopic.save(fit(model, X), tmp_path / "model")
        model = sktopic.load(tmp_path / "model")
        return transform(model.partial_fit(X, **inputs_for(model, X)), X)

    expected = result()
    torch.set_default_dtype(torch.float64)
    try:
        with torch.no_grad(), torch.device("meta"):
            np.testing.assert_array_equal(result(), expected)
    finally:
        torch.set_default_dtype(torch.float32)


def test_divergence_raises(make, planted):
    model = make(learning_rate=1e40)
    with pytest.raises(ValueError, match=r"diverged in epoch 1.*Lower learning_rate"):
        model.fit(planted.data)
    assert not fitted_attributes(model)


@pytest.mark.parametrize("others", [[], [EarlyStopping("train_loss")]])
def test_ctrl_c_propagates(make, planted, others):
    model = make(net_callbacks=[*others, CtrlC()])
    with pytest.raises(KeyboardInterrupt):
        model.fit(planted.data)
    assert not fitted_attributes(model)


@with_embeddings
def test_a_failed_refit_keeps_the_earlier_model(make, planted, lee):
    model = make().fit(planted.data)
    topics, mixtures = model.top_words(), model.transform(planted.data)
    with pytest.raises(KeyboardInterrupt):
        model.set_params(net_callbacks=[CtrlC()]).fit(lee[:50])
    assert model.top_words() == topics
    np.testing.assert_array_equal(model.transform(planted.data), mixtures)


def test_a_refit_forgets_the_earlier_fit(make, planted):
    model = make().fit(planted.data).fit(planted.counts)
    assert model.vectorizer_ is None
    np.testing.assert_array_equal(
        model.components_, make().fit(planted.counts).components_
    )


@with_embeddings
def test_progress_bar_only_with_verbose(make, planted, capfd):
    make().fit(planted.data).transform(planted.data)
    assert capfd.readouterr() == ("", "")
    make(verbose=1).fit(planted.data)
    assert "2/2" in capfd.readouterr().err


def test_batches_and_rates(make, planted):
    batches, rates = [], []

    class Recorder(Callback):
        def on_batch_end(self, net, batch, **kwargs):
            batches.append((batch[0].to_dense() > 0).tolist())
            rates.append(net.optimizer_.param_groups[0]["lr"])

    model = make(
        batch_size=64, learning_rate=0.01, weighting=None, net_callbacks=[Recorder()]
    )
    model.fit(planted.counts)
    assert {len(batch) for batch in batches} == {57, 58}
    first, second = (
        [row for batch in half for row in batch] for half in (batches[:7], batches[7:])
    )
    assert first != second
    assert (
        sorted(first)
        == sorted(second)
        == sorted((planted.counts > 0).toarray().tolist())
    )

    peak = np.argmax(rates)
    assert rates[0] < 0.003 < 0.009 < rates[peak] <= 0.01
    assert rates[peak:] == sorted(rates[peak:], reverse=True)
    assert rates[-1] < 0.0005
    model.partial_fit(planted.counts)
    model.set_params(learning_rate=0.002).partial_fit(planted.counts)
    assert rates[14:] == [0.005] * 7 * n_splits(model) + [0.001] * 7 * n_splits(model)


@pytest.mark.parametrize(
    ("model", "params"),
    [
        (GSM, {}),
        (GSM, {"learning_rate_schedule": "constant"}),
        (ETM, {"batch_norm": False}),
    ],
)
@pytest.mark.parametrize("stream", [False, True])
def test_a_loss_that_explodes_warns(model, params, stream, planted):
    model = model(4, learning_rate=1.0, max_iter=20, random_state=0, **params)
    chunks = [planted.data[start : start + 50] for start in range(0, 400, 50)]
    with pytest.warns(ConvergenceWarning, match="exploded.*Lower learning_rate"):
        list(map(model.partial_fit, chunks)) if stream else model.fit(planted.data)


def test_longer_documents_are_no_explosion(planted):
    model = GSM(4, weighting=None, random_state=0).partial_fit(planted.counts)
    first, later = model.partial_fit(planted.counts * 20).loss_curve_
    assert later > 10 * first
