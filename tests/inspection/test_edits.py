import json

import numpy as np
import pytest

from sktopic.inspection import (
    EditedTopics,
    align_topics,
    document_table,
    pyldavis_arguments,
    top_documents,
    top_words,
    topic_prevalence,
    topic_table,
)
from tests.inspection.known import model_of, true_model


@pytest.fixture
def edited(planted):
    return EditedTopics(
        true_model(planted), names={3: "Größe"}, merged=[[3, 1]], hidden=[0]
    )


def test_edits_reach_every_table(edited, planted):
    X, truth = planted.data, planted.mixtures
    merged = np.column_stack([truth[:, 0], truth[:, 1] + truth[:, 3], truth[:, 2]])
    names = {1: "Größe", 2: "Third"}
    edited.names[2] = "Third"

    assert top_words(edited, 2) == [["t1w00", "t3w00"], ["t2w00", "t2w01"]]
    topics = topic_table(edited, X, mixtures=truth)
    assert topics["name"].to_dict() == names
    assert topics["prevalence"].to_numpy() == pytest.approx(merged.mean(axis=0)[1:])

    documents = document_table(edited, X, mixtures=truth)
    assert documents.filter(like="topic_").to_numpy() == pytest.approx(merged[:, 1:])
    assert documents["topic"].fillna(0).tolist() == merged.argmax(axis=1).tolist()
    assert documents["topic"].isna().equals(documents["name"].isna())
    for table in (
        documents.dropna(),
        top_documents(edited, X),
        topic_prevalence(edited, X),
    ):
        assert dict(zip(table["topic"], table["name"], strict=True)) == names

    aligned = align_topics(edited, planted.topics).dropna()
    assert dict(zip(aligned["first"], aligned["first_name"], strict=True)) == names
    arguments = pyldavis_arguments(edited, X)
    assert arguments["topic_term_dists"].shape == (2, 120)
    assert arguments["doc_topic_dists"].sum(axis=1) == pytest.approx(1)


def test_later_changes_count(edited):
    edited.hidden.clear()
    assert len(top_words(edited)) == 3


def test_save_and_load(edited, planted, tmp_path):
    path = tmp_path / "edits.json"
    edited.save(path)
    loaded = EditedTopics.load(path, true_model(planted))
    assert (loaded.names, loaded.merged, loaded.hidden) == ({3: "Größe"}, [[3, 1]], [0])

    refitted = model_of(planted.components[::-1], planted.vocabulary)
    with pytest.raises(ValueError, match=r"other topics.*align_topics"):
        EditedTopics.load(path, refitted)
    content = json.loads(path.read_bytes())
    for text, message in [
        (json.dumps(content | {"version": 2}), "Upgrade sktopic"),
        (json.dumps(content | {"format": "other"}), "EditedTopics.save"),
        (json.dumps(content)[:50], "EditedTopics.save"),
        ("[]", "EditedTopics.save"),
    ]:
        path.write_text(text)
        with pytest.raises(ValueError, match=message):
            EditedTopics.load(path, edited.estimator)


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"hidden": [4]}, "no topic 4. Use numbers from 0 to 3"),
        ({"hidden": [-1]}, "no topic -1"),
        ({"hidden": 3}, r"look like \[3\]"),
        ({"hidden": range(4)}, "Leave at least one"),
        ({"merged": [1, 2]}, r"look like \[\["),
        ({"merged": [[0, 1], [1, 2]]}, "occurs twice"),
        ({"merged": [[0, 1]], "names": {0: "a", 1: "b"}}, "Keep one name"),
        ({"names": ["a"]}, "map numbers to names"),
        ({"names": {0: " "}}, "Pass a text"),
    ],
)
def test_bad_edits(edits, message, planted):
    with pytest.raises(ValueError, match=message):
        EditedTopics(true_model(planted), **edits)


def test_a_version_that_was_saved_as_text(edited, tmp_path):
    edited.save(file := tmp_path / "edits.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"version": "1"}))
    assert EditedTopics.load(file, edited.estimator).names == edited.names
