"""Start the first topics from their seeds, and find the others in what is left.

A *holder* is a document that has one of a theme's seeds.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.preprocessing import normalize as normalize_rows
from torch import Tensor
from torch.nn.functional import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import neighbourhoods
from sktopic._models.contrast.codebook import Codebook
from sktopic._models.contrast.space import Space
from sktopic._models.contrast.topics import TopicFinder, TopicSettings
from sktopic._models.contrast.usage import Floats
from sktopic._nn.batch import Batch

_HANDFUL, _MOST_HOLDERS = 16, 2000
# A theme claims a document if its seeds are this common among the neighbours, as a
# share of how common they are around the documents that hold one.
_NEAR = 0.4
# It claims none if they are rarer than this even there.
_SCATTERED = 0.07
# "auto" looks for free topics if the themes leave more than this share unclaimed.
_LEFTOVERS = 0.05
# Even a full codebook leaves some unclaimed, but not this share.
_TOO_MANY = 0.25


@dataclass(frozen=True, eq=False)
class SeededFinder(TopicFinder):
    """A seeded topic is the mean of the documents that hold its seeds."""

    #: From all documents, since a sample could miss a rare theme.
    holders: Corpus | None = None

    @classmethod
    def of(cls, space: Space, target: Corpus, settings: TopicSettings) -> Self:
        """Draw the sample, and the documents that hold a seed."""
        holds = np.vstack([settings.codebook.hints(c) > 0 for c in target.chunks()])
        rows = np.random.default_rng(settings.seed).permutation(len(target))
        chosen = np.unique(np.hstack([rows[h[rows]][:_MOST_HOLDERS] for h in holds.T]))
        holders = target[chosen] if len(chosen) else None
        return replace(super().of(space, target, settings), holders=holders)

    @property
    def n_seeded(self) -> int:
        """How many of the first topics keep to their seeds."""
        return len(self.codebook.names)

    def follow(self, seen: NDArray[np.floating]) -> None:
        """Move the free topics toward a chunk, and the seeded toward its holders."""
        space, first = self.space, slice(self.n_seeded)
        earlier = space.topics[first] * space.topics.new_tensor(seen[first])[:, None]
        # A theme may only come up late in a stream.
        space.log_sizes = self._log_shares(seen + 0.1)
        super().follow(seen)
        space.topics[first] = normalize(earlier + self._holder_sums())

    def _clusters(self, n_topics: int | None) -> tuple[Tensor, Tensor]:
        documents = self.to_cluster(n_topics or 0)
        is_claimed, sizes = self._claims(documents)
        rest, centres = documents[~is_claimed], normalize(self._holder_sums())
        if n_topics is None:
            n_free = self.count(rest) if len(rest) > _LEFTOVERS * len(documents) else 0
            n_topics = max(self.n_seeded + n_free, self._fewest())
        if n_free := n_topics - self.n_seeded:
            free, free_sizes = self.cluster(rest, n_free)
            centres, sizes = torch.cat([centres, free]), np.append(sizes, free_sizes)
        elif len(rest) > _TOO_MANY * len(documents):
            warnings.warn(
                f"{len(rest) / len(documents):.0%} of the documents are far from all "
                "seeds, but there is no free topic. So they swell the seeded ones. "
                f"Raise n_components above {n_topics}, or pass 'auto'.",
                stacklevel=2,
            )
        return centres, self._log_shares(sizes)

    def _log_shares(self, sizes: NDArray[np.floating]) -> Tensor:
        # Seeds tell a tiny theme from the others, but little about the others' sizes.
        return super()._log_shares(np.minimum(sizes, sizes.mean() / 2))

    def _holder_sums(self) -> Tensor:
        if self.holders is None:
            return self.space.mean.new_zeros(self.n_seeded, len(self.space.mean))
        # A passing mention counts little, and less beside another theme's seeds.
        hints = self.codebook.hints(self.holders)
        weights = hints * normalize_rows(hints, norm="l1")
        return self.space.mean.new_tensor(weights.T) @ self.places(self.holders)

    def _claims(self, documents: Corpus) -> tuple[NDArray[np.bool_], Floats]:
        """Mark the documents that lie among holders of seeds, and size the themes."""
        holds = self.codebook.hints(documents) > 0
        density, usual = seed_densities(self.space, self.codebook, documents)
        claims = (holds | (density > _NEAR * usual)) & (usual > _SCATTERED)
        return claims.any(axis=1), np.maximum(claims, 0.1 * holds).sum(axis=0) + 0.1


def seed_densities(
    space: Space, codebook: Codebook, documents: Corpus
) -> tuple[Floats, Floats]:
    """Return the share of each document's neighbours that hold each theme's seeds.

    Return also its mean over the documents that hold those seeds themselves.
    """
    holds = codebook.hints(documents) > 0
    # A handful of any documents would be neighbours just for sharing a rare keyword.
    factors = np.minimum(holds.sum(axis=0) / _HANDFUL, 1) ** 2
    batch = Batch.of(codebook.scale_keywords(documents, factors), space.mean.device)
    walk = neighbourhoods(space.embed(batch).cpu().numpy())
    # Two steps, less those that lead back to the document itself.
    back = (walk * walk.T).sum(axis=1)[:, None]
    shares = (walk @ (walk @ holds) - back * holds) / np.maximum(1 - back, 0.01)
    # A few documents have no neighbours but themselves.
    shares = np.where(back > 0.99, holds, shares)
    return shares, (shares * holds).sum(axis=0) / np.maximum(holds.sum(axis=0), 1)
