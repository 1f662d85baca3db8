"""The loss: a backbone's terms, plus that of a negative-sampling strategy."""

from typing import Protocol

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

    def __call__(self, batch: Batch, forward: ForwardPass, step: Step) -> Tensor:
        """Return the term, as a mean over documents."""


class Objective(nn.Module):
    """The net's criterion."""

    def __init__(self, strategy: Strategy | None = None) -> None:
        super().__init__()
        self.strategy = strategy

    def forward(
        self, forward: ForwardPass, batch: Batch, step: Step
    ) -> dict[str, Tensor]:
        """Return the terms, the strategy's unweighted, and their sum as "loss"."""
        terms = dict(forward.losses)
        first, *others = terms.values()
        loss = sum(others, first)
        if self.strategy is not None:
            terms[self.strategy.term] = self.strategy(batch, forward, step)
            # Even a zero gradient would change the order of sums, and so the weights.
            if self.strategy.weight:
                loss = loss + self.strategy.weight * terms[self.strategy.term]
        return {"loss": loss, **terms}
