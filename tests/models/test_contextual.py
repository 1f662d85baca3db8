"""CombinedTM and ZeroShotTM, on embeddings that need no download."""

import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import joblib
import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sktopic import CombinedTM, ZeroShotTM
from sktopic._embeddings import cache as embedding_cache
from sktopic.metrics import ari_scorer, npmi_scorer
from tests.helpers import Hasher, match_topics, same_weights


@pytest.fixture(params=[CombinedTM, ZeroShotTM])
def make(request):
    def make(**params):
        quick = {"embedding_model": Hasher(), "max_iter": 2, "random_state": 0}
        return request.param(4, **{**quick, **params})

    return make


@pytest.fixture(scope="module")
def vectors(planted):
    return Hasher().encode(planted.data)


@pytest.fixture(scope="module")
def table(planted, vectors):
    return pd.DataFrame(vectors).add_prefix("e").assign(text=planted.data)


def test_a_kmeans_start_takes_the_grouping_that_the_embeddings_hold(make):
    # Each text has a subject and, in fewer words, a tone. Only tones are embedded.
    rng = np.random.default_rng(0)
    subjects, tones = rng.integers(4, size=(2, 600))
    texts = [
        [f"subject{subject}_{i}" for i in rng.integers(10, size=20)]
        + [f"tone{tone}_{i}" for i in rng.integers(10, size=4)]
        for subject, tone in zip(subjects, tones, strict=True)
    ]
    embeddings = 10 + np.eye(4)[tones] + rng.normal(0, 0.1, (600, 4))

    def groups(init):
        model = make(init=init, learning_rate=1e-9, word_ranking="weight")
        topics = model.fit(texts, embeddings=embeddings).top_words(5)
        return sorted(word.split("_")[0] for words in topics for word in words)

    assert groups("kmeans") == sorted([f"tone{i}" for i in range(4)] * 5)
    assert groups("auto") == sorted([f"subject{i}" for i in range(4)] * 5)


def test_a_kmeans_start_warns_of_too_few_distinct_embeddings(make, planted):
    model, same = make(init="kmeans"), np.ones((len(planted.data), 3))
    with pytest.warns(ConvergenceWarning, match="distinct clusters"):
        model.fit(planted.data, embeddings=same)
    assert np.isfinite(model.components_).all()


def test_all_forms_of_embeddings_give_one_model(make, planted, vectors, table):
    expected = make().fit(planted.data)
    mixtures = expected.transform(planted.data)
    names = table.columns[:-1]
    counts = pd.DataFrame(planted.counts.toarray(), columns=planted.vocabulary)
    for X, params, side in [
        ([text.split() for text in planted.data], {}, {}),
        (table, {"text_column": "text"}, {}),
        (planted.data, {}, {"embeddings": vectors}),
        (planted.counts, {}, {"embeddings": vectors.tolist()}),
        (planted.counts, {}, {"embeddings": torch.tensor(vectors)}),
        (table, {"text_column": "text", "embedding_columns": names}, {}),
        (counts.join(table[names]), {"embedding_columns": list(names)}, {}),
        (
            table.assign(e=list(vectors)),
            {"text_column": "text", "embedding_columns": "e"},
            {},
        ),
    ]:
        model = make(**params)
        np.testing.assert_array_equal(model.fit_transform(X, **side), mixtures)
        np.testing.assert_array_equal(model.transform(X, **side), mixtures)
        assert same_weights(model, expected)
        assert model.partial_fit(X, **side).n_iter_ == 3
    assert same_weights(make().fit(iter(planted.data)), expected)


def test_the_model_gets_the_raw_text(make, planted):
    texts = [f"The {text}!\nme@example.org" for text in planted.data]
    model = make().fit(texts)
    assert set(model.embedding_model.seen) == set(texts)


def test_the_scale_of_embeddings_does_not_matter(make, planted, vectors):
    first, second = (
        make().fit_transform(planted.counts, embeddings=given)
        for given in (vectors, vectors / 1024 - 1)
    )
    np.testing.assert_allclose(first, second, atol=0.02)


def test_a_document_needs_no_known_word(planted):
    model = ZeroShotTM(4, random_state=0).fit(planted.data, embeddings=planted.mixtures)
    partners, _ = match_topics(model.top_words(), planted.topics)
    mixtures = model.transform(["uno", "due", "tre", ""], embeddings=np.eye(4))
    assert mixtures.argmax(axis=1).tolist() == partners.tolist()


def test_a_blank_text_gets_equal_shares(make, planted):
    blank, foreign = make().fit(planted.data).transform([" ", "uno due"])
    assert blank.tolist() == [0.25] * 4 != foreign.tolist()


