"""How the topics differ between groups."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._groups import group_labels, show_group
from sktopic.inspection._prevalence import shares_by_group
from sktopic.inspection._reading import Reading
from sktopic.inspection._report.gaps import find_gaps
from sktopic.inspection._topics import shorten

# Only the largest groups are listed, and fewer still fit into the table.
_MOST_LISTED, _MOST_IN_TABLE = 200, 20
_N_FINDINGS, _MOST_PER_GROUP = 4, 2


class Groups:
    """The topics' shares in the largest groups, and where one stands out."""

    def __init__(
        self,
        reading: Reading,
        values: pd.DataFrame,
        clusters: NDArray[np.intp],
        random_state: Any,
    ) -> None:
        self._reading, self._clusters = reading, clusters
        self.title = " and ".join(c for c in values if _is_named(c))
        self.n_missing = len(reading) - len(values)
        values = values[reading.is_filled[values.index]]
        labels = group_labels(values).astype(object)
        #: A number for the group of each document that has one, by its position.
        self.codes = values.groupby(list(values), observed=True).ngroup()
        self.n_groups = self.codes.nunique()

        listed = np.sort(self.codes.value_counts().index[:_MOST_LISTED])
        is_listed = self.codes.isin(listed)
        table = shares_by_group(reading, values[is_listed], clusters, random_state)
        #: A row for each listed group and topic. ``code`` identifies the group.
        self.cells = table.iloc[:, 1:].assign(
            code=np.repeat(listed, len(reading.topics)), is_high=False
        )
        self.listed = self.cells.groupby("code")[["n_documents", "thin"]].first()
        n_filled = self.codes.value_counts()
        self.listed["n_unassigned"] = n_filled - self.listed["n_documents"]
        firsts = labels[is_listed].groupby(self.codes).first()
        self.listed["label"] = [shorten(show_group(label), 60) for label in firsts]
        sizes = self.listed["n_documents"]
        self.in_table = sizes[sizes > 0].nlargest(_MOST_IN_TABLE).index.sort_values()
        self.findings: list[dict[str, Any]] = []
        self.is_tested = False

    def compare(self, times: pd.Series | None) -> None:
        """Set each group against all others, and choose the findings."""
        tested = self.listed.index[~self.listed["thin"]]
        codes = self.codes[self._reading.is_counted[self.codes.index]]
        # The remaining groups only add to the baseline, as one last set.
        sets = pd.Series(tested.get_indexer(codes) % (len(tested) + 1), codes.index)
        self.is_tested = (n_sets := sets.nunique()) > 1
        if not self.is_tested:
            return
        comparisons = [
            ([own], [s for s in range(n_sets) if s != own])
            for own in range(len(tested))
        ]
        gaps = find_gaps(self._reading, sets, comparisons, self._clusters, times)
        is_tested = self.cells["code"].isin(tested)
        self.cells.loc[is_tested, "is_high"] = gaps.sign.ravel() > 0
        high = self.cells[is_tested].assign(
            baseline=gaps.baseline.ravel(),
            gap=np.ravel(gaps.share - gaps.baseline),
            is_confounded=gaps.is_confounded.ravel(),
        )
        high = high[high["is_high"]].sort_values("gap", ascending=False)
        seen = Counter[int]()
        for row in high.drop_duplicates("topic").to_dict("records"):
            seen[row["code"]] += 1
            if seen[row["code"]] <= _MOST_PER_GROUP:
                self.findings.append(row)
        del self.findings[_N_FINDINGS:]

    def row_of(self, topic: int) -> list[dict[str, Any]]:
        """Return a topic's cells of the table."""
        own = self.cells[self.cells["topic"] == topic]
        return own[own["code"].isin(self.in_table)].to_dict("records")

    def largest_share(self) -> float:
        """Return the top of the table's scale, which a tiny group must not set."""
        cells = self.cells[self.cells["code"].isin(self.in_table)]
        solid = cells[~cells["thin"]]
        return float((solid if len(solid) else cells)["share"].max()) or 1

    def leading_groups(self, topic: int) -> list[dict[str, Any]]:
        """Return where a topic is commonest. A tiny group would lead by chance."""
        own = self.cells[(self.cells["topic"] == topic) & ~self.cells["thin"]]
        return own.nlargest(3, "share").to_dict("records")

    def leading_topics(self, code: int) -> list[dict[str, Any]]:
        """Return a group's largest topics."""
        own = self.cells[(self.cells["code"] == code) & (self.cells["share"] > 0)]
        return own.nlargest(3, "share").to_dict("records")


def _is_named(column: Any) -> bool:
    return isinstance(column, str) and not column.startswith("by_")
