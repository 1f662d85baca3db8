"""The rows of the input, as the documents of one model."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.files.cells import one_line
from sktopic._cli.questions import Questions
from sktopic.inspection._analysis.topics import Floats


@dataclass(frozen=True, eq=False)
class Answers:
    """A document for each row and question: first all those of the first row."""

    table: pd.DataFrame
    questions: Questions
    #: On the labels of their rows.
    texts: pd.Series
    #: Of each document, if the rows have any.
    weights: Floats | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, cells: pd.DataFrame, questions: Questions) -> Self:
        """Join the ``cells`` of each question, and stack the questions."""
        joined = [
            cells[first].str.cat(cells[more], sep="\n\n") if more else cells[first]
            for first, *more in questions
        ]
        index = table.index.repeat(len(questions))
        texts = pd.Series(
            np.column_stack(joined).ravel(), index, object, cells.columns[0]
        )
        return cls(table, questions, texts)

    def weighted(self, weights: Floats) -> Self:
        """Give each document its row's weight."""
        return replace(self, weights=weights.repeat(len(self.questions)))

    @property
    def are_stacked(self) -> bool:
        """Whether there are several questions."""
        return len(self.questions) > 1

    @property
    def positions(self) -> dict[str, NDArray[np.intp]]:
        """Where each question's documents are, by the question's label."""
        rows = len(self.questions) * np.arange(len(self.table))
        return {" + ".join(own): rows + n for n, own in enumerate(self.questions)}

    def heading(self, name: str, question: str | None = None) -> str:
        """Return the heading of a column of ours, which none of the input's has."""
        if question is not None and self.are_stacked:
            name = f"{question}_{name}"
        while one_line(name) in self._headings:
            name = f"sktopic_{name}"
        return name

    @cached_property
    def _headings(self) -> set[str]:
        return set(map(one_line, self.table))

    def spread(self, values: Any) -> Any:
        """Give each document its row's values, from a Series or a DataFrame."""
        return values.iloc[np.arange(len(self.table)).repeat(len(self.questions))]

    def with_extra(self, text: str) -> Self:
        """Add a last document that belongs to no row, and so is never counted."""
        weights = None if self.weights is None else np.append(self.weights, 0)
        texts = pd.concat([self.texts, pd.Series([text], dtype=object)])
        return replace(self, texts=texts, weights=weights)
