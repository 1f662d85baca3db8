"""Set new documents against those that came before."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.folder.counts import Counts
from sktopic._cli.run import Run
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._statistics.intervals import korn_graubard

_CONFIDENCE = 0.95


def questions_then(earlier: Counts, now: list[str]) -> NDArray[np.intp]:
    """Return each earlier answer's position among today's questions, or -1."""
    then = earlier.questions
    # Columns that have all been renamed are taken in their order.
    by_order = len(then) == len(now) and not {*then} & {*now}
    places = np.arange(len(now)) if by_order else pd.Index(now).get_indexer(then)
    return places[earlier.tally.owners % len(then)]


def compare_with_earlier(run: Run) -> dict[int, pd.DataFrame]:
    """Return for each question both sizes of each theme, the greatest change first."""
    if (earlier := run.data.earlier) is None:
        return {}
    tally, is_known = earlier.in_columns_of(run.analysis.topics)
    asked, tables = questions_then(earlier, [*run.answers.positions]), {}
    for number, count in enumerate(run.questions):
        then, now = tally[asked == number].with_other(), count.tally.with_other()
        if not (len(then) and len(now)):
            continue
        change = now.shares - then.shares
        # The two intervals' reaches add in squares (Newcombe 1998).
        reaches = _reach(now, run.clusters), _reach(then, earlier.clusters)[::-1]
        down, up = np.linalg.norm(reaches, axis=0)
        table = pd.DataFrame(
            {
                "earlier_mentions": then.counts,
                "earlier_share": then.shares,
                "n_mentions": now.counts,
                "mention_share": now.shares,
                "change": change,
                "low": change - down,
                "high": change + up,
            },
            dtype=float,
        )
        of_then = table.columns.difference(["n_mentions", "mention_share"])
        table.loc[np.flatnonzero(~is_known), of_then] = np.nan
        tables[number] = table.sort_values(
            "change", key=abs, ascending=False, kind="stable"
        )
    return tables


def _reach(tally: Tally, clusters: NDArray[np.intp]) -> Floats:
    """Return how far each share's interval reaches down and up."""
    if len(np.unique(clusters[tally.owners])) < 2:
        return np.array([tally.shares, 1 - tally.shares])
    return np.abs(korn_graubard(tally, clusters, _CONFIDENCE) - tally.shares)
