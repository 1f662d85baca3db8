"""What lives for one call of ``fit``: its random generators, and how far it has got."""

from contextlib import ExitStack
from typing import Any

import numpy as np
import torch

from sktopic._data.corpus import Corpus
from sktopic._nn.module import Step


class Run:
    """The state of ``n_epochs`` of training, which the net's callbacks share."""

    def __init__(
        self, seed: list[int], device: str, n_epochs: int, held_out: Corpus | None
    ) -> None:
        self.n_epochs, self.held_out = n_epochs, held_out
        #: Shuffles the documents.
        self.rng = np.random.default_rng(seed)
        first = int(self.rng.integers(2**63))
        self.generators = [
            torch.Generator(device).manual_seed(first ^ i) for i in (0, 1)
        ]
        self.epochs_done = 0
        #: What the current batch is given.
        self.step = Step(self.generators[0], self.generators[1], 0, 0.0)
        #: How far the run is at the middle of the current update, from 0 to 1.
        self.midpoint = 0.0
        #: A callback sets this to end the run, once all callbacks have seen the epoch.
        self.stopped = False
        #: The weights and moments of the epoch with the lowest held-out loss.
        self.best: dict[str, Any] | None = None
        self.bar: Any = None
        #: What must be closed however the run ends.
        self.resources = ExitStack()

    def get_state(self) -> dict[str, Any]:
        """Return what a checkpoint needs of the run."""
        return {
            "epochs_done": self.epochs_done,
            "stopped": self.stopped,
            "best": self.best,
            "order": self.rng.bit_generator.state,
            "generators": [generator.get_state() for generator in self.generators],
        }

    def set_state(self, state: dict[str, Any]) -> None:
        """Take over what ``get_state`` gave."""
        self.epochs_done, self.stopped = state["epochs_done"], state["stopped"]
        self.best, self.rng.bit_generator.state = state["best"], state["order"]
        for generator, draws in zip(self.generators, state["generators"], strict=True):
            generator.set_state(draws)
