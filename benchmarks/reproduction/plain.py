"""ETM and GSM as the study describes them, sharing no code with sktopic's.

Where one of ours falls short of the paper, these tell a bug from the model's own ways.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch
from peers import Peer
from scipy import sparse
from torch import Tensor, nn

from sktopic.inspection import top_words


def _layers(*sizes: int) -> nn.Sequential:
    first, hidden, last = sizes
    return nn.Sequential(nn.Linear(first, hidden), nn.ReLU(), nn.Linear(hidden, last))


class _VAE(nn.Module):
    def loss(self, counts: Tensor) -> Tensor:
        mean, log_variance = self.posterior(counts)
        sample = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        kl = (log_variance.exp() + mean**2 - 1 - log_variance).sum(dim=1) / 2
        return kl - (counts * self.log_words(self.mixtures(sample))).sum(dim=1)


class _ETM(_VAE):
    def __init__(self, n_words: int, n_topics: int) -> None:
        super().__init__()
        self.encoder = _layers(n_words, 800, 800)
        self.encoder.extend([nn.ReLU(), nn.Dropout(0.5), nn.Linear(800, 2 * n_topics)])
        self.words = nn.Linear(300, n_words, bias=False)
        self.topics = nn.Linear(300, n_topics, bias=False)

    def posterior(self, counts: Tensor) -> tuple[Tensor, ...]:
        shares = counts / counts.sum(dim=1, keepdim=True).clamp(min=1)
        return self.encoder(shares).chunk(2, dim=1)

    def mixtures(self, latent: Tensor) -> Tensor:
        return latent.softmax(dim=1)

    def log_words(self, mixtures: Tensor) -> Tensor:
        return (mixtures @ self.words(self.topics.weight).softmax(dim=1) + 1e-6).log()


class _GSM(_VAE):
    def __init__(self, n_words: int, n_topics: int) -> None:
        super().__init__()
        self.encoder = _layers(n_words, 1024, 512)
        self.encoder.extend([nn.ReLU(), nn.Linear(512, 2 * n_topics)])
        self.projection = nn.Linear(n_topics, n_topics)
        self.decoder = _layers(n_topics, 512, n_words)

    def posterior(self, counts: Tensor) -> tuple[Tensor, ...]:
        return self.encoder(counts).chunk(2, dim=1)

    def mixtures(self, latent: Tensor) -> Tensor:
        return self.projection(latent).softmax(dim=1)

    def log_words(self, mixtures: Tensor) -> Tensor:
        return self.decoder(mixtures).log_softmax(dim=1)


@dataclass(kw_only=True, eq=False)
class _Plain(Peer):
    max_iter: int = 100

    network: ClassVar[Any]
    batch_size: ClassVar[int]
    shuffle: ClassVar[bool]
    adam: ClassVar[dict[str, float]]

    #: ``compare_models`` knows a topic model by this.
    top_words = top_words

    def fit(self, X: sparse.csr_matrix, y: None = None) -> Self:
        """Train on dense counts."""
        torch.manual_seed(self.random_state)
        counts = torch.tensor(X.toarray(), dtype=torch.float32)
        self.net_ = net = self.network(X.shape[1], self.n_components)
        optimizer = torch.optim.Adam(net.parameters(), fused=True, **self.adam)
        order = torch.randperm if self.shuffle else torch.arange
        for _ in range(self.max_iter):
            for rows in order(len(counts)).split(self.batch_size):
                optimizer.zero_grad()
                net.loss(counts[rows]).mean().backward()
                optimizer.step()
        net.eval().requires_grad_(False)
        self.components_ = net.log_words(torch.eye(self.n_components)).exp().numpy()
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray:
        """Return the mixtures at the posterior means."""
        mean, _ = self.net_.posterior(torch.tensor(X.toarray(), dtype=torch.float32))
        return self.net_.mixtures(mean).numpy()


class PlainETM(_Plain):
    """ETM, with its batches in the corpus's order, as in the study."""

    network, batch_size, shuffle = _ETM, 128, False
    adam: ClassVar = {"lr": 5e-3, "weight_decay": 1.2e-6}


class PlainGSM(_Plain):
    """GSM, with a hidden layer as its decoder."""

    network, batch_size, shuffle = _GSM, 512, True
    adam: ClassVar = {"lr": 1e-3}
