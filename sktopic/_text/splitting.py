"""Split raw text into words."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain, filterfalse
from typing import Any

import regex

from sktopic._text.cleaning import (
    ADDRESS,
    ADDRESS_HINT,
    ENCODED_PIECE,
    MARKUP,
    scrub,
)
from sktopic._text.spelling import plain_apostrophes, respell, whole_vowels
from sktopic._text.tokens import Tokens
from sktopic._text.word_breaks import is_unspaced, with_spaces

#: The token that ends a clause, where those are marked.
CLAUSE_END = "\n"

# Marks carry accents and Indic vowels; joiners shape Persian and Indic words.
_INNER = r"[\p{L}\p{M}\p{N}]"
_JOINER = r"(?:['_\u200c\u200d]|(?<=[lL])·(?=[lL]))"
_WORD = rf"(?<!{_INNER})\p{{L}}{_INNER}*+(?:{_JOINER}{_INNER}++){{0,999}}+"
_LETTER = regex.compile(r"\p{L}")
_SYLLABLE = regex.compile(r"[\p{Han}\uac00-\ud7a3]")
_PAUSE = r"[,.;:!?()…。，、！？]"
_PAUSES = regex.compile(f"{_PAUSE}+")
# Most chunks are ASCII, and hold nothing like an address or encoded data. For those,
# the two patterns below do the same as all the rules, many times faster.
_PLAIN = re.compile(
    r"(?!.{40}|[!-`]{12,}+$)(?:[!-\-/-9;-?A-~]++|:(?<![tT][oO]:)(?!//)"
    r"|\.(?<![wW]{3}\.)(?!com|edu|gov|mil|net|org|ac\.|co\.|[a-z]{2}/))*+"
)
_MAY_BE_AFFIX = re.compile(r"[*:_/(']")
_ASCII_WORD = re.compile(
    r"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9]*+(?:['_][A-Za-z0-9]++)*+"
)
_ASCII_PIECE = re.compile(f"{_ASCII_WORD.pattern}|{_PAUSE}")
_CLITIC = regex.compile(
    r"^(?:[cdjlmnst]|un|\w*?(?:qu|ll)|quest)'(?!(?:s|d|m|ll|re|ve)$)"  # dell'arte
    r"|'(?:s|d|m|ll|re|ve)$"
    r"|^\w+?n't$",  # Whole, since "won't" has nothing to do with "won".
    regex.IGNORECASE,
)
# Gärtner*innen becomes Gärtnerinnen, étudiant·e·s étudiant, and Ankara'da Ankara.
_AFFIX_MARKS = {
    "de": regex.compile(
        r"(?i)(?<=\p{L})(?:(?:[*:_/·]-?|\()(?=innen|in\b)|[*:_](?=(?:e[mnrs]?|[nrs])\b))"
    ),
    "fr": regex.compile(
        r"(?<=\p{L})(?:·\p{Ll}{1,5}\b|\((?:e|ne|le|se|rice|euse)s?\)s?)"
    ),
    "tr": regex.compile(r"(?<=\w)(?<![Nn](?='[Tt]\b))['\u2018][\p{L}\p{M}]++"),
}
_PICTURE = r"(?![©®™‼⁉ℹⓂ〰〽㊗㊙])\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?+"
_EMOJI = regex.compile(
    rf"\p{{Regional_Indicator}}{{2}}|[0-9#*]\ufe0f?\u20e3"
    rf"|{_PICTURE}(?:\u200d{_PICTURE}){{0,9}}+[\U000e0020-\U000e007f]{{0,9}}+"
)
_EMOJI_STYLE = regex.compile(r"[\ufe0f\p{Emoji_Modifier}]")


@dataclass(frozen=True)
class Splitter:
    """The part of ``TopicVectorizer`` that learns nothing from a corpus."""

    lowercase: bool = True
    remove_addresses: bool = True
    tokenizer: Callable[[str], Iterable[str]] | None = None
    keep_words: frozenset[str] = frozenset()
    #: ISO 639-1 codes.
    languages: tuple[str, ...] = ()
    keep_emoji: bool = False
    #: Whether to give what negation needs: ``CLAUSE_END``, and "not" for "n't".
    marks_clauses: bool = False
    #: Whether to find the words of scripts without spaces.
    breaks_words: bool = True

    def __call__(self, texts: Iterable[str]) -> Tokens:
        """Split each text into its words, stop words included."""
        texts = map(self._unmark, texts)
        if self.tokenizer is not None:
            return Tokens.from_lists(
                self._tokenize(text, self.tokenizer) for text in texts
            )
        # Most chunks and their pieces recur, so the patterns see each only once.
        chunks = Tokens.from_lists(map(str.split, texts))
        pieces = Tokens.from_lists(map(self._pieces_of_chunk, chunks.words))
        return chunks.spread(pieces.split(self._words_of_piece))

    def __getstate__(self) -> dict[str, Any]:
        # Without the compiled patterns, which are large and are made again.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def spell(self, word: str) -> str:
        """Return a word or an emoji as it is counted."""
        if word.isascii() and "tr" not in self.languages:
            return word.lower() if self.lowercase else word
        if _EMOJI.fullmatch(word):
            return _EMOJI_STYLE.sub("", word)
        word = respell(word, self.languages, lowercase=self.lowercase)
        return whole_vowels(word) if self.breaks_words else word

    def last_words(self, text: str) -> list[str]:
        """Return the last dozen or so of a text's words, with their capitals."""
        chunks = self._unmark(text[-300:]).split()[-12:]
        pieces = chain.from_iterable(map(self._pieces_of_chunk, chunks))
        return [piece for piece in pieces if len(piece) > 1]

    def removed(self, texts: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield the addresses and emoji that give no token, and which each is."""
        for text in texts:
            plain = self._unmark(text)
            if self.remove_addresses:
                found = MARKUP.findall(scrub(text))
                for chunk in filter(ADDRESS_HINT.search, plain.split()):
                    found += filterfalse(self._is_kept, ADDRESS.findall(chunk))
                found += filterfalse(ADDRESS.fullmatch, ENCODED_PIECE.findall(plain))
                yield from ((address, "address") for address in found)
            if not (self.keep_emoji or plain.isascii()):
                for emoji in filterfalse(self._is_kept, _EMOJI.findall(plain)):
                    yield self.spell(emoji), "emoji"

    @cached_property
    def _word_pattern(self) -> regex.Pattern:
        # Words to keep come first, so that "c++" and "covid-19" stay whole.
        kept = sorted(self.keep_words, key=len, reverse=True)
        flags = "i" if self.lowercase else "-i"
        whole = "|".join(regex.escape(word) for word in kept if not word.isalpha())
        whole = whole and rf"(?<!{_INNER})(?{flags}:{whole})(?!{_INNER})|"
        return regex.compile(whole + _WORD + f"|{_PAUSE}" * self.marks_clauses)

    @cached_property
    def _affix_marks(self) -> list[regex.Pattern]:
        return [_AFFIX_MARKS[code] for code in self.languages if code in _AFFIX_MARKS]

    def _unmark(self, text: str) -> str:
        text = scrub(text)
        if self.remove_addresses and "<" in text:
            text = MARKUP.sub(" ", text)
        return text if text.isascii() else plain_apostrophes(text)

    def _prepare(self, text: str) -> str:
        """Drop addresses and the marks of endings, and set the emoji apart."""
        if self.remove_addresses and ADDRESS_HINT.search(text):
            text = ADDRESS.sub(lambda m: m[0] if self._is_kept(m[0]) else " ", text)
        if self.remove_addresses and len(text) >= 12:
            text = ENCODED_PIECE.sub(" ", text)
        for pattern in self._affix_marks:
            text = pattern.sub("", text)
        if not text.isascii():
            text = _EMOJI.sub(self._set_apart, text)
        return text

    def _set_apart(self, emoji: regex.Match) -> str:
        return f" {emoji[0]} " if self.keep_emoji or self._is_kept(emoji[0]) else " "

    def _is_kept(self, text: str) -> bool:
        return bool(self.keep_words) and self.spell(text) in self.keep_words

    @cached_property
    def _kept_runs(self) -> regex.Pattern:
        kept = sorted(filter(is_unspaced, self.keep_words), key=len, reverse=True)
        return regex.compile(f"({'|'.join(map(regex.escape, kept)) or '(?!)'})")

    def _with_spaces(self, chunk: str) -> str:
        parts = self._kept_runs.split(chunk) if self.keep_words else [chunk]
        parts[::2] = map(with_spaces, parts[::2])
        return " ".join(parts)

    def _pieces_of_chunk(self, chunk: str) -> list[str]:
        is_run = not chunk.isascii() and self.breaks_words and is_unspaced(chunk)
        if chunk.isalpha() and not is_run:
            return [chunk]
        has_affix = self._affix_marks and _MAY_BE_AFFIX.search(chunk)
        if not (self.keep_words or has_affix) and _PLAIN.fullmatch(chunk):
            return (_ASCII_PIECE if self.marks_clauses else _ASCII_WORD).findall(chunk)
        chunk = self._prepare(chunk)
        if is_run:
            chunk = self._with_spaces(chunk)
        if chunk.isascii():
            return self._word_pattern.findall(chunk)
        return [
            piece
            for part in chunk.split()
            for piece in (
                [part] if _EMOJI.fullmatch(part) else self._word_pattern.findall(part)
            )
        ]

    def _words_of_piece(self, piece: str) -> list[str]:
        word = self.spell(piece)
        if (len(word) > 1 and word.isalpha()) or word in self.keep_words:
            return [word]
        marks = _marks_in(word) if self.marks_clauses else []
        if "'" in word:
            word = _CLITIC.sub("", word)
        return [*marks, word] if self._is_word(word) else marks

    def _is_word(self, word: str) -> bool:
        if len(word) > 1:
            return not (self.marks_clauses and word == "...")
        # In Chinese and Korean, one character is a syllable, and often a word.
        return bool(_SYLLABLE.match(word) or _EMOJI.match(word))

    def _tokenize(
        self, text: str, tokenizer: Callable[[str], Iterable[str]]
    ) -> list[str]:
        words = []
        for token in tokenizer(self._prepare(text)):
            word = self.spell(token)
            marks = _marks_in(word) if self.marks_clauses else []
            if word in self.keep_words:
                words.append(word)
            elif marks and marks != ["ne"]:
                words += marks
            elif _LETTER.search(word) or _EMOJI.fullmatch(word):
                words += [*marks, word]
        return words


def _marks_in(piece: str) -> list[str]:
    """Return the end of a clause, or the negation that a contraction holds."""
    if piece.lower().endswith("n't"):
        return ["not"]
    if piece[:2].lower() == "n'":
        return ["ne"]
    return [CLAUSE_END] if _PAUSES.fullmatch(piece) else []
