"""The two networks of Shamanta et al. (2015), joined."""

import torch
from torch import Generator, Tensor
from torch.nn import functional as F

from sktopic._models.matching.modules.base import MatchingModule
from sktopic._models.matching.modules.vector_network import VectorNetwork
from sktopic._nn.batch import Batch
from sktopic._nn.layers import xavier
from sktopic._nn.module import Step

_INFERENCE_PASSES = 10
_INFERENCE_RATE = 0.025
# Turns the cosine with a starting centre into a logit.
_SHARPNESS = 10


class TopicVecModule(MatchingModule):
    """The topic network reads the vectors, and picks each document's top topics."""

    def __init__(
        self,
        vectors: VectorNetwork,
        n_topics: int,
        generator: Generator,
        *,
        n_top_topics: int,
        n_contexts: int,
        normalize: bool,
    ) -> None:
        super().__init__(n_contexts)
        self.vectors = vectors
        size = vectors.inputs.shape[1]
        self.document_weight = xavier(size, n_topics, generator)
        self.context_weight = xavier(size, n_topics, generator)
        self.n_words, self.n_topics = len(vectors.paths), n_topics
        self.n_top_topics, self.normalize = n_top_topics, normalize

    def tables(self) -> tuple[Tensor, ...]:
        """Return views of the vectors of words, topics and tags."""
        ends = (self.n_words, self.n_words + self.n_topics)
        return self.vectors.inputs.tensor_split(ends)

    def make_room_for(self, n_tags: int) -> None:
        """Give new tags a vector of zeros."""
        if (missing := n_tags - len(self.tables()[2])) > 0:
            self.vectors.inputs = F.pad(self.vectors.inputs, (0, 0, 0, missing))

    @torch.no_grad()
    def start_from(self, centres: Tensor) -> None:
        """Start each topic at the centre of some documents' vectors."""
        self.tables()[1].copy_(centres)
        directions = F.normalize(centres, dim=1)
        directions = _SHARPNESS * (directions - directions.mean(dim=0)).T
        self.document_weight.copy_(directions)
        self.context_weight.copy_(directions)

    def memberships(self, tokens: Batch, positions: Tensor, step: Step) -> Tensor:
        """Return φ of the mean of the words in each window."""
        window = self.vectors.window
        words, present = tokens.around(positions, window, window)
        weights = (present / present.sum(dim=1, keepdim=True)).to(tokens.values.dtype)
        pooled = F.embedding_bag(
            words, self.vectors.inputs, mode="sum", per_sample_weights=weights
        )
        return (self._scaled(pooled) @ self.context_weight).sigmoid()

    def mixtures_of(self, vectors: Tensor) -> Tensor:
        """Return θ, in the precision of ``vectors``."""
        logits = self._scaled(vectors) @ self.document_weight.to(vectors.dtype)
        return logits.softmax(dim=1)

    def match_loss(self, scores: Tensor) -> Tensor:
        """Return the squared error against the target of 1."""
        return (1 - scores).square() / 2

    @torch.no_grad()
    def labels(self, batch: Batch, vectors: Tensor, *, topics: bool = True) -> Tensor:
        """Return the rows of ``inputs`` for each document's top topics and tags."""
        top = self.mixtures_of(vectors.double()).topk(self.n_top_topics * topics)
        tags = batch.side["tags"]
        tags = tags.where(tags < 0, tags + self.n_words + self.n_topics)
        return torch.cat([top.indices + self.n_words, tags], dim=1)

    def embed(self, batch: Batch, n_threads: int) -> Tensor:
        """Descend from zero, along each document's words. The module is on the CPU."""
        vectors = torch.zeros(
            len(batch), len(self.document_weight), dtype=torch.float32, device="cpu"
        )
        for done in range(_INFERENCE_PASSES):
            self.vectors.learn_compiled(
                batch.side["tokens"],
                vectors,
                self.labels(batch, vectors, topics=done > 0),
                _INFERENCE_RATE * (1 - done / _INFERENCE_PASSES),
                n_threads,
                frozen=True,
            )
        return vectors

    def word_scores(self) -> Tensor:
        """Return the logits of φ for each word alone."""
        return (self._scaled(self.tables()[0]) @ self.context_weight).T

    def topic_word_distribution(self) -> Tensor:
        """Return the words that each topic's vector predicts."""
        return self.vectors.word_probabilities(self.tables()[1])

    def _scaled(self, vectors: Tensor) -> Tensor:
        return F.normalize(vectors, dim=1) if self.normalize else vectors
