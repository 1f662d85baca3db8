"""Resolve the ``device`` parameter."""

import re

import torch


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
