import json
import pickle
import re
import warnings

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
import torch
from safetensors.numpy import load_file
from sklearn.base import clone, is_classifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from skorch.callbacks import GradientNormClipping

import sktopic
from sktopic import (
    ETM,
    GSM,
    SCHOLAR,
    ProdLDA,
    SCHOLARClassifier,
    TopicVec,
    TopicVectorizer,
    ZeroShotTM,
)
from sktopic._utils.container import FORMAT_VERSION
from tests.helpers import (
    MODELS,
    VARIANTS,
    needs_embeddings,
    same_weights,
    variant_id,
    weights,
)
from tests.persistence.examples import (
    FIXTURES,
    PARAMS,
    fit_example,
    fit_params,
    later_losses,
    make_table,
)

QUICK = {"max_iter": 1, "random_state": 0}


@pytest.fixture(scope="module")
def table():
    return make_table()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


def reload(model, path, **params):
    sktopic.save(model, path)
    return sktopic.load(path, **params)


def assert_alike(loaded, model, X):
    np.testing.assert_array_equal(loaded.transform(X), model.transform(X))
    assert loaded.top_words() == model.top_words()


@pytest.mark.parametrize("variant", VARIANTS, ids=variant_id)
def test_a_loaded_model_is_the_same_and_trains_on_alike(variant, table, path):
    cls, strategy = variant
    model = fit_example(cls.__name__, table, negative_sampling=strategy)
    loaded = reload(model, path)
    assert repr(loaded) == repr(model)
    assert vars(loaded).keys() == vars(model).keys()
    assert_alike(loaded, model, table)
    if is_classifier(model):
        assert loaded.predict(table).tolist() == model.predict(table).tolist()
    for each in (model, loaded):
        each.partial_fit(table, **fit_params(each, table))
    assert same_weights(loaded, model)
    assert_alike(loaded, model, table)
    assert loaded.loss_curve_ == model.loss_curve_


@pytest.mark.parametrize("model", MODELS)
def test_published_settings(model, table, path):
    X, side = CountVectorizer().fit_transform(table.text), {}
    if needs_embeddings(model):
        side = {"embeddings": table[["e0", "e1"]]}
    fitted = model.published(3, max_iter=1).fit(X, table.label, **side)
    np.testing.assert_array_equal(
        reload(fitted, path).transform(X, **side), fitted.transform(X, **side)
    )


@pytest.mark.parametrize(
    "file",
    sorted(FIXTURES.glob("format-*/*.safetensors")),
    ids=lambda file: f"{file.parent.name}-{file.stem}",
)
@pytest.mark.filterwarnings("ignore:partial_fit cannot follow a change to batch_norm")
def test_files_of_every_format_still_load(file):
    model, table = sktopic.load(file), pd.read_csv(FIXTURES / "documents.csv")
    expected = json.loads(file.with_suffix(".json").read_text())
    if isinstance(model, TopicVectorizer):
        counts = model.transform(table.text[:3])
        assert counts.toarray().tolist() == expected["transform"]
        return
    assert np.allclose(model.transform(table[:3]), expected["transform"], atol=1e-4)
    assert model.top_words(3) == expected["top_words"]
    assert set(expected["attributes"]) <= vars(model).keys()
    # The losses of three more chunks need the same settings, moments and random draws.
    assert later_losses(model, table) == pytest.approx(
        expected["loss_curve"], rel=1e-3, abs=1e-5
    )


def test_an_old_model_keeps_words_and_groups_that_are_now_spelled_otherwise(path):
    # Hebrew points, Arabic vowels, Russian stress, a phrase, an emoji and loose spaces.
    expected = json.loads((FIXTURES / "marks-format-2.json").read_text("utf-8"))
    old = sktopic.load(FIXTURES / "marks-format-2.safetensors")
    for model in (old, reload(old, path)):
        shares = model.transform(pd.DataFrame(expected["documents"]))
        np.testing.assert_allclose(shares, expected["transform"], atol=1e-4)
        assert model.top_words(3) == expected["top_words"]
    assert old.vectorizer_.build_analyzer()("собака") == ["соба\u0301ка"]
    assert old.vectorizer_.transform([["соба\u0301ка"]]).sum() == 1