@pytest.mark.parametrize("precomputed", [False, True])
@pytest.mark.slow
def test_a_search_encodes_each_document_once(make, planted, table, precomputed):
    model = make(max_iter=15, vectorizer=TfidfVectorizer(), text_column="text")
    if precomputed:
        model.set_params(embedding_columns=list(table.columns[:-1]))
    pipeline = make_pipeline(model, LinearSVC())
    search = GridSearchCV(
        pipeline,
        {f"{pipeline.steps[0][0]}__negative_sampling": [False, True]},
        scoring={"accuracy": "accuracy", "npmi": npmi_scorer, "ari": ari_scorer},
        refit="accuracy",
        cv=2,
        error_score="raise",
    ).fit(table, planted.target)
    assert search.cv_results_["mean_test_accuracy"].min() > 0.85
    assert search.cv_results_["mean_test_ari"].min() > 0.65
    assert search.cv_results_["mean_test_npmi"].min() > 0.15
    assert search.best_estimator_[0].embedding_model is model.embedding_model
    assert model.embedding_model.seen == Counter([] if precomputed else planted.data)


def test_the_cache_tells_models_apart_and_is_bounded(make, planted, monkeypatch):
    assert [
        make(embedding_model=Hasher(size)).fit(planted.data).embedding_size_
        for size in (8, 16)
    ] == [8, 16]
    monkeypatch.setattr(embedding_cache, "_MAX_BYTES", 100 * (64 * 4 + 400))
    model = make().fit(planted.data)
    assert len(embedding_cache._models[-1].recent) == 100
    np.testing.assert_array_equal(
        model.transform(planted.data),
        model.transform(planted.data, embeddings=Hasher().encode(planted.data)),
    )


def test_a_torch_model_that_was_trained_on_is_another_model(make, planted):
    class Network(torch.nn.Linear):
        def encode(self, texts):
            return self(torch.tensor(Hasher().encode(texts)).float()).detach()

    model = make(embedding_model=Network(64, 16))
    before = clone(model).fit(planted.data)
    model.embedding_model.reset_parameters()
    assert not same_weights(model.fit(planted.data), before)


@pytest.mark.slow
def test_memory_shares_embeddings_between_processes(planted, tmp_path):
    def make(**params):
        return ZeroShotTM(
            4, embedding_model=Hasher(), max_iter=1, random_state=0, **params
        )

    model = make(memory=str(tmp_path))
    halves = (planted.data[:250], planted.data[150:])
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(model.fit, halves))
    model.set_params(memory=joblib.Memory(tmp_path, verbose=0))
    assert same_weights(model.fit(planted.data), make().fit(planted.data))
    assert not model.embedding_model.seen


def test_a_damaged_cache_is_named(make, planted, tmp_path):
    model = make(memory=tmp_path).fit(planted.data)
    (file,) = tmp_path.rglob("*.sqlite")
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(OSError, match=rf"{file.name}.*Delete"):
        model.transform(planted.data)


def test_a_pickle_holds_no_embeddings(make, planted, vectors):
    small = make().fit(planted.data, embeddings=vectors)
    large = make().fit(planted.data * 10, embeddings=np.tile(vectors, (10, 1)))
    assert len(pickle.dumps(large)) < len(pickle.dumps(small)) + 20_000


@pytest.mark.parametrize(
    ("embeddings", "message"),
    [
        (np.ones((399, 64)), "400 documents, but embeddings has 399 rows"),
        (np.ones(400), "one vector for each document"),
        ([[1.0]] * 399 + [[1.0, 2.0]], "same length"),
        (np.where(np.eye(400, 64, -7), np.nan, 1), "row 7 holds NaN"),
        (None, "X is a matrix.*vectorizer parameter.*embeddings="),
    ],
)
def test_bad_embeddings(make, planted, vectors, embeddings, message):
    with pytest.raises(ValueError, match=message):
        make().fit(planted.counts, embeddings=embeddings)
    model = make().fit(planted.counts, embeddings=vectors)
    with pytest.raises(ValueError, match=message):
        model.transform(planted.counts, embeddings=embeddings)


def test_embeddings_that_do_not_match_the_fit(make, planted, vectors, table):
    model = make().fit(planted.data, embeddings=vectors)
    with pytest.raises(ValueError, match=r"9 dimensions.*had 64"):
        model.transform(planted.data, embeddings=vectors[:, :9])
    with pytest.raises(ValueError, match="fitted on precomputed embeddings"):
        model.transform(planted.data)
    with pytest.raises(ValueError, match="one of the two"):
        make(text_column="text", embedding_columns=["e0"]).fit(
            table, embeddings=vectors
        )


def test_chunking_needs_a_tokenizer(make, planted):
    with pytest.raises(
        ValueError, match="needs an embedding_model with max_seq_length"
    ):
        make(long_documents="chunk").fit(planted.data)
