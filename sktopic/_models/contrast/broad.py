"""Find broad themes: clusters in the space, whose centres are then trained."""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from sktopic._data.corpus import Corpus
from sktopic._data.validation import fingerprints
from sktopic._models.contrast.clusters import (
    Labels,
    are_long,
    count_clusters,
    find_clusters,
)
from sktopic._models.contrast.level import Level
from sktopic._models.contrast.space import draw_sides, topic_logits
from sktopic._models.contrast.topics import Centres
from sktopic._negative_sampling.halves import HalfNegatives
from sktopic._training.callbacks import one_cycle

MAX_SAMPLE, _MAX_CLUSTERED = 12_000, 4_000
#: So many documents stand for a topic.
ENOUGH = 20
_N_STEPS, _BATCH_SIZE, _RATE = 30, 1024, 0.05


@dataclass(frozen=True, eq=False)
class Broad(Level):
    """The themes that the contrast of halves shows."""

    def to_cluster(self, n_topics: int, *, keep_short: bool = False) -> Corpus:
        """Leave out the shortest, and copies, which crowd out other neighbours."""
        matrix = self.sample.matrix
        keys = fingerprints(matrix, self.settings.seed)
        rows = np.sort(np.unique(keys, return_index=True)[1])
        is_long = are_long(matrix[rows])
        if not keep_short and is_long.sum() >= ENOUGH * n_topics:
            rows = rows[is_long]
        return self.sample[rows[: max(_MAX_CLUSTERED, 2 * ENOUGH * n_topics)]]

    def group(self, documents: Corpus, n_topics: int | None, fewest: int) -> Labels:
        """Return each document's cluster. With None, find their number."""
        places, seed = self.placer.places(documents), self.settings.seed
        if n_topics is None:
            n_topics = max(count_clusters(places, documents.matrix, seed), fewest)
        return find_clusters(places, documents.matrix, n_topics, seed)

    def train(self, centres: Centres, share: float) -> Centres:
        """Turn the topics until a document's halves agree, and others' do not."""
        space, strategy = self.placer.space, self.settings.strategy
        sample = self.sample[np.diff(self.sample.matrix.indptr) > 1]
        if strategy is None or len(sample) < 2 or self.n_seeded == len(centres):
            return centres
        batch = self.placer.batch(sample)
        sides = draw_sides(batch, torch.Generator().manual_seed(self.settings.seed))
        places = torch.stack([space.embed(batch, w) for w in (~sides, sides, None)])
        n_batches = math.ceil(len(sample) / _BATCH_SIZE)
        batches = [part.contiguous() for part in places.tensor_split(n_batches, dim=1)]

        topics, log_sizes = map(places.new_tensor, (centres.vectors, centres.log_sizes))
        optimizer = torch.optim.Adam(
            [topics.requires_grad_()], betas=self.settings.betas, fused=True
        )
        n_steps = min(_N_STEPS, 10 * n_batches)
        for step in range(n_steps):
            rate = share * _RATE * one_cycle((step + 0.5) / n_steps)
            optimizer.param_groups[0]["lr"] = rate
            with torch.enable_grad():
                own = batches[step % n_batches]
                loss = _loss(strategy, own, normalize(topics), log_sizes)
                (topics.grad,) = torch.autograd.grad(loss, topics)
            topics.grad[: self.n_seeded] = 0
            optimizer.step()
        return replace(centres, vectors=normalize(topics).numpy(force=True))


def _loss(
    strategy: HalfNegatives, places: Tensor, topics: Tensor, log_sizes: Tensor
) -> Tensor:
    """Return the loss, given the places of both halves and of whole documents."""
    logits = topic_logits(places, topics, log_sizes)
    contrast = strategy.topic_contrast(logits[:2].softmax(dim=2))
    triplet = strategy.triplet(places[2], logits[2], topics)
    return contrast + strategy.negative_weight * triplet
