"""Count the forms of a word as one, with simplemma's dictionaries."""

from collections import Counter, defaultdict
from collections.abc import Container, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from sktopic._text.splitting import Splitter
from sktopic._text.tokens import Tokens
from sktopic._utils.extras import import_extra

# simplemma's codes, where they differ from those of the stop lists.
_CODES = {"no": "nb", "hr": "hbs"}
# A form stands for its lemma if it occurs this often, and ten times as often as the
# lemma does: "aids", not "aid".
_COMMON, _LEAD = 20, 10


@dataclass(frozen=True, eq=False)
class Lemmas:
    """Map each word to its lemma, or to the form that a corpus mostly uses."""

    #: Words that stay as they are: stop words, and those that the user keeps.
    fixed: frozenset[str]
    #: The results for the words of the fit, which a later dictionary cannot change.
    forms: dict[str, str]

    @classmethod
    def learn(
        cls, tokens: Tokens, splitter: Splitter, fixed: Set[str], rescued: Set[str]
    ) -> Self:
        """Look up a corpus's words. No ``rescued`` word may become a stop word."""
        _check(splitter.languages)
        plain = cls(frozenset(fixed), {})
        lost = {word for word in rescued if plain._lemma(word, splitter) in fixed}
        plain = cls(plain.fixed | (lost - splitter.keep_words), {})
        families: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in zip(
            tokens.words, tokens.word_counts().tolist(), strict=True
        ):
            families[plain._lemma(word, splitter)][word] = count
        forms: dict[str, str] = {}
        for lemma, counts in families.items():
            usual = min(counts, key=lambda word: (-counts[word], word))
            leads = counts[usual] >= max(_COMMON, _LEAD * counts[lemma])
            shown = usual if leads and lemma not in plain.fixed else lemma
            forms |= dict.fromkeys([lemma, *counts], shown)
        return replace(plain, forms=forms)

    def __call__(self, tokens: Tokens, splitter: Splitter) -> Tokens:
        """Replace each token."""

        def shown(word: str) -> list[str]:
            lemma = word if word in self.forms else self._lemma(word, splitter)
            return [self.forms.get(lemma, lemma)]

        return tokens.split(shown)

    def of_words(self, words: Container[str]) -> Self:
        """Forget the forms of all other words, which would only swell a file."""
        return replace(self, forms={k: v for k, v in self.forms.items() if v in words})

    def _lemma(self, word: str, splitter: Splitter) -> str:
        if not splitter.languages:  # There is no dictionary, only ``forms``.
            return word
        # The last part, so that "not_loved" becomes "not_love".
        head, joint, last = word.rpartition("_")
        for _ in range(2):  # "findings", "finding", "find"
            if word in self.fixed or last.isupper() or not _is_plain(last):
                break
            lemma = splitter.spell(_look_up(last, splitter.languages))
            if lemma == last or not _is_plain(lemma):
                break
            word, last = head + joint + lemma, lemma
        return word


def _look_up(word: str, languages: tuple[str, ...]) -> str:
    """Return the lemma of a word that may have lost its capital."""
    simplemma = import_extra("simplemma", "lemmas")
    codes = _with_dictionary(languages)
    as_name = simplemma.lemmatize(word.capitalize(), lang=codes)
    # German capitalises its nouns: "buch" is a book, and seldom a form of "buchen".
    if "de" in codes and as_name[:1].isupper() and simplemma.is_known(as_name, "de"):
        return as_name
    lemma = simplemma.lemmatize(word, lang=codes)
    return as_name if lemma == word and as_name[:1].isupper() else lemma


def _is_plain(word: str) -> bool:
    return 1 < len(word) < 50 and not any(c.isdigit() or c in " -" for c in word)


def _check(languages: tuple[str, ...]) -> None:
    import_extra("simplemma", "lemmas")
    if not languages:
        raise ValueError("lemmatize needs to know the language. Pass one as language.")
    if not _with_dictionary(languages):
        raise ValueError(
            f"simplemma has no dictionary for the language {languages[0]!r}. Pass "
            "lemmatize=False, and if you like a tokenizer that gives lemmas."
        )


@cache
def _with_dictionary(languages: tuple[str, ...]) -> tuple[str, ...]:
    """Return simplemma's codes of the languages that it knows."""
    simplemma, known = import_extra("simplemma", "lemmas"), []
    for code in (_CODES.get(code, code) for code in languages):
        with suppress(ValueError):
            simplemma.lemmatize("a", lang=code)
            known.append(code)
    return tuple(known)
