"""What every autoencoder's module has."""

from abc import abstractmethod

from torch import Tensor

from sktopic._models.autoencoders.modules.encoders import Encoder
from sktopic._nn.batch import Batch
from sktopic._nn.layers import dropout_mask
from sktopic._nn.module import Decoder, ForwardPass, Step, TopicModule


class Backbone(TopicModule):
    """An encoder into topic mixtures, and a decoder into words."""

    def __init__(
        self, encoder: Encoder, decoder: Decoder, topic_dropout: float
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = decoder
        self.topic_dropout = topic_dropout

    def draw_topic_mask(self, batch: Batch, n: int, step: Step) -> Tensor | float:
        """Return dropout factors for ``n`` topics."""
        return dropout_mask(
            batch, n, self.topic_dropout * self.training, step.generator
        )

    @abstractmethod
    def forward(self, batch: Batch, step: Step) -> ForwardPass:
        """Compute the loss terms of a batch."""
