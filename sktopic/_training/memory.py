"""Estimate what training a module takes, before any of it is allocated."""

import psutil
import torch
from torch import nn


def module_bytes(module: nn.Module, n_words: int, batch_size: int) -> int:
    """Return the bytes on the training device. ``module`` may be on "meta"."""
    # A trained weight has a gradient and two moments, and a step three dense batches.
    weights = sum(w.nbytes * (4 if w.requires_grad else 1) for w in module.parameters())
    buffers = sum(buffer.nbytes for buffer in module.buffers())
    return weights + buffers + 12 * n_words * batch_size


def ranking_bytes(n_topics: int, n_words: int) -> int:
    """Return the bytes that ranking words takes on the host: six tables of doubles."""
    return 48 * n_topics * n_words


def total_memory(device: str) -> int:
    """Return the bytes that a GPU has, or for "cpu" the machine."""
    if device == "cpu":
        return psutil.virtual_memory().total
    return torch.cuda.mem_get_info(device)[1]
