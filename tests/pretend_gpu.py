"""A GPU made of CPU tensors, which refuses what CUDA refuses.

A tensor is on it if its storage bears a tag, so views share their base's place.
"""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU = torch.device("cuda", 0)
_WHERE = {"device": GPU, "is_cuda": True, "is_cpu": False}
_UNCHECKED = {
    "__set__",
    "_has_compatible_shallow_copy_type",
    "_parse_to",
    "copy_",
    "device",
    "untyped_storage",
}
_READS = {"item", "tolist", "__bool__", "__float__", "__int__", "cpu"}


def tensors_in(values):
    return [value for value in tree_leaves(values) if isinstance(value, torch.Tensor)]


def is_on_gpu(tensor):
    return hasattr(tensor.untyped_storage(), "pretends")


def tagged(values):
    for tensor in tensors_in(values):
        tensor.untyped_storage().pretends = True
    return values


def _means_gpu(place):
    if isinstance(place, torch.Tensor):
        return is_on_gpu(place)
    return torch.device(place).type == "cuda"


class _Generator(torch.Generator):
    def __new__(cls, device="cpu"):
        return super().__new__(cls)

    def __init__(self, device="cpu"):
        self.pretends = _means_gpu(device)


class PretendGPU(TorchFunctionMode):
    """Within this context, torch finds one GPU. ``waits`` counts reads from it."""

    def __init__(self, patch, memory=10**10):
        super().__init__()
        self.waits = 0
        patch.setattr(torch.cuda, "is_available", lambda: True)
        patch.setattr(torch.cuda, "device_count", lambda: 1)
        patch.setattr(torch.cuda, "mem_get_info", lambda _: (memory, memory))
        patch.setattr(torch, "Generator", _Generator)
        # These ask the driver, or look at the real device from C++.
        for name in vars(torch.optim.Optimizer):
            if name.endswith("graph_capture_health_check"):
                patch.setattr(torch.optim.Optimizer, name, lambda _: None)
        patch.setattr(
            torch.optim.Optimizer,
            "_group_tensors_by_device_and_dtype",
            staticmethod(lambda lists, *_, **__: {(GPU, torch.float32): (lists, [])}),
        )

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = getattr(function, "__name__", ""), dict(kwargs or {})
        if name in _UNCHECKED:
            return function(*args, **kwargs)
        if name in ("to", "cpu"):
            return self._move(args[0], args[1:] if name == "to" else ["cpu"], kwargs)
        if kwargs.get("device") is not None:
            if not _means_gpu(kwargs["device"]):
                return function(*args, **kwargs)
            return tagged(function(*args, **kwargs | {"device": "cpu"}).clone())
        on_gpu = any(map(is_on_gpu, tensors_in([args, kwargs])))
        generator = kwargs.get("generator")
        if generator is not None and getattr(generator, "pretends", False) != on_gpu:
            raise RuntimeError(f"{name} got a generator of another device")
        if not on_gpu:
            return function(*args, **kwargs)
        if name == "__get__" and (field := function.__self__.__name__) in _WHERE:
            return _WHERE[field]
        if name in ("numpy", "__array__"):
            if not kwargs.get("force"):
                raise TypeError("A tensor on the GPU cannot become a numpy array")
            return args[0].detach().numpy().copy()
        self.waits += name in _READS
        _check_places(name, args, kwargs)
        return tagged(function(*args, **kwargs))

    def _move(self, tensor, args, kwargs):
        places = [a for a in args if isinstance(a, str | torch.device | torch.Tensor)]
        place = kwargs.get("device") or next(iter(places), tensor)
        dtypes = [getattr(a, "dtype", a) for a in (*args, kwargs.get("dtype"))]
        dtype = next((d for d in dtypes if isinstance(d, torch.dtype)), tensor.dtype)
        arrives, was_there = _means_gpu(place), is_on_gpu(tensor)
        self.waits += was_there and not arrives
        moved = tensor.to(dtype, copy=arrives != was_there)
        return tagged(moved) if arrives else moved


def _check_places(name, args, kwargs):
    operands = [args, kwargs]
    if name in ("__getitem__", "__setitem__") and is_on_gpu(args[0]):
        operands = args[2:]  # Indices may be on the CPU.
    # So may a single number, unless it is written to, or is a fused optimiser's count.
    strays = [t for t in tensors_in(operands) if not is_on_gpu(t)]
    in_place = name.endswith("_") and not name.endswith("__")
    if any(
        t.dim() or name == "_fused_adam_" or (in_place and t is args[0]) for t in strays
    ):
        raise RuntimeError(f"{name} got tensors on two devices")
    if name == "_fused_adam_":
        for group in zip(*args[:4], strict=True):
            if len({t.stride() for t in group}) > 1 and min(group[0].shape) > 1:
                raise RuntimeError("A weight and its moments are laid out differently")
