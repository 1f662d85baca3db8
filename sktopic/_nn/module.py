"""What a net asks of a module, and what it offers to the strategies."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Generator, Tensor, nn

from sktopic._data.corpus import Corpus
from sktopic._nn.batch import Batch
from sktopic._nn.reconstruction import as_probabilities


class Step(NamedTuple):
    """What an update knows besides its batch."""

    generator: Generator
    #: Draws negative samples, so that switching them on changes no other draw.
    negative_generator: Generator
    #: How many batches came before this one, in all epochs.
    number: int
    #: The share of all updates that is done after this one; always 1 in a stream.
    progress: float


class Decoder(nn.Module, metaclass=ABCMeta):
    """``forward(mixtures, track=True)`` returns word probabilities, or ``Logits``.

    With ``track=False`` the call leaves no trace in running statistics.
    """

    #: Added to a probability before its logarithm is taken.
    smoothing = 1e-10

    @abstractmethod
    def word_scores(self) -> Tensor:
        """Return the logits, of shape (topics, words), by which the papers rank."""

    @abstractmethod
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Start from topics whose log probabilities are the sum of the two."""

    def logits(self, mixtures: Tensor) -> Tensor:
        """Return values whose softmax is the words' probabilities."""
        return (as_probabilities(self(mixtures, track=False)) + self.smoothing).log()


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """What an autoencoder computed for one batch. Strategies add their loss to it.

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
    #: Encodes other documents, such as negative samples.
    encode: Callable[[Batch], Tensor]
    #: Decodes other mixtures into word probabilities.
    decode: Callable[[Tensor], Tensor]
    decoder: Decoder

    @property
    def mixtures(self) -> Tensor:
        """The sampled topic mixtures."""
        return self.logits.softmax(dim=1)


class TopicModule(nn.Module, metaclass=ABCMeta):
    """A decoder from topic mixtures into words, and a way to infer the mixtures."""

    decoder: Decoder
    #: Only a classifier has one.
    head: Any

    @abstractmethod
    def mixtures(self, batch: Batch) -> Tensor:
        """Return each document's mixture, without noise, in the batch's precision."""

    def end_epoch(self) -> None:
        """Do what is due once an epoch, such as reweighting a penalty."""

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


def to_numpy(tensor: torch.Tensor) -> NDArray[np.float64]:
    """Return a copy in double precision, from any device."""
    return tensor.detach().cpu().numpy().astype(np.float64)


def start_decoder(
    decoder: Decoder, log_lift: NDArray[np.float64], target: Corpus
) -> None:
    """Start a decoder from topics, given as log lifts over the words of ``target``."""
    decoder.start_from(
        torch.from_numpy(log_lift), torch.from_numpy(target.log_frequencies())
    )
