"""What ``apply`` takes from an earlier run, of this release or an earlier one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd

from sktopic._cli.answers import Answers
from sktopic._cli.coding import analyse
from sktopic._cli.findings import distinct
from sktopic._cli.folder.codebook import Codebook, Theme
from sktopic._cli.folder.data import Data, Settings
from sktopic._cli.folder.revising import point_out_renaming, read_edits, taught_model
from sktopic._cli.imports import importing
from sktopic._cli.messages import tell
from sktopic._cli.models import load_model
from sktopic._cli.questions import Questions
from sktopic._cli.reading import read_comparisons
from sktopic._cli.results import CODEBOOK, DATA, DOCUMENTS, WORKBOOK
from sktopic._cli.run import Run
from sktopic._utils.drafts import clear_drafts

#: Of a documents.csv, no more rows than this are read again.
_MOST_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Source:
    """A model, and as much as is known of the run that it comes from."""

    model: Any
    #: Empty for a model that was saved from Python.
    themes: list[Theme] = field(default_factory=list)
    questions: Questions = field(default_factory=list)
    #: Its ``counts`` are those by the themes as they are now.
    data: Data | None = None

    @classmethod
    def open(cls, path: Path, device: str) -> Self:
        """Read a folder of results, or a model alone."""
        if path.is_dir():
            clear_drafts(path)
        if (path / CODEBOOK).exists() and (path / DATA).exists():
            return cls._of_folder(path, device)
        with importing():
            model = load_model(path, device)
        kept, data = getattr(model, "command", {}), None
        questions = kept.get("questions", [kept.get("columns", [])])
        if "names" in kept:
            point_out_renaming(path, kept["names"])
            themes = list(map(Theme, distinct(pd.Series(kept["names"]))))
            if data := _read_documents(path, questions):
                _count(model, Codebook(themes), data)
        else:
            themes = [Theme(**theme) for theme in kept.get("themes", [])]
        if path.is_dir() and not data:
            tell(
                f"Note: {path} lacks its {DATA} or {CODEBOOK}, so only its model is "
                "used, and the new documents are not compared with its own."
            )
        return cls(model, themes, questions, data)

    @classmethod
    def _of_folder(cls, folder: Path, device: str) -> Self:
        """Read a folder as ``update`` would leave it, and change nothing in it."""
        earlier, data = Codebook.load(folder), Data.load(folder)
        codebook = read_edits(folder, earlier, data)
        with data.embeddings.in_use():
            model = taught_model(folder, earlier, codebook, data, device)
        if codebook != earlier:
            tell(
                f"The new edits in {folder / WORKBOOK} are used here. For that "
                f"folder's own results, run sktopic update {folder}."
            )
            _count(model, codebook, data)
        return cls(model, codebook.themes, data.questions, data)


def _count(model: Any, codebook: Codebook, data: Data) -> None:
    comparisons = read_comparisons(data.settings, data.answers)
    with data.embeddings.in_use():
        analysis = analyse(model, data.answers.texts, codebook, mask=False)
    data.counts = Run(data, codebook, analysis, comparisons).counts


def _read_documents(folder: Path, questions: Questions) -> Data | None:
    """Return the texts of an earlier release's folder, if its table is as written."""
    questions = [own for own in questions if own] or [["text"]]
    try:
        table = pd.read_csv(
            folder / DOCUMENTS,
            usecols=[name for own in questions for name in own],
            dtype=object,
            keep_default_na=False,
        )
    except (OSError, ValueError):
        return None
    label = folder.resolve().name
    if len(table) > _MOST_ROWS:
        table, label = table.sample(_MOST_ROWS, random_state=0), f"a sample of {label}"
    return Data(Answers.of(table, table, questions), Settings(label))
