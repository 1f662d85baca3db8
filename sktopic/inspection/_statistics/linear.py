"""Regress one outcome on many sparse columns, with errors that hold for few rows.

``ClusteredErrors`` finds exact degrees of freedom, at a cost of the columns' cube for
all of them. Here they are approximate, and 150 columns take no time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from sktopic.inspection._analysis.topics import Floats

_TOLERANCE = 1e-9


class Estimate(NamedTuple):
    """A value, its interval, and the p-value of its being 0."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan


class Scatter:
    """How outcomes vary about their expected values, alone and within a source."""

    def __init__(self, residuals: Floats, sources: NDArray[np.intp]) -> None:
        self._sources, self._variance = sources, np.mean(residuals**2)
        sizes, totals = np.bincount(sources), np.bincount(sources, residuals)
        products = totals @ totals - residuals @ residuals
        most = sizes @ (sizes - 1) * self._variance
        self._correlation = np.clip(products / most, 0, 1) if most else 0

    def estimate(
        self, value: float, loadings: Floats, residuals: Floats, confidence: float
    ) -> Estimate:
        """Give ``value``, which is ``loadings @ outcomes``, the wider of two intervals.

        The robust one holds where a theme's ratings scatter more than others. That of
        equal scatter holds where its few ratings all happen to be five stars.
        """
        alone, together = (
            np.bincount(self._sources, loadings**2),
            np.bincount(self._sources, loadings) ** 2,
        )
        parts = alone + self._correlation * (together - alone)
        df = max(parts.sum() ** 2 / (parts @ parts) - 1, 1)
        robust = np.linalg.norm(np.bincount(self._sources, loadings * residuals))
        errors = np.array([robust, np.sqrt(self._variance * parts.sum())])
        dfs = [df, max(len(parts) - 1, df)]
        margin = np.max(special.stdtrit(dfs, (1 + confidence) / 2) * errors)
        # An outcome that never varies has an error of rounding alone.
        t_values = abs(value) / errors.clip(_TOLERANCE)
        p_value = 2 * special.stdtr(dfs, -t_values).max()
        return Estimate(value, value - margin, value + margin, p_value)


class SparseRegression:
    """Weighted least squares on a design that need not have full rank."""

    def __init__(
        self,
        design: sparse.csr_array,
        outcomes: Floats,
        weights: Floats,
        sources: NDArray[np.intp],
    ) -> None:
        self._design, self._weighted = design, sparse.csr_array(design.T * weights)
        values, vectors = np.linalg.eigh((self._weighted @ design).toarray())
        is_kept = values > _TOLERANCE * values[-1]
        self._unknowable = vectors[:, ~is_kept]
        self._root = vectors[:, is_kept] / np.sqrt(values[is_kept])
        self._coefficients = self._root @ (self._root.T @ (self._weighted @ outcomes))

        # A fit leans toward each row and source, which shrinks their residuals.
        members = sparse.csr_array((weights, (sources, np.arange(len(sources)))))
        of_rows = self._squares(design) * weights
        of_sources = self._squares(members @ design) / members.sum(axis=1)
        left = (1 - np.maximum(of_rows, of_sources[sources])).clip(_TOLERANCE)
        self._residuals = (outcomes - design @ self._coefficients) / np.sqrt(left)
        self._scatter = Scatter(self._residuals, sources)

    def estimate(self, contrast: Floats, confidence: float) -> Estimate:
        """Estimate ``contrast @ coefficients``, or NaN if the design cannot tell it."""
        if np.abs(contrast @ self._unknowable).sum() > np.sqrt(_TOLERANCE):
            return Estimate()
        loadings = self._root @ (contrast @ self._root) @ self._weighted
        value = float(contrast @ self._coefficients)
        return self._scatter.estimate(value, loadings, self._residuals, confidence)

    def _squares(self, rows: sparse.csr_array) -> Floats:
        squares = ((rows @ column) ** 2 for column in self._root.T)
        return sum(squares, np.zeros(rows.shape[0]))
