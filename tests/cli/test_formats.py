"""What is particular to workbooks, Parquet, JSON, SPSS, Stata, PDF and Word."""

import json
import sys
from datetime import datetime
from pathlib import Path

import docx
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from sktopic._cli.arguments import build_parser
from sktopic._cli.reading import read_answers
from tests.cli.tables import ROWS, read, write, write_text

pytestmark = pytest.mark.usefixtures("empty_folder")


def test_errors_and_formulas_without_a_value_are_named():
    write("a.xlsx", [["id", "text"], [1, "#REF!"], [2, '=A2&"x"'], [3, "ok"]])
    with pytest.warns(UserWarning, match="read as empty") as notes:
        assert read("a.xlsx")[1:] == [["1", ""], ["2", ""], ["3", "ok"]]
    assert "B2 (#REF!)" in str(notes[0].message)
    assert "without a value are read as empty: B3." in str(notes[1].message)


def test_a_hidden_sheet_and_a_cover_are_passed_over():
    workbook = openpyxl.load_workbook(write("a.xlsx"))
    workbook.create_sheet("Cover", 0).append(["Exported today"])
    hidden = workbook.create_sheet("Codes", 0)
    hidden["A1"], hidden["B2"], hidden.sheet_state = "code", "label", "hidden"
    workbook.active = 2
    workbook.save("a.xlsx")
    with pytest.warns(UserWarning, match="Only the sheet 'Sheet'"):
        assert read("a.xlsx") == ROWS


def test_parquet_keeps_periods_partitions_and_ids():
    table = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2024-01", "2024-02"], freq="M"),
            "id": [b"\xff\x01", b"ab"],
            "text": ["café".encode(), None],
            "n": pd.array([2**60 + 1, None], "Int64"),
            "tags": [["é"], []],
            "zip": ["007", "010"],
        }
    )
    table.to_parquet("a.parquet", partition_cols=["zip"])
    assert read("a.parquet")[1:] == [
        ["2024-01", "ff01", "café", str(2**60 + 1), '["é"]', "007"],
        ["2024-02", "6162", "", "", "[]", "010"],
    ]
    table.set_index("zip")[["n"]].to_parquet("b.parquet")
    assert read("b.parquet")[::2] == [["zip", "n"], ["010", ""]]


def test_a_json_list():
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    assert read(write_text("a.json", json.dumps(records, indent=1))) == ROWS


@pytest.mark.parametrize("name", ["a.sav", "a.dta"])
def test_codes_become_their_labels(name):
    table = pd.DataFrame(
        {
            "region": [1, 2, 7],
            "age": [30, None, 41.5],
            "day": [datetime(2024, 1, 31)] * 3,
            "q1": ["café", "", "slow"],
        }
    )
    labels = {"region": {1: "North", 2: "South"}}
    if name == "a.dta":
        table.to_stata(
            name,
            write_index=False,
            version=118,
            value_labels=labels,
            variable_labels={"q1": "Why?"},
        )
    else:
        pyreadstat.write_sav(
            table, name, column_labels={"q1": "Why?"}, variable_value_labels=labels
        )
    assert read(name)[1:] == [
        ["North", "30", "2024-01-31", "café"],
        ["South", "", "2024-01-31", ""],
        ["7", "41.5", "2024-01-31", "slow"],
    ]
    options = build_parser().parse_args(["fit", name])
    assert read_answers(options, [["why?"]]).questions == [["q1"]]
    with pytest.raises(ValueError, match=f"Cannot read {name}"):
        read(write_text(name, "id,text"))


def write_pdf(name, *pages):
    """Write a page for each text, and a picture for None."""
    with PdfPages(name) as pdf:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text) if text else figure.figimage([[0, 1]])
            pdf.savefig(figure)


def test_pdf_and_word_files():
    Path("in").mkdir()
    write_pdf("in/a.PDF", "It came late", "and wet")
    document = docx.Document()
    paragraph = document.add_paragraph("The café ")
    for change, words in [("w:del", "is "), ("w:ins", "was shut")]:
        tracked = docx.oxml.OxmlElement(change)
        tracked.append(paragraph.add_run(words).element)
        paragraph._p.append(tracked)
    document.add_table(1, 2).cell(0, 1).text = "in a table"
    document.save("in/b.docx")
    assert read("in")[1:] == [
        ["a.PDF", ".", "It came late\n\nand wet"],
        ["b.docx", ".", "The café was shut\n\nin a table"],
    ]


def test_scans_and_broken_files_are_named():
    Path("in").mkdir()
    write_pdf("in/scan.pdf", None)
    with pytest.raises(ValueError, match=r"as in a scan: scan\.pdf"):
        read("in")
    write_pdf("in/half.pdf", "It came late", None)
    for name in ("x.docx", "y.pdf"):
        write_text(f"in/{name}", "broken")
    with pytest.warns(UserWarning, match="scan|Left out") as notes:
        assert [row[2] for row in read("in")[1:]] == ["It came late", ""]
    names = ["half.pdf", "scan.pdf", "x.docx", "y.pdf"]
    assert all(n in str(note.message) for n, note in zip(names, notes, strict=True))


def test_a_missing_extra_names_its_command(monkeypatch):
    for name in ("pypdfium2", "pyreadstat"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match=r"pip install 'sktopic\[spss\]'"):
        read(write_text("a.sav", ""))
    Path("in").mkdir()
    write_text("in/a.pdf", "")
    with pytest.raises(ValueError, match=r"pip install 'sktopic\[documents\]'"):
        read("in")
    write_text("in/b.txt", "slow")
    with pytest.warns(UserWarning, match=r"a\.pdf.*sktopic\[documents\]"):
        assert len(read("in")) == 2
