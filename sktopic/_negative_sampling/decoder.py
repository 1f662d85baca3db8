"""Decoder negative sampling (Adhya et al. 2024)."""

from dataclasses import dataclass, replace
from typing import ClassVar

import torch
from torch import Tensor

from sktopic._nn.backbone import ForwardPass, Step
from sktopic._nn.batch import Batch
from sktopic._nn.reconstruction import triplet_loss


@dataclass(frozen=True)
class DecoderNegatives:
    """Push a reconstruction away from one that lacks the document's main topics."""

    n_masked_topics: int
    margin: float
    weight: float

    term: ClassVar[str] = "triplet"

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the triplet loss, as a mean over documents."""
        top = forward.logits.topk(self.n_masked_topics, dim=1).indices
        # Equal to zeroing and renormalising, without 0/0 when one topic has it all.
        mixtures = forward.logits.scatter(1, top, -torch.inf).softmax(dim=1)
        negatives = forward.decode(mixtures)
        return triplet_loss(forward.reconstruction, batch, negatives, self.margin)


class LogitNegatives(DecoderNegatives):
    """The triplet loss between logits, and divided by the size of the batch."""

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the loss as the study's code for GSM weighs it."""
        decode = forward.decoder.logits
        anchor = decode(forward.logits.softmax(dim=1))
        on_logits = replace(forward, reconstruction=anchor, decode=decode)
        return super().__call__(batch, on_logits, step) / len(batch)
