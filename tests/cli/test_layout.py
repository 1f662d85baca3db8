"""What stands above and below a table is skipped and named, and no answer is."""

import json

import openpyxl
import pytest

from sktopic._cli.arguments import build_parser
from sktopic._cli.reading import read_answers
from tests.cli.tables import read, write, write_text

pytestmark = pytest.mark.usefixtures("empty_folder")

WORDS = [
    "slow",
    "dear",
    "wet",
    "late",
    "torn",
    "cold",
    "rude",
    "loud",
    "dull",
    "weak",
    "stiff",
    "thin",
]
HEADER = ["id", "region", "stars", "comment"]
BODY = [
    [str(n + 1), ["North", "South"][n % 2], str(n % 5 + 1), f"It was {word}, sadly"]
    for n, word in enumerate(WORDS)
]
QUESTIONS = ["Response ID", "Where do you live?", "Your rating", "Tell us more."]
IDS = [json.dumps({"ImportId": name}) for name in HEADER]
FILES = pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])


def texts(name, *options):
    options = build_parser().parse_args(["fit", name, *options])
    return read_answers(options).texts.tolist()


def merged(rows, *ranges):
    workbook = openpyxl.load_workbook(write("a.xlsx", rows))
    for cells in ranges:
        workbook.active.merge_cells(cells)
    workbook.save("a.xlsx")
    return "a.xlsx"


@FILES
@pytest.mark.parametrize(
    ("above", "within", "below", "said"),
    [
        ([[], ["Survey, 2024"], []], [], [], "the title (row 2: 'Survey, 2024')"),
        ([["Exported", "2024-01-31"], ["Rows", "12"], []], [], [], "row 1 and 1 more"),
        ([["Person", "", "Answers", ""]], [], [], "the title (row 1: 'Person')"),
        ([], [QUESTIONS], [], "more of the header (row 2: 'Response ID')"),
        ([], [QUESTIONS, IDS], [], "more of the header (row 2 and 1 more"),
        ([], [["", "Response", "", "Open-Ended Response"]], [], "more of the header"),
        ([], [["", "", "(stars)", ""]], [], "more of the header"),
        ([], [], [["Total", "", "33", ""]], "totals or notes (row 14: 'Total')"),
        ([], [], [["", "Total", "", "12"]], "totals"),
        ([], [], [["", "", "33", ""]], "totals"),
        ([], [], [[], ["Grand total:", "", "33"], ["Average", "", "2.75"]], "1 more"),
        ([], [], [[], ["Source: our survey"]], "notes (row 15: 'Source: our survey')"),
        ([["Survey"]], [QUESTIONS], [["Total"]], "'Response ID'); totals"),
    ],
)
def test_it_gives_the_clean_table(name, above, within, below, said, capsys):
    write(name, [*above, HEADER, *within, *BODY, *below])
    assert read(name) == [HEADER, *BODY]
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert ("Read as UTF-8" in line) == (name == "a.csv")


@FILES
def test_empty_rows_and_a_repeated_header(name, capsys):
    write(name, [HEADER, *BODY[:3], [""] * 4, *BODY[3:6], HEADER, *BODY[6:]])
    assert read(name) == [HEADER, *BODY]
    assert (
        "the header again (row 9: 'id'); empty rows (row 5)" in capsys.readouterr().err
    )


@pytest.mark.parametrize("place", [0, 12])
@pytest.mark.parametrize("columns", [[0, 1, 2, 3], [0, 3], [3, 2], [1, 3], [3]])
@pytest.mark.parametrize(
    "row",
    [
        ["13", "North", "3", "Average"],
        ["13", "South", "2", "Total"],
        ["", "", "", "Why is it so slow?"],
        ["13", "Overseas", "n/a", "Why is it so slow?"],
        ["13", "", "", "Total waste of 20 dollars"],
    ],
)
def test_an_odd_answer_stays(place, columns, row):
    rows = [HEADER, *BODY[:place], row, *BODY[place:]]
    rows = [[cells[n] for n in columns] for cells in rows]
    assert read(write("a.csv", rows)) == rows


def test_options_overrule_what_is_found():
    rows = [HEADER, QUESTIONS, *BODY, ["Total", "", "33", ""]]
    assert read(write("a.csv", rows), "--header-rows", "1", "--trust-rows") == rows


def test_a_doubtful_row_stays_with_a_note():
    rows = [["age", "text"], ["secret", "fine"], *([r[0], r[3]] for r in BODY)]
    with pytest.warns(UserWarning, match="Row 2, 'secret', is read as a document"):
        assert read(write("a.csv", rows)) == rows


def test_a_remark_beside_an_answer_makes_no_header():
    rows = [["answer", ""], *([word, ""] for word in WORDS)]
    rows[6][1] = "call back"
    assert read(write("a.xlsx", rows)) == rows


def test_one_column_of_prose_has_no_title():
    lines = ["answer", *(row[3] for row in BODY)]
    assert read(write_text("a.csv", "\n".join(lines))) == [[x] for x in lines]


@FILES
@pytest.mark.parametrize("options", [[], ["--header-rows", "2"]])
def test_any_row_of_the_header_can_name_a_column(name, options):
    top = [
        ["id", "region", "Food", "", "Staff", ""],
        ["", "Response", "Good", "Bad", "Good", "Bad"],
    ]
    body = [[n, region, *(f"{k} {t}" for k in "abcd")] for n, region, _, t in BODY]
    write(name, top + body)
    names = ["id", "region", "Food", "Food - Bad", "Staff", "Staff - Bad"]
    assert read(name, *options) == [names, *body]
    assert texts(name, "--text", "Staff - Good", *options)[0] == body[0][4]
    write(name, [HEADER, QUESTIONS, *BODY])
    assert texts(name, "--text", "tell us more.", *options)[0] == BODY[0][3]


def test_a_merged_text_is_one_document():
    rows = [
        ["g", "part", "text"],
        ["x", "1", "slow"],
        ["", "2", ""],
        ["y", "3", "dear"],
    ]
    assert texts(merged(rows, "C2:C3"), "--text", "text") == ["slow", "", "dear"]
    assert texts(merged(rows, "A2:B3", "C2:C3"), "--text", "text") == ["slow", "dear"]
    rows[2][2] = "late"
    assert read(merged(rows, "A2:B3"))[2] == ["x", "x", "late"]


def test_merged_titles_and_headers():
    rows = [["Survey"], [], HEADER, [], *BODY]
    name = merged(rows, "A1:D2", "A3:A4", "B3:B4", "C3:C4", "D3:D4")
    assert read(name) == [HEADER, *BODY]
    rows = [["id", "region", "Answers", ""], ["", "", "stars", "comment"], *BODY]
    name = merged(rows, "A1:A2", "B1:B2", "C1:D1")
    assert read(name)[1:] == BODY
    assert texts(name, "--text", "comment") == [row[3] for row in BODY]
