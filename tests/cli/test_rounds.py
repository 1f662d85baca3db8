"""From a first fit, through a person's edits, to the next quarters."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sktopic
from sktopic.datasets import make_topic_corpus
from tests.cli.books import contents, editing, read, save_with_libreoffice, sheet
from tests.embeddings.pretend_hub import PretendHub
from tests.inspection.reports import Report

CODES = np.array(["Fees", "Fees", "24/7", "Staff", "Queues", "Strike"])


@pytest.fixture
def quarters(empty_folder):
    """Three tables. Later ones have a new theme, and far less of the third."""
    corpus = make_topic_corpus(2400, 6, words_per_topic=30, random_state=0)
    table = pd.DataFrame({"text": corpus.data, "truth": CODES[corpus.target]})
    table["stars"] = 4 - 2 * (table["truth"] == "Queues") + table.index % 2
    table["region"] = np.where(table.index % 3, "North", "South")
    first = table[:1000].query("truth != 'Strike'")
    later = table[1000:][lambda t: (t["truth"] != "24/7") | (t.index % 4 == 0)]
    for name, part in {"q1": first, "q2": later[::2], "q3": later[1::2]}.items():
        part.to_csv(f"{name}.csv", index=False)


def accuracy(folder):
    documents = read(f"{folder}/documents.csv")
    return np.mean(documents["name"] == documents["truth"])


@pytest.mark.slow
def test_the_whole_round(run, quarters, tmp_path, monkeypatch):
    hub = PretendHub(monkeypatch, tmp_path / "hub")
    line = "fit q1.csv --text text --topics 4 --by region --outcome stars"
    assert run(line, encoder=True).status == 0
    first = read("topics/documents.csv").set_axis(sheet("topics", "Documents")["row"])
    # Four topics for five: the person names each for its majority, and adds the rest.
    majority = (
        first[first["topic"] != ""]
        .groupby("topic")["truth"]
        .agg(lambda codes: codes.mode()[0])
    )
    with editing("topics") as book:
        for topic, name in majority.items():
            book.put("Themes", int(topic), name=name)
        for name in sorted({*first["truth"]} - {*majority}):
            book.add_theme(name)
        reviewed = sheet("topics", "Review")["row"][:150]
        for row in reviewed:
            book.put("Review", row, correction=first.at[row, "truth"], seen=1)
        for row in sheet("topics", "Check")["row"]:
            book.put("Check", row, code=first.at[row, "truth"])
        book.reverse("Review")
    save_with_libreoffice("topics", tmp_path)
    hub.new_process()
    hub.loads.clear()
    result = run("update topics")
    assert "corrections (150), checks (200)" in result.err
    assert not hub.loads
    second = read("topics/documents.csv").set_axis(first.index)
    assert second["topics"][reviewed].equals(first["truth"][reviewed])
    assert accuracy("topics") > 0.9
    topics = pd.read_csv("topics/topics.csv").set_index("name")
    shares = first["truth"].value_counts(normalize=True)[topics.index]
    assert shares.between(topics["low"], topics["high"]).all()
    assert topics[["precision", "recall"]].min(axis=None) > 0.8
    assert sheet("topics", "Outcome").loc[0, ["name", "is_driver"]].tolist() == [
        "Queues",
        "yes",
    ]

    page = Report(Path("topics/report.html"))
    assert "about Queues" in page.texts("#costs a")[0]
    assert "Staff" in page.text("#checks")

    before = contents("topics")
    save_with_libreoffice("topics", tmp_path)
    result = run("update topics")
    assert "no new edit" in result.err
    assert "Note" not in result.err
    assert contents("topics") == before

    result = run("apply topics q2.csv --out q2")
    assert contents("topics") == before
    new = read("q2/documents.csv")
    is_new = new["truth"] == "Strike"
    assert np.mean(new["proposed"][is_new] != "") > 0.8
    assert np.mean(new["name"][~is_new] == new["truth"][~is_new]) > 0.88
    named = new[new["name"] != ""]
    assert (
        named["topic"].astype(int).tolist() == topics["topic"][named["name"]].tolist()
    )
    changes = sheet("q2", "New and old").set_index("name")
    assert changes["earlier_mentions"][topics.index].tolist() == (
        topics["n_mentions"].tolist()
    )
    assert changes.at["24/7", "high"] < 0 < changes.at["Other", "low"]
    assert re.search(r"since q1.csv:\n(.+\n)*.* 24/7\n", result.out)
    page = Report(Path("q2/report.html"))
    assert "24/7" in page.text("#earlier")
    assert "t5w" in page.text(".proposals li")
    assert len(sheet("q2", "By region")) == len(changes) + 1
    assert first["text"].iloc[0].encode() not in b"".join(contents("q2").values())

    proposed = sheet("q2", "Themes").query("hide == 'proposed'")
    with editing("q2") as book:
        for topic in proposed["topic"]:
            book.put("Themes", topic, name="Strike", hide=None)
    assert run("update q2").status == 0
    assert sheet("q2", "New and old").set_index("name").at["Strike", "change"] == ""
    assert run("apply q2 q3.csv --out q3").status == 0
    assert min(accuracy("q2"), accuracy("q3")) > 0.88
    assert "proposed" not in read("q3/documents.csv")


@pytest.mark.slow
def test_a_proposed_theme_has_one_size_and_an_unused_one_no_words(run, quarters):
    for name in ("q1.csv", "q2.csv"):
        table = pd.read_csv(name)
        table["weight"] = np.where(table.index % 4, "1", "0")
        table.assign(rate="0.00001").to_csv(name, index=False)
    run("fit q1.csv --text text --topics 5 --weight weight")
    with editing("topics") as book:
        book.add_theme("Unused")
    result = run("apply topics q2.csv --out q2")
    assert "input differs" not in result.err
    assert read("q2/topics.csv").set_index("name").at["Unused", "words"] == ""
    theme = sheet("q2", "Themes").query("hide == 'proposed'").iloc[0]
    documents = read("q2/documents.csv").query("weight != '0'")
    size = documents["proposed"].str.contains(theme["name"]).sum()
    assert theme["n_mentions"] == size
    assert f" {size}  {theme['name']}" in result.out
    assert f"{size} documents" in Report(Path("q2/report.html")).text(".proposals li")


@pytest.mark.slow
@pytest.mark.parametrize("has_documents", [True, False])
def test_a_folder_of_an_earlier_release(run, quarters, has_documents):
    first = read("q1.csv")
    model = sktopic.ContrastTM(5, random_state=0).fit(first["text"])
    names = (
        first["truth"].groupby(model.transform(first["text"]).argmax(axis=1)).first()
    )
    model.command = {"columns": ["text"], "names": names.tolist()}
    Path("old").mkdir()
    sktopic.save(model, "old/model.safetensors")
    Path("old/topics.csv").write_text("topic;name\n0;Mine\n")
    if has_documents:
        first.to_csv("old/documents.csv", index=False, encoding="utf-8-sig")
    result = run("apply old q2.csv")
    assert "has been edited ('Mine')" in result.err
    assert ("Changes since old" in result.out) == has_documents
    assert ("not compared" in result.err) != has_documents
    new = read("scored/documents.csv")
    assert np.mean((new["proposed"] != "") == (new["truth"] == "Strike")) > 0.9
    assert "run apply" in run("update old").err


@pytest.mark.slow
def test_another_model_marks_a_new_theme(run, quarters):
    run("fit q1.csv --text text --model GSM --topics 5")
    assert "Only ContrastTM proposes" in run("apply topics q2.csv").err
    new = read("scored/documents.csv")
    shares = (new["counted_as"] == "Other").groupby(new["truth"] == "Strike").mean()
    assert shares[False] < 0.1 < 0.8 < shares[True]


@pytest.mark.slow
def test_long_documents_bring_a_new_theme(run, quarters):
    for name in ("q1.csv", "q2.csv"):
        table = read(name)
        parts = table.groupby("truth").cumcount() // 20
        table.groupby(["truth", parts])["text"].agg(" ".join).to_csv(name)
    assert "passages" in run("fit q1.csv --text text --topics 5").err
    assert "Proposed as new" in run("apply topics q2.csv").out
    new = read("scored/documents.csv")
    assert np.mean((new["proposed"] != "") == (new["truth"] == "Strike")) > 0.9


@pytest.mark.slow
def test_apply_uses_edits_that_are_not_yet_taken_in(run, topics, survey):
    survey.drop(columns="region").assign(created="").to_csv("new.csv", index=False)
    with editing(topics) as book:
        book.put("Themes", 0, name="Mine")
        book.put("Themes", 1, name="Mine")
    before, result = contents(topics), run("apply topics new.csv")
    assert "run sktopic update topics" in result.err
    assert "no column 'region' for --by" in result.err
    assert "comparisons are left out" in result.err
    assert contents(topics) == before
    mine = sheet("scored", "New and old").set_index("name").loc["Mine"]
    assert mine["n_mentions"] == pytest.approx(mine["earlier_mentions"], abs=1)

    assert "earlier results" in run("apply scored new.csv --force").err
    shutil.copy("scored/model.safetensors", "alone")
    assert "Mine" in run("apply alone new.csv --force --documents-only").out
    assert list(contents("scored")) == ["documents.csv"]


@pytest.mark.slow
def test_apply_quotes_no_more_than_the_fit(run, topics, survey):
    survey.to_csv("new.csv", index=False)
    run("update topics --excerpt-length 0")
    assert run("apply topics new.csv").status == 0
    assert survey["body"][0][:40] not in Path("scored/report.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("n_rows", [1, 3])
def test_apply_to_a_handful(run, topics, survey, n_rows):
    survey[:n_rows].to_csv("new.csv", index=False)
    assert run("apply topics new.csv").status == run("update scored").status == 0
    old = read(topics / "documents.csv")["topics"][:n_rows]
    assert sheet("scored", "Documents")["topics"].tolist() == old.tolist()
