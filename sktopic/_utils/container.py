"""A JSON tree and its arrays, in one safetensors file."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from sktopic import __version__
from sktopic._utils.advice import Advice
from sktopic._utils.files import AnyPath, write_atomically

FORMAT_VERSION = 3

Arrays = dict[str, NDArray[Any]]


def write(path: AnyPath, kind: str, tree: Any, arrays: Arrays) -> None:
    """Write a file of this kind."""
    # As an array, since safetensors limits the size of its header.
    text = json.dumps(tree, allow_nan=False, separators=(",", ":")).encode()
    arrays = {"json": np.frombuffer(text, np.uint8), **arrays}
    metadata = {
        "format": f"sktopic {kind}",
        "format_version": str(FORMAT_VERSION),
        "sktopic_version": __version__,
        "crc32": _checksum(arrays, FORMAT_VERSION),
    }
    write_atomically(path, safetensors.numpy.save(arrays, metadata))


def read(path: AnyPath, kind: str) -> tuple[int, Any, Arrays]:
    """Return the format version, the tree and the arrays of a file of this kind."""
    location = Path(path).expanduser()
    location.open("rb").close()  # Python's errors name the file and the cause.
    try:
        # This checks every declared size against that of the file.
        file = safetensors.safe_open(location, "numpy")
    except safetensors.SafetensorError as error:
        raise ValueError(
            Advice(
                f"{path} is cut short, or is no sktopic {kind} ({error}). Copy it "
                "again.",
                python="A file from pickle or joblib must be opened with those.",
            )
        ) from error
    with file:
        metadata = file.metadata() or {}
        if metadata.get("format") != f"sktopic {kind}":
            raise ValueError(
                f"{path} is a safetensors file, but no sktopic {kind}. Pass a file "
                "that sktopic.save wrote."
            )
        version = metadata.get("format_version", "")
        if version not in map(str, range(1, FORMAT_VERSION + 1)):
            raise ValueError(
                f"{path} has format {version}, from sktopic "
                f"{metadata.get('sktopic_version')}, and sktopic {__version__} reads "
                f"formats up to {FORMAT_VERSION}. Upgrade sktopic."
            )
        with reporting_damage(path):
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
            if _checksum(arrays, int(version)) != metadata["crc32"]:
                raise ValueError("the checksum does not match")
            return int(version), json.loads(arrays.pop("json").tobytes()), arrays


@contextmanager
def reporting_damage(path: AnyPath) -> Iterator[None]:
    """Blame the file for whatever goes wrong while its content is read."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(
            f"{path} is damaged ({type(error).__name__}: {error}). Restore it from a "
            "copy, or delete it and fit again."
        ) from error


def _checksum(arrays: Arrays, version: int) -> str:
    crc = 0
    for name, array in sorted(arrays.items()):
        if version > 1:
            header = json.dumps([name, array.dtype.name, array.shape])
            crc = zlib.crc32(header.encode(), crc)
        crc = zlib.crc32(array.data, crc)
    return f"{crc:08x}"
