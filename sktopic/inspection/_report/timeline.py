"""How the topics change over time, or along another scale such as age."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._report.periods import Periods
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._statistics.gaps import LEAST_RATIO, Gaps, find_gaps

#: In cutting time into thirds, a period of this many documents counts in full.
_FULL_PERIOD = 30
#: A step of this part of a topic's range is one that a reader would notice.
_VISIBLE_STEP = 0.15


class Timeline:
    """The topics' shares in each period, and in the eras: early, middle and late."""

    def __init__(
        self,
        sizes: Sizes,
        periods: Periods,
        clusters: NDArray[np.intp],
        groups: pd.Series | None,
        n_timelines: int,
    ) -> None:
        """Take the documents' periods, and the ``groups`` that could explain a gap."""
        tally, self._periods = sizes.tally, periods
        self._dated = dated = periods.values[periods.values.index.isin(tally.owners)]
        table = sizes.by_group(dated.to_frame(), clusters)
        self._table = table.astype({"group": object})
        self._labels = periods.labels(dated)

        counts = dated.value_counts().sort_index()
        lengths = counts.clip(upper=_FULL_PERIOD)
        thirds = 3 * (lengths.cumsum() - lengths / 2) // lengths.sum()
        eras = dated.map(thirds.rank(method="dense") - 1).astype(int)
        #: Each document's period, or its era if periods have few documents.
        self.codes = dated.rank(method="dense") if counts.median() >= THIN else eras

        by_era = sizes.by_group(eras.to_frame(), clusters)
        firsts = by_era.drop_duplicates("group")
        self.era_labels = list(periods.labels(eras).values())
        self.era_sizes = firsts["n_answers"].tolist()
        self.era_effective_sizes = firsts["effective_size"].tolist()
        #: A row for each topic, and a column for each era.
        self.era_shares = pd.DataFrame(
            by_era["share"].to_numpy().reshape(len(firsts), -1).T, sizes.numbers
        )
        usual = tally[np.isin(tally.owners, dated.index)].shares
        #: Each topic's highest period, if that stands out from its usual share.
        self.peaks = self._find_peaks(pd.Series(usual, sizes.numbers))

        is_enough = ~firsts["thin"].to_numpy()
        self.is_spread = len(self.era_labels) > 1
        self.is_tested = self.is_spread and is_enough[0] and is_enough[-1]
        #: What each topic with a clear change did, the largest change first.
        self.changes: dict[int, dict[str, Any]] = {}
        if self.is_tested:
            # The last era against the first, and then each against the one before.
            pairs = [([len(is_enough) - 1], [0])]
            pairs += [([1], [0]), ([2], [1])] if is_enough.sum() == 3 else []
            self._describe(find_gaps(tally, eras, pairs, clusters, groups, n_timelines))

    def findings(self, n: int) -> list[int]:
        """Return the topics that changed most, with those that grew first."""
        grown = [t for t, change in self.changes.items() if change["verb"] == "grew"]
        chosen = [*dict.fromkeys([*grown[:2], *self.changes])][:n]
        return sorted(chosen, key=lambda topic: topic not in grown)

    def for_script(self, topics: set[int], *, is_weighted: bool) -> dict[str, Any]:
        """Return the periods, and these topics' shares and intervals in them."""
        ticks = self._periods.labels(self._dated, start_only=True)
        rows = self._table.drop_duplicates("group")
        figures = self._table[["share", "low", "high"]].round(4).astype(object)
        figures = figures.where(figures.notna(), None)
        return {
            "periods": [
                {
                    "x": getattr(row.group, "ordinal", row.group),
                    "label": self._labels[row.group],
                    "tick": ticks[row.group],
                    "count": row.n_answers,
                    "thin": row.thin,
                }
                | ({"effective": round(row.effective_size)} if is_weighted else {})
                for row in rows.itertuples()
            ],
            "topics": {
                int(topic): own.to_numpy().tolist()
                for topic, own in figures.groupby(self._table["topic"])
                if topic in topics
            },
        }

    def _find_peaks(self, usual: pd.Series) -> dict[int, dict[str, Any]]:
        steady = self._table[~self._table["thin"]]
        highest = steady.loc[steady.groupby("topic")["share"].idxmax()]
        return {
            row["topic"]: row | {"label": self._labels[row["group"]]}
            for row in highest.to_dict("records")
            if row["low"] > LEAST_RATIO * usual[row["topic"]] > 0
        }

    def _describe(self, gaps: Gaps) -> None:
        ranges = np.ptp(self.era_shares.to_numpy(), axis=1)
        for column in np.argsort(-ranges):
            signs = gaps.sign[:, column]
            if verb := _verb(signs, self.era_shares.iloc[column].to_numpy()):
                self.changes[int(self.era_shares.index[column])] = {
                    "verb": verb,
                    "range": ranges[column],
                    "is_confounded": gaps.is_confounded[signs != 0, column].all(),
                }


def _verb(signs: NDArray[np.intp], shares: Floats) -> str | None:
    """Describe a course, from the signs of its whole change and of its two steps."""
    overall, *steps = signs.tolist()
    if steps in ([1, -1], [-1, 1]):
        return "rose, then fell" if steps[0] > 0 else "fell, then rose"
    if not overall:
        return None
    verb = "grew" if overall > 0 else "shrank"
    # "Grew" alone would mislead beside figures that end in a fall.
    is_contrary = overall * np.diff(shares) < -_VISIBLE_STEP * np.ptp(shares)
    return f"{verb} early on" if is_contrary[-1] else verb
