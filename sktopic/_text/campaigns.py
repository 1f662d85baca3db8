"""Make the posts of a campaign equal, so that their signers make no topics."""

import re
from collections import Counter
from itertools import groupby
from string import punctuation
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._text.hints import apply_to, rows_with

#: A campaign has so many different posts, and they are this share of the corpus.
_POSTS, _SHARE = 10, 0.005
#: What stands for the names, numbers and links of a post.
GAP = "…"


class Campaign(NamedTuple):
    """A text that many have sent, each with other names, numbers or links."""

    #: Its longest unchanging stretch, by which its posts are found.
    anchor: str
    #: All its unchanging words.
    words: frozenset[str]

    @classmethod
    def find(cls, texts: list[str], firsts: NDArray[np.intp]) -> list[Self]:
        """Return the campaigns, given the position of each text's first near-copy."""
        is_large = np.bincount(firsts) >= max(_POSTS, _SHARE * len(texts))
        found = (
            cls._of([texts[row] for row in np.flatnonzero(firsts == first)])
            for first in np.flatnonzero(is_large)
        )
        return sorted(campaign for campaign in found if campaign.anchor)

    @classmethod
    def _of(cls, posts: list[str]) -> Self:
        counts = Counter(word for post in posts for word in {*map(_key, post.split())})
        words = frozenset(word for word, n in counts.items() if n > 0.9 * len(posts))
        runs = groupby(min(posts).split(), lambda chunk: _key(chunk) in words)
        stretches = (" ".join(run) for is_fixed, run in runs if is_fixed)
        return cls(max(stretches, key=len, default="").strip(punctuation), words)

    def level(self, texts: list[str]) -> list[str]:
        """Return the texts, with a gap for what differs between its posts."""
        hint = re.compile(r"\s+".join(map(re.escape, self.anchor.split())))
        return apply_to(texts, rows_with(texts, [hint]), self._level)

    def _level(self, text: str) -> str:
        chunks = text.split()
        others = {chunk for chunk in chunks if _key(chunk) not in self.words}
        # Whoever adds words of their own has written another text.
        if 2 * len(others) > len(self.words) or any(map(_is_plain_word, others)):
            return text
        runs = groupby(chunks, others.__contains__)
        return " ".join(GAP if differs else " ".join(run) for differs, run in runs)


def _key(chunk: str) -> str:
    return chunk.strip(punctuation).lower()


def _is_plain_word(chunk: str) -> bool:
    word = chunk.strip(punctuation)
    is_plain = word.isalpha() and not word[0].isupper()
    return is_plain and chunk[0] != "@" and word not in ("de", "van", "von")
