"""Documents as a model trains on them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Corpus:
    """A canonical document-term matrix, and what else is known of its rows."""

    matrix: sparse.csr_array
    #: Embeddings, covariates, labels or tokens, each with one row for each document.
    side: Mapping[str, Any] = field(default_factory=dict)
    #: What turns the values into tf-idf, unless they are that already.
    idf: NDArray[np.float64] | None = None
    #: Pretrained vectors for a model to start from, with NaN for words that lack one.
    word_vectors: NDArray[np.float32] | None = None

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        side = {name: values[rows] for name, values in self.side.items()}
        return replace(self, matrix=self.matrix[rows], side=side)

    def with_side(self, **side: Any) -> Self:
        """Return the corpus with further side inputs."""
        return replace(self, side={**self.side, **side})

    def chunks(self, size: int = 2**15) -> Iterator[Self]:
        """Yield the documents in order, a bounded number at a time."""
        for start in range(0, len(self), size):
            yield self[start : start + size]

    @property
    def n_words(self) -> int:
        """The size of the vocabulary."""
        return self.matrix.shape[1]

    @property
    def has_words(self) -> NDArray[np.bool_]:
        """Which documents hold a known word."""
        return np.diff(self.matrix.indptr) > 0

    @property
    def is_blank(self) -> NDArray[np.bool_]:
        """Which documents have neither a known word nor an embedding."""
        if "embeddings" not in self.side:
            return ~self.has_words
        return ~self.has_words & ~self.side["embeddings"].any(axis=1)

    def without_empty_rows(self) -> Self:
        """Return the documents that hold a known word."""
        return self if self.has_words.all() else self[self.has_words]

    def log_frequencies(self) -> NDArray[np.float64]:
        """Return each word's log share of the corpus, with add-one smoothing."""
        totals = self.matrix.sum(axis=0) + 1
        return np.log(totals / totals.sum())
