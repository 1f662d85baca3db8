"""Several questions, weights, and one size for a topic in all that is written."""

import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import sktopic
from sktopic._cli.arguments import build_parser
from sktopic._cli.columns import as_groups
from sktopic._cli.main import main
from sktopic._cli.questions import find_questions
from sktopic._cli.reading import read_data
from sktopic._cli.weights import as_weights
from tests.inspection.reports import Report

QUESTIONS = "liked", "wished"


def read(path):
    return pd.read_csv(path, keep_default_na=False)


def answers_in(table, line, fitted=None):
    table.to_csv("in.csv", index=False)
    options = build_parser().parse_args(["fit", "in.csv", *line.split()])
    data, comparisons = read_data(options, fitted)
    return data.answers, comparisons


@pytest.fixture(scope="module")
def fitted(planted, tmp_path_factory):
    """Topics 0 and 1 are liked, 2 and 3 wished for. Rows about 0 weigh more."""
    texts, is_liked = np.array(planted.data, dtype=object), planted.target < 2
    liked, wished = texts[is_liked][:80], texts[~is_liked][:80]
    themes = planted.target[is_liked][:80]
    wished[:10], wished[10:16] = "", "No comment"
    wished[16:19] = "lorem ipsum dolor", "quorum vobis datur", "tempus fugit semper"
    weights = np.where(themes == 0, 2.5, 0.5)
    weights[-1] = 0
    table = pd.DataFrame({"liked": liked, "wished": wished, "weight": weights})
    folder = tmp_path_factory.mktemp("survey")
    table.to_csv(folder / "in.csv", index=False, sep=";", decimal=",")
    options = "--text liked --text wished --weight weight --embedding-model none"
    paths = [f"{folder}/in.csv", "--out", f"{folder}/out"]
    with redirect_stdout(StringIO()) as out:
        assert main(["fit", *paths, "--topics", "4", *options.split()]) == 0
    return SimpleNamespace(
        source=folder / "in.csv",
        folder=folder / "out",
        printed=out.getvalue(),
        documents=read(folder / "out/documents.csv").assign(weight=weights),
        topics=read(folder / "out/topics.csv").set_index("name"),
        themes=themes,
    )


def pivot(documents, question):
    """Return each name's rows and weighted share, and the rows that are counted."""
    rows = documents[documents[f"{question}_counted_as"].isin(["topics", "Other"])]
    names = (
        rows[f"{question}_topics"].replace("", "Other").str.split(" | ", regex=False)
    )
    table = rows.assign(name=names).explode("name")
    table = table.groupby("name")["weight"].agg(n="size", share="sum")
    return table.assign(share=table["share"] / rows["weight"].sum()), rows


def test_questions_keep_their_themes(fitted):
    documents = fitted.documents
    assert len(documents) == 80
    for question, own in zip(QUESTIONS, ["t[01]w", "t[23]w"], strict=True):
        named = documents.loc[documents[f"{question}_assigned"], f"{question}_name"]
        assert named.str.match(own).mean() > 0.9
    is_first = documents["liked_name"].str.startswith("t0w")
    assert np.mean(is_first == (fitted.themes == 0)) > 0.9
    assert documents["wished_counted_as"][[0, 10, 16, 19, 79]].tolist() == [
        "blank",
        "non-answer",
        "Other",
        "topics",
        "weight 0",
    ]
    quoted = Report(fitted.folder / "report.html").documents()["text"]
    assert len(quoted)
    for label, text in quoted.items():
        row = documents.iloc[int(re.search(r"\d+", label)[0]) - 2]
        assert any(row[q].startswith(text[:15]) for q in QUESTIONS)


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_pivot_table_agrees_with_the_topics_and_the_terminal(fitted, question):
    expected, rows = pivot(fitted.documents, question)
    topics, own = fitted.topics, expected.reindex(fitted.topics.index, fill_value=0)
    assert topics[f"{question}_n_mentions"].tolist() == own["n"].tolist()
    assert np.allclose(topics[f"{question}_mention_share"], own["share"], atol=1e-4)
    assert set(topics[f"{question}_n_answers"]) == {len(rows)}

    table, total = fitted.printed.split(f"\n{question}\n")[1].split("\n\n")[:2]
    lines = re.findall(r"([\d.]+)% +(\d+)  (.+?)(?:  |$)", table, re.MULTILINE)
    shares = {name: float(share) / 100 for share, n, name in lines if int(n)}
    assert shares == pytest.approx(expected["share"].to_dict(), abs=6e-4)
    assert [*shares.values()] == sorted(shares.values(), reverse=True)
    assert {name: int(n) for _, n, name in lines if int(n)} == expected["n"].to_dict()
    effective = rows["weight"].sum() ** 2 / (rows["weight"] ** 2).sum()
    assert f"of {len(rows)} answers" in total
    assert f"size: {len(rows)}. Effective size: {effective:.0f}." in total
    assert ("10 blank, 6 non-answers, 1 of weight 0" in total) == (question == "wished")


