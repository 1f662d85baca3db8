"""Files as people save them give the table that is in them, or a message."""

import json
import re
from datetime import datetime
from itertools import product
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from sktopic._cli import columns
from sktopic._cli.columns import as_dates
from sktopic._cli.messages import in_options
from sktopic._cli.seeds import read_seeds
from tests.cli.tables import ROWS, read, write, write_text

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {}),
        ("A.CSV", {"encoding": "utf-8-sig", "newline": "\r\n"}),
        ("a.tsv.gz", {"newline": "\r"}),
    ],
)
def test_separators_marks_and_line_ends(name, separator, options):
    assert read(write(name, separator=separator, **options)) == ROWS


def test_the_other_formats():
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    pd.DataFrame(records).to_parquet("a.parquet")
    write_text("a.jsonl", "\n".join(map(json.dumps, records)) + "\n\n")
    assert read("a.parquet") == read("a.jsonl") == read(write("a.xlsx")) == ROWS


def test_typed_cells_come_out_as_they_are_shown():
    rows = [
        ["n", "day"],
        [7, datetime(2024, 1, 31)],
        [None, datetime(2024, 2, 1, 9, 30)],
    ]
    expected = [["n", "day"], ["7", "2024-01-31"], ["", "2024-02-01 09:30:00"]]
    pd.DataFrame(rows[1:], columns=rows[0]).to_parquet("a.parquet")
    assert read(write("a.xlsx", rows)) == read("a.parquet") == expected
    lines = '{"n": 12345678901234567891, "tags": ["é"]}\n{"n": null}'
    assert read(write_text("a.jsonl", lines))[1:] == [
        ["12345678901234567891", '["é"]'],
        ["", ""],
    ]


def test_a_folder():
    Path("notes/2024").mkdir(parents=True)
    for name in ("007.txt", "2024/b.md", "a.png", ".DS_Store", "~$a.docx"):
        write_text(f"notes/{name}", f"\ufeffin {name}")
    with pytest.warns(UserWarning, match=r"leaves out 1, such as a\.png"):
        assert read("notes")[1:] == [
            ["007.txt", ".", "in 007.txt"],
            ["2024/b.md", "2024", "in 2024/b.md"],
        ]


def test_one_column_keeps_its_commas_and_its_empty_answers():
    lines = ["answer", "slow, dear", "", "fine", "no; never", "good"]
    assert read(write_text("a.csv", "\n".join(lines) + "\n\n")) == [[x] for x in lines]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_empty_margins_change_nothing(name):
    padded = [[], *([*row, "", ""] for row in ROWS), [""] * 5, []]
    assert read(write(name, padded)) == ROWS
    numbered = [[str(n or ""), *row] for n, row in enumerate(ROWS)]
    assert read(write(name, numbered)) == numbered


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "title",
    [[["Survey"]], [["Survey", "", ""], ["", "", ""]], [["Exported", "2024"], []]],
)
def test_a_title_is_skipped(name, title):
    write(name, title + ROWS + ROWS[1:2] * 5)
    assert read(name)[:4] == read(name, "--skip-rows", str(len(title)))[:4] == ROWS


@pytest.mark.parametrize(
    ("encodings", "texts"),
    [
        ("cp1252 mac_roman", "Zürich|Köln|Málaga|café|don’t|“ok”|£20|a – b"),
        ("cp1252 mac_roman", "Le colis a été livré très tard, à côté de la boîte"),
        ("cp1250", "Przesyłka dotarła za późno, a jakość była zła"),
        ("cp1251", "Посылка пришла поздно, качество плохое"),
        ("cp932", "荷物が遅れて届きました"),
        ("utf-16 utf-16-le utf-16-be utf-8", "plain|Zürich 😀"),
        ("utf-8", "\x1b[31mcafé\x1b[0m|café\0"),
    ],
)
def test_the_encoding_is_found(encodings, texts):
    for encoding, text in product(encodings.split(), texts.split("|")):
        rows = [["place", "text"], *[[text, "The parcel came late and was wet"]] * 20]
        assert read(write("a.csv", rows, encoding=encoding)) == rows


def test_the_encoding_is_named_and_can_be_given(capsys):
    assert read(write("a.csv", encoding="cp1252")) == ROWS
    assert "Windows-1252 (if 'café' is misspelt" in capsys.readouterr().err
    assert read(write("a.csv", encoding="cp850"), "--encoding", "cp850") == ROWS
    with pytest.raises(ValueError, match="is not utf-8 text"):
        read("a.csv", "--encoding", "utf-8")
    Path("a.csv").write_bytes("text\nété\ndéjà\n".encode() + b"caf\xe9\n")
    with pytest.raises(ValueError, match=r"Line 4 .* not UTF-8"):
        read("a.csv")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("stray", ['"So so', '"Great" value', '"', '"a "b" c"'])
