"""What ``apply`` takes from an earlier run, of this release or an earlier one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd

from sktopic._cli.coding import analyse
from sktopic._cli.findings import distinct
from sktopic._cli.folder.codebook import Codebook, Theme
from sktopic._cli.folder.counts import Counts
from sktopic._cli.folder.data import Data, Settings
from sktopic._cli.folder.revising import point_out_renaming, read_edits, taught_model
from sktopic._cli.imports import importing
from sktopic._cli.messages import tell
from sktopic._cli.models import load_model
from sktopic._cli.questions import Questions
from sktopic._cli.reading import read_comparisons
from sktopic._cli.results import CODEBOOK, DATA, WORKBOOK
from sktopic._cli.run import Run
from sktopic._utils.drafts import clear_drafts


@dataclass(frozen=True, eq=False)
class Source:
    """A model, and as much as is known of the run that it comes from."""

    model: Any
    #: Empty for a model that was saved from Python.
    themes: list[Theme] = field(default_factory=list)
    questions: Questions = field(default_factory=list)
    settings: Settings | None = None
    counts: Counts | None = None

    @classmethod
    def open(cls, path: Path, device: str) -> Self:
        """Read a folder of results, or a model alone."""
        if path.is_dir():
            clear_drafts(path)
        if (path / CODEBOOK).exists() and (path / DATA).exists():
            return cls._of_folder(path, device)
        with importing():
            model = load_model(path, device)
        kept = getattr(model, "command", {})
        questions = kept.get("questions", [kept.get("columns", [])])
        if "names" in kept:
            point_out_renaming(path, kept["names"])
            themes = list(map(Theme, distinct(pd.Series(kept["names"]))))
        else:
            themes = [Theme(**theme) for theme in kept.get("themes", [])]
        if path.is_dir():
            tell(
                f"Note: {path} has no {DATA} with its {CODEBOOK}, as in earlier "
                "releases, so the new documents are not compared with its own."
            )
        return cls(model, themes, questions)

    @classmethod
    def _of_folder(cls, folder: Path, device: str) -> Self:
        """Read a folder as ``update`` would leave it, and change nothing in it."""
        earlier, data = Codebook.load(folder), Data.load(folder)
        codebook, counts = read_edits(folder, earlier, data), data.counts
        with data.embeddings.in_use():
            model = taught_model(folder, earlier, codebook, data, device)
            if codebook != earlier:
                tell(
                    f"The new edits in {folder / WORKBOOK} are used here. For that "
                    f"folder's own results, run sktopic update {folder}."
                )
                analysis = analyse(model, data.answers.texts, codebook, mask=False)
                comparisons = read_comparisons(data.settings, data.answers)
                counts = Run(data, codebook, analysis, comparisons).counts
        return cls(model, codebook.themes, data.questions, data.settings, counts)
