"""From documents to tokens, by what a ``TopicVectorizer`` has learned."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from sktopic._text.boilerplate import (
    Hashes,
    learn_passages,
    mark_passages,
    spell_passages,
)
from sktopic._text.campaigns import Campaign
from sktopic._text.documents import Documents, is_tokenized
from sktopic._text.hyphens import mend_hyphens
from sktopic._text.lemmas import Lemmas
from sktopic._text.negation import Negation
from sktopic._text.own_text import Form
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
    #: None reads texts as they come, with any quoted mail or template.
    form: Form | None = None

    def __call__(self, documents: Documents, *, cache: bool = False) -> Tokens:
        """Return the tokens."""
        if self.form and not is_tokenized(documents):
            documents = self.form(documents)
        tokens = self.split(documents, cache=cache)
        if not is_tokenized(documents):
            tokens = tokens.keep(~self.in_passage(tokens))
        return join_phrases(self.lemmatize(tokens), self.phrases)

    def split(self, documents: Documents, *, cache: bool = False) -> Tokens:
        """Take the steps between form and passages. Token lists are not split."""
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

    def learn_repeats(self, texts: list[str], tokens: Tokens, fewest: int) -> Tokens:
        """Learn passages and campaigns from the split texts, and return the rest."""
        self.passages, firsts = learn_passages(tokens, fewest, texts, self.splitter)
        form = self.form or Form()
        if campaigns := tuple(Campaign.find(texts, firsts)):
            form = replace(form, campaigns=campaigns)
            tokens = self.split(texts := form.level(texts))
        marked = self.in_passage(tokens)
        self.form = form.with_passages(texts, tokens, marked, self.split, fewest)
        return tokens.keep(~marked)

    def campaign_words(self) -> list[str]:
        """Return the words of the campaigns, as they are counted."""
        campaigns = self.form.campaigns if self.form else ()
        texts = [" ".join(sorted(campaign.words)) for campaign in campaigns]
        return self.lemmatize(self.splitter(texts)).words if texts else []

    def lemmatize(self, tokens: Tokens) -> Tokens:
        """Replace words by their lemmas, if that was asked for."""
        return self.lemmas(tokens, self.splitter) if self.lemmas else tokens

    def in_passage(self, tokens: Tokens) -> NDArray[np.bool_]:
        """Tell for each token of :meth:`split` whether it goes as boilerplate."""
        marked = mark_passages(tokens, self.passages)
        if self.form and marked.any():
            # Where a passage is all of a text, it is what the text says.
            has_more = np.diff(tokens.keep(~marked).offsets) > 0
            marked &= has_more[tokens.document_of_each()]
        if self.splitter.keep_words:
            marked &= ~tokens.are_in(self.splitter.keep_words)
        return marked

    def removed(self, texts: list[str]) -> Iterator[tuple[str, str]]:
        """Yield each piece of the texts that gives no token, and the reason."""
        if self.form:
            yield from self.form.removed(texts, self.split)
        tokens = self.split(self.form(texts) if self.form else texts)
        for passage in spell_passages(tokens, self.in_passage(tokens)):
            yield passage, "repeated passage"
        yield from self.splitter.removed(texts)
