"""skorch's own callbacks and methods."""

import copy
import inspect
import pickle
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from skorch import NeuralNet
from skorch.callbacks import (
    BatchScoring,
    Callback,
    Checkpoint,
    EarlyStopping,
    EpochScoring,
    Freezer,
    GradientNormClipping,
    LoadInitState,
    LRScheduler,
    PrintLog,
    ProgressBar,
    TensorBoard,
    TrainEndCheckpoint,
    WandbLogger,
)

import sktopic
from sktopic import (
    ATM,
    BAT,
    GSM,
    NQTM,
    NTM,
    CombinedTM,
    ProdLDA,
    SCHOLARClassifier,
    ToMCATClassifier,
    TopicVec,
    ZeroShotTM,
)
from sktopic._models.adversarial.net import AdversarialNet
from sktopic._models.contrast.net import ContrastNet
from sktopic._models.matching.net import TopicVecNet
from sktopic._training.distributed import DistributedNet
from sktopic._training.net import TopicNet
from tests.helpers import FAMILIES, makes, same_weights, weights


class Snapshots(Callback):
    def on_train_begin(self, net, X, y):
        self.weights, self.losses = [], []

    def on_epoch_end(self, net, dataset_train, dataset_valid):
        self.weights.append(copy.deepcopy(net.module_.state_dict()))
        self.losses.append(net.history[-1, "train_loss"])


def sharpness(net, X, y=None):
    return net.predict(X).max(axis=1).mean()


@pytest.mark.parametrize(
    "net", [TopicNet, ContrastNet, AdversarialNet, TopicVecNet, DistributedNet]
)
def test_overrides_keep_skorchs_signatures(net):
    for name, method in inspect.getmembers(NeuralNet, inspect.isfunction):
        if name[0] != "_" and name not in ("save_params", "load_params"):
            ours, theirs = map(inspect.signature, (getattr(net, name), method))
            assert list(ours.parameters) == list(theirs.parameters), name


def test_the_history_has_skorchs_keys(planted):
    model = GSM(4, max_iter=3, early_stopping=True, net_callbacks=[Callback()])
    history = model.fit(planted.counts).net_.history
    for prefix, n_documents in [("train", 360), ("valid", 40)]:
        keys = [f"{prefix}_batch_size", f"{prefix}_loss"]
        sizes, losses = np.transpose(history[-1, "batches", :, keys])
        assert sizes.sum() == n_documents
        assert len(sizes) == history[-1, f"{prefix}_batch_count"]
        assert history[-1, keys[1]] == pytest.approx(np.average(losses, weights=sizes))
        curve = history[:, keys[1]]
        lowest = np.minimum.accumulate(curve) == curve
        assert history[:, f"{prefix}_loss_best"] == lowest.tolist()


@pytest.mark.parametrize("load_best", [False, True])
def test_checkpoint_keeps_the_best_epoch(load_best, planted, tmp_path):
    keep = Checkpoint("train_loss_best", dirname=tmp_path, load_best=load_best)
    # Word negatives raise the loss when they begin, in the fourth epoch.
    model = NQTM(4, max_iter=4, negative_weight=100, random_state=0)
    model.set_params(net_callbacks=[seen := Snapshots(), keep]).fit(planted.counts)
    best = np.argmin(seen.losses)
    assert 0 < best < 3
    torch.testing.assert_close(torch.load(tmp_path / "params.pt"), seen.weights[best])
    final = seen.weights[best if load_best else 3]
    torch.testing.assert_close(model.net_.module_.state_dict(), final)


def test_checkpoints_can_be_loaded(make, planted, tmp_path):
    keep = TrainEndCheckpoint(dirname=tmp_path, f_pickle="net.pkl")
    model = make(net_callbacks=[keep], verbose=1).fit(planted.data)
    net = pickle.loads((tmp_path / "train_end_net.pkl").read_bytes())
    np.testing.assert_array_equal(*(n.predict(planted.data) for n in (net, model.net_)))
    later = make(net_callbacks=[LoadInitState(keep)]).fit(planted.data)
    assert (later.loss_curve_[:2], later.n_iter_) == (model.loss_curve_, 4)


