import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import sktopic
from sktopic import GSM, SCHOLAR, ContrastTM, Passages, SCHOLARClassifier
from sktopic._text.cutting import cut_text
from sktopic.inspection import (
    EditedTopics,
    document_table,
    explain,
    pyldavis_arguments,
    top_documents,
    top_words,
    topic_effects,
    topic_prevalence,
    topic_report,
    topic_table,
    topic_tree,
)
from sktopic.metrics import npmi_scorer
from sktopic.model_selection import compare_models, topic_stability
from tests.helpers import (
    MODELS,
    Hasher,
    fit,
    makes,
    needs_embeddings,
    real_speeches,
    themed_texts,
)
from tests.inspection.known import nmf_pipeline


@pytest.fixture(scope="module")
def speeches():
    """40 texts of ten paragraphs on three themes, and the themes' true shares."""
    rng = np.random.default_rng(0)
    themes = rng.integers(3, size=(40, 10))
    paragraphs = [
        [" ".join(f"t{k}w{i}" for i in rng.integers(30, size=30)) for k in row]
        for row in themes
    ]
    texts = pd.Series(map("\n\n".join, paragraphs)).rename("speech {}".format)
    return texts, np.eye(3)[themes].mean(axis=1)


@pytest.fixture(scope="module")
def fitted(speeches):
    return Passages(ContrastTM(3, random_state=0), length=30).fit(speeches[0])


def themes_of(model):
    return [int(words[0][1]) for words in top_words(model, 1)]


def pieces(text, length):
    return [text[start:end] for start, end, _ in cut_text(text, length)]


def test_text_without_line_breaks_is_cut_at_sentences(lee):
    text = " ".join(lee[:20])
    spans = cut_text(text, 100)
    assert " ".join(pieces(text, 100)).split() == text.split()
    assert all(50 <= n == len(text[a:b].split()) <= 150 for a, b, n in spans)
    assert np.mean([n for *_, n in spans]) == pytest.approx(100, abs=5)
    assert all(piece.rstrip('"').endswith(".") for piece in pieces(text, 100))


@pytest.mark.parametrize(
    ("first", "gap", "second"),
    [
        ("A b c. D e f. G h.", "\r\n\r\n", "I j k l."),
        ("A b c d.", " ", "E f Mr. G. Hill i j k."),
        ("A b c d e f\ng h?", " ", "I j k l."),
        ("一二三四五六七八。", "", "一二三四五六七八一二三四五六七八。"),
        ("a b c d e f", " ", "g h i j k l"),
    ],
)
def test_the_strongest_break_wins(first, gap, second):
    assert pieces(first + gap + second, 6) == [first, second]


@pytest.mark.parametrize("text", ["", " \n", "word", "." * 9999, "a." * 9999])
def test_a_text_that_cannot_be_cut_is_one_passage(text):
    assert pieces(text, 1) == [text]


@pytest.mark.parametrize("inner", [ContrastTM(3, random_state=0), nmf_pipeline(3)])
def test_shares_are_the_means_of_passages_by_length(inner, speeches):
    texts, truth = speeches
    model = Passages(inner, length=30).fit(texts)
    np.testing.assert_allclose(
        model.transform(texts), truth[:, themes_of(model)], atol=0.03
    )

    new = ["t0w1 " * 40 + "\n\n" + "t1w1 " * 20, "", "t2w1 " * 30 + "\n\n" + "xx " * 30]
    table = model.transform_passages(new)
    assert table["document"].tolist() == [0, 0, 1, 2, 2]
    assert table["length"].tolist() == [40, 20, 0, 30, 30]
    for row in table.itertuples():
        assert new[row.document][row.start : row.end] == row.text
    shares = table.filter(like="topic_").to_numpy()
    expected = [np.array([2, 1]) @ shares[:2] / 3, [1 / 3] * 3, shares[3]]
    np.testing.assert_allclose(model.transform(new), expected)


