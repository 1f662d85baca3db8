"""Priors over topic logits."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd import Function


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
        return _Divergence.apply(mean, log_variance, self.mean, self.log_variance)


class _Divergence(Function):
    """The gradient in closed form takes a third of the operations of autograd's."""

    @staticmethod
    def forward(
        ctx: Any,
        mean: Tensor,
        log_variance: Tensor,
        prior_mean: Tensor,
        prior_log_variance: Tensor,
    ) -> Tensor:
        gap, log_ratio = mean - prior_mean, log_variance - prior_log_variance
        pull, excess = gap / prior_log_variance.exp(), log_ratio.expm1()
        spread = excess.addcmul(gap, pull)
        ctx.save_for_backward(pull, excess, spread)
        return (spread - log_ratio).sum() / (2 * len(mean))

    @staticmethod
    def backward(ctx: Any, weight: Tensor) -> Any:
        pull, excess, spread = ctx.saved_tensors
        half = weight / (2 * len(pull))
        at_mean = pull * (half + half)
        return at_mean, excess * half, -at_mean.sum(dim=0), spread.sum(dim=0) * -half


def flat_dirichlet_prior(n_topics: int, *, trainable: bool = False) -> NormalPrior:
    """Return the Laplace approximation to a Dirichlet whose parameters are all 1."""
    # 1 - 1/T is zero for a single topic, whose logit does not matter anyway.
    return NormalPrior(n_topics, 1 - 1 / max(n_topics, 2), trainable=trainable)
