"""The skorch net that trains a generator against its critics."""

from functools import partial
from typing import Any, Self

import torch
from torch import Tensor, nn

from sktopic._models.adversarial.modules import AdversarialModule, Round, balanced, pull
from sktopic._negative_sampling.strategy import Strategy
from sktopic._nn.module import Step
from sktopic._training.dataset import Pair
from sktopic._training.net import TopicNet
from sktopic._training.objective import add_up


class Game(nn.Module):
    """The criterion: what each side minimises.

    The strategy's term joins the generator's loss if the model has an encoder, and
    otherwise the critic's.
    """

    def __init__(self, strategy: Strategy | None, penalty_weight: float) -> None:
        super().__init__()
        self.strategy = strategy
        self.penalty_weight = penalty_weight

    def critic_terms(
        self, module: AdversarialModule, round: Round, step: Step
    ) -> dict[str, Tensor]:
        """Return the critics' terms, and their sum as "loss"."""
        losses: dict[str, Any]
        if self.penalty_weight:
            scores = [
                module.critics[name].distance_and_penalty(*pair, step.generator)
                for name, pair in module.samples(round).items()
            ]
            distance, penalty = map(sum, zip(*scores, strict=True))
            losses = {"critic": -distance, "penalty": self.penalty_weight * penalty}
        else:
            losses = {"critic": -sum(module.distances(round).values())}
        if module.encoder is not None:
            return add_up(losses, None)
        critic = partial(module.critics["documents"], track=False)
        return add_up(losses, self.strategy, round.documents, critic, step)

    def generator_terms(
        self, module: AdversarialModule, round: Round, step: Step
    ) -> dict[str, Tensor]:
        """Return the terms of the generator and the encoder, and their sum."""
        losses = module.generator_losses(round)
        if module.encoder is None or self.strategy is None:
            return add_up(losses, None)
        term = self.strategy(round.documents, module.autoencode(round), step)
        # A critic's scale is arbitrary, so the weight is relative to its gradient.
        distance = torch.stack([losses[name] for name in module.critics]).sum()
        length = pull(distance, round.logits)
        terms = add_up(losses, None) | {self.strategy.term: term}
        if self.strategy.negative_weight:
            weighted = balanced(
                term, round.logits, self.strategy.negative_weight * length
            )
            terms["loss"] = terms["loss"] + weighted
        return terms


class AdversarialNet(TopicNet):
    """Train critics on every batch, and the rest on every few.

    The recorded "loss" is the critics' estimate of the distance from real to fake.

    Parameters
    ----------
    module : AdversarialModule
        The generator, the encoder and the critics.
    n_critic_steps : int, default=1
        Updates of the critics for each of the generator. The count runs across epochs.
    clip_value : float or None, default=None
        The bound on the critics' weights.
    **kwargs
        Passed to ``TopicNet``.
    """

    # The estimate starts near zero, and rises as the critics learn.
    falling_terms = ()

    def __init__(
        self,
        module: AdversarialModule,
        n_critic_steps: int = 1,
        clip_value: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(module, **kwargs)
        self.n_critic_steps = n_critic_steps
        self.clip_value = clip_value

    def initialize_optimizer(self, triggered_directly: Any = None) -> Self:
        """Give each side its own optimiser."""

        def make(*, for_critics: bool) -> Any:
            named = [
                (name, weight)
                for name, weight in self.module_.named_parameters()
                if name.startswith("critics.") == for_critics
            ]
            args, kwargs = self.get_params_for_optimizer("optimizer", named)
            return self.optimizer(*args, **kwargs)

        self.optimizer_ = make(for_critics=False)
        self.critic_optimizer_ = make(for_critics=True)
        return self

    def update(self, batch: Pair, step: Step) -> tuple[Round, dict[str, Tensor]]:
        """Update the critics and then, if it is their turn, the generator's side."""
        generators_turn = step.number % self.n_critic_steps == 0
        with torch.set_grad_enabled(generators_turn):
            round = self.infer(batch[0], step=step)

        # Schedules, skorch's included, know only the first optimiser.
        (group,) = self.critic_optimizer_.param_groups
        group["lr"] = self.optimizer_.param_groups[0]["lr"]
        terms = self.criterion_.critic_terms(self.module_, round.detach(), step)
        self.descend(self.critic_optimizer_, terms["loss"], batch)
        if self.clip_value:
            for weight in group["params"]:
                weight.detach().clamp_(-self.clip_value, self.clip_value)

        if generators_turn:
            terms |= self.criterion_.generator_terms(self.module_, round, step)
            self.descend(self.optimizer_, terms["loss"], batch)
        terms["loss"] = -terms.pop("critic")
        return round, terms
