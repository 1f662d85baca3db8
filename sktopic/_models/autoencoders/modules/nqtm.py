"""The network of NQTM (Wu, Li, Zhu and Miao 2020)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sktopic._models.autoencoders.modules.backbone import Backbone
from sktopic._nn.batch import Batch
from sktopic._nn.module import ForwardPass, Step
from sktopic._nn.reconstruction import Logits, as_probabilities, reconstruct


class NQTMModule(Backbone):
    """A deterministic autoencoder that decodes the code nearest to a mixture."""

    def __init__(self, *parts: Any, n_topics: int, commitment_weight: float) -> None:
        super().__init__(*parts)
        self.codebook = nn.Parameter(torch.eye(n_topics))
        self.commitment_weight = commitment_weight

    def forward(self, batch: Batch, step: Step) -> ForwardPass:
        """Compute the reconstruction and quantisation losses."""
        hidden_mask = self.encoder.draw_mask(batch, step.generator)
        logits = self.encoder(batch, hidden_mask)
        mask = self.draw_topic_mask(batch, logits.shape[1], step)

        def decode(mixtures: Tensor, *, track: bool) -> Tensor | Logits:
            # The value is the code's, and the gradient goes straight to the mixture.
            quantised = mixtures + (self.nearest_codes(mixtures) - mixtures).detach()
            return self.decoder(quantised * mask, track=track)

        mixtures = logits.softmax(dim=1)
        codes = self.nearest_codes(mixtures)
        words = decode(mixtures, track=True)
        reconstruction, loss = reconstruct(words, batch, self.decoder.smoothing)
        quantisation = F.mse_loss(codes, mixtures.detach())
        commitment = F.mse_loss(mixtures, codes.detach())
        return ForwardPass(
            losses={
                "reconstruction": loss,
                "quantisation": quantisation + self.commitment_weight * commitment,
            },
            latent=logits,
            logits=logits,
            topics=codes.argmax(dim=1),
            reconstruction=reconstruction,
            encode=lambda other: self.encoder(other, hidden_mask, track=False),
            decode=lambda other: as_probabilities(decode(other, track=False)),
            decoder=self.decoder,
        )

    def nearest_codes(self, mixtures: Tensor) -> Tensor:
        """Return the row of the codebook that is nearest to each mixture."""
        codebook = self.codebook.detach()
        distances = codebook.square().sum(dim=1) - 2 * mixtures.detach() @ codebook.T
        return F.embedding(distances.argmin(dim=1), self.codebook)

    def mixtures(self, batch: Batch) -> Tensor:
        """Return the mixtures before quantisation."""
        return self.encoder(batch).softmax(dim=1)

    def pure_mixtures(self) -> Tensor:
        """Return the codes: the decoder never sees anything else."""
        return self.codebook
