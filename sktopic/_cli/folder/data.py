"""The input of a run and its embeddings, which ``update`` reads in their place."""

import json
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.answers import Answers
from sktopic._cli.files.cells import ALIASES
from sktopic._cli.folder.counts import Counts
from sktopic._cli.questions import Questions
from sktopic._cli.results import DATA
from sktopic._embeddings.kept import KeptEmbeddings
from sktopic._utils import container

VERSION = 1


@dataclass(frozen=True)
class Settings:
    """The options that shape the results, under their names in the command."""

    #: The name of the input, without its folder.
    label: str
    is_folder: bool = False
    title: str | None = None
    weight: str | None = None
    by: list[str] | None = None
    source: str | None = None
    date: str | None = None
    date_format: str | None = None
    period: str | None = None
    outcome: str | None = None
    excerpt_length: int = 300
    mask: bool = True

    def overruled(self, options: Any) -> Self:
        """Take over the options that were given."""
        given = {name: getattr(options, name, None) for name in asdict(self)}
        return replace(self, **{n: own for n, own in given.items() if own is not None})


@dataclass(eq=False)
class Data:
    """The user's own table and texts, unmasked, and what is slow to make of them."""

    answers: Answers
    settings: Settings
    #: What reading the file has cast doubt on.
    doubts: list[str] = field(default_factory=list)
    embeddings: KeptEmbeddings = field(default_factory=KeptEmbeddings)
    #: The positions of the documents on the sheet Check.
    sample: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))
    #: Tells this folder's workbooks from those of other documents or topics.
    identity: str = ""
    #: Of these documents as they were last written, and of those that came before.
    counts: Counts | None = None
    earlier: Counts | None = None

    @property
    def questions(self) -> Questions:
        """The columns of text that a later table could share. A folder has none."""
        return [] if self.settings.is_folder else self.answers.questions

    def identify(self, names: list[str]) -> None:
        """Set ``identity``, from the texts and the first names of the themes."""
        digest = sha256(json.dumps([self.answers.texts.tolist(), names]).encode())
        self.identity = f"sha256:{digest.hexdigest()}"

    def save(self, folder: Path) -> None:
        """Write the folder's file."""
        answers, table, kept = self.answers, self.answers.table, self.embeddings.vectors
        tree = {
            "version": VERSION,
            "identity": self.identity,
            "settings": asdict(self.settings),
            "doubts": self.doubts,
            "columns": table.columns.tolist(),
            "aliases": table.attrs.get(ALIASES),
            "labels": table.index.tolist(),
            "rows": table.to_numpy().tolist(),
            "questions": answers.questions,
            "texts": answers.texts.tolist(),
            "embedded": list(kept),
        }
        arrays: container.Arrays = {
            "embeddings": np.array([*kept.values()], np.float32),
            "sample": self.sample.astype(np.int64),
        }
        if answers.weights is not None:
            arrays["weights"] = np.ascontiguousarray(answers.weights)
        for name in ("counts", "earlier"):
            if counts := getattr(self, name):
                tree[name], own = counts.to_plain()
                arrays |= {f"{name}/{key}": array for key, array in own.items()}
        container.write(folder / DATA, "data", tree, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the folder's file."""
        _, tree, arrays = container.read(path := folder / DATA, "data")
        if tree["version"] > VERSION:
            raise ValueError(f"{path} comes from a later sktopic. Upgrade sktopic.")
        with container.reporting_damage(path):
            table = pd.DataFrame(tree["rows"], tree["labels"], tree["columns"], object)
            table.attrs[ALIASES], questions = tree["aliases"], tree["questions"]
            index = table.index.repeat(len(questions))
            texts = pd.Series(tree["texts"], index, object, questions[0][0])
            vectors = dict(zip(tree["embedded"], arrays["embeddings"], strict=True))
            return cls(
                Answers(table, questions, texts, arrays.get("weights")),
                Settings(**tree["settings"]),
                tree["doubts"],
                KeptEmbeddings(vectors, is_complete=True),
                arrays["sample"].astype(np.intp),
                tree["identity"],
                *(_counts(name, tree, arrays) for name in ("counts", "earlier")),
            )


def _counts(name: str, tree: Any, arrays: container.Arrays) -> Counts | None:
    if name not in tree:
        return None
    prefix = f"{name}/"
    own = {k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)}
    return Counts.from_plain(tree[name], own)
