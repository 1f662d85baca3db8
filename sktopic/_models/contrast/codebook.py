"""Read ``seed_topics``, and find the documents that speak of each theme."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import SideReader, Source
from sktopic._data.schema import Schema
from sktopic._embeddings.readers import EmbeddingReader
from sktopic._models.contrast.clusters import Floats, indicators
from sktopic._text.documents import Documents
from sktopic._text.unknown import is_ignored
from sktopic._text.vectorize import tokenize, vectorize
from sktopic._utils.advice import Advice

#: The columns that a document must all hold.
Keyword = list[int]

# Centred embeddings of unrelated texts seldom have a higher cosine than this.
_RELATED = 0.3
_EXAMPLE = '{"Billing": ["invoice", "refund"], "Delivery": "parcels that arrive late"}'
_IN_A_STREAM = (
    "The first chunk of a stream fixes the words. Put some documents on each theme in "
    "it, or pass vectorizer=CountVectorizer(vocabulary=...)."
)
_NEGATION = re.compile(
    r"\b(?:no|not|never|without|cannot)\b|n['\u2019]t\b", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Codebook:
    """The seeded themes, in terms of the model's columns and embeddings."""

    names: list[str]
    keywords: list[list[Keyword]]
    #: What each of a theme's keywords counts for. A sentence's words share one count.
    weights: list[float]
    #: The documents' mean embedding, and each theme's sentence as seen from there.
    origin: NDArray[np.float32] | None = None
    sentences: NDArray[np.float32] | None = None

    def hints(self, documents: Corpus) -> Floats:
        """Return how much of each weighted document speaks of each theme, from 0 up."""
        keywords = list(chain.from_iterable(self.keywords))
        held = _holdings(normalize(documents.matrix), keywords)
        hints = (held @ _members(self.keywords).T).toarray() * self.weights
        if self.sentences is not None:
            embeddings = normalize(documents.side["embeddings"])
            cosines = normalize(embeddings - self.origin) @ self.sentences.T
            cosines[~embeddings.any(axis=1)] = 0
            hints += np.maximum(cosines - _RELATED, 0)
        return hints

    def lacking(self, documents: Corpus) -> list[str]:
        """Return the themes that have keywords alone, which no document holds."""
        totals = sum(self.hints(chunk).sum(axis=0) for chunk in documents.chunks())
        is_lacking = np.equal(totals, 0)
        if self.sentences is not None:
            is_lacking &= ~self.sentences.any(axis=1)
        return list(compress(self.names, is_lacking))

    def scale_keywords(self, documents: Corpus, factors: Floats) -> Corpus:
        """Return the documents with each theme's keywords times its factor."""
        scales = np.ones(documents.n_words)
        for keywords, factor in zip(self.keywords, factors, strict=True):
            scales[list(chain(*keywords))] = factor
        return replace(documents, matrix=sparse.csr_array(documents.matrix * scales))


@dataclass(frozen=True, eq=False)
class SeedReader(SideReader):
    """Give the schema its ``codebook``, once the words and embeddings are read."""

    seed_topics: Any
    embeddings: EmbeddingReader

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Look the keywords up, and embed the sentences."""
        if not self.seed_topics:
            return schema, corpus
        # The later chunks of a stream may hold what the first one lacks.
        words = _Words(schema, None if stream else corpus.matrix, source.documents)
        embeds = schema.embedder is not None
        keywords, weights = zip(
            *(words.read(*theme, embeds=embeds) for theme in self.seed_topics.items()),
            strict=True,
        )
        codebook = Codebook(list(self.seed_topics), list(keywords), list(weights))
        texts = [s if isinstance(s, str) else "" for s in self.seed_topics.values()]
        if embeds and any(texts):
            origin = normalize(corpus.side["embeddings"]).mean(axis=0)
            vectors = normalize(self.embeddings.embed(texts, schema.embedder))
            sentences = normalize(vectors - origin) * vectors.any(axis=1)[:, None]
            codebook = replace(codebook, origin=origin, sentences=sentences)
        return replace(schema, codebook=codebook), corpus

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add nothing: the hints follow from the words and the embeddings."""
        return corpus


