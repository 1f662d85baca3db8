"""Priors over topic logits."""

import math

import torch
from torch import Tensor, nn


class NormalPrior(nn.Module):
    """A centred normal distribution, fixed or as a starting point."""

    def __init__(
        self, n_topics: int, variance: float = 1.0, *, trainable: bool = False
    ) -> None:
        super().__init__()
        self.mean = nn.Parameter(torch.zeros(n_topics), requires_grad=trainable)
        # Learned as a logarithm, so that it cannot turn negative.
        self.log_variance = nn.Parameter(
            torch.full((n_topics,), math.log(variance)), requires_grad=trainable
        )

    def forward(self, mean: Tensor, log_variance: Tensor) -> Tensor:
        """Return the posterior's KL divergence from the prior, per document."""
        log_ratio = log_variance - self.log_variance
        distance = (mean - self.mean).square() / self.log_variance.exp()
        return (log_ratio.expm1() - log_ratio + distance).sum() / (2 * len(mean))


def flat_dirichlet_prior(n_topics: int, *, trainable: bool = False) -> NormalPrior:
    """Return the Laplace approximation to a Dirichlet whose parameters are all 1."""
    # 1 - 1/T is zero for a single topic, whose logit does not matter anyway.
    return NormalPrior(n_topics, 1 - 1 / max(n_topics, 2), trainable=trainable)
