"""What a net asks of a strategy."""

from typing import Any, Protocol

from torch import Tensor

from sktopic._nn.batch import Batch
from sktopic._nn.module import Step


class Strategy(Protocol):
    """A loss term computed from negative samples.

    A strategy is a dataclass, whose fields are named as the estimator's parameters.
    """

    @property
    def term(self) -> str:
        """The term's name in the history."""

    @property
    def negative_weight(self) -> float:
        """The term's factor in the loss."""

    def __call__(self, batch: Batch, forward: Any, step: Step) -> Tensor:
        """Return the term, as a mean over documents."""
