"""Set new documents against those that came before."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.run import Run
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._report.earlier import find_signs
from sktopic.inspection._report.inputs import Earlier
from sktopic.inspection._statistics.intervals import korn_graubard

_CONFIDENCE = 0.95


def earlier_answers(run: Run) -> Earlier | None:
    """Return the earlier answers, by today's themes and questions."""
    if (counts := run.data.earlier) is None:
        return None
    tally, is_known = counts.in_columns_of(run.analysis.topics)
    then, now = counts.questions, [*run.answers.positions]
    # Columns that have all been renamed are taken in their order.
    by_order = len(then) == len(now) and not {*then} & {*now}
    places = np.arange(len(now)) if by_order else pd.Index(now).get_indexer(then)
    label = run.analysis.mask(counts.label)
    return Earlier(tally, label, places[tally.owners % len(then)], ~is_known)


def compare_with_earlier(run: Run) -> dict[int, pd.DataFrame]:
    """Return for each question both sizes of each theme, the greatest change first."""
    if not (run.data.earlier and (earlier := earlier_answers(run))):
        return {}
    tables = {}
    for number, count in enumerate(run.questions):
        then = earlier.tally[np.asarray(earlier.questions) == number].with_other()
        now = count.tally.with_other()
        if not (len(then) and len(now)):
            continue
        change = now.shares - then.shares
        # The two intervals' reaches add in squares (Newcombe 1998).
        reaches = (
            _reach(now, run.clusters),
            _reach(then, run.data.earlier.clusters)[::-1],
        )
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
        signs = find_signs(now, then, run.clusters, len(run.questions))
        table["is_clear"] = np.where(signs, "yes", "")
        of_then = table.columns.difference(["n_mentions", "mention_share"])
        table.loc[np.flatnonzero(np.asarray(earlier.is_new)), of_then] = np.nan
        tables[number] = table.sort_values(
            "change", key=abs, ascending=False, kind="stable"
        )
    return tables


def _reach(tally: Tally, clusters: NDArray[np.intp]) -> Floats:
    """Return how far each share's interval reaches down and up."""
    if len(np.unique(clusters[tally.owners])) < 2:
        return np.array([tally.shares, 1 - tally.shares])
    return np.abs(korn_graubard(tally, clusters, _CONFIDENCE) - tally.shares)
