"""How the topics change over time."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.dates import as_periods
from sktopic.inspection._prevalence import shares_by_group
from sktopic.inspection._reading import Reading
from sktopic.inspection._report.gaps import find_gaps
from sktopic.inspection._report.periods import (
    ENOUGH_DOCUMENTS,
    choose_frequency,
    show_span,
)

_MOST_PERIODS = 500
#: In cutting time into thirds, a period of this many documents counts in full.
_FULL_PERIOD = 30
_N_FINDINGS = 4
_YEARS = 1000, 2200


class Timeline:
    """The topics' shares in each period, and in the early, middle and late ones."""

    def __init__(
        self,
        reading: Reading,
        moments: pd.Series,
        freq: str | None,
        clusters: NDArray[np.intp],
        random_state: Any,
    ) -> None:
        """Take each document's time, as a period of one second or as a number."""
        self._reading, self._clusters = reading, clusters
        self.n_missing = len(reading) - len(moments)
        moments = periods = moments[reading.is_filled[moments.index]]
        is_dated = isinstance(moments.dtype, pd.PeriodDtype)
        #: False for another kind of number, such as an age.
        self.is_time = is_dated or moments.between(*_YEARS).all()
        if is_dated:
            freq = choose_frequency(moments) if freq in (None, "auto") else freq
            periods = as_periods(moments, freq)
        if (n_periods := periods.nunique()) > _MOST_PERIODS:
            raise ValueError(
                f"There are {n_periods} points in time, but a report shows at most "
                f"{_MOST_PERIODS}. Pass a longer freq, round the numbers, or make them "
                "strings if they are labels."
            )
        table = shares_by_group(reading, periods.to_frame(), clusters, random_state)
        by_period = moments.groupby(periods)
        spans = {p: show_span(own, periods) for p, own in by_period}
        table["label"] = table["group"].astype(object).map(spans)
        starts = {p: show_span(own.sort_values()[:1], periods) for p, own in by_period}
        table["tick"] = table["group"].astype(object).map(starts)
        self._table = table.dropna(subset="share")

        is_counted = reading.is_counted[periods.index]
        weights = periods[is_counted].value_counts().sort_index().clip(1, _FULL_PERIOD)
        thirds = 3 * (weights.cumsum() - weights / 2) // weights.sum()
        #: The third of the time, from 0, of each counted document, by its position.
        self.eras = periods[is_counted].map(thirds.rank(method="dense") - 1).astype(int)
        self.era_labels = [
            show_span(own, periods) for _, own in moments.groupby(self.eras)
        ]
        #: The same for the periods, unless they are too small to have usual shares.
        self.codes = periods[is_counted].rank(method="dense")
        if weights.median() < ENOUGH_DOCUMENTS:
            self.codes = self.eras
        self.era_sizes = np.bincount(self.eras).tolist()
        means = pd.DataFrame(reading.shares[self.eras.index]).groupby(
            self.eras.to_numpy()
        )
        #: A row for each topic, and a column for each era.
        self.era_shares = means.mean().T.set_axis(reading.topics.numbers)
        #: What each topic with a clear change did, the largest change first.
        self.changes: dict[int, dict[str, Any]] = {}

    @property
    def is_spread(self) -> bool:
        """Whether the documents come from several periods."""
        return len(self.era_labels) > 1

    def compare(self, groups: pd.Series | None) -> None:
        """Set each era against the earlier ones, and describe the clear changes."""
        if not self.is_spread:
            return
        last = len(self.era_labels) - 1
        steps = [([last], [0]), ([1], [0]), ([2], [1])][: 3 if last == 2 else 1]
        gaps = find_gaps(self._reading, self.eras, steps, self._clusters, groups)
        ranges = np.ptp(self.era_shares.to_numpy(), axis=1)
        for column in np.argsort(-ranges):
            signs = gaps.sign[:, column]
            if verb := _verb(*signs):
                self.changes[int(self.era_shares.index[column])] = {
                    "verb": verb,
                    "is_confounded": gaps.is_confounded[signs != 0, column].all(),
                }

    def findings(self) -> list[int]:
        """Return the topics that changed most, with those that grew first."""
        grown = [t for t, change in self.changes.items() if change["verb"] == "grew"]
        chosen = [*dict.fromkeys([*grown[:2], *self.changes])][:_N_FINDINGS]
        return sorted(chosen, key=lambda topic: topic not in grown)

    def peak(self, topic: int) -> dict[str, Any] | None:
        """Return a topic's highest period, among those with enough documents."""
        own = self._table[(self._table["topic"] == topic) & ~self._table["thin"]]
        return own.loc[own["share"].idxmax()].to_dict() if len(own) > 1 else None

    def for_script(self) -> dict[str, Any]:
        """Return the periods, and each topic's share and interval in them."""
        periods = self._table.drop_duplicates("group")
        places = [getattr(period, "ordinal", period) for period in periods["group"]]
        figures = self._table[["share", "low", "high"]].round(4).astype(object)
        figures = figures.where(figures.notna(), None)
        return {
            "periods": periods[["label", "tick", "thin"]]
            .assign(x=places, count=periods["n_documents"])
            .to_dict("records"),
            "topics": {
                int(topic): own.to_numpy().tolist()
                for topic, own in figures.groupby(self._table["topic"])
            },
        }


def _verb(overall: int, first: int = 0, second: int = 0) -> str | None:
    """Describe the signs of the whole change, and of its two steps."""
    if first * second < 0:
        return "rose, then fell" if first > 0 else "fell, then rose"
    return {1: "grew", -1: "shrank"}.get(overall)
