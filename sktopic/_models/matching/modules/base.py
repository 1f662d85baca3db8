"""The topic network of Cao et al. (2015): how well a context matches a document."""

from abc import abstractmethod
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Generator, Tensor

from sktopic._nn.batch import Batch
from sktopic._nn.match import Match, match_scores
from sktopic._nn.module import Step, TopicModule


class MatchingModule(TopicModule):
    """Score a context and a document by the product of their topics.

    The batch's side inputs are its "tokens" and its documents' "vectors".
    """

    #: The vectors of the documents in training; None before and after.
    documents: Any

    def __init__(self, n_contexts: int) -> None:
        super().__init__()
        self.n_contexts = n_contexts
        self.register_buffer("documents", None, persistent=False)

    @abstractmethod
    def memberships(self, tokens: Batch, positions: Tensor, step: Step) -> Tensor:
        """Return φ of the context at each position."""

    @abstractmethod
    def mixtures_of(self, vectors: Tensor) -> Tensor:
        """Return θ of documents with these vectors."""

    @abstractmethod
    def match_loss(self, scores: Tensor) -> Tensor:
        """Return the loss of each context with its own document."""

    @abstractmethod
    def embed(self, batch: Batch, n_threads: int) -> Tensor:
        """Fit vectors to new documents, each on its own, and change nothing."""

    def release_documents(self) -> NDArray[np.float32]:
        """Return the documents' vectors, so that the module no longer holds them."""
        vectors, self.documents = self.documents, None
        return vectors.cpu().numpy()

    def mixtures(self, batch: Batch) -> Tensor:
        """Return the mixtures of the batch's vectors."""
        return self.mixtures_of(batch.side["vectors"])

    def forward(self, batch: Batch, step: Step) -> Match:
        """Score equally many contexts of each document, so that all weigh alike."""
        tokens = batch.side["tokens"]
        positions = _draw_positions(tokens, self.n_contexts, step.generator)
        memberships = self.memberships(tokens, positions.flatten(), step)
        memberships = memberships.unflatten(0, positions.shape)
        mixtures = self.mixtures(batch)
        loss = self.match_loss(match_scores(memberships, mixtures)).mean()
        return Match({"match": loss}, tokens.columns[positions], memberships, mixtures)


def _draw_positions(tokens: Batch, n: int, generator: Generator) -> Tensor:
    draws = tokens.offsets.new_empty(len(tokens), n).random_(generator=generator)
    end = tokens.offsets.new_full((1,), len(tokens.columns))
    lengths = torch.diff(tokens.offsets, append=end)
    return tokens.offsets[:, None] + draws % lengths[:, None]
