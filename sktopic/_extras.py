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
