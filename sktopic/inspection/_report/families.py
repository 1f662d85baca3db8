"""The tree of topics, with few enough levels to be read."""

from dataclasses import dataclass, field
from math import ceil, sqrt

import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Topics
from sktopic.inspection._report.sizes import Size, Sizes
from sktopic.inspection._statistics.tree import describe_tree

#: So many topics are read at a glance, and need no level between them and their family.
_FEW = 4
#: From this cosine distance on, two topics' words are no more alike than by chance.
_UNRELATED = 1.0


@dataclass
class Branch:
    """A topic, or a family of them."""

    node: int
    name: str
    size: Size
    children: list["Branch"] = field(default_factory=list)


class Families:
    """The topics in nested families, and each one's place among them."""

    def __init__(self, analysis: Analysis, sizes: Sizes) -> None:
        self._tree = tree = describe_tree(analysis)
        self._name, self._size = analysis.naming.of_join, sizes.of_any
        self._children = tree.groupby("parent").groups
        #: The families that each topic belongs to, the widest first.
        self.above: dict[int, list[Branch]] = {}
        self._broad = self._find_broad(analysis.topics)
        self.branches = self._branches(tree.index[0], [])

    def closest(self, topic: int) -> list[int]:
        """Return the topics that this one is first joined with, if they are alike."""
        parent = self._tree.at[topic, "parent"]
        if pd.isna(parent) or self._tree.at[parent, "distance"] >= _UNRELATED:
            return []
        others = [other for other in self._tree.at[parent, "topics"] if other != topic]
        return others if len(others) < _FEW else []

    def _find_broad(self, topics: Topics) -> list[int]:
        """Return the nodes of the model's broad themes, if those divide the topics."""
        if not 1 < len(topics.families) < len(topics):
            return []
        nodes = {frozenset(under): node for node, under in self._tree["topics"].items()}
        groups = (topics.numbers[topics.parents == p] for p in topics.families)
        return [nodes[frozenset(group)] for group in groups]

    def _branches(self, node: int, above: list[Branch]) -> list[Branch]:
        branches = []
        for part in self._divide(node):
            topics = self._tree.at[part, "topics"]
            branch = Branch(part, self._name(topics), self._size(topics))
            if part in self._children:
                branch.children = self._branches(part, [*above, branch])
            else:
                self.above[part] = above
            branches.append(branch)
        return sorted(branches, key=lambda branch: -branch.size.share)

    def _divide(self, node: int) -> list[int]:
        """Return the broad themes, or undo the loosest joins to get about √n parts."""
        topics, distances = self._tree.at[node, "topics"], self._tree["distance"]
        if self._broad:
            return list(topics) if node in self._broad else self._broad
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
