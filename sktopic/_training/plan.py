"""What a fit decides before it trains: how long, in what batches, from what start."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import torch

from sktopic._data.corpus import Corpus
from sktopic._data.weighting import Weighting


class Seeds(NamedTuple):
    """One seed for each stage of a fit, so that no stage shifts another's draws."""

    weights: int
    start: int
    net: int


class Job(NamedTuple):
    """What a plan depends on, besides the parameters and the corpus."""

    #: Of all processes together. The corpus may be a sample of them.
    n_documents: int
    seeds: Seeds
    #: Whether the documents are the first chunk of a stream.
    stream: bool


@dataclass(frozen=True, eq=False)
class Plan:
    """The settings in force, with every "auto" resolved."""

    n_documents: int
    seeds: Seeds
    stream: bool
    weighting: Weighting
    init: str
    word_ranking: str
    batch_size: int
    #: The epochs of ``fit``. In a stream, only a start that trains takes that many.
    n_epochs: int
    learning_rate: float
    #: What "auto" means for the rate, which can be set to it between chunks.
    auto_rate: float | None = None
    #: A model's own sizes that can be "auto", by parameter.
    sizes: Mapping[str, int] = field(default_factory=dict)

    @property
    def n_batches(self) -> int:
        """The updates in an epoch."""
        return math.ceil(self.n_documents / self.batch_size)

    def generator(self) -> torch.Generator:
        """Return a new generator of the module's first weights."""
        return torch.Generator().manual_seed(self.seeds.weights)

    def with_at_least(self, n_updates: int) -> Self:
        """Return the plan with enough epochs for this many updates."""
        n_epochs = max(self.n_epochs, math.ceil(n_updates / self.n_batches))
        return replace(self, n_epochs=n_epochs)

    def following(self, batch_size: Any, learning_rate: Any) -> Self:
        """Return the plan with these values of the two parameters."""
        return replace(
            self,
            batch_size=int(resolve(batch_size, auto_batch_size(self.n_documents))),
            learning_rate=float(resolve(learning_rate, self.auto_rate)),
        )

    def attributes(self) -> dict[str, Any]:
        """Return the estimator's fitted attributes that show the plan."""
        rate = {"learning_rate_": self.learning_rate} if self.auto_rate else {}
        return {
            "weighting_": self.weighting.name,
            "init_": self.init,
            "word_ranking_": self.word_ranking,
            "batch_size_": self.batch_size,
            "max_iter_": 1 if self.stream else self.n_epochs,
            **rate,
            **{f"{name}_": size for name, size in self.sizes.items()},
        }


def resolve(value: Any, auto: Any) -> Any:
    """Return a parameter's value, or ``auto`` if that is "auto"."""
    return auto if value == "auto" else value


def resolve_init(init: str, auto: str, n_topics: int, corpus: Corpus) -> str:
    """Return the start. "auto" is ``auto``, or "random" if the corpus is too small."""
    if min(len(corpus), corpus.n_words) >= n_topics:
        return resolve(init, auto)
    if init in ("nmf", "kmeans"):
        raise ValueError(
            f"init={init!r} needs at least n_components={n_topics} documents and "
            f"words, but X has {len(corpus)} non-empty documents and {corpus.n_words} "
            "words. Lower n_components, or pass init='auto'."
        )
    return resolve(init, "random")


def hold_out(corpus: Corpus, share: float, seed: int) -> tuple[Corpus, Corpus | None]:
    """Return the documents to train on, and a random ``share`` to validate on."""
    if not share:
        return corpus, None
    n_held = math.ceil(share * len(corpus))
    if n_held == len(corpus):
        raise ValueError(
            f"validation_fraction={share} of {len(corpus)} documents leaves none to "
            "train on. Pass early_stopping=False."
        )
    held = np.random.default_rng(seed).permutation(len(corpus)) < n_held
    return corpus[~held], corpus[held]


def auto_batch_size(n_documents: int) -> int:
    """Return a batch size that gives small corpora several updates an epoch."""
    if n_documents < 2_000:
        return 64
    return 256 if n_documents < 200_000 else 1024


def auto_epochs(n_batches: int, init: str) -> int:
    """Return the epochs that make about 500 updates, or 1,500 from a random start.

    Small corpora overfit sooner, and stop after 30 epochs if they had 150 updates.
    """
    epochs = max(min(500 / n_batches, 30), 150 / n_batches)
    return max(math.ceil(epochs * (3 if init == "random" else 1)), 2)
