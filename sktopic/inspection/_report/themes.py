"""The themes of the page at both levels, each known by the address of its view."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._report.families import Families

#: The answers that mention no theme.
OTHER = "topic-other"
#: More topics than this are put under their families, if the model has no broad themes.
_MOST_AT_A_GLANCE = 25


class Themes:
    """The topics, the broad themes that hold several of them, and "Other"."""

    def __init__(self, analysis: Analysis, families: Families | None) -> None:
        self.fine = [key_of(number) for number in analysis.topics.numbers]
        self.names = dict(zip(self.fine, analysis.names, strict=True))
        #: The topics of each broad theme. One that is alone stands for itself.
        self.under: dict[str, list[str]] = {}
        for number, (name, topics) in _find_broad(analysis, families).items():
            if 1 < len(topics) < len(self.fine):
                self.under[f"broad-{number}"] = list(map(key_of, topics))
                self.names[f"broad-{number}"] = name
        self.parent = {t: key for key, topics in self.under.items() for t in topics}
        #: The themes of the upper level, which divide the topics among them.
        self.broad = [*self.under, *(t for t in self.fine if t not in self.parent)]
        #: The columns of ``extend``.
        self.keys = pd.Index([*self.fine, *self.under, OTHER])
        self.names = _made_different(self.names) | {OTHER: "Other"}

    def extend(self, marks: Flags) -> Flags:
        """Add a column for each broad theme, and a last one for "Other"."""
        columns = map(self.keys.get_indexer, self.under.values())
        broad = [marks[:, own].any(axis=1) for own in columns]
        return np.column_stack([marks, *broad, ~marks.any(axis=1)])

    def count(self, tally: Tally) -> Tally:
        """Return a tally of the topics as one of all ``keys``."""
        return replace(tally, marks=self.extend(tally.marks))


def key_of(topic: int) -> str:
    """Return the address of a topic's view."""
    return f"topic-{topic}"


def _find_broad(
    analysis: Analysis, families: Families | None
) -> dict[int, tuple[str, list[int]]]:
    """Return the name and the topics of each broad theme, by its number."""
    topics = analysis.topics
    if topics.parents is not None:
        return {
            parent: (name, topics.numbers[topics.parents == parent].tolist())
            for parent, name in analysis.naming.of_parents.items()
        }
    if families is None or len(topics) <= _MOST_AT_A_GLANCE:
        return {}
    return {b.node: (b.name, b.topics) for b in families.branches}


def _made_different(names: dict[str, str]) -> dict[str, str]:
    """Tell equal names apart, since the page calls themes by their names alone."""
    texts = pd.Series(names)
    is_broad = texts.index.str.startswith("broad")
    texts[is_broad & texts.isin(texts[~is_broad])] += " (broad theme)"
    is_taken = texts.duplicated(keep=False) | (texts.str.lower() == "other")
    numbered = texts + " (" + texts.index.str.replace("-", " ") + ")"
    return texts.mask(is_taken, numbered).to_dict()
