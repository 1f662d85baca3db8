"""A tokenised corpus, held as one integer array."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from itertools import count, pairwise, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Tokens:
    """Document ``i`` is ``words[j] for j in ids[offsets[i] : offsets[i + 1]]``."""

    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]
    words: list[str]

    @classmethod
    def from_lists(cls, documents: Iterable[Iterable[str]]) -> Self:
        """Encode token lists, one at a time."""
        index: dict[str, int] = defaultdict(count().__next__)
        # Python converts to unsigned items faster than to signed ones.
        ids, offsets = array("I"), array("Q", [0])
        extend, number, close = ids.extend, index.__getitem__, offsets.append
        for document in documents:
            extend(map(number, document))
            close(len(ids))
        words = list(map(str, index))
        return cls(np.array(ids, np.int32), np.array(offsets, np.int64), words)

    @property
    def n_documents(self) -> int:
        """Number of documents, empty ones included."""
        return len(self.offsets) - 1

    def document_of_each(self) -> NDArray[np.int32]:
        """Return, for each token, the position of its document."""
        positions = np.arange(self.n_documents, dtype=np.int32)
        return np.repeat(positions, np.diff(self.offsets))

    def first_copies(self) -> NDArray[np.intp]:
        """Return, for each document, the first one that has the same tokens."""
        firsts: dict[bytes, int] = {}
        data, ends = self.ids.tobytes(), (self.offsets * self.ids.itemsize).tolist()
        texts = [data[start:end] for start, end in pairwise(ends)]
        return np.fromiter(map(firsts.setdefault, texts, count()), np.intp)

    def word_counts(self) -> NDArray[np.int64]:
        """Return how often each word occurs."""
        return np.bincount(self.ids, minlength=len(self.words))

    def document_frequencies(self) -> NDArray[np.integer]:
        """Return how many documents hold each word."""
        # Stored by word, repeats lie side by side, so no document has to be sorted.
        by_word = self._entries().tocsc()
        by_word.sum_duplicates()
        return by_word.getnnz(axis=0)

    def split(self, split_word: Callable[[str], Iterable[str]]) -> Self:
        """Replace each token by its parts, splitting each distinct word only once."""
        return self.spread(self.from_lists(map(split_word, self.words)))

    def spread(self, parts: Self) -> Self:
        """Replace each token by its word's document in ``parts``."""
        # Selecting rows keeps their entries in order, and needs half the memory of an
        # array of positions.
        rows = parts._entries()[self.ids]
        offsets = rows.indptr[self.offsets].astype(np.int64)
        return type(self)(rows.indices, offsets, parts.words)

    def joined(self, owners: NDArray[np.intp]) -> Self:
        """Join the documents of each owner. Those are numbered in order, from 0."""
        starts = np.searchsorted(owners, np.arange(owners[-1] + 2))
        return replace(self, offsets=self.offsets[starts])

    def keep(self, mask: NDArray[np.bool_]) -> Self:
        """Drop the tokens where ``mask`` is false."""
        if mask.all():
            return self
        offsets = np.searchsorted(np.flatnonzero(mask), self.offsets)
        return replace(self, ids=self.ids[mask], offsets=offsets)

    def keep_documents(self, mask: NDArray[np.bool_]) -> Self:
        """Empty the documents where ``mask`` is false."""
        lengths = np.diff(self.offsets)
        offsets = np.append(0, np.cumsum(lengths * mask))
        return replace(self, ids=self.ids[np.repeat(mask, lengths)], offsets=offsets)

    def are_in(self, words: Set[str]) -> NDArray[np.bool_]:
        """Tell for each token whether it is one of these words."""
        flags = map(words.__contains__, self.words)
        return np.fromiter(flags, bool, len(self.words)).take(self.ids)

    def lookup(self, vocabulary: Mapping[str, int]) -> NDArray[np.int32]:
        """Return each token's index in ``vocabulary``, or -1."""
        indices = map(vocabulary.get, self.words, repeat(-1))
        return np.fromiter(indices, np.int32, len(self.words)).take(self.ids)

    def restrict(self, words: Iterable[str]) -> Self:
        """Drop the tokens outside ``words``, and number the others by it."""
        words = list(words)
        ids, offsets = self.in_columns({word: i for i, word in enumerate(words)})
        return type(self)(ids, offsets, words)

    def in_columns(self, columns: Mapping[str, int]) -> tuple[Any, Any]:
        """Return ``ids`` and ``offsets`` of the tokens in ``columns``, by column."""
        ids = self.lookup(columns)
        kept = replace(self, ids=ids).keep(ids >= 0)
        return kept.ids, kept.offsets

    def to_matrix(self, columns: Mapping[str, int] | None = None) -> sparse.csr_matrix:
        """Return the document-term counts, of all words or of those in ``columns``."""
        ids, offsets = self.in_columns(columns) if columns else (self.ids, self.offsets)
        matrix = sparse.csr_matrix(
            (np.ones(len(ids), dtype=np.int64), ids, offsets),
            shape=(self.n_documents, len(columns or self.words)),
            copy=True,
        )
        matrix.sum_duplicates()
        return matrix

    def _entries(self) -> sparse.csr_matrix:
        """Return a row for each document with an entry for each token, unsummed."""
        return sparse.csr_matrix(
            (np.ones(len(self.ids), dtype=bool), self.ids, self.offsets),
            shape=(self.n_documents, len(self.words)),
        )
