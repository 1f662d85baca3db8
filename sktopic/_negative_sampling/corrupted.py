"""Corrupted documents as further fakes for a critic."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import torch
from torch import Tensor

from sktopic._nn.batch import Batch
from sktopic._nn.module import Step


@dataclass(frozen=True)
class CorruptedNegatives:
    """Teach the critic that a document's words belong together."""

    n_replaced_words: int
    negative_weight: float

    term: ClassVar[str] = "corrupted"

    def __call__(
        self, batch: Batch, critic: Callable[[Batch], Tensor], step: Step
    ) -> Tensor:
        """Return by how much the critic prefers corrupted documents to real ones."""
        salient, _ = batch.extreme_words(self.n_replaced_words)
        # Words of the batch, so that the critic cannot go by their frequency.
        donors = torch.empty_like(batch.columns)
        donors.random_(len(donors), generator=step.negative_generator)
        columns = batch.columns[donors].where(salient, batch.columns)
        return critic(replace(batch, columns=columns)).mean() - critic(batch).mean()