@pytest.mark.parametrize("place", [1, 3, 5])
def test_a_stray_quotation_mark_is_text(separator, stray, place):
    rows = [
        ["id", "text"],
        ["1", "ok"],
        ["2", 'a 5" screen'],
        ["3", "a\nb"],
        ["4", "c"],
    ]
    rows.insert(place, ["9", stray])
    text = "\n".join(map(separator.join, rows)).replace("a\nb", '"a\nb"')
    with pytest.warns(UserWarning, match=f"Line {place + 1 + (place > 3)} .* as text"):
        assert read(write_text("a.csv", text)) == rows


def test_plain_quotes():
    lines = ["id\ttext", '1\t"So so"', '3\ta 5" screen']
    name = write_text("a.tsv", "\n".join(lines))
    assert read(name, "--plain-quotes") == [line.split("\t") for line in lines]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("1,first line\nsecond line,a", 5),
        ("1,I paid\n20,a", 5),
        ("1,first\n\nthird line,a", 5),
        ("1,first\nsecond, and more,a", 5),
        ("1,fine,first line\nsecond line", 6),
        ("1,fine,first line\nThanks, Ann", 6),
        ('1,"cut off, in a', 5),
    ],
)
def test_a_row_that_may_be_split_is_refused_by_its_line(rows, line):
    text = f'id,text,g\n7,"two\nlines",a\n8,ok,b\n{rows}\n9,ok,b\n'
    with pytest.raises(ValueError, match=f"Line {line} .* --trust-rows"):
        read(write_text("a.csv", text))


@pytest.mark.parametrize(
    ("end", "rest", "line"), [("", "Thanks, Ann", 7), (",", "Thanks,", 6)]
)
def test_a_split_row_whose_halves_have_enough_cells(end, rest, line):
    rows = "".join(f"{row}{end}\n" for row in ["id,text", "1,a", "2,b", "3,c", "4,d"])
    with pytest.raises(ValueError, match=f"Line {line} .* --trust-rows"):
        read(write_text("a.csv", f"{rows}5,Hi\n{rest}\n"))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("odd", ["5, spaced,a", "5,short", ",no id,", "5,ok,"])
def test_an_odd_row_does_not_hide_joined_rows(separator, odd):
    lines = ["id,text,g", '1,"Great,', "2,ok,a", "3,ok,b", odd, '6,my 55",a', "7,ok,b"]
    with pytest.raises(ValueError, match=r"Line 2 .* --plain-quotes"):
        read(write_text("a.csv", "\n".join(lines).replace(",", separator)))


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "text"], ["1", "ok"], ["2", "I paid\n1,200 dollars"]],
        [["text", "stars"], ["ok", "1"], ["I paid 1,200\nin all", "2"]],
    ],
)
def test_a_number_with_a_comma_makes_no_row(rows):
    assert read(write("a.csv", rows)) == rows


def test_rows_that_end_early_are_filled_with_a_note():
    name = write_text("a.csv", "id,text,g\n1,ok,a\n2,slow\n3,dear,b\n \n4,late")
    with pytest.warns(UserWarning, match="Line 3, like 1 more, has fewer cells"):
        assert [row[2] for row in read(name)] == ["g", "a", "", "b", ""]
    write_text(name, "text,g\nok,a\nslow\ndear,b")
    with pytest.raises(ValueError, match="Line 3 has 1 of the header's 2"):
        read(name)
    with pytest.warns(UserWarning, match="Line 3 has fewer cells"):
        assert read(name, "--trust-rows")[2] == ["slow", ""]


