"""Find personal details in text that is to be passed on, and put labels in their place.

A pattern starts only at the edge of a run, or reads a bounded stretch. That keeps
matching linear.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import regex

from sktopic._text.cleaning import UNSPACED
from sktopic._text.quantities import CLEAR_QUANTITY, LIKELY_QUANTITY

Spans = Iterator[tuple[int, int]]

_LETTER = rf"[[\w\p{{Cf}}]--[{UNSPACED}]]"
_LOCAL, _SITE = rf"[{_LETTER}.+'\u2019=-]", rf"[{_LETTER}-]{{1,63}}+"
_AT = r"[@\uff20]|%40|&(?:amp;)?(?:#0?64|#x40|commat);| ?[(\[{](?i:at)[)\]}] ?"
_DOT = r"[.\uff0e]|&#46;| ?[(\[{](?i:dot)[)\]}] ?"
_ENDING = (
    r"(?:(?i:com|edu|gov|org)|mil|net|info|app|dev|biz|blog|cloud|link|online|page|shop"
    r"|site|store|xyz|(?!js|py)[a-z]{2})(?![A-Za-z\d])"
)
_MAIL_SITE = r"(?i:gmail|googlemail|hotmail|outlook|yahoo|icloud|aol|gmx|protonmail)"
_EMAIL = regex.compile(
    rf"(?V1)(?:(?<!{_LOCAL}){_LOCAL}++|[{UNSPACED}]{{1,8}}+)"
    rf"(?:(?:{_AT})(?:{_SITE}|[{UNSPACED}]{{1,20}}+)(?:(?:{_DOT}){_SITE}){{1,9}}+(?<!\d)"
    # As people mistype it, or hide it from robots.
    rf"|(?<={_LOCAL})@\p{{L}}{_SITE}|(?: @ ?|@ )(?:{_SITE}\.){{1,9}}{_ENDING}"
    rf"| (?i:at)(?: {_SITE} (?i:dot)){{1,9}} {_ENDING}"
    # "Bought at example.org" is none, so the name or the site must look the part.
    rf"|(?:(?<=\w[._]\w{{1,30}})|(?= .. {_MAIL_SITE}\.)) (?i:at) "
    rf"(?:{_SITE}\.){{1,9}}{_ENDING})"
)
_HANDLE = regex.compile(
    rf"(?V1)(?<!{_LETTER})[@\uff20][\p{{L}}_]{_LETTER}++(?:\.{_LETTER}++){{0,9}}+"
)
#: Also as JSON, HTML and other links write it.
_SLASH = r"(?:\\?/|%2[Ff]|&#(?:x2[Ff]|47);)"
# A link keeps its site. What is around that can name an account, or open it.
_LINK = regex.compile(
    rf"(?V1)(?:(?<=[A-Za-z])(?::|%3[Aa]){_SLASH}{{2}}"
    r"(?:(?P<private>[^\s/@]{1,200}+)@)?(?:\[[\w:]{2,40}+\])?[\w.:-]*+"
    rf"|(?<![{_LETTER}.-])(?:(?i:www)(?:\.{_SITE}){{1,9}}+"
    rf"|(?:{_SITE}\.){{1,9}}{_ENDING}|localhost|\d{{1,3}}+(?:\.\d{{1,3}}+){{3}})"
    r"(?::\d{1,5}+)?"
    # A query is known by its form, whatever the site.
    r"|(?<=[\w/])(?=\?\w{1,40}+=))"
    rf"""(?:(?:{_SLASH}|[?#]|;(?=\w{{1,40}}+=))"""
    r"""(?P<private>[^\s<>"\u3001\u3002\uff0c]++))?"""
)
_ACCOUNT = regex.compile(
    # An IBAN in groups, a British insurance number, and a phone number that spells.
    r"(?<![A-Za-z\d])(?:[A-Za-z]{2}\d\d[ -][A-Za-z\d]{4}"
    r"(?:[ -](?=[A-Za-z]{0,3}\d)[A-Za-z\d]{1,4}+){2,7}+(?:[ -][A-Z]{1,4}+)?"
    r"|[A-Z]{2}(?: \d\d){3} [A-D]|1-8\d\d-(?=[A-Z])[A-Z-]{7,9}+"
    # Slashes and commas mostly part dates and lists, so only known forms count.
    r"|\d{3}[/,]\d{3}[/,-]\d{4}|0\d(?:/\d\d){4}|[3-6]\d{3}(?:[/,]\d{4}){3}"
    r")(?![A-Za-z\d])"
)
# The address of a network card, and an IPv6 address, whole or shortened.
_DEVICE = regex.compile(
    r"(?ai)(?<![\w:])(?=[a-f:]{0,40}+\d)(?:(?:[\da-f]{1,4}+:){5,7}+[\da-f]{1,4}+"
    r"|[\da-f]{4}(?::[\da-f]{1,4}+){0,5}+:(?::[\da-f]{1,4}+){1,6}+)(?!\w)"
)
_TOKEN = re.compile(r"(?<![A-Za-z\d_+-])(?=[A-Za-z_+-]*+\d)[A-Za-z\d_+-]{7,}+=*+")
_PART = re.compile(r"\d++|[A-Z]?[a-z]++|[A-Z]++")
_GAP = r"(?:\s++|[._\p{Pd}\u2212\p{Cf}\u00b7\u30fb\u30fc\uff70]|&nbsp;)"
_AREA_CODE = r"(?:[(\uff08]\d[\d .-]{0,6}+[)\uff09]|(?<!\d)0\d{1,4}+ ?/)"
_DIGITS = regex.compile(
    rf"[+\uff0b]?(?P<run>(?:(?:\d{{1,4}}+{_GAP}?)?{_AREA_CODE}{_GAP}{{0,3}}+)?\d++"
    rf"(?:{_GAP}{{1,3}}+\d++){{0,99}}+)(?: ?(?:x|ext\.?) ?\d{{1,6}}+)?"
)
#: What comes before a number that is private although it is short.
_CUE = regex.compile(
    r"(?i)(?<=(?<![a-zà-ÿ])"
    r"(?:tel|phone|fax|call|account|acct|card|pin|cv[cv]|ending|sort code)"
    r"(?:\W{1,3}(?:no|nr|number|is|me|on|at|in|with)){0,3}\W{1,3})"
)
_BEFORE_DATE = regex.compile(r"(?i)(?<=\b[io]n )")
_FEWEST_DIGITS, _FEWEST_AFTER_CUE = 6, 4
#: No word or product's name has so many capitals and digits in a row.
_KEY = re.compile(r"[A-Z\d]{16}")
#: Random letters and digits change between the two, or in case, every few characters.
_RANDOM_PARTS, _RANDOM_PART_LENGTH = 5, 4


class Detail(NamedTuple):
    """Where a personal detail stands in a text."""

    start: int
    end: int
    kind: str


def mask(text: str) -> str:
    """Return a text with a label such as "[e-mail]" for each personal detail."""
    return replace_details(text, find_details(text))


def replace_details(
    text: str, details: Iterable[Detail], start: int = 0, end: int | None = None
) -> str:
    """Return ``text[start:end]`` with labels, also for a detail that is cut in two."""
    pieces: list[str] = []
    end = len(text) if end is None else end
    for detail in details:
        if detail.start < end and detail.end > start:
            pieces += text[start : detail.start], f"[{detail.kind}]"
            start = detail.end
    return "".join([*pieces, text[start:end]])


def find_details(text: str) -> list[Detail]:
    """Return a text's personal details, in order."""
    details: list[Detail] = []
    for kind, hint, find in _FINDERS:
        if hint.search(text) and (spans := list(find(text))):
            details += [Detail(*span, kind) for span in spans if kind]
            # Later patterns must not read it again.
            letters = list(text)
            for start, end in spans:
                letters[start:end] = "\0" * (end - start)
            text = "".join(letters)
    return sorted(details)


def _matches(pattern: regex.Pattern) -> Callable[[str], Spans]:
    return lambda text: (match.span() for match in pattern.finditer(text))


def _links(text: str) -> Spans:
    for link in _LINK.finditer(text):
        for start, end in link.spans("private"):
            # The marks at its end belong to the sentence.
            if private := text[start:end].rstrip(".,;:!?')]"):
                yield start, start + len(private)


def _international_numbers(text: str) -> Spans:
    """Find phone numbers with a country's code, however short, and their extensions."""
    from phonenumbers import Leniency, PhoneNumberMatcher

    for match in PhoneNumberMatcher(text, None, Leniency.VALID, sys.maxsize):
        # It takes in the bracket of a sentence, too.
        is_open = match.raw_string.count("(") > match.raw_string.count(")")
        yield match.start + is_open, match.end


def _identifiers(text: str) -> Spans:
    """Find keys, hashes and references. "RTX3080" and "i7-1165G7" are too plain."""
    for token in _TOKEN.finditer(text):
        parts = _PART.findall(token[0])
        digits = [len(part) for part in parts if part.isdigit()]
        if not 0 < len(digits) < len(parts):
            continue
        is_random = _KEY.search(token[0]) or any(
            len(_PART.findall(piece))
            >= max(_RANDOM_PARTS, len(piece) / _RANDOM_PART_LENGTH)
            for piece in re.split("[_+-]", token[0])
        )
        # A word beside a number, as in "tel-5550123" or "100000km", is none.
        is_worded = all(part.isdigit() or part.islower() for part in parts)
        is_long = sum(digits) > _FEWEST_DIGITS or max(digits) >= _FEWEST_DIGITS
        if is_random or (is_long and not (is_worded and len(parts) <= len(digits) + 1)):
            yield token.span()


def _numbers(text: str) -> Spans:
    """Find phone, card and account numbers by their length.

    A library can tell a phone number without a country's code only for a known country.
    """
    for match in _DIGITS.finditer(text):
        if len(run := match["run"]) < _FEWEST_AFTER_CUE:
            continue
        n_digits = sum(map(str.isdigit, run))
        is_long = n_digits >= _FEWEST_DIGITS
        has_cue = n_digits >= _FEWEST_AFTER_CUE and _CUE.match(text, match.start())
        is_sure = (
            has_cue
            and n_digits > _FEWEST_AFTER_CUE
            and not _BEFORE_DATE.match(text, match.start())
        )
        if is_sure or ((is_long or has_cue) and not LIKELY_QUANTITY.fullmatch(run)):
            yield match.span()


_TWO_DIGITS = re.compile(r"\d\D{0,3}\d")
#: In the order in which they claim the text. What has no kind is claimed, and shown.
#: Each has a hint that is far cheaper, and rules out most text.
_FINDERS: list[tuple[str, re.Pattern[str], Callable[[str], Spans]]] = [
    ("link", re.compile(rf"{_SLASH}|[?#]\S|;\w{{1,40}}+="), _links),
    (
        "e-mail",
        re.compile(rf"{_AT}| (?i:dot |at [\w-]{{1,63}}+\.\w)"),
        _matches(_EMAIL),
    ),
    ("handle", re.compile("[@\uff20]"), _matches(_HANDLE)),
    ("number", re.compile(r"[+\uff0b](?:\D{0,3}\d){6}"), _international_numbers),
    ("number", re.compile(r"[A-Za-z] ?\d\d[ -]|1-8|\d[/,]\d"), _matches(_ACCOUNT)),
    ("number", re.compile(r":\w{0,4}+:"), _matches(_DEVICE)),
    ("", _TWO_DIGITS, _matches(CLEAR_QUANTITY)),
    ("identifier", re.compile(r"\d"), _identifiers),
    ("number", _TWO_DIGITS, _numbers),
]