def test_topics_lead_with_their_size_and_a_parent_counts_an_answer_once(fitted):
    topics = fitted.topics
    assert topics.columns[:4].tolist() == [
        "topic",
        "n_mentions",
        "mention_share",
        "n_answers",
    ]
    assert topics["mention_share"].is_monotonic_decreasing
    assert topics.index[0].startswith("t0w")
    counted = [pivot(fitted.documents, q)[1] for q in QUESTIONS]
    cells = pd.concat(
        [r[f"{q}_topics"] for r, q in zip(counted, QUESTIONS, strict=True)]
    )
    weights = pd.concat(counted)["weight"]
    for _, family in topics.groupby("parent"):
        is_own = np.array([bool({*c.split(" | ")} & {*family.index}) for c in cells])
        assert set(family["parent_mentions"]) == {is_own.sum()}
        share = np.average(is_own, weights=weights)
        assert np.allclose(family["parent_share"], share, atol=1e-4)


def test_apply_remembers_the_questions(run, fitted):
    result = run("apply --weight weight", fitted.folder, fitted.source)
    assert Path("scored/documents.csv").read_bytes() == (
        (fitted.folder / "documents.csv").read_bytes()
    )
    sizes = r"[\d.]+% +\d+|Shares .*"
    assert re.findall(sizes, result.out) == re.findall(sizes, fitted.printed)


def test_apply_joins_the_columns_of_an_earlier_release(run, fitted):
    model = sktopic.load(fitted.folder / "model.safetensors")
    names = ["Pay | perks", "pay / perks", "other", "=Fees"]
    model.command = {"columns": list(QUESTIONS), "names": names}
    sktopic.save(model, "old")
    result = run("apply old", fitted.source)
    assert "'liked' + 'wished' joined" in result.err
    documents = read("scored/documents.csv")
    distinct = {"Pay / perks", "pay / perks (topic 1)", "other (topic 2)", "'=Fees"}
    assert {n for cell in documents["topics"] for n in cell.split(" | ")} - {
        ""
    } == distinct
    assert {*documents["name"]} <= {"", *distinct}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("title,body", "title+body"),
        ("reviewText,summary", "reviewText+summary"),
        ("Ticket Subject,Ticket Description", "Ticket Subject+Ticket Description"),
        ("review_headline,review", "review_headline+review"),
        ("short_description,description", "short_description+description"),
        ("Betreff,Nachricht", "Betreff+Nachricht"),
        ("件名,本文", "件名+本文"),
        ("title,subtitle,story", "title+subtitle+story"),
        ("subject,resolution,description", "subject+description,resolution"),
        ("headline,pros,cons", "headline,pros,cons"),
        ("liked,wished", "liked,wished"),
        ("favourite subject,why", "favourite subject,why"),
        ("Which subject?,Comments", "Which subject?,Comments"),
    ],
)
def test_names_tell_a_title(names, expected):
    texts = pd.DataFrame("some words", range(3), names.split(","), dtype=object)
    assert ",".join(map("+".join, find_questions(texts, join=None))) == expected


def test_content_tells_a_title(lee):
    bodies = pd.Series(lee[:60], dtype=object)
    titles = bodies.str.split().str[8:40:4].str.join(" ")

    def found(**columns):
        return find_questions(pd.DataFrame(columns, dtype=object), join=None)

    others = titles[::-1].tolist()
    assert found(Q1=titles, Q2=bodies) == [["Q1", "Q2"]]
    assert found(Q1=others, Q2=bodies) == [["Q1"], ["Q2"]]
    assert found(Q1=bodies, Q2=others, Q3=titles) == [["Q1", "Q3"], ["Q2"]]
    assert len(found(Q1=bodies, Q2=bodies)) == 2
    assert len(found(**{"What matters?": titles, "Why?": bodies})) == 2
    products = pd.Series(["kettle", "toaster", "iron"] * 20)
    assert len(found(Q1=products, Q2=products + " " + bodies)) == 2
    assert len(found(Q1=["!" * n for n in range(60)], Q2=bodies)) == 2
    assert len(found(Q1="", Q2=bodies)) == 2


