"""The text of a warning or an error, with a remedy for each kind of user."""

from typing import Self


class Advice(str):
    """A problem and its remedy in Python, which also holds the remedy in the command.

    It is the message of any exception or warning, so those keep their usual classes.
    Leave ``command`` out if no option can help, and ``problem`` if it differs too.

    Examples
    --------
    >>> error = ValueError(
    ...     Advice("No GPU.", python="Pass device='cpu'.", command="Pass --device cpu.")
    ... )
    >>> print(error)
    No GPU. Pass device='cpu'.
    >>> print(error.args[0].for_command)
    No GPU. Pass --device cpu.
    """

    problem: str
    for_command: str

    def __new__(cls, problem: str = "", *, python: str, command: str = "") -> Self:
        advice = super().__new__(cls, f"{problem} {python}".lstrip())
        command = command or f"From Python: {python}"
        advice.problem = problem
        advice.for_command = f"{problem} {command}".lstrip()
        return advice

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # A search's workers pickle their errors, and only Python runs searches.
        return str, (str(self),)
