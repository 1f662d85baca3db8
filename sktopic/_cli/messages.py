"""Speak to the user of the command."""

import re
import sys

from sktopic._utils.advice import Advice

#: What PyTorch says of a GPU that is full, taken or unsupported. It has no one class.
_GPU_FAULT = (
    r"CUDA (?:error: )?out of memory|CU\w+_ALLOC_FAILED|no kernel image is available|"
    r"device\(s\) is/are busy or unavailable"
)


def tell(message: str) -> None:
    """Print progress or a problem, apart from the results on standard output."""
    print(message, file=sys.stderr, flush=True)


def gpu_fault(error: Exception) -> str | None:
    """Return what is wrong with the GPU, if that is the error's cause."""
    found = isinstance(error, RuntimeError) and re.search(_GPU_FAULT, str(error))
    return found[0] if found else None


def in_options(problem: BaseException) -> str:
    """Return an error's or a warning's text, in the command's terms."""
    if isinstance(problem, OSError) and problem.strerror:
        place = f": {problem.filename}" if problem.filename else ""
        return f"{problem.strerror}{place}"
    message = problem.args[0] if problem.args else None
    if isinstance(message, Advice):
        return message.for_command
    if isinstance(problem, MemoryError):
        return "Memory ran out. Fit a sample of the rows, and apply it to the rest."
    return str(problem)
