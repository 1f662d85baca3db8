"""The themes of a run's answers without their texts, to set later ones against."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._utils.container import Arrays
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Topics


@dataclass(frozen=True, eq=False)
class Counts:
    """A tally, with what its columns and its documents stand for."""

    #: The name of the input.
    label: str
    tally: Tally
    #: The topics in each column.
    members: list[list[int]]
    #: The documents take turns in answering these.
    questions: list[str]
    #: The number of each document's source.
    clusters: NDArray[np.intp]

    def in_columns_of(self, topics: Topics) -> tuple[Tally, NDArray[np.bool_]]:
        """Return the tally of today's themes, and which of those were counted then."""
        joins = np.array(
            [
                [then[0] in now for now in topics.members.values()]
                for then in self.members
            ]
        )
        # A theme that has since been parted from others cannot be counted alone.
        is_whole = [
            any({*then} <= {*now} for now in topics.members.values())
            for then in self.members
        ]
        is_known = joins.any(axis=0) & ~joins[~np.array(is_whole)].any(axis=0)
        return replace(self.tally, marks=self.tally.marks @ joins), is_known

    def to_plain(self) -> tuple[dict[str, Any], Arrays]:
        """Return what JSON can hold, and the arrays."""
        tree = {key: getattr(self, key) for key in ("label", "members", "questions")}
        return tree, {
            "owners": self.tally.owners.astype(np.int64),
            "marks": np.packbits(np.ascontiguousarray(self.tally.marks), axis=1),
            "weights": self.tally.weights,
            "clusters": self.clusters.astype(np.int64),
        }

    @classmethod
    def from_plain(cls, tree: dict[str, Any], arrays: Arrays) -> Self:
        """Undo ``to_plain``."""
        marks = np.unpackbits(arrays["marks"], axis=1)[:, : len(tree["members"])]
        tally = Tally(arrays["owners"], marks.astype(bool), arrays["weights"])
        return cls(tally=tally, clusters=arrays["clusters"], **tree)
