"""Later calls of partial_fit: failures, and parameters that change in between."""

import pickle

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from skorch.callbacks import EpochScoring, Freezer

from sktopic import (
    ETM,
    GSM,
    NTM,
    ContrastTMClassifier,
    ProdLDA,
    TopicVec,
    TopicVectorizer,
)
from sktopic._models.contrast.usage import Usage
from sktopic._topics.calibration import Calibration
from sktopic._topics.word_ranking import Moments
from sktopic._training.net import TopicNet
from tests.helpers import (
    StopAfter,
    inputs_for,
    is_contrastive,
    n_splits,
    same_weights,
    with_embeddings,
)


def assert_same_model(model, expected, X):
    assert vars(model).keys() == vars(expected).keys()
    assert same_weights(model, expected)
    assert model.loss_curve_ == expected.loss_curve_
    assert len(model.net_.history) == len(expected.net_.history)
    np.testing.assert_array_equal(model.components_, expected.components_)
    np.testing.assert_array_equal(model.transform(X), expected.transform(X))


@with_embeddings
@pytest.mark.parametrize(
    "stage",
    [(TopicNet, "end_epoch"), (Moments, "word_weights"), (Calibration, "refit")],
    ids=["training", "ranking", "calibration"],
)
@pytest.mark.slow
def test_ctrl_c_in_a_later_chunk_changes_nothing(make, stage, planted, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    if stage[0] is Calibration and not isinstance(make(), GSM):
        pytest.skip("Only GSM calibrates.")
    model, expected = (make().fit(planted.data) for _ in range(2))
    if stage[0] is Moments and is_contrastive(model):
        stage = Usage, "word_weights"
    tags = {"tags": planted.target} if isinstance(model, TopicVec) else {}
    changes = {"learning_rate": 0.003, "beta_1": 0.1, "batch_size": 99}
    with monkeypatch.context() as patch:
        patch.setattr(*stage, interrupt)
        model.set_params(**changes)
        with pytest.raises(KeyboardInterrupt):
            model.partial_fit(planted.data, **tags)
    assert_same_model(model, expected, planted.data)
    model.set_params(**{name: getattr(expected, name) for name in changes})
    for each in (model, expected):
        each.partial_fit(planted.data)
    assert_same_model(model, expected, planted.data)


def test_negative_sampling_is_followed(make_with_negatives, planted):
    X, model = planted.counts, make_with_negatives()
    if isinstance(model, ContrastTMClassifier):
        pytest.skip("Its later chunks add codes, and leave the space as it is.")
    inputs = inputs_for(model, X)
    model.partial_fit(X, **inputs)
    model.set_params(negative_sampling=False).partial_fit(X, **inputs)
    assert len(model.net_.history[1]) < len(model.net_.history[0])
    with pytest.raises(ValueError, match="cannot honour"):
        model.set_params(negative_sampling="nonsense").partial_fit(X, **inputs)


def test_how_the_model_trains_is_followed(make, planted, capfd):
    model = make().fit(planted.counts)
    net, log = model.net_, EpochScoring(lambda *_: 1, on_train=True, name="one")
    model.set_params(batch_size=100, beta_1=0.3, net_callbacks=[log], verbose=1)
    assert model.partial_fit(planted.counts).net_ is net
    assert model.batch_size_ == 100
    assert net.history[-1, ["train_batch_count", "one"]] == [4 * n_splits(model), 1]
    betas = [o.param_groups[0].get("betas") for o in net.get_optimizers().values()]
    if is_contrastive(model):
        betas = [net.criterion_.settings.betas]
    assert {first for first, _ in betas} == {0.3}
    assert "1/1" in capfd.readouterr().err
    with pytest.raises(ValueError, match="'cuda:9' is not available"):
        model.set_params(device="cuda:9").partial_fit(planted.counts)


@pytest.mark.slow
def test_what_cannot_be_followed_warns(make, planted):
    model, expected = (
        make(vectorizer=TopicVectorizer()).partial_fit(planted.data) for _ in range(2)
    )
    changes = {
        "n_components": 1,
        "random_state": 1,
        "vectorizer__max_features": 5,
        "weighting": None,
        "word_ranking": "weight",
    }
    names = "n_components, random_state, vectorizer, weighting, word_ranking"
    with pytest.warns(UserWarning, match=f"a change to {names},"):
        model.set_params(**changes).partial_fit(planted.data)
    assert {name: model.get_params()[name] for name in changes} == changes
    assert_same_model(model, expected.partial_fit(planted.data), planted.data)


def test_equal_values_are_no_change(planted):
    def params():
        return {
            "hidden_layer_sizes": np.array([5, 4]),
            "vectorizer": CountVectorizer(stop_words=["a"]),
            "word_vectors": dict.fromkeys(planted.vocabulary, np.ones(3)),
        }

    model = ETM(4, **params()).partial_fit(planted.data)
    assert model.set_params(**params()).partial_fit(planted.data).n_iter_ == 2


def test_a_failed_chunk_leaves_no_weight_frozen(planted):
    model = GSM(4, max_iter=1).fit(planted.counts)
    model.set_params(net_callbacks=[Freezer("encoder*", at=2), StopAfter(1)])
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit(planted.counts)
    assert all(w.requires_grad for w in model.net_.module_.encoder.parameters())


def test_ntm_follows_its_margin(planted):
    model = NTM(4, max_iter=5, random_state=0).fit(planted.counts)
    history = model.set_params(margin=0.01).partial_fit(planted.counts).net_.history
    assert history[-1, "train_match"] < 0.01 < history[-2, "train_match"]


def test_a_change_within_a_pipeline_warns(planted):
    vectorizer = make_pipeline(CountVectorizer(), TfidfTransformer())
    model = GSM(4, vectorizer=vectorizer).partial_fit(planted.data)
    model.partial_fit(planted.data).set_params(vectorizer__countvectorizer__min_df=5)
    with pytest.warns(UserWarning, match="a change to vectorizer,"):
        model.partial_fit(planted.data)


def test_word_vectors_can_be_dropped_after_fit(planted):
    vectors = {f"other{i}": np.ones(3) for i in range(5000)}
    vectors |= dict.fromkeys(planted.vocabulary, np.ones(3))
    model = ETM(4, word_vectors=vectors, freeze_word_vectors=False, max_iter=1)
    model.fit(planted.data).set_params(word_vectors=None)
    assert b"other4999" not in pickle.dumps(model.partial_fit(planted.data))


def test_a_subclass_with_its_own_constructor(planted):
    class Mine(ProdLDA):
        def __init__(self, note=""):
            super().__init__(4, max_iter=1)
            self.note = note

    model = Mine().fit(planted.data).set_params(note="more")
    assert model.partial_fit(planted.data).n_iter_ == 2


def test_alpha_is_weight_decay_only_where_it_is_our_parameter(planted):
    def decay(model):
        return model.net_.optimizer_.param_groups[0]["weight_decay"]

    class Mine(ProdLDA):
        alpha = 0.5

    assert decay(Mine(4, max_iter=1).fit(planted.counts)) == 0
    for cls in (ETM, TopicVec):
        model = cls(4, max_iter=1, alpha=0.1).fit(planted.counts)
        assert decay(model) == 0.1
        assert decay(model.set_params(alpha=0.2).partial_fit(planted.counts)) == 0.2
