"""Mend the words that a hyphen divides at the end of a line, as in text from a PDF.

Such a hyphen can also be a compound's own: "parlia-ment", but "well-known". So the
halves stay apart if each is a word of the corpus, and what they would make is none.
"""

import re
from collections.abc import Set

import regex

from sktopic._text.splitting import Splitter

_HINT = re.compile(r"[-\u2010][ \t]*[\r\n]")
# Not before "and", as in "pre- and post-war".
_DIVIDED = regex.compile(
    r"(?<![\p{L}\p{M}])([\p{L}\p{M}]++)[-\u2010][ \t]*+(?:\r\n?|\n)[ \t\f]*+"
    r"(?!(?:and|or|und|oder|bzw|och|og)\b)(\p{L}[\p{L}\p{M}]*+)"
)


def learn_whole_words(texts: list[str], splitter: Splitter) -> frozenset[str]:
    """Return the halves, and their sums, that the texts hold as undivided words."""
    asked = {
        splitter.spell(word)
        for text in filter(_may_be_divided, texts)
        for first, second in _DIVIDED.findall(text)
        for word in (first, second, first + second)
    }
    if not asked:
        return frozenset()
    rests = (_DIVIDED.sub(" ", t) if _may_be_divided(t) else t for t in texts)
    return frozenset(asked.intersection(splitter(rests).words))


def mend_hyphens(texts: list[str], splitter: Splitter, words: Set[str]) -> list[str]:
    """Return the texts with their divided words joined. ``words`` are known ones."""

    def mend(match: regex.Match) -> str:
        first, second = match.groups()
        if splitter.spell(first + second) not in words:
            # Anglo-Saxon, COVID-related, state-of-the-art
            is_compound = second[0].isupper() != (first.isupper() and len(first) > 1)
            is_compound |= match.string.endswith("-", 0, match.start())
            if is_compound or {splitter.spell(first), splitter.spell(second)} <= words:
                return f"{first}-{second}"
        return first + second

    return [_DIVIDED.sub(mend, t) if _may_be_divided(t) else t for t in texts]


def _may_be_divided(text: str) -> bool:
    return ("\n" in text or "\r" in text) and bool(_HINT.search(text))
