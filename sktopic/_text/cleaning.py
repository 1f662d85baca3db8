"""Take out of raw text what is no language: markup, addresses and encoded data."""

import html
import re
from functools import partial

import ftfy
import regex

from sktopic._text.hints import apply_to, rows_with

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

# A lone "<div>" is more likely what the text is about.
_IS_HTML = re.compile(r"<(?i:/[a-z]|br\b|img src|a href|p>\w)")
_BLOCK = re.compile(r"(?i)</?(?:br|p|div|li|tr|h[1-6r]|blockquote)\b")
_BLOCKQUOTE = re.compile(r"(?i)<(/?)blockquote\b[^<>]*+>")
_BBCODE = re.compile(
    r"(?i)\[(/?(?:[biu]|url|img|colou?r|size|font|quote))(?:=[^\[\]]{0,300}+)?\]"
)
_MARKDOWN = re.compile(
    r"(?<![\w*])\*\*(\w[^*\n]{0,300}+)\*\*(?![\w*])"
    r"|!?\[([^\[\]\n]{0,300}+)\]\(https?://[^\s()]{1,2000}+\)"
)
_MARKUP_HINTS = [_ENTITY, _IS_HTML, *map(re.compile, [r"\[/", r"\*\*\w", r"\]\(h"])]
# Misread UTF-8 has two such characters in a row, or one before a space. ftfy is slow.
_MAY_BE_GARBLED = re.compile(r"[^\0-\x7f]{2}|[ÃÂ] |[\x80-\x9f]")
_LEADS_GARBLE = re.compile("[\x80-\x9fÂ-ßà-ð√‚ГРСвĂĹ]")
#: ftfy gets bounded pieces, which keeps its time linear. They end at a space if any.
_GARBLED_RUN = re.compile(r"[^\n]{1,2000}(?![^ \n])|[^\n]{1,2000}")


def plain_texts(texts: list[str], *, keep_markup: bool = False) -> list[str]:
    """Apply :func:`plain_text`, and spare most texts the call."""
    rows = rows_with(texts, _MARKUP_HINTS)
    if not all(map(str.isascii, texts)):
        rows = list({*rows, *(n for n, t in enumerate(texts) if not t.isascii())})
    return apply_to(texts, rows, partial(plain_text, keep_markup=keep_markup))


def plain_text(text: str, *, keep_markup: bool = False) -> str:
    """Return a text as it was typed: with its accents, and no entities or markup."""
    if not text.isascii():
        text = mend_accents(text)
    if "&" in text and (unescaped := _unescape(text)) != text:
        text = mend_accents(unescaped)
    if keep_markup:
        return text
    if "[/" in text:
        text = _BBCODE.sub(
            lambda tag: f"<{tag[1].lower().replace('quote', 'blockquote')}>", text
        )
    if "<" in text and _IS_HTML.search(text):
        text = _without_tags(text)
    if "**" in text or "](" in text:
        text = _MARKDOWN.sub(lambda match: match[1] or match[2], text)
    return text


def mend_accents(text: str) -> str:
    """Turn "Ã©" back into "é", also where only a part of the text is garbled."""
    if not (_LEADS_GARBLE.search(text) and _MAY_BE_GARBLED.search(text)):
        return text
    return _GARBLED_RUN.sub(lambda run: ftfy.fix_encoding(run[0]), text)


def _without_tags(text: str) -> str:
    """Give blocks their own lines, and those of a quotation a ">", as in mail."""
    pieces, depth, parts = [], 0, _BLOCKQUOTE.split(text)
    for part, slash in zip(parts[::2], [*parts[1::2], ""], strict=True):
        plain = MARKUP.sub(_in_place_of, part)
        pieces.append("> " + plain.replace("\n", "\n> ") if depth else plain)
        depth = max(depth - 1, 0) if slash else depth + 1
    return "\n".join(pieces)


def _in_place_of(tag: regex.Match) -> str:
    if _BLOCK.match(tag[0]):
        return "\n"
    return "" if tag.string[tag.end() : tag.end() + 1] in " .,;:!?" else " "


def _unescape(text: str) -> str:
    for _ in range(_MOST_ESCAPES):
        if "&" not in text:
            break
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text


def scrub(text: str) -> str:
    """Undo any escaping, and drop the codes and marks that a reader does not see."""
    if "&" in text:
        text = _unescape(text)
    if "[" in text or "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if text.isascii():
        return text
    # Some keyboards give an acute accent for the apostrophe.
    return without_invisibles(text).replace("\u00b4", "'")


def without_invisibles(text: str) -> str:
    """Drop soft hyphens, marks of direction and the like."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def encodable(text: str) -> str:
    """Replace lone surrogates, which bad decoding leaves and no font or file takes."""
    return text if text.isascii() else text.encode(errors="replace").decode()
