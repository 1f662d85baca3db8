"""Train the words' vectors: the loss, the optimiser and the skorch net."""

import math
from collections.abc import Iterable
from inspect import unwrap
from typing import Any

import torch
from torch import Tensor, nn

from sktopic._data.corpus import Corpus
from sktopic._models.contrast import kernel
from sktopic._models.contrast.finding import centre_space, find_centres
from sktopic._models.contrast.lens import Lens
from sktopic._models.contrast.level import TopicSettings
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.space import Halves, draw_sides, features
from sktopic._models.contrast.topics import Centres
from sktopic._nn.batch import Batch
from sktopic._nn.module import Step
from sktopic._training.batches import Repeated
from sktopic._training.dataset import Pair
from sktopic._training.net import TopicNet

_EPOCHS, _LEAST_UPDATES = 20, 100
# More updates than this add little to the space, however many documents there are.
_MOST_UPDATES = 1000
_MOST_SPLITS = 10


def n_epochs_for(n_batches: int) -> int:
    """Return how long to train on so many batches."""
    n_updates = min(max(_EPOCHS * n_batches, _LEAST_UPDATES), _MOST_UPDATES)
    return math.ceil(n_updates / n_batches)


class HalvesObjective(nn.Module):
    """The contrast of halves. Without negatives, it only measures their distance."""

    def __init__(self, settings: TopicSettings) -> None:
        super().__init__()
        self.settings, self.strategy = settings, settings.strategy

    def forward(self, halves: Halves, batch: Batch, step: Step) -> dict[str, Tensor]:
        """Return the terms, and "loss"."""
        if self.strategy is not None:
            loss = self.strategy.contrast(halves.vectors, halves.is_whole)
            return {"loss": loss, "contrast": loss}
        # Pulling halves together, with nothing to push against, would end in one point.
        distance = 1 - halves.vectors.prod(dim=0).sum(dim=1).mean()
        return {"loss": distance.detach() + 0 * distance}


class WordAdagrad(torch.optim.Optimizer):
    """Adagrad with one sum of squares for each row, so that absent words stay put."""

    # The wrappers of these import torch's compiler, which takes seconds and is unused.
    add_param_group = unwrap(torch.optim.Optimizer.add_param_group)
    load_state_dict = unwrap(torch.optim.Optimizer.load_state_dict)
    state_dict = unwrap(torch.optim.Optimizer.state_dict)

    def __init__(self, params: Iterable[Any], lr: float) -> None:
        super().__init__(params, {"lr": lr})

    def squares(self, table: Tensor) -> Tensor:
        """Return the sums of the rows' mean squared gradients."""
        state = self.state[table]
        if not state:
            state["squares"] = table.new_zeros(len(table))
        return state["squares"]

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Update each table that has a gradient."""
        for group in self.param_groups:
            for table in group["params"]:
                if table.grad is not None:
                    squares = self.squares(table).add_(table.grad.square().mean(dim=1))
                    steps = group["lr"] * (squares + kernel.EPSILON**2).rsqrt()
                    table.sub_(steps[:, None] * table.grad)


class ContrastNet(TopicNet):
    """On the CPU, compiled loops take the place of autograd."""

    transient_attributes = (*TopicNet.transient_attributes, "_pending")
    #: Those of the estimator's topics, for ``predict``.
    centres: Centres | None = None
    #: A callback may predict before there are topics. So this holds the documents to
    #: find some from, and the epoch in which that was last done.
    _pending: tuple[Corpus, int | None] | None = None

    def placer(self, lens: Lens | None = None) -> Placer:
        """Return what puts documents into the space."""
        return Placer(
            self.module_, self.dataset.weighting, self.dataset.schema.codebook, lens
        )

    def draw_device(self) -> str:
        """Draw on the CPU, so that one seed gives the same halves on any device."""
        return "cpu"

    def on_train_begin(
        self, net: Any, X: Any = None, y: Any = None, **kwargs: Any
    ) -> None:
        """Keep the documents, if the user's callbacks may need topics early."""
        if self.callbacks and self.centres is None:
            self._pending = X, None
            self.run_.resources.callback(delattr, self, "_pending")

    def on_train_end(
        self, net: Any, X: Any = None, y: Any = None, **kwargs: Any
    ) -> None:
        """Give a callback that saves the net a whole one."""
        self._find_pending_topics()

    def infer_mixtures(self, batch: Batch) -> Tensor:
        """Return a batch's features."""
        self._find_pending_topics()
        if self.centres is None:
            raise ValueError(
                "This net has no topics yet: ContrastTM finds them after the last "
                "epoch. Use the fitted model instead."
            )
        places = self.module_.embed(batch).numpy(force=True)
        if lens := self.centres.lens:
            spellings = batch.side.get("spelling")
            places = lens(places, spellings and spellings.to_sparse())
        return torch.from_numpy(features(self.centres.logits(places)))

    def _find_pending_topics(self) -> None:
        if self._pending and self._pending[1] != self.run_.epochs_done:
            self._pending = self._pending[0], self.run_.epochs_done
            target, settings = self._pending[0], self.criterion_.settings
            centre_space(self.placer(), target, settings.seed)
            self.centres = find_centres(self.placer(), target, settings)

    def shuffle(self, corpus: Corpus) -> Any:
        """Return the batches. A young stream sees each chunk in several splits."""
        batches = super().shuffle(corpus.without_side("spelling"))
        if not self.streaming:
            return batches
        n_done = self.history[-2, "batches_done"] if len(self.history) > 1 else 0
        n_left = max(_MOST_UPDATES - n_done, 1)
        return Repeated(batches, min(math.ceil(n_left / len(batches)), _MOST_SPLITS))

    def train_step(self, batch: Pair, **fit_params: Any) -> dict[str, Any]:
        """Learn from a batch, unless a callback has frozen the vectors."""
        if self.module_.vectors.requires_grad:
            return super().train_step(batch, **fit_params)
        step = self.run_.step
        terms = self.criterion_(self.infer(batch[0], step=step), batch[0], step)
        return {"loss": terms["loss"], "y_pred": None, "terms": terms}

    def update(self, batch: Pair, step: Step) -> tuple[Any, dict[str, Tensor]]:
        """Make one update, and return no halves if the kernel made it."""
        documents, strategy = batch[0], self.criterion_.strategy
        if self.device != "cpu" or strategy is None:
            return super().update(batch, step)
        table = self.module_.vectors
        if table.grad is None:  # It is kept for the run, and is zero between updates.
            table.grad = torch.zeros_like(table)
        vectors, gradient = table.detach().numpy(), table.grad.numpy()
        sides = draw_sides(documents, step.generator).numpy()
        weight = self.weigh_loss(1.0, len(documents))
        loss = kernel.add_gradient(
            documents, sides, vectors, gradient, strategy.temperature, weight
        )
        self.show_gradients(batch)
        squares = self.optimizer_.squares(table).numpy()
        rate = self.optimizer_.param_groups[0]["lr"]
        kernel.descend(documents.columns.numpy(), vectors, gradient, squares, rate)
        self.optimizer_._opt_called = True  # Or a scheduler warns of a missed step.
        term = torch.tensor(loss, dtype=torch.float32)
        return None, {"loss": term, "contrast": term}