def test_it_goes_into_every_table(fitted, speeches, tmp_path):
    texts, truth = speeches
    order, shares = themes_of(fitted), fitted.transform(texts)
    documents = document_table(fitted, texts)
    assert documents.index.equals(texts.index)
    np.testing.assert_allclose(documents.filter(like="topic_"), shares)
    np.testing.assert_allclose(EditedTopics(fitted).transform(texts), shares)

    table = topic_table(fitted, texts)
    assert table["n_passages"].tolist() == (10 * truth.sum(0)[order]).round().tolist()
    assert table["n_documents"].sum() == 40
    assert table["name"].str[1].astype(int).tolist() == order
    assert not table[["vague", "unused", "narrow"]].any(axis=None)
    assert table["npmi"].mean() == pytest.approx(fitted.score(texts))
    for row in top_documents(fitted, texts, 2).itertuples():
        assert texts[row.document][row.start : row.end] == row.text
        assert {word[:2] for word in row.text.split()} == {f"t{order[row.topic]}"}

    overall = topic_prevalence(fitted, texts)["share"]
    assert overall.to_numpy() == pytest.approx(truth.mean(axis=0)[order], abs=0.02)
    effects = topic_effects(fitted, texts, "x", {"x": truth[:, order[0]]})
    assert effects["estimate"][0] == pytest.approx(1, abs=0.1)
    assert topic_tree(fitted, texts)["n_documents"].iloc[0] == 40
    assert pyldavis_arguments(fitted, texts)["doc_topic_dists"].shape == (40, 3)
    edited = EditedTopics.reduced(fitted, texts, 2)
    page = topic_report(edited, texts, tmp_path / "a.html", document_map=False)
    assert "<bdi>speech " in page.read_text("utf-8")


@pytest.mark.slow
def test_it_clones_tunes_and_stands_in_a_pipeline(fitted, speeches):
    texts, truth = speeches
    with pytest.raises(NotFittedError):
        clone(fitted).transform(texts)
    grid = {"length": [30, 60], "estimator__n_components": [3]}
    search = GridSearchCV(fitted, grid, cv=2).fit(texts)
    assert sorted(themes_of(search)) == [0, 1, 2]
    assert search.best_score_ > 0

    lower = FunctionTransformer(lambda texts: [text.lower() for text in texts])
    pipeline = make_pipeline(lower, clone(fitted), LinearSVC(C=100))
    labels, shouted = truth[:, 0] > 0.35, texts.str.upper()
    assert pipeline.fit(shouted, labels).score(shouted, labels) > 0.9
    assert npmi_scorer(pipeline, shouted) == pytest.approx(fitted.score(texts))
    assert top_documents(pipeline, shouted)["text"].str.islower().all()
    frame = clone(fitted).set_output(transform="pandas").fit_transform(texts)
    assert frame.columns.tolist() == ["passages0", "passages1", "passages2"]


@pytest.mark.slow
def test_comparisons_refit_the_model_inside(fitted, speeches):
    texts = speeches[0]
    assert topic_stability(fitted, texts, n_runs=2)["recurrence"].min() > 0
    runs = compare_models(fitted, texts, n_components=[2, 3], seeds=1).runs
    assert runs["npmi"].is_monotonic_increasing


def test_it_saves_and_streams(fitted, speeches, tmp_path):
    texts, path = speeches[0], tmp_path / "model.safetensors"
    model = clone(fitted).set_params(estimator__embedding_model=Hasher())
    model.partial_fit(texts).set_params(length=99)
    with pytest.warns(UserWarning, match="lacks embedding_model"):
        sktopic.save(model, path)
    loaded = sktopic.load(path, embedding_model=model.estimator.embedding_model)
    assert repr(loaded) == repr(model)
    for each in (model, loaded):
        each.partial_fit(texts[:5])
    np.testing.assert_allclose(loaded.transform(texts), model.transform(texts))
    with pytest.raises(TypeError, match=r"holds a Pipeline.*joblib"):
        sktopic.save(Passages(nmf_pipeline(3), 30).fit(texts), path)


def test_tokens_columns_and_labels_follow_the_passages(fitted, speeches):
    texts = speeches[0]
    tokens = texts.str.split()
    np.testing.assert_allclose(fitted.transform(tokens), fitted.transform(texts))

    frame = pd.DataFrame({"body": texts, "side": ["x", "y"] * 20})
    inner = SCHOLAR(3, text_column="body", prior_covariates="side", max_iter=1)
    model = Passages(inner, 30).fit(frame)
    assert model.transform_passages(frame)["document"][10] == "speech 1"
    assert len(topic_prevalence(model, frame, "side")) == 6
    assert explain(model, frame.iloc[3])["passage"].nunique() == 10

    model = Passages(SCHOLARClassifier(3, max_iter=1), 30).fit(texts, frame["side"])
    assert model.estimator_.classes_.tolist() == ["x", "y"]


