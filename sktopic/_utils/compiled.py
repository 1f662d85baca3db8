"""Compile loops with numba."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return a decorator that compiles with numba's ``options``, without the GIL."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:
            # No folder for a cache is writable, so each process compiles for itself.
            return njit(nogil=True, **options)(function)

    return decorate
