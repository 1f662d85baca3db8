import re

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sktopic import ProdLDA
from sktopic.inspection import (
    document_table,
    pyldavis_arguments,
    top_documents,
    top_words,
    topic_table,
)
from sktopic.metrics import npmi_score, npmi_scorer
from tests.helpers import match_topics
from tests.inspection.known import model_of, nmf_pipeline, true_model


def test_topic_table_of_the_planted_topics(planted):
    table = topic_table(true_model(planted), planted.data, n_words=4)
    assert re.fullmatch(r"t2w00(, t2w\d\d){2}", table.loc[2, "name"])
    assert table.loc[2, "words"] == "t2w00, t2w01, t2w02, t2w03"
    assert table["prevalence"].to_numpy() == pytest.approx(
        planted.mixtures.mean(axis=0), abs=0.01
    )
    assert table["n_documents"].to_numpy() == pytest.approx(
        np.bincount(planted.target), abs=8
    )
    topics = [words[:10] for words in planted.topics]
    expected = npmi_score(topics, planted.data, average=False)
    assert table["npmi"].to_numpy() == pytest.approx(expected)
    assert table["duplicate_of"].isna().all()
    assert not table[["unused", "narrow", "vague"]].any(axis=None)


def test_flags(planted):
    junk = [f"junk{i}" for i in range(20)]
    components = np.zeros((7, 140))
    components[:4, :120] = planted.components
    components[4, 120:130] = components[5, 130:] = 0.1
    components[6] = components[1]
    texts = [*planted.data, *[" ".join(junk[:10])] * 4]
    mixtures = np.zeros((404, 7))
    mixtures[:400, :4], mixtures[400:, 4] = planted.mixtures, 1
    mixtures[np.flatnonzero(planted.target == 1)[:20], 6] = 2
    model = model_of(components, planted.vocabulary + junk)
    table = topic_table(model, texts, mixtures=mixtures)
    assert table["duplicate_of"].dropna().to_dict() == {6: 1}
    assert table.index[table["unused"]].tolist() == [5]
    assert table.index[table["narrow"]].tolist() == [4, 5]


@pytest.mark.parametrize(
    "estimator",
    [
        ProdLDA(4, max_iter=10, random_state=0),
        make_pipeline(
            CountVectorizer(), LatentDirichletAllocation(4, max_iter=8, random_state=0)
        ),
        GridSearchCV(
            nmf_pipeline(), {"nmf__max_iter": [99]}, scoring=npmi_scorer, cv=2
        ),
    ],
    ids=["sktopic", "lda", "search"],
)
def test_documents_get_their_planted_topic(estimator, planted):
    estimator.fit(planted.data)
    texts = pd.Series([*planted.data, "", "unknown"], index=range(804, 0, -2))
    table = document_table(estimator, texts)
    partners, _ = match_topics(top_words(estimator), planted.topics)
    assert table.index.equals(texts.index)
    assert np.mean(table["topic"].iloc[:400] == partners[planted.target]) > 0.9
    assert (
        table.drop(columns=["n_words", "fit", "assigned"])[400:].isna().all(axis=None)
    )
    assert table["n_words"].iloc[400:].tolist() == [0, 0]
    assert table["assigned"].tolist() == [True] * 400 + [False] * 2
    shares = table.filter(like="topic_").iloc[:400]
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1)
    assert shares.max(axis=1).equals(table["share"].iloc[:400])
    summary = topic_table(estimator, texts)
    assert summary["npmi"].mean() == pytest.approx(npmi_scorer(estimator, texts))
    assert summary["prevalence"].sum() == pytest.approx(1)


def test_the_scale_of_an_nmf_topic_does_not_change_its_share(planted):
    scaled = model_of(planted.components * [[1], [50], [1], [1]], planted.vocabulary)
    shares = document_table(scaled, planted.data).filter(like="topic_")
    assert np.abs(shares - planted.mixtures).mean(axis=None) < 0.05


