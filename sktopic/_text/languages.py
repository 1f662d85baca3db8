"""Find out which languages a corpus is written in."""

import copy
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cache, lru_cache
from itertools import chain, compress
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from stopwordsiso import stopwords

from sktopic._text.cleaning import ADDRESS, MARKUP, scrub
from sktopic._text.documents import Documents
from sktopic._text.stop_words import LANGUAGES, stop_list
from sktopic._text.word_breaks import with_spaces

#: So many texts are looked at, and so many characters of each.
_SAMPLE, _LENGTH = 1000, 300
#: A further language needs this share of the texts, and this number.
_LEAST_SHARE, _LEAST_TEXTS = 0.02, 3
#: A text is in a language of at least this probability. Texts that are taken
#: together need the second, and so many different words.
_SURE, _SURE_TOGETHER, _LEAST_WORDS = 0.5, 0.9, 20
#: Its texts must hold so many different stop words, or letters beyond ASCII.
_LEAST_SIGNS = 4
#: If a smaller share of the texts is sure, they are identified together.
_FEW_SURE = 0.25
#: Close relatives are mistaken for each other, and so need half as many texts.
_RELATIVES = ("af nl", "cs sk", "da no", "es gl", "gl pt", "hr sl", "id ms")
#: Varieties that the identifier tells apart, and whose stop list they take.
_VARIETIES = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "nn": "no"}
_VARIETIES |= {"bs": "hr", "pcm": "en", "zxx": ""}
_WORD = regex.compile(r"[\p{L}\p{M}]++")
_ASCII_WORD = re.compile("[a-z]+")


class Mix(NamedTuple):
    """The languages of a corpus."""

    #: Each one's share of the texts, by ISO 639-1 code, the commonest first.
    shares: dict[str, float]
    #: Stop words of one that are mostly words of another, such as the French "car".
    homographs: frozenset[str] = frozenset()


def find_languages(documents: Documents, among: Sequence[str] = ()) -> Mix:
    """Identify a sample of the texts, perhaps ``among`` given languages.

    Text that shows no language, such as codes or a few names, counts as English.
    """
    sample = _sample(map(_opening, documents))
    texts = [text for text in map(_prose, sample) if _WORD.search(text)]
    labels = identify(texts, among) if among else _identify_any(texts)
    counts = Counter(filter(None, labels))
    ranked = sorted(counts, key=lambda code: (-counts[code], code))
    least = max(_LEAST_SHARE * len(texts), _LEAST_TEXTS)
    found = ranked[:1] + [
        code
        for code in ranked[1:]
        if counts[code] >= max(least, _of_relatives(code, counts) / 2)
    ]
    if not found:
        return Mix({among[0] if among else "en": 1.0})
    if len(found) > 1 and not among:
        # A short text is placed more surely among a few.
        labels = identify(texts, found)
        counts = Counter(filter(None, labels)) | counts
        found.sort(key=lambda code: (-counts[code], code))
    total = sum(counts[code] for code in found)
    shares = {code: counts[code] / total for code in found}
    return Mix(shares, _homographs(texts, labels, tuple(among or found)))


def languages_of(texts: Iterable[str], among: Sequence[str]) -> list[str | None]:
    """Return which of these languages each text is in, or None if that is unsure."""
    return identify([_prose(_opening(text)) for text in texts], among)


def identify(texts: list[str], among: Sequence[str] = ()) -> list[str | None]:
    """Do the same for texts that are short and clean. The default is any language."""
    identifier = _identifier(tuple(among))
    return [
        (_VARIETIES.get(code, code) or None) if probability > _SURE else None
        for code, probability in map(identifier.classify, texts)
    ]


def is_mixed(vectorizer: Any) -> bool:
    """Tell whether a vectorizer was fitted on texts of several languages."""
    return len(getattr(vectorizer, "_shares_", ())) > 1


def describe(shares: dict[str, float]) -> str:
    """Return the languages' names, and their shares if they are several."""
    names = {code: name.title() for name, code in LANGUAGES.items()}
    return ", ".join(
        names.get(code, repr(code)) + f" ({share:.0%})" * (len(shares) > 1)
        for code, share in shares.items()
    )


