"""Intervals of weighted shares, where answers of one source are not independent."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special, stats

from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.tally import Tally, kish_size
from sktopic.inspection._analysis.topics import Floats

#: From this many independent documents on, percentiles serve as an interval.
_MANY = 50
#: How many times as far as Student's interval one end may reach.
_MOST_SKEW = 2
#: How many of the resamples' weights are in memory at once.
_BLOCK = 2**22
_N_HALVINGS = 24


def korn_graubard(
    tally: Tally, clusters: NDArray[np.intp], confidence: float
) -> Floats:
    """Return the ends of the exact binomial interval, at the design's effective size.

    That is the size of a simple random sample with the same error (Korn and Graubard
    1998). Unlike resamples, it leaves room above a count of zero. Their correction
    for the number of sources is made by leverage and by Kish's size, which is the same
    for equal sources, and keeps its level where a few weigh most.
    """
    by_source, shares = _by_source(tally, clusters), tally.shares.clip(0, 1)
    sizes, totals = by_source.sum(axis=1), by_source @ tally.marks
    spread, leverages = shares * (1 - shares), sizes / sizes.sum()
    excess = totals / sizes.sum() - np.outer(leverages, shares)
    variance = 1 / (1 - leverages).clip(1e-12) @ np.square(excess)
    own = np.divide(
        spread, variance, np.full_like(spread, np.inf), where=variance > 1e-20
    )

    # A few mentions say little of their own error, so it is at least the usual one.
    usual = spread.sum() / variance.sum() if variance.sum() > 1e-20 else 0
    usual = min(max(usual, kish_size(sizes)), tally.effective_size)
    is_partial = totals < sizes[:, None] * (1 - 1e-9)
    is_rare = np.minimum((totals > 0).sum(axis=0), is_partial.sum(axis=0)) < THIN
    size = np.minimum(own, np.where(is_rare, usual, len(tally)))

    tail = (1 - confidence) / 2
    dfs = len(tally) - 1, max(kish_size(sizes) - 1, 1)
    size *= np.divide(*special.stdtrit(dfs, tail)) ** 2
    hits, misses = size * shares, size * (1 - shares)
    low = special.betaincinv(hits, misses + 1, tail)
    high = special.betaincinv(hits + 1, misses, 1 - tail)
    return np.array([np.where(hits > 0, low, 0), np.where(misses > 0, high, 1)])


def mid_p(rates: Floats, sizes: Floats, confidence: float) -> Floats:
    """Return the ends of Lancaster's mid-p interval, for effective ``sizes`` above 0.

    It is the exact binomial interval with the observed count at half weight, and so
    holds its level on average, where that one always exceeds it.
    """
    hits, misses = rates * sizes, (1 - rates) * sizes
    levels = np.array([[1 - confidence], [1 + confidence]]) / 2
    ends = np.full((2, len(rates)), 0.5)
    for step in 0.5 ** np.arange(2, _N_HALVINGS):
        at_least = special.betainc(hits.clip(1e-12), misses + 1, ends)
        more = special.betainc(hits + 1, misses.clip(1e-12), ends)
        ends += np.where((at_least + more) / 2 < levels, step, -step)
    return np.array([np.where(hits > 0, ends[0], 0), np.where(misses > 0, ends[1], 1)])


def bootstrap(
    tally: Tally,
    clusters: NDArray[np.intp],
    confidence: float,
    n_resamples: int,
    generator: np.random.Generator,
) -> Floats:
    """Return the ends of the mean shares' interval, from resamples of whole sources."""
    levels = np.array([1 - confidence, 1 + confidence]) / 2
    by_source, shares, mean = _by_source(tally, clusters), tally.marks, tally.shares
    sizes = by_source.sum(axis=1)[:, None]
    if len(sizes) == len(tally) >= _MANY and not np.ptp(sizes):
        means = _resampled_sums(shares, n_resamples, generator) / len(tally)
        return np.quantile(means, levels, axis=0)
    # Shares are skewed, so percentiles of few or unequal sources are far too narrow.
    excess = by_source @ (shares - mean)
    columns = np.hstack([excess, excess**2, excess * sizes, sizes, sizes**2])
    sums = _resampled_sums(columns, n_resamples, generator)
    total, square, product = np.split(sums[:, :-2], 3, axis=1)
    # Each resample's shift from the mean, in units of its own standard error.
    shift = total / sums[:, [-2]]
    variance = square - 2 * shift * product + shift**2 * sums[:, [-1]]
    t_values = total / np.sqrt(np.maximum(variance, 1e-24))
    # A resample that lacks a topic has next to no error, and would give 0 to 100%.
    limit = _MOST_SKEW * stats.t.ppf(levels[1], len(sizes) - 1)
    t_values = np.clip(t_values, -limit, limit)
    error = np.linalg.norm(excess, axis=0) / sizes.sum()
    ends = mean - error * np.quantile(t_values, levels[::-1], axis=0)
    # So few documents can all miss a kind that makes up this much of their group.
    size = tally.effective_size
    missed = 1 - levels[0] ** (1 / size) if size < THIN else 0
    low, high = mean * (1 - missed), mean + (1 - mean) * missed
    return np.clip(ends, [np.zeros_like(mean), high], [low, np.ones_like(mean)])


def _by_source(tally: Tally, clusters: NDArray[np.intp]) -> sparse.csr_array:
    """Return the answers' weights, in a row for each source."""
    sources = pd.factorize(clusters[tally.owners])[0]
    return sparse.csr_array((tally.weights, (sources, np.arange(len(tally)))))


def _resampled_sums(
    rows: Floats, n_resamples: int, generator: np.random.Generator
) -> Floats:
    # scipy's bootstrap would copy the rows for every resample. Weights need no copy.
    n = len(rows)
    step = max(_BLOCK // n, 1)
    sums = []
    for start in range(0, n_resamples, step):
        size = min(step, n_resamples - start)
        draws = generator.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        weights = np.bincount(draws.ravel(), minlength=size * n).reshape(size, n)
        sums.append(weights @ rows)
    return np.vstack(sums)
