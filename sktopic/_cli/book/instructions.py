"""The workbook's first sheet: what to do, and what the workbook cannot do."""

from sktopic._cli import results
from sktopic._cli.book import writing
from sktopic._cli.book.layout import CHECK, CONFIRMED, DOCUMENTS, REVIEW, THEMES
from sktopic._cli.book.writing import (
    LONGEST_CELL,
    MOST_COLUMNS,
    Sheet,
    is_too_long,
)
from sktopic._cli.findings import OTHER
from sktopic._cli.models import can_learn
from sktopic._cli.run import Run

_WHAT_TO_DO = (
    f"Edit the yellow columns. On {THEMES}, change a name or a parent, give two themes "
    "one name to merge them, type yes under hide, or add a row with the name of a new "
    f"theme. On {REVIEW} or {DOCUMENTS}, pick the right theme under correction, or "
    f"type several with a bar (|) between, {OTHER} for none, or {CONFIRMED} if the "
    "themes shown are right. {check}Then save, close, and run sktopic update with "
    "this folder's name, which takes your edits in and writes everything again. You "
    "may sort, filter and add columns."
)
_CHECK = (
    f"When the themes are settled, fill in code on {CHECK} likewise, from the top down "
    "and without looking the rows up, to learn how far the counts are off. "
)


def instructions(run: Run, sheets: list[Sheet]) -> list[str]:
    """Return a title, one paragraph on what to do, and any notes."""
    analysis, table, settings = run.analysis, run.answers.table, run.data.settings
    width = next(sheet.table.shape[1] for sheet in sheets if sheet.name == DOCUMENTS)
    rest = f"The rest is in {results.DOCUMENTS}, beside this file."
    notes = {
        "The themes marked proposed seem to be new, and are not counted yet. Empty "
        "that cell to accept one, or give it the name of the theme that it belongs "
        "to.": run.proposals,
        "Corrections count, but this model does not learn from them, and takes no new "
        "themes. Only ContrastTM does.": not can_learn(analysis.topics.estimator),
        "The documents are long, so sizes count passages. A correction gives a whole "
        f"document its themes, and there is no sheet {CHECK}.": analysis.cut,
        f"Excel holds only the first {writing.MOST_ROWS:,} of the {len(table):,} rows. "
        f"{rest}": len(table) > writing.MOST_ROWS,
        f"Excel holds only {MOST_COLUMNS:,} columns. {rest}": width > MOST_COLUMNS,
        f"Excel holds only {LONGEST_CELL:,} characters in a cell. {rest}": any(
            map(is_too_long, table.to_numpy().flat)
        ),
        "This workbook holds your texts and columns unmasked. To share the results, "
        f"send {results.REPORT}.": True,
    }
    return [
        settings.title or f"Topics in {settings.label}",
        _WHAT_TO_DO.format(check=_CHECK * bool(len(run.data.sample))),
        *(note for note, applies in notes.items() if applies),
    ]
