"""The themes' shares, corrected by a person's codes for a random sample."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report.inputs import Checks
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._statistics.checks import checked_shares


class Corrected(NamedTuple):
    """Always of whole documents, since those are what people check."""

    n_checked: int
    total: int
    #: The rows of ``checked_shares``, by theme.
    rows: dict[str, dict[str, Any]]


def correct(
    analysis: Analysis, sizes: Sizes, checks: Checks, clusters: NDArray[np.intp]
) -> Corrected | None:
    """Return the corrected shares, unless no answer has been checked."""
    themes = sizes.themes
    owners, firsts = np.unique(sizes.tally.owners, return_index=True)
    is_checked, is_settled = checks.is_checked[owners], None
    if checks.is_settled is not None:
        is_settled = checks.is_settled[owners]
        is_checked &= ~is_settled
    if not is_checked.any():
        return None
    tally = Tally(owners, analysis.marks[owners], sizes.tally.weights[firsts])
    table = checked_shares(
        themes.count(tally),
        themes.extend(checks.truth[owners]),
        is_checked,
        is_settled=is_settled,
        clusters=clusters,
    )
    rows = table.set_axis(themes.keys).to_dict("index")
    return Corrected(int(is_checked.sum()), len(owners), rows)
