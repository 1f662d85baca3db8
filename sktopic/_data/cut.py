"""Documents cut into passages, and the way back from passages to documents."""

import sys
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.columns import take_columns
from sktopic._text.clauses import cut_clauses
from sktopic._text.cutting import cut_text, cut_tokens
from sktopic._text.documents import as_documents, is_tokenized
from sktopic._text.mail import without_thread
from sktopic._text.tables import as_pandas


@dataclass(frozen=True, eq=False)
class Cut:
    """The passages of some documents, in order."""

    #: The passages, in the form in which the documents came.
    X: Any
    #: The position of each one's document.
    owners: NDArray[np.intp]
    #: Each one's ``document`` (by label), ``start``, ``end``, ``length`` and ``text``.
    table: pd.DataFrame

    @classmethod
    def of(cls, X: Any, length: int, column: Any, *, is_mail: bool = False) -> Self:
        """Cut documents, or a table's ``column``, into passages of about ``length``.

        Of mail, the earlier messages that it quotes at its end give no passage.
        """
        X = as_pandas(X)
        column = column if isinstance(X, pd.DataFrame) else None
        has_index = isinstance(X, pd.Series | pd.DataFrame)
        documents = as_documents(
            X if column is None else take_columns(X, column, "text_column").iloc[:, 0]
        )
        if documents is None:
            raise ValueError(
                "X is a matrix, which cannot be cut into passages. Pass the texts, and "
                "put the vectorizer inside: Passages(make_pipeline(vectorizer, model))."
            )
        if is_mail and not is_tokenized(documents):
            documents = list(map(without_thread, documents))
        cut = cls.of_documents(documents, [length] * len(documents))
        if has_index:
            cut.table["document"] = X.index[cut.owners].to_flat_index()
        if column is None:
            return cut
        rows = X.iloc[cut.owners].reset_index(drop=True)
        rows[column] = cut.table["text"]
        return replace(cut, X=rows)

    @classmethod
    def of_documents(
        cls, documents: list[Any], lengths: list[float], most: int = sys.maxsize
    ) -> Self:
        """Cut texts or sequences, each by its own length.

        Of a document with more than ``most`` passages, keep that many from all over.
        """
        rows = []
        for row, (document, length) in enumerate(zip(documents, lengths, strict=True)):
            if isinstance(document, str):
                spans = cut_text(document, length)
            else:
                spans = cut_tokens(len(document), length)
            n_kept = min(len(spans), most)
            rows += [(row, *spans[n * len(spans) // n_kept]) for n in range(n_kept)]
        return cls._of_spans(documents, rows)

    @classmethod
    def of_clauses(cls, texts: list[str]) -> Self:
        """Cut texts into their clauses, which each have a ``length`` of 1."""
        spans = {text: cut_clauses(text) for text in set(texts)}
        rows = [
            (row, start, end, 1)
            for row, text in enumerate(texts)
            for start, end in spans[text]
        ]
        return cls._of_spans(texts, rows)

    @classmethod
    def _of_spans(
        cls, documents: list[Any], rows: list[tuple[int, int, int, int]]
    ) -> Self:
        passages = [documents[row][start:end] for row, start, end, _ in rows]
        table = pd.DataFrame(rows, columns=["document", "start", "end", "length"])
        table["text"] = pd.Series(passages, dtype=object)
        return cls(passages, table["document"].to_numpy(copy=True), table)

    def means(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """Average each document's passages by length, leaving out the blank ones."""
        # Models give a passage without a known word equal shares, or none.
        weights = self.table["length"].to_numpy() * (np.ptp(shares, axis=1) > 1e-9)
        places = self.owners, np.arange(len(weights))
        sums = sparse.csr_array((weights, places)) @ shares
        sums[~sums.any(axis=1)] = 1
        return sums / sums.sum(axis=1, keepdims=True)
