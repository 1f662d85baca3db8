"""The skorch net of one rank among several."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skorch.hf import AccelerateMixin
from torch import Tensor

from sktopic._corpus.corpus import Corpus
from sktopic._nn.backbone import Step
from sktopic._nn.batch import Batch
from sktopic._training.batches import ShuffledBatches
from sktopic._training.net import TopicNet

# A small shard repeats its documents, so that batch norm has this many to go by.
_MIN_BATCH = 16


@dataclass(frozen=True, eq=False)
class ShardBatches(ShuffledBatches):
    """One rank's part of each batch. All ranks make equally many."""

    n_batches: int

    def __len__(self) -> int:
        return self.n_batches

    def _order(self) -> NDArray[np.int64]:
        least = len(self) * min(_MIN_BATCH, self.batch_size, len(self.corpus))
        return np.resize(super()._order(), max(len(self.corpus), least))


class DistributedNet(AccelerateMixin, TopicNet):
    """Train on a shard, with gradients that are averaged over all ranks' documents.

    Parameters
    ----------
    module : Backbone
        This rank's copy. It starts from the weights of the first rank's.
    share : float
        This rank's share of all documents.
    n_batches : int
        Updates in an epoch.
    **kwargs
        Passed to ``AccelerateMixin`` and ``TopicNet``.
    """

    def __init__(
        self, module: Any, share: float, n_batches: int, **kwargs: Any
    ) -> None:
        super().__init__(module, **kwargs)
        self.share = share
        self.n_batches = n_batches

    def initialize(self) -> Self:
        """Keep the wrapper for the forward pass, and show callbacks the bare module."""
        with warnings.catch_warnings():
            # accelerate knows only this older name of torch's option.
            warnings.filterwarnings("ignore", "`broadcast_buffers`", FutureWarning)
            super().initialize()
        self._forward = self.module_.__call__
        self._unwrap_accelerator()
        return self

    def _initialize_callbacks(self) -> Any:
        # The mixin would configure skorch's printing, which these nets leave out.
        self.__dict__.pop("callbacks__print_log__sink", None)
        return TopicNet._initialize_callbacks(self)

    def _initialize_criterion(self, reason: str | None = None) -> Any:
        super()._initialize_criterion(reason)
        self._criteria: list[str] = []  # It has no weights, so it cannot be wrapped.
        return self

    def get_iterator(self, dataset: Corpus, training: bool = False) -> ShardBatches:
        """Return this rank's batches, and with them noise of its own."""
        rng = np.random.default_rng([self.seed, 0, self.accelerator.process_index])
        return ShardBatches(dataset, self.batch_size, self.device, rng, self.n_batches)

    def train_step(self, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Update on every batch: no gradients accumulate."""
        return TopicNet.train_step(self, batch, step)

    def infer(self, batch: Batch, step: Step) -> Any:
        """Call the module so that the backward pass averages its gradients."""
        return self._forward(batch, step)

    def weigh_loss(self, loss: Tensor, batch: Batch) -> Tensor:
        """Give each document of any shard the same say in the mean over ranks."""
        return loss * (self.share * self.accelerator.num_processes)

    def end_epoch(self, losses: dict[str, Tensor]) -> None:
        """Average running statistics and losses, so that all ranks agree."""
        for values in (*self.module_.buffers(), *losses.values()):
            values.copy_(self.accelerator.reduce(values * self.share, "sum"))
        super().end_epoch(losses)
