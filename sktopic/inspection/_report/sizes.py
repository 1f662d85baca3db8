"""The size of each theme, as every part of the page gives it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report.families import Branch
from sktopic.inspection._report.themes import OTHER, Themes, key_of
from sktopic.inspection._statistics.prevalence import shares_by_group


class Size(NamedTuple):
    """How many answers mention a theme, and their weighted share of all."""

    n: int
    share: float


class Sizes:
    """The themes' sizes in some answers."""

    def __init__(self, tally: Tally, themes: Themes) -> None:
        #: With a column for each of ``themes.keys``.
        self.tally, self.themes = themes.count(tally), themes
        self.total, self.effective = len(tally), tally.effective_size
        sizes = zip(themes.keys, _sizes(self.tally), strict=True)
        #: By key: from the largest theme down, and then ``OTHER``.
        self.of = dict(sorted(sizes, key=lambda row: (row[0] == OTHER, -row[1].share)))

    def ranked(self, keys: list[str]) -> list[str]:
        """Return these themes, the largest first."""
        return [key for key in self.of if key in keys]

    def nested(self) -> list[str]:
        """Return the upper level by size, with each theme's own topics after it."""
        return [
            key
            for broad in self.ranked([*self.themes.broad, OTHER])
            for key in [broad, *self.ranked(self.themes.under.get(broad, []))]
        ]

    def mentioned(self) -> list[str]:
        """Return those of ``nested`` that hold any answer."""
        return [key for key in self.nested() if self.of[key].n]

    def of_branches(self, branches: list[Branch]) -> list[tuple[Branch, Size]]:
        """Return families with their sizes, the largest first."""
        sized = []
        for branch in branches:
            is_among = self.themes.keys.isin(list(map(key_of, branch.topics)))
            own = self.tally.merged(is_among.astype(np.intp))
            sized.append((branch, _sizes(own)[-1]))
        return sorted(sized, key=lambda row: -row[1].share)

    def by_group(self, codes: pd.Series, clusters: NDArray[np.intp]) -> pd.DataFrame:
        """Return a row for each ``theme`` in each ``group``, with its interval."""
        names = pd.Series("", self.themes.keys)
        table = shares_by_group(self.tally, names, codes.to_frame("code"), clusters)
        return table.rename(columns={"n_documents": "n_answers", "topic": "theme"})


def _sizes(tally: Tally) -> list[Size]:
    return list(map(Size, tally.counts.tolist(), np.nan_to_num(tally.shares).tolist()))
