"""Layers that take their randomness from a given generator, never from torch's own."""

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.batch import Batch

BATCH_NORM_EPS = 1e-5
BATCH_NORM_MOMENTUM = 0.1


def uniform(*shape: int, bound: float, generator: Generator) -> nn.Parameter:
    """Return a parameter drawn from U(-bound, bound)."""
    values = torch.empty(shape, dtype=torch.float32)
    return nn.Parameter(values.uniform_(-bound, bound, generator=generator))


def dropout_mask(
    like: Tensor, rate: float, generator: Generator | None
) -> Tensor | float:
    """Return the factor of inverted dropout, or 1 without a generator."""
    if generator is None or rate == 0:
        return 1.0
    noise = like.new_empty(like.shape).uniform_(generator=generator)
    return noise.ge_(rate).div_(1 - rate)


class Linear(nn.Module):
    """An affine layer that starts as torch's does."""

    def __init__(self, n_in: int, n_out: int, generator: Generator) -> None:
        super().__init__()
        self.weight = uniform(n_in, n_out, bound=n_in**-0.5, generator=generator)
        self.bias = uniform(n_out, bound=n_in**-0.5, generator=generator)

    def forward(self, x: Tensor | Batch) -> Tensor:
        """Map a dense input, or a sparse one at the cost of its non-zeros."""
        if isinstance(x, Batch):
            return self.bias + F.embedding_bag(
                x.columns,
                self.weight,
                x.offsets,
                mode="sum",
                per_sample_weights=x.values,
            )
        return torch.addmm(self.bias, x, self.weight)


class BatchNorm(nn.BatchNorm1d):
    """Batch norm without scale or shift, which also takes a batch of one."""

    def __init__(self, n_features: int) -> None:
        super().__init__(n_features, BATCH_NORM_EPS, BATCH_NORM_MOMENTUM, affine=False)

    def forward(self, x: Tensor) -> Tensor:
        """Standardise each column. A single row uses the running statistics."""
        return F.batch_norm(
            x,
            self.running_mean,
            self.running_var,
            training=self.training and len(x) > 1,
            momentum=BATCH_NORM_MOMENTUM,
            eps=self.eps,
        )
