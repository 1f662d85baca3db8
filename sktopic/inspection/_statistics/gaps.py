"""Decide which differences between sets of documents deserve a sentence."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special, stats

from sktopic.inspection._analysis.tally import Tally, kish_size
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._statistics.chance import Chance
from sktopic.inspection._statistics.robust import ClusteredErrors

_FALSE_DISCOVERY_RATE = 0.05
_LEAST_OF_A_KIND = 5
_TINY = 1e-12
#: A gap is large if one share is this many times the other ...
LEAST_RATIO = 1.25
#: ... and if it is this part of the average topic's size.
_LEAST_LEAD = 0.1


class Gaps(NamedTuple):
    """Each array has a row for each comparison, and a column for each topic."""

    share: Floats
    baseline: Floats
    #: 1 or -1 where the share lies clearly above or below its baseline, and else 0.
    sign: NDArray[np.intp]
    #: Whether the documents' other column, by itself, would make half of the gap.
    is_confounded: Flags


def find_gaps(
    tally: Tally,
    sets: pd.Series,
    comparisons: list[tuple[list[int], list[int]]],
    clusters: NDArray[np.intp],
    other: pd.Series | None,
    n_calls: int = 1,
) -> Gaps:
    """Compare the answers of some sets with those of others.

    ``sets`` is as for ``Tally.members``. An answer on both sides of a comparison counts
    on the first, so a ticked box is set against the answers that lack it. ``other`` is
    a second way to divide the documents that could be the true cause of a gap.
    ``n_calls`` whose findings are read together share one false discovery rate.
    """
    members, marks = tally.members(sets), sparse.csr_array(tally.marks, dtype=float)
    sources = clusters[tally.owners]
    kinds = None if other is None else _kinds(tally, other, members.sum(axis=0) > 0)
    usual = None if kinds is None else _means(kinds.T, tally.weights, marks)

    share, baseline, p_values, expected = np.full(
        (4, len(comparisons), marks.shape[1]), np.nan
    )
    for row, pair in enumerate(comparisons):
        first, second = (members[side].sum(axis=0) > 0 for side in pair)
        sides = np.array([first, second & ~first])
        if not sides.any(axis=1).all():
            continue
        share[row], baseline[row] = means = _means(sides, tally.weights, marks)
        own = sides.any(axis=0)
        p_values[row] = _test(
            sides[:, own], tally.weights[own], marks[own], sources[own], means
        )
        if kinds is not None:
            expected[row] = np.subtract(*_means(sides, tally.weights, kinds)) @ usual

    gap = np.nan_to_num(share - baseline)
    q_values = stats.false_discovery_control(np.nan_to_num(p_values, nan=1), axis=None)
    is_clear = (
        (q_values.reshape(gap.shape) < _FALSE_DISCOVERY_RATE / n_calls)
        & (np.maximum(share, baseline) >= LEAST_RATIO * np.minimum(share, baseline))
        & (np.abs(gap) >= _LEAST_LEAD * tally.shares.mean())
    )
    sign = np.sign(gap).astype(np.intp) * is_clear
    return Gaps(share, baseline, sign, sign * expected >= np.abs(gap) / 2 + 1e-9)


def _test(
    sides: Flags,
    weights: Floats,
    marks: sparse.csr_array,
    sources: NDArray[np.intp],
    means: Floats,
) -> Floats:
    """Return each topic's p-value for equal ``means`` on two sides.

    It is the likelihood-ratio test, divided by the design effect (Rao and Scott 1984).
    For rare topics, a t-test misses clear gaps and Pearson's test invents some.
    """
    design, contrast = sides.T.astype(float), np.array([1.0, -1.0])
    sources = pd.factorize(sources)[0]
    robust = ClusteredErrors(design, sources, weights)
    influence, df = robust.influence(contrast)
    # The squares of influence @ (marks - design @ means), which would be dense.
    seen, fitted = influence @ marks, influence @ design
    cross = (fitted.T @ fitted @ means - 2 * fitted.T @ seen) * means
    variance = seen.power(2).sum(axis=0) + cross.sum(axis=0)
    sizes, means = (
        np.array([kish_size(weights[s]) for s in sides]),
        means.clip(_TINY, 1 - _TINY),
    )
    simple = (1 / sizes) @ (means * (1 - means))
    effect = np.maximum(
        np.divide(variance, simple, np.zeros_like(simple), where=simple > 4 * _TINY),
        Chance(marks, sources, weights).design_effect(robust.loadings(contrast)),
    )
    overall = np.average(means, axis=0, weights=sizes)
    divergence = special.rel_entr([means, 1 - means], [[overall], [1 - overall]])
    deviance = 2 * sizes @ divergence.sum(axis=0).clip(0)
    return 2 * stats.t.sf(np.sqrt(deviance / effect.clip(1e-9)), df)


def _kinds(tally: Tally, other: pd.Series, is_compared: Flags) -> sparse.csr_array:
    """Return how much of each compared answer is of each kind. Rare kinds are one."""
    other = other.dropna()
    members = tally.members(pd.Series(pd.factorize(other)[0], other.index))
    members = sparse.csr_array(members * is_compared)
    # The mean of a few answers would explain their own mentions.
    common = members[members.sum(axis=1) >= _LEAST_OF_A_KIND]
    rest = sparse.csr_array([is_compared & (common.sum(axis=0) == 0)])
    kinds = sparse.vstack([common, rest])
    return sparse.csr_array((kinds / kinds.sum(axis=0).clip(1)).T)


def _means(members: Any, weights: Floats, values: sparse.csr_array) -> Floats:
    """Return the weighted mean of ``values`` for each row of ``members``."""
    weighted = sparse.csr_array(members) * weights
    return (weighted @ values).toarray() / weighted.sum(axis=1).clip(1e-300)[:, None]
