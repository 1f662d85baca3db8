"""Point out the edits of a workbook that have no effect."""

import re
from contextlib import suppress

from xlsxwriter.utility import xl_col_to_name

from sktopic._cli.answers import Answers
from sktopic._cli.book import layout
from sktopic._cli.book.layout import CHECK, DOCUMENTS, REVIEW, CodeColumns
from sktopic._cli.book.reading import Book, Row, Rows
from sktopic._cli.book.writing import is_too_long
from sktopic._cli.files.cells import listed, one_line
from sktopic._cli.findings import OTHER
from sktopic._cli.folder.codebook import Codebook
from sktopic._cli.messages import tell

#: Control codes and what looks like their escapes, which spreadsheets may rewrite.
_UNSTABLE = re.compile(r"_?x[0-9A-Fa-f]{4}|[\0-\x20_\ufffe\uffff]")


def point_out_lost_sheets(book: Book) -> None:
    """Say which sheets of documents are gone."""
    for name in (REVIEW, CHECK, DOCUMENTS):
        if name not in book.sheets and any(key[0] == name for key in book.stamp):
            tell(f"Note: The sheet {name} is gone or renamed, so it is not read.")


def point_out_hidden_codes(earlier: Codebook, codebook: Codebook) -> None:
    """Say if new corrections or checks name a theme that is not counted."""
    pairs = (
        (earlier.corrections, codebook.corrections),
        (earlier.checks, codebook.checks),
    )
    given = [own for old, new in pairs for n, own in new.items() if own != old.get(n)]
    themes = {codebook.themes[number] for own in given for number in own}
    if names := sorted(repr(theme.name) for theme in themes if theme.hide):
        tell(
            f"Note: Rows were given {listed(names, 3)}, which is hidden or only "
            f"proposed. Until hide is emptied, a row with no other theme is {OTHER}."
        )


def point_out_overwriting(book: Book, columns: CodeColumns, rows: Rows) -> None:
    """Say if the model's themes were typed over, in place of a correction."""
    if not (heading := columns.shown):
        return
    first = book.first(columns.sheet, layout.SHOWN, heading).split()
    rows = ((n, row) for n, row in rows if heading in row.columns)
    now = layout.fingerprint((n, r.text(heading)) for n, r in rows if n is not None)
    if first and now[0] == first[0] and now[1] != first[1]:
        tell(
            f"Note: On {columns.sheet}, cells of {heading!r} were changed, but "
            f"only {columns.code!r} is taken in."
        )


def point_out_changed_input(answers: Answers, rows: Rows) -> None:
    """Say if texts or other cells of the input were typed over, or sorted apart."""
    headings, table = list(map(one_line, answers.table)), answers.table.to_numpy()
    # Of several columns with one heading, only the last can be read.
    columns = {h: n for n, h in enumerate(headings) if headings.count(h) == 1}
    texts, places = answers.texts.to_numpy(), list[str]()
    for position, row in rows:
        if position is None:
            continue
        cells = {"text": texts[position]}
        if row.sheet == DOCUMENTS:
            line = table[position // len(answers.questions)]
            cells = {heading: line[n] for heading, n in columns.items()}
        places += [row.cell(h).place for h in cells if _differs(row, h, cells[h])]
    if places:
        tell(
            f"Note: The input differs from {listed(places, 3)}, and such edits are not "
            "taken in. Make them in the input. A code goes by its row's number."
        )


def _differs(row: Row, heading: str, text: str) -> bool:
    if heading not in row.columns or (cell := row.values[row.columns[heading]]) == text:
        return False
    if type(cell) in (int, float):
        with suppress(ValueError):
            return bool(cell != float(text))
    now, then = (_UNSTABLE.sub("", own) for own in (row.text(heading), one_line(text)))
    return now != then and not is_too_long(text)


def point_out_lost_headings(rows: Rows) -> None:
    """Say if a column was filled that has no heading of its own to be kept under."""
    lost, unnamed = set[int](), None
    for _, row in rows:
        if unnamed is None:
            unnamed = {*range(len(row.values))} - {*row.columns.values()}
        lost |= {column for column in unnamed if row.values[column] != ""}
    if lost:
        tell(
            f"Note: On {row.sheet}, a column without a heading of its own is not taken "
            f"in: {listed(map(xl_col_to_name, sorted(lost)), 5)}."
        )
