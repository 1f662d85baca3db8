"""Split raw text into words, leaving out addresses, markup and encoded data."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from string import punctuation

import regex

from sktopic._text.tokens import Tokens

#: Scripts that put no space between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# Marks carry accents and Indic vowels; joiners shape Persian and Indic words.
_INNER = r"[\p{L}\p{M}\p{N}]"
_WORD = rf"(?<!{_INNER})\p{{L}}{_INNER}*+(?:['_\u200c\u200d]{_INNER}++)*+"
_LETTER = regex.compile(r"\p{L}")
_CLITIC = regex.compile(
    r"^(?:[cdjlmnst]|un|\w*qu|\w*ll|quest)'(?!(?:s|d|m|ll|re|ve)$)"  # l'eau, dell'arte
    r"|'(?:s|d|m|ll|re|ve)$"
    r"|^\w+n't$",  # Whole, since "won't" has nothing to do with "won".
    regex.IGNORECASE,
)

_ENTITY = re.compile(r"&#?\w+;")
_ATTRIBUTE = r"""\s++[\w:-]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?+"""
_MARKUP = regex.compile(
    r"(?is)<(?:script\b(?:(?!<script\b).)*?</script|style\b(?:(?!<style\b).)*?</style"
    r"|![^<>]*+"
    # Without an "=" among them, "attributes" are more likely prose in brackets.
    rf"|/?[a-z][\w:-]*+(?:(?=[^<>=]*+=)(?:{_ATTRIBUTE})++)?\s*+/?)>"
)
_NAME = r"[\p{Latin}0-9_+-]"
_PATH = rf"[^\s{UNSPACED}]*+"
# Each branch starts only at the edge of a run, which keeps matching linear.
_ADDRESS = regex.compile(
    rf"(?<![A-Za-z])(?i:(?:https?|ftp|file)://|mailto:|www\.){_PATH}"
    rf"|(?<!{_NAME}|\.)(?:{_NAME}|\.)*+@{_NAME}++(?:\.{_NAME}++)*+"
    rf"|(?<!{_NAME}\.?)(?:{_NAME}++\.)+"
    r"(?:com|edu|gov|mil|net|org|(?:ac|co)\.[a-z]{2}|[a-z]{2}(?=/))"
    rf"\b(?:[./]{_PATH})?"
    # uuencode, base64, hashes: long, with digits, and with nothing like a word.
    r"|(?<![!-~])(?=[!-~]*\d)(?![!-~]*[a-z]{5})[!-~]{40,}+"
)
# Far cheaper, and rules out most text.
_ADDRESS_HINT = re.compile(r"@|[.:]\S|\S{40}")


def normalize(word: str, *, lowercase: bool) -> str:
    """Give one spelling to composed accents, ligatures and apostrophes."""
    word = unicodedata.normalize("NFKC", word)
    if word.isascii():  # Most words are, and have nothing to replace.
        return word.lower() if lowercase else word
    word = _plain_apostrophes(word)
    # Lower-casing Turkish İ leaves a second dot on the i.
    return word.lower().replace("i\u0307", "i") if lowercase else word


def _plain_apostrophes(text: str) -> str:
    return text.replace("\u2019", "'").replace("\u02bc", "'")


def _unescape(text: str) -> str:
    # Only with their semicolon: html.unescape alone would read "&notes" as "¬es".
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


@dataclass(frozen=True)
class Splitter:
    """The part of ``TopicVectorizer`` that learns nothing from a corpus."""

    lowercase: bool = True
    remove_addresses: bool = True
    tokenizer: Callable[[str], Iterable[str]] | None = None
    keep_words: frozenset[str] = frozenset()

    def __call__(self, texts: Iterable[str]) -> Tokens:
        """Split each text into its words, stop words included."""
        texts = map(self._unmark, texts)
        if self.tokenizer is not None:
            return Tokens.from_lists(
                self._tokenize(text, self.tokenizer) for text in texts
            )
        # Most chunks recur, so the patterns see each only once.
        chunks = Tokens.from_lists(map(str.split, texts))
        return chunks.split(self._words_of_chunk)

    def addresses(self, texts: Iterable[str]) -> Iterator[str]:
        """Yield what ``remove_addresses`` takes out of the texts."""
        if self.remove_addresses:
            for text in texts:
                yield from _MARKUP.findall(_unescape(text))
                for chunk in filter(_ADDRESS_HINT.search, self._unmark(text).split()):
                    yield from filterfalse(self._is_kept, _ADDRESS.findall(chunk))

    @cached_property
    def _word_pattern(self) -> regex.Pattern:
        # Words to keep come first, so that "c++" and "covid-19" stay whole.
        kept = sorted(self.keep_words, key=len, reverse=True)
        flags = "i" if self.lowercase else "-i"
        whole = "|".join(regex.escape(word) for word in kept if not word.isalpha())
        whole = whole and rf"(?<!{_INNER})(?{flags}:{whole})(?!{_INNER})|"
        return regex.compile(whole + _WORD)

    def _unmark(self, text: str) -> str:
        text = _unescape(text)
        if self.remove_addresses:
            text = _MARKUP.sub(" ", text)
        return _plain_apostrophes(text).replace("\u00ad", "")

    def _without_addresses(self, text: str) -> str:
        if not (self.remove_addresses and _ADDRESS_HINT.search(text)):
            return text
        return _ADDRESS.sub(lambda m: m[0] if self._is_kept(m[0]) else " ", text)

    def _is_kept(self, text: str) -> bool:
        return normalize(text, lowercase=self.lowercase) in self.keep_words

    def _pieces_of_chunk(self, chunk: str) -> list[str]:
        if chunk.isalpha():
            return [chunk]
        chunk = self._without_addresses(chunk)
        # One word amid punctuation needs no pattern, unless it may be one like "c++".
        if not self.keep_words and (word := chunk.strip(punctuation)).isalpha():
            return [word]
        return self._word_pattern.findall(chunk)

    def _words_of_chunk(self, chunk: str) -> list[str]:
        words = []
        for word in self._pieces_of_chunk(chunk):
            word = normalize(word, lowercase=self.lowercase)
            if "'" in word and word not in self.keep_words:
                word = _CLITIC.sub("", word)
            if len(word) > 1 or word in self.keep_words:
                words.append(word)
        return words

    def _tokenize(
        self, text: str, tokenizer: Callable[[str], Iterable[str]]
    ) -> list[str]:
        tokens = tokenizer(self._without_addresses(text))
        words = (normalize(token, lowercase=self.lowercase) for token in tokens)
        return [
            word for word in words if word in self.keep_words or _LETTER.search(word)
        ]
