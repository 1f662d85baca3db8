"""Randomness, interruption, output and callbacks."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from skorch.callbacks import Callback, EarlyStopping, GradientNormClipping, LRScheduler

from sktopic._nn.batch import Batch
from tests.helpers import (
    ROOT,
    VARIANTS,
    as_trained_on,
    fitted_attributes,
    loss_terms,
    make_step,
    run_python,
    same_weights,
)

FIT_AND_HASH = """
import hashlib, pickle, sys
from sktopic.datasets import load_lee
for model in pickle.loads(bytes.fromhex(sys.argv[1])):
    mixtures = model.fit_transform(load_lee().data[:70])
    print(hashlib.sha256(mixtures.tobytes() + model.components_.tobytes()).hexdigest())
"""


class CtrlC(Callback):
    def on_batch_end(self, net, **kwargs):
        if len(net.history) == 2:
            # What Python makes of SIGINT, which a background job would ignore.
            raise KeyboardInterrupt


def test_processes_agree_and_write_nothing(tmp_path):
    models = [
        model(5, negative_sampling=strategy, max_iter=2, device="cpu", random_state=0)
        for model, strategy in VARIANTS
    ]
    folders = {"cwd": tmp_path, "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    first, second = (
        run_python(
            "-c",
            FIT_AND_HASH,
            pickle.dumps(models).hex(),
            PYTHONHASHSEED=seed,
            PYTHONPATH=str(ROOT),
            **folders,
        )
        for seed in "12"
    )
    assert first.stdout == second.stdout
    # CLNTM's three variants are SCHOLAR's.
    assert len(set(first.stdout.split())) == len(models) - 3
    assert first.stderr == ""
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_threads_agree(make, planted):
    expected = make().fit(planted.counts)
    with ThreadPoolExecutor(3) as pool:
        models = list(pool.map(lambda _: make().fit(planted.counts), range(3)))
    assert all(same_weights(model, expected) for model in models)


@pytest.mark.parametrize("seeds", [(0, 1), (None, None)])
def test_other_seeds_differ(make, planted, seeds):
    assert not same_weights(*(make(random_state=s).fit(planted.counts) for s in seeds))


@pytest.mark.parametrize("random_state", [0, None])
def test_global_generators_are_untouched(make_variant, planted, random_state):
    def states():
        numpy_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
        return numpy_state, torch.get_rng_state().tolist(), random.getstate()

    before = states()
    model = make_variant(random_state=random_state, topic_dropout=0.1).fit(planted.data)
    model.partial_fit(planted.data).transform(planted.data)
    assert states() == before


def test_fit_is_independent_of_torchs_global_modes(make, planted):
    expected = make().fit(planted.counts)
    with torch.no_grad():
        assert same_weights(make().fit(planted.counts), expected)
    torch.set_default_dtype(torch.float64)
    try:
        assert same_weights(make().fit(planted.counts), expected)
    finally:
        torch.set_default_dtype(torch.float32)


def test_divergence_raises(make, planted):
    # NTM's activations are all bounded, so it takes a step that overflows a float.
    model = make(learning_rate=1e40)
    with pytest.raises(ValueError, match=r"diverged in epoch 1.*Lower learning_rate"):
        model.fit(planted.counts)
    assert not fitted_attributes(model)


@pytest.mark.parametrize("others", [[], [EarlyStopping("train_loss")]])
def test_ctrl_c_propagates(make, planted, others):
    model = make(net_callbacks=[*others, CtrlC()])
    with pytest.raises(KeyboardInterrupt):
        model.fit(planted.counts)
    assert not fitted_attributes(model)


def test_a_failed_refit_keeps_the_earlier_model(make, planted, lee):
    model = make().fit(planted.data)
    topics, mixtures = model.top_words(), model.transform(planted.data)
    with pytest.raises(KeyboardInterrupt):
        model.set_params(net_callbacks=[CtrlC()]).fit(lee[:50])
    assert model.top_words() == topics
    np.testing.assert_array_equal(model.transform(planted.data), mixtures)


def test_a_failed_partial_fit_changes_nothing(make, planted):
    model = make(net_callbacks=[CtrlC()]).partial_fit(planted.counts)
    before = copy.deepcopy(model)
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit(planted.counts)
    assert same_weights(model, before)
    assert len(model.net_.history) == 1


def test_a_refit_forgets_the_earlier_fit(make, planted):
    model = make().fit(planted.data).fit(planted.counts)
    assert model.vectorizer_ is None
    np.testing.assert_array_equal(
        model.components_, make().fit(planted.counts).components_
    )


def test_progress_bar_only_with_verbose(make, planted, capfd):
    make().fit(planted.data).transform(planted.data)
    assert capfd.readouterr() == ("", "")
    make(verbose=1).fit(planted.data)
    assert "2/2" in capfd.readouterr().err


def test_batches_and_rates(make, planted):
    batches, rates = [], []

    class Recorder(Callback):
        def on_batch_end(self, net, batch, **kwargs):
            batches.append((batch.to_dense() > 0).tolist())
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
    assert rates[14:] == [0.005] * 7 + [0.001] * 7


def test_partial_fit_follows_negative_sampling(make_with_negatives, planted):
    model = make_with_negatives().partial_fit(planted.counts)
    model.set_params(negative_sampling=False).partial_fit(planted.counts)
    assert len(model.net_.history[1]) < len(model.net_.history[0])
    with pytest.raises(ValueError, match="cannot honour"):
        model.set_params(negative_sampling="nonsense").partial_fit(planted.counts)


def test_early_stopping_is_not_ctrl_c(make, planted):
    stopper = EarlyStopping("train_loss", patience=2, threshold=0.9)
    assert make(max_iter=50, net_callbacks=[stopper]).fit(planted.counts).n_iter_ == 3


def test_skorch_callbacks_take_effect(make, planted):
    def fit(*callbacks):
        return make(
            learning_rate=0.01,
            learning_rate_schedule="constant",
            net_callbacks=callbacks,
        ).fit(planted.counts)

    assert same_weights(fit(Callback()), fit())
    assert not same_weights(fit(GradientNormClipping(1e-3)), fit())
    halving = LRScheduler("ExponentialLR", gamma=0.5)
    assert fit(halving).net_.history[:, "event_lr"] == [0.01, 0.005]


def test_a_step_keeps_to_its_device(make_variant, planted):
    # The meta device stands in for a GPU: it refuses tensors from the CPU.
    model = make_variant(topic_dropout=0.1).fit(planted.counts)
    batch = Batch.of(as_trained_on(model, planted.counts), "meta")
    model.net_.module_.to("meta")
    terms = loss_terms(model, batch, make_step())
    assert {term.device.type for term in terms.values()} == {"meta"}
