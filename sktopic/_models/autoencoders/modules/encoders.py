"""From a document to the parameters of its topic logits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.layers import BatchNorm, Linear, dropout_mask


class Encoder(nn.Module):
    """A model's own first layer, further hidden layers, dropout, and a linear head.

    ``first`` maps a batch to ``first.n_out`` values. A VAE's head gives the mean and
    the log-variance side by side: one product instead of two.
    """

    def __init__(
        self,
        first: Any,
        further_sizes: Sequence[int],
        n_outputs: int,
        generator: Generator,
        *,
        dropout: float,
        norm: BatchNorm | None,
        activation: Callable[[Tensor], Tensor] = F.softplus,
        use_xavier: bool = False,
    ) -> None:
        super().__init__()
        *further, self.heads = (
            Linear(*pair, generator, use_xavier=use_xavier)
            for pair in pairwise([first.n_out, *further_sizes, n_outputs])
        )
        self.hidden = nn.ModuleList([first, *further])
        self.norm = norm
        self.activation = activation
        self.dropout = dropout

    def draw_mask(self, batch: Batch, generator: Generator) -> Tensor | float:
        """Return dropout factors for ``forward``."""
        rate = self.dropout * self.training
        return dropout_mask(batch, len(self.heads.weight), rate, generator)

    def forward(
        self, batch: Batch, mask: Tensor | float = 1.0, *, track: bool = True
    ) -> Tensor:
        """Encode a batch. With ``track=False``, running statistics stay as they are."""
        hidden: Any = batch
        for layer in self.hidden:
            hidden = self.activation(layer(hidden))
        output = self.heads(hidden * mask)
        return output if self.norm is None else self.norm(output, track=track)


class SharesLayer(Linear):
    """A first layer that reads each word's share of its document."""

    def forward(self, batch: Any) -> Tensor:
        """Map the batch's words."""
        # A negative sample keeps its document's length, or its minor words would swell.
        lengths = batch.lengths
        if lengths is None:
            lengths = batch.row_totals(batch.values)
        shares = batch.values / (lengths + 1e-30)
        return super().forward(replace(batch, values=shares))
