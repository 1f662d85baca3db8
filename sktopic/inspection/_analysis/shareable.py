"""An analysis for other people's eyes: without personal details, or rare words."""

from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from sktopic._data.reading import Reading
from sktopic._text import masking
from sktopic._text.cleaning import plain_text
from sktopic._text.tokens import Tokens
from sktopic._text.vectorize import as_written
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._naming.words import FEWEST_DOCUMENTS, Flags
from sktopic.metrics._reference import read_reference


class Shareable(Analysis):
    """Its names, words and quotes are masked. The shares and scores are unchanged."""

    def __init__(
        self,
        estimator: Any,
        X: Any,
        mixtures: Any = None,
        *,
        mask: bool,
        reading: Reading | None = None,
    ) -> None:
        super().__init__(estimator, X, mixtures, reading=reading)
        self.is_masked = mask
        self._details = self.details if mask else {}
        if mask:
            self.topics.withhold(self._safe_words(), masking.mask)

    def mask(self, text: str) -> str:
        """Return a label or a title as it can be shown."""
        return masking.mask(text) if self.is_masked else text

    def quote(self, row: int) -> str:
        """Return what a document's author wrote, as it can be shown."""
        text = (self.written or [])[row]
        return self._plain(self._masked(text))

    def quote_part(self, row: int) -> str:
        """Return one of ``parts`` as it can be shown."""
        if self.cut is None:
            return self.quote(row)
        # A passage can end within a phone number, which only its document shows.
        start, end, passage = self.cut.table.loc[row, ["start", "end", "text"]]
        if not isinstance(passage, str):
            return self.mask((self.parts.texts or [])[row])
        masked = self._masked((self.texts or [])[self.cut.owners[row]], start, end)
        (written,) = as_written(self.topics.step.vectorizer, [masked])
        return self._plain(written if written == masked else self.mask(written))

    def count_details(self) -> Counter[str]:
        """Return how many details of each kind the documents hold."""
        found = (self._details.get(text, ()) for text in self.texts or ())
        return Counter(detail.kind for details in found for detail in details)

    def _masked(self, text: str, start: int = 0, end: int | None = None) -> str:
        return masking.replace_details(text, self._details.get(text, ()), start, end)

    def _plain(self, text: str) -> str:
        """Take out the markup that another vectorizer than ours has left in."""
        plain = plain_text(text)
        # An entity or a tag may have hidden a detail.
        return text if plain == text else self.mask(plain)

    def _safe_words(self) -> Flags:
        """Mark the words that enough different documents hold outside a detail."""
        rows = np.unique(self.senders)
        has_details = np.array(
            [bool(self.written and self.written[row] in self._details) for row in rows]
        )
        n_documents = self.matrix[rows[~has_details]].sign().sum(axis=0)
        if len(rows := rows[has_details]):
            # Some vectorizers count the pieces of an address as words.
            rest = read_reference(self.topics.step, list(map(self.quote, rows)), "X")
            rest = rest.to_matrix() if isinstance(rest, Tokens) else rest
            held = self.matrix[rows].multiply(sparse.csr_array(rest))
            n_documents = n_documents + held.sign().sum(axis=0)
        is_plain = [not masking.find_details(w) for w in self.topics.vocabulary()]
        return (n_documents >= FEWEST_DOCUMENTS) & is_plain
