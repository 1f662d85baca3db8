"""Find the themes in new documents that a model's topics do not account for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._models.contrast.clusters import (
    Floats,
    are_long,
    find_clusters,
    find_themes,
    neighbourhoods,
)
from sktopic._models.contrast.usage import Usage, holdings

Rows = NDArray[np.intp]

# A word is novel as far as it occurs more than this many times as often as expected.
_EXCESS = 2
# A word outside the vocabulary may have been in a few old documents, but in no more
# than 5, nor than one in 200.
_RARE, _RARE_SHARE = 5, 0.005
# A document may be on a new theme if novel words are twice as common around it as is
# usual. But they must make up 2.5%, and 10% is enough: all documents may be new.
_NOVEL = (0.025, 0.1)
# How novel a group's leading words must be. Any month has new names within old themes.
_NEW_THEME, _N_LEADING = 0.3, 20
# "auto" wants this many different documents for a topic, and this share of all.
_FEWEST, _SMALLEST = 5, 0.01


def word_novelty(usage: Usage, counts: sparse.csr_array, shares: Floats) -> Floats:
    """Return the share of each word's use that the documents' topics cannot explain."""
    observed, holding = counts.sum(axis=0), holdings(counts).sum(axis=0)
    expected = counts.sum(axis=1) @ shares @ usage.distribution()
    # In documents, so that one which repeats a word makes no theme.
    expected *= holding / np.maximum(observed, 1e-9)
    rarest = np.quantile(usage.holding[usage.holding > 0], 0.01)
    limit = min(min(rarest, _RARE) / usage.documents.sum(), _RARE_SHARE)
    expected[usage.holding == 0] = limit / 2 * len(shares)
    return np.maximum(1 - (_EXCESS * expected + 1) / np.maximum(holding, 1e-9), 0)


@dataclass(frozen=True, eq=False)
class Newcomers:
    """A sample of new documents, beside the words of a model's own."""

    weighted: sparse.csr_array
    places: NDArray[np.floating]
    novelty: Floats
    usage: Usage
    seed: int

    def themes(self, n_themes: int | None) -> list[Rows]:
        """Return the rows of each new theme, the largest first. There may be fewer."""
        walk = neighbourhoods(self.places)
        own = normalize(self.weighted, norm="l1") @ self.novelty
        around = walk @ (walk @ own)
        least = np.clip(2 * np.quantile(around, 0.25), *_NOVEL)
        rows = np.flatnonzero((around > least) & (own > least / 2))
        if not len(rows):
            return []
        rows = rows[are_long(self.weighted[rows])]
        telling = sparse.csr_array(self.weighted[rows] * self.novelty)
        groups = _groups(rows, find_themes(self.places[rows], telling, self.seed))
        themes = list(filter(self._is_new, groups))
        if n_themes is None:
            return [t for t in themes if len(t) >= max(_FEWEST, _SMALLEST * len(own))]
        if not themes or (
            len(themes) >= n_themes and len(themes[n_themes - 1]) >= _FEWEST
        ):
            return themes[:n_themes]
        return self.divide(np.concatenate(themes), n_themes)

    def divide(self, rows: Rows, n_groups: int) -> list[Rows]:
        """Return clusters of these rows, the largest first."""
        places, weighted = self.places[rows], self.weighted[rows]
        return _groups(rows, find_clusters(places, weighted, n_groups, self.seed))

    def _is_new(self, rows: Rows) -> bool:
        """Tell whether a group's leading words are novel, and no old topic's."""
        usage, inside = self.usage, self.weighted[rows].sign().mean(axis=0)
        before = (usage.holding + 1) / usage.documents.sum()
        weights = inside * np.log(np.maximum(inside / before, 1))
        words = np.argsort(-weights)[: min(_N_LEADING, np.count_nonzero(weights))]
        weights = weights[words] / weights[words].sum()
        rates = usage.typical_holding[:, words] / (usage.typical[:, None] + 1e-9)
        familiar = (np.minimum(rates / inside[words], 1) @ weights).max()
        return bool(self.novelty[words] @ weights - familiar / 2 > _NEW_THEME)


def _groups(rows: Rows, labels: NDArray[np.intp]) -> list[Rows]:
    groups = [rows[labels == label] for label in np.unique(labels)]
    return sorted(groups, key=len, reverse=True)
