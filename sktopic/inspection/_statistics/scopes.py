"""Dated answers, as a whole and in groups, counted in slots of time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats

#: The scope of all answers. The others are groups.
WHOLE = 0
#: Only the largest groups are followed, which bounds the time.
_MOST_GROUPS = 200
#: In one slot, a source counts as at most so many answers.
_MOST_OF_A_SOURCE = 3
#: The mean of fewer answers would explain their own mentions.
_LEAST_OF_A_STRATUM = 5
_TINY = 1e-9

#: The position of a table of groups, and a group's number in it.
Group = tuple[int, int]


class Scopes:
    """All answers, and those of each group that is large enough to follow."""

    def __init__(
        self,
        tally: Tally,
        slots: NDArray[np.intp],
        places: Floats,
        clusters: NDArray[np.intp],
        groups: Sequence[pd.Series],
    ) -> None:
        """Take each answer's slot, and each slot's place on the axis."""
        self.tally, self.slots, self.places = tally, slots, places
        self.sources = pd.factorize(clusters[tally.owners])[0]
        units = pd.factorize(self.sources * len(places) + slots)[0]
        repeats = np.bincount(units)[units] / _MOST_OF_A_SOURCE
        #: How much proof each answer is.
        self.weights = tally.weights / repeats.clip(1)

        tables = [tally.members(sets) for sets in groups]
        keys = [(n, k) for n, own in enumerate(tables) for k in range(own.shape[0])]
        everyone = sparse.csr_array(np.ones((1, len(tally)), bool))
        members = sparse.vstack([everyone, *tables], "csr")
        sizes = np.diff(members.indptr)
        order = np.argsort(-sizes, kind="stable")
        is_part = (sizes[order] >= 2 * THIN) & (sizes[order] < len(tally))
        kept = np.r_[WHOLE, order[is_part][:_MOST_GROUPS]]
        #: Each scope's answers, and its group.
        self.members = members[kept]
        self.groups: list[Group | None] = [None, *(keys[n - 1] for n in kept[1:])]
        #: A number for each answer's combination of groups. Rare ones share theirs.
        self.strata = _strata(members[sizes >= _LEAST_OF_A_STRATUM])

        # Counts are in units of effective size, so their variance is the binomial one.
        self._scales = self.members @ self.weights / (self.members @ self.weights**2)
        scopes, rows = self.members.nonzero()
        cells = scopes * len(places) + slots[rows]
        self._cells = sparse.csc_array(
            (self._scales[scopes] * self.weights[rows], (cells, rows)),
            (len(kept) * len(places), len(tally)),
        )
        self.answers = self.count(np.ones(len(tally)))

    def __len__(self) -> int:
        return len(self.groups)

    def rows(self, scope: int) -> NDArray[np.intp]:
        """Return the positions of a scope's answers."""
        return self.members.indices[slice(*self.members.indptr[scope : scope + 2])]

    def count(self, values: Floats) -> Floats:
        """Sum a value of the answers, by scope and slot."""
        return (self._cells @ values).reshape(-1, len(self.places))

    def spread(self, scope: int, feature: Floats) -> tuple[Floats, Floats]:
        """Give a scope's answers their slots' feature, centred, and their weights."""
        rows = self.rows(scope)
        weights = self.weights[rows] * self._scales[scope]
        return centre(feature[self.slots[rows]], weights), weights


def _strata(members: sparse.csr_array) -> NDArray[np.intp]:
    # Sums of random numbers tell the columns apart, without making them dense.
    prints = np.random.default_rng(0).integers(2**48, size=members.shape[0]) @ members
    strata = pd.factorize(prints)[0]
    return np.where(np.bincount(strata)[strata] < _LEAST_OF_A_STRATUM, 0, strata + 1)


def centre(
    values: Floats, weights: Floats, sets: NDArray[np.intp] | None = None
) -> Floats:
    """Subtract the weighted mean: of all values, or of those in the same set."""
    if sets is None:
        return values - weights @ values / weights.sum()
    means = np.bincount(sets, weights * values) / np.bincount(sets, weights).clip(_TINY)
    return values - means[sets]


def slope(centred: Floats, values: NDArray[Any], weights: Floats) -> float:
    """Return the slope of a weighted regression, or 0 if the feature does not vary."""
    spread = weights @ centred**2
    return float(weights @ (centred * values) / spread) if spread > _TINY else 0.0


def slopes_without(
    members: sparse.csr_array, feature: Floats, values: Floats, weights: Floats
) -> Floats:
    """Return the slope outside each row of ``members``, or NaN if nothing varies."""
    terms = np.array([feature**0, feature, feature**2, values, feature * values])
    terms *= weights
    n, x, xx, y, xy = (terms.sum(axis=1) - members @ terms.T).T
    n = n.clip(1e-6)
    spread = xx - x**2 / n
    return (xy - x * y / n) / np.where(spread > 1e-6 * terms[2].sum(), spread, np.nan)
