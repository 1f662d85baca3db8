"""Decoder negative sampling (Adhya et al. 2024)."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.vae import ForwardPass

# Keeps the gradient of a distance finite where two reconstructions are equal.
_EPSILON = 1e-6


@dataclass(frozen=True)
class DecoderNegatives:
    """Push a reconstruction away from one that lacks the document's main topics."""

    n_masked_topics: int
    margin: float
    weight: float

    term: ClassVar[str] = "triplet"

    def __call__(self, batch: Batch, forward: ForwardPass) -> Tensor:
        """Return the triplet loss, as a mean over documents."""
        top = forward.logits.topk(self.n_masked_topics, dim=1).indices
        # Equal to zeroing and renormalising, without 0/0 when one topic has it all.
        mixtures = forward.logits.scatter(1, top, -torch.inf).softmax(dim=1)
        anchor = forward.reconstruction + _EPSILON
        to_positive = _distance(anchor, batch.to_dense())
        to_negative = _distance(anchor, forward.decode(mixtures))
        return F.relu(to_positive - to_negative + self.margin).mean()


def _distance(first: Tensor, second: Tensor) -> Tensor:
    # With its gradient, this takes half the time of torch's pairwise_distance.
    return F.mse_loss(first, second, reduction="none").sum(dim=1).sqrt()