@pytest.mark.parametrize("columns", [[0, 1], [1, 2], [0, 1, 2]])
def test_letters_are_not_taken_for_joined_rows(columns):
    letters = [
        "Hi Ann,\nbye",
        "Hi,\nOne, two\nThree, four\nFive, six",
        "I paid\n20, ok",
        "Hi\nIt was late,\nwet,\ntorn,\nand cold,\nsadly",
    ]
    rows = [["id", "text", "g"], *([str(n), t, "a"] for n, t in enumerate(letters))]
    rows = [[row[column] for column in columns] for row in rows]
    assert read(write("a.csv", rows)) == rows


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no rows"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.csv", "id,text\n1,a\n2,b\n3,c\n4,slow, dear", "Line 5 has 3 cells"),
        ("a.csv", "text,note\na,\nb,\nslow, dear,", "Line 4 has 3 cells"),
        ("a.csv.gz", "id,text", "no whole gzip"),
        ("a.xlsx", "id,text", "as a workbook"),
        ("a.parquet", "id,text", "no whole Parquet"),
        ("a.jsonl", '{"a": 1}\n[2]', "Line 2"),
        ("a.docx", "text", r"Pass a \.csv"),
    ],
)
def test_bad_files(name, content, message):
    with pytest.raises(ValueError, match=message):
        read(write_text(name, content))


def test_the_column_of_texts(survey):
    table = survey.assign(author=[f"Ann Lee{'x' * n}" for n in range(150)])
    assert columns.obvious_texts(table).name == "body"
    assert columns.find_column(table, " BODY", "--text").name == "body"
    with pytest.raises(ValueError, match=r"--text with one of these: 'body', 'more'\."):
        columns.obvious_texts(table.assign(more=survey["body"].str[:200]))


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        ("01/02/2024", "%d/%m/%Y"),
        ("1706745600", "seconds"),
        ("1706745600000", "milliseconds"),
        ("45323", "excel"),
    ],
)
def test_ambiguous_dates_name_the_option(cell, form):
    column = pd.Series([cell, "", cell], name="day", dtype=object)
    with pytest.raises(ValueError, match=cell) as error:
        as_dates(column, None)
    assert re.search(f"'day', 0: .*--date-format .*{form}", in_options(error.value))
    day = pd.Timestamp("2024-02-01")
    assert as_dates(column, form).tolist() == [day, pd.NaT, day]


def test_groups_are_in_their_natural_order():
    with pytest.warns(UserWarning, match="only by case"):
        groups = columns.as_groups(pd.Series(["YES", "yes", "no", "yes"], dtype=object))
    assert groups.tolist() == ["yes", "yes", "no", "yes"]
    with pytest.warns(UserWarning, match="empty in 1 rows"):
        groups = columns.as_groups(pd.Series(["10", " 9 ", "", "9"], dtype=object))
    assert groups.cat.categories.tolist() == ["9", "10"]
    assert groups.cat.codes.tolist() == [1, 0, -1, 0]
    assert (
        columns.as_sources(pd.Series(["a", "", "a", ""], dtype=object)).nunique() == 3
    )


