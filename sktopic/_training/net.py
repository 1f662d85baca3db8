"""The skorch net that trains a topic model with one optimiser."""

import copy
import math
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from skorch import NeuralNet
from skorch.callbacks import EarlyStopping, EpochTimer
from torch import Tensor
from tqdm import tqdm

from sktopic._corpus.corpus import Corpus
from sktopic._nn.backbone import Step
from sktopic._nn.batch import Batch
from sktopic._training.batches import ShuffledBatches, in_order
from sktopic._training.objective import Strategy
from sktopic._training.schedule import one_cycle


class _StoppedEarly(Exception):
    """A callback ended training on purpose."""


class TopicNet(NeuralNet):
    """Train a module on CSR batches, repeatably.

    Parameters
    ----------
    module : torch.nn.Module
        Called as ``module(batch, step)``.
    seed : int, default=0
        With the number of epochs done, it decides every random draw of a run.
    one_cycle : bool, default=False
        Whether the rate rises to ``lr`` and falls to zero within ``max_epochs``.
    streaming : bool, default=False
        Whether training has no planned end, so that all schedules count as finished.
    **kwargs
        Passed to ``skorch.NeuralNet``.
    """

    lr: float
    # As a prefix this covers ``module`` and ``module_``, so pickle stores them once.
    cuda_dependent_attributes_: ClassVar[list[str]] = ["module"]

    def __init__(
        self,
        module: torch.nn.Module,
        seed: int = 0,
        one_cycle: bool = False,
        streaming: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(module, **kwargs)
        self.seed = seed
        self.one_cycle = one_cycle
        self.streaming = streaming

    def get_default_callbacks(self) -> list[tuple[str, Any]]:
        """Leave out skorch's scoring and printing, which read a history of batches."""
        return [("epoch_timer", EpochTimer())]

    def get_dataset(self, X: Corpus, y: None = None) -> Corpus:
        """Keep the corpus whole: skorch would densify it row by row."""
        return X

    def get_iterator(self, dataset: Corpus, training: bool = False) -> ShuffledBatches:
        """Return the batches of a run."""
        rng = np.random.default_rng([self.seed, len(self.history)])
        return ShuffledBatches(dataset, self.batch_size, self.device, rng)

    def partial_fit(
        self, X: Corpus, y: None = None, epochs: int | None = None, **_: Any
    ) -> Self:
        """Train on, and let Ctrl-C through: skorch would swallow it."""
        if not self.initialized_:
            self.initialize()
        epochs = epochs or self.max_epochs
        self.notify("on_train_begin", X=X, y=y)
        bar = tqdm(total=epochs, unit="epoch", disable=not self.verbose)
        with bar, suppress(_StoppedEarly):
            self.fit_loop(X, epochs=epochs, bar=bar)
        self.notify("on_train_end", X=X, y=y)
        self.module_.eval()
        return self

    def train_once_more(self, X: Corpus, lr: float, strategy: Strategy | None) -> None:
        """Make one pass at a constant rate, or change nothing if that fails."""
        parts = (self.module_, *self.get_optimizers())
        states = [copy.deepcopy(part.state_dict()) for part in parts]
        n_epochs = len(self.history)
        self.criterion_.strategy, self.streaming = strategy, True
        # Otherwise the rate is left alone, since a callback may be scheduling it.
        if self.one_cycle or lr != self.lr:
            self.one_cycle, self.lr = False, lr
            self._set_rate(lr)
        try:
            self.partial_fit(X, epochs=1)
        except BaseException:
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)
            del self.history[n_epochs:]
            self.module_.eval().zero_grad()
            raise

    def infer_rows(self, X: Corpus, method: str = "mixtures") -> NDArray[np.float64]:
        """Return what a method of the module gives for each document."""
        # In single precision, rounding would depend on the other rows of a batch.
        infer = getattr(copy.deepcopy(self.module_).double().eval(), method)
        batches = in_order(X, self.device, torch.float64)
        with torch.no_grad():
            return np.vstack([infer(batch).cpu().numpy() for batch in batches])

    def fit_loop(self, X: Corpus, *, epochs: int, bar: tqdm) -> None:
        """Run the epochs. Nothing is held out."""
        batches = self.get_iterator(X, training=True)
        seed = int(batches.rng.integers(2**63))
        generators = [
            torch.Generator(self.device).manual_seed(seed ^ i) for i in (0, 1)
        ]
        datasets = {"dataset_train": X, "dataset_valid": None}
        for _ in range(epochs):
            self.notify("on_epoch_begin", **datasets)
            self.run_single_epoch(batches, *generators)
            bar.set_postfix(loss=f"{self.history[-1, 'train_loss']:.2f}", refresh=False)
            bar.update()
            self.notify("on_epoch_end", **datasets)

    def run_single_epoch(
        self,
        batches: ShuffledBatches,
        generator: torch.Generator,
        negative_generator: torch.Generator,
    ) -> None:
        """Train for an epoch, and record the mean of each loss term."""
        self.module_.train()
        sums: dict[str, Any] = defaultdict(float)
        sizes: Counter[str] = Counter()
        n_steps = self.max_epochs * len(batches)
        done = self.history[-2, "batches_done"] if len(self.history) > 1 else 0
        for number, batch in enumerate(batches, start=done):
            if self.one_cycle:
                self._set_rate(self.lr * one_cycle((number + 0.5) / n_steps))
            progress = 1.0 if self.streaming else (number + 1) / n_steps
            step = Step(generator, negative_generator, number, progress)
            for name, value in self.train_step(batch, step).items():
                sums[name] = torch.add(sums[name], value.detach(), alpha=len(batch))
                sizes[name] += len(batch)
        self.module_.end_epoch()
        for name, total in sums.items():
            self.history.record(f"train_{name}", float(total) / sizes[name])
        self.history.record("train_batch_count", len(batches))
        self.history.record("batches_done", done + len(batches))
        self._check_finite()

    @torch.enable_grad()
    def train_step(self, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Learn from a batch between the callbacks, and return the loss terms."""
        # Reading a loss waits for the device, so only the user's callbacks cause it.
        if self.callbacks:
            self.notify("on_batch_begin", batch=batch, training=True)
        terms = self.update(batch, step)
        if self.callbacks:
            self.history.record_batch("train_loss", terms["loss"].item())
            self.history.record_batch("train_batch_size", len(batch))
            self.notify("on_batch_end", batch=batch, training=True, loss=terms["loss"])
        return terms

    def update(self, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Make one update, and return the loss terms."""
        terms = self.criterion_(self.module_(batch, step), batch, step)
        self.descend(self.optimizer_, terms["loss"], batch)
        return terms

    def descend(self, optimizer: Any, loss: Tensor, batch: Batch) -> None:
        """Step the optimiser's weights, and no others, against the loss's gradient."""
        groups = optimizer.param_groups
        weights = [w for group in groups for w in group["params"] if w.requires_grad]
        # The few documents of a stream's small chunk get no more say than others.
        if 2 * len(batch) < self.batch_size:
            loss = loss * (len(batch) / self.batch_size)
        loss.backward(inputs=weights)
        if self.callbacks:
            named = self.get_all_learnable_params()
            self.notify(
                "on_grad_computed",
                named_parameters=[pair for pair in named if pair[1].grad is not None],
                batch=batch,
                training=True,
            )
        optimizer.step()
        for weight in weights:
            weight.grad = None

    def get_optimizers(self) -> list[Any]:
        """Return all optimisers."""
        return [self.optimizer_]

    def _set_rate(self, rate: float) -> None:
        """Set the optimiser's learning rate."""
        for group in self.optimizer_.param_groups:
            group["lr"] = rate

    def notify(self, method_name: str, **kwargs: Any) -> None:
        """Call the callbacks, telling early stopping from Ctrl-C, which it imitates."""
        try:
            super().notify(method_name, **kwargs)
        except KeyboardInterrupt:
            stoppers = (c for _, c in self.callbacks_ if isinstance(c, EarlyStopping))
            if any(stopper.misses_ == stopper.patience for stopper in stoppers):
                raise _StoppedEarly from None
            raise

    def _check_finite(self) -> None:
        loss = self.history[-1, "train_loss"]
        tensors = self.module_.state_dict().values()
        if not (math.isfinite(loss) and all(t.isfinite().all() for t in tensors)):
            raise ValueError(
                f"Training diverged in epoch {len(self.history)}: the loss or the "
                f"weights are no longer finite. {self._remedy()}"
            )

    def _remedy(self) -> str:
        return (
            f"Lower learning_rate (now {self.lr:g}), or scale very large values down "
            "with weighting='auto'."
        )
