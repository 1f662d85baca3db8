"""A corpus and its batches, in the forms that skorch's callbacks expect."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from skorch.dataset import Dataset
from torch import Tensor

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._data.weighting import Weighting
from sktopic._nn.batch import Batch

#: A batch, and for a classifier the numbers of its classes.
Pair = tuple[Batch, Tensor | None]


class CorpusDataset(Dataset):
    """Keep the documents whole in ``X``: skorch would densify them row by row."""

    def __init__(self, X: Corpus | Batch) -> None:
        self.X, self.y = X, _classes(X)

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, row: int) -> tuple[Any, Any]:
        row = range(len(self))[row]
        return self.X[row : row + 1], None if self.y is None else self.y[row]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Yield ``(X, y)`` for each batch, as a DataLoader does."""

    batches: Any

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[Pair]:
        return ((batch, _classes(batch)) for batch in self.batches)


@dataclass(frozen=True, eq=False)
class Preparation:
    """The net's ``dataset``: read and weigh what the estimator's methods accept."""

    readers: Readers
    schema: Schema
    weighting: Weighting

    def __call__(self, X: Any) -> Corpus:
        """Return the documents as the module reads them."""
        corpus = self.readers.read(Given(X), self.schema.for_whole_texts())
        return self.weighting.weigh(corpus)


def _classes(documents: Corpus | Batch) -> Any:
    labels = documents.side.get("labels")
    return None if labels is None else labels.argmax(1)
