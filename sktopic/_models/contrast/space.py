"""The space of words and documents, and a document's odds of the topics in it."""

from typing import Any, NamedTuple

import torch
from scipy.special import softmax
from torch import Generator, Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from sktopic._models.contrast import kernel
from sktopic._nn.batch import Batch
from sktopic._nn.module import Step

# Cosines are divided by this to give a document's topics.
_TOPIC_TEMPERATURE = 0.1
# Flatter mixtures keep more of a document's place, for a classifier.
_FEATURE_TEMPERATURE = 0.5
# The lengths of a document's three parts: trained, start and sentence embedding.
_LENGTHS = (1.0, 0.9, 2.5)
# Training would tell the languages apart, since no text has words of two.
_ACROSS_LANGUAGES = (0.0, 1.3, 2.5)


class Halves(NamedTuple):
    """What the training pass gives."""

    #: Unit vectors, of shape (2, documents, size).
    vectors: Tensor
    #: Which documents have words in both halves.
    is_whole: Tensor


class Space(nn.Module):
    """A document is the sum of its words' vectors, and a topic is a direction.

    A word has a trained vector and keeps its start beside it. Training learns which
    words go together, but forgets that two texts hold the very same word. A
    document's *place* joins those parts, and any embedding, into one unit vector.
    """

    start: Tensor
    spread: Tensor
    mean: Tensor

    def __init__(
        self,
        n_words: int,
        size: int,
        embedding_size: int,
        joins_languages: bool = False,
    ) -> None:
        super().__init__()
        self.joins_languages = joins_languages
        self.lengths = _ACROSS_LANGUAGES if joins_languages else _LENGTHS
        self.sizes = [size, size, embedding_size][: 3 if embedding_size else 2]
        self.vectors = nn.Parameter(torch.zeros(n_words, size))
        self.register_buffer("start", torch.zeros(n_words, size))
        # XᵀX in the basis of the start, so that a stream can update that basis.
        self.register_buffer("spread", torch.zeros(size, size))
        self.register_buffer("mean", torch.zeros(sum(self.sizes)))

    def forward(self, batch: Batch, step: Step) -> Halves:
        """Split each document at random, and return the halves' trained vectors."""
        sides = draw_sides(batch, step.generator)
        sums = [_sum(batch, self.vectors, side) for side in (~sides, sides)]
        is_whole = batch.offsets.new_zeros(len(batch)).index_add_(
            0, batch.rows, sides.long()
        )
        return Halves(normalize(torch.stack(sums), dim=2), is_whole > 0)

    def centre(self, batch: Batch, share: float) -> None:
        """Move the origin by this share of the way to the documents' mean."""
        # Short of the mean, or documents that are all alike would have no direction.
        self.mean.lerp_(0.999 * torch.cat(self.parts(batch), dim=1).mean(dim=0), share)

    def end_epoch(self) -> None:
        """Do nothing."""

    @torch.no_grad()
    def parts(self, batch: Batch, words: Tensor | None = None) -> list[Tensor]:
        """Return the documents' parts at length 1. ``words`` masks the non-zeros."""
        parts = [_sum(batch, table, words) for table in (self.vectors, self.start)]
        if "embeddings" in batch.side:
            parts.append(batch.side["embeddings"])
        return [normalize(part.to(batch.values.dtype)) for part in parts]

    def place(self, parts: list[Tensor]) -> Tensor:
        """Centre the parts, and join them at length 1. One that is zero stays so."""
        joined = [
            normalize(part - mean) * (length * part.norm(dim=1, keepdim=True))
            for part, mean, length in zip(
                parts, self.mean.split(self.sizes), self.lengths, strict=False
            )
        ]
        return normalize(torch.cat(joined, dim=1))

    def embed(self, batch: Batch, words: Tensor | None = None) -> Tensor:
        """Return the documents' places."""
        return self.place(self.parts(batch, words))

    def word_places(self) -> Tensor:
        """Return the place of each word, as a document without an embedding."""
        parts = [normalize(self.vectors.detach()), normalize(self.start)]
        parts += [parts[0].new_zeros(len(self.start), n) for n in self.sizes[2:]]
        return self.place(parts)


def topic_logits(places: Any, topics: Any, log_sizes: Any) -> Any:
    """Return the log odds that documents in these places belong to each topic."""
    return places @ topics.T / _TOPIC_TEMPERATURE + log_sizes


def features(logits: Any) -> Any:
    """Return mixtures that are flat enough for a classifier."""
    return softmax(logits * (_TOPIC_TEMPERATURE / _FEATURE_TEMPERATURE), axis=1)


def memberships(logits: Any) -> Any:
    """Return how far documents count toward each topic's words and centre."""
    # Sharper than the odds, or each topic would take in its neighbours' words.
    return softmax(2 * logits, axis=1)


def draw_sides(batch: Batch, generator: Generator) -> Tensor:
    """Mark a random half of each document's non-zeros, rounded down."""
    # On the CPU, so that one seed gives the same halves on any device.
    draws = torch.rand(len(batch.values), generator=generator, dtype=torch.float32)
    sides = kernel.pick_half(batch.bounds, draws.numpy())
    return torch.from_numpy(sides).to(batch.values.device)


def _sum(batch: Batch, table: Tensor, words: Tensor | None) -> Tensor:
    # In the table's precision, which converts none of it. No row affects another.
    weights = (batch.values if words is None else batch.values * words).to(table.dtype)
    return embedding_bag(
        batch.columns, table, batch.offsets, mode="sum", per_sample_weights=weights
    )
