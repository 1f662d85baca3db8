"""Layers that take their randomness from a given generator, never from torch's own."""

from collections.abc import Sequence

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.kernels.sparse_product import sparse_product

BATCH_NORM_EPS = 1e-5
BATCH_NORM_MOMENTUM = 0.1


def uniform(*shape: int, bound: float, generator: Generator) -> nn.Parameter:
    """Return a parameter drawn from U(-bound, bound)."""
    values = torch.empty(shape, dtype=torch.float32)
    return nn.Parameter(values.uniform_(-bound, bound, generator=generator))


def xavier(n_in: int, n_out: int, generator: Generator) -> nn.Parameter:
    """Return a weight matrix that starts Xavier-uniform."""
    return uniform(n_in, n_out, bound=(6 / (n_in + n_out)) ** 0.5, generator=generator)


def zeros(*shape: int) -> nn.Parameter:
    """Return a parameter that starts at zero."""
    return nn.Parameter(torch.zeros(shape))


def dropout_mask(
    batch: Batch, width: int, rate: float, generator: Generator
) -> Tensor | float:
    """Return the factors of inverted dropout, with a row for each document."""
    if rate == 0:
        return 1.0
    noise = batch.values.new_empty(len(batch), width).uniform_(generator=generator)
    return noise.ge_(rate).div_(1 - rate)


class Linear(nn.Module):
    """An affine layer that starts as torch's does, or Xavier-uniform with bias 0."""

    def __init__(
        self, n_in: int, n_out: int, generator: Generator, *, use_xavier: bool = False
    ) -> None:
        super().__init__()
        self.n_out = n_out
        if use_xavier:
            self.weight, self.bias = xavier(n_in, n_out, generator), zeros(n_out)
        else:
            self.weight = uniform(n_in, n_out, bound=n_in**-0.5, generator=generator)
            self.bias = uniform(n_out, bound=n_in**-0.5, generator=generator)

    def forward(self, x: Tensor | Batch) -> Tensor:
        """Map a dense input, or a batch's words, in the input's precision."""
        if isinstance(x, Batch):
            return self.bias + sparse_product(x, self.weight)
        return torch.addmm(self.bias.to(x.dtype), x, self.weight.to(x.dtype))


class BatchNorm(nn.Module):
    """Batch norm, by default without scale or shift, which takes a batch of one."""

    running_mean: Tensor
    running_var: Tensor

    def __init__(
        self,
        n_features: int,
        *,
        scale: bool = False,
        shift: bool = False,
        eps: float = BATCH_NORM_EPS,
        momentum: float = BATCH_NORM_MOMENTUM,
    ) -> None:
        super().__init__()
        self.register_buffer("running_mean", torch.zeros(n_features))
        self.register_buffer("running_var", torch.ones(n_features))
        self.scale = nn.Parameter(torch.ones(n_features)) if scale else None
        self.shift = zeros(n_features) if shift else None
        self.eps, self.momentum = eps, momentum

    def forward(self, x: Tensor, *, track: bool = True) -> Tensor:
        """Standardise each column. A single row uses the running statistics."""
        from_batch = self.training and len(x) > 1
        uses_running = track or not from_batch
        running = (self.running_mean, self.running_var) if uses_running else (None,) * 2
        mean, variance, scale, shift = (
            t if t is None else t.to(x.dtype)
            for t in (*running, self.scale, self.shift)
        )
        return F.batch_norm(
            x, mean, variance, scale, shift, from_batch, self.momentum, self.eps
        )


class LabelHead(nn.Module):
    """Predict a document's label from its mixture, and from the named side inputs."""

    def __init__(
        self,
        n_in: int,
        width: int,
        n_classes: int,
        generator: Generator,
        *,
        weight: float,
        inputs: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.hidden = Linear(n_in, width, generator)
        self.output = Linear(width, n_classes, generator)
        self.weight, self.inputs = weight, inputs

    def forward(self, batch: Batch, mixtures: Tensor) -> Tensor:
        """Return the classes' log probabilities."""
        features = torch.cat([mixtures, *(batch.side[n] for n in self.inputs)], dim=1)
        return self.output(F.softplus(self.hidden(features))).log_softmax(dim=1)

    def cross_entropy(self, batch: Batch, mixtures: Tensor) -> Tensor:
        """Return the loss of the batch's labels, per document."""
        return -(batch.side["labels"] * self(batch, mixtures)).sum() / len(batch)