def test_every_estimator_has_a_fixture_of_the_current_format():
    stems = {file.stem for file in (FIXTURES / f"format-{FORMAT_VERSION}").iterdir()}
    names = {*PARAMS, "Passages", "TopicVectorizer"}
    assert stems == names == sktopic._CLASS_MODULES.keys()


def test_a_format_1_file_keeps_parameters_that_were_set_after_fit(path):
    old = sktopic.load(FIXTURES / "format-1/GSM-changed.safetensors")
    for model in (old, reload(old, path)):
        assert (model.n_components, model.decoder, model.dropout) == (5, "mlp", 0.9)
        assert len(model.components_) == 3


def test_parameters_that_were_set_after_fit(table, path):
    model = fit_example("SCHOLAR", table).set_params(n_components=9, interactions=False)
    model.notes = {"checked": [1, 2]}
    loaded = reload(model, path)
    assert (repr(loaded), loaded.notes) == (repr(model), model.notes)
    assert_alike(loaded, model, table)


@pytest.mark.parametrize("name", [name for name in PARAMS if "ContrastTM" not in name])
def test_a_new_fit_gives_the_topics_of_the_first_release(name):
    old = sktopic.load(FIXTURES / f"format-1/{name}.safetensors")
    new = fit_example(name, pd.read_csv(FIXTURES / "documents.csv"))
    assert new.loss_curve_ == pytest.approx(old.loss_curve_, rel=1e-3, abs=1e-5)
    np.testing.assert_allclose(new.components_, old.components_, atol=0.01)


def test_what_users_do_to_a_fitted_model(table, path):
    counter = CountVectorizer().fit(table.text)
    model = SCHOLARClassifier(3, vectorizer=make_pipeline(counter), **QUICK)
    model.fit(counter.transform(table.text), table.label).set_params(vectorizer=None)
    model.vectorizer_ = model.spare = counter
    model.classes_ = np.array(["x", "y", "z"])
    model.net_.history.clear()
    loaded = reload(model, path)
    assert loaded.predict(table.text).tolist() == model.predict(table.text).tolist()
    assert (loaded.spare.vocabulary_, loaded.n_iter_) == (counter.vocabulary_, 1)


def test_what_users_did_to_a_model_of_format_1(table):
    model = sktopic.load(FIXTURES / "unusual-format-1.safetensors")
    assert (model.negative_sampling, model._note, model.n_iter_) == ("words", "mine", 2)
    assert model.transform(model.spare.transform(table.text)).shape == (30, 3)


def test_a_file_names_what_the_model_is(table, path):
    sktopic.save(model := fit_example("GSM", table), path)
    arrays = load_file(path)
    np.testing.assert_array_equal(arrays["components"], model.components_)
    for name, weight in weights(model).items():
        np.testing.assert_array_equal(arrays[f"weights/{name}"], weight)
    assert {"idf", "resume/word_moments/product"} <= arrays.keys()
    assert not re.search(rb'"_\w+":|GSMModule|TopicNet', arrays["json"].tobytes())


def test_metadata_requests(table, path):
    with sklearn.config_context(enable_metadata_routing=True):
        model = TopicVec(3, **QUICK).set_fit_request(tags="labels").fit(table.text)
    loaded = reload(model, path)
    assert loaded.get_metadata_routing().fit.requests == {"tags": "labels"}
    assert str(loaded.get_metadata_routing()) == str(model.get_metadata_routing())