def test_seeds():
    expected = {
        "Billing": ["invoice", "credit card"],
        "Late": "parcels that arrive late",
    }
    lines = (
        "\ufeff# Ours\nBilling: invoice, credit card\n\nLate: parcels that arrive late"
    )
    for text in (lines, json.dumps(expected)):
        assert read_seeds(Path(write_text("seeds", text))) == expected
    for text, message in [
        ("a,b", "Line 1"),
        ("A: b\nA: c", "twice"),
        ("{", "JSON"),
        ("", "no theme"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_seeds(Path(write_text("seeds", text)))


def test_headers_of_no_row_and_of_several():
    body = [["1", "slow"], ["2", "dear"]]
    assert read(write("a.csv", body), "--header-rows", "0") == [["1", "2"], *body]
    write("a.csv", [["id", "Q1"], ["Id", "Why?"], ['{"ImportId":"a"}'] * 2, *body])
    assert read("a.csv") == read("a.csv", "--header-rows", "3") == [["id", "Q1"], *body]
    with pytest.warns(UserWarning, match="--skip-rows 2"):
        read(write_text("a.csv", "Survey\n\nanswer\nslow"))
    assert read("a.csv", "--text", "answer") == [["answer"], ["slow"]]
    assert read(write_text("a.csv", "sep=;\na,b;c\n1,2;3")) == [
        ["a,b", "c"],
        ["1,2", "3"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        'id\ttext\n1\t"Great\n2\tgood\n3\tbad\n4\tmy 55"',
        'id,text\n1,"Great\n2,my 55"\n3,bad',
        'text,stars\n"Great,5\nmy 55",4\nbad,1',
        'who,text,g\nann,"Great,a\nbob,my 55",b\ncy,bad,a'.replace(",", "\t"),
    ],
)
def test_two_stray_quotation_marks_that_pair_up(text):
    name, n_lines = write_text("a.csv", text), len(text.splitlines())
    with pytest.raises(ValueError, match=r"Line 2 .* --plain-quotes"):
        read(name)
    assert len(read(name, "--plain-quotes")) == n_lines
    assert len(read(name, "--trust-rows")) < n_lines


def test_merged_cells_and_nested_records():
    workbook = openpyxl.load_workbook(
        write("a.xlsx", [["g", "t"], ["x", "a"], ["", "b"]])
    )
    workbook.active.merge_cells("A2:A3")
    workbook.save("a.xlsx")
    assert read("a.xlsx")[1:] == [["x", "a"], ["x", "b"]]
    assert read(write_text("a.jsonl", '{"a": {"b": "c"}}')) == [["a.b"], ["c"]]


def test_labels_are_not_taken_for_the_texts():
    table = pd.DataFrame(
        {"product": ["Black Dot", "Oak Finish"] * 20, "answer": "slow"}
    )
    with pytest.raises(ValueError, match="'product', 'answer'"):
        columns.obvious_texts(table)
    asked = "Thinking of your last visit, what did you {} most?"
    table.columns = [asked.format("like"), asked.format("dislike")]
    assert columns.find_column(table, "dislike", "--text").name == table.columns[1]


@pytest.mark.parametrize("form", ["%d/%m/%y", "%d/%M/%Y", "%d/%m/%d", "DD/MM/YYYY"])
def test_a_wrong_format_of_dates_is_refused(form):
    column = pd.Series(["27/10/2023 09:30"], dtype=object)
    assert as_dates(column, "%d/%m/%Y")[0] == pd.Timestamp("2023-10-27")
    with pytest.raises(ValueError, match="format"):
        as_dates(column, form)


def test_a_sheet_and_a_separator_can_be_named():
    workbook = openpyxl.load_workbook(write("a.xlsx"))
    later = workbook.create_sheet("Later")
    later["A1"], later["A2"] = "text", "slow"
    workbook.save("a.xlsx")
    with pytest.warns(UserWarning, match="--sheet chooses from"):
        assert read("a.xlsx") == ROWS
    assert read("a.xlsx", "--sheet", "Later") == [["text"], ["slow"]]
    assert read(write("a.csv", separator="^"), "--separator", "^") == ROWS


@pytest.mark.parametrize(
    ("labels", "groups"),
    [
        ("North|North.|Ｎｏｒｔｈ|North|South", ["North", "South"]),
        ("1|1.0|1|1.5", ["1", "1.5"]),
        (r"North|NA|\N|NULL|#N/A|None", ["None", "North"]),
        ("YES|NO|NA", ["NO", "YES"]),
        (r"EU|NA|APAC|\N", ["APAC", "EU", "NA"]),
    ],
)
def test_spellings_and_markers_make_no_groups(labels, groups):
    with pytest.warns(UserWarning, match="one group|in no group"):
        found = columns.as_groups(pd.Series(labels.split("|"), dtype=object))
    assert found.cat.categories.tolist() == groups


def test_markers_are_no_author_and_no_text():
    column = pd.Series(["ann", "NA", "NA", r"\N", r"\N", "ann"], dtype=object)
    assert columns.as_sources(column).nunique() == 5
    assert columns.as_texts(column).tolist() == ["ann", "", "", "", "", "ann"]


@pytest.mark.parametrize(
    ("cells", "form"),
    [
        ("24-02-2015 23.35|25-02-2015 01.05.00", None),
        ("24-02-2015 23.35|25-02-2015 01.05", "%d-%m-%Y %H.%M"),
        ("23:35 24.02.15|01:05 25.02.15", "%H:%M %d.%m.%y"),
        ("2015-02-24 23:35|25/02/2015 01:05", None),
        ("2015-02-24 23:35 -0500|2015-02-25 01:05 +0900", None),
        ("2015-02-24 23:35 -0500|2015-02-25 01:05 +0900", "%Y-%m-%d %H:%M %z"),
        ("23:35 -0500 24 Feb 2015|01:05 +0900 25 Feb 2015", "%H:%M %z %d %b %Y"),
    ],
)
def test_times_are_local_with_a_format_or_without(cells, form):
    dates = as_dates(pd.Series(cells.split("|"), dtype=object), form)
    assert dates.tolist() == [
        datetime(2015, 2, 24, 23, 35),
        datetime(2015, 2, 25, 1, 5),
    ]


def test_a_space_after_each_separator():
    text = 'id, text\n1, ok\n2, "slow, dear"'
    assert read(write_text("a.csv", text))[1:] == [["1", "ok"], ["2", "slow, dear"]]
