"""Tell two forms of one word, by their common start and by English endings."""

import re
from itertools import takewhile

_ENDING = re.compile(r"(?<=..)(?:ings?|ed|e?st|ers?|ly|s)$")
_VOWELS = "aeiouy"
_IRREGULAR_FORMS = """
    buy/bought pay/paid sell/sold say/said make/made take/took/taken run/ran win/won
    give/gave/given break/broke/broken write/wrote/written think/thought send/sent
    lose/lost/loss build/built keep/kept feel/felt find/found tell/told teach/taught
    fight/fought ride/rode drive/drove/driven grow/grew speak/spoke/spoken eat/ate/eaten
    choose/chose/chosen die/died/dying/dead sing/sang/sung fly/flew/flown hold/held
    steal/stole/stolen meet/met lead/led man/men woman/women child/children mouse/mice
    foot/feet tooth/teeth life/lives wife/wives leaf/leaves knife/knives index/indices
    good/better/best bad/worse/worst
"""
_IRREGULAR = {
    form: forms.split("/")[0]
    for forms in _IRREGULAR_FORMS.split()
    for form in forms.split("/")
}


def are_forms(first: str, second: str) -> bool:
    """Tell whether two words seem to be one. A phrase is a form of each of its words.

    It errs toward True, which costs a name no more than the choice of another word.
    """
    firsts, seconds = (re.split("[ _]", word.lower()) for word in (first, second))
    if any(map(str.isdigit, first + second)):  # "cd4" and "cd8" are two things.
        return first.lower() == second.lower()
    if len(firsts) == len(seconds):
        return all(map(_have_one_stem, firsts, seconds))
    return any(_have_one_stem(a, b) for a in firsts for b in seconds)


def _have_one_stem(first: str, second: str) -> bool:
    if stems(first) & stems(second):
        return True
    shared = len(list(takewhile(bool, map(str.__eq__, first, second))))
    shorter, longer = sorted([len(first) - shared, len(second) - shared])
    if shared >= 5:
        return shorter <= 3
    return (shared == 4 and longer == 1) or (
        shared >= 3 and not shorter and longer <= 2
    )


def stems(word: str) -> set[str]:
    """Return the word with and without an English ending, less its last vowels."""
    word = _IRREGULAR.get(word, word)
    forms = {word, _ENDING.sub("", word), word.removesuffix("s")}
    return {re.sub(r"(.)\1$", r"\1", s[:2] + s[2:].rstrip(_VOWELS)) for s in forms}
