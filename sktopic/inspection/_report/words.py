"""How many documents hold each word, for a search of texts that the file lacks.

The page's script reads a query by the same ``RULES``, whose patterns mean the same in
Python and in JavaScript.
"""

import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from sktopic._text.tokens import Tokens
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._naming.words import FEWEST_DOCUMENTS, Flags
from sktopic.inspection._report.page import as_json
from sktopic.inspection._report.quotes import are_hidden

_SCRIPTS = "Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"
_UNSPACED = "[" + "".join(rf"\p{{sc={name}}}" for name in _SCRIPTS) + r"\u30fc]"
_LETTERS = rf"(?:(?!{_UNSPACED})[\p{{L}}\p{{M}}\p{{N}}])+"
RULES: dict[str, Any] = {
    "unspaced": _UNSPACED,
    "word": rf"[A-Za-z](?:#|\+\+)|{_LETTERS}(?:['\u2019-]{_LETTERS})*"
    r"|\p{Extended_Pictographic}",
    "ignored": r"[\u0300-\u036f'\u2019-]",
    # English endings. The page names the forms that it has counted as one word.
    "endings": [
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^su\d])(?<!^new)s$", ""),
        (r"(?<=^[^aeiou]{0,2}[aeiou][^aeiouwxy])(?:ed|ing)$", "e"),
        (r"(?<=...)(?<=[aeiouy].*)(?:(?<=.....)ation|ing|(?<!e)ed)$", ""),
        (r"(?<=....|x)e$", ""),
        (r"(?<=..([b-df-hj-np-tv-z]))\1$", ""),
    ],
}
_WORD, _IGNORED = regex.compile(RULES["word"]), regex.compile(RULES["ignored"])
_ENDINGS = [(regex.compile(ending), rest) for ending, rest in RULES["endings"]]

_INDEX_BYTES = 700_000
# A private index has only the topics' first words, and none of few documents.
_N_SAFE_WORDS, _SAFE_HOLDERS = 100, 5


def stem(word: str) -> str:
    """Return what the forms of a word share: "cancel" for "Cancellations"."""
    word = _IGNORED.sub("", unicodedata.normalize("NFKD", word.lower()))
    for ending, rest in _ENDINGS:
        word = ending.sub(rest, word)
    return word


class WordIndex:
    """The words of some ``parts``, and how many of those hold each."""

    def __init__(
        self,
        analysis: Shareable,
        rows: NDArray[np.intp],
        marks: Flags,
        *,
        is_private: bool,
    ) -> None:
        """Count the words of these rows, which have these ``marks``."""
        self._words, held = _read_words(analysis, rows)
        stems = Tokens.from_lists([stem(word)] for word in self._words)
        self._stems, self._forms = stems.words, sparse.csr_array(stems.to_matrix().T)
        by_stem = (held @ self._forms.T).sign()
        self._totals, self._of_words = by_stem.sum(axis=0), held.sum(axis=0)
        self._counts = sparse.csr_array(by_stem.T @ sparse.csr_array(marks, dtype=int))
        self._is_safe_word = _are_safe(analysis, rows, held)
        self._is_safe = _are_safe(analysis, rows, by_stem)
        if is_private:
            leading = _leading_words(analysis)
            self._is_safe_word &= [word in leading for word in self._words]
            self._is_safe_word &= self._of_words >= _SAFE_HOLDERS
            self._is_safe = self._forms @ self._is_safe_word > 0

    def beyond(self, quotes: list[str]) -> dict[str, Any]:
        """Return the ``entries`` of the words that more texts hold than these quotes.

        One has a stem, its documents, those of each form, and a flat list of columns
        and their documents. The commonest come first, as far as there is room. A rare
        word is listed only if it is quoted anyway.
        """
        columns = {word: column for column, word in enumerate(self._words)}
        quoted = sparse.csr_array(_tokenize(quotes).to_matrix(columns))
        n_quoted = (quoted @ self._forms.T).sign().sum(axis=0)
        is_shown = self._is_safe_word | (quoted.sum(axis=0) > 0)
        is_listed = (self._totals > n_quoted) & (self._is_safe | (n_quoted > 0))
        rows, entries, size = np.flatnonzero(is_listed), [], 0
        for row in rows[np.argsort(-self._totals[rows], kind="stable")]:
            entry = self._entry(row, is_shown)
            if (size := size + len(as_json(entry).encode())) > _INDEX_BYTES:
                break
            entries.append(entry)
        return {"entries": entries, "is_whole": len(entries) == len(rows)}

    def _entry(self, row: int, is_shown: Flags) -> list[Any]:
        forms = self._forms.indices[slice(*self._forms.indptr[row : row + 2])]
        cells = slice(*self._counts.indptr[row : row + 2])
        return [
            self._stems[row],
            int(self._totals[row]),
            [[self._words[n], int(self._of_words[n])] for n in forms if is_shown[n]],
            np.c_[self._counts.indices[cells], self._counts.data[cells]]
            .ravel()
            .tolist(),
        ]


def _leading_words(analysis: Shareable) -> set[str]:
    topics, words = analysis.topics, analysis.topics.vocabulary()
    columns = np.unique(topics.top_columns(_N_SAFE_WORDS))
    return {words[column].lower() for column in columns if topics.is_shown[column]}


def _read_words(
    analysis: Shareable, rows: NDArray[np.intp]
) -> tuple[list[str], sparse.csr_array]:
    """Return the words of the masked texts, and which texts hold each."""
    words, blocks = list[str](), []
    known = np.array(analysis.topics.vocabulary(), dtype=object)
    is_taken = analysis.topics.is_shown.copy()
    if analysis.texts:
        tokens = _tokenize(map(analysis.quote_part, rows.tolist()))
        words, blocks = list(tokens.words), [tokens.to_matrix()]
        # Only the model knows where the words of a script without spaces end.
        is_taken &= [bool(regex.search(_UNSPACED, word)) for word in known]
    blocks.append(analysis.parts.matrix[rows][:, is_taken])
    held = sparse.csr_array(sparse.hstack(blocks)).sign().astype(np.int32)
    return [*words, *known[is_taken]], held


def _tokenize(texts: Iterable[str]) -> Tokens:
    return Tokens.from_lists(text.lower().split() for text in texts).split(_split)


def _split(chunk: str) -> list[str]:
    """Return the words between two spaces, and the parts of those with hyphens."""
    words = _WORD.findall(chunk)
    return [
        *words,
        *(part for word in words if "-" in word for part in word.split("-")),
    ]


def _are_safe(analysis: Shareable, rows: NDArray[np.intp], held: Any) -> Flags:
    """Mark the columns that enough different documents hold, hidden ones aside."""
    senders = analysis.senders[
        rows if analysis.cut is None else analysis.cut.owners[rows]
    ]
    places = np.flatnonzero(~are_hidden(analysis.parts)[rows])
    entries = np.ones(len(places), np.int32), (senders[places], places)
    by_sender = sparse.csr_array(entries, (len(analysis), len(rows)))
    fewest = FEWEST_DOCUMENTS if analysis.is_masked else 1
    return (by_sender @ held).sign().sum(axis=0) >= fewest
