"""Standard errors of a linear regression that hold with few and unequal clusters.

They are those of Bell and McCaffrey (2002), known as CR2, with Satterthwaite's degrees
of freedom. statsmodels' own are too small if few clusters carry an estimate.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic.inspection._analysis.topics import Floats

#: A cluster with a leverage this near to 1 decides a coefficient all alone.
_TOLERANCE = 1e-8


class ClusteredErrors:
    """The errors of regressions of several outcomes on one design of full rank."""

    def __init__(
        self, design: Floats, residuals: Floats, clusters: NDArray[np.intp]
    ) -> None:
        self._basis, self._triangle = np.linalg.qr(design)
        self._residuals = residuals
        n_rows = len(design)
        self._members = sparse.csr_array((np.ones(n_rows), (clusters, range(n_rows))))
        # A fit leans toward each cluster, which shrinks its residuals. This undoes it.
        leverages = np.square(self._basis).sum(axis=1)
        self._adjusted = self._basis * _inflation(leverages)[:, None]
        sizes = np.diff(self._members.indptr)
        is_alone = (sizes[clusters] == 1) & (leverages > 1 - _TOLERANCE)
        alone = [self._basis[is_alone]]
        for cluster in np.flatnonzero(sizes > 1):
            rows = self._members.indices[slice(*self._members.indptr[cluster:][:2])]
            left, values, right = np.linalg.svd(self._basis[rows], full_matrices=False)
            self._adjusted[rows] = left * (values * _inflation(values**2)) @ right
            alone.append(right[values**2 > 1 - _TOLERANCE])
        #: The directions that one cluster decides, so that no residual shows an error.
        self._untestable = np.vstack(alone)

    def of(self, contrast: Floats) -> tuple[Floats, float]:
        """Return each outcome's error of ``contrast @ coefficients``, and their df.

        They are NaN if the estimate rests largely on a single cluster.
        """
        direction = np.linalg.solve(self._triangle.T, contrast)
        blind = np.square(self._untestable @ direction).sum()
        if blind >= 0.5 * (direction @ direction):
            return np.full(self._residuals.shape[1], np.nan), np.nan
        weighted = self._members * (self._adjusted @ direction)
        errors = np.linalg.norm(weighted @ self._residuals, axis=0)

        # The variance is a quadratic form in diag(own) - fitted @ fitted.T.
        own, fitted = weighted.power(2).sum(axis=1), weighted @ self._basis
        lost = np.square(fitted).sum(axis=1)
        square = own @ (own - 2 * lost) + np.square(fitted.T @ fitted).sum()
        # The part that no residual shows is taken to vary as the rest does.
        errors /= np.sqrt(1 - blind / (direction @ direction))
        return errors, float((own - lost).sum() ** 2 / square)


def _inflation(leverages: Floats) -> Floats:
    left = 1 - leverages
    return (left > _TOLERANCE) / np.sqrt(np.maximum(left, _TOLERANCE))