def check_seed_topics(seed_topics: Mapping[Any, Any] | None, n_components: Any) -> None:
    """Refuse themes of the wrong form, and more of them than there are topics."""
    for name, seeds in (seed_topics or {}).items():
        # A loop over either would give its keys, which would pass for keywords.
        if isinstance(seeds, Mapping | pd.DataFrame):
            raise ValueError(
                f"The theme {name!r} holds themes of its own, but seeds have only one "
                f"level. List each inner theme at the top, as in {_EXAMPLE}."
            )
        texts = [seeds] if isinstance(seeds, str) or not np.iterable(seeds) else seeds
        is_text = [isinstance(t, str) and bool(t.strip()) for t in (name, *texts)]
        if not (all(is_text) and hasattr(seeds, "__len__") and len(seeds)):
            raise ValueError(
                f"The seeds have {name!r}: {seeds!r}. Give each theme a name, and a "
                f"list of keywords or a sentence, as in {_EXAMPLE}."
            )
    if (
        seed_topics
        and not isinstance(n_components, str)
        and n_components < len(seed_topics)
    ):
        raise ValueError(
            Advice(
                f"There are {len(seed_topics)} seeded topics, but only {n_components} "
                "topics in all.",
                python=f"n_components counts the seeded and the free ones. Raise it to "
                f"{len(seed_topics)} or more.",
                command=f"Raise --topics to {len(seed_topics)} or more.",
            )
        )