@pytest.mark.parametrize(
    ("line", "fitted", "expected"),
    [
        ("--text title --text body", None, ["a\n\nb"]),
        ("--text title --text body --no-join", None, ["a", "b"]),
        ("--text body --text more --text body", None, ["b", "c"]),
        ("--text body --text more --join", None, ["b\n\nc"]),
        ("", [["Title"], ["body", "more"]], ["a", "b\n\nc"]),
        ("--join", [["body"], ["more"]], ["b\n\nc"]),
        ("--text body --text more", [["x", "y"]], ["b\n\nc"]),
        ("--text title --text body", [["x"], ["y"]], ["a", "b"]),
    ],
)
def test_the_choice_is_forced_or_remembered(empty_folder, line, fitted, expected):
    table = pd.DataFrame({"title": ["a"], "body": ["b"], "more": ["c"]})
    assert answers_in(table, line, fitted)[0].texts.tolist() == expected


def test_each_answer_has_its_rows_source_group_and_weight(empty_folder):
    table = pd.DataFrame({"a": [*"uvw"], "b": [*"xyz"], "c": [*"ppq"], "w": [1, 2, 3]})
    line = "--text a --text b --by c --weight w"
    answers, found = answers_in(table, line)
    assert "".join(answers.texts) == "uxvywz"
    assert "".join(found["questions"]) == "ababab"
    assert "".join(found["by"]["c"]) == "ppppqq"
    assert found["groups"].tolist() == [0, 0, 1, 1, 2, 2]
    assert found["weights"].tolist() == [1, 1, 2, 2, 3, 3]
    _, found = answers_in(table, f"{line} --source c")
    assert found["groups"].tolist() == [0, 0, 0, 0, 1, 1]


def test_boxes_are_told_of_and_folded_as_labels_are(capsys):
    cells = ["Email", "Chat", "Shop", "Email, Chat", "Chat, Shop", "Email, Shop"] * 2
    cells += ["email, CHAT", "Shop., Ｃｈａｔ.", "NA"]
    with pytest.warns(UserWarning, match="one group|no group"):
        groups = as_groups(pd.Series(cells, dtype=object, name="channel"))
    assert "'channel' is read as ticked boxes" in capsys.readouterr().err
    assert groups.explode().value_counts().to_dict() == {
        "Chat": 8,
        "Email": 7,
        "Shop": 7,
    }
    assert groups.isna().tolist() == [False] * 14 + [True]

    towns = ["Austin, TX", "Dallas, TX", "Reno, NV"]
    assert (
        as_groups(pd.Series(towns * 5, dtype=object)).cat.categories.tolist() == towns
    )
    assert not capsys.readouterr().err


def weights_in(cells):
    return as_weights(pd.Series(cells.split("|"), dtype=object, name="w")).tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,5| 0,25|2|,5|0", [1.5, 0.25, 2, 0.5, 0]),
        ("1.5|1e-2|1,5", [1.5, 0.01, 1.5]),
        ("1,250|1|2,500", [1.25, 1, 2.5]),
        ("1,250|2,500", [1.25, 2.5]),
        ("1,250|980|2,500", [1250, 980, 2500]),
        ("1,250.5|2,000", [1250.5, 2000]),
        ("1.250,5|2.000|3\u202f000,5", [1250.5, 2000, 3000.5]),
    ],
)
def test_weights_have_either_decimal_mark(cells, expected):
    assert weights_in(cells) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("1|2| ", "row 4 in 'w' is missing.*0 to leave it out"),
        ("1|-0,5|1,5", "row 3 .*negative"),
        ("NA|1", "row 2 .*not a number"),
        ("1|inf", "row 3 .*infinite"),
        ("0|0,0", "Every weight"),
    ],
)
def test_a_bad_weight_is_refused_with_its_row(cells, message):
    with pytest.raises(ValueError, match=message):
        weights_in(cells)
