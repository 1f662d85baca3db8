"""Other documents' halves as negatives, and the triplet of Adhya et al. on vectors."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize


@dataclass(frozen=True)
class HalfNegatives:
    """Tell each document's own other half from those of the rest of its batch."""

    temperature: float
    n_masked_topics: int
    margin: float
    negative_weight: float

    def contrast(self, halves: Tensor, is_whole: Tensor) -> Tensor:
        """Return the cross-entropy of finding each half's partner, both ways.

        ``halves`` are unit vectors of shape (2, documents, size). Only the documents
        that ``is_whole`` marks have two.
        """
        cosines = halves[0] @ halves[1].T
        # Not minus infinity, which would give NaN in a row without any candidate.
        is_pair = is_whole[:, None] & is_whole
        logits = torch.where(is_pair, cosines / self.temperature, -1e9)
        losses = (logits.logsumexp(0) + logits.logsumexp(1)) / 2 - logits.diagonal()
        return (losses * is_whole).sum() / is_whole.sum().clamp(min=1)

    def topic_contrast(self, mixtures: Tensor) -> Tensor:
        """Return that loss on the halves' mixtures, of shape (2, documents, topics).

        A pair's odds are 1 plus how many times likelier than chance it shares a topic.
        They are linear in each half, so their sum needs no table of all pairs.
        """
        shares = mixtures.mean(dim=(0, 1)) + 1e-6
        own = (mixtures[0] * mixtures[1] / shares).sum(dim=1)
        partners = mixtures.mean(dim=1, keepdim=True).flip(0)
        others = (mixtures * (partners / shares)).sum(dim=2)
        return others.log1p().mean() - own.log1p().mean()

    def triplet(self, documents: Tensor, logits: Tensor, topics: Tensor) -> Tensor:
        """Keep a mix of ``topics`` nearer its document than one without the top M."""
        top = logits.topk(self.n_masked_topics, dim=1).indices
        anchors, negatives = (
            normalize(scores.softmax(dim=1) @ topics)
            for scores in (logits, logits.scatter(1, top, -torch.inf))
        )
        return torch.nn.functional.triplet_margin_loss(
            anchors, documents, negatives, self.margin
        )
