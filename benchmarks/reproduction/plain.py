"""ETM, GSM and SCHOLAR as the study describes them, sharing no code with sktopic's.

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


def _norm(size: int) -> nn.BatchNorm1d:
    norm = nn.BatchNorm1d(size, eps=1e-3, momentum=1e-3)
    norm.weight.requires_grad_(False)
    return norm


class _VAE(nn.Module):
    prior_variance = 1.0
    #: The share of the epochs that are done.
    progress = 0.0

    def loss(self, counts: Tensor) -> Tensor:
        mean, log_variance = self.posterior(counts)
        sample = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        log_ratio = log_variance - np.log(self.prior_variance)
        kl = (log_ratio.exp() + mean**2 / self.prior_variance - 1 - log_ratio) / 2
        return kl.sum(dim=1) - (counts * self.log_words(self.mixtures(sample))).sum(1)

    def word_weights(self, n_topics: int) -> Tensor:
        return self.log_words(torch.eye(n_topics)).exp()


class _ETM(_VAE):
    def __init__(self, word_counts: Tensor, n_topics: int) -> None:
        super().__init__()
        n_words = len(word_counts)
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
    def __init__(self, word_counts: Tensor, n_topics: int) -> None:
        super().__init__()
        n_words = len(word_counts)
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


class _SCHOLAR(_VAE):
    def __init__(self, word_counts: Tensor, n_topics: int) -> None:
        super().__init__()
        n_words = len(word_counts)
        self.prior_variance = 1 - 1 / n_topics
        self.background = ((word_counts + 1) / (word_counts + 1).sum()).log()
        self.embedding = nn.Linear(n_words, 300, bias=False)
        self.topics = nn.Linear(n_topics, n_words, bias=False)
        for layer in self.embedding, self.topics:
            nn.init.xavier_uniform_(layer.weight)
        self.dropout = nn.Dropout(0.2)
        self.heads = nn.Sequential(nn.Linear(300, 2 * n_topics), _norm(2 * n_topics))
        self.norm = _norm(n_words)

    def posterior(self, counts: Tensor) -> tuple[Tensor, ...]:
        hidden = self.dropout(nn.functional.softplus(self.embedding(counts)))
        return self.heads(hidden).chunk(2, dim=1)

    def mixtures(self, latent: Tensor) -> Tensor:
        return self.dropout(latent).softmax(dim=1)

    def log_words(self, mixtures: Tensor) -> Tensor:
        logits = self.background + self.topics(mixtures)
        share = max(0, 1 - self.progress / 0.75)
        words = torch.lerp(logits.softmax(1), self.norm(logits).softmax(1), share)
        return (words + 1e-10).log()

    def word_weights(self, n_topics: int) -> Tensor:
        return self.topics.weight.T.exp()


@dataclass(kw_only=True, eq=False)
class _Plain(Peer):
    max_iter: int = 100

    network: ClassVar[Any]
    batch_size: ClassVar[int]
    adam: ClassVar[dict[str, Any]]

    #: ``compare_models`` knows a topic model by this.
    top_words = top_words

    def fit(self, X: sparse.csr_matrix, y: None = None) -> Self:
        """Train on dense counts."""
        torch.manual_seed(self.random_state)
        counts = torch.tensor(X.toarray(), dtype=torch.float32)
        self.net_ = net = self.network(counts.sum(dim=0), self.n_components)
        optimizer = torch.optim.Adam(net.parameters(), fused=True, **self.adam)
        for epoch in range(self.max_iter):
            net.progress = epoch / self.max_iter
            for rows in self._order(len(counts)).split(self.batch_size):
                optimizer.zero_grad()
                net.loss(counts[rows]).mean().backward()
                optimizer.step()
        net.eval().requires_grad_(False)
        self.components_ = net.word_weights(self.n_components).numpy()
        return self

    def transform(self, X: sparse.csr_matrix) -> np.ndarray:
        """Return the mixtures at the posterior means."""
        mean, _ = self.net_.posterior(torch.tensor(X.toarray(), dtype=torch.float32))
        return self.net_.mixtures(mean).numpy()


class PlainETM(_Plain):
    """ETM, with its batches in the corpus's order, as in the study."""

    network, batch_size, _order = _ETM, 128, staticmethod(torch.arange)
    adam: ClassVar = {"lr": 5e-3, "weight_decay": 1.2e-6}


class PlainGSM(_Plain):
    """GSM, with a hidden layer as its decoder."""

    network, batch_size, _order = _GSM, 512, staticmethod(torch.randperm)
    adam: ClassVar = {"lr": 1e-3}


class PlainSCHOLAR(_Plain):
    """SCHOLAR, with its batches drawn with replacement, as in the study."""

    network, batch_size = _SCHOLAR, 64
    adam: ClassVar = {"lr": 2e-3, "betas": (0.99, 0.999)}

    def _order(self, n_rows: int) -> Tensor:
        return torch.randint(n_rows, (n_rows - n_rows % self.batch_size,))
