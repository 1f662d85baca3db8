"""How well contexts of words match documents (Cao et al. 2015)."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True, eq=False)
class Match:
    """Some contexts of each document in a batch, and how they fit it."""

    #: The backbone's loss terms, each a mean over documents.
    losses: dict[str, Tensor]
    #: The word at which each context was drawn; (documents, contexts).
    words: Tensor
    #: How much each context belongs to each topic; (documents, contexts, topics).
    memberships: Tensor
    mixtures: Tensor


def match_scores(memberships: Tensor, mixtures: Tensor) -> Tensor:
    """Return s(g, d), from 0 to 1, of each document's contexts with its mixture."""
    return (memberships @ mixtures[:, :, None]).squeeze(2)
