"""The sets of answers that the page links to, and that a reader can filter by."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The filters, in the order in which a query names them.
_KINDS = "question", "group", "period", "outcome", "new"

Select = Callable[..., str]


class Choice(NamedTuple):
    """One value of a filter, such as a group."""

    kind: str
    number: int
    label: str
    #: The heading that it stands under in its menu.
    section: str
    #: Whether it is shown with each of its texts.
    is_shown: bool
    #: Its answers, as rows of the whole tally.
    rows: NDArray[np.intp]


class Selections:
    """Collects the choices and queries as the parts of the page ask for them."""

    def __init__(self, owners: NDArray[np.intp]) -> None:
        self._owners = owners
        self._choices: dict[str, dict[Any, Choice]] = {kind: {} for kind in _KINDS}
        #: The rows of each query. The page knows the true counts of these.
        self.queries = {"": np.arange(len(owners))}

    @property
    def choices(self) -> list[Choice]:
        """All choices, kind by kind."""
        return [choice for own in self._choices.values() for choice in own.values()]

    def add(
        self,
        kind: str,
        label: str,
        documents: Any,
        section: str = "",
        *,
        key: Any = None,
        is_shown: bool = True,
    ) -> Choice:
        """Return the choice of these documents. A ``key``, or label, is added once."""
        own, key = self._choices[kind], label if key is None else key
        if key not in own:
            rows = np.flatnonzero(np.isin(self._owners, documents))
            own[key] = Choice(kind, len(own), label, section, is_shown, rows)
        return own[key]

    def query(self, *choices: Choice | None) -> str:
        """Return the end of the address of the answers in all of these choices."""
        given = sorted(filter(None, choices), key=lambda c: _KINDS.index(c.kind))
        query = "&".join(f"{choice.kind}={choice.number}" for choice in given)
        if query not in self.queries:
            self.queries[query] = reduce(np.intersect1d, [c.rows for c in given])
        return query
