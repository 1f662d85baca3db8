"""Cut a text where its writer may turn to another subject."""

import regex

from sktopic._text.cutting import count_words
from sktopic._text.function_words import FILLERS, WORD_CLASSES
from sktopic._text.spelling import plain_apostrophes

# Words for "but" and for "and", but none that is common in another language too.
_TURNS = "but although however whereas plus aber jedoch mais cependant pero maar но"
_JOINS = "and und et y och и"
_BREAK = regex.compile(
    rf"""(?V1xi)
    # Links, addresses and entities hold punctuation.
    (?:(?<!\S)(?:[^\s@]++@|\(?(?:https?://|www\.))\S*[\w/] | &\#?\w++;)(*SKIP)(*FAIL)
    # A full stop ends nothing after an initial or a title, or inside a number.
    | (?<!\b(?:\p{{L}}|mrs?|ms|dr|st|vs))\.(?:(?!\w)|(?=(?-i:\p{{Lu}}\p{{Ll}})))
    | \.\.++ | //++ | [[\p{{STerm}}--\.];•|…，、；،—]
    # A negation reaches over "not clean, quiet or safe".
    | (?:(?<!\d),|,(?!\d))(?!\s?\w++,?\sn?or\b)
    # Wrapped text goes on in lower case after a full line.
    | (?<![^\n]{{50}})\n | \n(?!(?-i:\p{{Ll}}))
    | (?<=\D\s)[-–](?=\s)
    | (?<![\w'’-])
      (?:{"|".join(_TURNS.split())}|(?P<join>{"|".join(_JOINS.split())}|[&/+](?=\s)))
      (?![\w'’-])
    """
)
_CORE = regex.compile(r"(?s)[\w\p{Sc}\p{Ps}\p{Pi}\"](?:.*[\w\p{Sc}\p{Pe}\p{Pf}%\"])?")
#: "And" joins clauses of so many words, and otherwise mostly the parts of one.
_WHOLE_CLAUSE = 3
_ASIDES = "no not nothing don't well now again overall actually finally first"
_EMPTY = FILLERS.union(*map(str.split, [*WORD_CLASSES.values(), _ASIDES]))


def cut_clauses(text: str) -> list[tuple[int, int]]:
    """Return the start and the end of each clause. A text of one is left whole."""
    breaks = list(_BREAK.finditer(text))
    if any(match["join"] for match in breaks):
        sizes = [count_words(text[start:end]) for start, end in _between(breaks, text)]
        breaks = [
            match
            for match, *around in zip(breaks, sizes, sizes[1:], strict=False)
            if not match["join"] or _are_items(*around)
        ]
    cores = (_CORE.search(text, *span) for span in _between(breaks, text))
    spans = _without_asides([c for c in cores if c and any(map(str.isalpha, c[0]))])
    return spans if len(spans) > 1 else [(0, len(text))]


def _without_asides(cores: list[regex.Match[str]]) -> list[tuple[int, int]]:
    """Join the likes of "Also" and "I think" to the next clause, or else the last."""
    spans, start = [], None
    for core in cores:
        start = core.start() if start is None else start
        if not _EMPTY.issuperset(plain_apostrophes(core[0]).lower().split()):
            spans.append((start, core.end()))
            start = None
    if spans and start is not None:
        spans[-1] = spans[-1][0], cores[-1].end()
    return spans


def _between(breaks: list[regex.Match[str]], text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for match in breaks for edge in match.span()), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _are_items(n_before: int, n_after: int) -> bool:
    """Tell two clauses, or the items of "price and delivery", from a clause's parts."""
    return not n_before or (n_before >= _WHOLE_CLAUSE) == (n_after >= _WHOLE_CLAUSE)
