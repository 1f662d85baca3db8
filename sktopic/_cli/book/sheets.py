"""What the workbook says: the themes, the documents, and what to do with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from sktopic._cli import results
from sktopic._cli.book import layout, writing
from sktopic._cli.book.comparisons import comparison_sheets
from sktopic._cli.book.instructions import instructions
from sktopic._cli.book.layout import DOCUMENTS, REVIEW, THEMES, CodeColumns
from sktopic._cli.book.writing import DECIMAL, SHARE, THEME_NAMES, Sheet
from sktopic._cli.coding import documents_of, proposed_names
from sktopic._cli.files.cells import one_line
from sktopic._cli.findings import BAR, OTHER, kinds_of_answers
from sktopic._cli.folder.codebook import HIDDEN, PROPOSED, SHOWN, Codes
from sktopic._cli.outputs import sizes_of_topics
from sktopic._cli.run import Run
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._views.coding import choose_documents
from sktopic.inspection._views.examples import representatives
from sktopic.inspection._views.tables import mentioned_names

_N_REVIEWED, _N_EXAMPLES, _EXAMPLE_LENGTH = 300, 3, 240
#: What a spreadsheet shows as it was written, unlike 007 or an account's number.
_NUMBER = re.compile(r"-?(?:[1-9]\d{0,9}|0(?=\.))(?:\.\d{0,4}[1-9])?|0|", re.ASCII)


def write_workbook(run: Run, folder: Path) -> None:
    """Write the workbook, with all earlier edits in their cells."""
    book = _Book(run)
    sheets = [book.themes(), *book.samples(), book.documents()]
    paragraphs = instructions(run, sheets)
    sheets += [*comparison_sheets(run), book.stamp()]
    writing.write_workbook(folder / results.WORKBOOK, paragraphs, sheets)


class _Book:
    """Makes the sheets that people edit, and notes what their cells hold."""

    def __init__(self, run: Run) -> None:
        self._run, self._analysis, self._codebook = run, run.analysis, run.codebook
        self._stamp = {
            layout.VERSION_KEY: str(layout.VERSION),
            layout.IDENTITY_KEY: run.data.identity,
            layout.REVISION_KEY: run.codebook.revision,
        } | layout.stamp_themes(run.codebook)
        self._names = [theme.name for theme in run.codebook.themes]
        visible = pd.Series(self._names)[run.analysis.topics.numbers]
        names = mentioned_names(run.analysis, visible)
        self._kinds = kinds_of_answers(run.analysis, run.answers)
        self._shown = names.mask(self._kinds == OTHER, OTHER).fillna("").to_numpy()
        self._columns = layout.code_columns(run.answers)

    def themes(self) -> Sheet:
        """Return a row for each theme: the proposed, the rest by size, the hidden."""
        run, groups = self._run, self._codebook.groups
        numbers = pd.Index(list(groups), name="topic")
        table = pd.DataFrame([asdict(run.codebook.themes[n]) for n in groups], numbers)
        table.loc[-1] = {"name": OTHER, "parent": "", "hide": SHOWN}
        sizes = sizes_of_topics(run).filter(regex=r"(?<!n_answers)$")
        table = table.join(sizes)
        for number, rows in run.proposals.items():
            table.loc[number, "n_mentions"] = len(rows)
        table["words"] = run.topics["words"]
        for number in run.codebook.numbers_with(HIDDEN, PROPOSED):
            table.loc[number, "words"] = ", ".join(run.words_of(number))
        table = table.join(self._examples())
        if self._codebook.merged:
            merged = {g[0]: " + ".join(map(str, g)) for g in self._codebook.merged}
            table["merged"] = pd.Series(merged)

        ranks = table["hide"].map({PROPOSED: 0, SHOWN: 1, HIDDEN: 3})
        ranks[-1] = 2
        table = table.iloc[np.lexsort((-table["mention_share"].fillna(0), ranks))]
        table.insert(0, "topic", table.index.astype(object).where(table.index >= 0))
        formats = {c: SHARE for c in sizes if not c.endswith("n_mentions")}
        formats |= dict.fromkeys(sizes.filter(regex="(precision|recall)$"), DECIMAL)
        editable = {"name": [], "parent": [], "hide": [HIDDEN]}
        return self._noted(
            Sheet(THEMES, table, editable, formats, n_frozen=2, n_lines=4)
        )

    def _examples(self) -> pd.DataFrame:
        analysis, parts = self._analysis, self._analysis.parts
        typical = representatives(parts, _N_EXAMPLES, "typical")
        found = dict(zip(analysis.topics.numbers, typical, strict=True))
        found[-1] = np.flatnonzero(~(parts.marks.any(axis=1) | parts.is_blank))
        texts = {n: [(parts.texts or [])[row] for row in found[n]] for n in found}
        for number in self._codebook.numbers_with(HIDDEN, PROPOSED):
            rows = documents_of(analysis, self._codebook, number)
            texts[number] = self._run.answers.texts.iloc[rows].tolist()
        examples = [
            [
                shorten(text, _EXAMPLE_LENGTH)
                for text in [*dict.fromkeys(own)][:_N_EXAMPLES]
            ]
            for own in texts.values()
        ]
        table = pd.DataFrame(examples, list(texts)).reindex(columns=range(_N_EXAMPLES))
        return table.rename(columns=lambda n: f"example {n + 1}")

    def samples(self) -> Iterator[Sheet]:
        """Yield the documents to review, the corrected last, and those to check."""
        (review, check), codebook = self._columns[:2], self._codebook
        sample, corrected = self._run.data.sample.tolist(), sorted(codebook.corrections)
        chosen = choose_documents(
            self._analysis, _N_REVIEWED, coded=corrected, excluded=sample
        )
        noted = [int(n) for own in codebook.notes.get(REVIEW, {}).values() for n in own]
        rows = dict.fromkeys([*chosen.tolist(), *corrected, *noted])
        in_check = {*sample}
        rows_to_review = [row for row in rows if row not in in_check]
        yield self._sample(review, rows_to_review, codebook.corrections)
        if sample:
            yield self._sample(check, sample, codebook.checks)

    def _sample(self, columns: CodeColumns, rows: list[int], codes: Codes) -> Sheet:
        answers = self._run.answers
        lines, questions = np.divmod(np.array(rows, np.intp), len(answers.questions))
        table = pd.DataFrame({columns.row: lines + layout.FIRST_ROW}, rows)
        if answers.are_stacked:
            table[columns.question] = np.array([*answers.positions])[questions]
        table["text"] = answers.texts.to_numpy()[rows]
        table = table.assign(**self._codes(columns, rows, codes))
        return self._noted(Sheet(columns.sheet, table, {columns.code: THEME_NAMES}))

    def _codes(
        self, columns: CodeColumns, rows: Sequence[int], codes: Codes
    ) -> dict[str, Sequence[str]]:
        """Return the cells of the model's themes, if shown, and of people's."""
        cells = {
            row: BAR.join(dict.fromkeys(self._names[n] for n in codes[row])) or OTHER
            for row in rows
            if row in codes
        }
        self._stamp |= {(columns.sheet, str(n), columns.code): cells[n] for n in cells}
        shown = {}
        if heading := columns.shown:
            shown[heading] = self._shown[rows]
            found = layout.fingerprint(zip(rows, shown[heading], strict=True))
            self._stamp[columns.sheet, layout.SHOWN, heading] = " ".join(found)
        return shown | {columns.code: [cells.get(row, "") for row in rows]}

    def documents(self) -> Sheet:
        """Return every row: its texts, their themes, and then its other columns."""
        answers, all_columns = self._run.answers, self._columns[2:]
        table = answers.table.iloc[: writing.MOST_ROWS].reset_index(drop=True)
        headings, n_questions = table.columns, len(answers.questions)
        proposed = proposed_names(self._analysis, self._codebook)
        parts = [pd.Series(table.index + layout.FIRST_ROW, name=all_columns[0].row)]
        for number, label in enumerate(answers.positions):
            rows = (n_questions * table.index + number).tolist()
            ours = self._codes(all_columns[number], rows, self._codebook.corrections)
            ours[answers.heading("counted_as", label)] = self._kinds[rows].tolist()
            if self._run.proposals:
                ours[answers.heading("proposed", label)] = proposed[rows].tolist()
            texts = table.loc[:, headings.isin(answers.questions[number])]
            parts += [texts, pd.DataFrame(ours)]
        others = table.loc[:, ~headings.isin([*chain(*answers.questions)])]
        parts += [_as_numbers(column) for _, column in others.items()]
        table = pd.concat(parts, axis=1).set_axis(n_questions * table.index)
        editable = {columns.code: THEME_NAMES for columns in all_columns}
        return self._noted(Sheet(DOCUMENTS, table, editable, n_lines=6))

    def _noted(self, sheet: Sheet) -> Sheet:
        """Add the columns that people have added. The table's index has their keys."""
        name, table = sheet.name, sheet.table
        self._stamp |= {(name, layout.HEADING, one_line(h)): "" for h in table}
        notes = {}
        for heading, cells in self._codebook.notes.get(name, {}).items():
            # A column of ours may have come since, as those of the checks do.
            while (name, layout.HEADING, heading) in self._stamp:
                heading += " (yours)"
            self._stamp[name, layout.NOTE, heading] = "yes"
            notes[heading] = [cells.get(str(key), "") for key in table.index]
        table = pd.concat(
            [table, pd.DataFrame(notes, table.index, dtype=object)], axis=1
        )
        return replace(sheet, table=table, notes=list(notes))

    def stamp(self) -> Sheet:
        """Return the hidden sheet, once the others are made."""
        rows = [(*key, value) for key, value in self._stamp.items()]
        table = pd.DataFrame(rows, columns=layout.STAMP_COLUMNS)
        return Sheet(layout.STAMP, table, is_hidden=True)


def _as_numbers(column: pd.Series) -> pd.Series:
    """Return numbers, which sort and add up, if no cell is changed by that."""
    if not all(map(_NUMBER.fullmatch, column)):
        return column
    return pd.to_numeric(column.mask(column == ""))
