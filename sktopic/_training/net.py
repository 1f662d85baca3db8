"""The skorch net that trains a topic model with one optimiser."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import repeat
from typing import Any, ClassVar, Self

import numpy as np
import torch
from numpy.typing import NDArray
from skorch.callbacks import EarlyStopping, EpochTimer
from torch import Tensor

from sktopic._data.corpus import Corpus
from sktopic._nn.batch import Batch
from sktopic._nn.module import Step
from sktopic._training.batches import OrderedBatches, ShuffledBatches
from sktopic._training.callbacks import (
    CatchDivergence,
    FlushUnderflow,
    OneCycle,
    ShowProgress,
    StopAtBest,
)
from sktopic._training.checkpoint import CheckpointFile, Resume, WriteCheckpoint
from sktopic._training.dataset import CorpusDataset, Pair, Pairs
from sktopic._training.devices import cpu_by_default
from sktopic._training.run import Run
from sktopic._training.state import StatefulNet


class _StoppedEarly(Exception):
    """A callback ended training on purpose."""


class TopicNet(StatefulNet):
    """Train a module on sparse batches, repeatably.

    ``forward`` and ``predict`` take what the estimator's ``transform`` does, and give
    the module's mixtures. With a classifier's module, ``forward`` gives the classes'
    probabilities and the mixtures, and ``predict`` the numbers of the classes.

    Parameters
    ----------
    module : TopicModule
        Called as ``module(batch, step)``.
    seed : int, default=0
        With the number of epochs done, it decides every random draw of a run.
    one_cycle : bool, default=False
        Whether the rate rises to ``lr`` and falls to zero within a run.
    streaming : bool, default=False
        Whether training has no planned end, so that all schedules count as finished.
    patience : int, default=None
        For how many epochs the loss of held-out documents, if any, may fail to fall.
    **kwargs
        Passed to ``skorch.NeuralNet``.
    """

    run_: Run
    callbacks_: list[tuple[str, Any]]
    #: The loss terms that never rise far above the untrained module's loss.
    falling_terms: ClassVar[tuple[str, ...]] = ("reconstruction", "kl")

    def __init__(
        self,
        module: torch.nn.Module,
        seed: int = 0,
        one_cycle: bool = False,
        streaming: bool = False,
        patience: int | None = None,
        **kwargs: Any,
    ) -> None:
        fixed = {
            "optimizer": torch.optim.Adam,
            "train_split": None,
            "predict_nonlinearity": None,
            # Scorers would get the training pass's mixtures, shuffled and noisy.
            "use_caching": False,
        }
        super().__init__(module, **fixed | kwargs)
        self.seed = seed
        self.one_cycle = one_cycle
        self.streaming = streaming
        self.patience = patience

    def get_default_callbacks(self) -> list[tuple[str, Any]]:
        """Leave out skorch's scoring and printing, which need a history of batches."""
        return [
            ("epoch_timer", EpochTimer()),
            ("sktopic_schedule", OneCycle()),
            ("sktopic_underflow", FlushUnderflow()),
            ("sktopic_divergence", CatchDivergence()),
            ("sktopic_early_stopping", StopAtBest()),
            ("sktopic_progress", ShowProgress()),
        ]

    def get_dataset(self, X: Any, y: Any = None) -> CorpusDataset:
        """Wrap documents. A corpus or a batch counts as read and weighted already."""
        if isinstance(X, CorpusDataset):
            return X
        return CorpusDataset(X if isinstance(X, Corpus | Batch) else self.dataset(X))

    def get_split_datasets(self, X: Any, y: Any = None, **fit_params: Any) -> Any:
        """Return the run's non-empty documents to train on, and those held out."""
        corpus: Any = self.get_dataset(X).X
        held_out = self.run_.held_out
        return (
            CorpusDataset(corpus.without_empty_rows()),
            None if held_out is None else CorpusDataset(held_out),
        )

    def get_iterator(self, dataset: Any, training: bool = False) -> Pairs:
        """Return shuffled batches to train on, or else the documents in order."""
        if training and hasattr(self, "run_"):
            return Pairs(self.shuffle(dataset.X))
        if isinstance(dataset.X, Batch):
            return Pairs([dataset.X])
        return Pairs(OrderedBatches(dataset.X, self.device))

    def shuffle(self, corpus: Corpus) -> ShuffledBatches:
        """Return the run's training batches."""
        return ShuffledBatches(corpus, self.batch_size, self.device, self.run_.rng)

    def draw_device(self) -> str:
        """Return the device of the run's generators."""
        return self.device

    def run_seed(self) -> list[int]:
        """Return the seed of a run that begins now."""
        return [self.seed, len(self.history)]

    def partial_fit(
        self, X: Any, y: Any = None, classes: Any = None, **fit_params: Any
    ) -> Self:
        """Train on, and let Ctrl-C through: skorch would swallow it.

        ``fit_params`` can hold ``epochs``, a ``held_out`` corpus and a ``checkpoint``.
        """
        if not self.initialized_:
            self.initialize()
        n_epochs = fit_params.get("epochs") or self.max_epochs
        held_out = fit_params.get("held_out")
        run = Run(self.run_seed(), self.draw_device(), n_epochs, held_out)
        dataset = self.get_dataset(X)
        with self._running(run, fit_params.get("checkpoint")):
            self.notify("on_train_begin", X=dataset.X, y=dataset.y)
            with suppress(_StoppedEarly):
                remaining = 0 if run.stopped else n_epochs - run.epochs_done
                self.fit_loop(dataset, epochs=remaining)
            self.notify("on_train_end", X=dataset.X, y=dataset.y)
        return self

    @contextmanager
    def _running(self, run: Run, checkpoint: CheckpointFile | None) -> Iterator[None]:
        """Hold the run and the checkpoint's callbacks, which a fitted net drops."""
        self.run_, lasting = run, self.callbacks_
        if checkpoint:
            self.callbacks_ = [
                ("sktopic_resume", Resume(checkpoint)),
                *lasting,
                ("sktopic_checkpoint", WriteCheckpoint(checkpoint)),
            ]
        try:
            with run.resources:
                yield
        finally:
            del self.run_
            self.callbacks_ = lasting
            self.module_.eval().zero_grad()

    def run_single_epoch(
        self,
        iterator: Any,
        training: bool,
        prefix: str,
        step_fn: Any,
        **fit_params: Any,
    ) -> None:
        """Pass through the batches, and record the mean of each loss term."""
        if iterator is None:
            return
        self.module_.train(training)
        sums: dict[str, Any] = defaultdict(float)
        sizes: Counter[str] = Counter()
        steps = self._training_steps(len(iterator)) if training else self._valid_steps()
        n_batches = 0
        for batch, self.run_.step in zip(iterator, steps, strict=False):
            self.notify("on_batch_begin", batch=batch, training=training)
            result, size = step_fn(batch, **fit_params), len(batch[0])
            for name, value in result.pop("terms").items():
                sums[name] = torch.add(sums[name], value.detach(), alpha=size)
                sizes[name] += size
            # Reading a loss waits for the device, so it is done only for callbacks.
            if self.callbacks:
                self.history.record_batch(f"{prefix}_loss", result["loss"].item())
                self.history.record_batch(f"{prefix}_batch_size", size)
            self.notify("on_batch_end", batch=batch, training=training, **result)
            n_batches += 1
        self.history.record(f"{prefix}_batch_count", n_batches)
        losses = {name: sums[name].double() / sizes[name] for name in sums}
        if training:
            self.history.record("batches_done", self.run_.step.number + 1)
            self.end_epoch(losses)
        self._record(prefix, losses)

    def _training_steps(self, n_batches: int) -> Iterator[Step]:
        run = self.run_
        earlier = self.history[-2, "batches_done"] if len(self.history) > 1 else 0
        n_steps, first = run.n_epochs * n_batches, run.epochs_done * n_batches
        generator, negative_generator = run.generators
        for i in range(n_batches):
            run.midpoint = (first + i + 0.5) / n_steps
            progress = 1.0 if self.streaming else (first + i + 1) / n_steps
            yield Step(generator, negative_generator, earlier + i, progress)

    def _valid_steps(self) -> Iterator[Step]:
        # The same noise in every epoch, so that only the weights change the loss.
        generator = torch.Generator(self.device).manual_seed(self.seed)
        return repeat(Step(generator, generator, 0, 1.0))

    def end_epoch(self, losses: dict[str, Tensor]) -> None:
        """Finish a pass of training, whose mean loss terms are ``losses``."""
        self.module_.end_epoch()
        self.run_.epochs_done += 1

    def _record(self, prefix: str, losses: dict[str, Tensor]) -> None:
        key = f"{prefix}_loss"
        lowest = min((row[key] for row in self.history if key in row), default=math.inf)
        for name, loss in losses.items():
            self.history.record(f"{prefix}_{name}", float(loss))
        self.history.record(f"{key}_best", self.history[-1, key] < lowest)

    def on_batch_begin(
        self, net: Any, batch: Any = None, training: bool = False, **kwargs: Any
    ) -> None:
        """Keep a history of batches only for the user's callbacks, since it is long."""
        if self.callbacks:
            self.history.new_batch()

    def notify(self, method_name: str, **cb_kwargs: Any) -> None:
        """Call the callbacks, and tell early stopping from Ctrl-C."""
        try:
            super().notify(method_name, **cb_kwargs)
        except KeyboardInterrupt:
            # skorch's EarlyStopping raises this too.
            stoppers = (c for _, c in self.callbacks_ if isinstance(c, EarlyStopping))
            if any(stopper.misses_ == stopper.patience for stopper in stoppers):
                raise _StoppedEarly from None
            raise
        if method_name == "on_epoch_end" and self.run_.stopped:
            raise _StoppedEarly

    @torch.enable_grad()
    def train_step(self, batch: Pair, **fit_params: Any) -> dict[str, Any]:
        """Learn from a batch. Return the loss, its terms and the pass's mixtures."""
        output, terms = self.update(batch, self.run_.step)
        mixtures = getattr(output, "mixtures", None) if self.callbacks else None
        return {"loss": terms["loss"], "y_pred": mixtures, "terms": terms}

    @torch.no_grad()
    def validation_step(self, batch: Pair, **fit_params: Any) -> dict[str, Any]:
        """Return a batch's loss without dropout and negative samples."""
        output = self.module_(batch[0].to(self.device, torch.float32), self.run_.step)
        loss = sum(output.losses.values())
        return {"loss": loss, "y_pred": output.mixtures, "terms": {"loss": loss}}

    def update(self, batch: Pair, step: Step) -> tuple[Any, dict[str, Tensor]]:
        """Make one update, and return the module's output and the loss terms."""
        output = self.infer(batch[0], step=step)
        terms = self.criterion_(output, batch[0], step)
        self.descend(self.optimizer_, terms["loss"], batch)
        return output, terms

    def infer(self, x: Batch, **fit_params: Any) -> Any:
        """Return the module's training pass."""
        return self.module_(x, **fit_params)

    def descend(self, optimizer: Any, loss: Tensor, batch: Pair) -> None:
        """Step the optimiser's weights, and no others, against the loss's gradient."""
        groups = optimizer.param_groups
        weights = [w for group in groups for w in group["params"] if w.requires_grad]
        self.weigh_loss(loss, len(batch[0])).backward(inputs=weights)
        self.show_gradients(batch)
        optimizer.step()
        for weight in weights:
            weight.grad = None

    def show_gradients(self, batch: Pair) -> None:
        """Let the user's callbacks read or change the gradients."""
        if self.callbacks:
            named = self.get_all_learnable_params()
            self.notify(
                "on_grad_computed",
                named_parameters=[pair for pair in named if pair[1].grad is not None],
                batch=batch,
                training=True,
            )

    def weigh_loss(self, loss: Any, n_documents: int) -> Any:
        """Scale a small batch's loss down, so that all documents weigh the same."""
        is_small = 2 * n_documents < self.batch_size
        return loss * (n_documents / self.batch_size) if is_small else loss

    def evaluation_step(self, batch: Pair, training: bool = False) -> Any:
        """Return a batch's mixtures, after the classes' probabilities if it has any."""
        self.check_is_fitted()
        module, was_training = self.module_, self.module_.training
        # A scoring callback calls this between two updates.
        module.train(training)
        try:
            with torch.set_grad_enabled(training), cpu_by_default():
                mixtures = self.infer_mixtures(batch[0])
                if getattr(module, "head", None) is None:
                    return mixtures
                return module.head(batch[0], mixtures).exp(), mixtures
        finally:
            module.train(was_training)

    def infer_mixtures(self, batch: Batch) -> Tensor:
        """Return a batch's mixtures, without noise."""
        return self.module_.mixtures(batch)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the mixtures, or for a classifier the numbers of the classes."""
        output = self.predict_proba(X)
        is_classifier = getattr(self.module_, "head", None) is not None
        return output.argmax(axis=1) if is_classifier else output

    def mixtures(self, X: Any) -> NDArray[np.float64]:
        """Return the mixtures, of a classifier too."""
        output = self.forward(X)
        return (output[1] if isinstance(output, tuple) else output).numpy()

    def remedy(self) -> str:
        """Say what to do about divergence."""
        return (
            f"Lower learning_rate (now {self.lr:g}), or scale very large values down "
            "with weighting='auto'."
        )
