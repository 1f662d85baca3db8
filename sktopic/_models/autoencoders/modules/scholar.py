"""The network of SCHOLAR (Card, Tan and Smith 2018)."""

from typing import Any

import torch
from torch import Generator, Tensor, nn

from sktopic._models.autoencoders.modules.decoders import WeightDecoder
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._nn.batch import Batch
from sktopic._nn.kernels.sparse_product import sparse_product
from sktopic._nn.layers import zeros
from sktopic._nn.module import Step
from sktopic._nn.reconstruction import Logits, as_probabilities

BATCH_NORM_EPS = 1e-3


class MetadataLayer(nn.Module):
    """The sum of a document's word vectors, beside its side inputs."""

    def __init__(self, word_vectors: nn.Parameter, widths: dict[str, int]) -> None:
        super().__init__()
        self.weight = word_vectors
        self.widths = widths
        self.n_out = word_vectors.shape[1] + sum(widths.values())

    def forward(self, batch: Batch) -> Tensor:
        """Map a batch. Labels are all zero outside training."""
        parts = [sparse_product(batch, self.weight)]
        for name, width in self.widths.items():
            hide = name == "labels" and not self.training
            parts.append(
                parts[0].new_zeros(len(batch), width) if hide else batch.side[name]
            )
        return torch.cat(parts, dim=1)


class DeviationDecoder(WeightDecoder):
    """Topics, covariates and their interactions deviate from a fixed background."""

    background: Tensor

    def __init__(
        self,
        n_topics: int,
        n_words: int,
        n_covariates: int,
        generator: Generator,
        *,
        interactions: bool,
    ) -> None:
        super().__init__(n_topics, n_words, generator)
        self.register_buffer("background", torch.zeros(n_words))
        self.shift = zeros(n_words)
        # From a random start, noise would outlast training among the rare words.
        self.covariate_weight = zeros(n_covariates, n_words) if n_covariates else None
        self.interaction_weight = (
            zeros(n_covariates * n_topics, n_words) if interactions else None
        )

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Start from given topics, with or without a background below them."""
        missing = log_frequencies - self.background
        self.weight.mul_(0.1).add_(log_lift + missing - missing.mean())
        self.shift.copy_(log_frequencies - log_frequencies.mean())

    def forward(
        self,
        mixtures: Tensor,
        covariates: Tensor | None = None,
        norm_share: float = 0.0,
    ) -> Tensor | Logits:
        """Return word probabilities, ``norm_share`` of them by way of batch norm."""
        logits = mixtures @ self.weight
        if covariates is not None and self.covariate_weight is not None:
            logits = logits.addmm(covariates, self.covariate_weight)
            if self.interaction_weight is not None:
                products = covariates[:, :, None] * mixtures[:, None, :]
                logits = logits.addmm(products.flatten(1), self.interaction_weight)
        plain = Logits(logits, self.background)
        if norm_share == 0 or len(mixtures) == 1:
            return plain
        # Batch norm would cancel the background.
        normed = as_probabilities(Logits(logits, self.shift, BATCH_NORM_EPS))
        return as_probabilities(plain).lerp(normed, norm_share)


class ReweightedPenalty(nn.Module):
    """A squared penalty, reweighted after each epoch to drive small weights to zero."""

    factors: Tensor

    def __init__(self, weight: Tensor, strength: float) -> None:
        super().__init__()
        self.register_buffer("factors", torch.ones_like(weight))
        self.strength = strength

    def forward(self, weight: Tensor) -> Tensor:
        """Return the penalty."""
        return self.strength * (self.factors * weight.square()).sum()

    @torch.no_grad()
    def refresh(self, weight: Tensor) -> None:
        """Weigh each entry by its inverse square."""
        self.factors.copy_(1 / weight.square().clamp(min=1e-7))


class SCHOLARModule(VAE):
    """A VAE whose prior and decoder may depend on covariates. It may classify."""

    decoder: DeviationDecoder

    def __init__(
        self,
        *parts: Any,
        annealing: float,
        prior_weight: nn.Parameter | None,
        prior_penalty: float,
        sparsities: dict[str, float],
    ) -> None:
        super().__init__(*parts)
        self.annealing = annealing
        self.prior_weight = prior_weight
        self.prior_penalty = prior_penalty
        self.penalties: Any = nn.ModuleDict(
            {
                name: ReweightedPenalty(weight, sparsities[name])
                for name, weight in self.decoder.named_parameters()
                if sparsities.get(name)
            }
        )
        self.head = None

    def topic_logits(self, latent: Tensor, mask: Tensor | float) -> Tensor:
        """Apply the dropout on topics here, before the softmax."""
        return latent * mask

    def decode(
        self, mixtures: Tensor, *, batch: Batch, step: Step, **_: Any
    ) -> Tensor | Logits:
        """Decode with the documents' covariates, and with ever less batch norm."""
        share = max(1 - step.progress / self.annealing, 0) if self.annealing else 0
        return self.decoder(mixtures, batch.side.get("topic_covariates"), share)

    def further_losses(
        self, batch: Batch, mean: Tensor, log_variance: Tensor, mixtures: Tensor
    ) -> dict[str, Tensor]:
        """Return the KL term, the penalties and the labels' loss."""
        losses = {}
        if self.prior_weight is not None:
            # The KL term depends only on the difference between the means.
            mean = mean - batch.side["prior_covariates"] @ self.prior_weight
            losses["prior_penalty"] = (
                self.prior_penalty * self.prior_weight.square().sum()
            )
        if self.penalties:
            losses["sparsity"] = torch.stack(
                [p(getattr(self.decoder, name)) for name, p in self.penalties.items()]
            ).sum()
        if self.head is not None:
            losses["labels"] = self.head.weight * self.head.cross_entropy(
                batch, mixtures
            )
        return super().further_losses(batch, mean, log_variance, mixtures) | losses

    def end_epoch(self) -> None:
        """Reweight the sparsity penalties."""
        for name, penalty in self.penalties.items():
            penalty.refresh(getattr(self.decoder, name))
