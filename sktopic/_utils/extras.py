"""Import what an extra installs, when it is first needed."""

from importlib import import_module
from typing import Any


def import_extra(name: str, extra: str = "plot") -> Any:
    """Return a module, or say how to install it."""
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {name.partition('.')[0]}. Run pip install 'sktopic[{extra}]'."
        ) from error


def import_gensim(purpose: str, remedy: str) -> Any:
    """Return ``gensim.models``, or say that ``purpose`` needs it and what to do."""
    try:
        return import_module("gensim.models")
    except ModuleNotFoundError as error:
        raise ImportError(
            f"{purpose} needs gensim, which has no build for Python 3.14 or later. Run "
            f"pip install gensim under Python 3.11 to 3.13, or {remedy}.",
            name="gensim",
        ) from error
