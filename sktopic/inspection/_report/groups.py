"""How the topics differ between groups."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.groups import group_codes, group_labels, show_group
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._statistics.gaps import find_gaps
from sktopic.inspection._statistics.prevalence import shares_by_group

Records = list[dict[str, Any]]

# Only the largest groups are listed, which bounds the file; tested, which bounds the
# time; and put into the table, which must fit a page.
_MOST_LISTED, _MOST_TESTED, _MOST_IN_TABLE = 200, 50, 20
_N_FINDINGS, _MOST_PER_GROUP = 4, 2


class Groups:
    """The topics' shares in the largest groups, and where one stands out."""

    def __init__(
        self,
        analysis: Shareable,
        values: pd.DataFrame,
        clusters: NDArray[np.intp],
        times: pd.Series | None,
        random_state: Any,
    ) -> None:
        """Take the documents' groups, and the ``times`` that could explain a gap."""
        self.title = analysis.mask(" and ".join(c for c in values if _is_named(c)))
        self.n_missing = len(analysis) - len(values)
        codes = group_codes(values)
        labels = group_labels(values).astype(object).groupby(codes).first()
        sizes, self.n_groups = codes.value_counts(), len(labels)

        #: A row for each listed group, by its code.
        self.listed = pd.DataFrame(index=np.sort(sizes.index[:_MOST_LISTED]))
        self.listed["label"] = _show_labels(analysis, labels[self.listed.index])
        is_read = codes.isin(self.listed.index) & analysis.is_filled[codes.index]
        table = shares_by_group(
            Tally.of(analysis), analysis.names, values[is_read], clusters
        )
        #: A row for each topic in each listed group that has a known word. It lacks the
        #: columns of ``values``, whose names could be those of its own.
        self.cells = table.loc[:, :"thin"].assign(
            code=np.repeat(np.unique(codes[is_read]), len(analysis.topics)), sign=0
        )
        firsts = self.cells.drop_duplicates("code").set_index("code")
        counts = firsts["n_documents"].reindex(self.listed.index, fill_value=0)
        self.listed["n_documents"], self.listed["n_unassigned"] = counts, sizes - counts
        self.listed["thin"] = firsts["thin"].reindex(counts.index, fill_value=True)
        self.in_table = counts[counts > 0].nlargest(_MOST_IN_TABLE).index.sort_values()

        counted = codes[analysis.is_counted[codes.index]]
        testable = counts[~self.listed["thin"]]
        self.tested = testable.nlargest(_MOST_TESTED).index.sort_values()
        self.is_tested = counted.nunique() > 1 and len(self.tested) > 0
        if self.is_tested:
            self._compare(analysis, counted, clusters, times)
        # The page asks for each topic and group, and a query of a table is slow.
        self._of_topic, self._of_group = defaultdict(list), defaultdict(list)
        for cell in self.cells.to_dict("records"):
            self._of_topic[cell["topic"]].append(cell)
            self._of_group[cell["code"]].append(cell)

    def findings(self) -> Records:
        """Return the widest gaps of different topics, with the excesses first."""
        if not self.is_tested:
            return []
        clear = self.cells[self.cells["sign"] != 0]
        clear = clear.sort_values(["sign", "gap"], ascending=False)
        clear = clear.drop_duplicates("topic").groupby("code").head(_MOST_PER_GROUP)
        return clear.head(_N_FINDINGS).to_dict("records")

    def row_of(self, topic: int) -> Records:
        """Return a topic's cells of the table."""
        return [cell for cell in self._of_topic[topic] if cell["code"] in self.in_table]

    def largest_share(self) -> float:
        """Return the top of the table's scale, which a tiny group must not set."""
        cells = self.cells[self.cells["code"].isin(self.in_table)]
        return float(
            np.max(cells.loc[~cells["thin"], "share"].to_numpy(), initial=0.01)
        )

    def leading_groups(self, topic: int) -> Records:
        """Return the groups in which a topic is clearly commoner than in the others."""
        return _largest(cell for cell in self._of_topic[topic] if cell["sign"] > 0)

    def leading_topics(self, code: int) -> Records:
        """Return a group's largest topics."""
        return _largest(cell for cell in self._of_group[code] if cell["share"] > 0)

    def _compare(
        self,
        analysis: Analysis,
        codes: pd.Series,
        clusters: NDArray[np.intp],
        times: pd.Series | None,
    ) -> None:
        """Set each tested group against all others, in ``cells``."""
        tested = self.tested
        sets = pd.Series(tested.get_indexer(codes), codes.index)
        # The remaining groups only add to the baseline, as one last set.
        sets = sets.replace(-1, len(tested))
        comparisons = [
            ([own], [other for other in range(sets.max() + 1) if other != own])
            for own in range(len(tested))
        ]
        gaps = find_gaps(Tally.of(analysis), sets, comparisons, clusters, times)
        rows = self.cells["code"].isin(tested)
        self.cells.loc[rows, "sign"] = gaps.sign.ravel()
        self.cells.loc[rows, "baseline"] = gaps.baseline.ravel()
        self.cells.loc[rows, "gap"] = np.abs(gaps.share - gaps.baseline).ravel()
        self.cells.loc[rows, "is_confounded"] = gaps.is_confounded.ravel()


def _largest(cells: Iterable[dict[str, Any]]) -> Records:
    return nlargest(3, cells, key=itemgetter("share"))


def _show_labels(analysis: Shareable, labels: pd.Series) -> list[str]:
    """Return the groups' names. Those that are masked get a number, to differ."""
    return [
        shorten(
            masked if (masked := analysis.mask(text)) == text else f"{masked} {n}", 60
        )
        for n, text in enumerate(map(show_group, labels), 1)
    ]


def _is_named(column: Any) -> bool:
    return isinstance(column, str) and not column.startswith("by_")
