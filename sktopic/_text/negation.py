"""Join a negation to the word that it denies, as in "not_love"."""

from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from typing import Self

import numpy as np

from sktopic._text.splitting import CLAUSE_END
from sktopic._text.tokens import Tokens

# The first of each language stands for them all.
_NEGATORS = {
    "de": "nicht kein keine keinen keinem keiner keines nie niemals ohne",
    "en": """
        not no never nothing without cannot hardly neither nor dont doesnt didnt isnt
        wasnt arent werent wont wouldnt cant couldnt shouldnt hasnt havent
    """,
    "es": "no nunca jamás sin ni tampoco",
    "fr": "pas ne jamais sans aucun aucune",
    "it": "non mai senza nessun nessuna né",
    "nl": "niet geen nooit zonder",
    "pt": "não nao nunca sem nem nenhum nenhuma",
    "ru": "не нет без никогда",
}
# A negation reaches across these, and across the stop words of up to three letters.
_FILLERS = """
    very really quite even ever always much been being have that this these those your
    their them going actually exactly particularly entirely longer more
    sehr eine einen einem mehr ganz immer wirklich besonders noch très trop plus
    vraiment être tout molto troppo proprio sono stato está esta nada muito
    heel echt meer очень более совсем
"""
# Short stop words that say much once they are denied.
_VERDICTS = "ok bad use get new try run gut mag bon mal bom boa bem"
# "Not only" denies nothing, and "but" begins another clause.
_ENDS_SCOPE = {
    "only",
    "but",
    "because",
    "nur",
    "aber",
    "solo",
    "sólo",
    "seulement",
    "mais",
}
#: Where a negation can follow its verb: "funktioniert nicht".
_FOLLOWING = {"nicht", "niet", "pas"}
#: How many words from its negation a denied word can stand.
_REACH = 4


@dataclass(frozen=True, eq=False)
class Negation:
    """The words that deny, each with its prefix, and those that they reach across."""

    prefixes: dict[str, str]
    skipped: frozenset[str]

    @classmethod
    def of(
        cls, own: Collection[str], languages: Iterable[str], stop_words: Set[str]
    ) -> Self:
        """Take the user's ``own`` words, or else those of the languages."""
        lists = [_NEGATORS[code].split() for code in languages if code in _NEGATORS]
        lists = [[word.lower() for word in own]] if own else lists[::-1]
        if not lists:
            raise ValueError(
                f"negation=True knows the languages {', '.join(_NEGATORS)}. Pass one "
                "as language, or the words themselves, as in negation=['inte', 'ej']."
            )
        prefixes = {word: words[0] for words in lists for word in words}
        short = {word for word in stop_words if len(word) <= 3} - {*_VERDICTS.split()}
        return cls(prefixes, frozenset(short.union(_FILLERS.split())))

    def __call__(self, tokens: Tokens) -> Tokens:
        """Mark the denied words, and drop the negations and the ends of clauses."""
        words = [word.lower() for word in tokens.words]
        denies = np.array([word in self.prefixes for word in words], dtype=bool)
        index = {word: number for number, word in enumerate(tokens.words)}
        ids, documents, done = tokens.ids.copy(), tokens.document_of_each(), -2
        for place in np.flatnonzero(denies[tokens.ids]).tolist():
            prefix = self.prefixes[words[tokens.ids[place]]]
            # French denies twice, on both sides of the verb.
            if (
                place <= done + (prefix == "pas")
                and documents[place] == documents[done]
            ):
                continue
            start, stop = tokens.offsets[documents[place] :][:2]
            sides = [range(place + 1, min(place + 1 + _REACH, stop))]
            if prefix in _FOLLOWING:
                sides.append(range(place - 1, max(place - 1 - _REACH, start - 1), -1))
            for side in sides:
                at = self._first_content((p, words[tokens.ids[p]]) for p in side)
                if at is not None:
                    denied = f"{prefix}_{tokens.words[tokens.ids[at]]}"
                    ids[at], done = index.setdefault(denied, len(index)), at
                    break
        is_dropped = denies | np.array([w == CLAUSE_END for w in words], dtype=bool)
        return Tokens(ids, tokens.offsets, list(index)).keep(~is_dropped[tokens.ids])

    def _first_content(self, words: Iterable[tuple[int, str]]) -> int | None:
        for place, word in words:
            if word in _ENDS_SCOPE or not word[:1].isalpha():
                return None
            if word not in self.skipped and word not in self.prefixes:
                return place
        return None
