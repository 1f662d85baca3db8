"""The loss: a backbone's terms, plus that of a negative-sampling strategy."""

from typing import Any

from torch import Tensor, nn

from sktopic._negative_sampling.strategy import Strategy
from sktopic._nn.batch import Batch
from sktopic._nn.module import ForwardPass, Step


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
        if strategy.negative_weight:
            loss = loss + strategy.negative_weight * terms[strategy.term]
    return {"loss": loss, **terms}
