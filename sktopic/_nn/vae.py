"""A variational autoencoder of bags of words."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Generator, Tensor, nn

from sktopic._nn.batch import Batch
from sktopic._nn.decoders import Decoder
from sktopic._nn.layers import dropout_mask

_SMOOTHING = 1e-10


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """What a backbone computed for one batch; strategies build on it."""

    #: The backbone's loss terms, each a mean over documents.
    losses: dict[str, Tensor]
    #: The sampled topic logits, whose softmax was decoded.
    logits: Tensor
    #: The decoded word probabilities.
    reconstruction: Tensor
    #: Decodes other mixtures alike. It draws no random number and changes no state.
    decode: Callable[[Tensor], Tensor]


class VAE(nn.Module):
    """Encode a document, sample its topic mixture, and decode that into words."""

    def __init__(
        self,
        encoder: nn.Module,
        decoder: Decoder,
        prior: nn.Module,
        topic_dropout: float,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = decoder
        self.prior = prior
        self.topic_dropout = topic_dropout

    def forward(self, batch: Batch, generator: Generator) -> ForwardPass:
        """Compute the evidence lower bound's terms from one sample per document."""
        mean, log_variance = self.encoder(batch, generator)
        noise = mean.new_empty(mean.shape).normal_(generator=generator)
        logits = mean + (log_variance / 2).exp() * noise
        mask = dropout_mask(logits, self.topic_dropout, generator)
        reconstruction = self.decoder(logits.softmax(dim=1) * mask)
        log_likelihood = batch.values @ (batch.pick(reconstruction) + _SMOOTHING).log()
        return ForwardPass(
            losses={
                "reconstruction": -log_likelihood / len(batch),
                "kl": self.prior(mean, log_variance),
            },
            logits=logits,
            reconstruction=reconstruction,
            decode=lambda mixtures: self.decoder(mixtures * mask, track=False),
        )

    def mixtures(self, batch: Batch) -> Tensor:
        """Return the topic mixture at each document's posterior mean."""
        mean, _ = self.encoder(batch)
        return mean.softmax(dim=1)
