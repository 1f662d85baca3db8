"""The one measure of a theme's size: the share of the answers that mention it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Floats


@dataclass(frozen=True, eq=False)
class Tally:
    """A row for each answer: a document that is not blank, or a long one's passage."""

    #: The position of each one's document.
    owners: NDArray[np.intp]
    #: Whether it mentions each visible topic.
    marks: NDArray[np.bool_]
    #: Its document's sampling weight.
    weights: Floats

    @classmethod
    def of(cls, analysis: Analysis, weights: Floats | None = None) -> Self:
        """Count the mentions. ``weights`` are checked ones, one for each document."""
        rows = np.flatnonzero(~analysis.parts.is_blank)
        owners = rows if analysis.cut is None else analysis.cut.owners[rows]
        weights = np.ones(len(analysis)) if weights is None else weights
        return cls(owners, analysis.parts.marks[rows], weights[owners])

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return type(self)(self.owners[rows], self.marks[rows], self.weights[rows])

    def merged(self, labels: NDArray[np.intp]) -> Self:
        """Join the topics of equal label. An answer counts once for each label."""
        joins = labels[:, None] == np.unique(labels)
        return replace(self, marks=self.marks @ joins)

    def with_other(self) -> Self:
        """Add a last column for the answers that mention no topic."""
        return replace(self, marks=np.c_[self.marks, ~self.marks.any(axis=1)])

    @property
    def counts(self) -> NDArray[np.intp]:
        """How many answers mention each topic, unweighted."""
        return self.marks.sum(axis=0)

    @property
    def shares(self) -> Floats:
        """Their weighted share of all answers."""
        return self.weights @ self.marks / (self.weights.sum() or np.nan)
