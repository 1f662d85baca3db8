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
    """The errors of regressions of several outcomes on one design of full rank.

    ``weights`` are sampling weights: a heavy row varies as much as a light one.
    """

    def __init__(
        self, design: Floats, clusters: NDArray[np.intp], weights: Floats
    ) -> None:
        self._weights = weights
        self._basis, self._triangle = np.linalg.qr(design * np.sqrt(weights)[:, None])
        self._moments = self._basis.T * weights @ self._basis
        rows = np.arange(len(design))
        self._members = sparse.csr_array((np.ones(len(rows)), (clusters, rows)))
        # A fit leans toward each cluster, which shrinks its residuals. This undoes it.
        self._adjusted, alone = np.empty_like(self._basis), []
        starts, sizes = self._members.indptr[:-1], np.diff(self._members.indptr)
        for size in np.unique(sizes):
            rows = self._members.indices[starts[sizes == size, None] + np.arange(size)]
            left, values, right = _svd(self._basis[rows])
            self._adjusted[rows] = (
                left * (values * _inflation(values**2))[:, None] @ right
            )
            alone.append(right[values**2 > 1 - _TOLERANCE])
        #: The directions that one cluster decides, so that no residual shows an error.
        self._untestable = np.vstack(alone)

    def of(self, contrast: Floats, residuals: Floats) -> tuple[Floats, float]:
        """Return each outcome's error of ``contrast @ coefficients``, and their df.

        They are NaN if the estimate rests largely on a single cluster.
        """
        influence, df = self.influence(contrast)
        if np.isnan(df):
            return np.full(residuals.shape[1], np.nan), df
        return np.linalg.norm(influence @ residuals, axis=0), df

    def loadings(self, contrast: Floats) -> Floats:
        """Return what each row's outcome is multiplied by in the estimate."""
        direction = np.linalg.solve(self._triangle.T, contrast)
        return np.sqrt(self._weights) * (self._basis @ direction)

    def influence(self, contrast: Floats) -> tuple[sparse.csr_array, float]:
        """Return the matrix that turns residuals into each cluster's error, and df."""
        direction = np.linalg.solve(self._triangle.T, contrast)
        blind = np.square(self._untestable @ direction).sum()
        if blind >= 0.5 * (direction @ direction):
            return self._members, np.nan
        weighted = sparse.csr_array(self._members * (self._adjusted @ direction))

        # The variance is a quadratic form in diag(own) - left @ right.T.
        own, fitted = weighted.power(2) @ self._weights, weighted @ self._basis
        heavy = weighted @ (self._basis * self._weights[:, None])
        heavy -= fitted @ self._moments / 2
        left, right = np.hstack([fitted, heavy]), np.hstack([heavy, fitted])
        lost, product = (left * right).sum(axis=1), right.T @ left
        trace = (own - lost).sum()
        square = own @ (own - 2 * lost) + (product * product.T).sum()
        # The part that no residual shows is taken to vary as the rest does.
        scale = direction @ self._moments @ direction / trace
        return weighted * np.sqrt(scale * self._weights), float(trace**2 / square)


def _svd(blocks: Floats) -> tuple[Floats, Floats, Floats]:
    """Decompose a stack of matrices. Single rows, the usual case, need no solver."""
    if blocks.shape[1] > 1:
        return np.linalg.svd(blocks, full_matrices=False)
    norms = np.linalg.norm(blocks, axis=2)
    units = blocks / np.maximum(norms, 1e-300)[:, None]
    return np.ones((len(blocks), 1, 1)), norms, units


def _inflation(leverages: Floats) -> Floats:
    left = 1 - leverages
    return (left > _TOLERANCE) / np.sqrt(np.maximum(left, _TOLERANCE))
