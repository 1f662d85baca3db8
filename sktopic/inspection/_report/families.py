"""The tree of topics, with few enough levels to be read."""

from functools import cached_property
from math import ceil, sqrt
from typing import NamedTuple

import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._statistics.tree import describe_tree

#: So many topics are read at a glance, and need no level between them and their family.
_FEW = 4
#: From this cosine distance on, two topics' words are no more alike than by chance.
_UNRELATED = 1.0


class Branch(NamedTuple):
    """A topic, or a family of them."""

    node: int
    name: str
    topics: list[int]
    children: list["Branch"]


class Families:
    """The topics in nested families."""

    def __init__(self, analysis: Analysis) -> None:
        self._tree = describe_tree(analysis)
        self._name = analysis.naming.of_join
        self._children = self._tree.groupby("parent").groups

    @cached_property
    def branches(self) -> list[Branch]:
        """The widest families, and the topics that stand alone."""
        return self._branches(self._tree.index[0])

    def closest(self, topic: int) -> list[int]:
        """Return the topics that this one is first joined with, if they are alike."""
        parent = self._tree.at[topic, "parent"]
        if pd.isna(parent) or self._tree.at[parent, "distance"] >= _UNRELATED:
            return []
        others = [other for other in self._tree.at[parent, "topics"] if other != topic]
        return others if len(others) < _FEW else []

    def _branches(self, node: int) -> list[Branch]:
        return [
            Branch(
                part,
                self._name(topics := self._tree.at[part, "topics"]),
                topics,
                self._branches(part) if part in self._children else [],
            )
            for part in self._divide(node)
        ]

    def _divide(self, node: int) -> list[int]:
        """Undo the loosest joins, to get about √n parts."""
        topics, distances = self._tree.at[node, "topics"], self._tree["distance"]
        if len(topics) <= _FEW:
            return list(topics)
        parts = [node]
        while parents := [part for part in parts if part in self._children]:
            loosest = max(parents, key=distances.__getitem__)
            is_enough = len(parts) >= ceil(sqrt(len(topics)))
            if is_enough and distances[loosest] < _UNRELATED:
                break
            parts.remove(loosest)
            parts += list(self._children[loosest])
        return parts
