"""Measure the peak memory of numpy and torch together."""

import tracemalloc
import weakref

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from tests.pretend_gpu import tensors_in


def _storages(values):
    storages = (tensor.untyped_storage() for tensor in tensors_in(values))
    return {storage.data_ptr(): storage for storage in storages}


class _TensorBytes(TorchDispatchMode):
    """Count the storages that torch makes: tracemalloc does not see them."""

    def __init__(self):
        super().__init__()
        self.live, self.peak = {}, 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        given = _storages([args, kwargs])
        for address, storage in _storages(result).items():
            if address and address not in given:
                self.live[address] = storage.nbytes()
                weakref.finalize(storage, self.live.pop, address, None)
                self.peak = max(self.peak, sum(self.live.values()))
        return result


def peak_bytes(function):
    """Return the sum of the two peaks during a call."""
    with _TensorBytes():
        torch.ones(1).add(1)  # The first use imports much.
    tracemalloc.start()
    try:
        with _TensorBytes() as tensors:
            function()
        return tracemalloc.get_traced_memory()[1] + tensors.peak
    finally:
        tracemalloc.stop()
