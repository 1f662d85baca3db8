"""Open a folder of results, take its edits in, and have its model learn from them."""

import copy
import csv
import io
from pathlib import Path
from typing import Any

from sktopic._cli.book.edits import take_in
from sktopic._cli.book.layout import CHECK
from sktopic._cli.files.cells import listed
from sktopic._cli.folder.codebook import Codebook
from sktopic._cli.folder.data import Data
from sktopic._cli.folder.keeping import changed_tables, tell_of_unread_edits
from sktopic._cli.imports import importing
from sktopic._cli.messages import tell
from sktopic._cli.models import can_learn, load_model
from sktopic._cli.results import CODEBOOK, MODEL_FILE, TOPICS, UNCORRECTED, WORKBOOK
from sktopic._cli.spreadsheets import defused


def read_edits(folder: Path, earlier: Codebook, data: Data) -> Codebook:
    """Return the codebook with the workbook's edits, and point out any others."""
    tell_of_unread_edits(folder)
    changed = changed_tables(folder, earlier)
    for name in sorted({*changed} - {WORKBOOK}):
        tell(
            f"Note: {folder / name} has been edited, but edits there are not taken in. "
            f"Make them in {WORKBOOK}."
        )
    if WORKBOOK not in changed:
        return copy.deepcopy(earlier)
    codebook = take_in(folder / WORKBOOK, earlier, data)
    if n_lost := len(codebook.checks.keys() & codebook.corrections):
        tell(
            f"Note: Rows of {CHECK} that are corrected too ({n_lost}) do not count as "
            "checks. Correcting what a check has found makes the rest look too good."
        )
    return codebook


def point_out_renaming(folder: Path, names: list[str]) -> None:
    """Say if topics.csv has other names, in a folder that has no codebook to tell."""
    if (folder / CODEBOOK).exists() or not (folder / TOPICS).is_file():
        return
    text = (folder / TOPICS).read_text("utf-8-sig", "replace")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.DictReader(io.StringIO(text), delimiter=separator)
    known = {*names, *map(defused, names), None}
    if new := [repr(row["name"]) for row in rows if row.get("name") not in known]:
        tell(
            f"Note: {folder / TOPICS} has been edited ({listed(new, 3)}), but edits "
            f"there are not taken in. Make them in the new {WORKBOOK}."
        )


def taught_model(
    folder: Path, earlier: Codebook, codebook: Codebook, data: Data, device: str
) -> Any:
    """Return the folder's model, which has learned all that the codebook holds."""
    lesson = codebook.lesson
    is_new = lesson != earlier.lesson
    # Always from the start, so that a correction that is taken back is unlearned.
    name = UNCORRECTED if is_new and earlier.has_uncorrected else MODEL_FILE
    with importing():  # The model brings torch.
        model = load_model(folder / name, device)
    are_added = lesson.n_topics > len(model.components_)
    if not (is_new and (lesson.codes or are_added)):
        return model
    if can_learn(model):
        from sktopic._models.contrast.corrections import learn_corrections

        tell("Learning from the corrections ...")
        codebook.has_uncorrected = True
        return learn_corrections(model, data.answers.texts, **lesson._asdict())
    kind = type(getattr(model, "estimator_", model)).__name__
    if are_added:
        raise ValueError(
            f"{kind} takes no new theme, such as {codebook.themes[-1].name!r}. Delete "
            f"that row of {folder / WORKBOOK}, or fit again without --model."
        )
    tell(f"Note: The corrections count, but {kind} does not learn from them.")
    return model
