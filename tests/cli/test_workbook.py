"""What the workbook holds, and which of its edits reach the codebook."""

import re
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from sktopic._cli.book import writing
from sktopic._cli.book.edits import take_in
from sktopic._cli.folder.codebook import Codebook, Theme
from sktopic._cli.folder.data import Data
from sktopic._cli.folder.revising import read_edits
from sktopic._embeddings.kept import KeptEmbeddings
from tests.cli.books import editing, read, sheet
from tests.helpers import Hasher

FORMATS = Path(__file__).parent / "folders"


def taken_in(folder="topics", earlier=None):
    folder = Path(folder)
    earlier = earlier or Codebook.load(folder)
    return take_in(folder / "topics.xlsx", earlier, Data.load(folder))


def names_in(folder="topics"):
    return [theme.name for theme in Codebook.load(Path(folder)).themes]


def test_the_sheets_agree_with_the_tables(fitted):
    topics, documents = read(fitted / "topics.csv"), read(fitted / "documents.csv")
    themes, rows = sheet(fitted, "Themes"), sheet(fitted, "Documents")
    columns = ["topic", "name", "n_mentions"]
    assert themes[columns][:-1].astype(str).equals(topics[columns].astype(str))
    assert themes["name"].iloc[-1] == "Other"
    for theme in themes[:-1].to_dict("records"):
        own = documents.loc[documents["topics"].str.contains(theme["name"]), "body"]
        assert own.str.startswith(theme["example 1"][:60]).any()

    assert rows["row"].tolist() == list(range(2, 152))
    for column in ("id", "body", "region", "topics"):
        assert rows[column].replace("Other", "").tolist() == documents[column].tolist()
    review, check = sheet(fitted, "Review"), sheet(fitted, "Check")
    assert check.columns.tolist() == ["row", "text", "code"]
    assert (len(check), len({*check["row"], *review["row"]})) == (59, 59 + len(review))
    assert not check["row"].is_monotonic_increasing
    for sample in (review, check):
        assert sample["text"].tolist() == documents["body"][sample["row"] - 2].tolist()

    by_region = sheet(fitted, "By region").set_index("name")
    answered = documents[documents["counted_as"] != "blank"]
    for region, own in answered.groupby("region"):
        assert by_region.at["Answers", region] == len(own)
        for name in topics["name"]:
            share = own["topics"].str.contains(name).mean()
            assert by_region.at[name, region] == pytest.approx(share)
    assert "Jan 2024" in " ".join(sheet(fitted, "By period").columns)


def test_it_is_pleasant_to_work_in(fitted):
    book = openpyxl.load_workbook(fitted / "topics.xlsx")
    assert "sktopic update" in book.worksheets[0]["A3"].value
    for name in ("Themes", "Review", "Check", "Documents"):
        assert book[name].freeze_panes[1:] == "2"
        assert book[name].auto_filter.ref == book[name].dimensions
    assert book["Review"]["B2"].alignment.wrap_text
    assert book["Review"].row_dimensions[2].height > 15
    (rule,) = (v for v in book["Review"].data_validations.dataValidation if "D2" in v)
    assert re.fullmatch(r"Themes!\$B\$2:\$B\$\d{3}", rule.formula1)
    assert not rule.showErrorMessage


def test_any_text_stays_text(tmp_path):
    texts = [
        "=1+1",
        "{=A1}",
        "007",
        "http://a.b/c",
        "<r><t>a</t></r>",
        "_x0041_",
        "a\0b",
    ]
    long = "😀" * 20_000
    table = pd.DataFrame({"=a": [*texts, long]})
    (folder := tmp_path / "new").mkdir()
    sheets = [writing.Sheet("Themes", table)]
    writing.write_workbook(folder / "topics.xlsx", ["=title"], sheets)
    *cells, cut = pd.read_excel(
        folder / "topics.xlsx", "Themes", dtype=object, engine="calamine"
    )["=a"]
    assert cells[:-1] == texts[:-1]
    assert cut.endswith("😀 [… the rest is in documents.csv]")
    assert 32_700 < len(cut.encode("utf-16-le")) / 2 <= 32_767
    book = openpyxl.load_workbook(folder / "topics.xlsx")
    assert {c.data_type for page in book for c in page["A"] if c.value} == {"s"}


def test_sorting_and_further_columns_change_no_theme(topics):
    with editing(topics) as book:
        book.put("Documents", 9, correction="Other")
        for name in ("Themes", "Review", "Check", "Documents"):
            book.reverse(name)
            book.book[name].insert_cols(1)
            book.book[name].insert_rows(1)
    codebook, earlier = taken_in(), Codebook.load(topics)
    assert (codebook.themes, codebook.checks) == (earlier.themes, {})
    assert codebook.corrections == {7: []}


