"""Find the words of scripts that put no space between them, with ICU's dictionaries."""

import regex
from icu4py.breakers import WordBreaker

from sktopic._text.cleaning import UNSPACED

# Japanese's marks of length and voicing belong to no script.
_LETTER = rf"{UNSPACED}\u30fc\uff70\uff9e\uff9f"
_RUN = regex.compile(rf"[{UNSPACED}][{_LETTER}\p{{M}}]*+")
_SPACE_BETWEEN = regex.compile(rf"(?<=[{_LETTER}]\p{{M}}?) (?=[{_LETTER}])")
_KATAKANA = r"[\p{Katakana}\u30fc]"
#: Where ICU cuts into a word that its dictionary lacks.
_FALSE_BREAK = regex.compile(
    # Japanese: a loan word's scraps, and a verb's ending, which is no particle.
    rf"(?<=(?:^| ){_KATAKANA}{{1,2}}) (?={_KATAKANA})"
    rf"|(?<={_KATAKANA}) (?={_KATAKANA}{{1,2}}(?: |$))"
    r"|(?<=(?:^| )\p{Han}) (?=か ?っ|[ういえきぎくぐけげちびぶべみむめらりるれわっん])"
    r"|(?<=\p{Hiragana}) (?=っ )|(?<=っ|\p{Han}い) (?=[たて])"
    r"|(?<=\p{Han}[きしる]) (?=さ(?: [がのはを]|$))"
    # Thai: a lone consonant, or silent ones.
    r"|(?<=\p{Thai}) (?=[ก-ฮ](?:[ก-ฮ]?\u0e4c)?(?: |$))"
)
#: Its Chinese dictionary has "my" and "I want" as words.
_MISSED_BREAK = regex.compile(
    r"(?<=(?:^| )[我你您])(?=[的想要有在是会會能])|(?<=[^ 目标標])(?=的(?: |$))"
)
#: Japanese writes its endings and particles in this script.
_ENDING = regex.compile(r"\p{Hiragana}{1,2}|[っんてでまし]\p{Hiragana}{2,3}")


def is_unspaced(text: str) -> bool:
    """Tell whether a text holds a letter of such a script."""
    return not text.isascii() and _RUN.search(text) is not None


def with_spaces(text: str) -> str:
    """Put spaces around each word of such a script, and leave all else as it is."""
    return text if text.isascii() else _RUN.sub(_break_run, text)


def without_spaces(text: str) -> str:
    """Write a phrase as its script does."""
    return _SPACE_BETWEEN.sub("", text)


def is_ending(word: str) -> bool:
    """Tell whether a word is a piece of Japanese grammar. No list could hold them."""
    return _ENDING.fullmatch(word) is not None


def _break_run(run: regex.Match) -> str:
    spaced = _FALSE_BREAK.sub("", " ".join(WordBreaker(run[0], "und")))
    return f" {_MISSED_BREAK.sub(' ', spaced)} "
