"""Check the parameters of training, before any data is read."""

import re
from collections.abc import Iterable
from typing import Any

import torch
from skorch.callbacks import LRScheduler


def resolve_device(device: str | torch.device) -> str:
    """Return the name of a device that exists, or say what to pass instead."""
    name = str(device)
    n_gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name == "auto":
        return "cuda" if n_gpus else "cpu"
    match = re.fullmatch(r"cpu|cuda(?::(\d+))?", name)
    if match is None:
        raise ValueError(
            f"device={name!r} is unknown. Pass 'auto', 'cpu', 'cuda' or a numbered "
            "GPU such as 'cuda:1'."
        )
    if name != "cpu" and int(match[1] or 0) >= n_gpus:
        raise ValueError(
            f"device={name!r} is not available: PyTorch finds {n_gpus} CUDA devices. "
            "Pass device='cpu' or 'auto', or check the driver and that this build of "
            "PyTorch has CUDA."
        )
    return name


def check_callbacks(callbacks: Iterable[Any], *, one_cycle: bool) -> None:
    """Refuse skorch callbacks that would fail later, or have no effect."""
    for item in callbacks:
        callback = item[1] if isinstance(item, tuple | list) else item
        if one_cycle and isinstance(callback, LRScheduler):
            raise ValueError(
                "The one-cycle schedule would override the LRScheduler in "
                "net_callbacks. Pass learning_rate_schedule='constant'."
            )
        if str(getattr(callback, "monitor", "")).startswith("valid_loss"):
            raise ValueError(
                f"{type(callback).__name__} monitors {callback.monitor!r}, but no data "
                "is held out. Let it monitor 'train_loss'."
            )
