"""All the words of the texts, in order: the stop words and the rare ones too."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import regex
from numpy.typing import NDArray
from scipy import sparse

from sktopic._text.cleaning import ADDRESS, ADDRESS_HINT, MARKUP, scrub
from sktopic._text.forms import stems
from sktopic._text.function_words import BREAK, FILLERS
from sktopic._text.masking import Detail
from sktopic._text.spelling import normalize, plain_apostrophes
from sktopic._text.tokens import Tokens
from sktopic._text.vectorizer import TopicVectorizer
from sktopic._text.word_breaks import with_spaces
from sktopic.inspection._naming.grammar import (
    CONTENT,
    NEGATION,
    PLACEHOLDER,
    UNSHOWN,
    Grammar,
)

#: The column that all negations share.
NEGATIONS = 0
# A word keeps its currency sign, its decimals and the hyphen that joins it to the next.
_TOKEN = regex.compile(
    r"\p{Sc}?\w++(?:(?:['&/]|(?<=\d)[.,:](?=\d))\w++){0,9}+(?:-(?=\w)|[\p{Sc}%])?|\S"
)


class Wording:
    """The texts as one run of tokens, with breaks between them.

    Markup is a break too. The texts' ``details`` and addresses become a placeholder.
    """

    def __init__(
        self, texts: Sequence[str], details: Mapping[str, list[Detail]], vectorizer: Any
    ) -> None:
        codes, different = pd.factorize(np.array(texts, dtype=object))
        #: The number of each document's text. Equal texts are read once.
        self.text_of: NDArray[np.intp] = codes
        chunks = Tokens.from_lists(_chunks(t, details.get(t, [])) for t in different)
        self._spelled = spelled = chunks.split(_split_chunk)
        lowered = [normalize(w, lowercase=True).rstrip("-") for w in spelled.words]
        ids, words = pd.factorize(np.array(lowered, dtype=object))
        grammar = _grammar_of(vectorizer)
        classes = np.array(list(map(grammar.classify, words)))
        #: Of each token: its word, its class, its text, and if a hyphen follows it.
        self.ids, self.texts = ids[spelled.ids], spelled.document_of_each()
        self.classes = classes[self.ids]
        self.is_break = self.classes == BREAK
        is_filler = np.array([word in FILLERS for word in words])
        #: Whether each token says something, even out of context.
        self.has_content = (np.isin(classes, [CONTENT, UNSHOWN]) & ~is_filler)[self.ids]
        self.is_joined = np.array(
            [len(word) > 1 and word[-1] == "-" for word in spelled.words]
        )[spelled.ids]

        # A denied word is another word, or "helpful" could name its opposite.
        is_denied, self.is_tied = _find_denials(
            Tokens(self.ids, spelled.offsets, list(words)), grammar
        )
        denied, numbers = np.unique(self.ids[is_denied], return_inverse=True)
        self.ids[is_denied] = len(words) + numbers
        self.words = np.append(words, words[denied])
        plain = list(map(_stem, words, classes))
        opposite = [plain[word] and f"not {plain[word]}" for word in denied]
        columns, stems = pd.factorize(
            np.array([NEGATION, *plain, *opposite], dtype=object)
        )
        #: Of each word: the column that its forms share, or -1 for a function word.
        self.columns = columns[1:]
        has_column = self.columns[self.ids] >= 0
        entries = self.texts[has_column], self.columns[self.ids[has_column]]
        counts = sparse.csr_array(
            (np.ones(len(entries[0])), entries), shape=(len(different), len(stems))
        )
        #: Which content words each document holds, in any form.
        self.matrix: sparse.csr_array = counts.sign()[codes]

        # Only within a clause does a capital belong to the word.
        is_inner = ~np.roll(self.is_break, 1)
        has_capital = np.array([word != word.lower() for word in spelled.words])
        votes = np.where(has_capital[spelled.ids], 1, -1) * is_inner
        self._keeps_capitals = np.bincount(self.ids, votes) > 0

    def count(self, is_counted: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Return how many of the marked tokens each document has."""
        counts = np.bincount(self.texts[is_counted], minlength=self.texts[-1] + 1)
        return counts[self.text_of]

    def spell(self, starts: NDArray[np.intp], length: int) -> list[str]:
        """Return the commonest spelling of the run of words that starts at each."""
        runs = self._spelled.ids[starts[:, None] + np.arange(length)]
        ((run, _),) = Counter(map(tuple, runs.tolist())).most_common(1)
        words = [self._spelled.words[word] for word in run]
        keeps = self._keeps_capitals[self.ids[starts[0] : starts[0] + length]]
        # The second word of "Apple Pay" has its capital only here.
        keeps[1:] |= keeps[:-1]
        return [w if keep else w.lower() for w, keep in zip(words, keeps, strict=True)]


def _find_denials(
    tokens: Tokens, grammar: Grammar
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the denied tokens, and all but the first from a negation to its word."""
    words = ["not" if word.endswith("n't") else word for word in tokens.words]
    is_denied, is_tied = np.zeros((2, len(tokens.ids)), dtype=bool)
    for negator, place, _ in grammar.negation.scopes(replace(tokens, words=words)):
        first, last = sorted([negator, place])
        is_denied[place] = is_tied[first + 1 : last + 1] = True
    return is_denied, is_tied


def _chunks(text: str, details: list[Detail]) -> list[str]:
    edges = [0, *(edge for detail in details for edge in detail[:2]), None]
    pieces = (
        text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    text = f" {PLACEHOLDER} ".join(pieces)
    text = plain_apostrophes(scrub(text))
    text = MARKUP.sub(" . ", text) if "<" in text else text
    return [".", *text.replace("\n", " . ").split(), "."]


def _split_chunk(chunk: str) -> list[str]:
    if chunk.isalpha() and chunk.isascii():
        return [chunk]
    if ADDRESS_HINT.search(chunk):
        chunk = ADDRESS.sub(f" {PLACEHOLDER} ", chunk)
    return _TOKEN.findall(with_spaces(chunk))


def _stem(word: str, word_class: str) -> str | None:
    if word_class in (CONTENT, UNSHOWN):
        word = word.removesuffix("'s")
        return min(sorted(stems(word)), key=len) if word.isalpha() else word
    return NEGATION if word_class == NEGATION else None


def _grammar_of(vectorizer: Any) -> Grammar:
    if not isinstance(vectorizer, TopicVectorizer):
        return Grammar(["en"], set())
    grammar = Grammar(vectorizer.languages_, vectorizer._extra_stop_words())
    grammar.keep_to_main(list(vectorizer._shares_), vectorizer.vocabulary_)
    return grammar
