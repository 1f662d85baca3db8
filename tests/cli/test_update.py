"""``sktopic update`` takes a person's edits in, and nothing ever loses them."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sktopic._cli import commands
from sktopic._cli.book import writing
from sktopic.datasets import make_topic_corpus
from tests.cli.books import contents, editing, read, sheet


def themes_of(folder):
    return read(Path(folder, "topics.csv")).set_index("topic")


def test_without_edits_nothing_changes(run, topics):
    before = contents(topics)
    (topics / "report.html").unlink()
    assert "no new edit" in run("update topics").err
    assert contents(topics) == before
    assert not (topics / "edited").exists()


@pytest.mark.slow
def test_names_merges_parents_and_hidden_themes(run, topics):
    before, old = read(topics / "documents.csv"), themes_of(topics)
    with editing(topics) as book:
        book.put("Themes", 0, name="=Fees", parent="Money", owner="Finance")
        book.put("Themes", 1, name="=FEES")
        book.put("Themes", 2, name="Staff", parent="Money")
        book.put("Themes", 3, hide="Yes")
    saved = (topics / "topics.xlsx").read_bytes()
    result = run("update topics --title Fresh")
    assert "merges (1)" in result.err
    new, documents = themes_of(topics), read(topics / "documents.csv")
    assert new["name"].to_dict() == {"0": "'=Fees", "2": "Staff"}
    assert {*new["parent_name"]} == {"Money"}
    assert new["parent"].nunique() == 1
    expected = before["topic"].replace({"1": "0", "3": ""})
    assert (documents["topic"] == expected).mean() > 0.97
    page = (topics / "report.html").read_text("utf-8")
    assert all(word in page for word in ("=Fees", "Staff", "<title>Fresh"))
    assert old.at["3", "name"] not in page + result.out

    themes = sheet(topics, "Themes")
    assert themes[["topic", "name", "hide", "merged", "owner"]].to_numpy().tolist() == [
        [0, "=Fees", "", "0 + 1", "Finance"],
        [2, "Staff", "", "", ""],
        ["", "Other", "", "", ""],
        [3, old.at["3", "name"], "yes", "", ""],
    ]
    assert contents(topics / "edited") == {"topics-1.xlsx": saved}

    with editing(topics) as book:
        book.add_theme("Rates", topic=1)
        book.put("Themes", 3, hide=None)
    assert run("update topics").status == 0
    assert themes_of(topics)["n_mentions"].equals(old["n_mentions"])
    assert "<title>Fresh" in (topics / "report.html").read_text("utf-8")


def test_a_correction_wins_and_can_be_taken_back(run, topics):
    before, names = read(topics / "documents.csv"), themes_of(topics)["name"]
    row = sheet(topics, "Review")["row"][0]
    others = [name for name in names if name not in before["topics"][row - 2]]
    given = {row: f"{others[1]} | {others[0]}", 5: others[0]}
    other = next(n for n in range(6, 150) if n != row and before["topic"][n - 2])
    with editing(topics) as book:
        book.put("Review", row, correction=given[row])
        book.put("Documents", 5, correction=given[5])  # A blank text.
        book.put("Documents", other, correction="Other")
    assert run("update topics").status == 0
    documents = read(topics / "documents.csv").set_axis(range(2, 152))
    assert documents["topics"][[*given, other]].tolist() == [*given.values(), ""]
    assert documents["name"][[row, 5, other]].tolist() == [others[1], others[0], ""]
    assert documents["counted_as"][[5, other]].tolist() == ["topics", "Other"]
    counts = documents["topics"].str.split(" | ", regex=False).explode().value_counts()
    sizes = themes_of(topics).set_index("name")["n_mentions"].astype(int)
    assert sizes.to_dict() == counts.drop("").to_dict()
    assert sheet(topics, "Documents")["correction"][row - 2] == given[row]

    once = contents(topics)
    assert run("update topics").status == 0
    assert contents(topics) == once

    with editing(topics) as book:
        for number in (row, 5, other):
            book.put("Documents", number, correction=None)
    assert run("update topics").status == 0
    assert read(topics / "documents.csv").equals(before)


@pytest.mark.slow
def test_force_never_replaces_edits(run, topics, survey):
    survey.to_csv("in.csv", index=False)
    with editing(topics) as book:
        book.put("Themes", 0, name="Mine")
    for _ in ("as saved", "as taken in"):
        before = contents(topics)
        assert "holds a person's edits" in run("fit in.csv --force").err
        assert contents(topics) == before
        assert run("update topics").status == 0


def test_a_mistake_replaces_nothing(run, topics):
    with editing(topics) as book:
        book.put("Themes", 0, name="Mine")
        place = book.put("Documents", 2, correction="Mien")
    before, result = contents(topics), run("update topics")
    assert result.status == 1
    assert re.search(f"{place}: 'Mien'.*'Mine'", result.err)
    assert contents(topics) == before
    assert "no codebook.json" in run("update .").err


@pytest.mark.slow
@pytest.mark.parametrize("failure", ["Ctrl-C", "locked", "saved meanwhile"])
def test_a_failed_update_keeps_the_edits(run, topics, monkeypatch, failure):
    with editing(topics) as book:
        book.put("Documents", 2, correction="Other")
    replace = Path.replace

    def replace_unless_open(path, target):
        if topics / "topics.xlsx" in (path, target):
            raise PermissionError(13, "In use")
        return replace(path, target)

    def interfere(*args):
        if failure == "Ctrl-C":
            raise KeyboardInterrupt
        with editing(topics) as book:
            book.put("Documents", 3, correction="Other")

    before = contents(topics)
    with monkeypatch.context() as patch:
        if failure == "locked":
            patch.setattr(Path, "replace", replace_unless_open)
        else:
            patch.setattr(commands, "write_topics", interfere)
        assert re.search("Stopped|Close it|update again", run("update topics").err)
    assert contents(topics) | {"topics.xlsx": 0} == before | {"topics.xlsx": 0}

    (topics / "~$topics.xlsx").touch()
    assert "seems to be open" in run("update topics").err
    n_corrected = 1 + (failure == "saved meanwhile")
    assert {*read(topics / "documents.csv")["counted_as"][:n_corrected]} == {"Other"}


@pytest.mark.slow
def test_edits_of_the_plain_tables_are_pointed_out_and_kept(run, topics):
    table = read(topics / "topics.csv")
    table.assign(name="Mine").to_csv(topics / "topics.csv", index=False)
    result = run("update topics")
    assert re.search(r"topics.csv has been edited.*in topics.xlsx", result.err)
    assert {*read(topics / "edited/topics-1.csv")["name"]} == {"Mine"}


@pytest.mark.slow
def test_checks_correct_the_counts(run, topics):
    """The person takes all of topic 1 for topic 0."""
    documents, names = read(topics / "documents.csv"), themes_of(topics)["name"]
    truth = documents["name"].replace({names["1"]: names["0"], "": "Other"})
    rows = sheet(topics, "Check")["row"].tolist()
    with editing(topics) as book:
        for row in rows:
            book.put("Check", row, code=truth[row - 2])
    result = run("update topics")
    assert "rest on 59 checks" in result.out
    assert read(topics / "documents.csv").equals(documents)
    table = themes_of(topics)[["mention_share", "estimate", "low", "high", "recall"]]
    first, share = table.loc["0"].astype(float), np.mean(truth.drop(3) == names["0"])
    assert first["mention_share"] < first["low"] < share < first["high"]
    assert first["estimate"] == pytest.approx(share, abs=0.05)
    assert 0.3 < first["recall"] < 0.7
    assert float(themes_of(topics).at["1", "precision"]) == 0
    themes = sheet(topics, "Themes").set_index("topic")
    assert themes.at[0, "estimate"] == pytest.approx(first["estimate"], abs=1e-4)

    with editing(topics) as book:
        book.put("Documents", rows[0], correction=truth[rows[0] - 2])
    result = run("update topics")
    assert "rest on 58 checks" in result.out
    assert "do not count as checks" in result.err


@pytest.mark.slow
def test_beyond_excels_rows_it_says_where_the_rest_is(run, topics, monkeypatch):
    monkeypatch.setattr(writing, "MOST_ROWS", 100)
    assert run("update topics").status == 0
    assert len(sheet(topics, "Documents")) == 100
    start = " ".join(sheet(topics, "Start").iloc[:, 0])
    assert "first 100 of the 150 rows. The rest is in documents.csv" in start


@pytest.mark.slow
def test_each_question_has_its_own_corrections(run, planted):
    first, second = planted.data[:80], planted.data[80:160]
    table = pd.DataFrame({"Why?\nSay": first, "else": second, "row": 1, "w": 2})
    table.to_csv("in.csv", index=False)
    run("fit in.csv --topics 4 --weight w --text else --text", "Why?\nSay")
    review, name = sheet("topics", "Review"), themes_of("topics").at["0", "name"]
    row, question = review.loc[0, ["row", "question"]]
    other = next(n for n in range(2, 82) if n != row)
    with editing("topics") as book:
        book.put("Review", row, correction="Other")
        book.put("Documents", other, **{"Why? Say_correction": name})
    assert run("update topics").status == 0
    documents = read("topics/documents.csv").set_axis(range(2, 82))
    assert documents.at[row, f"{question}_counted_as"] == "Other"
    assert documents.at[other, "Why?\nSay_topics"] == name
    rows = sheet("topics", "Documents").set_index("sktopic_row")
    cells = rows[["else_correction", "Why? Say_correction"]].stack()
    assert sorted(cells[cells != ""]) == sorted(["Other", name])


@pytest.mark.slow
def test_a_long_document_takes_the_themes_that_it_is_given(run):
    corpus = make_topic_corpus(600, 3, random_state=0)
    words = " ".join(np.array(corpus.data)[corpus.target.argsort()]).split()
    texts = [" ".join(words[n : n + 600]) for n in range(0, len(words) - 600, 600)]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    assert "passages" in run("fit in.csv --topics 3").err
    assert "no sheet Check" in " ".join(sheet("topics", "Start").iloc[:, 0])
    before, names = read("topics/documents.csv"), themes_of("topics")["name"]
    other = next(name for name in names if name != before["name"][0])
    with editing("topics") as book:
        book.add_theme("Mine")
        book.put("Documents", 2, correction=f"Mine | {other}")
    assert run("update topics").status == 0
    assert read("topics/documents.csv")["topics"][0] == f"Mine | {other}"
    assert int(themes_of("topics").at["3", "n_mentions"]) > 0


@pytest.mark.slow
def test_another_model_takes_corrections_and_says_that_it_cannot_learn(run, survey):
    survey.to_csv("in.csv", index=False)
    run("fit in.csv --model GSM --topics 3")
    with editing("topics") as book:
        book.put("Themes", 0, name="Mine", parent="Ours")
        book.put("Documents", 2, correction="Other")
        book.put("Documents", 3, correction="Mine")
    assert "GSM does not learn" in run("update topics").err
    assert read("topics/documents.csv")["topics"][:2].tolist() == ["", "Mine"]
    assert themes_of("topics").at["0", "parent_name"] == "Ours"
    with editing("topics") as book:
        book.add_theme("Pets")
    assert "GSM takes no new theme, such as 'Pets'" in run("update topics").err