def _identify_any(texts: list[str]) -> list[str | None]:
    labels: list[str | None] = ["en" if _is_english(text) else None for text in texts]
    others = [text for text, label in zip(texts, labels, strict=True) if not label]
    # Loading the identifier takes longer than reading most English corpora does.
    is_english = 2 * len(others) < len(texts)
    n_doubtful = sum(map(_has_foreign_signs, others))
    if not texts or (is_english and n_doubtful < _LEAST_SHARE * len(texts)):
        return labels
    labels = labels if is_english else [None] * len(texts)
    codes, seen = identify(texts), defaultdict[str | None, set[str]](set)
    signs = list(map(_signs, texts, codes))
    for code, own in zip(codes, signs, strict=True):
        seen[code] |= own
    for row, code in enumerate(codes):
        # Names and jargon can look like any language, but bring none of its grammar.
        if code == "en" or (code and signs[row] and len(seen[code]) >= _LEAST_SIGNS):
            labels[row] = code
    if sum(map(bool, labels)) >= _FEW_SURE * len(texts):
        return labels
    # Keywords, and answers of a word or two, show their language only together.
    words = _sample(_words(" ".join(texts)))
    code, probability = _identifier(()).classify(" ".join(words))
    code = _VARIETIES.get(code, code)
    is_known = probability > _SURE_TOGETHER and code in LANGUAGES.values()
    code = code if is_known and len(words) >= _LEAST_WORDS else "en"
    return [label or code for label in labels]


@cache
def _any_language() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=8)
def _identifier(among: tuple[str, ...]) -> Any:
    if not among:
        return _any_language()
    identifier = copy.copy(_any_language())
    identifier.set_languages(among)
    return identifier


@cache
def _stop_lists() -> dict[str, Set[str]]:
    lists = {code: stopwords(code) for code in LANGUAGES.values()}
    # Its long English list has "de", "el" and "la", as the names of domains.
    return lists | {"en": ENGLISH_STOP_WORDS}


@cache
def _any_stop_word() -> frozenset[str]:
    return frozenset().union(*_stop_lists().values())


@cache
def _listed_in(stop_word: str) -> list[str]:
    """Return the languages that have a stop word."""
    return [code for code, words in _stop_lists().items() if stop_word in words]


@cache
def _only_english() -> frozenset[str]:
    return frozenset(w for w in ENGLISH_STOP_WORDS if _listed_in(w) == ["en"])


def _votes(words: list[str]) -> Counter[str]:
    """Count each language's different stop words."""
    stop_words = _any_stop_word().intersection(words)
    return Counter(chain.from_iterable(map(_listed_in, stop_words)))


def _is_english(text: str) -> bool:
    words = _words(text)
    if text.isascii() and len(_only_english().intersection(words)) > 1:
        return True
    votes = _votes(words)
    n_english = votes.pop("en", 0)
    n_other = 0 if text.isascii() else sum(not word.isascii() for word in words)
    return n_english > max(n_other, *votes.values(), 0)


def _has_foreign_signs(text: str) -> bool:
    words = _words(text)
    votes = _votes(words)
    lead = max(votes.values(), default=0) - votes["en"]
    return lead > 1 or not all(map(str.isascii, words))


def _signs(text: str, code: str | None) -> set[str]:
    """Return a text's stop words of a language, and its letters beyond ASCII."""
    words, own = (
        set(_words(text)) - ENGLISH_STOP_WORDS,
        _stop_lists().get(code or "", ()),
    )
    listed = {word for word in words if len(word) > 1 and word in own}
    return listed | {letter for letter in "".join(words) if not letter.isascii()}


def _of_relatives(code: str, counts: Counter[str]) -> int:
    """Return the most texts of a language that this one is mistaken for."""
    if code not in LANGUAGES.values():  # A rare one can be the neighbour of any.
        return max((n for other, n in counts.items() if other != "en"), default=0)
    families = (family.split() for family in _RELATIVES)
    return max((counts[c] for f in families if code in f for c in f), default=0)


def _homographs(
    texts: list[str], labels: list[str | None], codes: tuple[str, ...]
) -> frozenset[str]:
    if len(codes) < 2:
        return frozenset()
    leads: Counter[str] = Counter()
    for text, code in zip(texts, labels, strict=True):
        if code in codes:
            for word in stop_list(codes).intersection(_words(with_spaces(text))):
                leads[word] += -1 if word in stop_list((code,)) else 1
    return frozenset(word for word, lead in leads.items() if lead >= _LEAST_TEXTS)


def _opening(document: Any) -> str:
    # Twice the length, since some of it may be markup.
    if isinstance(document, str):
        return document[: 2 * _LENGTH]
    return " ".join(document[: _LENGTH // 3])


def _prose(text: str) -> str:
    """Return the start of a text in lower case, without markup and addresses."""
    text = scrub(text)
    text = (MARKUP.sub(" ", text) if "<" in text else text)[:_LENGTH]
    return (ADDRESS.sub(" ", text) if "@" in text or "/" in text else text).lower()


def _words(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def _sample(texts: Iterable[str]) -> list[str]:
    """Choose by content, so that neither the order of texts nor their copies matter."""
    different = list(set(texts))
    digests = np.array([crc32(text.encode(errors="replace")) for text in different])
    is_low = digests <= np.sort(digests)[:_SAMPLE].max(initial=0)
    ranked = sorted(
        zip(digests[is_low].tolist(), compress(different, is_low), strict=True)
    )
    return [text for _, text in ranked[:_SAMPLE]]