@dataclass(frozen=True, eq=False)
class _Words:
    """Find seeds in the vocabulary, as the vectorizer would read them."""

    schema: Schema
    #: If given, some row must hold a keyword.
    matrix: sparse.csr_array | None
    documents: Documents | None

    def read(
        self, name: str, seeds: Any, *, embeds: bool
    ) -> tuple[list[Keyword], float]:
        """Return a theme's keywords, and what each counts for."""
        if isinstance(seeds, str) and embeds:
            # Its single words would only blur what the embedding says.
            return self._keywords(seeds), 1.0
        if isinstance(seeds, str):
            found = self._held([[column] for column in self._split(seeds)[0]])
            weight, lacking = max(len(found), 1) ** -0.5, []
        else:
            spelled = {str(text): self._keywords(text) for text in seeds}
            found = list(map(list, sorted({*map(tuple, chain(*spelled.values()))})))
            weight, lacking = 1.0, [text for text in spelled if not spelled[text]]
        if not found:
            problem = f"No seed of the theme {name!r} can be used."
            raise ValueError(self._advise(problem, lacking or [seeds]))
        if lacking:
            problem = (
                f"Without {', '.join(map(repr, lacking))}, the theme {name!r} rests on "
                "its other keywords."
            )
            warnings.warn(self._advise(problem, lacking), stacklevel=2)
        for text in [] if isinstance(seeds, str) else seeds:
            self._warn_if_negation_is_lost(text)
        return found, weight

    def _advise(self, problem: str, lacking: list[str]) -> Advice:
        problem = " ".join([problem, *dict.fromkeys(map(self._why_lacking, lacking))])
        if self.matrix is None:
            return Advice(problem, python=_IN_A_STREAM)
        return Advice(
            f"{problem} Check the spelling, or choose other words.",
            python="TopicVectorizer counts any word that it has in keep_words. With "
            "embedding_model, a sentence needs no counted word.",
            command="With an encoder, a sentence needs no counted word.",
        )

    def _why_lacking(self, text: str) -> str:
        """Say why a keyword has no column, or no document."""
        columns, tokens = self._split(text)
        if not (columns or tokens):
            return f"{text!r} is left out as a stop word, as too common or as no word."
        unknown = [token for token in tokens if token not in self._columns]
        if unknown and self.documents is None:
            return f"X has no column {unknown[0]!r}."
        if unknown and all(map(self._frequencies.get, unknown)):
            return (
                f"{unknown[0]!r} is not counted: {self._frequencies[unknown[0]]} of "
                "the documents hold it, which is outside the limits on frequency."
            )
        return f"No document holds {text!r}."

    @cached_property
    def _frequencies(self) -> dict[str, int]:
        """How many documents hold each word, counted or not."""
        tokens = tokenize(self.schema.vectorizer, self.documents or [])
        return dict(zip(tokens.words, tokens.document_frequencies(), strict=True))

    def _warn_if_negation_is_lost(self, keyword: str) -> None:
        tokens = self._split(keyword)[1]
        if (
            tokens
            and _NEGATION.search(keyword)
            and not _NEGATION.search(" ".join(tokens).replace("_", " "))
        ):
            warnings.warn(
                Advice(
                    f"The keyword {keyword!r} is read as {' '.join(tokens)!r}, and "
                    "finds its opposite too. Use a word that needs no negation, such "
                    "as 'broken' for 'not working'.",
                    python="Or pass TopicVectorizer(negation=True).",
                ),
                stacklevel=2,
            )

    @cached_property
    def _columns(self) -> dict[str, int]:
        words = self.schema.words()
        if words is None:
            raise ValueError(
                "seed_topics needs the words, but X is a bare matrix. Pass the texts, "
                "with the vectorizer as this model's vectorizer parameter and not as a "
                "step before it, or a DataFrame with a column for each word."
            )
        return {str(word): column for column, word in enumerate(words)}

    def _keywords(self, text: str) -> list[Keyword]:
        """Return the ways in which documents hold a word or a phrase."""
        columns, tokens = self._split(text)
        is_whole = columns and all(token in self._columns for token in tokens)
        found = [columns] if is_whole else []
        # Where "credit card" has become one word, it still holds "card".
        for phrase in getattr(self.schema.vectorizer, "phrases_", ()):
            joined = "_".join(phrase)
            if len(tokens) == 1 and tokens[0] in phrase and joined in self._columns:
                found.append([self._columns[joined]])
        return self._held(found)

    def _split(self, text: str) -> tuple[Keyword, list[str]]:
        """Return the columns of a text's words, and its tokens that are not ignored."""
        if text in self._columns:  # Token lists and columns keep their own spelling.
            return [self._columns[text]], [text]
        vectorizer = self.schema.vectorizer or CountVectorizer(vocabulary=self._columns)
        columns = sparse.csr_array(
            vectorize(vectorizer, [text]).matrix
        ).indices.tolist()
        if not hasattr(vectorizer, "build_analyzer"):
            return columns, []
        tokens = tokenize(vectorizer, [text], cache=False)
        words = [tokens.words[i] for i in tokens.ids]
        return columns, [word for word in words if not is_ignored(vectorizer, word)]

    def _held(self, keywords: list[Keyword]) -> list[Keyword]:
        if self.matrix is None:
            return keywords
        totals = _holdings(self.matrix, keywords).sum(axis=0)
        return [keyword for keyword, n in zip(keywords, totals, strict=True) if n]


def _holdings(matrix: sparse.csr_array, keywords: list[Keyword]) -> sparse.csr_array:
    """Return the mean value of each keyword's columns, in the rows that hold all."""
    members = _members(keywords)
    means = normalize(members, norm="l1").T if keywords else members.T
    values = matrix[:, np.fromiter(chain(*keywords), np.intp)]
    return (values @ means) * (values.sign() @ means > 0.999)


def _members(lists: list[Any]) -> sparse.csr_array:
    """Return the matrix that sums each list's items, once the lists are joined."""
    sizes = np.array(list(map(len, lists)), dtype=np.intp)
    return indicators(np.repeat(np.arange(len(lists)), sizes), len(lists))
