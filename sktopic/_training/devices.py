"""Choose where a model runs."""

import re
import warnings
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from sktopic._utils.advice import Advice


def resolve_device(device: str | torch.device) -> str:
    """Return the name of a device that works, or say what to pass instead."""
    name = str(device)
    n_gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name == "auto":
        if n_gpus and (fault := _fault("cuda")):
            problem = f"The GPU cannot be used ({fault}), so the CPU is."
            warnings.warn(_use_the_cpu(problem), stacklevel=2)
            return "cpu"
        return "cuda" if n_gpus else "cpu"
    match = re.fullmatch(r"cpu|cuda(?::(\d+))?", name)
    if match is None:
        rest = f"{name!r} is unknown. Pass 'auto', 'cpu', 'cuda' or, say, 'cuda:1'."
        raise ValueError(Advice(python=f"device={rest}", command=f"--device {rest}"))
    if name != "cpu" and int(match[1] or 0) >= n_gpus:
        problem = f"The device {name!r} is not available: PyTorch finds {n_gpus} GPUs."
        raise ValueError(_use_the_cpu(problem))
    if name != "cpu" and (fault := _fault(name)):
        raise ValueError(_use_the_cpu(f"The device {name!r} cannot be used ({fault})."))
    return name


def _use_the_cpu(problem: str) -> Advice:
    otherwise = (
        "or check the GPU's driver and free memory, and that this build of PyTorch "
        "supports it."
    )
    return Advice(
        problem,
        python=f"Pass device='cpu', {otherwise}",
        command=f"Pass --device cpu, {otherwise}",
    )


def _fault(gpu: str) -> str | None:
    """Run one kernel. ``is_available`` is also true of a card that has none."""
    try:
        torch.ones(1, device=gpu)
    except RuntimeError as error:
        return re.split(r"\n|\. ", str(error))[0]
    return None


def available_device(device: str) -> str:
    """Return the device that a model was fitted on, or the CPU if it is not here."""
    try:
        return resolve_device(device)
    except ValueError:
        return "cpu"


def cpu_by_default() -> AbstractContextManager[Any]:
    """Undo ``torch.set_default_device``: only a model's ``device`` places tensors."""
    # The context slows every call of torch, so it is entered only if it must be.
    is_cpu = torch.get_default_device().type == "cpu"
    return nullcontext() if is_cpu else torch.device("cpu")
