"""Decoder negative sampling (Adhya et al. 2024)."""

from dataclasses import dataclass, replace
from typing import ClassVar

import torch
from torch import Tensor

from sktopic._nn.batch import Batch
from sktopic._nn.module import ForwardPass, Step
from sktopic._nn.reconstruction import triplet_loss


@dataclass(frozen=True)
class DecoderNegatives:
    """Push a reconstruction away from one that lacks the document's main topics."""

    n_masked_topics: int
    margin: float
    negative_weight: float

    term: ClassVar[str] = "triplet"

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the triplet loss, as a mean over documents."""
        top = forward.logits.topk(self.n_masked_topics, dim=1).indices
        # Equal to zeroing and renormalising, without 0/0 when one topic has it all.
        mixtures = forward.logits.scatter(1, top, -torch.inf).softmax(dim=1)
        negatives = forward.decode(mixtures)
        return triplet_loss(forward.reconstruction, batch, negatives, self.margin)


@dataclass(frozen=True)
class GSMNegatives(DecoderNegatives):
    """The same loss, or the variant in the study's code for GSM.

    That one compares logits, and divides the loss by the size of the batch.
    """

    triplet: str

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the triplet loss of the kind that ``triplet`` names."""
        if self.triplet == "probabilities":
            return super().__call__(batch, forward, step)
        decode = forward.decoder.logits
        on_logits = replace(
            forward, reconstruction=decode(forward.mixtures), decode=decode
        )
        return super().__call__(batch, on_logits, step) / len(batch)
