"""From topic mixtures to word probabilities."""

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.layers import BATCH_NORM_EPS, BATCH_NORM_MOMENTUM, uniform


class Decoder(nn.Module):
    """A decoder around one weight for each topic and word.

    ``forward(mixtures, track=True)`` returns word probabilities. With ``track=False``
    the call leaves no trace in running statistics.
    """

    def __init__(self, n_topics: int, n_words: int, generator: Generator) -> None:
        super().__init__()
        xavier = (6 / (n_topics + n_words)) ** 0.5
        self.weight = uniform(n_topics, n_words, bound=xavier, generator=generator)

    @torch.no_grad()
    def start_from(self, log_lift: Tensor) -> None:
        """Start from given topics, keeping a little noise so that no two are equal."""
        # Batch norm cancels the scale, which only sets how fast Adam can move away.
        self.weight.mul_(0.1).add_(log_lift - log_lift.mean(dim=0), alpha=0.2)

    @torch.no_grad()
    def topic_word_distribution(self) -> Tensor:
        """Decode each topic alone. The decoder must be in evaluation mode."""
        weight = self.weight
        return self(torch.eye(len(weight), device=weight.device, dtype=weight.dtype))


class ProductDecoder(Decoder):
    """A product of experts: softmax(BN(mixtures @ weight))."""

    running_mean: Tensor
    running_covariance: Tensor

    def __init__(self, n_topics: int, n_words: int, generator: Generator) -> None:
        super().__init__(n_topics, n_words, generator)
        self.register_buffer("running_mean", torch.full((n_topics,), 1 / n_topics))
        self.register_buffer("running_covariance", torch.eye(n_topics) / n_topics**2)

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Tensor:
        """Return word probabilities.

        The logits are linear in the mixtures, so their batch statistics follow from
        those of the mixtures, without a pass over documents times words.
        """
        mean, covariance = self.running_mean, self.running_covariance
        if self.training and len(mixtures) > 1:
            mean = mixtures.mean(dim=0)
            centred = mixtures - mean
            covariance = centred.T @ centred / len(mixtures)
            if track:
                self.running_mean.lerp_(mean.detach(), BATCH_NORM_MOMENTUM)
                self.running_covariance.lerp_(covariance.detach(), BATCH_NORM_MOMENTUM)
        variance = (covariance @ self.weight * self.weight).sum(dim=0).clamp(min=0)
        weight = self.weight * torch.rsqrt(variance + BATCH_NORM_EPS)
        return torch.softmax((mixtures - mean) @ weight, dim=1)


class MixtureDecoder(Decoder):
    """A mixture of word distributions: mixtures @ softmax(BN(weight))."""

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Tensor:
        """Return word probabilities. Batch norm here treats the topics as the batch."""
        weight = self.weight.T
        standardised = F.layer_norm(weight, weight.shape[1:], eps=BATCH_NORM_EPS).T
        return mixtures @ torch.softmax(standardised, dim=1)
