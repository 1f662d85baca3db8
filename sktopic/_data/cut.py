"""Documents cut into passages, and the way back from passages to documents."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.columns import take_columns
from sktopic._text.cutting import cut_text, cut_tokens
from sktopic._text.documents import as_documents, is_tokenized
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
    def of(cls, X: Any, length: int, column: Any) -> Self:
        """Cut documents, or a table's ``column``, into passages of about ``length``."""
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
        if is_tokenized(documents):
            spans = [cut_tokens(len(tokens), length) for tokens in documents]
        else:
            spans = [cut_text(text, length) for text in documents]
        owners = np.repeat(np.arange(len(spans)), list(map(len, spans)))
        table = pd.DataFrame(np.vstack(spans), columns=["start", "end", "length"])
        passages = [
            document[start:end]
            for document, own in zip(documents, spans, strict=True)
            for start, end, _ in own
        ]
        labels = X.index[owners].to_flat_index() if has_index else owners
        table.insert(0, "document", labels)
        table["text"] = pd.Series(passages, dtype=object)
        if column is None:
            return cls(passages, owners, table)
        rows = X.iloc[owners].reset_index(drop=True)
        rows[column] = table["text"]
        return cls(rows, owners, table)

    def means(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """Average each document's passages by length, leaving out the blank ones."""
        # Models give a passage without a known word equal shares, or none.
        weights = self.table["length"].to_numpy() * (np.ptp(shares, axis=1) > 1e-9)
        places = self.owners, np.arange(len(weights))
        sums = sparse.csr_array((weights, places)) @ shares
        sums[~sums.any(axis=1)] = 1
        return sums / sums.sum(axis=1, keepdims=True)