def test_codes_take_any_spelling_and_the_name_before_a_renaming(topics):
    names, review = names_in(), sheet(topics, "Review")
    rows, checked = review["row"].tolist(), sheet(topics, "Check")["row"][0]
    with editing(topics) as book:
        book.put("Themes", 0, name="24/7 Café")
        book.add_theme("Pets", parent="Home")
        book.put("Review", rows[0], correction=f" pets|{names[0].upper()} | ")
        book.put("Review", rows[1], correction="24/7  cafe\u0301")
        book.put("Review", rows[2], correction="OK")
        book.put("Check", checked, code="other")
    codebook, new = taken_in(), len(names)
    assert codebook.themes[new] == Theme("Pets", "Home")
    shown = list(map(names.index, review["topics"][2].split(" | ")))
    expected = {rows[0] - 2: [new, 0], rows[1] - 2: [0], rows[2] - 2: shown}
    assert codebook.corrections == expected
    assert codebook.checks == {checked - 2: []}


def test_ok_confirms_the_theme_shown_though_another_takes_its_name(topics):
    names, documents = names_in(), sheet(topics, "Documents")
    row = documents["row"][documents["topics"] == names[0]].iloc[0]
    with editing(topics) as book:
        book.put("Themes", 0, name="Renamed")
        book.put("Themes", 1, name=names[0])
        book.put("Documents", row, correction="ok")
    assert taken_in().corrections == {row - 2: [0]}


def test_every_mistake_is_named_with_its_cell(topics):
    names, row = names_in(), sheet(topics, "Review")["row"][0]
    with editing(topics) as book:
        book.put("Themes", 0, name="Delivery")
        places = [
            book.put("Documents", 151, correction="Delivrey"),
            book.put("Themes", 1, hide="perhaps"),
            book.put("Themes", 2, name="a | b"),
            book.put("Review", row, correction="Delivery"),
            book.put("Documents", row, correction=names[1]),
            book.put("Documents", 150, row=999, correction="Other"),
        ]
    with pytest.raises(ValueError, match=r"'Delivrey'.*nearest is 'Delivery'") as error:
        taken_in()
    assert all(re.search(rf"{place}\b", str(error.value)) for place in places)


def test_edits_that_are_not_read_are_pointed_out(topics, capsys):
    with editing(topics) as book:
        book.put("Documents", 2, topics="Mine")
        book.reverse("Review")
        book.book["Check"].title = "Checked"
    shutil.copy(topics / "topics.xlsx", topics / "topics (1).xlsx")
    read_edits(topics, Codebook.load(topics), Data.load(topics))
    said = capsys.readouterr().err.splitlines()
    notes = "topics (1).xlsx is not read", "Check is gone", "On Documents, cells of"
    assert all(note in line for note, line in zip(notes, said, strict=True))


def test_cells_without_an_effect_are_named(topics, capsys):
    names, row = names_in(), sheet(topics, "Review")["row"][0]
    with editing(topics) as book:
        book.put("Themes", 0, hide="yes")
        book.put("Documents", 2, correction=names[0])
        book.book["Check"]["F3"] = "below no heading"
        places = [
            book.put("Themes", None, hide="yes"),
            book.put("Documents", 4, region="Asia"),
            book.put("Documents", 6, body="[removed]"),
            book.put("Review", row, text="[removed]"),
        ]
    taken_in()
    said = capsys.readouterr().err
    assert sorted(re.findall(r"\w+![A-Z]\d+", said)) == sorted(places)
    assert f"{names[0]!r}, which is hidden" in said
    assert re.search("On Check, a column without a heading .*: F", said)


def test_a_lost_column_or_a_strange_file_is_refused(topics):
    with editing(topics) as book:
        book.book["Review"]["D1"] = "mine"
    with pytest.raises(ValueError, match=r"Review .* no columns called 'correction'"):
        taken_in()
    shutil.copy(FORMATS / "1/topics.xlsx", topics)
    with pytest.raises(ValueError, match="other documents or topics"):
        taken_in()
    (topics / "topics.xlsx").write_text("half a file")
    with pytest.raises(ValueError, match="Cannot read"):
        taken_in()


