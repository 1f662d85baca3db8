"""The network of Cao et al. (2015)."""

import torch
from torch import Generator, Tensor, nn
from torch.nn import functional as F

from sktopic._models.matching.modules.base import MatchingModule
from sktopic._nn.batch import Batch
from sktopic._nn.layers import xavier
from sktopic._nn.module import Step

_INFERENCE_STEPS = 10
_INFERENCE_RATE = 5
_PRETRAINING_STEPS = 200
_PRETRAINING_WORDS = 256
# Turns a document's mean membership of a topic into a logit.
_SHARPNESS = 10


class NTMModule(MatchingModule):
    """N-grams are sums of word vectors, and a document's vector is its logits."""

    log_frequencies: Tensor

    def __init__(
        self,
        words: nn.Parameter,
        n_topics: int,
        generator: Generator,
        *,
        n_contexts: int,
        max_ngram: int,
        margin: float,
    ) -> None:
        super().__init__(n_contexts)
        self.words = words
        self.weight = xavier(words.shape[1], n_topics, generator)
        self.register_buffer("log_frequencies", torch.zeros(len(words)))
        self.max_ngram, self.margin = max_ngram, margin

    @torch.no_grad()
    def start_from(self, log_lift: Tensor) -> None:
        """Solve for the weights that best give these logits to the frequent words."""
        roots = (self.log_frequencies / 2).exp()[:, None]
        logits = 2 * (log_lift - log_lift.mean(dim=0)).T.float()
        solution = torch.linalg.pinv(roots * self.words, rtol=1e-3) @ (roots * logits)
        self.weight.mul_(0.01).add_(solution)

    @torch.enable_grad()
    def pretrain(self, generator: Generator) -> None:
        """Start the weights as the encoder of a tied autoencoder of word vectors."""
        optimizer = torch.optim.Adam([self.weight], lr=0.05, fused=True)
        shape = (_PRETRAINING_STEPS, _PRETRAINING_WORDS)
        for rows in torch.randint(len(self.words), shape, generator=generator):
            words = self.words.detach()[rows]
            codes = (words @ self.weight).sigmoid() - 0.5
            F.mse_loss(codes @ self.weight.T, words).backward()
            optimizer.step()
            optimizer.zero_grad()

    def memberships(self, tokens: Batch, positions: Tensor, step: Step) -> Tensor:
        """Return t(g) of an n-gram of random length from each position."""
        words, present = tokens.around(positions, 0, self.max_ngram - 1)
        last = torch.empty_like(positions).random_(
            self.max_ngram, generator=step.generator
        )
        present &= torch.arange(self.max_ngram, device=last.device) <= last[:, None]
        summed = F.embedding_bag(
            words, self.words, mode="sum", per_sample_weights=present.to(self.words)
        )
        return (summed @ self.weight).sigmoid()

    def mixtures_of(self, vectors: Tensor) -> Tensor:
        """Return θ."""
        return vectors.softmax(dim=1)

    def match_loss(self, scores: Tensor) -> Tensor:
        """Return the hinge against a score of zero."""
        return F.relu(self.margin - scores)

    @torch.no_grad()
    def embed(self, batch: Batch, n_threads: int) -> Tensor:
        """Start from the words' memberships, and descend on the hinge.

        The negative is a document of equal shares, so that no other one matters.
        """
        used, columns = batch.columns.unique(return_inverse=True)
        scores = self.words[used].double() @ self.weight.double()
        memberships = scores.sigmoid()[columns]
        memberships -= memberships.mean(dim=1, keepdim=True)
        shares = (batch.values / batch.row_totals(batch.values)).double()

        def mean(weights: Tensor) -> Tensor:
            totals = memberships.new_zeros(len(batch), memberships.shape[1])
            return totals.index_add_(0, batch.rows, weights[:, None] * memberships)

        logits = _SHARPNESS * mean(shares)
        for _ in range(_INFERENCE_STEPS):
            mixtures = logits.softmax(dim=1)
            leads = (memberships * mixtures[batch.rows]).sum(dim=1)
            pull = mean(shares * (leads < self.margin))
            pull -= (pull * mixtures).sum(dim=1, keepdim=True)
            logits += _INFERENCE_RATE * mixtures * pull
        return logits.float()

    def word_scores(self) -> Tensor:
        """Return the logits of t for each word alone."""
        return (self.words @ self.weight).T

    @torch.no_grad()
    def topic_word_distribution(self) -> Tensor:
        """Weigh the words' frequencies by their memberships: there is no decoder."""
        return (F.logsigmoid(self.word_scores()) + self.log_frequencies).softmax(dim=1)
