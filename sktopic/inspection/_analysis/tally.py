"""The one measure of a theme's size: the share of the answers that mention it."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Floats


@dataclass(frozen=True, eq=False)
class Tally:
    """A row for each answer: a document that is not blank, or a long one's passage.

    A document of weight 0 has none.
    """

    #: The position of each one's document.
    owners: NDArray[np.intp]
    #: Whether it mentions each visible topic. ``of_mixtures`` puts its shares here.
    marks: NDArray[Any]
    #: Its document's sampling weight, in units of the mean weight.
    weights: Floats

    @classmethod
    def of(cls, analysis: Analysis, weights: Floats | None = None) -> Self:
        """Count the mentions. ``weights`` are checked ones, one for each document."""
        rows = np.flatnonzero(~analysis.parts.is_blank)
        owners = rows if analysis.cut is None else analysis.cut.owners[rows]
        return cls.of_marks(owners, analysis.parts.marks[rows], weights)

    @classmethod
    def of_mixtures(cls, analysis: Analysis, weights: Floats | None = None) -> Self:
        """Count each assigned document by its shares, so that ``shares`` are means."""
        owners = np.flatnonzero(analysis.is_counted)
        return cls.of_marks(owners, analysis.shares[owners], weights)

    @classmethod
    def of_marks(
        cls, owners: NDArray[np.intp], marks: NDArray[Any], weights: Floats | None
    ) -> Self:
        """Count any marks. ``weights`` has one for each document, not for each row."""
        if weights is None:
            return cls(owners, marks, np.ones(len(owners)))
        # Equal weights become exact ones, and the squares of huge ones stay finite.
        weights = weights / weights.max()
        own = weights[owners] / weights[weights > 0].mean()
        return cls(owners, marks, own)[own > 0]

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return type(self)(self.owners[rows], self.marks[rows], self.weights[rows])

    def members(self, sets: pd.Series) -> sparse.csr_array:
        """Return which answers are in each set, as a boolean row for each.

        ``sets`` numbers them from 0. Its index holds the positions of documents, which
        repeat for a document in several sets.
        """
        n_documents = np.r_[self.owners, sets.index, 0].max() + 1
        shape = sets.to_numpy().max(initial=-1) + 1, n_documents
        entries = np.ones(len(sets), bool), (sets.to_numpy(), sets.index)
        return sparse.csr_array(entries, shape)[:, self.owners].sorted_indices()

    def split(self, sets: pd.Series) -> list[Self]:
        """Return the tally of each of the sets, which are as for ``members``."""
        members = self.members(sets)
        return [self[members.indices[a:b]] for a, b in pairwise(members.indptr)]

    def merged(self, labels: NDArray[np.intp]) -> Self:
        """Join the topics of equal label. An answer counts once for each label."""
        joins = labels[:, None] == np.unique(labels)
        return replace(self, marks=self.marks @ joins)

    def by_document(self) -> Self:
        """Join the passages of each document, which then counts once."""
        firsts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        if len(firsts) == len(self):
            return self
        return replace(self[firsts], marks=np.logical_or.reduceat(self.marks, firsts))

    def inverted(self) -> Self:
        """Mark the answers that lack each topic."""
        return replace(self, marks=~self.marks)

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

    @property
    def effective_size(self) -> float:
        """How many unweighted answers would be as precise as these."""
        return kish_size(self.weights)


#: What each value of the parameter ``measure`` counts.
MEASURES = {"mean_share": Tally.of_mixtures, "mentions": Tally.of}


def kish_size(weights: Floats) -> float:
    """Return Kish's effective size of a sample with these positive weights."""
    if not len(weights):
        return 0.0
    weights = weights / weights.max()
    return float(weights.sum() ** 2 / (weights @ weights))
