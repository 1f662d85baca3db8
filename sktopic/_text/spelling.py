"""Give one spelling to a word that people type in several ways."""

import unicodedata
from collections.abc import Collection
from typing import Any, Literal

import regex

# Sorting a run of marks takes quadratic time, and no script stacks this many.
_MARK_PILE = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]++")
# Arabic's vowel marks and stretching, Hebrew's points, and Cyrillic stress marks.
_OPTIONAL_MARKS = regex.compile(
    r"[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\ufe00-\ufe0f"
    r"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]|(?<=\p{Cyrillic})\u0301"
)
_PERSIAN = str.maketrans("يىكۀ", "ییکه")
#: Letters that look alike, and the one that each language uses.
_LETTERS: dict[str, dict[int, Any]] = {
    # Writers often leave out the joiner before an ending.
    "fa": _PERSIAN | {0x200C: None},
    "ur": _PERSIAN,
    "ku": _PERSIAN,
    "ar": str.maketrans("یکٱ", "يكا"),
    "ro": str.maketrans("şţŞŢ", "șțȘȚ"),
}
# The tone of these Vietnamese syllables is written on either vowel: hoà, hòa.
_LATE_TONE = regex.compile(
    r"(?i)(o(?=[ae])|(?<!q)u(?=y))(.)([\u0300\u0301\u0303\u0309\u0323])(?![\p{L}\p{M}])"
)
# Writers often leave out the hamza at the start of an Arabic word.
_FIRST_HAMZA = regex.compile("(?<=^|^ال)[أإ]")
_DOTLESS = str.maketrans("Iİ", "ıi")


def compose(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """Return a Unicode normal form, in linear time."""
    if len(text) > 30:
        text = _MARK_PILE.sub(r"\1", text)
    return unicodedata.normalize(form, text)


def normalize(word: str, *, lowercase: bool) -> str:
    """Give one spelling to composed accents, ligatures and apostrophes."""
    if word.isascii():  # Most words are, and have nothing to replace.
        return word.lower() if lowercase else word
    word = plain_apostrophes(compose(word, "NFKC"))
    # Lower-casing Turkish İ leaves a second dot on the i.
    return word.lower().replace("i\u0307", "i") if lowercase else word


def respell(word: str, languages: Collection[str], *, lowercase: bool) -> str:
    """Normalize, and follow the habits of the word's script and of these languages."""
    # Normalizing turns a loose accent into a space with a mark on it.
    parts = (
        normalize(part, lowercase=False).replace(" ", "") for part in word.split(" ")
    )
    word = _OPTIONAL_MARKS.sub("", " ".join(parts))
    for language in languages:
        word = word.translate(_LETTERS.get(language, {}))
    if "ar" in languages:
        word = _FIRST_HAMZA.sub("ا", word)
    if "vi" in languages:
        word = _LATE_TONE.sub(r"\1\3\2", unicodedata.normalize("NFD", word))
    # Beside English, the I of a word without Turkish letters may be an ordinary one.
    if lowercase and "tr" in languages and (len(languages) == 1 or not word.isascii()):
        word = word.translate(_DOTLESS)
    return normalize(word, lowercase=lowercase)


def whole_vowels(word: str) -> str:
    """Write the "am" of Thai and Lao as people type it. Normalizing takes it apart."""
    return word.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def plain_apostrophes(text: str) -> str:
    """Replace typographic apostrophes."""
    return text.replace("\u2019", "'").replace("\u02bc", "'")
