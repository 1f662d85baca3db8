"""Gather class attributes to which each class in a hierarchy adds."""

from typing import Any


def merged_table(cls: type, name: str) -> dict[str, Any]:
    """Return the entries of all bases. A subclass's replace its parents'."""
    tables = (vars(base).get(name, {}) for base in reversed(cls.__mro__))
    return {key: value for table in tables for key, value in table.items()}


def merged_set(cls: type, name: str) -> set[str]:
    """Return the members of all bases."""
    return {member for base in cls.__mro__ for member in vars(base).get(name, ())}