@makes([*FAMILIES, ATM, NTM, ZeroShotTM])
def test_scoring_sees_the_net_and_changes_nothing(make, planted):
    callbacks = [
        EpochScoring(sharpness, on_train=True, name="epoch_score"),
        BatchScoring(sharpness, on_train=True, name="batch_score"),
    ]
    model = make(net_callbacks=callbacks).fit(planted.data)
    row = model.net_.history[-1]
    assert row["epoch_score"] == pytest.approx(sharpness(model.net_, planted.data))
    assert row["batch_score"] == pytest.approx(row["epoch_score"], abs=0.1)
    assert same_weights(model, make().fit(planted.data))


@pytest.mark.parametrize("scoring", [EpochScoring, BatchScoring])
@pytest.mark.slow
def test_scoring_a_classifier_on_held_out_documents(scoring, planted):
    accuracy = scoring("accuracy", lower_is_better=False)
    model = SCHOLARClassifier(4, max_iter=60, net_callbacks=[accuracy], random_state=0)
    model.set_params(early_stopping=True).fit(planted.counts, planted.target)
    first, *_, last = model.net_.history[:, "accuracy"]
    assert first < 0.6 < 0.85 < last
    with pytest.warns(UserWarning, match="on_train=True"):
        model.set_params(early_stopping=False, max_iter=1).fit(
            planted.counts, planted.target
        )


def test_loggers(make, planted, tmp_path):
    run, writer, lines = (
        Mock(["log", "watch"], dir=tmp_path),
        Mock(["add_scalar", "close"]),
        [],
    )
    validates = hasattr(make(), "early_stopping")
    loggers = [
        WandbLogger(run, save_model=validates),
        TensorBoard(writer),
        PrintLog(sink=lines.append),
        ProgressBar(),
    ]
    model = make(net_callbacks=loggers, **{"early_stopping": True} if validates else {})
    curve = model.fit(planted.counts).loss_curve_
    assert [call.args[0]["train_loss"] for call in run.log.mock_calls] == curve
    assert (tmp_path / "best_model.pth").exists() == validates
    writer.add_scalar.assert_any_call(
        tag="Loss/train_loss", scalar_value=curve[1], global_step=2
    )
    assert f"{curve[1]:.4f}" in lines[-1]


def test_early_stopping_is_not_ctrl_c(make, planted):
    stopper = EarlyStopping("train_loss", patience=2, threshold=0.9)
    model = make(max_iter=50, net_callbacks=[("early_stopping", stopper)])
    assert model.fit(planted.counts).n_iter_ == 3


def test_callbacks_that_steer_training(make, planted):
    def fitted(*callbacks):
        constant = {"learning_rate": 0.01, "learning_rate_schedule": "constant"}
        return make(net_callbacks=callbacks, **constant).fit(planted.counts)

    assert same_weights(fitted(Callback()), fitted())
    assert not same_weights(fitted(GradientNormClipping(1e-3)), fitted())
    halving = LRScheduler("ExponentialLR", gamma=0.5)
    assert fitted(halving).net_.history[:, "event_lr"] == [0.01, 0.005]


def test_frozen_weights_stay_frozen_in_a_file(planted, tmp_path):
    model = GSM(4, max_iter=1, net_callbacks=[Freezer("decoder.*")]).fit(planted.counts)
    sktopic.save(model.set_params(net_callbacks=None), tmp_path / "model")
    loaded = sktopic.load(tmp_path / "model").partial_fit(planted.counts)
    for name, weight in weights(model).items():
        is_fixed = name.startswith(("decoder", "prior"))
        assert np.array_equal(weights(loaded)[name], weight) == is_fixed


@makes([ProdLDA, BAT, ATM, TopicVec, NTM, CombinedTM])
def test_forward_and_predict_give_the_mixtures(make, planted):
    model = make().fit(planted.data)
    expected = model.transform(planted.data)
    np.testing.assert_array_equal(model.net_.predict(planted.data), expected)
    np.testing.assert_array_equal(model.net_.forward(planted.data), expected)


def test_a_classifiers_net_predicts_classes(planted):
    model = ToMCATClassifier(4, max_iter=2).fit(planted.counts, planted.target)
    probabilities, mixtures = model.net_.forward(planted.counts)
    np.testing.assert_array_equal(probabilities, model.predict_proba(planted.counts))
    np.testing.assert_array_equal(mixtures, model.transform(planted.counts))
    np.testing.assert_array_equal(
        model.net_.predict(planted.counts), model.predict(planted.counts)
    )
