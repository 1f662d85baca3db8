"""Save an estimator, and load it."""

import warnings
from typing import Any

from sklearn.utils.validation import check_is_fitted

import sktopic
from sktopic._embeddings.cache import model_version
from sktopic._persistence.format_1 import read_format_1
from sktopic._persistence.format_2 import from_format_2
from sktopic._persistence.slots import OPTIONAL, Slots
from sktopic._persistence.state import describe, file_kinds, restore
from sktopic._training.devices import available_device, cpu_by_default, resolve_device
from sktopic._utils import container
from sktopic._utils.advice import Advice
from sktopic._utils.files import AnyPath
from sktopic._utils.values import Codec, NotDataError


def save(model: Any, path: AnyPath) -> None:
    """Write a fitted estimator to one file, which later versions can load.

    The file holds weights, parameters, the vectorizer and the optimiser's state, and no
    code. If writing fails, an earlier file stays whole.

    Parameters
    ----------
    model : estimator
        One of sktopic's, alone or in :class:`Passages`. For a Pipeline or a search, use
        ``joblib.dump``.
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
    if type(model) is not getattr(sktopic, type(model).__name__, None):
        raise TypeError(
            f"save takes one of sktopic's own estimators and then a path, but got a "
            f"{type(model).__name__}. Save a Pipeline, a search or a subclass with "
            "joblib.dump."
        )
    check_is_fitted(model)
    slots = Slots()
    codec = Codec(file_kinds(slots, {}))
    try:
        tree = codec.encode(describe(model, slots))
    except NotDataError as error:
        raise TypeError(
            f"This {type(model).__name__} holds a {error}, which a model file cannot. "
            "Save it with joblib.dump. A file takes labels, tags and categories that "
            "are text, numbers or dates, and a TopicVectorizer, CountVectorizer or "
            "TfidfVectorizer."
        ) from None
    names = sorted(slots.names)
    container.write(path, "model", {"slots": names, "model": tree}, codec.arrays)
    if names:
        warnings.warn(_how_to_supply(path, names), stacklevel=2)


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
    version, tree, arrays = container.read(path, "model")
    with cpu_by_default(), container.reporting_damage(path):
        slots = sorted(tree["slots"])
        if version == 1:
            state = from_format_2(read_format_1(tree, arrays, params))
        else:
            upgrade = from_format_2 if version == 2 else dict
            kinds = file_kinds(Slots(), params, upgrade)
            state = upgrade(Codec(kinds, arrays).decode(tree["model"]))
        own = state.get("inner", state)  # Passages holds its model inside.
        embeds = "embedding_model" in own["params"]
    _check_supplied(path, slots, params, embeds)
    if "embedding_model" in params:
        _replace_embedding_model(own, params["embedding_model"])
        if own is not state:
            state["params"]["estimator"]["embedding_model"] = params["embedding_model"]
    with cpu_by_default(), container.reporting_damage(path):
        model = restore(state)
        check_is_fitted(model)
    inner = model if own is state else model.estimator_
    if hasattr(inner, "net_"):
        # Outside the block above, since a full GPU is not the file's fault.
        inner.device_ = device or available_device(own["device"])
        inner.net_.move_to(inner.device_)
    return model


def _replace_embedding_model(state: dict[str, Any], source: Any) -> None:
    """Take the model that ``fit`` used from another place."""
    state["params"]["embedding_model"] = source
    state["changed_params"].pop("embedding_model", None)
    if embedder := state["input"]["embedder"]:
        embedder |= {"source": source, "version": model_version(source)}


def _check_supplied(
    path: AnyPath, slots: list[str], params: dict[str, Any], embeds: bool
) -> None:
    accepted = {*slots, "embedding_model"} if embeds else set(slots)
    if unknown := sorted(params.keys() - accepted):
        raise TypeError(
            f"load got {unknown[0]}, but {path} lacks {', '.join(slots) or 'nothing'}. "
            "Change other parameters with set_params, after loading."
        )
    if needed := [n for n in slots if n not in OPTIONAL and params.get(n) is None]:
        raise ValueError(_how_to_supply(path, needed))
    if missing := [name for name in slots if name not in params]:
        otherwise = ", or pass None. Only training differs"
        warnings.warn(_how_to_supply(path, missing, otherwise), stacklevel=3)


def _how_to_supply(path: AnyPath, names: list[str], otherwise: str = "") -> Advice:
    arguments = ", ".join(f"{name}=..." for name in names)
    return Advice(
        f"{path} lacks {', '.join(names)}: a model file holds no code or foreign "
        "objects.",
        python=f"Supply what fit used, with sktopic.load(path, {arguments})"
        f"{otherwise}.",
    )
