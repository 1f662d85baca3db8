"""The names of the workbook's sheets and columns, which later releases must read."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from zlib import crc32

from sktopic._cli.answers import Answers
from sktopic._cli.files.cells import one_line
from sktopic._cli.folder.codebook import Codebook

VERSION = 1

START, THEMES, REVIEW, CHECK = "Start", "Themes", "Review", "Check"
DOCUMENTS = "Documents"
#: A hidden sheet. It says what each editable cell held when the workbook was written,
#: so that an old copy, or a colleague's, brings its own edits and undoes no others.
STAMP = "sktopic"
STAMP_COLUMNS = ["sheet", "key", "column", "value"]
#: Texts by sheet, key of the row, and heading. Empty cells are left out.
Stamp = dict[tuple[str, str, str], str]
#: The stamp's keys for a heading of ours, for a person's, and for the whole workbook.
HEADING, NOTE = "heading", "note"
VERSION_KEY, IDENTITY_KEY = ("", "", "version"), ("", "", "identity")
REVISION_KEY = "", "", "revision"
#: Its key for the ``fingerprint`` of a column of the model's themes.
SHOWN = "shown"

#: The ``row`` of the first document, which is its row in documents.csv and the report.
FIRST_ROW = 2
#: As a correction, this confirms the themes that are shown.
CONFIRMED = "ok"


@dataclass(frozen=True)
class CodeColumns:
    """The headings of a column of people's codes, and of those that it needs."""

    sheet: str
    row: str
    code: str
    #: Of the themes that the model gave.
    shown: str | None
    #: The number of the question, or the heading of the column that names it.
    question: int | str


def code_columns(answers: Answers) -> list[CodeColumns]:
    """Return all the columns in which people give documents their themes."""
    question: int | str = "question" if answers.are_stacked else 0
    return [
        CodeColumns(REVIEW, "row", "correction", "topics", question),
        CodeColumns(CHECK, "row", "code", None, question),
        *(
            CodeColumns(
                DOCUMENTS,
                answers.heading("row"),
                one_line(answers.heading("correction", label)),
                one_line(answers.heading("topics", label)),
                number,
            )
            for number, label in enumerate(answers.positions)
        ),
    ]


def fingerprint(cells: Iterable[tuple[int | None, str]]) -> tuple[str, str]:
    """Return the number of cells, and a checksum that ignores their order."""
    sums = [crc32(f"{row}:{one_line(text)}".encode()) for row, text in cells]
    return str(len(sums)), str(sum(sums) % 2**32)


def stamp_themes(codebook: Codebook) -> Stamp:
    """Return the editable cells of each theme, also of those that share a row."""
    return {
        (THEMES, str(number), heading): one_line(text)
        for number, theme in enumerate(codebook.themes)
        for heading, text in asdict(theme).items()
        if text
    }
