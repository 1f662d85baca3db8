"""All that people have decided about the themes and the documents, as plain JSON."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Self

from sktopic._cli.findings import name_key
from sktopic._cli.results import CODEBOOK

FORMAT, VERSION = "sktopic codebook", 1
#: The values of ``Theme.hide``. A proposed theme is hidden until someone accepts it.
SHOWN, HIDDEN, PROPOSED = "", "yes", "proposed"

#: The themes' numbers, the main one first, by the document's position. [] is Other.
Codes = dict[int, list[int]]


@dataclass(frozen=True)
class Theme:
    """A topic of the model, or one that a person has added."""

    name: str
    #: The name of its broad theme. Without one, it is its own.
    parent: str = ""
    hide: str = SHOWN


class Lesson(NamedTuple):
    """What a model has to learn: the arguments of ``learn_corrections``."""

    codes: Codes
    n_topics: int
    merged: list[list[int]]


@dataclass
class Codebook:
    """The themes by number, and people's codes. Themes of the same name are merged."""

    themes: list[Theme] = field(default_factory=list)
    corrections: Codes = field(default_factory=dict)
    checks: Codes = field(default_factory=dict)
    #: The documents of a new theme that ``apply`` has found, and the model misses.
    found: Codes = field(default_factory=dict)
    #: The columns that people have added: cells by sheet, heading and key of the row.
    notes: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    is_edited: bool = False
    #: What has made the folder: "fit" or "apply".
    command: str = "fit"
    #: The SHA-256 of each table as it was written, which shows if it was edited since.
    written: dict[str, str] = field(default_factory=dict, compare=False)
    #: Each ``revision`` that a workbook of this folder was written from.
    history: list[str] = field(default_factory=list, compare=False)
    #: Whether the folder has the model as it was before the corrections too.
    has_uncorrected: bool = field(default=False, compare=False)

    @property
    def groups(self) -> dict[int, list[int]]:
        """The numbers of each name, under the lowest of them."""
        groups: dict[str, list[int]] = {}
        for number, theme in enumerate(self.themes):
            groups.setdefault(name_key(theme.name), []).append(number)
        return {group[0]: group for group in groups.values()}

    @property
    def merged(self) -> list[list[int]]:
        """The groups of several numbers."""
        return [group for group in self.groups.values() if len(group) > 1]

    @property
    def codes(self) -> Codes:
        """The documents whose themes the model does not decide."""
        return self.found | self.corrections

    @property
    def lesson(self) -> Lesson:
        """What changes the model. Names, parents and checks do not."""
        merged = self.merged if self.corrections else []
        return Lesson(self.corrections, len(self.themes), merged)

    @property
    def revision(self) -> str:
        """A short digest of the themes and the codes."""
        codes = sorted(self.corrections.items()), sorted(self.checks.items())
        text = json.dumps([list(map(asdict, self.themes)), *codes])
        return f"r{sha256(text.encode()).hexdigest()[:16]}"

    def numbers_with(self, *hide: str) -> list[int]:
        """Return the number of each theme whose ``hide`` is one of these."""
        return [number for number in self.groups if self.themes[number].hide in hide]

    def save(self, folder: Path) -> None:
        """Write the folder's file."""
        self.history = list(dict.fromkeys([*self.history, self.revision]))
        content = {"format": FORMAT, "version": VERSION} | asdict(self)
        text = json.dumps(content, ensure_ascii=False, indent=1) + "\n"
        (folder / CODEBOOK).write_bytes(text.encode(errors="backslashreplace"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the folder's file."""
        path = folder / CODEBOOK
        try:
            content = json.loads(path.read_bytes())
            version = {FORMAT: content.pop("version")}[content.pop("format")]
            if version == VERSION:
                content["themes"] = [Theme(**theme) for theme in content["themes"]]
                for kind in ("corrections", "checks", "found"):
                    codes = content.get(kind, {})
                    content[kind] = {int(row): own for row, own in codes.items()}
                return cls(**content)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise ValueError(
                f"{path} is damaged, or is not sktopic's ({error!r}). Restore it from "
                "a copy, or name another folder."
            ) from error
        raise ValueError(
            f"{path} has format {version}, but this sktopic reads format {VERSION}. "
            "Upgrade sktopic."
        )
