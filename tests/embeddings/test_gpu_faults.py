"""A GPU that torch finds, and cannot use."""

import pytest
import torch

from sktopic._training.devices import available_device, resolve_device
from tests.pretend_gpu import PretendGPU

FAULTS = [
    RuntimeError(
        "CUDA error: no kernel image is available for execution on the device\nMore"
    ),
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 MiB"),
]


def test_a_working_gpu_is_chosen(monkeypatch):
    with PretendGPU(monkeypatch):
        assert resolve_device("auto") == "cuda"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_gpu_that_runs_no_kernel_is_not(monkeypatch, fault):
    def fail(*args, **kwargs):
        raise fault

    PretendGPU(monkeypatch)
    monkeypatch.setattr(torch, "ones", fail)
    cause = r"cannot be used \(CUDA [\w :]+(device|memory)\)"
    with pytest.warns(UserWarning, match=f"{cause}, so the CPU is"):
        assert resolve_device("auto") == "cpu"
    with pytest.raises(ValueError, match=f"{cause}. Pass device='cpu'"):
        resolve_device("cuda")
    assert available_device("cuda") == "cpu"
