"""Other documents' halves as negatives, and the triplet of Adhya et al. on vectors."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import normalize

# Neighbours are more alike than halves, and so take a lower temperature. At their full
# weight, the negatives would cut large themes up.
_SHARPER, _PUSH = 0.8, 0.7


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

    def neighbour_contrast(self, vectors: Tensor, top: Tensor) -> Tensor:
        """Return that loss for telling each text's neighbour from those of others.

        ``vectors`` are the texts' and their neighbours', of shape (2, texts, size), and
        ``top`` has their M nearest themes. As Adhya et al. mask a document's top
        topics, a text of those themes is no negative. Nor is one that lies further
        away than the neighbour by more than the margin.
        """
        cosines = vectors[0] @ vectors[1].T
        with torch.no_grad():
            reach = (2 - 2 * cosines.diagonal()).clamp(min=0).sqrt() + self.margin
            is_masked = cosines < 1 - reach[:, None] ** 2 / 2
            is_masked |= (top[0, :, :, None] == top[1, :, 0]).any(dim=1)
            is_masked.fill_diagonal_(False)
        logits = cosines / (_SHARPER * self.temperature)
        negatives = logits.masked_fill(is_masked, -1e4).logsumexp(dim=1)
        return (_PUSH * self.negative_weight * negatives - logits.diagonal()).mean()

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
