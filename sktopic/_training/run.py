"""What lives for one call of ``fit``: random generators, validation and checkpoints."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from skorch.history import History

from sktopic._corpus.corpus import Corpus
from sktopic._nn.backbone import Step
from sktopic._training.batches import ShuffledBatches, in_order
from sktopic._training.checkpoint import Checkpoint


@dataclass(frozen=True, eq=False)
class Validation:
    """Held-out documents, and for how many epochs their loss may fail to fall."""

    corpus: Corpus
    patience: int

    @torch.no_grad()
    def loss(self, net: Any) -> float:
        """Return the module's loss per document, with the same noise in every epoch."""
        generator = torch.Generator(net.device).manual_seed(net.seed)
        step, module = Step(generator, generator, 0, 1.0), net.module_.eval()
        total = sum(
            len(batch) * sum(module(batch, step).losses.values())
            for batch in in_order(self.corpus, net.device)
        )
        return float(total) / len(self.corpus)


class Run:
    """Some epochs of a net. It takes up where a checkpoint left off."""

    def __init__(
        self,
        net: Any,
        batches: ShuffledBatches,
        validation: Validation | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self.net, self.batches = net, batches
        self.validation, self.checkpoint = validation, checkpoint
        seed = int(batches.rng.integers(2**63))
        self.generators = [
            torch.Generator(net.device).manual_seed(seed ^ i) for i in (0, 1)
        ]
        self.best: dict[str, Any] | None = None
        if checkpoint and checkpoint.state:
            self._resume(checkpoint.state)

    @property
    def has_stalled(self) -> bool:
        """Whether the held-out loss has stopped falling."""
        if not (self.validation and self.best):
            return False
        return self._epochs_since_best() >= self.validation.patience

    def validate(self) -> None:
        """Record the held-out loss, and keep the weights if it is the lowest."""
        if self.validation:
            self.net.history.record("valid_loss", self.validation.loss(self.net))
            if self._epochs_since_best() == 0:
                self.best = self.net.get_state()

    def save(self) -> None:
        """Write the checkpoint."""
        if self.checkpoint:
            state = {
                "net": self.net.get_state(),
                "history": list(self.net.history),
                "best": self.best,
                "order": self.batches.rng.bit_generator.state,
                "generators": [generator.get_state() for generator in self.generators],
            }
            self.checkpoint.write(state)

    def finish(self) -> None:
        """Go back to the best weights."""
        if self.best:
            self.net.set_state(self.best)

    def _resume(self, state: dict[str, Any]) -> None:
        self.net.set_state(state["net"])
        self.net.history, self.best = History(state["history"]), state["best"]
        self.batches.rng.bit_generator.state = state["order"]
        for generator, draws in zip(self.generators, state["generators"], strict=True):
            generator.set_state(draws)

    def _epochs_since_best(self) -> int:
        losses = self.net.history[:, "valid_loss"]
        return len(losses) - 1 - int(np.argmin(losses))