@pytest.mark.parametrize(
    "vectorizer",
    [
        TopicVectorizer(phrases=True, keep_words=["US"], extra_stop_words={"said"}),
        CountVectorizer(ngram_range=(1, 2), min_df=3, stop_words="english"),
        CountVectorizer(vocabulary={"fire": 1, "Sydney": 0}, lowercase=False),
        TfidfVectorizer(dtype=np.float32, smooth_idf=False, max_df=0.5),
        TfidfVectorizer(use_idf=False, analyzer="char_wb", ngram_range=(3, 3)),
    ],
    ids=str,
)
def test_vectorizers(vectorizer, lee, path):
    model = ProdLDA(2, vectorizer=vectorizer, **QUICK).fit(lee[:40])
    loaded = reload(model, path)
    assert_alike(loaded, model, lee[40:60])
    assert loaded.vectorizer_.get_params() == model.vectorizer_.get_params()
    assert_alike(clone(loaded).fit(lee[:40]), model, lee[40:60])


@pytest.mark.parametrize(
    "values",
    [
        pd.cut([0.5, 1.5] * 15, [0, 1, np.inf]),
        pd.PeriodIndex(["2020Q1", "2021Q3"] * 15, freq="Q"),
        [True, False] * 15,
        pd.Categorical([1, 2] * 15),
    ],
    ids=["interval", "period", "boolean", "number"],
)
def test_categories(values, table, path):
    X = table.assign(group=values)
    model = SCHOLAR(3, text_column="text", topic_covariates="group", **QUICK).fit(X)
    assert_alike(reload(model, path), model, X)


def test_tags_and_parameters_of_other_types(table, path):
    tags = [pd.Timestamp("2020-01-01", tz="UTC"), pd.Timestamp("2021-01-01", tz="UTC")]
    model = TopicVec(
        np.int64(3),
        max_iter=1,
        device=torch.device("cpu"),
        random_state=np.random.RandomState(0),
    ).set_output(transform="pandas")
    loaded = reload(model.fit(table.text, tags=tags * 15), path)
    assert loaded.tags_ == tags
    assert loaded.random_state.rand() == model.random_state.rand()
    pd.testing.assert_frame_equal(*(m.transform(table.text) for m in (loaded, model)))


@pytest.mark.parametrize("dtype", ["M8[ns]", "m8[D]", "U2", "int8", object])
def test_labels_keep_their_type(dtype, table, path):
    y = np.array(["a", "b"] * 15 if dtype is object else [1, 2] * 15).astype(dtype)
    model = sktopic.SCHOLARClassifier(3, **QUICK).fit(table.text, y)
    np.testing.assert_array_equal(
        reload(model, path).classes_, model.classes_, strict=True
    )


def test_the_step_of_a_search(planted, path):
    pipeline = make_pipeline(CountVectorizer(), GSM(4, **QUICK))
    search = GridSearchCV(pipeline, {"gsm__dropout": [0.1]}, cv=2).fit(planted.data)
    vectorizer, model = search.best_estimator_
    X = vectorizer.transform(planted.data)
    np.testing.assert_array_equal(reload(model, path).transform(X), model.transform(X))


class Shouts:
    def __call__(self, text):
        return text.upper().split()


@pytest.mark.parametrize("vectorizer", [TopicVectorizer, CountVectorizer])
@pytest.mark.filterwarnings("ignore:The parameter 'token_pattern'")
def test_a_tokenizer_must_be_supplied(vectorizer, planted, path):
    model = GSM(4, vectorizer=vectorizer(tokenizer=Shouts()), **QUICK).fit(planted.data)
    remedy = r"sktopic.load\(path, vectorizer__tokenizer=\.\.\.\)"
    with pytest.warns(UserWarning, match=remedy):
        sktopic.save(model, path)
    with pytest.raises(ValueError, match=remedy):
        sktopic.load(path)
    with pytest.raises(TypeError, match=r"got tokenizer, but .* vectorizer__tokenizer"):
        sktopic.load(path, tokenizer=Shouts())
    loaded = sktopic.load(path, vectorizer__tokenizer=Shouts())
    assert_alike(loaded, model, planted.data)