def test_two_copies_each_bring_their_own_edits(topics):
    names, first = names_in(), (topics / "topics.xlsx").read_bytes()
    with editing(topics) as book:
        book.put("Themes", 0, name="Hers")
        book.add_theme("Pets")
        book.put("Documents", 2, correction="Pets", remark="ask")
    hers = taken_in()
    assert taken_in(earlier=hers) == hers

    (topics / "topics.xlsx").write_bytes(first)
    with editing(topics) as book:
        book.put("Themes", 1, name="His")
        book.add_theme("Cars", topic=len(names))
        book.put("Documents", 3, correction=f"Cars | {names[0]}", remark="mine")
        book.put("Themes", None, remark="too many")
    both = taken_in(earlier=hers)
    assert [t.name for t in both.themes] == ["Hers", "His", *names[2:], "Pets", "Cars"]
    assert both.corrections == {0: [len(names)], 1: [len(names) + 1, 0]}
    assert both.notes == {
        "Documents": {"remark": {"0": "ask", "1": "mine"}},
        "Themes": {"remark": {"-1": "too many"}},
    }


def test_an_undoing_in_an_old_copy_is_pointed_out(topics, capsys):
    untouched = (topics / "topics.xlsx").read_bytes()
    with editing(topics) as book:
        book.put("Documents", 2, correction="Other")
    (later := taken_in()).save(topics)
    assert not capsys.readouterr().err
    (topics / "topics.xlsx").write_bytes(untouched)
    assert taken_in() == later
    assert "undoes none" in capsys.readouterr().err


def test_a_workbook_with_edits_that_the_folder_never_saw_is_refused(topics):
    earlier = Codebook.load(topics)
    earlier.history = ["r0"]
    with pytest.raises(ValueError, match="another copy of this folder"):
        taken_in(earlier=earlier)


def test_a_copied_row_is_a_new_theme_and_a_deleted_one_stays(topics, capsys):
    names = names_in()
    with editing(topics) as book:
        book.add_theme("Copy", topic=1)
        book.reverse("Themes")
        book.book["Themes"].delete_rows(int(book.put("Themes", 0, hide="x")[8:]))
        del book.book["Documents"], book.book["sktopic"]
    assert [(t.name, t.hide) for t in taken_in().themes] == [
        (name, "") for name in [*names, "Copy"]
    ]
    assert f"lost the rows of {names[0]!r}" in capsys.readouterr().err


def test_format_1_opens():
    """Never write these files again. They lack the model, which has its own fixtures.

    ``apply`` wrote them, ``update`` took edits in, and LibreOffice saved some more.
    """
    data, codebook = Data.load(FORMATS / "1"), taken_in(FORMATS / "1")
    assert codebook.themes == [
        Theme("Fees", "Money"),
        Theme("People"),
        Theme("Spam", hide="yes"),
        Theme("Café"),
    ]
    assert (codebook.corrections, codebook.checks) == ({1: [3, 0], 2: [1]}, {2: []})
    assert codebook.notes == {"Themes": {"owner": {"0": "Finance"}}}

    answers = data.answers
    assert answers.table.loc["Row 3", ["id", "région"]].tolist() == ["021", "Süd"]
    assert answers.questions == [["liked"], ["wished"]]
    assert answers.texts.iloc[1] == "t0w1 t0w0 t0w1 t2w8 t0w0 t0w7"
    assert answers.weights.tolist() == [1, 1, 2.5, 2.5] * 2
    assert (data.settings.weight, data.settings.by) == ("w", ["région"])
    assert data.sample.tolist() == [2, 4, 3]
    texts = answers.texts.tolist()
    assert (data.embeddings.embed(texts, None) == Hasher().encode(texts)).all()
    assert data.counts.members == [[0], [1], [3]]
    assert data.counts.tally.counts.tolist() == [4, 2, 1]
    assert data.earlier.tally.shares == pytest.approx([0.3643, 0.3357, 0.3], abs=1e-4)


def test_a_later_format_asks_for_an_upgrade(topics):
    with editing(topics) as book:
        book.book["sktopic"]["D2"] = 2
    with pytest.raises(ValueError, match="Upgrade sktopic"):
        taken_in()
    file = topics / "codebook.json"
    file.write_text(file.read_text("utf-8").replace('"version": 1', '"version": 2'))
    with pytest.raises(ValueError, match=r"format 2.*Upgrade sktopic"):
        taken_in()


def test_a_few_unseen_texts_need_no_encoder():
    encoder, kept = Hasher(), KeptEmbeddings()
    known = kept.embed(["red green blue pink", "one two three", "one"], encoder.encode)
    kept.is_complete = True
    vectors = kept.embed(["red green blue grey", "one two three", "?"], None)
    assert (vectors == [known[0], known[1], 0 * known[0]]).all()
    many = [f"text {n}" for n in range(600)]
    assert (kept.embed(many, encoder.encode) == Hasher().encode(many)).all()
