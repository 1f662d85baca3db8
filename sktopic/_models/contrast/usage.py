"""Which words each topic's documents use."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._models.contrast.clusters import Floats

# The share of a topic's words that are drawn from the whole corpus.
_STRAY = 0.05
# A document counts for a topic's top words by its length, up to this many words.
_FULL_LENGTH = 20
# A longer document holds nearly every word, so it counts as a passage of this length.
_PASSAGE = 100
# In a stream, a document's weight in the sums falls by e over this many later ones.
_MEMORY = 10_000


@dataclass(frozen=True, eq=False)
class Usage:
    """Sums over documents, which chunks add to."""

    #: Each topic's documents, and how often they use each word.
    documents: Floats
    counts: Floats
    #: The weight of each topic's typical documents, and of those that hold each word.
    typical: Floats
    typical_holding: Floats
    #: How many of all documents hold each word.
    holding: Floats
    #: How many documents came in chunks that had no themes.
    noise: float = 0.0

    @property
    def is_noise(self) -> bool:
        """Whether most documents have no themes, so that the topics are arbitrary."""
        return bool(self.noise > self.documents.sum() / 2)

    @classmethod
    def of(cls, counts: sparse.csr_array, members: Floats, cosines: Floats) -> Self:
        """Sum over documents, given their membership of each topic and cosine to it."""
        # A typical document lies near its topic, and not just by one or two words.
        # The powers here and in word_weights were tuned on the benchmarks' corpora.
        lengths = np.minimum(np.diff(counts.indptr), _FULL_LENGTH)[:, None]
        typical = members * lengths**2 * np.maximum(cosines, 0.01) ** 4
        holds = holdings(counts).T
        return cls(
            documents=members.sum(axis=0),
            counts=(counts.T @ members).T.copy(),
            typical=typical.sum(axis=0),
            typical_holding=(holds @ typical).T.copy(),
            holding=holds.sum(axis=1),
        )

    def plus(self, other: Self, weight: float = 1.0) -> Self:
        """Add the sums over other documents."""
        sums = {n: v + weight * getattr(other, n) for n, v in vars(self).items()}
        return replace(self, **sums)

    def after(self, earlier: Self) -> Self:
        """Add the sums of earlier documents, which fade as the model moves on."""
        return self.plus(earlier, fading(self.documents.sum()))

    def padded(self, n_topics: int, n_words: int) -> Self:
        """Add topics without documents, and words that no document held."""
        topics, words = (0, n_topics), (0, n_words)
        return replace(
            self,
            documents=np.pad(self.documents, topics),
            counts=np.pad(self.counts, [topics, words]),
            typical=np.pad(self.typical, topics),
            typical_holding=np.pad(self.typical_holding, [topics, words]),
            holding=np.pad(self.holding, words),
        )

    def with_parts(self, topics: list[int], parts: Self) -> Self:
        """Put a topic's parts in its row and in new ones, at its weight in all."""
        weight = self.documents[topics[0]] / parts.documents.sum()
        return self.padded(len(topics) - 1, 0).with_rows(topics, parts, weight)

    def with_rows(self, topics: Any, other: Self, weight: float) -> Self:
        """Replace these topics' sums by those of ``other``, which has no more."""
        usage = self.padded(0, 0)
        for name in ("documents", "counts", "typical", "typical_holding"):
            getattr(usage, name)[topics] = weight * getattr(other, name)
        # Those may come from other documents, with words that no earlier one held.
        return replace(usage, holding=np.maximum(self.holding, weight * other.holding))

    def distribution(self) -> Floats:
        """Return each topic's word probabilities."""
        overall = normalize(self.counts.sum(axis=0, keepdims=True), norm="l1")
        own = normalize(self.counts, norm="l1")
        return normalize((1 - _STRAY) * own + _STRAY * overall, norm="l1")

    def word_weights(self) -> Floats:
        """Rank words that many of a topic's typical documents hold, and few others."""
        overall = self.holding / self.documents.sum()
        inside = self.typical_holding + 1e-9 * overall
        inside /= self.typical[:, None] + 1e-9
        lift = (inside + 1e-12) / (overall + 1e-12)
        # Short texts hold few of a topic's words each, and rare ones by mere chance.
        mean_length = overall.sum()
        power = np.clip(14 / mean_length, 0.7, 2)
        scores = inside**power * np.log(np.maximum(lift, 1))
        # Words that are no likelier in the topic than elsewhere follow by frequency.
        return normalize(scores + 1e-9 * inside, norm="l1")


def holdings(counts: sparse.csr_array) -> sparse.csr_array:
    """Return about how likely a passage of each document is to hold each word."""
    n_passages = np.maximum(counts.sum(axis=1) / _PASSAGE, 1)
    return (sparse.diags_array(1 / n_passages) @ counts).minimum(1)


def fading(n_documents: float) -> float:
    """Return what is left of a document's weight after so many later ones."""
    return float(np.exp(-n_documents / _MEMORY))
