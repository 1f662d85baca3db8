"""Read all words of a text, and their pieces, whatever the vocabulary leaves out.

"Top up" and "not" are stop words, and "salary" may be too common to be shown. Yet such
words are what tells fine themes apart, and pieces of words join their forms and typos.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import SideReader, Source
from sktopic._data.schema import Schema
from sktopic._models.contrast.clusters import Floats
from sktopic._text.cleaning import encodable
from sktopic._text.vectorizer import TopicVectorizer

_N_HASHES, _PIECE = 2**20, 4
#: Each has a meaning, and most words are too short for other pieces.
_IDEOGRAPH = regex.compile(r"\p{Han}")
#: A whole word weighs about as much as its pieces together.
_WHOLE = 2.0
_MOST_FEATURES, _SIZE = 12_000, 192
#: Texts of more different words than this are told apart by their known ones.
_LONG = 40


@dataclass(frozen=True, eq=False)
class SpellingReader(SideReader):
    """Give short texts their "spelling": hashed words and pieces of words."""

    is_wanted: bool

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Decide whether the model reads spellings."""
        schema = replace(
            schema, is_spelled=self.is_wanted and can_spell(schema, corpus)
        )
        return schema, self.read(source, schema, corpus)

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add the spellings. Those of a matrix lack the words that it has lost."""
        if not schema.is_spelled:
            return corpus
        if (tokens := source.tokens) is None:
            counts, words = corpus.matrix, schema.words()
        else:
            counts, words = tokens.to_matrix(), tokens.words
        held = sparse.csr_array(counts, dtype=np.float32).sign()
        spellings = held @ spell(words, schema.vectorizer)
        spellings.sort_indices()  # Or sums would be rounded by the order of the texts.
        return corpus.with_side(spelling=spellings)


def can_spell(schema: Schema, corpus: Corpus) -> bool:
    """Tell whether the texts are short, and the vectorizer knows what it leaves out."""
    if schema.joins_languages:  # Spelling would part them.
        return False
    is_short = np.median(np.diff(corpus.matrix.indptr)) <= _LONG
    return bool(is_short and isinstance(schema.vectorizer, TopicVectorizer))


def spell(words: Any, vectorizer: TopicVectorizer) -> sparse.csr_array:
    """Return a row of hashed features for each word."""
    # The user's own stop words are meant to have no say.
    unwanted = vectorizer._extra_stop_words()

    def features(word: str) -> list[tuple[str, float]]:
        if word in unwanted:
            return []
        padded = f"<{encodable(word)}>"
        pieces = [padded[n : n + _PIECE] for n in range(len(padded) - _PIECE + 1)]
        pieces += _IDEOGRAPH.findall(word)
        return [(f"={padded}", _WHOLE), *((p, 1.0) for p in pieces)]

    return _hashed(map(features, words))


def whole_word_columns(words: list[str]) -> NDArray[np.int32]:
    """Return the column in which a spelling holds each of these words."""
    return _hashed([(f"=<{encodable(word)}>", _WHOLE)] for word in words).indices


def _hashed(rows: Iterable[list[tuple[str, float]]]) -> sparse.csr_array:
    hasher = FeatureHasher(
        _N_HASHES, input_type="pair", dtype=np.float32, alternate_sign=False
    )
    # It refuses an empty list.
    return sparse.csr_array(hasher.transform([*rows, []]))[:-1]


@dataclass(frozen=True, eq=False)
class SpellingBasis:
    """The singular vectors of the spellings' tf-idf."""

    columns: NDArray[np.intp]
    #: A row for each of the columns, times its idf.
    vectors: NDArray[np.float32]
    mean: NDArray[np.float32]

    @classmethod
    def learn(
        cls, spellings: sparse.csr_array, weights: Floats, seed: int
    ) -> Self | None:
        """Take the features that texts share, if any. Each counts by its weight."""
        columns = np.unique(spellings.indices)
        frequencies = weights @ spellings[:, columns].sign()
        kept = np.argsort(-frequencies, kind="stable")[:_MOST_FEATURES]
        kept = np.sort(kept[frequencies[kept] > 1])
        if not len(kept):
            return None
        idf = 1 + np.log((1 + weights.sum()) / (1 + frequencies[kept]))
        counts, idf = spellings[:, columns[kept]], idf.astype(np.float32)
        rows = normalize(sparse.csr_array(counts * idf))
        rows = sparse.diags_array(np.sqrt(weights, dtype=np.float32)) @ rows
        basis = randomized_svd(rows, _SIZE, n_iter=2, random_state=seed)[2]
        vectors = np.ascontiguousarray(basis.T * idf[:, None])
        # Short of the mean, or texts that are all alike would have no direction.
        return cls(columns[kept], vectors, 0.999 * normalize(counts @ vectors).mean(0))

    def __call__(self, spellings: sparse.csr_array) -> NDArray[np.float32]:
        """Return centred unit vectors, and zeros for a text of no known feature."""
        vectors = normalize(spellings[:, self.columns] @ self.vectors)
        return normalize(vectors - self.mean) * vectors.any(axis=1)[:, None]
