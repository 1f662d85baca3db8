"""The texts that the file holds, for the page's lists, search and map."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report.excerpts import read_excerpt
from sktopic.inspection._report.quotes import are_hidden, show_labels
from sktopic.inspection._report.sample import Rows, Sample
from sktopic.inspection._report.selections import Selections


class Library:
    """The answers of a tally that has a column for each of ``Themes.keys``."""

    def __init__(
        self,
        analysis: Shareable,
        tally: Tally,
        selections: Selections,
        length: int,
        random_state: Any,
    ) -> None:
        """Quote ``length`` characters around a mention. With 0, give only counts."""
        self._analysis, self._length, parts = analysis, length, analysis.parts
        owners = np.arange(len(parts)) if analysis.cut is None else analysis.cut.owners
        #: The position of each answer among ``parts``.
        self.rows = np.flatnonzero(~parts.is_blank & np.isin(owners, tally.owners))
        is_allowed = ~are_hidden(parts)[self.rows] & (length > 0)
        self.sample = Sample(tally.marks, selections.queries, is_allowed, random_state)
        self._n_allowed = int(is_allowed.sum())
        self._choices = selections.choices
        self._read = cache(self._read_once)

    def for_script(self, n: int) -> tuple[dict[str, Any], Rows]:
        """Return the ``n`` texts that the lists need most, and their rows of parts."""
        taken, lengths = self.sample.take(n)
        rows = self.rows[taken]
        excerpts = list(map(self._read, rows.tolist()))
        is_whole = len(rows) == len(self.rows)
        script = {
            "choices": [
                {name: getattr(choice, name) for name in choice._fields[:-1]}
                for choice in self._choices
            ],
            # With every text at hand, the page can count by itself.
            "lists": None
            if is_whole
            else {
                query: {"counts": counts.tolist(), "sampled": lengths[query]}
                for query, counts in self.sample.counts.items()
            },
            "length": self._length,
            "is_sample": len(rows) < self._n_allowed,
            "is_complete": is_whole and not any(is_cut for _, is_cut in excerpts),
            "labels": show_labels(self._analysis, rows),
            "excerpts": _once_each([excerpt for excerpt, _ in excerpts]),
            "tags": _once_each(self._tags(taken)),
        }
        return script, rows

    def _read_once(self, row: int) -> tuple[tuple[Any, ...], bool]:
        """Return a text and each mention's column, start and end, and if it is cut."""
        whole = read_excerpt(self._analysis, row)
        text, spans = whole.within(self._length)
        # A mention that is cut away still counts.
        columns = set(np.flatnonzero(self._analysis.parts.marks[row]).tolist())
        unseen = sorted(columns - {column for *_, column in spans})
        spans = [*(s for s in spans if s[2] in columns), *((0, 0, c) for c in unseen)]
        places = [n for start, end, column in spans for n in (column, start, end)]
        return (text, *places), text != whole.text

    def _tags(self, taken: Rows) -> list[tuple[int, ...]]:
        """Return the positions of the choices that each of these answers is in."""
        own = [choice.rows for choice in self._choices]
        starts, rows = np.cumsum([0, *map(len, own)]), np.concatenate([taken[:0], *own])
        entries = np.ones(len(rows), bool), rows, starts
        members = sparse.csc_array(entries, (len(self.rows), len(own))).tocsr()
        return list(map(tuple, members[taken].tolil().rows))


def _once_each(items: list[tuple[Any, ...]]) -> dict[str, list[Any]]:
    """Return the different items, and the position of each item among them."""
    codes, different = pd.factorize(pd.Series(items, dtype=object))
    return {"values": list(different), "codes": codes.tolist()}
