"""Join a negation to the word that it denies, as in "not_love"."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Self

import numpy as np

from sktopic._text import negators
from sktopic._text.splitting import CLAUSE_END
from sktopic._text.stop_words import stop_list
from sktopic._text.tokens import Tokens
from sktopic._text.word_breaks import without_spaces

#: How many words from its negation a denied word can stand.
_REACH = 6


@dataclass(frozen=True, eq=False)
class Negation:
    """The words that deny, each with its prefix, and how far they reach."""

    prefixes: dict[str, str]
    #: The words that a negation reaches across.
    skipped: frozenset[str]
    #: Stop words that say no more once they are denied, as in "I don't know".
    silent: frozenset[str] = frozenset()
    #: After one of these, the next word is denied too: "not clean or quiet".
    joints: frozenset[str] = frozenset()
    reach: int = 4

    @classmethod
    def of(
        cls,
        own: Collection[str],
        languages: Sequence[str],
        unwanted: Set[str] = frozenset(),
        kept: Set[str] = frozenset(),
    ) -> Self:
        """Take the user's ``own`` words, or else those of the languages, if known.

        ``unwanted`` and ``kept`` are the words that the user stops, and keeps.
        """
        words, codes = [word.lower() for word in own], tuple(languages)
        prefixes = dict.fromkeys(words, words[0]) if words else _prefixes(codes)
        stopped = (stop_list(codes) - negators.VERDICTS | unwanted) - kept
        short = {word for word in stopped if len(word) <= 3} - negators.NEVER_SKIPPED
        # Only in English are the stop words sorted into verdicts and the rest.
        english = stop_list(("en",)) if "en" in codes else frozenset()
        silent = stopped & (
            english | unwanted | negators.NEVER_SKIPPED | prefixes.keys()
        )
        return cls(
            {word: prefix for word, prefix in prefixes.items() if word not in kept},
            frozenset(short | negators.FILLERS - kept),
            frozenset(silent),
            negators.JOINTS,
            _REACH,
        )

    def __call__(self, tokens: Tokens) -> Tokens:
        """Mark the denied words, and drop their negations and the ends of clauses."""
        words = list(map(str.lower, tokens.words))
        lowered = replace(tokens, words=words)
        is_kept = ~lowered.are_in({*self.prefixes, CLAUSE_END})
        index = dict(zip(tokens.words, count()))
        ids, numbers = tokens.ids.copy(), tokens.ids.data
        for negator, place, prefix in self.scopes(lowered):
            if words[numbers[place]] in self.silent:
                is_kept[negator] = words[numbers[negator]] in self.silent
            else:
                denied = f"{prefix}_{tokens.words[numbers[place]]}"
                ids[place] = index.setdefault(denied, len(index))
        return Tokens(ids, tokens.offsets, list(index)).keep(is_kept)

    def plain(self, word: str) -> str | None:
        """Return what a token denies, if anything: "love" for "not_love"."""
        prefix, _, rest = word.partition("_")
        return rest if rest and prefix in self.prefixes.values() else None

    def spell(self, word: str) -> str:
        """Return a token as people write it: "not love" for "not_love"."""
        parts = word.split("_")
        # A phrase can have its negation within: "staff_not_helpful".
        for place, part in enumerate(parts[:-1]):
            if part in self.prefixes.values() and all(parts):
                if part in negators.ONLY_FOLLOWING:
                    parts[place : place + 2] = parts[place + 1], part
                return without_spaces(" ".join(parts))
        return word

    def scopes(self, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        """Yield where a negation and a word that it denies stand, and the prefix.

        The ``tokens`` are in lower case.
        """
        places = np.flatnonzero(tokens.are_in(self.prefixes.keys()))
        documents = np.searchsorted(tokens.offsets, places, side="right") - 1
        starts, stops = tokens.offsets[documents], tokens.offsets[documents + 1]
        stops = np.minimum(stops, places + 1 + 2 * self.reach)
        # A memoryview gives Python's integers, which index a list faster.
        words, ids, done = tokens.words, tokens.ids.data, -2
        for place, start, stop in zip(
            places.data, starts.data, stops.data, strict=True
        ):
            prefix = self.prefixes[words[ids[place]]]
            # French denies twice, on both sides of the verb.
            if done >= start and place <= done + (prefix == "pas"):
                continue
            after = [words[i] for i in ids[place + 1 : stop]]
            steps = [] if prefix in negators.ONLY_FOLLOWING else self._denied(after)
            if steps:
                prefix = self._prefix(prefix, after[: steps[0]])
                for step in steps:
                    yield place, (done := place + 1 + step), prefix
            elif prefix in negators.FOLLOWING:
                before = [words[i] for i in ids[max(place - self.reach, start) : place]]
                if (back := self._first_content(before[::-1], 0)) is not None:
                    yield place, (done := place - 1 - back), prefix

    def _denied(self, words: list[str]) -> list[int]:
        """Return which of the words after a negation it denies."""
        steps, step = [], self._first_content(words, 0)
        if step is None or negators.is_idiom(words, step):
            return []
        while step is not None:
            steps.append(step)
            if self.joints.isdisjoint(words[step + 1 : step + 2]):
                break
            step = self._first_content(words, step + 2)
        return steps

    def _first_content(self, words: list[str], start: int) -> int | None:
        for step, word in enumerate(words[start : start + self.reach], start):
            if word in negators.ENDS_SCOPE or not word[:1].isalpha():
                return None
            if word not in self.skipped and word not in self.prefixes:
                return step
        return None

    def _prefix(self, prefix: str, crossed: list[str]) -> str:
        """Read "not any" as "no", and "no longer" and "no one" as "not"."""
        if prefix == "not" and "any" in crossed:
            return self.prefixes.get("no", prefix)
        if prefix == "no" and crossed[:1] in (["longer"], ["one"]):
            return self.prefixes.get("not", prefix)
        return prefix


def reads_negation(setting: object, languages: Sequence[str]) -> bool:
    """Tell whether a vectorizer with this ``negation`` marks denied words."""
    is_known = not negators.NEGATORS.keys().isdisjoint(languages)
    if setting in (True,) and not is_known:
        raise ValueError(
            f"negation=True knows the languages {', '.join(negators.NEGATORS)}. Pass "
            "one as language, or the words themselves, as in negation=['ez', 'gabe']."
        )
    return is_known if setting == "auto" else bool(setting)


@cache
def _prefixes(languages: tuple[str, ...]) -> dict[str, str]:
    """Return each negation's prefix. The earlier of two languages decides."""
    prefixes: dict[str, str] = {}
    for position, code in enumerate(languages):
        # "No" is "in the" in Portuguese.
        taken = stop_list(languages[:position])
        for group in negators.NEGATORS.get(code, "").split(";"):
            words = group.split()
            prefixes = {w: words[0] for w in words if w not in taken} | prefixes
    return prefixes
