"""Word negatives from other topics (Wu et al. 2020)."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from sktopic._nn.batch import Batch
from sktopic._nn.module import ForwardPass, Step

# Keeps log(1 - p) finite in single precision.
_MAX_PROBABILITY = 1 - 1e-6


@dataclass(frozen=True)
class WordNegatives:
    """Make the top words of other topics unlikely in a document's reconstruction."""

    n_negative_words: int
    negative_start: float
    negative_weight: float

    term: ClassVar[str] = "negative_words"

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the loss as a mean over documents, or 0 while topics are forming."""
        if step.progress <= self.negative_start:
            return batch.values.new_zeros(())
        scores = forward.decoder.word_scores().detach()
        n_topics = len(scores)
        top_words = scores.topk(min(self.n_negative_words, batch.n_words)).indices
        own = forward.logits.argmax(dim=1) if forward.topics is None else forward.topics
        # Adding 1 to T - 1 reaches every topic but the document's own.
        shifts = own.new_empty(len(batch), max(n_topics - 2, 1))
        shifts.random_(1, n_topics, generator=step.negative_generator)
        words = top_words[(own[:, None] + shifts) % n_topics].flatten(start_dim=1)
        probabilities = forward.reconstruction.gather(1, words)
        return -torch.log1p(-probabilities.clamp(max=_MAX_PROBABILITY)).sum() / len(
            batch
        )
