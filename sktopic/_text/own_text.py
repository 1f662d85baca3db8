"""Keep what a person wrote, without the form that it came in.

Words, spellings, embeddings, names and quotes all start from this text.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._text.campaigns import Campaign
from sktopic._text.cleaning import plain_texts
from sktopic._text.documents import Documents, is_tokenized
from sktopic._text.mail import without_mail
from sktopic._text.templates import Template, key_of
from sktopic._text.tokens import Tokens

Split = Callable[[list[str]], Tokens]

# The breaks are kept, so that the pieces add up to the text.
_BREAK = re.compile(r"([.!?] ++|[\n。！？])")


@dataclass(frozen=True)
class Form:
    """Mend garbled text, and take out markup, the parts of mail and a template."""

    keeps_markup: bool = False
    #: None keeps the parts of mail too.
    template: Template | None = field(default_factory=Template)
    #: The keys of the sentences and lines that lie wholly in repeated passages.
    sentences: frozenset[str] = frozenset()
    campaigns: tuple[Campaign, ...] = ()

    @classmethod
    def learn(
        cls, texts: Documents, min_documents: int | None, *, keep_markup: bool
    ) -> tuple[Self, Documents]:
        """Return the form of these texts, and the texts without it."""
        if is_tokenized(texts):
            return cls(keep_markup, None), texts
        if min_documents is None:
            return (form := cls(keep_markup, None)), form(texts)
        texts = cls(keep_markup)(texts)
        template = Template.learn(texts, min_documents)
        return cls(keep_markup, template), template.filled_in(texts)

    def __call__(self, texts: list[str]) -> list[str]:
        """Return the texts to be split, whose tokens still hold repeated passages."""
        texts = plain_texts(texts, keep_markup=self.keeps_markup)
        if self.template is None:
            return texts
        return self.level(self.template.filled_in(without_mail(texts)))

    def level(self, texts: list[str]) -> list[str]:
        """Return the texts, with the posts of each campaign made equal."""
        for campaign in self.campaigns:
            texts = campaign.level(texts)
        return texts

    def __or__(self, other: Self) -> Self:
        template = self.template and other.template and self.template | other.template
        sentences = self.sentences | other.sentences
        campaigns = tuple(dict.fromkeys(self.campaigns + other.campaigns))
        return type(self)(self.keeps_markup, template, sentences, campaigns)

    def written(self, texts: list[str]) -> list[str]:
        """Return the texts for a reader or an encoder: without those passages, too."""
        texts = self(texts)
        return list(map(self._without_sentences, texts)) if self.sentences else texts

    def with_passages(
        self,
        texts: list[str],
        tokens: Tokens,
        marked: NDArray[np.bool_],
        split: Split,
        min_documents: int,
    ) -> Self:
        """Note the sentences of the ``marked`` tokens, for :meth:`written`."""
        passages, holders = tokens.keep(marked), defaultdict[str, dict[int, None]](dict)
        for row in np.flatnonzero(np.diff(passages.offsets)).tolist():
            for sentence in _BREAK.split(texts[row])[::2]:
                holders[sentence.strip()][row] = None
        shared = [text for text, rows in holders.items() if len(rows) >= min_documents]
        words = split(shared)
        rows = {row for text in shared for row in holders[text]}
        marked_words = {row: _spell(passages, row) for row in rows}

        def is_passage(position: int) -> bool:
            own = _spell(words, position)
            spelled = (marked_words[row] for row in holders[shared[position]])
            return bool(own.strip() and np.mean([own in t for t in spelled]) > 0.5)

        found = (key_of(shared[n]) for n in filter(is_passage, range(len(shared))))
        return replace(self, sentences=frozenset(found))

    def removed(self, texts: list[str], split: Split) -> Iterator[tuple[str, str]]:
        """Yield each stretch of words that the texts lose, and the reason."""
        whole = replace(self, template=None)(texts)
        pairs = [p for p in zip(whole, self(texts), strict=True) if p[0] != p[1]]
        before, after = (split([pair[n] for pair in pairs]) for n in (0, 1))
        for row in range(len(pairs)):
            kept, words = _spell(after, row).split()[::-1], _spell(before, row).split()
            for position, word in enumerate(words):
                if kept and word == kept[-1]:
                    words[position] = kept.pop() and "\n"
            for stretch in " ".join(words).split("\n"):
                if stretch.strip():
                    yield stretch.strip(), "mail or template"

    def as_data(self) -> dict[str, Any]:
        """Return the state as plain data."""
        return vars(self) | {
            "template": self.template and dict(vars(self.template)),
            "campaigns": list(map(list, self.campaigns)),
        }

    @classmethod
    def from_data(cls, state: dict[str, Any]) -> Self:
        """Undo :meth:`as_data`."""
        template = state["template"] and Template(**state["template"])
        campaigns = tuple(Campaign(*campaign) for campaign in state["campaigns"])
        return cls(state["keeps_markup"], template, state["sentences"], campaigns)

    def _without_sentences(self, text: str) -> str:
        pieces = [*_BREAK.split(text), ""]
        kept = [
            sentence + end
            for sentence, end in zip(pieces[::2], pieces[1::2], strict=True)
            if key_of(sentence) not in self.sentences
        ]
        if 2 * len(kept) == len(pieces) or not key_of(rest := "".join(kept)):
            return text
        return rest.strip()


def _spell(tokens: Tokens, row: int) -> str:
    ids = tokens.ids[slice(*tokens.offsets[row : row + 2])].tolist()
    return f" {' '.join([tokens.words[i] for i in ids])} "
