"""Take out of raw text what is no language: markup, addresses and encoded data."""

import html
import re

import regex

#: Scripts that put no space between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# Only with their semicolon: html.unescape alone would read "&notes" as "¬es".
_ENTITY = re.compile(r"&#?\w{1,40};")
_ATTRIBUTE = r"""\s++[\w:-]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?+"""
# Each repeat of a group takes memory, so here and below their number is limited.
MARKUP = regex.compile(
    r"(?is)<(?:script\b(?:[^<]++|<(?!/?script\b)){0,99999}+</script"
    r"|style\b(?:[^<]++|<(?!/?style\b)){0,99999}+</style"
    r"|![^<>]*+"
    # Without an "=" among them, "attributes" are more likely prose in brackets.
    rf"|/?[a-z][\w:-]*+(?:(?=[^<>=]*+=)(?:{_ATTRIBUTE}){{1,999}}+)?\s*+/?)>"
)
_NAME = r"[\p{Latin}0-9_+-]"
_PATH = rf"[^\s{UNSPACED}]*+"
# Each branch starts only at the edge of a run, which keeps matching linear. So do lazy
# repeats: ``regex`` takes quadratic time to give a long greedy one back.
ADDRESS = regex.compile(
    rf"(?<![A-Za-z])(?i:(?:https?|ftp|file)://|mailto:|www\.){_PATH}"
    rf"|(?<!{_NAME}|\.)[\p{{Latin}}0-9_+.-]*+@{_NAME}++(?:\.{_NAME}++){{0,30}}+"
    rf"|(?<!{_NAME}\.?)(?:{_NAME}++\.){{1,30}}"
    r"(?:com|edu|gov|mil|net|org|(?:ac|co)\.[a-z]{2}|[a-z]{2}(?=/))"
    rf"\b(?:[./]{_PATH})?"
    # uuencode, base64, hashes: long, with digits, and with nothing like a word.
    r"|(?<![!-~])(?=[!-~]*?\d)(?![!-~]*?[a-z]{5})[!-~]{40,}+"
)
#: Far cheaper, and rules out most text.
ADDRESS_HINT = re.compile(r"@|[.:]\S|\S{40}")

#: The shorter pieces of uuencoded lines: capitals, shot through with rare symbols.
ENCODED_PIECE = regex.compile(
    r"(?<!\S)(?=(?:[!-`]{0,60}?[#-'*;-@\[-^`][A-Z]){3})[!-`]{12,200}+(?!\S)"
)

# Logs hold the escape character itself, or one of its spellings.
_ESCAPE = r"(?:\x1b|\u241b|\^\[|\\(?:x1[bB]|033|u001[bB]|e)|#033)"
_TERMINAL_CODE = re.compile(
    rf"{_ESCAPE}(?:\[[0-?]{{0,40}}[@-~]|\(B|\][^\x07\x1b]{{0,2000}}(?:\x07|\x1b\\))"
)
# Soft hyphens, with the line break that follows one; marks of direction; word joiners.
_INVISIBLE = re.compile(
    r"[\u00ad\ufffe]\s*|[\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_MOST_ESCAPES = 4


def scrub(text: str) -> str:
    """Undo any escaping, and drop the codes and marks that a reader does not see."""
    for _ in range(_MOST_ESCAPES):
        if "&" not in text:
            break
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "[" in text or "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    # Some keyboards give an acute accent for the apostrophe.
    return without_invisibles(text).replace("\u00b4", "'")


def without_invisibles(text: str) -> str:
    """Drop soft hyphens, marks of direction and the like."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def encodable(text: str) -> str:
    """Replace lone surrogates, which bad decoding leaves and no font or file takes."""
    return text if text.isascii() else text.encode(errors="replace").decode()
