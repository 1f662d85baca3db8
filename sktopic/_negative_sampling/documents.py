"""Negative documents (Cao et al. 2015)."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.match import Match, match_scores
from sktopic._nn.module import Step


@dataclass(frozen=True)
class DocumentNegatives:
    """Make a context match its document better than one that lacks it."""

    margin: float
    negative_weight: float

    term: ClassVar[str] = "hinge"
    extends_hinge: ClassVar[bool] = False

    def __call__(self, batch: Batch, match: Match, step: Step) -> Tensor:
        """Return the hinge loss, as a mean over contexts."""
        # Batches are shuffled, so the next document is a random one.
        others = torch.arange(len(batch), device=batch.rows.device).roll(-1)
        gap = self.margin - match_scores(match.memberships, match.mixtures)
        hinge = F.relu(gap + match_scores(match.memberships, match.mixtures[others]))
        if self.extends_hinge:
            hinge = hinge - F.relu(gap)
        return (hinge * ~batch.holds(others[:, None], match.words)).mean()


class AddedHinge(DocumentNegatives):
    """For a module whose own loss is that hinge, with a negative that scores zero.

    The term is what a real negative adds, so that a weight of 1 gives the whole hinge.
    """

    extends_hinge = True
