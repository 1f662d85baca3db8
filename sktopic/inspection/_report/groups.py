"""How the themes differ between groups."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.groups import group_codes, group_labels, show_group
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._report.crosstab import Crosstab, split_records
from sktopic.inspection._report.questions import Question
from sktopic.inspection._report.selections import Choice, Selections
from sktopic.inspection._statistics.gaps import find_gaps

#: Only the largest groups are tested, which bounds the time.
MOST_TESTED = 50


def title_of(analysis: Shareable, names: Iterable[Any]) -> str:
    """Return what to call some columns, or nothing if they came without names."""
    named = [n for n in names if isinstance(n, str) and not n.startswith("by_")]
    return " and ".join(shorten(analysis.mask(name), 80) for name in named)


class Grouping:
    """One way to divide the documents: by a column, or by all columns combined."""

    def __init__(
        self, analysis: Shareable, values: pd.DataFrame, selections: Selections
    ) -> None:
        self.title, self.is_combined = title_of(analysis, values), values.shape[1] > 1
        #: Each document's groups, indexed by its position.
        self.codes = group_codes(values)
        labels = group_labels(values).astype(object)
        self._labels = labels.groupby(self.codes.to_numpy()).first()
        self._mask, self._selections = analysis.mask, selections
        #: A number for each document, shared by those that have the same text.
        self.texts = pd.factorize(
            np.array(analysis.written or range(len(analysis)), object)
        )[0]

    def documents_of(self, code: int) -> pd.Index:
        """Return the positions of a group's documents."""
        return self.codes.index[self.codes == code]

    def choose(self, code: int) -> Choice:
        """Return a group. A name that is masked gets a number, to differ."""
        text = show_group(self._labels[code])
        label = text if (masked := self._mask(text)) == text else f"{masked} {code + 1}"
        return self._selections.add(
            "group",
            shorten(label, 60),
            self.documents_of(code),
            self.title,
            key=(self, code),
            is_shown=not self.is_combined,
        )


class Groups:
    """The themes' shares in the largest groups, and where one stands out."""

    def __init__(
        self,
        question: Question,
        grouping: Grouping,
        clusters: NDArray[np.intp],
        times: pd.Series | None,
        *,
        n_tables: int,
        most_listed: int,
        most_in_table: int,
    ) -> None:
        """Compare one question's answers. The ``times`` could explain a gap.

        This is one of ``n_tables`` comparisons of groups.
        """
        self._tally = tally = question.sizes.tally
        self.title, self.is_combined = grouping.title, grouping.is_combined
        codes = grouping.codes[grouping.codes.index.isin(tally.owners)]
        self.is_overlapping = not codes.index.is_unique
        self.n_missing = len(np.setdiff1d(tally.owners, codes.index))
        self.n_groups = codes.nunique()

        listed = np.sort(codes.value_counts().index[:most_listed])
        self.n_unlisted = self.n_groups - len(listed)
        choices = {code: grouping.choose(code) for code in listed.tolist()}
        cells = question.sizes.by_group(codes[codes.isin(listed)], clusters)
        texts = pd.Series(grouping.texts[codes.index]).groupby(codes.to_numpy())
        #: A row for each theme in each listed group.
        self.cells = cells = cells.assign(
            id=cells["group"].map({k: c.number for k, c in choices.items()}),
            label=cells["group"].map({k: c.label for k, c in choices.items()}),
            query=cells["group"].map(
                {k: question.select(c) for k, c in choices.items()}
            ),
            n_copies=cells["group"].map(texts.size() - texts.nunique()),
            title=self.title,
            sign=0,
            n_concerned=0.0,
            strength=0.0,
        )
        groups = cells.drop_duplicates("group").set_index("group")
        tested = groups[~groups["thin"]].nlargest(MOST_TESTED, "n_answers").index
        self.n_tested = len(tested) if self.n_groups > 1 else 0
        if self.n_tested:
            self._compare(codes, tested.sort_values(), clusters, times, n_tables)
        cells["is_tested"] = cells["group"].isin(tested) & (self.n_tested > 0)

        in_table = groups.nlargest(most_in_table, "n_answers").index
        self.table = Crosstab(cells[cells["group"].isin(in_table)], self.title)
        #: Each listed group's cells, the largest share first, by the group's ``id``.
        self.of_group = split_records(cells.sort_values("share", ascending=False), "id")

    def _compare(
        self,
        codes: pd.Series,
        tested: pd.Index,
        clusters: NDArray[np.intp],
        times: pd.Series | None,
        n_tables: int,
    ) -> None:
        """Set each tested group against all others, in ``cells``."""
        tally, sets = self._tally, pd.Series(tested.get_indexer(codes), codes.index)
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
        cells, rows = self.cells, self.cells["group"].isin(tested)
        cells.loc[rows, "sign"] = gaps.sign.ravel()
        cells.loc[rows, "baseline"] = gaps.baseline.ravel()
        # Set against the share in all answers, a gap is the same from either side.
        n_inside = cells.loc[rows, "n_answers"]
        n_apart = n_inside * (1 - n_inside / np.count_nonzero(members.sum(axis=0)))
        cells.loc[rows, "n_concerned"] = gap.ravel() * n_apart
        # The variance of the mentions that being in the group explains.
        cells.loc[rows, "strength"] = (gap**2 * parts * (1 - parts)).ravel()
        cells.loc[rows, "is_confounded"] = gaps.is_confounded.ravel()
