"""Let a seeded model's words speak directly for its topics.

Places alone blur neighbouring themes, and forget that a short text holds the very
keyword. So the seeds add to a topic's log odds, and so do all the words that the
topic's documents turn out to use.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sktopic._models.contrast.clusters import Floats
from sktopic._models.contrast.placing import Placed
from sktopic._models.contrast.space import memberships
from sktopic._models.contrast.usage import fading, holdings

FREE = -1
# What a hint, and the evidence of the mean word, add to the log odds.
_HINT, _EVIDENCE = 15.0, 100.0
# The mean of fewer words than this counts for less.
_FULL_LENGTH = 20
# A topic's words are mixed with this many times as many of the corpus's. Otherwise
# the rare words of a misplaced document would hold it where it is.
_SMOOTHING = 6.0
# How many documents a seeded topic may have for each that holds a seed. It grows with
# the share of those documents' neighbours that hold one too.
_DENSITIES, _GROWTH = (0.04, 0.1), (1.25, 8.0)
#: How much it counts against a topic that a document holds none of its seeds.
_DOUBT = 3
_N_ROUNDS, _N_STEPS = 4, 20


@dataclass(frozen=True, eq=False)
class Steering:
    """What a seeded model adds to the log odds of each topic."""

    #: The number of each topic's theme in the codebook, or ``FREE``.
    themes: NDArray[np.intp]
    #: For a document that holds none of the theme's seeds.
    penalties: Floats
    #: How many of each topic's documents hold each word.
    holding: Floats

    @classmethod
    def start(cls, n_themes: int, n_topics: int, n_words: int) -> Self:
        """Give the first topics the themes, and nothing but their seeds yet."""
        themes = np.where(np.arange(n_topics) < n_themes, np.arange(n_topics), FREE)
        return cls(themes, np.zeros(n_topics), np.zeros((n_topics, n_words)))

    def logits(self, documents: Placed) -> Floats:
        """Return what the documents' words add."""
        hints = self._hints(documents)
        seeds = np.where(hints > 0, _HINT * hints, self.penalties)
        return self._evidence(documents) + seeds

    def learn(
        self,
        documents: Placed,
        logits: Floats,
        densities: Floats,
        seen: Floats | None,
        *,
        is_fine: bool,
    ) -> Self:
        """Take turns to group the documents, and to count the groups' words.

        ``logits`` come from the places, and ``densities`` tell how close together each
        theme's seeds occur. A stream has ``seen`` documents of each topic.
        """
        hints, held = self._hints(documents), holdings(documents.counts)
        growth = np.interp(densities[self.themes], _DENSITIES, _GROWTH)
        # Fine topics have rivals nearby, which would get the rest of a theme that its
        # keywords cover only in part.
        doubt = 0 if is_fine else _DOUBT
        steering, earlier = self, fading(len(hints)) * self.holding
        for _ in range(_N_ROUNDS if seen is None else 1):
            scores = logits + steering._evidence(documents) + _HINT * hints
            penalties = self._penalties(scores, hints > 0, growth, doubt, seen)
            # Soft, so that a document which is in doubt can still change sides.
            members = softmax((scores + penalties * (hints == 0)) / 2, axis=1)
            steering = replace(self, holding=earlier + (held.T @ members).T)
        scores = logits + steering._evidence(documents) + _HINT * hints
        penalties = self._penalties(scores, hints > 0, growth, doubt, seen)
        return replace(steering, penalties=penalties)

    def with_parts(
        self, topics: list[int], counts: sparse.csr_array, members: Floats
    ) -> Self:
        """Put a topic's parts in its row and in new ones, each with its theme."""
        rows = [*range(len(self.themes)), *topics[:1] * (len(topics) - 1)]
        holding, parts = self.holding[rows], (holdings(counts).T @ members).T
        holding[topics] = parts * (holding[topics[0]].sum() / parts.sum())
        return type(self)(self.themes[rows], self.penalties[rows], holding)

    def plus(self, counts: sparse.csr_array, members: Floats) -> Self:
        """Count further documents, which may have further words and free topics."""
        holding = (holdings(counts).T @ members).T.copy()
        n_topics, n_words = self.holding.shape
        holding[:n_topics, :n_words] += self.holding
        more = 0, len(holding) - n_topics
        themes = np.pad(self.themes, more, constant_values=FREE)
        return type(self)(themes, np.pad(self.penalties, more), holding)

    def _hints(self, documents: Placed) -> Floats:
        return documents.hints[:, self.themes] * (self.themes != FREE)

    def _evidence(self, documents: Placed) -> Floats:
        """Weigh how much likelier than the corpus each topic makes the words."""
        weighted, totals = documents.weighted.matrix, self.holding.sum(axis=1)[:, None]
        used = np.unique(weighted.indices)
        own = self.holding[:, used]
        overall = own.sum(axis=0) / max(totals.sum(), 1)
        # A small topic gets more of the corpus's words: its own are mostly chance.
        extra = _SMOOTHING * np.sqrt(totals * np.maximum(totals, totals.mean() / 2)) + 1
        own = np.where(overall > 0, own / np.maximum(overall, 1e-300), totals)
        log_lifts = np.log((own + extra) / (totals + extra))
        means = normalize(weighted, norm="l1")[:, used] @ log_lifts.T
        lengths = np.minimum(documents.counts.sum(axis=1) / _FULL_LENGTH, 1)
        return _EVIDENCE * lengths[:, None] * means

    def _penalties(
        self,
        logits: Floats,
        holds: NDArray[np.bool_],
        growth: Floats,
        doubt: float,
        seen: Floats | None,
    ) -> Floats:
        """Return what it costs a document to hold none of each theme's seeds."""
        members = memberships(logits)
        coverage = (members * holds).sum(axis=0) / (members.sum(axis=0) + 1)
        # The more of a topic's documents hold a seed, the more it says to hold none.
        penalties = doubt * np.log1p(-np.minimum(coverage, 0.95))
        # A theme that the corpus lacks would otherwise take over the nearest one.
        for _ in range(_N_STEPS):
            members = memberships(logits + penalties * ~holds)
            sizes = members.sum(axis=0) + 1e-9
            room = growth * ((members * holds).sum(axis=0) + 0.01) / sizes
            room[self.themes == FREE] = 1
            if room.min() > 0.95:
                break
            penalties += np.log(np.minimum(room, 1))
        share = 1 if seen is None else sizes / (sizes + seen)
        return share * penalties + (1 - share) * self.penalties