def test_one_function_in_two_places(planted, path):
    vectorizer = CountVectorizer(preprocessor=list, tokenizer=list, token_pattern=None)
    model = GSM(2, vectorizer=vectorizer, **QUICK).fit(planted.data)
    with pytest.warns(UserWarning, match="__preprocessor, vectorizer__tokenizer"):
        sktopic.save(model, path)
    code = {"vectorizer__preprocessor": list, "vectorizer__tokenizer": list}
    assert_alike(sktopic.load(path, **code), model, planted.data)


class Letters:
    def encode(self, texts):
        return normalize([[text.count(c) for c in "aeiou"] for text in texts])


def test_an_embedding_model_must_be_supplied(lee, path):
    model = ZeroShotTM(3, embedding_model=Letters(), **QUICK).fit(lee[:30])
    with pytest.warns(UserWarning, match="embedding_model=..."):
        sktopic.save(model, path)
    with pytest.raises(ValueError, match=r"embedding_model=\.\.\."):
        sktopic.load(path)
    assert_alike(sktopic.load(path, embedding_model=Letters()), model, lee[30:40])


def test_what_only_training_needs_is_optional(planted, path):
    rng = np.random.default_rng(0)
    params = {
        "net_callbacks": [GradientNormClipping(1e-3)],
        "word_vectors": {word: rng.normal(size=5) for word in planted.vocabulary},
    }
    model = ETM(4, **params, **QUICK).fit(planted.data)
    with pytest.warns(UserWarning, match="lacks net_callbacks, word_vectors"):
        sktopic.save(model, path)
    with pytest.warns(UserWarning, match="Only training differs"):
        assert_alike(sktopic.load(path), model, planted.data)
    whole = sktopic.load(path, **params)
    assert same_weights(*(m.partial_fit(planted.data) for m in (whole, model)))


@pytest.mark.parametrize("way", ["load", "pickle"])
def test_a_model_from_a_gpu_opens_without_one(way, planted, path, monkeypatch):
    model = GSM(4, **QUICK).fit(planted.data)
    expected = model.transform(planted.data)
    model.device = model._params_["device"] = "cuda:7"
    model.device_ = model.net_.device = "cuda:7"
    with monkeypatch.context() as patch:
        # Torch notes each tensor's device in this way.
        patch.setattr(torch.serialization, "location_tag", lambda _: "cuda:7")
        pickled = pickle.dumps(model)
    assert pickled.count(b"cuda:7") > 10
    loaded = reload(model, path) if way == "load" else pickle.loads(pickled)
    assert loaded.device_ == "cpu"
    np.testing.assert_allclose(loaded.transform(planted.data), expected, atol=1e-6)
    assert loaded.partial_fit(planted.data).n_iter_ == 2


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_moving_between_devices(planted, path):
    model = GSM(4, device="cuda", **QUICK).fit(planted.data)
    for device, expected in [(None, "cuda"), ("cpu", "cpu")]:
        loaded = reload(model, path, device=device)
        assert np.allclose(*(m.transform(planted.data) for m in (loaded, model)))
        weight = next(loaded.partial_fit(planted.data).net_.module_.parameters())
        assert weight.device.type == expected


@pytest.mark.parametrize("model", [GSM, sktopic.BAT, sktopic.NTM])
def test_a_fitted_model_does_not_grow_with_its_corpus(model, planted, path):
    def sizes(copies):
        with warnings.catch_warnings(action="ignore"):
            fitted = model(4, batch_size=512, **QUICK).fit(planted.data * copies)
        sktopic.save(fitted, path)
        joblib.dump(fitted, pickled := path.with_suffix(".pkl"))
        return np.array([path.stat().st_size, pickled.stat().st_size])

    assert (sizes(10) - sizes(3) < 500).all()
