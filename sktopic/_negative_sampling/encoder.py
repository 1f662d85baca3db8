"""Encoder negative sampling (Nguyen and Luu 2021)."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar

from torch import Tensor
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.module import ForwardPass, Step


@dataclass(frozen=True)
class EncoderNegatives:
    """Make a document's code depend on its salient words, not on its minor ones."""

    n_replaced_words: int
    hardness: float
    negative_weight: float

    term: ClassVar[str] = "contrastive"

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the InfoNCE loss, as a mean over documents."""
        salient, minor = batch.extreme_words(self.n_replaced_words)
        lengths = batch.row_totals(batch.values)
        expected = lengths * batch.pick(forward.reconstruction.detach())

        def similarity(replaced: Tensor) -> Tensor:
            values = expected.where(replaced, batch.values)
            other = replace(batch, values=values, lengths=lengths)
            return (forward.latent * forward.encode(other)).sum(dim=1)

        gap = similarity(salient) - similarity(minor)
        return F.softplus(gap + math.log(self.hardness)).mean()
