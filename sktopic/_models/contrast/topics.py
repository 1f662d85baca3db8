"""Find the topics' vectors in a trained space, and keep up with it in a stream."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn.functional import normalize

from sktopic._data.corpus import Corpus
from sktopic._data.validation import fingerprints
from sktopic._models.contrast.clusters import (
    Floats,
    are_long,
    count_clusters,
    find_clusters,
    indicators,
)
from sktopic._models.contrast.space import Space, draw_sides, memberships
from sktopic._negative_sampling.halves import HalfNegatives
from sktopic._nn.batch import Batch
from sktopic._nn.module import to_numpy
from sktopic._training.callbacks import one_cycle

_MAX_SAMPLE, _MAX_CLUSTERED = 12_000, 4_000
_N_STEPS, _BATCH_SIZE, _RATE = 30, 1024, 0.05
# A chunk stands for the corpus if it has this many documents for each topic, and if
# the topics' shares of it are this near their sizes, in total variation.
_ENOUGH, _NEAR = 20, 0.2


class TopicSettings(NamedTuple):
    """How to find topics."""

    #: None finds their number.
    n_topics: int | None
    strategy: HalfNegatives | None
    betas: tuple[float, float]
    seed: int
    codebook: Any


@dataclass(frozen=True, eq=False)
class TopicFinder:
    """Set a space's topics from a sample of weighted documents, in random order."""

    space: Space
    sample: Corpus
    n_topics: int | None
    strategy: HalfNegatives | None
    betas: tuple[float, float]
    seed: int
    codebook: Any

    @classmethod
    def of(cls, space: Space, target: Corpus, settings: TopicSettings) -> Self:
        """Draw the sample from weighted documents."""
        rows = np.random.default_rng(settings.seed).permutation(len(target))
        return cls(space, target[rows[:_MAX_SAMPLE]], *settings)

    @property
    def n_seeded(self) -> int:
        """How many of the first topics keep to their seeds."""
        return 0

    def find(self) -> None:
        """Centre the space, and find its topics."""
        self._centre(1.0)
        self.regroup()

    def regroup(self) -> None:
        """Start the topics from clusters, and train them."""
        self.space.topics, self.space.log_sizes = self._clusters(self.n_topics)
        self._train(1.0)

    def is_better_basis(self, seen: Floats, *, is_due: bool) -> bool:
        """Tell whether to cluster this chunk, after ``seen`` documents a topic."""
        outweighs = len(self.sample) > 2 * seen.sum()
        return outweighs or (is_due and self._is_typical(seen))

    def find_again(self) -> None:
        """Replace each topic by the cluster that is nearest to it."""
        space = self.space
        self._centre(1.0)
        topics, log_sizes = self._clusters(len(space.topics))
        cosines = to_numpy(space.topics @ topics.T)
        np.fill_diagonal(cosines[: self.n_seeded, : self.n_seeded], len(topics) * 2)
        _, order = linear_sum_assignment(cosines, maximize=True)
        space.topics, space.log_sizes = topics[order], log_sizes[order]
        self._train(1.0)

    def follow(self, seen: Floats) -> None:
        """Move the topics toward a chunk, after ``seen`` documents of each."""
        space, places = self.space, self.places(self.sample)
        is_typical = self._is_typical(seen)
        if seen.sum() < _ENOUGH * len(seen):
            self._fill_empty_topics(seen, places)
        earlier = space.topics * space.topics.new_tensor(seen)[:, None]
        space.topics = normalize(earlier + memberships(space.logits(places)).T @ places)
        if is_typical:
            share = len(places) / (len(places) + seen.sum())
            self._centre(share)
            self._train(share)

    def places(self, documents: Corpus) -> Tensor:
        """Return the places of weighted documents."""
        return self.space.embed(self._batch(documents))

    def count(self, documents: Corpus) -> int:
        """Return how many themes the weighted documents have."""
        places = self.places(documents).cpu().numpy()
        return count_clusters(places, documents.matrix, self.seed)

    def cluster(self, documents: Corpus, n_clusters: int) -> tuple[Tensor, Floats]:
        """Return the centres and sizes of clusters of documents, the largest first."""
        sums, sizes = np.zeros((n_clusters, len(self.space.mean))), np.zeros(n_clusters)
        if len(documents):
            places = self.places(documents).cpu().numpy()
            labels = find_clusters(places, documents.matrix, n_clusters, self.seed)
            members = indicators(labels, n_clusters)
            sums, sizes = members @ places, members.sum(axis=1)
        # A cluster is empty only if there are fewer different documents than clusters.
        order = np.argsort(-sizes, kind="stable")
        return normalize(self.space.mean.new_tensor(sums[order])), sizes[order] + 0.1

    def loss(self, strategy: HalfNegatives, places: Tensor, topics: Tensor) -> Tensor:
        """Return the loss, given the places of both halves and of whole documents."""
        logits = self.space.logits(places, topics)
        contrast = strategy.topic_contrast(logits[:2].softmax(dim=2))
        triplet = strategy.triplet(places[2], logits[2], topics)
        return contrast + strategy.negative_weight * triplet

    def _is_typical(self, seen: Floats) -> bool:
        """Tell whether the chunk stands for the corpus."""
        if len(self.sample) < _ENOUGH * len(seen):
            return False
        members = memberships(self.space.logits(self.places(self.sample)))
        found = to_numpy(members.mean(dim=0))
        return bool(np.abs(found - seen / seen.sum()).sum() / 2 < _NEAR)

    def _fill_empty_topics(self, seen: Floats, places: Tensor) -> None:
        """Start topics that have no document yet from those that fit the rest worst."""
        space, empty = self.space, np.flatnonzero(seen < 0.5)
        for topic in empty[empty >= self.n_seeded][: len(places)].tolist():
            nearest = (places @ space.topics.T).amax(dim=1)
            space.topics[topic] = places[nearest.argmin()]
            space.log_sizes[topic] = space.log_sizes.max()

    def _centre(self, share: float) -> None:
        """Move the space's origin by this share of the way to the documents' mean."""
        parts = torch.cat(self.space.parts(self._batch(self.sample)), dim=1)
        # Short of the mean, or documents that are all alike would have no direction.
        self.space.mean.lerp_(0.999 * parts.mean(dim=0), share)

    def _clusters(self, n_topics: int | None) -> tuple[Tensor, Tensor]:
        """Return the clusters' centres and log sizes, the largest first."""
        documents = self.to_cluster(n_topics or 0)
        if n_topics is None:
            n_topics = max(self.count(documents), self._fewest())
        centres, sizes = self.cluster(documents, n_topics)
        return centres, self._log_shares(sizes)

    def _fewest(self) -> int:
        return self.strategy.n_masked_topics + 1 if self.strategy else 2

    def _log_shares(self, sizes: Floats) -> Tensor:
        return self.space.mean.new_tensor(np.log(sizes / sizes.sum()))

    def to_cluster(self, n_topics: int, *, keep_short: bool = False) -> Corpus:
        """Leave out the shortest, and copies, which crowd out other neighbours."""
        matrix = self.sample.matrix
        rows = np.sort(np.unique(fingerprints(matrix, self.seed), return_index=True)[1])
        is_long = are_long(matrix[rows])
        if not keep_short and is_long.sum() >= _ENOUGH * n_topics:
            rows = rows[is_long]
        return self.sample[rows[: max(_MAX_CLUSTERED, 2 * _ENOUGH * n_topics)]]

    def _train(self, share: float) -> None:
        """Turn the topics until a document's halves agree, and others' do not."""
        space, sample = self.space, self.sample
        sample = sample[np.diff(sample.matrix.indptr) > 1]
        if (
            self.strategy is None
            or len(sample) < 2
            or self.n_seeded == len(space.topics)
        ):
            return
        batch = self._batch(sample)
        generator = torch.Generator(space.mean.device).manual_seed(self.seed)
        sides = draw_sides(batch, generator)
        places = torch.stack([space.embed(batch, w) for w in (~sides, sides, None)])
        n_batches = math.ceil(len(sample) / _BATCH_SIZE)
        batches = [part.contiguous() for part in places.tensor_split(n_batches, dim=1)]

        topics = space.topics.clone().requires_grad_()
        optimizer = torch.optim.Adam([topics], betas=self.betas, fused=True)
        n_steps = min(_N_STEPS, 10 * n_batches)
        for step in range(n_steps):
            rate = share * _RATE * one_cycle((step + 0.5) / n_steps)
            optimizer.param_groups[0]["lr"] = rate
            with torch.enable_grad():
                units = normalize(topics)
                loss = self.loss(self.strategy, batches[step % n_batches], units)
                (topics.grad,) = torch.autograd.grad(loss, topics)
            topics.grad[: self.n_seeded] = 0
            optimizer.step()
        space.topics = normalize(topics.detach())

    def _batch(self, documents: Corpus) -> Batch:
        return Batch.of(documents, self.space.mean.device)
