"""How the topics change over time, or along another scale such as age."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._report.periods import Periods
from sktopic.inspection._statistics.gaps import LEAST_RATIO, Gaps, find_gaps
from sktopic.inspection._statistics.prevalence import are_thin, shares_by_group

#: In cutting time into thirds, a period of this many documents counts in full.
_FULL_PERIOD = 30
_N_FINDINGS = 4
#: A step of this part of a topic's range is one that a reader would notice.
_VISIBLE_STEP = 0.15


class Timeline:
    """The topics' shares in each period, and in the eras: early, middle and late."""

    def __init__(
        self,
        analysis: Analysis,
        periods: Periods,
        clusters: NDArray[np.intp],
        groups: pd.Series | None,
        random_state: Any,
    ) -> None:
        """Take the documents' periods, and the ``groups`` that could explain a gap."""
        self.periods = periods
        tally = Tally.of(analysis)
        table = shares_by_group(
            tally, analysis.names, periods.values.to_frame(), clusters
        )
        self._table = table.dropna(subset="share").astype({"group": object})
        self._labels = periods.labels(periods.values)

        counted = periods.values[analysis.is_counted[periods.values.index]]
        sizes = counted.value_counts().sort_index()
        weights = sizes.clip(upper=_FULL_PERIOD)
        thirds = 3 * (weights.cumsum() - weights / 2) // weights.sum()
        eras = counted.map(thirds.rank(method="dense") - 1).astype(int)
        #: Each counted document's period, or its era if periods have few documents.
        self.codes = counted.rank(method="dense") if sizes.median() >= THIN else eras

        self.era_labels = list(periods.labels(eras).values())
        self.era_sizes = np.bincount(eras).tolist()
        shares = pd.DataFrame(
            analysis.marks[eras.index], eras.index, analysis.topics.numbers
        )
        #: Each topic's highest period, if that stands out from its usual share.
        self.peaks = self._find_peaks(shares.mean())
        #: A row for each topic, and a column for each era.
        self.era_shares = shares.groupby(eras).mean().T

        n_sources = pd.Series(clusters[eras.index], eras.index).groupby(eras).nunique()
        is_enough = ~are_thin(np.bincount(eras), n_sources.to_numpy())
        self.is_spread = len(self.era_labels) > 1
        self.is_tested = self.is_spread and is_enough[0] and is_enough[-1]
        #: What each topic with a clear change did, the largest change first.
        self.changes: dict[int, dict[str, Any]] = {}
        if self.is_tested:
            # The last era against the first, and then each against the one before.
            pairs = [([len(is_enough) - 1], [0])]
            pairs += [([1], [0]), ([2], [1])] if is_enough.sum() == 3 else []
            self._describe(find_gaps(tally, eras, pairs, clusters, groups))

    def findings(self) -> list[int]:
        """Return the topics that changed most, with those that grew first."""
        grown = [t for t, change in self.changes.items() if change["verb"] == "grew"]
        chosen = [*dict.fromkeys([*grown[:2], *self.changes])][:_N_FINDINGS]
        return sorted(chosen, key=lambda topic: topic not in grown)

    def for_script(self) -> dict[str, Any]:
        """Return the periods, and each topic's share and interval in them."""
        ticks = self.periods.labels(self.periods.values, start_only=True)
        rows = self._table.drop_duplicates("group")[["group", "n_documents", "thin"]]
        figures = self._table[["share", "low", "high"]].round(4).astype(object)
        figures = figures.where(figures.notna(), None)
        return {
            "periods": [
                {
                    "x": getattr(period, "ordinal", period),
                    "label": self._labels[period],
                    "tick": ticks[period],
                    "count": count,
                    "thin": thin,
                }
                for period, count, thin in rows.itertuples(index=False)
            ],
            "topics": {
                int(topic): own.to_numpy().tolist()
                for topic, own in figures.groupby(self._table["topic"])
            },
        }

    def _find_peaks(self, usual: pd.Series) -> dict[int, dict[str, Any]]:
        steady = self._table[~self._table["thin"]]
        highest = steady.loc[steady.groupby("topic")["share"].idxmax()]
        return {
            row["topic"]: row | {"label": self._labels[row["group"]]}
            for row in highest.to_dict("records")
            if row["low"] > LEAST_RATIO * usual[row["topic"]]
        }

    def _describe(self, gaps: Gaps) -> None:
        for column in np.argsort(-np.ptp(self.era_shares.to_numpy(), axis=1)):
            signs = gaps.sign[:, column]
            if verb := _verb(signs, self.era_shares.iloc[column].to_numpy()):
                self.changes[int(self.era_shares.index[column])] = {
                    "verb": verb,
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
