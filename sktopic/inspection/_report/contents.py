"""What the page's lists, search and map know of the documents."""

from functools import cached_property
from typing import Any

import numpy as np

from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._report.dots import Dots
from sktopic.inspection._report.findings import Findings
from sktopic.inspection._report.library import Library
from sktopic.inspection._report.selections import Selections
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._report.words import RULES, WordIndex


class Contents:
    """The texts, the index of their words and the map, for a file of limited size."""

    def __init__(
        self,
        analysis: Shareable,
        sizes: Sizes,
        selections: Selections,
        findings: Findings,
        *,
        length: int,
        is_private: bool,
        has_map: bool,
        random_state: Any,
    ) -> None:
        """Take the ``selections`` once they have all the page's queries."""
        self._analysis, self._is_private = analysis, is_private
        self._marks = sizes.tally.marks
        self._library = Library(analysis, sizes.tally, selections, length, random_state)
        sample, rows = self._library.sample, self._library.rows
        for finding in [*findings.summary, *findings.charted]:
            column = sizes.themes.keys.get_loc(finding.facts["theme"])
            sample.favour(finding.facts["query"], column)
        self._dots = Dots(analysis.parts, random_state) if has_map else None
        if self._dots:
            sample.add_map(np.flatnonzero(np.isin(rows, self._dots.points.index)))

    def for_script(self, n_texts: int) -> dict[str, Any]:
        """Return them with so many texts."""
        texts, rows = self._library.for_script(n_texts)
        words = {"entries": [], "is_whole": True}
        if not texts["is_complete"]:
            excerpts = texts["excerpts"]
            quotes = [excerpts["values"][code][0] for code in excerpts["codes"]]
            words = self._index.beyond(quotes)
        return {
            "texts": texts,
            "rules": RULES,
            "words": words,
            "map": self._dots and self._dots.for_script(rows),
        }

    @cached_property
    def _index(self) -> WordIndex:
        rows, is_private = self._library.rows, self._is_private
        return WordIndex(self._analysis, rows, self._marks, is_private=is_private)
