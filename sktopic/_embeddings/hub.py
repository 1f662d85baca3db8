"""Find a model on the Hugging Face Hub, or in the cache of its downloads."""

from pathlib import Path
from typing import Any

from sktopic._utils.advice import Advice

#: Seconds. The Hub's client alone would try every file again and again.
_PATIENCE = 5
_WEIGHTS = ("model.safetensors", "pytorch_model.bin", "model.safetensors.index.json")


class UnavailableError(OSError):
    """An embedding model is neither on this machine nor within reach."""

    @classmethod
    def of(cls, name: str, revision: str | None = None) -> "UnavailableError":
        """Return the error for a name or a folder."""
        which = f" at its revision {revision}" if revision else ""
        rest = (
            f"{name!r}{which}. Check the name and the connection, or pass a folder "
            "that holds the model."
        )
        return cls(
            Advice(
                "Cannot load",
                python=f"embedding_model={rest}",
                command=f"--embedding-model {rest}",
            )
        )


def is_hub_name(source: Any) -> bool:
    """Tell whether an ``embedding_model`` is a name, and no folder or object."""
    return isinstance(source, str) and not Path(source).is_dir()


def current_revision(name: str) -> str:
    """Return the commit that this machine has of a model, or else the Hub's latest."""
    from huggingface_hub import resolve_revision
    from huggingface_hub.errors import HFValidationError, RevisionResolutionError

    try:
        return resolve_revision(_repository(name), local_files_only=True).resolved
    except (HFValidationError, RevisionResolutionError) as error:
        if not is_reachable(name):
            raise UnavailableError.of(name) from error
    return resolve_revision(_repository(name)).resolved


def is_reachable(name: str) -> bool:
    """Ask the Hub, once and briefly, whether it has the model."""
    from huggingface_hub import model_info
    from huggingface_hub.utils import httpx

    try:
        model_info(_repository(name), timeout=_PATIENCE)
    except (OSError, ValueError, httpx.HTTPError):
        return False
    return True


def is_downloaded(name: str, revision: str | None) -> bool:
    """Tell whether this machine has the model's weights."""
    from huggingface_hub import try_to_load_from_cache

    return any(
        isinstance(try_to_load_from_cache(_repository(name), f, revision=revision), str)
        for f in _WEIGHTS
    )


def _repository(name: str) -> str:
    """Complete a short name, as sentence-transformers does."""
    if "/" in name:
        return name
    from sentence_transformers.util.misc import ORIGINAL_TRANSFORMER_MODELS

    is_whole = name.lower() in ORIGINAL_TRANSFORMER_MODELS
    return name if is_whole else f"sentence-transformers/{name}"
