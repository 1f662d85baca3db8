"""How far counts of mentions vary by chance, where too few of them show it."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.topics import Floats

#: A count of zero could have had a mean of 3.7, which is 1.96 errors of this variance.
_UNSEEN = 3.5


class Chance:
    """Mentions that have one rate everywhere, and that a source tends to repeat.

    An estimate is ``loadings @ marks``. Its robust error comes from the mentions that
    were seen, so a few answers that all lack a topic would seem to have none.
    """

    def __init__(
        self, marks: sparse.csr_array, sources: NDArray[np.intp], weights: Floats
    ) -> None:
        rows = np.arange(len(sources))
        self._members = sparse.csr_array((np.ones(len(rows)), (sources, rows)))
        shares = weights @ marks / weights.sum()
        self._spread = (shares * (1 - shares)).clip(0)

        # The mean product of two deviations within a source, over the mean square.
        sizes, totals = self._members.sum(axis=1), self._members @ marks
        counts, n_pairs = totals.sum(axis=0), sizes @ (sizes - 1)
        rates = counts / len(rows)
        products = totals.power(2).sum(axis=0) - counts
        products += rates * (rates * n_pairs - 2 * (sizes - 1) @ totals)
        squares = n_pairs * rates * (1 - rates)
        own = products / squares.clip(1e-12)
        usual = products.sum() / max(squares.sum(), 1e-12)
        is_rare = np.minimum(counts, len(rows) - counts) < THIN
        self._correlation = np.where(is_rare, np.maximum(own, usual), own).clip(0, 1)

    def design_effect(self, loadings: Floats) -> Floats:
        """Return by what factor the sources widen each topic's variance."""
        ratio = np.square(self._members @ loadings).sum() / (loadings @ loadings)
        return 1 + self._correlation * (ratio - 1)

    def errors(self, loadings: Floats, robust: Floats) -> Floats:
        """Raise robust errors to allow for mentions that chance left out.

        They are at least those of equal rates, and a count of zero gets the reach of
        an exact interval, which fades as mentions are seen.
        """
        # The estimate's squared step for one more mention, or for a source of them.
        squares, of_sources = loadings**2, (self._members @ loadings) ** 2
        one, run = (own @ own / max(own.sum(), 1e-300) for own in (squares, of_sources))
        unseen = _UNSEEN * (one + self._correlation * (run - one))
        even = self._spread * squares.sum() * self.design_effect(loadings)
        return np.sqrt(np.maximum(np.hypot(robust**2, unseen), even))
