"""Decide which differences between sets of documents deserve a sentence."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._statistics.robust import ClusteredErrors

_FALSE_DISCOVERY_RATE = 0.05
_LEAST_OF_A_KIND = 5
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
    analysis: Analysis,
    sets: pd.Series,
    comparisons: list[tuple[list[int], list[int]]],
    clusters: NDArray[np.intp],
    other: pd.Series | None,
) -> Gaps:
    """Compare the documents of some sets with those of others.

    ``sets`` numbers the counted documents from 0, and is indexed by their positions. So
    is ``other``, a second way to divide them that could be the true cause of a gap.
    """
    shares, codes = analysis.shares[sets.index], sets.to_numpy()
    sizes = np.bincount(codes)
    design = np.eye(len(sizes))[codes]
    averaging = design.T / sizes[:, None]
    means = averaging @ shares

    weights = np.zeros((2, len(comparisons), len(sizes)))
    for row, sides in enumerate(comparisons):
        for side, members in enumerate(sides):
            weights[side, row, members] = sizes[members] / sizes[members].sum()
    (share, baseline), contrasts = weights @ means, weights[0] - weights[1]
    gap = share - baseline

    sources = pd.factorize(clusters[sets.index])[0]
    robust = ClusteredErrors(design, shares - means[codes], sources)
    errors, dfs = map(np.array, zip(*map(robust.of, contrasts), strict=True))
    # A few documents that all lack a topic would seem to have no error at all.
    pooled = np.outer(np.sqrt(contrasts**2 @ (1 / sizes)), shares.std(axis=0))
    t_values = np.abs(gap) / np.maximum(errors, pooled + 1e-9)
    p_values = np.nan_to_num(2 * stats.t.sf(t_values, dfs[:, None]), nan=1)
    q_values = stats.false_discovery_control(p_values.ravel()).reshape(gap.shape)
    is_clear = (
        (q_values < _FALSE_DISCOVERY_RATE)
        & (np.maximum(share, baseline) >= LEAST_RATIO * np.minimum(share, baseline))
        & (np.abs(gap) >= _LEAST_LEAD / gap.shape[1])
    )

    expected = np.zeros_like(gap)
    if other is not None:
        kinds = other.reindex(sets.index)
        # The mean of a few documents would explain their own shares.
        is_common = kinds.map(kinds.value_counts()) >= _LEAST_OF_A_KIND
        kinds = kinds.where(is_common, -1).to_numpy()
        usual = pd.DataFrame(shares).groupby(kinds).transform("mean").to_numpy()
        expected = contrasts @ averaging @ usual
    sign = np.sign(gap).astype(np.intp) * is_clear
    return Gaps(share, baseline, sign, sign * expected >= np.abs(gap) / 2 + 1e-9)
