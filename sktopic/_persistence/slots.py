"""Parameters that are code. A file names them, and the user gives them to load."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import torch

from sktopic._utils.values import DATA_KINDS, Codec, Kind, NotDataError

# A fitted model gives the same results without these.
OPTIONAL = {"memory", "net_callbacks", "word_vectors"}


@dataclass(frozen=True)
class Slot:
    """Stands in a file for the parameter of this name."""

    name: str


class Slots:
    """The parameters that one file leaves out."""

    def __init__(self) -> None:
        self.names: set[str] = set()

    def leave_code_out(
        self, params: dict[str, Any], prefix: str = ""
    ) -> dict[str, Any]:
        """Return ``params`` with a slot in place of each value that is no data."""
        code = {
            name: prefix + name for name in params if not is_data(name, params[name])
        }
        self.names.update(code.values())
        return params | {name: Slot(slot) for name, slot in code.items()}


def kinds_with_slots(supplied: Mapping[str, Any]) -> dict[str, Kind]:
    """Return the kinds of values in a model's file. Slots read as ``supplied``."""
    return DATA_KINDS | {"slot": Kind(Slot, lambda slot: slot.name, supplied.get)}


def is_data(name: str, value: Any) -> bool:
    """Tell whether a file can hold this value of the parameter."""
    if name == "word_vectors":
        # A model holds those of its own words, and the rest can take gigabytes.
        return isinstance(value, str | PathLike | np.ndarray | torch.Tensor | None)
    try:
        Codec().encode(value)
    except NotDataError:
        return False
    return True
