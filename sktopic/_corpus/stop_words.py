"""Stop lists by language: those of the ``stop-words`` package, corrected."""

from collections.abc import Iterable
from functools import cache

from stop_words import LANGUAGE_MAPPING, get_stop_words

from sktopic._corpus.splitting import normalize

LANGUAGES = sorted(LANGUAGE_MAPPING.values())

# The package's lists come from search engines, and stop words that can name a theme.
_CONTENT_WORDS = {
    "english": """
        abroad act ad adopted ai area areas bill billion buy call case cases cd click
        computer copy cry date effect eu face fire free front goods group groups home
        homepage html index information interest interests keys length line low man
        member members men microsoft million mine mug net netscape novel number numbers
        order orders page pages research ring room rooms sec section shell site state
        states system test text trillion tv uk un value web webpage website wells width
        work working world young youngest younger
    """,
    "french": "droite force mine parole pièce valeur voie état",
    "italian": "comprare gente lavoro stati stato",
    "spanish": "empleo estado estados fuerza tiempo trabajo valor verdad",
}

# Small talk, and contractions typed without their apostrophe.
_CONVERSATIONAL_WORDS = {
    "english": """
        absolutely advance agree anyways appreciated basically bit btw cheers coming
        couple etc folks fwiw fyi gonna gotta guess guy guys happen happened hear heard
        hey hmm hope idea imho imo kinda lol lot lots nice nope okay pretty remember
        sort sounds stuff suppose supposed talking telling thinking told wanna wondering
        wow writes wrote yeah yep
    """,
}


def stop_list(languages: str | Iterable[str] | None) -> frozenset[str]:
    """Return the lower-case stop words of the languages, by name or by code."""
    if isinstance(languages, str):
        languages = [languages]
    return frozenset().union(*map(_stop_list, languages or ()))


@cache
def _stop_list(language: str) -> frozenset[str]:
    name = LANGUAGE_MAPPING.get(language.lower(), language.lower())
    if name not in LANGUAGES:
        raise ValueError(
            f"There is no stop list for language={language!r}. Choose from "
            f"{', '.join(LANGUAGES)}; or pass language=None and your own list as "
            "extra_stop_words."
        )
    words = {normalize(word, lowercase=True) for word in get_stop_words(name)}
    words.update(_CONVERSATIONAL_WORDS.get(name, "").split())
    return frozenset(words.difference(_CONTENT_WORDS.get(name, "").split()))
