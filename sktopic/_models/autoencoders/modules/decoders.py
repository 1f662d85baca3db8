"""From topic mixtures to word probabilities."""

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.layers import (
    BATCH_NORM_EPS,
    BATCH_NORM_MOMENTUM,
    uniform,
    xavier,
    zeros,
)
from sktopic._nn.module import Decoder
from sktopic._nn.reconstruction import Logits


class WeightDecoder(Decoder):
    """A decoder around one weight for each topic and word."""

    def __init__(self, n_topics: int, n_words: int, generator: Generator) -> None:
        super().__init__()
        self.weight = xavier(n_topics, n_words, generator)

    def word_scores(self) -> Tensor:
        """Return the raw weights."""
        return self.weight

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Start from given topics, keeping a little noise so that no two are equal."""
        # Batch norm cancels the scale, which only sets how fast Adam can move away.
        self.weight.mul_(0.1).add_(log_lift - log_lift.mean(dim=0), alpha=0.2)


class ProductDecoder(WeightDecoder):
    """A product of experts: softmax(BN(mixtures @ weight))."""

    running_mean: Tensor
    running_covariance: Tensor

    def __init__(
        self,
        n_topics: int,
        n_words: int,
        generator: Generator,
        *,
        shift: bool = False,
        eps: float = BATCH_NORM_EPS,
    ) -> None:
        super().__init__(n_topics, n_words, generator)
        self.register_buffer("running_mean", torch.full((n_topics,), 1 / n_topics))
        self.register_buffer("running_covariance", torch.eye(n_topics) / n_topics**2)
        self.shift = zeros(n_words) if shift else None
        self.eps = eps

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Start from given topics, and the shift from the words' frequencies."""
        super().start_from(log_lift, log_frequencies)
        if self.shift is not None:
            self.shift.copy_(log_frequencies - log_frequencies.mean())

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Logits:
        """Return the words' logits.

        They are linear in the mixtures, so their running statistics follow from those
        of the mixtures, and stay true as the weights change.
        """
        if self.training and len(mixtures) > 1:
            if track:
                self._track(mixtures.detach())
            return Logits(mixtures @ self.weight, self.shift, self.eps)
        variance = (self.running_covariance @ self.weight * self.weight).sum(dim=0)
        weight = self.weight * torch.rsqrt(variance.clamp(min=0) + self.eps)
        return Logits((mixtures - self.running_mean) @ weight, self.shift)

    def _track(self, mixtures: Tensor) -> None:
        mean, rate = mixtures.mean(dim=0), BATCH_NORM_MOMENTUM
        centred = mixtures - mean
        self.running_mean.lerp_(mean, rate)
        self.running_covariance.addmm_(
            centred.T, centred, beta=1 - rate, alpha=rate / len(mixtures)
        )


class MixtureDecoder(WeightDecoder):
    """A mixture of word distributions: mixtures @ softmax(BN(weight))."""

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Tensor:
        """Return word probabilities. Batch norm here treats the topics as the batch."""
        weight = self.weight.T
        standardised = F.layer_norm(weight, weight.shape[1:], eps=BATCH_NORM_EPS).T
        return mixtures @ torch.softmax(standardised, dim=1)


class VectorDecoder(Decoder):
    """A mixture of word distributions: mixtures @ softmax(topics @ words.T)."""

    smoothing = 1e-6

    def __init__(
        self,
        n_topics: int,
        n_words: int,
        size: int,
        generator: Generator,
        given: nn.Parameter | None = None,
    ) -> None:
        super().__init__()
        self.words_are_given = given is not None
        if given is None:
            given = uniform(n_words, size, bound=size**-0.5, generator=generator)
        self.words, size = given, given.shape[1]
        self.topics = uniform(n_topics, size, bound=size**-0.5, generator=generator)

    def word_scores(self) -> Tensor:
        """Return the products of topic and word vectors."""
        return self.topics @ self.words.T

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Solve for the word vectors, or for the topic vectors if those are given."""
        scores = log_lift + log_frequencies
        scores = (scores - scores.mean(dim=1, keepdim=True)).float()
        if self.words_are_given:
            centred = self.words - self.words.mean(dim=0)
            self.topics.mul_(0.01).add_(
                scores @ torch.linalg.pinv(centred, rtol=0.01).T
            )
        else:
            # Vectors of like length, so that Adam moves neither much faster.
            self.topics.mul_(5)
            self.words.mul_(0.1).add_((torch.linalg.pinv(self.topics) @ scores).T)

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Tensor:
        """Return word probabilities."""
        return mixtures @ self.word_scores().softmax(dim=1)
