"""ContrastTMClassifier, and the documents to code for it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import sktopic
from sktopic import GSM, ContrastTM, ContrastTMClassifier, Passages, inspection
from sktopic._models.contrast.coding import examples
from sktopic.inspection import documents_to_code
from tests.helpers import Hasher, coded_corpus, fitted_attributes, themed_texts
from tests.inspection.reports import Report
from tests.pretend_gpu import PretendGPU
from tests.test_manual import run_code_of

NAMES = np.array(["Billing", "Delivery", "Login", "Staff"], dtype=object)


def only(rows, codes):
    y = np.full(len(codes), None)
    y[rows] = codes[rows]
    return y


def make(**params):
    return ContrastTMClassifier(**{"max_iter": 5, "random_state": 0} | params)


@pytest.fixture(scope="module")
def corpus():
    texts, labels = themed_texts([50, 50, 50, 20], 10, n_words=15, noise=0.05)
    return texts, NAMES[labels]


@pytest.fixture(scope="module")
def y(corpus):
    """Four codes for each theme but the last."""
    return only(np.add.outer([0, 50, 100], range(4)).ravel(), corpus[1])


@pytest.fixture(scope="module")
def model(corpus, y):
    return make().fit(corpus[0], y)


def test_a_few_codes_reach_their_themes_and_no_other(model, corpus):
    (texts, codes), found = corpus, model.predict(corpus[0])
    assert model.classes_.tolist() == ["Billing", "Delivery", "Login"]
    assert np.mean(found[:150] == codes[:150]) > 0.97
    assert np.mean(found[150:] == "Other") > 0.8
    assert model.predict(["", "zinc and tin"]).tolist() == ["Other"] * 2
    assert model.score(texts, codes) == np.mean(found == codes)
    lenient = pickle.loads(pickle.dumps(model)).set_params(min_similarity=0)
    assert "Other" not in lenient.predict(texts)


def test_the_topics_are_the_codes(model, corpus):
    texts, found = corpus[0], model.predict(corpus[0])
    np.testing.assert_allclose(model.transform(texts), model.predict_proba(texts))
    assert [{word[:2] for word in own} for own in model.top_words(8)] == [
        {"t0"},
        {"t1"},
        {"t2"},
    ]
    table = inspection.topic_table(model, texts).set_index("name")
    counts = pd.Series(found).value_counts().drop("Other")
    assert table["n_mentions"].to_dict() == counts.to_dict()
    for mixtures in (None, model.transform(texts)):
        rows = inspection.document_table(model, texts, mixtures=mixtures)
        assert rows["name"].where(rows["assigned"], "Other").tolist() == found.tolist()


@pytest.mark.slow
def test_the_order_of_the_documents_does_not_matter(model, corpus, y):
    texts = corpus[0]
    other = make().fit(texts[::-1], pd.Series(y[::-1]).fillna(""))
    np.testing.assert_allclose(
        other.predict_proba(texts), model.predict_proba(texts), atol=1e-4
    )


@pytest.mark.slow
def test_later_codes_are_added_and_replace_earlier_ones(model, corpus, y):
    texts, codes = corpus
    stream = make().partial_fit(texts, y, classes=NAMES)
    assert "Staff" not in stream.predict(texts)
    stream.partial_fit(texts[150:], only(range(4), codes[150:]))
    stream.partial_fit(texts[:1], ["Login"]).partial_fit(texts[5:6], [None])
    assert stream.score(texts[1:], codes[1:]) > 0.95
    assert stream.predict(texts[:1]) == ["Login"]
    assert stream.top_words(1)[3][0].startswith("t3")
    with pytest.raises(ValueError, match="Staff, which is not among the classes"):
        model.partial_fit(texts[-1:], ["Staff"])


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([None, np.nan, " "], "No document has a code"),
        ([[], "Other", None], "No document has a code"),
        (["a", "b"], "3 documents, but y has 2"),
        (["a", 1, None], "mix text and numbers"),
        ([0.5, 1.5, None], "Unknown label type"),
        ([[["a"]], "b", None], "which is no code"),
        (np.eye(3), "1d array.*a list of codes"),
        ("abc", "1d array"),
    ],
)
def test_bad_codes(y, message):
    model = make()
    with pytest.raises(ValueError, match=message):
        model.fit(["zinc tin", "tin lead", "lead zinc"], y)
    assert not fitted_attributes(model)


@pytest.mark.slow
def test_the_next_documents_are_those_that_no_code_covers(model, corpus, y):
    texts, codes = corpus
    rows = documents_to_code(model, iter(texts), 500)
    assert codes[rows[0]] == "Staff"
    assert sorted(rows) == np.flatnonzero(pd.isna(y)).tolist()
    with pytest.raises(TypeError, match="but got a GSM"):
        documents_to_code(GSM(2, max_iter=1).fit(texts), texts)


@pytest.mark.slow
def test_people_can_code_other_and_use_numbers(corpus):
    texts, codes = corpus
    numbers = pd.Series(pd.factorize(codes)[0] + 10.0).replace(12, -1)
    y = [[] if n == -1 else n for n in only(range(0, 170, 7), numbers.to_numpy())]
    model = make().fit(texts, y)
    assert (model.classes_.tolist(), model.n_components_) == ([-1, 10, 11, 13], 3)
    assert np.mean(model.predict(texts) == numbers) > 0.95
    assert model.predict_proba(texts)[100:150, 0].mean() > 0.8
    assert inspection.topic_table(model, texts)["name"].tolist() == ["10", "11", "13"]


@pytest.mark.slow
def test_several_codes_for_a_document(tmp_path):
    clauses, labels = themed_texts([200] * 4, 4, n_words=8, noise=0)
    pairs = np.random.default_rng(0).permutation(800).reshape(-1, 2)
    texts = [". ".join(clauses[pair]) for pair in pairs]
    codes = np.fromiter(map(set, NAMES[labels[pairs]]), object)
    sktopic.save(make().fit(texts, only(range(30), codes)), tmp_path / "model")
    model = sktopic.load(tmp_path / "model")

    found, marks = model.predict(texts), MultiLabelBinarizer().fit(codes).transform
    f1 = f1_score(marks(codes), marks(found), average="micro")
    assert model.score(texts, codes) == pytest.approx(f1)
    assert f1 > 0.97
    assert np.abs(model.predict_proba(texts) - marks(codes)).mean() < 0.05
    mentions = inspection.mention_table(model, texts)
    assert mentions.groupby("document")["name"].agg(set).tolist() == [*map(set, found)]
    assert np.mean(mentions["text"].str[1].astype(int) == mentions["topic"]) > 0.97
    inspection.topic_report(model, texts, tmp_path / "report.html")
    page = Report(tmp_path / "report.html").text("body")
    assert all(name in page for name in NAMES)


@pytest.mark.slow
def test_in_a_pipeline_a_search_and_passages(corpus):
    texts, codes = corpus
    y = only(range(0, 170, 4), codes)
    search = GridSearchCV(
        make_pipeline(CountVectorizer(), make()),
        {"contrasttmclassifier__min_similarity": [1.0, 0.3]},
        cv=KFold(2, shuffle=True, random_state=0),
        error_score="raise",
    ).fit(texts, y)
    assert search.best_score_ > 0.9
    strange = [*texts, "t0w0 t1w0 t2w0 t3w0", "zinc"]
    table = inspection.document_table(search, strange)
    assert table["assigned"].tolist() == (search.predict(strange) != "Other").tolist()
    assert not set(documents_to_code(search, texts, 20)) & set(range(0, 170, 4))

    long = [". ".join(texts[row : row + 5]) for row in range(0, 170, 5)]
    whole = Passages(make(), length=10).fit(long, only(range(0, 34, 3), codes[::5]))
    assert inspection.document_table(whole, long)["name"].tolist() == [*codes[::5]]


@pytest.mark.slow
def test_embeddings_and_a_gpu(corpus, y, monkeypatch):
    texts, codes = corpus
    vectors = Hasher().encode(texts)
    on_cpu = make().fit(texts, y, embeddings=vectors)
    assert on_cpu.score(texts[:150], codes[:150], embeddings=vectors[:150]) > 0.95
    assert codes[documents_to_code(on_cpu, texts, 1, embeddings=vectors)] == ["Staff"]
    with PretendGPU(monkeypatch):
        model = clone(on_cpu).fit(texts, y, embeddings=vectors)
        assert model.device_ == "cuda"
        found = model.predict(texts, vectors)
    assert np.mean(found == on_cpu.predict(texts, vectors)) > 0.95


@pytest.mark.slow
def test_the_model_keeps_a_bounded_number_of_coded_texts(corpus, monkeypatch):
    monkeypatch.setattr(examples, "_MOST_KEPT", 30)
    model = make().fit(*corpus)
    assert len(model._coder_.examples) == 30
    later, labels = themed_texts([20] * 4, 10, n_words=15, noise=0.05, seed=1)
    assert model.score(later, NAMES[labels]) > 0.95


@pytest.mark.slow
def test_the_manuals_example():
    found = run_code_of("docs/coding.md")
    codes = [f"theme {theme}" for theme in found["corpus"].target]
    assert np.mean(found["predicted"] == codes) > 0.9


@pytest.mark.slow
def test_real_requests_from_their_words_alone():
    texts, codes = coded_corpus("banking77")
    rows = documents_to_code(ContrastTM("auto", random_state=0).fit(texts), texts, 300)
    model = ContrastTMClassifier(random_state=0).fit(texts, only(rows, codes))
    counts = CountVectorizer().fit_transform(texts)
    peer = LinearSVC().fit(counts[:300], codes[:300]).score(counts, codes)
    assert model.score(texts, codes) > max(peer + 0.15, 0.7)

    odds = np.delete(model.predict_proba(texts), rows, axis=0)
    is_right = model.classes_[odds.argmax(axis=1)] == np.delete(codes, rows)
    thirds = pd.qcut(odds.max(axis=1), 3)
    gaps = pd.Series(odds.max(axis=1) - is_right).groupby(thirds, observed=True).mean()
    assert gaps.abs().max() < 0.1
