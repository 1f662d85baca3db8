"""Run the command, and turn errors and warnings into messages."""

import atexit
import gc
import io
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from sktopic._cli.arguments import build_parser
from sktopic._cli.imports import importing
from sktopic._cli.messages import gpu_fault, in_options, tell
from sktopic._utils.doubts import gathering

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run ``sktopic`` with these arguments, and return its exit status."""
    parser = build_parser()
    options = parser.parse_args(arguments)
    if options.command is None:
        parser.print_help()
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every console has every letter.
        sys.stdout.reconfigure(errors="replace")
    atexit.register(gc.freeze)  # A last collection would take half a second.
    seen = set()

    def note(message: Any, *_: object, **__: object) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            tell(f"Note: {in_options(message)}")

    try:
        with warnings.catch_warnings(action="ignore"), gathering():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = note
            # Imported only now, so that --help waits for no library.
            with importing():
                commands = import_module("sktopic._cli.commands")
            getattr(commands, options.command)(options)
    except (ImportError, MemoryError, OSError, ValueError) as error:
        tell(f"Error: {in_options(error)}")
        return 1
    except KeyboardInterrupt:
        tell("Stopped.")
        return _INTERRUPTED
    except Exception as error:
        if fault := gpu_fault(error):
            tell(f"Error: The GPU cannot do this ({fault}). Pass --device cpu.")
            return 1
        if sys.flags.dev_mode:
            raise
        tell(
            f"Error: sktopic has failed with {error!r}. Please report that, with the "
            "output of python -X dev -m sktopic and the same arguments."
        )
        return 1
    return 0
