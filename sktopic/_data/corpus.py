"""Documents as a model trains on them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.cut import Cut
from sktopic._data.validation import fingerprints
from sktopic._text.tokens import Tokens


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
    #: All the words as they were read, known or not. A selection of rows has none.
    all_words: Tokens | None = None
    #: If the rows are clauses, where the documents were cut. Nor has a selection this.
    cut: Cut | None = None

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __getitem__(self, rows: slice | NDArray[Any]) -> Self:
        side = {name: values[rows] for name, values in self.side.items()}
        matrix = self.matrix[rows]
        return replace(self, matrix=matrix, side=side, all_words=None, cut=None)

    def with_side(self, **side: Any) -> Self:
        """Return the corpus with further side inputs."""
        return replace(self, side={**self.side, **side})

    def without_side(self, name: str) -> Self:
        """Return the corpus without one of its side inputs."""
        return replace(self, side={k: v for k, v in self.side.items() if k != name})

    def sorted_by_content(self) -> Self:
        """Return the documents in an order that does not depend on their own."""
        return self[np.lexsort(self._fingerprints()[::-1])]

    def distinct(self) -> Self:
        """Return the first of each set of equal documents, with its "copies"."""
        _, rows, copies = np.unique(
            self._fingerprints(), axis=1, return_index=True, return_counts=True
        )
        order = rows.argsort()
        return self[rows[order]].with_side(copies=copies[order])

    def _fingerprints(self) -> NDArray[np.float64]:
        keys = [fingerprints(self.matrix)]
        if "spelling" in self.side:
            keys.append(fingerprints(self.side["spelling"]))
        if "embeddings" in self.side:
            keys.append(fingerprints(self.side["embeddings"]))
        # An embedding's last digits depend on the other texts of its batch.
        return np.array(keys[:1] + [key.round(3) for key in keys[1:]])

    def chunks(self, size: int = 2**15) -> Iterator[Self]:
        """Yield the documents in order, a bounded number at a time."""
        for start in range(0, len(self), size):
            yield self[start : start + size]

    @property
    def n_words(self) -> int:
        """The size of the vocabulary."""
        return self.matrix.shape[1]

    @property
    def owners(self) -> NDArray[np.intp]:
        """The position of each row's document."""
        return self.cut.owners if self.cut else np.arange(len(self))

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

    def without_blank_rows(self) -> Self:
        """Return the documents that hold any word, or have an embedding."""
        is_filled = ~self.is_blank
        if "spelling" in self.side:
            is_filled |= np.diff(self.side["spelling"].indptr) > 0
        return self if is_filled.all() else self[is_filled]

    def log_frequencies(self) -> NDArray[np.float64]:
        """Return each word's log share of the corpus, with add-one smoothing."""
        totals = self.matrix.sum(axis=0) + 1
        return np.log(totals / totals.sum())
