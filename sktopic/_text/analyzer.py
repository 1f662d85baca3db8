"""From documents to tokens, by what a ``TopicVectorizer`` has learned."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sktopic._text.boilerplate import Hashes, mark_passages, spell_passages
from sktopic._text.documents import Documents, is_tokenized
from sktopic._text.phrases import Phrases, join_phrases
from sktopic._text.splitting import Splitter
from sktopic._text.token_cache import cached_tokens
from sktopic._text.tokens import Tokens


@dataclass(eq=False)
class Analyzer:
    """Split text, remove repeated passages, and join phrases."""

    splitter: Splitter
    passages: Hashes = field(default_factory=lambda: np.empty(0, dtype=np.uint64))
    phrases: Phrases = field(default_factory=list)

    def __call__(self, documents: Documents, *, cache: bool = False) -> Tokens:
        """Return the tokens. Of the three steps, token lists take only the last."""
        if is_tokenized(documents):
            return join_phrases(Tokens.from_lists(documents), self.phrases)
        split = self.splitter
        tokens = cached_tokens(documents, split, split) if cache else split(documents)
        return join_phrases(tokens.keep(~self.in_passage(tokens)), self.phrases)

    def in_passage(self, tokens: Tokens) -> NDArray[np.bool_]:
        """Tell for each of the splitter's tokens whether it goes as boilerplate."""
        kept = tokens.lookup(dict.fromkeys(self.splitter.keep_words, 0)) >= 0
        return mark_passages(tokens, self.passages) & ~kept

    def removed(self, texts: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each piece of the texts that gives no token, and the reason."""
        tokens = self.splitter(texts)
        for passage in spell_passages(tokens, self.in_passage(tokens)):
            yield passage, "repeated passage"
        for address in self.splitter.addresses(texts):
            yield address, "address"
