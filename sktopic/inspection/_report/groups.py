"""How the topics differ between groups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.groups import group_codes, group_labels, show_group
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._statistics.gaps import find_gaps

Records = list[dict[str, Any]]

# Only the largest groups are listed, which bounds the file; tested, which bounds the
# time; and put into a table, which must fit a page.
_MOST_LISTED, _MOST_TESTED, MOST_IN_TABLE = 200, 50, 20


def title_of(analysis: Shareable, names: Iterable[Any]) -> str:
    """Return what to call some columns, or nothing if they came without names."""
    named = [n for n in names if isinstance(n, str) and not n.startswith("by_")]
    return " and ".join(shorten(analysis.mask(name), 80) for name in named)


class Groups:
    """The topics' shares in the largest groups, and where one stands out."""

    def __init__(
        self,
        analysis: Shareable,
        sizes: Sizes,
        values: pd.DataFrame,
        clusters: NDArray[np.intp],
        times: pd.Series | None,
        ids: Iterator[int],
        n_tables: int,
    ) -> None:
        """Take the documents' groups, and the ``times`` that could explain a gap.

        The groups take their numbers on the page from ``ids``. This is one of
        ``n_tables`` comparisons of groups.
        """
        tally, self.title = sizes.tally, title_of(analysis, values)
        self.is_combined = values.shape[1] > 1
        # Numbered among all documents, a masked label is the same in each question.
        all_codes, is_own = group_codes(values), values.index.isin(tally.owners)
        values, codes = values[is_own], all_codes[is_own]
        self.is_overlapping = not values.index.is_unique
        self.n_missing = len(np.setdiff1d(tally.owners, values.index))
        self.n_groups = codes.nunique()
        listed = np.sort(codes.value_counts().index[:_MOST_LISTED])
        self.n_unlisted = self.n_groups - len(listed)

        values = values[np.isin(codes, listed)]
        labels = group_labels(values).astype(object)
        labels = labels.groupby(group_codes(values).to_numpy()).first().set_axis(listed)
        n_rows = len(sizes.of)
        #: A row for each topic in each listed group.
        self.cells = sizes.by_group(values, clusters).assign(
            code=np.repeat(listed, n_rows),
            id=np.repeat(list(islice(ids, len(listed))), n_rows),
            label=np.repeat(_show_labels(analysis, labels), n_rows),
            title=self.title,
            sign=0,
            gap=0.0,
            strength=0.0,
        )
        groups = self.cells.drop_duplicates("code").set_index("code")
        in_table = groups.nlargest(MOST_IN_TABLE, "n_answers").sort_index()
        #: Of each group, its first cell.
        self.listed: Records = groups.to_dict("records")
        self.in_table: Records = in_table.to_dict("records")
        self._in_table = set(in_table["id"])
        # The top of the table's scale, which a tiny group must not set.
        is_firm = self.cells["id"].isin(self._in_table) & ~self.cells["thin"]
        self.largest_share = self.cells["share"][is_firm].to_numpy().max(initial=0.01)

        tested = groups[~groups["thin"]].nlargest(_MOST_TESTED, "n_answers").index
        self.n_tested = len(tested) if self.n_groups > 1 else 0
        if self.n_tested:
            self._compare(tally, codes, tested.sort_values(), clusters, times, n_tables)
        # The page asks for each topic and group, and a query of a table is slow.
        self._of_topic, self._of_group = defaultdict(list), defaultdict(list)
        for cell in self.cells.to_dict("records"):
            self._of_topic[cell["topic"]].append(cell)
            self._of_group[cell["id"]].append(cell)

    def row_of(self, topic: int) -> Records:
        """Return a topic's cells of the table."""
        return [cell for cell in self._of_topic[topic] if cell["id"] in self._in_table]

    def leading_groups(self, topic: int) -> Records:
        """Return the groups in which a topic is clearly commoner than in the others."""
        return _largest(cell for cell in self._of_topic[topic] if cell["sign"] > 0)

    def leading_topics(self, group: dict[str, Any]) -> Records:
        """Return the largest topics of one of ``listed``."""
        return _largest(cell for cell in self._of_group[group["id"]] if cell["share"])

    def _compare(
        self,
        tally: Tally,
        codes: pd.Series,
        tested: pd.Index,
        clusters: NDArray[np.intp],
        times: pd.Series | None,
        n_tables: int,
    ) -> None:
        """Set each tested group against all others, in ``cells``."""
        sets = pd.Series(tested.get_indexer(codes), codes.index)
        # The remaining groups only add to the baseline, as one last set.
        sets = sets.replace(-1, len(tested))
        comparisons = [
            ([own], [other for other in range(sets.max() + 1) if other != own])
            for own in range(len(tested))
        ]
        gaps = find_gaps(tally, sets, comparisons, clusters, times, n_tables)
        gap = np.nan_to_num(np.abs(gaps.share - gaps.baseline))
        members = tally.members(sets)
        parts = members @ tally.weights / tally.weights[members.sum(axis=0) > 0].sum()
        parts = parts[: len(tested), None]
        rows = self.cells["code"].isin(tested)
        self.cells.loc[rows, "sign"] = gaps.sign.ravel()
        self.cells.loc[rows, "baseline"] = gaps.baseline.ravel()
        self.cells.loc[rows, "gap"] = gap.ravel()
        # The variance of the mentions that being in the group explains.
        self.cells.loc[rows, "strength"] = (gap**2 * parts * (1 - parts)).ravel()
        self.cells.loc[rows, "is_confounded"] = gaps.is_confounded.ravel()


def _largest(cells: Iterable[dict[str, Any]]) -> Records:
    return nlargest(3, cells, key=itemgetter("share"))


def _show_labels(analysis: Shareable, labels: pd.Series) -> list[str]:
    """Return the groups' names. Those that are masked get a number, to differ."""
    return [
        shorten(
            masked if (masked := analysis.mask(text)) == text else f"{masked} {n}", 60
        )
        for n, text in zip(labels.index + 1, map(show_group, labels), strict=True)
    ]
