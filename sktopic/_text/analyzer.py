"""From documents to tokens, by what a ``TopicVectorizer`` has learned."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sktopic._text.boilerplate import Hashes, mark_passages, spell_passages
from sktopic._text.documents import Documents, is_tokenized
from sktopic._text.hyphens import mend_hyphens
from sktopic._text.lemmas import Lemmas
from sktopic._text.negation import Negation
from sktopic._text.phrases import Phrases, join_phrases, join_runs
from sktopic._text.splitting import Splitter
from sktopic._text.token_cache import cached_tokens
from sktopic._text.tokens import Tokens


@dataclass(eq=False)
class Analyzer:
    """Split text, mark negations, remove repeated passages, and find the words."""

    splitter: Splitter
    passages: Hashes = field(default_factory=lambda: np.empty(0, dtype=np.uint64))
    phrases: Phrases = field(default_factory=list)
    #: The known words, by which hyphens at the ends of lines are judged.
    whole_words: frozenset[str] = frozenset()
    #: The stop words that are written with spaces.
    stop_runs: tuple[tuple[str, ...], ...] = ()
    negation: Negation | None = None
    lemmas: Lemmas | None = None

    def __call__(self, documents: Documents, *, cache: bool = False) -> Tokens:
        """Return the tokens."""
        tokens = self.split(documents, cache=cache)
        if not is_tokenized(documents):
            tokens = tokens.keep(~self.in_passage(tokens))
        return join_phrases(self.lemmatize(tokens), self.phrases)

    def split(self, documents: Documents, *, cache: bool = False) -> Tokens:
        """Take the steps before the repeated passages. Token lists are not split."""
        split = self.splitter
        if is_tokenized(documents):
            tokens = Tokens.from_lists(documents)
        else:
            documents = mend_hyphens(documents, split, self.whole_words)
            tokens = (
                cached_tokens(documents, split, split) if cache else split(documents)
            )
            tokens = join_runs(tokens, self.stop_runs)
        return self.negation(tokens) if self.negation else tokens

    def lemmatize(self, tokens: Tokens) -> Tokens:
        """Replace words by their lemmas, if that was asked for."""
        return self.lemmas(tokens, self.splitter) if self.lemmas else tokens

    def in_passage(self, tokens: Tokens) -> NDArray[np.bool_]:
        """Tell for each token of :meth:`split` whether it goes as boilerplate."""
        kept = tokens.lookup(dict.fromkeys(self.splitter.keep_words, 0)) >= 0
        return mark_passages(tokens, self.passages) & ~kept

    def removed(self, texts: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each piece of the texts that gives no token, and the reason."""
        tokens = self.split(texts)
        for passage in spell_passages(tokens, self.in_passage(tokens)):
            yield passage, "repeated passage"
        yield from self.splitter.removed(texts)
