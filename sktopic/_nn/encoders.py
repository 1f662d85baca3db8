"""From a document to a distribution over its topic logits."""

from collections.abc import Sequence
from itertools import pairwise

from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._nn.batch import Batch
from sktopic._nn.layers import BatchNorm, Linear, dropout_mask


class GaussianEncoder(nn.Module):
    """Softplus layers, dropout, and batch-normalised heads."""

    def __init__(
        self,
        n_words: int,
        hidden_layer_sizes: Sequence[int],
        n_topics: int,
        dropout: float,
        generator: Generator,
    ) -> None:
        super().__init__()
        sizes = [n_words, *hidden_layer_sizes]
        self.hidden = nn.ModuleList(
            Linear(*pair, generator) for pair in pairwise(sizes)
        )
        # The mean and the log-variance side by side: one product instead of two.
        self.heads = Linear(sizes[-1], 2 * n_topics, generator)
        self.norm = BatchNorm(2 * n_topics)
        self.dropout = dropout

    def forward(
        self, batch: Batch, generator: Generator | None = None
    ) -> tuple[Tensor, ...]:
        """Return the posterior's mean and log-variance."""
        first, *others = self.hidden
        hidden = F.softplus(first(batch))
        for layer in others:
            hidden = F.softplus(layer(hidden))
        hidden = hidden * dropout_mask(hidden, self.dropout, generator)
        return self.norm(self.heads(hidden)).chunk(2, dim=1)
