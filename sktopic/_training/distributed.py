"""The skorch net of one rank among several."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skorch.hf import AccelerateMixin
from torch import Tensor

from sktopic._data.corpus import Corpus
from sktopic._nn.batch import Batch
from sktopic._training.batches import ShuffledBatches
from sktopic._training.net import TopicNet

# A small shard repeats its documents, so that batch norm sees at least this many.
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
    module : TopicModule
        This rank's copy. It starts from the weights of the first rank's.
    share : float
        This rank's share of all documents.
    n_batches : int
        Updates in an epoch.
    **kwargs
        Passed to ``AccelerateMixin`` and ``TopicNet``.
    """

    transient_attributes = ("run_", "accelerator", "_forward")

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

    def run_seed(self) -> list[int]:
        """Give each rank noise of its own."""
        return [self.seed, 0, self.accelerator.process_index]

    def shuffle(self, corpus: Corpus) -> ShardBatches:
        """Return this rank's part of each batch."""
        rng = self.run_.rng
        return ShardBatches(corpus, self.batch_size, self.device, rng, self.n_batches)

    # accelerate would shard the batches again, and accumulate gradients.
    get_iterator = TopicNet.get_iterator
    train_step = TopicNet.train_step
    evaluation_step = TopicNet.evaluation_step

    def infer(self, x: Batch, **fit_params: Any) -> Any:
        """Call the module so that the backward pass averages its gradients."""
        return self._forward(x, **fit_params)

    def weigh_loss(self, loss: Tensor, n_documents: int) -> Tensor:
        """Weigh the rank by its shard's size, so that all documents weigh the same."""
        return loss * (self.share * self.accelerator.num_processes)

    def end_epoch(self, losses: dict[str, Tensor]) -> None:
        """Average running statistics and losses, so that all ranks agree."""
        for values in (*self.module_.buffers(), *losses.values()):
            values.copy_(self.accelerator.reduce(values * self.share, "sum"))
        super().end_epoch(losses)
