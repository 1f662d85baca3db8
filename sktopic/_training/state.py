"""Copy, restore, move and reconfigure a trained net."""

import copy
from collections.abc import Callable
from typing import Any, ClassVar, Self

from skorch import NeuralNet

from sktopic._training.devices import available_device


class StatefulNet(NeuralNet):
    """A net whose weights and moments can be taken out as plain data, and put back.

    Each of its optimisers has one group of parameters.
    """

    lr: float
    device: str
    one_cycle: bool
    # As a prefix this covers ``module`` and ``module_``, so pickle stores them once.
    cuda_dependent_attributes_: ClassVar[list[str]] = ["module"]
    #: The attributes that pickle leaves out.
    transient_attributes: ClassVar[tuple[str, ...]] = ("run_",)

    def get_optimizers(self) -> dict[str, Any]:
        """Return all optimisers by name."""
        return {name: getattr(self, f"{name}_") for name in self._optimizers}

    def get_settings(self) -> dict[str, Any]:
        """Return the arguments that build this net."""
        params = self.get_params(deep=False)
        return {name: params[name] for name in params if not name.startswith("_")}

    def get_state(self) -> dict[str, Any]:
        """Return a copy of the weights, and each optimiser's settings and moments."""
        names = {weight: name for name, weight in self.module_.named_parameters()}
        optimizers = {}
        for name, optimizer in self.get_optimizers().items():
            (group,) = optimizer.param_groups
            optimizers[name] = {
                "settings": {key: group[key] for key in group if key != "params"},
                "moments": {names[w]: state for w, state in optimizer.state.items()},
            }
        weights = dict(self.module_.state_dict())
        return copy.deepcopy({"weights": weights, "optimizers": optimizers})

    def set_state(self, state: dict[str, Any]) -> None:
        """Take over what ``get_state`` gave."""
        self.module_.load_state_dict(state["weights"])
        self.set_moments(state["optimizers"])

    def set_moments(self, optimizers: dict[str, Any]) -> None:
        """Take over the "optimizers" of a state."""
        names = {weight: name for name, weight in self.module_.named_parameters()}
        for name, optimizer in self.get_optimizers().items():
            saved, (group,) = optimizers[name], optimizer.param_groups
            number = {names[weight]: i for i, weight in enumerate(group["params"])}
            optimizer.load_state_dict(
                {
                    "state": {number[k]: v for k, v in saved["moments"].items()},
                    "param_groups": [
                        {**group, **saved["settings"], "params": [*number.values()]}
                    ],
                }
            )

    def snapshot(self) -> Callable[[], None]:
        """Return a function that puts the net back as it is now."""
        attributes, state = dict(vars(self)), self.get_state()
        history, settings = list(self.history), dict(vars(self.module_))
        trained = {weight: weight.requires_grad for weight in self.module_.parameters()}

        def restore() -> None:
            self.__dict__ = attributes
            self.module_.__dict__.update(settings)
            self.module_.to(self.device)
            for weight, is_trained in trained.items():  # A callback may freeze some.
                weight.requires_grad_(is_trained)
            self.set_state(state)
            self.history[:] = history

        return restore

    def move_to(self, device: str) -> None:
        """Move the weights, and the moments with them."""
        self.module_.to(device)
        self.device = device
        for optimizer in self.get_optimizers().values():
            optimizer.load_state_dict(optimizer.state_dict())

    def follow(self, other: Self) -> None:
        """Take the settings of an uninitialised net, and keep what has been learned."""
        before, after = self.get_settings(), other.get_settings()
        changed = {name for name in after if after[name] != before.get(name)}
        self.__dict__.update(after, criterion_=other.criterion)
        # An unchanged rate is left alone, since a callback may be scheduling it.
        if changed & {"lr", "one_cycle"}:
            self.set_rate(self.lr)
        for name, value in self.get_params_for("optimizer").items():
            if f"optimizer__{name}" in changed:
                for optimizer in self.get_optimizers().values():
                    optimizer.param_groups[0][name] = value
        if "callbacks" in changed:
            self.initialize_callbacks()
        if "device" in changed:
            self.move_to(self.device)

    def set_rate(self, rate: float) -> None:
        """Set the optimiser's learning rate."""
        self.optimizer_.param_groups[0]["lr"] = rate

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {k: v for k, v in state.items() if k not in self.transient_attributes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # skorch loads onto this device, but would not notice a missing second GPU.
        super().__setstate__(state | {"device": available_device(state["device"])})
