"""Take a workbook's edits into the codebook, all of them or none."""

import copy
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from sktopic._cli.answers import Answers
from sktopic._cli.book import layout, unread
from sktopic._cli.book.layout import CHECK, DOCUMENTS, REVIEW, THEMES, CodeColumns
from sktopic._cli.book.reading import Book, Cell, Row, Rows
from sktopic._cli.book.themes import ThemeEdits
from sktopic._cli.files.cells import as_text, one_line
from sktopic._cli.findings import OTHER, name_key
from sktopic._cli.folder.codebook import Codebook, Codes
from sktopic._cli.folder.data import Data
from sktopic._cli.messages import tell

_MOST_PROBLEMS = 20


def take_in(path: Path, earlier: Codebook, data: Data) -> Codebook:
    """Return the codebook with the cells that were changed since they were written."""
    book = Book.read(path, [THEMES, REVIEW, CHECK, DOCUMENTS], data.identity)
    if (revision := book.stamp.get(layout.REVISION_KEY)) not in (
        None,
        *earlier.history,
    ):
        raise ValueError(
            f"{path} comes from an update of another copy of this folder, whose edits "
            "this one lacks. Use that whole copy. Or move the workbook away, run "
            "update for a new one, and paste the edits into it."
        )
    codebook, problems = copy.deepcopy(earlier), list[str]()
    themes = ThemeEdits(book, codebook, problems)
    edits = _CodeEdits(book, data.answers, codebook, themes, problems)
    all_columns = layout.code_columns(data.answers)
    edits.change(codebook.corrections, [c for c in all_columns if c.sheet != CHECK])
    checks = [columns for columns in all_columns if columns.sheet == CHECK]
    edits.change(codebook.checks, checks, allowed={*data.sample.tolist()})
    if problems:
        more = len(problems) - _MOST_PROBLEMS
        lines = problems[:_MOST_PROBLEMS] + [f"And {more:,} more."] * (more > 0)
        raise ValueError(
            f"Nothing is taken in, and your edits stay in {path}. Correct this there, "
            "and run update:\n  " + "\n  ".join(lines)
        )

    if is_old := revision not in (None, earlier.revision):
        tell(
            f"Note: {path} was written before the last update. It brings its own "
            "edits, and undoes none that were taken in: do that in the new workbook."
        )
    unread.point_out_lost_sheets(book)
    unread.point_out_hidden_codes(earlier, codebook)
    for columns in all_columns:
        unread.point_out_overwriting(book, columns, edits.rows(columns))
    theme_rows = [*themes.rows.items(), *([(-1, themes.other)] if themes.other else [])]
    rows: dict[str, Rows] = {THEMES: list(theme_rows)}
    for columns in all_columns[:3]:
        rows[columns.sheet] = list(edits.rows(columns))
        unread.point_out_changed_input(data.answers, rows[columns.sheet])
    for sheet, own in rows.items():
        unread.point_out_lost_headings(own)
        _take_notes(book, codebook, sheet, own, is_old=is_old)
    codebook.is_edited |= codebook != earlier
    return codebook


