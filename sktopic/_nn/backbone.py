"""What a net asks of a module, and what it offers to the strategies."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Generator, Tensor, nn

from sktopic._nn.batch import Batch
from sktopic._nn.decoders import Decoder
from sktopic._nn.encoders import Encoder
from sktopic._nn.layers import dropout_mask
from sktopic._nn.reconstruction import as_probabilities


class Step(NamedTuple):
    """What an update knows besides its batch."""

    generator: Generator
    #: The strategy's own, so that negatives leave the backbone's draws as they are.
    negative_generator: Generator
    #: How many batches came before this one, in all epochs.
    number: int
    #: The share of all updates that is done after this one; always 1 in a stream.
    progress: float


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """What a backbone computed for one batch; strategies build on it.

    Its functions reuse the pass's noise and dropout, and change no state.
    """

    #: The backbone's loss terms, each a mean over documents.
    losses: dict[str, Tensor]
    #: The encoder's sample, z.
    latent: Tensor
    #: The topic logits, whose softmax was decoded.
    logits: Tensor
    #: The topic that stood for each document, if the backbone chose one.
    topics: Tensor | None
    #: The decoded word probabilities.
    reconstruction: Tensor
    #: Encodes other documents alike.
    encode: Callable[[Batch], Tensor]
    #: Decodes other mixtures alike.
    decode: Callable[[Tensor], Tensor]
    decoder: Decoder


class TopicModule(nn.Module, metaclass=ABCMeta):
    """A decoder from topic mixtures into words, and some way back."""

    decoder: Decoder
    #: Only a classifier has one.
    head: Any

    @abstractmethod
    def mixtures(self, batch: Batch) -> Tensor:
        """Return each document's topic mixture, without noise."""

    def class_probabilities(self, batch: Batch) -> Tensor:
        """Return each document's probability of each label."""
        return self.head(batch, self.mixtures(batch)).exp()

    def end_epoch(self) -> None:
        """Update what stays constant within an epoch."""

    def word_scores(self) -> Tensor:
        """Return the logits, of shape (topics, words), by which the papers rank."""
        return self.decoder.word_scores()

    def pure_mixtures(self) -> Tensor:
        """Return what the decoder gets for a document of each topic alone."""
        scores = self.decoder.word_scores()
        return torch.eye(len(scores), device=scores.device, dtype=scores.dtype)

    @torch.no_grad()
    def topic_word_distribution(self) -> Tensor:
        """Decode each topic alone. The module must be in evaluation mode."""
        return as_probabilities(self.decoder(self.pure_mixtures()))


class Backbone(TopicModule):
    """An encoder into topic mixtures, and a decoder into words."""

    def __init__(
        self, encoder: Encoder, decoder: Decoder, topic_dropout: float
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = decoder
        self.topic_dropout = topic_dropout

    def draw_topic_mask(self, batch: Batch, n: int, step: Step) -> Tensor | float:
        """Return dropout factors for ``n`` topics."""
        return dropout_mask(
            batch, n, self.topic_dropout * self.training, step.generator
        )

    @abstractmethod
    def forward(self, batch: Batch, step: Step) -> ForwardPass:
        """Compute the loss terms of a batch."""
