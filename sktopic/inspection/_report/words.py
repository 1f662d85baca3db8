"""How many documents hold each word, for a search of texts that the file lacks.

The page's script reads a query by the same ``RULES``, whose patterns mean the same in
Python and in JavaScript.
"""

import unicodedata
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

_INDEX_BYTES, _LONGEST_WORD = 700_000, 40
# A private index has only the topics' first words, and none of few documents.
_N_SAFE_WORDS, _SAFE_HOLDERS = 100, 5


def stem(word: str) -> str:
    """Return what the forms of a word share: "cancel" for "Cancellations"."""
    word = _IGNORED.sub("", unicodedata.normalize("NFKD", word.lower()))
    for ending, rest in _ENDINGS:
        word = ending.sub(rest, word)
    return word


def word_index(
    analysis: Shareable, rows: NDArray[np.intp], marks: Flags, *, is_private: bool
) -> list[list[Any]]:
    """Count the words of these ``parts``, which have these ``marks``.

    An entry has a stem, its documents, those of each form, and a flat list of columns
    and their documents. The commonest come first, until the index is full.
    """
    words, held = _read_words(analysis, rows)
    stems = Tokens.from_lists([stem(word)] for word in words)
    forms = sparse.csr_array(stems.to_matrix().T)
    by_stem = (held @ forms.T).sign()
    totals, of_words = by_stem.sum(axis=0), held.sum(axis=0)

    is_shown = _are_shown(analysis, rows, held)
    is_listed = _are_shown(analysis, rows, by_stem)
    if is_private:
        vocabulary, topics = analysis.topics.vocabulary(), analysis.topics
        columns = np.unique(topics.top_columns(_N_SAFE_WORDS))
        leading = {vocabulary[c].lower() for c in columns if topics.is_shown[c]}
        is_shown &= [word in leading for word in words] & (of_words >= _SAFE_HOLDERS)
        is_listed = forms @ is_shown > 0

    counts = sparse.csr_array(by_stem.T @ sparse.csr_array(marks, dtype=np.int32))
    index, size = [], 0
    for row in np.argsort(-totals, kind="stable"):
        if not is_listed[row]:
            continue
        own = forms.indices[slice(*forms.indptr[row : row + 2])]
        cells = slice(*counts.indptr[row : row + 2])
        entry = [
            stems.words[row],
            int(totals[row]),
            [[words[form], int(of_words[form])] for form in own if is_shown[form]],
            np.c_[counts.indices[cells], counts.data[cells]].ravel().tolist(),
        ]
        if (size := size + len(as_json(entry).encode())) > _INDEX_BYTES:
            break
        index.append(entry)
    return index


def _read_words(
    analysis: Shareable, rows: NDArray[np.intp]
) -> tuple[list[str], sparse.csr_array]:
    """Return the words of the masked texts, and which texts hold each."""
    words, blocks = list[str](), []
    known = np.array(analysis.topics.vocabulary(), dtype=object)
    is_taken = analysis.topics.is_shown.copy()
    if analysis.texts:
        texts = (analysis.quote_part(row).lower().split() for row in rows.tolist())
        tokens = Tokens.from_lists(texts).split(_split)
        words, blocks = list(tokens.words), [tokens.to_matrix()]
        # Only the model knows where the words of a script without spaces end.
        is_taken &= [bool(regex.search(_UNSPACED, word)) for word in known]
    blocks.append(analysis.parts.matrix[rows][:, is_taken])
    held = sparse.csr_array(sparse.hstack(blocks)).sign().astype(np.int32)
    return [*words, *known[is_taken]], held


def _split(chunk: str) -> list[str]:
    """Return the words between two spaces, and the parts of those with hyphens."""
    words = [word for word in _WORD.findall(chunk) if len(word) <= _LONGEST_WORD]
    return [
        *words,
        *(part for word in words if "-" in word for part in word.split("-")),
    ]


def _are_shown(analysis: Shareable, rows: NDArray[np.intp], held: Any) -> Flags:
    """Mark the columns that enough different documents hold, hidden ones aside."""
    senders = analysis.senders[
        rows if analysis.cut is None else analysis.cut.owners[rows]
    ]
    places = np.flatnonzero(~are_hidden(analysis.parts)[rows])
    entries = np.ones(len(places), np.int32), (senders[places], places)
    by_sender = sparse.csr_array(entries, (len(analysis), len(rows)))
    fewest = FEWEST_DOCUMENTS if analysis.is_masked else 1
    return (by_sender @ held).sign().sum(axis=0) >= fewest