class _CodeEdits:
    """Reads the themes that people have given to documents."""

    def __init__(
        self,
        book: Book,
        answers: Answers,
        codebook: Codebook,
        themes: ThemeEdits,
        problems: list[str],
    ) -> None:
        self._book, self._answers, self._problems = book, answers, problems
        self._numbers, self._shown_numbers = themes.numbers, themes.shown_numbers
        self._themes = codebook.themes
        self._questions = {one_line(q): n for n, q in enumerate(answers.positions)}

    def change(
        self, codes: Codes, places: list[CodeColumns], allowed: set[int] | None = None
    ) -> None:
        """Set or remove the codes whose cells differ from what they were."""
        given: dict[int, tuple[set[str], Cell]] = {}
        for columns in places:
            for position, row in self.rows(columns):
                cell = row.cell(columns.code)
                if cell.text == self._book.first(columns.sheet, position, columns.code):
                    continue
                if position is None or not (allowed is None or position in allowed):
                    self._problems.append(
                        f"{cell.place} belongs to no document of that sheet. Restore "
                        f"{row.cell(columns.row).place}, or empty the cell."
                    )
                elif not cell.text:
                    if position not in given:
                        codes.pop(position, None)
                elif (own := self._read(cell, row, columns)) is not None:
                    codes[position], names = own, {self._themes[n].name for n in own}
                    first, other = given.setdefault(position, (names, cell))
                    if first != names:
                        self._problems.append(
                            f"{other.place} and {cell.place} give one document "
                            "different themes. Empty one of them."
                        )

    def rows(self, columns: CodeColumns) -> Iterator[tuple[int | None, Row]]:
        """Yield each row of a sheet, with its document's position if it has one."""
        question, needed = columns.question, [columns.row, columns.code]
        needed += [question] if isinstance(question, str) else []
        for row in self._book.rows(columns.sheet, needed):
            text = row.text(columns.row)
            line = int(text) - layout.FIRST_ROW if text.isdecimal() else -1
            own = (
                self._questions.get(row.text(question))
                if isinstance(question, str)
                else question
            )
            if own is None or not 0 <= line < len(self._answers.table):
                yield None, row
            else:
                yield line * len(self._answers.questions) + own, row

    def _read(self, cell: Cell, row: Row, columns: CodeColumns) -> list[int] | None:
        """Return the numbers of a cell's themes, or None if one is unknown."""
        text, known = cell.text, self._numbers
        if columns.shown and name_key(text) == layout.CONFIRMED not in known:
            text, known = row.text(columns.shown) or OTHER, known | self._shown_numbers
        numbers = []
        for name in filter(
            None, map(str.strip, text.replace("\uff5c", "|").split("|"))
        ):
            # documents.csv puts an apostrophe before a name that looks like a formula.
            key = name_key(name if name_key(name) in known else name.removeprefix("'"))
            if key in known:
                numbers.append(known[key])
            elif key != name_key(OTHER):
                self._problems.append(
                    f"{cell.place}: {name!r} is no theme. The nearest is "
                    f"{self._nearest(key)!r}. Put a bar between several, and add a new "
                    f"one on {THEMES}."
                )
                return None
        return list(dict.fromkeys(numbers))

    def _nearest(self, key: str) -> str:
        names = {name_key(t.name): t.name for t in self._themes}
        names[name_key(OTHER)] = OTHER
        # Too many problems to show are not worth the search.
        if len(self._problems) >= _MOST_PROBLEMS:
            return ""
        return names[get_close_matches(key, names, n=1, cutoff=0)[0]]


def _take_notes(
    book: Book, codebook: Codebook, sheet: str, rows: Rows, *, is_old: bool
) -> None:
    """Keep the columns that were added to a sheet, to write them again."""
    earlier, notes = codebook.notes.get(sheet, {}), None
    for key, row in rows:
        if notes is None:
            added = [
                heading for heading in row.columns if book.is_added(sheet, heading)
            ]
            # A column is removed by deleting it, and not by a copy that never had it.
            unseen = [h for h in earlier if not book.first(sheet, layout.NOTE, h)]
            notes = {h: dict(earlier.get(h, {})) for h in [*added, *unseen]}
            # Likewise a cell, whose remark may have come from a colleague's copy.
            seen = [
                h for h in added if not is_old and book.first(sheet, layout.NOTE, h)
            ]
        if not added:
            break
        for heading in added if key is not None else ():
            value = row.values[row.columns[heading]]
            if value != "":
                is_number = type(value) in (int, float)
                notes[heading][str(key)] = value if is_number else as_text(value)
            elif heading in seen:
                notes[heading].pop(str(key), None)
    if notes is not None:
        codebook.notes[sheet] = {h: dict(sorted(notes[h].items())) for h in notes}
        codebook.notes = {name: own for name, own in codebook.notes.items() if own}
