"""The network of GSM (Miao, Grefenstette and Blunsom 2017)."""

from typing import Any

import torch
from torch import Generator, Tensor
from torch.nn import functional as F

from sktopic._models.autoencoders.modules.decoders import VectorDecoder
from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._models.autoencoders.modules.vae import VAE
from sktopic._nn.batch import Batch
from sktopic._nn.layers import Linear
from sktopic._nn.module import Decoder
from sktopic._nn.reconstruction import Logits


class MLPDecoder(Decoder):
    """Word probabilities from one hidden layer."""

    def __init__(
        self, n_topics: int, n_words: int, size: int, generator: Generator
    ) -> None:
        super().__init__()
        self.hidden = Linear(n_topics, size, generator)
        self.output = Linear(size, n_words, generator)

    def word_scores(self) -> Tensor:
        """Return the logits of each topic alone."""
        return self.output(F.relu(self.hidden.weight + self.hidden.bias))

    @torch.no_grad()
    def start_from(self, log_lift: Tensor, log_frequencies: Tensor) -> None:
        """Solve for the output weights that decode each topic alone as given."""
        hidden = F.relu(self.hidden.weight + self.hidden.bias)
        self.output.weight.mul_(0.1).add_(torch.linalg.pinv(hidden) @ log_lift.float())
        self.output.bias.copy_(log_frequencies - log_frequencies.mean())

    def logits(self, mixtures: Tensor) -> Tensor:
        """Return the words' logits."""
        return self.output(F.relu(self.hidden(mixtures)))

    def forward(self, mixtures: Tensor, *, track: bool = True) -> Logits:
        """Return the words' logits."""
        hidden = F.relu(self.hidden(mixtures))
        return Logits(hidden @ self.output.weight, self.output.bias)


class GSMModule(VAE):
    """A VAE with an affine map between the sample and the topic logits."""

    def __init__(
        self,
        encoder: Encoder,
        projection: Linear,
        diversity_weight: float,
        **parts: Any,
    ) -> None:
        super().__init__(encoder, **parts)
        self.projection = projection
        self.diversity_weight = diversity_weight

    def topic_logits(self, latent: Tensor, mask: Tensor | float) -> Tensor:
        """Return the logits of the mixtures."""
        return self.projection(latent)

    def further_losses(
        self, batch: Batch, mean: Tensor, log_variance: Tensor, mixtures: Tensor
    ) -> dict[str, Tensor]:
        """Add a reward for wide and even angles between topic vectors."""
        losses = super().further_losses(batch, mean, log_variance, mixtures)
        n_topics = mixtures.shape[1]
        if isinstance(self.decoder, VectorDecoder) and n_topics > 1:
            unit = F.normalize(self.decoder.topics, dim=1)
            pairs = torch.triu_indices(n_topics, n_topics, 1, device=unit.device)
            # The gradient of acos is infinite at 1.
            angles = (unit @ unit.T)[tuple(pairs)].abs().clamp(max=1 - 1e-6).acos()
            spread = angles.var(correction=0) - angles.mean()
            losses["diversity"] = self.diversity_weight * spread
        return losses
