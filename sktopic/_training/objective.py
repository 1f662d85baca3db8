"""The loss: a backbone's terms, plus that of a negative-sampling strategy."""

from typing import Any, Protocol

from torch import Tensor, nn

from sktopic._nn.backbone import ForwardPass, Step
from sktopic._nn.batch import Batch


class Strategy(Protocol):
    """A loss term computed from negative samples."""

    @property
    def term(self) -> str:
        """The term's name in the history."""

    @property
    def weight(self) -> float:
        """The term's factor in the loss."""

    def __call__(self, batch: Batch, forward: Any, step: Step) -> Tensor:
        """Return the term, as a mean over documents."""


class Objective(nn.Module):
    """The criterion of a net with one optimiser."""

    def __init__(self, strategy: Strategy | None = None) -> None:
        super().__init__()
        self.strategy = strategy

    def forward(
        self, forward: ForwardPass, batch: Batch, step: Step
    ) -> dict[str, Tensor]:
        """Return the terms, the strategy's unweighted, and their sum as "loss"."""
        return add_up(forward.losses, self.strategy, batch, forward, step)


def add_up(
    losses: dict[str, Tensor], strategy: Strategy | None, *arguments: Any
) -> dict[str, Tensor]:
    """Return the terms with that of the strategy, and their sum as "loss"."""
    terms = dict(losses)
    first, *others = terms.values()
    loss = sum(others, first)
    if strategy is not None:
        terms[strategy.term] = strategy(*arguments)
        # Even a zero gradient would change the order of sums, and so the weights.
        if strategy.weight:
            loss = loss + strategy.weight * terms[strategy.term]
    return {"loss": loss, **terms}
