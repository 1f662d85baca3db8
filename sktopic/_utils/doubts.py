"""Warnings that a result may mislead. A report repeats them for its readers."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_OPEN: ContextVar[tuple[list[str], ...]] = ContextVar("doubts", default=())


def doubt(
    message: str,
    category: type[Warning] = UserWarning,
    *,
    stacklevel: int,
    shared: str | None = None,
) -> None:
    """Warn, and note the problem, without its remedy, wherever doubts are gathered.

    A ``message`` that quotes the user's data needs a ``shared`` form that does not.
    """
    text = shared or getattr(message, "problem", message)
    for doubts in _OPEN.get():
        doubts += [] if text in doubts else [text]
    warnings.warn(message, category, stacklevel=stacklevel + 1)


@contextmanager
def gathering() -> Iterator[list[str]]:
    """Yield a list that gets this thread's doubts, however warnings are filtered."""
    doubts: list[str] = []
    token = _OPEN.set((*_OPEN.get(), doubts))
    try:
        yield doubts
    finally:
        _OPEN.reset(token)


def gathered() -> list[str]:
    """Return the doubts since the outermost :func:`gathering` began."""
    return list(next(iter(_OPEN.get()), []))
