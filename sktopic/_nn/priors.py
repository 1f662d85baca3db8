"""Priors over topic logits."""

import math

import torch
from torch import Tensor, nn


class LogisticNormalPrior(nn.Module):
    """The Laplace approximation to a flat Dirichlet, fixed or as a starting point."""

    def __init__(self, n_topics: int, *, trainable: bool) -> None:
        super().__init__()
        # 1 - 1/T is zero for a single topic, whose logit does not matter anyway.
        variance = 1 - 1 / max(n_topics, 2)
        self.mean = nn.Parameter(torch.zeros(n_topics), requires_grad=trainable)
        # Learned as a logarithm, so that it cannot turn negative.
        self.log_variance = nn.Parameter(
            torch.full((n_topics,), math.log(variance)), requires_grad=trainable
        )

    def forward(self, mean: Tensor, log_variance: Tensor) -> Tensor:
        """Return the posterior's KL divergence from the prior, per document."""
        log_ratio = log_variance - self.log_variance
        shift = (mean - self.mean).square() / self.log_variance.exp()
        return (log_ratio.exp() + shift - 1 - log_ratio).sum() / (2 * len(mean))
