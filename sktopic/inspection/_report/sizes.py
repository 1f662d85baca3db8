"""The size of each topic, as every part of the page gives it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._statistics.prevalence import shares_by_group

#: The number of the row for the answers that mention no topic.
OTHER = UNASSIGNED


class Size(NamedTuple):
    """How many answers mention a topic, and their weighted share of all."""

    n: int
    share: float


class Sizes:
    """The topics' sizes in some answers."""

    def __init__(self, tally: Tally, numbers: pd.Index) -> None:
        #: With a column for each of ``numbers``, of which ``OTHER`` is the last.
        self.tally, self.numbers = tally.with_other(), pd.Index([*numbers, OTHER])
        self.total, self.effective = len(tally), tally.effective_size
        *sizes, other = _sizes(self.tally)
        ranked = sorted(zip(numbers, sizes, strict=True), key=lambda row: -row[1].share)
        #: By number: from the largest topic down, and then ``OTHER``.
        self.of = dict([*ranked, (OTHER, other)])

    def mentioned(self) -> list[int]:
        """Return the rows that hold any answer, in the order of ``of``."""
        return [number for number, size in self.of.items() if size.n]

    def largest(self, n: int) -> list[int]:
        """Return the topics that are mentioned most."""
        return [number for number in self.mentioned() if number != OTHER][:n]

    def of_any(self, numbers: list[int]) -> Size:
        """Return the size of these topics together, in which an answer counts once."""
        is_among = self.numbers.isin(numbers).astype(np.intp)
        return _sizes(self.tally.merged(is_among))[-1]

    def by_group(
        self, values: pd.DataFrame, clusters: NDArray[np.intp]
    ) -> pd.DataFrame:
        """Return a row for each of ``numbers`` in each group, with its interval."""
        # Under their own names, the columns could be taken for those of the table.
        values = values.set_axis([f"by_{n}" for n in range(values.shape[1])], axis=1)
        table = shares_by_group(
            self.tally, pd.Series("", self.numbers), values, clusters
        )
        return table.rename(columns={"n_documents": "n_answers"})


def _sizes(tally: Tally) -> list[Size]:
    return list(map(Size, tally.counts.tolist(), np.nan_to_num(tally.shares).tolist()))