def test_errors_say_what_to_do(fitted, speeches):
    texts, model = speeches[0], clone(fitted)
    with pytest.raises(ValueError, match="put the vectorizer inside"):
        model.fit(np.ones((4, 3)))
    with pytest.raises(ValueError, match=r"position 1 of X.*fillna"):
        model.fit(["a", None])
    with pytest.raises(ValueError, match="inconsistent numbers"):
        model.fit(texts, [1, 2])
    with pytest.raises(TypeError, match="no topic model"):
        Passages(TfidfVectorizer()).fit(texts)
    with pytest.raises(ValueError, match="whole documents"):
        Passages(ContrastTM(embedding_columns="e")).fit(texts.to_frame())
    assert not hasattr(model, "estimator_")


def test_explain_follows_a_long_text(fitted, speeches):
    text, order = speeches[0].iloc[0], themes_of(fitted)
    table = explain(fitted, text, n_words=3)
    assert table["text"].tolist() == text.split("\n\n")
    for row in table.itertuples():
        assert text[row.start : row.end] == row.text
        assert [w[:2] for w in row.words.split(", ")] == [f"t{order[row.topic]}"] * 3
    assert explain(fitted.estimator_, text)["topic"].equals(table["topic"])


def test_explain_parts_the_words_of_a_short_text(fitted):
    order = themes_of(fitted)
    edited = EditedTopics(fitted.estimator_, names={order.index(1): "One"})
    table = explain(edited, "t1w1 t0w5 and t1w2 t1w2 t1w2 t0w5 unknown t1w1")
    assert table["words"].tolist() == ["t1w2, t1w1", "t0w5"]
    assert (table["name"][0], table["passage"].max()) == ("One", 0)
    with pytest.raises(ValueError, match="No document has a word"):
        explain(edited, "nothing known")
    with pytest.raises(ValueError, match="one document"):
        explain(edited, ["t1w1 t1w2 t1w3 t1w4", "t0w1 t0w2 t0w3 t0w4"])


def test_a_fit_on_few_long_documents_advises_passages():
    texts = themed_texts([10] * 3, 900)[0]
    with pytest.warns(UserWarning, match=r"30 documents are long.*sktopic.Passages"):
        GSM(3, max_iter=1).fit(texts)
    with pytest.warns(UserWarning, match="Passages"):
        topic_table(nmf_pipeline(3).fit(texts), texts)


def assert_a_long_document_keeps_its_themes(make):
    texts = themed_texts([80] * 3, 5, n_words=10, noise=0)[0]
    model = fit(make(3, max_iter="auto"), list(texts))
    parts = [*texts[:30], *texts[80:95]]
    expected, whole = model.transform(parts).mean(axis=0), " ".join(parts)
    for X in ([whole], [whole.split()], iter([whole])):
        assert model.transform(X)[0] == pytest.approx(expected, abs=0.02)
    if not needs_embeddings(model):
        bag = model.vectorizer_.transform([whole])
        assert model.transform(bag)[0] == pytest.approx(expected, abs=0.15)
    assert np.allclose(model.transform([texts[0], whole])[1], model.transform([whole]))


@makes([ContrastTM, GSM])
def test_a_long_document_keeps_its_themes(make):
    assert_a_long_document_keeps_its_themes(make)


@pytest.mark.slow
@makes([model for model in MODELS if model not in (ContrastTM, GSM)])
def test_a_long_document_keeps_its_themes_in_the_other_models(make):
    assert_a_long_document_keeps_its_themes(make)


def test_a_long_document_behind_tf_idf_and_in_a_saved_model(tmp_path):
    texts = themed_texts([80] * 3, 5, n_words=10, noise=0)[0]
    whole = [" ".join([*texts[:30], *texts[80:110]])]
    pipeline = make_pipeline(TfidfVectorizer(), GSM(3, random_state=0)).fit(texts)
    assert sorted(pipeline.transform(whole)[0]) == pytest.approx(
        [0, 0.5, 0.5], abs=0.15
    )

    model = GSM(3, random_state=0)
    shares = model.fit_transform([*texts, *whole])[-1:]
    sktopic.save(model, tmp_path / "model")
    assert sorted(shares[0]) == pytest.approx([0, 0.5, 0.5], abs=0.05)
    np.testing.assert_allclose(
        sktopic.load(tmp_path / "model").transform(whole), shares
    )


@pytest.mark.slow
@pytest.mark.parametrize("cls", [ContrastTM, GSM])
def test_real_speeches_give_themes_and_keep_them_whole(cls):
    speeches = real_speeches()[::3]
    model = Passages(cls(15, random_state=0)).fit(speeches["text"])
    assert any({"army", "navy"} <= set(words) for words in model.top_words())
    texts = speeches["text"][speeches["year"] >= 2000]
    np.testing.assert_allclose(
        model.estimator_.transform(texts), model.transform(texts), atol=0.06
    )
