"""Check that training can go ahead, before it takes any time."""

import re
from collections.abc import Iterable
from typing import Any

import psutil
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


def available_device(device: str) -> str:
    """Return the device that a model was fitted on, or the CPU if it is not here."""
    try:
        return resolve_device(device)
    except ValueError:
        return "cpu"


def check_memory(n_topics: int, n_words: int, n_weights: int, batch_size: int) -> None:
    """Refuse a model that has ``n_weights`` for each word, if it cannot fit."""
    # A weight has a gradient and two moments. Ranking words takes six tables of
    # doubles, and a step three dense batches.
    needed = int(n_words) * (16 * n_weights + 48 * int(n_topics) + 12 * batch_size)
    if needed > (total := psutil.virtual_memory().total):
        raise MemoryError(
            f"{n_topics:,} topics and {n_words:,} words need about "
            f"{needed / 1e9:,.0f} GB, and this machine has {total / 1e9:,.0f} GB. "
            "Use fewer words (the vectorizer's max_features), fewer topics, or a "
            "smaller batch_size."
        )


def check_callbacks(
    callbacks: Iterable[Any], *, one_cycle: bool, validates: bool
) -> None:
    """Refuse skorch callbacks that would fail later, or have no effect."""
    for item in callbacks:
        callback = item[1] if isinstance(item, tuple | list) else item
        if one_cycle and isinstance(callback, LRScheduler):
            raise ValueError(
                "The one-cycle schedule would override the LRScheduler in "
                "net_callbacks. Pass learning_rate_schedule='constant'."
            )
        monitor = str(getattr(callback, "monitor", ""))
        if monitor.startswith("valid_loss") and not validates:
            raise ValueError(
                f"{type(callback).__name__} monitors {callback.monitor!r}, but no data "
                "is held out. Let it monitor 'train_loss'."
            )
