"""Save an estimator, and load it."""

import warnings
from os import PathLike
from typing import Any

import numpy as np
import torch
from sklearn.utils.validation import check_is_fitted

from sktopic._files import AnyPath
from sktopic._persistence import container
from sktopic._persistence.classes import ESTIMATORS
from sktopic._persistence.objects import ModelWriter, model_reader
from sktopic._persistence.values import Codec, NotDataError
from sktopic._training.checks import available_device, resolve_device

# A fitted model gives the same results without these.
_OPTIONAL = {"memory", "net_callbacks", "word_vectors"}


def save(model: Any, path: AnyPath) -> None:
    """Write a fitted estimator to one file, which later versions can load.

    The file holds weights, parameters, the vectorizer and the optimiser's state, and no
    code. If writing fails, an earlier file stays whole.

    Parameters
    ----------
    model : estimator
        One of sktopic's. For a Pipeline or a search, use ``joblib.dump``.
    path : str or path
        The file, such as "topics.safetensors".

    Warns
    -----
    UserWarning
        If a parameter is code, such as a tokenizer, and must be passed to :func:`load`.

    Examples
    --------
    >>> import tempfile, sktopic
    >>> texts = sktopic.datasets.load_lee().data
    >>> model = sktopic.GSM(5, max_iter=2).fit(texts)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sktopic.save(model, f"{folder}/topics.safetensors")
    ...     loaded = sktopic.load(f"{folder}/topics.safetensors")
    >>> loaded.top_words() == model.top_words()
    True
    """
    if type(model) not in ESTIMATORS.values():
        raise TypeError(
            f"save takes one of sktopic's own estimators and then a path, but got a "
            f"{type(model).__name__}. Save a Pipeline, a search or a subclass with "
            "joblib.dump."
        )
    check_is_fitted(model)
    code = _find_code(model)
    writer = ModelWriter(dict(code))
    try:
        tree = writer.encode(model)
    except NotDataError as error:
        raise TypeError(
            f"This {type(model).__name__} holds a {error}, which a model file cannot. "
            "Save it with joblib.dump. A file takes labels, tags and categories that "
            "are text, numbers or dates, and a TopicVectorizer, CountVectorizer or "
            "TfidfVectorizer."
        ) from None
    slots = sorted({name for _, name in code})
    container.write(path, "model", {"slots": slots, "model": tree}, writer.arrays)
    if slots:
        warnings.warn(f"{path} {_how_to_supply(slots)}.", stacklevel=2)


def load(path: AnyPath, *, device: Any = None, **params: Any) -> Any:
    """Read an estimator that :func:`save` wrote. No code in the file can run.

    Parameters
    ----------
    path : str or path
        The file.
    device : str or torch.device, default=None
        Where the model runs. None is where it was fitted, or the CPU if this machine
        lacks that GPU.
    **params
        The parameters that :func:`save` had to leave out, such as
        ``vectorizer__tokenizer``. ``embedding_model`` can also name a new folder.

    Returns
    -------
    model : estimator
        It gives the same results, and can go on with ``partial_fit``.

    Examples
    --------
    >>> import tempfile, sktopic
    >>> texts = sktopic.datasets.load_lee().data
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sktopic.save(sktopic.GSM(5, max_iter=2).fit(texts), f"{folder}/topics")
    ...     model = sktopic.load(f"{folder}/topics", device="cpu")
    >>> model.partial_fit(texts[:50]).n_iter_
    3
    """
    device = None if device is None else resolve_device(device)
    tree, arrays = container.read(path, "model")
    with container.reporting_damage(path):
        slots = sorted(tree["slots"])
        model = model_reader(arrays, params).decode(tree["model"])
        check_is_fitted(model)
    _check_supplied(path, slots, params, hasattr(model, "embedding_model"))
    if "embedding_model" in params:
        model._replace_embedding_model(params["embedding_model"])
    if hasattr(model, "net_"):
        model.device_ = device or available_device(model.device_)
        model.net_.move_to(model.device_)
        model.net_.callbacks = list(model.net_callbacks or ())
        model.net_.initialize_callbacks()
    return model


def _find_code(model: Any) -> list[tuple[int, str]]:
    """Return the identity and the name of each parameter that a file cannot hold."""
    owners = [("", model)] + [
        ("vectorizer__", getattr(model, name, None))
        for name in ("vectorizer", "vectorizer_")
    ]
    return [
        (id(value), prefix + name)
        for prefix, owner in owners
        if hasattr(owner, "get_params")
        for name, value in owner.get_params(deep=False).items()
        if name not in ("vectorizer", "dtype") and not _is_data(name, value)
    ]


def _is_data(name: str, value: Any) -> bool:
    if name == "word_vectors":
        # A model holds those of its own words, and the rest can take gigabytes.
        return isinstance(value, str | PathLike | np.ndarray | torch.Tensor | None)
    try:
        Codec().encode(value)
    except NotDataError:
        return False
    return True


def _check_supplied(
    path: AnyPath, slots: list[str], params: dict[str, Any], embeds: bool
) -> None:
    accepted = {*slots, "embedding_model"} if embeds else set(slots)
    if unknown := sorted(params.keys() - accepted):
        raise TypeError(
            f"load got {unknown[0]}, but {path} lacks {', '.join(slots) or 'nothing'}. "
            "Change other parameters with set_params, after loading."
        )
    if needed := [n for n in slots if n not in _OPTIONAL and params.get(n) is None]:
        raise ValueError(f"{path} {_how_to_supply(needed)}.")
    if missing := [name for name in slots if name not in params]:
        warnings.warn(
            f"{path} {_how_to_supply(missing)}, or pass None. Only training differs.",
            stacklevel=3,
        )


def _how_to_supply(names: list[str]) -> str:
    arguments = ", ".join(f"{name}=..." for name in names)
    return (
        f"lacks {', '.join(names)}: a model file holds no code or foreign objects. "
        f"Supply what fit used, with sktopic.load(path, {arguments})"
    )
