"""All that a fit finds out about its topics, as one immutable value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sktopic._data.reading import Verdict, Verdicts
from sktopic._models.contrast.clusters import Floats, Labels
from sktopic._models.contrast.coding.shift import Shift
from sktopic._models.contrast.lens import Lens
from sktopic._models.contrast.placing import Placed
from sktopic._models.contrast.space import topic_logits
from sktopic._models.contrast.steering import Steering
from sktopic._models.contrast.usage import Usage
from sktopic._topics.shares import word_shares

# For how many words a document's vector counts. It says more with seeds or a lens.
_PLACE_WORDS, _SEEDED_WORDS, _FINE_WORDS = 1, 4, 12


@dataclass(frozen=True, eq=False)
class Centres:
    """Where the topics lie."""

    vectors: Floats
    log_sizes: Floats
    #: The number of each topic's broad theme.
    parents: Labels
    #: How well each recurs in a second grouping. NaN if there was none.
    stability: Floats
    #: Fine topics lie behind one.
    lens: Lens | None = None

    @classmethod
    def of(cls, vectors: Floats, log_sizes: Floats, lens: Lens | None = None) -> Self:
        """Make each topic a broad theme of its own."""
        n = len(vectors)
        return cls(vectors, log_sizes, np.arange(n), np.full(n, np.nan), lens)

    def __len__(self) -> int:
        return len(self.vectors)

    def logits(self, places: Floats) -> Floats:
        """Return the log odds that documents in these places belong to each topic."""
        vectors = self.vectors.astype(places.dtype)
        return topic_logits(places, vectors, self.log_sizes.astype(np.float64))

    def plus(self, vectors: Floats, log_sizes: Floats, parent: int | None) -> Self:
        """Put topics after the last, under a ``parent`` or as broad themes."""
        own = self.parents.max() + 1 + np.arange(len(vectors))
        is_own = parent is None or self.lens is None
        return replace(
            self,
            vectors=np.vstack([self.vectors, vectors]),
            log_sizes=np.append(self.log_sizes, log_sizes),
            parents=np.append(self.parents, own if is_own else [parent] * len(own)),
            stability=np.append(self.stability, np.full(len(own), np.nan)),
        )


@dataclass(frozen=True, eq=False)
class Grouping:
    """A set of topics, with all that their shares depend on."""

    vectors: Floats
    log_sizes: Floats
    #: Each topic's documents, and its word probabilities.
    documents: Floats
    distribution: Floats
    steering: Steering | None

    def log_odds(self, documents: Placed) -> Floats:
        """Return the documents' log odds of each topic."""
        centres = Centres.of(self.vectors, self.log_sizes)
        return log_odds(documents, centres, self.steering)

    def shares(self, documents: Placed, n_near: int) -> Floats:
        """Return each topic's share of the documents' words."""
        prior = self.documents / self.documents.sum()
        prior = prior + n_near * softmax(self.log_odds(documents), axis=1)
        return word_shares(documents.counts, self.distribution, prior)


@dataclass(frozen=True, eq=False)
class Split:
    """A topic that became several, and all topics as they were before."""

    topic: int
    before: Grouping

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Undo ``dataclasses.asdict``."""
        steering = fields["before"]["steering"]
        before = fields["before"] | {"steering": steering and Steering(**steering)}
        return cls(fields["topic"], Grouping(**before))


@dataclass(frozen=True, eq=False)
class Corrected:
    """People's corrections, and all topics as they were before."""

    before: "Topics"
    shift: Shift

    def __call__(self, documents: Placed) -> tuple[Floats, Verdicts]:
        """Return the shares and the verdicts. A later correction has the last word."""
        known = documents.with_words(len(self.before.usage.holding))
        shares, earlier = self.before.judge(known)
        shares, verdicts = self.shift(documents.points, shares)
        if earlier is not None:
            is_open = ~verdicts.any(axis=1)
            verdicts[is_open] = _widened(earlier, shares.shape[1])[is_open]
        return shares, verdicts


@dataclass(frozen=True, eq=False)
class Topics:
    """The topics' centres, words and seeds, and how they were split and corrected."""

    centres: Centres
    usage: Usage
    steering: Steering | None = None
    splits: tuple[Split, ...] = ()
    corrected: Corrected | None = None

    def __len__(self) -> int:
        return len(self.centres)

    def __getstate__(self) -> dict[str, Any]:
        return {name: v for name, v in vars(self).items() if name != "grouping"}

    @cached_property
    def grouping(self) -> Grouping:
        """The topics, taken as if none had been split."""
        centres, usage = self.centres, self.usage
        return Grouping(
            centres.vectors,
            centres.log_sizes,
            usage.documents,
            usage.distribution(),
            self.steering,
        )

    def as_noise(self) -> Self:
        """Mark the topics as arbitrary, since their documents have no themes."""
        usage = replace(self.usage, noise=float(self.usage.documents.sum()))
        centres = replace(self.centres, stability=0 * self.centres.stability)
        return replace(self, centres=centres, usage=usage)

    def shares(self, documents: Placed) -> Floats:
        """Return each topic's share of the documents' words."""
        return self.judge(documents)[0]

    def judge(self, documents: Placed) -> tuple[Floats, Verdicts | None]:
        """Return the shares, and the verdicts of any corrections.

        A split topic's share is divided among its parts, and others are left alone.
        """
        n_near = _SEEDED_WORDS if self.steering else _PLACE_WORDS
        n_near = _FINE_WORDS if self.centres.lens else n_near
        first, *later = [*(split.before for split in self.splits), self.grouping]
        shares, verdicts = first.shares(documents, n_near), None
        if self.corrected:
            own, verdicts = self.corrected(documents)
            known = slice(own.shape[1])
            shares[:, known] = own * shares[:, known].sum(axis=1, keepdims=True)
        for split, grouping in zip(self.splits, later, strict=True):
            n_before, finer = shares.shape[1], grouping.shares(documents, n_near)
            parts = [split.topic, *range(n_before, finer.shape[1])]
            divided = shares[:, [split.topic]] * normalize(finer[:, parts], norm="l1")
            shares = np.pad(shares, [(0, 0), (0, len(parts) - 1)])
            shares[:, parts] = divided
        if verdicts is None:
            return shares, None
        # The corrections know nothing of the topics that have come since.
        verdicts[shares.argmax(axis=1) >= verdicts.shape[1]] = Verdict.OPEN
        return shares, _widened(verdicts, len(self))


def _widened(verdicts: Verdicts, n_topics: int) -> Verdicts:
    """Add later topics, which a text lacks if it lacks all, and which are else open."""
    later = verdicts.max(axis=1, keepdims=True).clip(max=Verdict.OPEN)
    return np.hstack([verdicts, later.repeat(n_topics - verdicts.shape[1], axis=1)])


def log_odds(documents: Placed, centres: Centres, steering: Steering | None) -> Floats:
    """Return the documents' log odds of each topic."""
    steered = steering.logits(documents) if steering else 0
    return centres.logits(documents.places) + steered
