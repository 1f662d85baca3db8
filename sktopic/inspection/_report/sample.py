"""Choose the texts for a file that cannot hold them all: a random sample of each list.

The answers are shuffled once, and every list keeps its first few. So lists share their
texts where they can, and a small theme is as well served as a large one.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._utils.seeds import draw_seeds
from sktopic.inspection._naming.words import Flags

# How many texts each kind of list gets, in proportion to the others.
_OF_ALL, _OF_THEME, _OF_QUERY, _OF_CELL, _OF_MAP = 1000, 50, 25, 1, 2500

Rows = NDArray[np.intp]


class Sample:
    """Ranks the rows of a tally by how much the lists need them."""

    def __init__(
        self,
        marks: Flags,
        queries: dict[str, Rows],
        is_allowed: Flags,
        random_state: Any,
    ) -> None:
        """Take a list for each of the ``queries``, and for each theme in it."""
        generator = np.random.default_rng(draw_seeds(random_state, 2)[1])
        self._shuffled = generator.permutation(np.flatnonzero(is_allowed))
        self._places = places = np.full(len(marks), -1)
        places[self._shuffled] = np.arange(len(self._shuffled))
        # The last column is the query's own list.
        members = sparse.csr_array(np.c_[marks, np.ones(len(marks), bool)])
        #: The true length of each list, by query.
        self.counts = {q: members[rows].sum(axis=0) for q, rows in queries.items()}
        self._members = members[self._shuffled]
        self._queries = {q: np.sort(self._allowed(rows)) for q, rows in queries.items()}
        self._ranks = np.full(len(self._shuffled), np.inf)
        for query in queries:
            *cells, own = self._lists(query)
            self._want([own], _OF_QUERY if query else _OF_ALL)
            self._want(cells, _OF_CELL if query else _OF_THEME)

    def favour(self, query: str, column: int) -> None:
        """Give a theme as many texts in a query as a theme has in all."""
        self._want([self._lists(query)[column]], _OF_THEME)

    def add_map(self, rows: Rows) -> None:
        """Take the documents of the map as one more list."""
        self._want([np.sort(self._allowed(rows))], _OF_MAP)

    def take(self, n: int) -> tuple[Rows, dict[str, list[int]]]:
        """Return ``n`` rows in random order, and the length of each list's sample.

        Further texts of a list are there for other lists, and no fair sample of it.
        """
        is_taken = np.zeros(len(self._ranks), bool)
        is_taken[np.argsort(self._ranks, kind="stable")[:n]] = True
        lengths = {
            query: [
                int(np.append(is_taken[own], False).argmin())
                for own in self._lists(query)
            ]
            for query in self._queries
        }
        return self._shuffled[is_taken], lengths

    def _allowed(self, rows: Rows) -> Rows:
        return self._places[rows][self._places[rows] >= 0]

    def _lists(self, query: str) -> list[Rows]:
        """Return each list of a query, as places in the shuffled order."""
        places = self._queries[query]
        by_theme = self._members[places].tocsc()
        return np.split(places[by_theme.indices], by_theme.indptr[1:-1])

    def _want(self, lists: list[Rows], quota: int) -> None:
        ranks = np.concatenate([np.arange(1, len(own) + 1) for own in lists]) / quota
        np.minimum.at(self._ranks, np.concatenate(lists), ranks)
