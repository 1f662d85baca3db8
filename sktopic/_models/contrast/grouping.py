"""Give documents their shares of the topics, also of topics that were split."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.preprocessing import normalize

from sktopic._models.contrast.space import topic_logits
from sktopic._models.contrast.steering import Steering
from sktopic._models.contrast.usage import Floats, Placed, word_shares
from sktopic._nn.module import to_numpy

# For how many words the log odds count. With seeds they rest on more than the place.
_PLACE_WORDS, _SEEDED_WORDS = 1, 4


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
        return log_odds(documents, self.vectors, self.log_sizes, self.steering)

    def shares(self, documents: Placed) -> Floats:
        """Return each topic's share of the documents' words."""
        logits = self.log_odds(documents)
        n_near = _SEEDED_WORDS if self.steering else _PLACE_WORDS
        return word_shares(
            documents.counts, self.distribution, self.documents, logits, n_near
        )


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


def log_odds(
    documents: Placed, vectors: Floats, log_sizes: Floats, steering: Steering | None
) -> Floats:
    """Return the documents' log odds of each topic."""
    places = documents.places
    logits = topic_logits(
        places, places.new_tensor(vectors), places.new_tensor(log_sizes)
    )
    return to_numpy(logits) + (steering.logits(documents) if steering else 0)


def shares_after(splits: Sequence[Split], last: Grouping, documents: Placed) -> Floats:
    """Divide each split topic's share among its parts, and leave all others alone."""
    first, *later = [*(split.before for split in splits), last]
    shares = first.shares(documents)
    for split, grouping in zip(splits, later, strict=True):
        n_before, finer = shares.shape[1], grouping.shares(documents)
        parts = [split.topic, *range(n_before, finer.shape[1])]
        divided = shares[:, [split.topic]] * normalize(finer[:, parts], norm="l1")
        shares = np.pad(shares, [(0, 0), (0, len(parts) - 1)])
        shares[:, parts] = divided
    return shares
