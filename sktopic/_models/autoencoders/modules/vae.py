"""A variational autoencoder of bags of words."""

from functools import partial

from torch import Tensor

from sktopic._models.autoencoders.modules.backbone import Backbone
from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._models.autoencoders.modules.priors import NormalPrior
from sktopic._nn.batch import Batch
from sktopic._nn.module import Decoder, ForwardPass, Step
from sktopic._nn.reconstruction import Logits, as_probabilities, reconstruct

# Without batch norm, one huge count could make the variance overflow.
_MAX_LOG_VARIANCE = 20


class VAE(Backbone):
    """Encode a document, sample its topic mixture, and decode that into words."""

    def __init__(
        self,
        encoder: Encoder,
        decoder: Decoder,
        prior: NormalPrior,
        topic_dropout: float,
        kl_weight: float,
    ) -> None:
        super().__init__(encoder, decoder, topic_dropout)
        self.prior = prior
        self.kl_weight = kl_weight

    def forward(self, batch: Batch, step: Step) -> ForwardPass:
        """Compute the evidence lower bound's terms from one sample per document."""
        hidden_mask = self.encoder.draw_mask(batch, step.generator)
        mean, log_variance = _split(self.encoder(batch, hidden_mask))
        noise = mean.new_empty(mean.shape).normal_(generator=step.generator)
        mask = self.draw_topic_mask(batch, mean.shape[1], step)

        def sample(mean: Tensor, log_variance: Tensor) -> Tensor:
            return mean.addcmul((log_variance / 2).exp(), noise)

        def encode(other: Batch) -> Tensor:
            return sample(*_split(self.encoder(other, hidden_mask, track=False)))

        latent = sample(mean, log_variance)
        logits = self.topic_logits(latent, mask)
        mixtures = logits.softmax(dim=1)
        decode = partial(self.decode, batch=batch, mask=mask, step=step)
        words = decode(mixtures, track=True)
        reconstruction, loss = reconstruct(words, batch, self.decoder.smoothing)
        return ForwardPass(
            losses={
                "reconstruction": loss,
                **self.further_losses(batch, mean, log_variance, mixtures),
            },
            latent=latent,
            logits=logits,
            topics=None,
            reconstruction=reconstruction,
            encode=encode,
            decode=lambda other: as_probabilities(decode(other, track=False)),
            decoder=self.decoder,
        )

    def mixtures(self, batch: Batch) -> Tensor:
        """Return the topic mixture at each document's posterior mean."""
        mean, _ = _split(self.encoder(batch))
        return self.topic_logits(mean, 1.0).softmax(dim=1)

    def topic_logits(self, latent: Tensor, mask: Tensor | float) -> Tensor:
        """Return the logits of the mixtures. ``mask`` is the dropout on topics."""
        return latent

    def decode(
        self,
        mixtures: Tensor,
        *,
        batch: Batch,
        mask: Tensor | float,
        step: Step,
        track: bool,
    ) -> Tensor | Logits:
        """Return the decoder's output."""
        return self.decoder(
            mixtures * mask if self.topic_dropout else mixtures, track=track
        )

    def further_losses(
        self, batch: Batch, mean: Tensor, log_variance: Tensor, mixtures: Tensor
    ) -> dict[str, Tensor]:
        """Return the terms besides the reconstruction."""
        return {"kl": self.kl_weight * self.prior(mean, log_variance)}


def _split(posterior: Tensor) -> tuple[Tensor, Tensor]:
    mean, log_variance = posterior.chunk(2, dim=1)
    return mean, log_variance.clamp(max=_MAX_LOG_VARIANCE)
