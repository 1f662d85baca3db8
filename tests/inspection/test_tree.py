"""Topics under parents, and cuts through that tree."""

import numpy as np
import pytest
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline

from sktopic import GSM, ContrastTM
from sktopic.datasets import make_two_level_corpus
from sktopic.inspection import (
    EditedTopics,
    document_table,
    top_words,
    topic_table,
    topic_tree,
)
from tests.helpers import themed_texts
from tests.inspection.known import model_of, nmf_pipeline, true_model

PAIRS = make_two_level_corpus(200, document_length=60, random_state=0)


@pytest.fixture(scope="module")
def model():
    return ContrastTM(4, max_iter=5, random_state=0).fit(PAIRS.data)


@pytest.mark.parametrize(
    "estimator",
    [
        ContrastTM(4, max_iter=5, random_state=0),
        GSM(4, max_iter=10, random_state=0),
        nmf_pipeline(),
    ],
    ids=["ContrastTM", "GSM", "NMF"],
)
def test_the_planted_pairs_are_parents(estimator):
    tree = topic_tree(estimator.fit(PAIRS.data), PAIRS.data)
    assert tree["depth"].tolist() == [0, 1, 2, 2, 1, 2, 2]
    leaves, topics = tree[tree["depth"] == 2], topic_table(estimator, PAIRS.data)
    columns = ["name", "prevalence", "n_documents"]
    assert leaves[columns].sort_index().equals(topics[columns].rename_axis("node"))
    for parent, children in tree.groupby("parent"):
        row = tree.loc[parent]
        assert row["topics"] == sorted(children["topics"].sum())
        assert row["n_documents"] == children["n_documents"].sum()
        assert row["prevalence"] == pytest.approx(children["prevalence"].sum())
        assert row["distance"] > children["distance"].max()

    reduced = EditedTopics.reduced(estimator, PAIRS.data, 2)
    assert adjusted_rand_score(PAIRS.pair, reduced.transform(PAIRS.data).argmax(1)) == 1
    parents = tree[tree["depth"] == 1]
    assert sorted(parents["topics"]) == reduced.merged
    assert set(parents["name"]) == set(topic_table(reduced, PAIRS.data)["name"])


def test_reduced_keeps_earlier_edits(model):
    (a, b), (c, d) = EditedTopics.reduced(model, PAIRS.data, 2).merged
    edited = EditedTopics(model, names={a: "A", b: "B", c: "C", d: "D"}, hidden=[d])
    assert d not in topic_tree(edited, PAIRS.data).index
    reduced = EditedTopics.reduced(edited, PAIRS.data, 2)
    assert (reduced.merged, reduced.hidden) == ([[a, b]], [d])
    assert set(reduced.names[a].split(" + ")) == {"A", "B"}
    assert (reduced.names[c], reduced.names[d]) == ("C", "D")
    assert EditedTopics.reduced(edited, PAIRS.data, 3).merged == []
    assert len(topic_tree(EditedTopics.reduced(model, PAIRS.data, 1), PAIRS.data)) == 1
    with pytest.raises(ValueError, match="n_topics == 4, must be <= 3"):
        EditedTopics.reduced(edited, PAIRS.data, 4)


def test_transform_gives_the_shares_of_the_tables(planted):
    scaled = model_of(planted.components * [[1], [50], [1], [1]], planted.vocabulary)
    edited = EditedTopics(scaled, merged=[[3, 1]], hidden=[0])
    expected = document_table(edited, planted.data).filter(like="topic_")
    np.testing.assert_allclose(edited.transform(planted.data), expected)
    truth = planted.mixtures
    edited = EditedTopics(true_model(planted), merged=[[3, 1]], hidden=[0])
    np.testing.assert_allclose(
        edited.transform(planted.data, mixtures=truth),
        np.column_stack([truth[:, 1] + truth[:, 3], truth[:, 2]]),
    )


@pytest.mark.parametrize(
    "estimator",
    [
        ContrastTM(2, max_iter=5, random_state=0),
        GSM(2, max_iter=10, random_state=0),
        make_pipeline(
            CountVectorizer(), LatentDirichletAllocation(2, max_iter=5, random_state=0)
        ),
    ],
    ids=["ContrastTM", "GSM", "LDA"],
)
def test_the_large_topic_leads_a_merger(estimator):
    # The small theme has few words, so each of them has a far higher weight.
    large = themed_texts([300], 8, n_words=40)[0]
    small = themed_texts([0, 40], 8, n_words=10, noise=0)[0]
    texts = [*large, *small]
    edited = EditedTopics(estimator.fit(texts), merged=[[0, 1]])
    assert {word[:2] for word in top_words(edited, 3)[0]} == {"t0"}
    assert "t1" not in topic_table(edited, texts).loc[0, "name"]


def test_the_documents_tell_sizes_that_a_model_lacks(planted, tmp_path):
    model = true_model(planted)
    texts = [t for t, k in zip(planted.data, planted.target, strict=True) if k == 3]
    merged = EditedTopics(model, merged=[range(4)])
    assert topic_table(merged, texts).loc[0, "name"] == "t3w00, t3w01, t3w02"
    EditedTopics.reduced(model, texts, 1).save(tmp_path / "edits.json")
    loaded = EditedTopics.load(tmp_path / "edits.json", model)
    assert top_words(loaded, 3) == [["t3w00", "t3w01", "t3w02"]]