def test_a_table_of_documents(planted):
    frame = pd.DataFrame({"year": 2000, "body": planted.data}).rename("post{}".format)
    model = ProdLDA(4, text_column="body", max_iter=2, random_state=0).fit(frame)
    table = top_documents(model, frame, 2)
    assert table["text"].tolist() == frame.loc[table["document"], "body"].tolist()


def test_top_documents_are_long_and_distinct(planted):
    best = " ".join(planted.topics[0])
    texts = [*planted.data, "t0w00", best, best + " t0w00"]
    mixtures = np.vstack([0.9 * planted.mixtures + 0.025, np.eye(4)[[0, 0, 0]]])
    model = true_model(planted)
    table = top_documents(model, texts, 3, mixtures=mixtures)
    assert table["topic"].tolist() == np.repeat(range(4), 3).tolist()
    assert set(table["document"]) & {400, 401, 402} == {401}
    assert table["n_words"].min() >= 20
    assert table["text"].tolist() == [texts[row] for row in table["document"]]
    rest = table.iloc[1:]
    assert (planted.mixtures[rest["document"], rest["topic"]] > 0.95).all()
    anything = top_documents(model, texts, 1, min_words=1, mixtures=mixtures)
    assert anything.loc[0, "text"] == "t0w00"


def test_a_topic_of_short_documents_still_has_examples(planted):
    texts = [text for text in planted.data if "t3" not in text] * 2
    texts += ["t3w00", "t3w01 t3w02"]
    model = true_model(planted)
    examples = top_documents(model, texts).query("topic == 3")
    assert examples["text"].tolist() == ["t3w01 t3w02", "t3w00"]
    assert top_documents(model, texts, min_words=3).query("topic == 3").empty


def test_a_matrix_in_place_of_the_texts(planted):
    model = true_model(planted)
    expected = top_documents(model, planted.data).drop(columns="text")
    pd.testing.assert_frame_equal(top_documents(model, planted.counts), expected)


def test_pyldavis_arguments(planted):
    model = ProdLDA(4, max_iter=2, random_state=0).fit(planted.data)
    arguments = pyldavis_arguments(model, ["", *planted.data])
    assert arguments["vocab"] == planted.vocabulary
    # pyLDAvis's page finds a topic's circle at its number less one.
    assert (arguments["start_index"], arguments["sort_topics"]) == (1, False)
    for name, expected in {
        "topic_term_dists": model.topic_word_distribution_,
        "doc_topic_dists": model.transform(planted.data),
        "doc_lengths": [len(text.split()) for text in planted.data],
        "term_frequency": planted.counts.toarray().sum(axis=0),
    }.items():
        np.testing.assert_allclose(arguments[name], expected, atol=1e-6)


@pytest.mark.parametrize(
    "function", [topic_table, top_documents, document_table, pyldavis_arguments]
)
def test_errors_say_what_to_do(function, planted):
    for unfitted in (ProdLDA(), nmf_pipeline()):
        with pytest.raises(NotFittedError, match="Call 'fit'"):
            function(unfitted, planted.data)
    model = true_model(planted)
    with pytest.raises(ValueError, match=r"\(9, 4\), but there are 400 documents"):
        function(model, planted.data, mixtures=planted.mixtures[:9])
    with pytest.raises(ValueError, match=r"position 1 of X.*fillna"):
        function(model, ["t0w00", None])
    with pytest.raises(ValueError, match="No document has a word"):
        function(model, ["", "unknown"])


def test_a_model_without_words(planted):
    model = NMF(4, tol=1e-3).fit(planted.counts)
    assert document_table(model, planted.counts)["name"].str.match(r"topic \d").all()
    with pytest.raises(ValueError, match=r"CountVectorizer\(vocabulary=words\)"):
        topic_table(model, planted.counts)
    remedy = make_pipeline(CountVectorizer(vocabulary=planted.vocabulary), model)
    assert topic_table(remedy, planted.counts)["npmi"].min() > 0.2
