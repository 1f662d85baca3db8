"""The skorch net that trains a topic model with one optimiser."""

import copy
import inspect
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
from sktopic._training.checkpoint import Checkpoint
from sktopic._training.checks import available_device
from sktopic._training.objective import Strategy
from sktopic._training.run import Run, Validation
from sktopic._training.schedule import one_cycle
from sktopic._training.underflow import FLUSH_INTERVAL, flush_to_zero

# What the estimators pass to skorch, besides the device and the callbacks.
_SKORCH_SETTINGS = {"criterion", "lr", "max_epochs", "batch_size", "verbose"}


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
    device: str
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
        fixed = {"optimizer": torch.optim.Adam, "train_split": None}
        super().__init__(module, **fixed | kwargs)
        self.seed = seed
        self.one_cycle = one_cycle
        self.streaming = streaming

    def get_settings(self) -> dict[str, Any]:
        """Return the arguments that build this net, but for device and callbacks."""
        own = (cls for cls in type(self).__mro__ if issubclass(cls, TopicNet))
        names = _SKORCH_SETTINGS.union(*(inspect.signature(c).parameters for c in own))
        return {
            name: value
            for name, value in vars(self).items()
            if name in names or name.startswith("optimizer__")
        }

    def get_state(self) -> dict[str, Any]:
        """Return a copy of the weights and of the optimisers' moments."""
        optimizers = [optimizer.state_dict() for optimizer in self.get_optimizers()]
        state = {"module": self.module_.state_dict(), "optimizers": optimizers}
        return copy.deepcopy(state)

    def set_state(self, state: dict[str, Any]) -> None:
        """Take over what ``get_state`` gave."""
        self.module_.load_state_dict(state["module"])
        pairs = zip(self.get_optimizers(), state["optimizers"], strict=True)
        for optimizer, moments in pairs:
            optimizer.load_state_dict(moments)

    def move_to(self, device: str) -> None:
        """Move the weights, and the moments with them."""
        self.module_.to(device)
        self.device = device
        for optimizer in self.get_optimizers():
            optimizer.load_state_dict(optimizer.state_dict())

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
        self,
        X: Corpus,
        y: None = None,
        epochs: int | None = None,
        validation: Validation | None = None,
        checkpoint: Checkpoint | None = None,
        **_: Any,
    ) -> Self:
        """Train on, and let Ctrl-C through: skorch would swallow it."""
        if not self.initialized_:
            self.initialize()
        epochs = epochs or self.max_epochs
        self.notify("on_train_begin", X=X, y=y)
        self.fit_loop(X, epochs=epochs, validation=validation, checkpoint=checkpoint)
        self.notify("on_train_end", X=X, y=y)
        self.module_.eval()
        return self

    def train_once_more(self, X: Corpus, lr: float, strategy: Strategy | None) -> None:
        """Make one pass at a constant rate, or change nothing if that fails."""
        state, n_epochs = self.get_state(), len(self.history)
        self.criterion_.strategy, self.streaming = strategy, True
        # Otherwise the rate is left alone, since a callback may be scheduling it.
        if self.one_cycle or lr != self.lr:
            self.one_cycle, self.lr = False, lr
            self._set_rate(lr)
        try:
            self.partial_fit(X, epochs=1)
        except BaseException:
            self.set_state(state)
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

    def fit_loop(self, X: Corpus, *, epochs: int, **options: Any) -> None:
        """Run the epochs. The options are those of ``Run``."""
        start = len(self.history)
        run = Run(self, self.get_iterator(X, training=True), **options)
        datasets = {"dataset_train": X, "dataset_valid": None}
        done = len(self.history) - start
        bar = tqdm(initial=done, total=epochs, unit="epoch", disable=not self.verbose)
        with bar, suppress(_StoppedEarly):
            while len(self.history) < start + epochs and not run.has_stalled:
                self.notify("on_epoch_begin", **datasets)
                self.run_single_epoch(run.batches, *run.generators)
                run.validate()
                loss = self.history[-1, "train_loss"]
                bar.set_postfix(loss=f"{loss:.2f}", refresh=False)
                bar.update()
                self.notify("on_epoch_end", **datasets)
                run.save()
        run.finish()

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
        self.history.record("train_batch_count", len(batches))
        self.history.record("batches_done", done + len(batches))
        self.end_epoch({name: sums[name].double() / sizes[name] for name in sums})

    def end_epoch(self, losses: dict[str, Tensor]) -> None:
        """Record the epoch's mean loss terms."""
        self.module_.end_epoch()
        for name, loss in losses.items():
            self.history.record(f"train_{name}", float(loss))
        self._check_finite()

    @torch.enable_grad()
    def train_step(self, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Learn from a batch between the callbacks, and return the loss terms."""
        # Reading a loss waits for the device, so only the user's callbacks cause it.
        if self.callbacks:
            self.notify("on_batch_begin", batch=batch, training=True)
        terms = self.update(batch, step)
        if (step.number + 1) % FLUSH_INTERVAL == 0:
            for optimizer in self.get_optimizers():
                flush_to_zero(optimizer)
        if self.callbacks:
            self.history.record_batch("train_loss", terms["loss"].item())
            self.history.record_batch("train_batch_size", len(batch))
            self.notify("on_batch_end", batch=batch, training=True, loss=terms["loss"])
        return terms

    def update(self, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Make one update, and return the loss terms."""
        terms = self.criterion_(self.infer(batch, step), batch, step)
        self.descend(self.optimizer_, terms["loss"], batch)
        return terms

    def infer(self, batch: Batch, step: Step) -> Any:
        """Return the module's forward pass."""
        return self.module_(batch, step)

    def descend(self, optimizer: Any, loss: Tensor, batch: Batch) -> None:
        """Step the optimiser's weights, and no others, against the loss's gradient."""
        groups = optimizer.param_groups
        weights = [w for group in groups for w in group["params"] if w.requires_grad]
        self.weigh_loss(loss, batch).backward(inputs=weights)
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

    def weigh_loss(self, loss: Tensor, batch: Batch) -> Tensor:
        """Give the few documents of a stream's small chunk no more say than others."""
        is_small = 2 * len(batch) < self.batch_size
        return loss * (len(batch) / self.batch_size) if is_small else loss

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

    def __setstate__(self, state: dict[str, Any]) -> None:
        # skorch loads onto this device, but would not notice a missing second GPU.
        super().__setstate__(state | {"device": available_device(state["device"])})
