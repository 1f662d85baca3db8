"""Fit one model in several processes, each on its own shard of the documents."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.utils import _safe_indexing, check_consistent_length
from sklearn.utils.multiclass import unique_labels

from sktopic._corpus.corpus import Corpus
from sktopic._corpus.validation import as_documents, as_embeddings, as_matrix
from sktopic._estimator_utils import atomic_fit, draw_seeds
from sktopic._extras import import_extra
from sktopic._models.autoencoder import BaseAutoencoder
from sktopic._models.contextual import BaseContextualModel
from sktopic._models.scholar_base import BaseSCHOLAR
from sktopic._training.checks import resolve_device
from sktopic._training.distributed_net import DistributedNet

_MAX_SAMPLE = 100_000


def fit_distributed(model: Any, X: Any, y: Any = None, embeddings: Any = None) -> Any:
    """Fit one model on all ranks' documents. Call it on each rank, under ``torchrun``.

    The ranks pool a sample of at most 100,000 documents, which decides the vocabulary,
    the weighting, the start and the ranking of words. Training reads every document.

    Parameters
    ----------
    model : estimator
        An autoencoder, with the same parameters on every rank: any model but the
        adversarial ones, ``TopicVec`` and ``NTM``. ``batch_size`` counts all ranks.
    X : documents, DataFrame, or matrix of shape (n_documents, n_words)
        This rank's shard. Shards can differ in size, but should be alike in content.
    y : array-like of shape (n_documents,), default=None
        The shard's labels, for a classifier.
    embeddings : array-like of shape (n_documents, size), default=None
        The shard's embeddings, for ``CombinedTM`` and ``ZeroShotTM``.

    Returns
    -------
    model : estimator
        The same object, as an ordinary fitted model with equal weights on every rank.

    Examples
    --------
    In a script that ``torchrun --nproc-per-node=2 fit.py`` starts:

    >>> import os, sktopic
    >>> texts = sktopic.datasets.load_lee().data
    >>> shard = texts[int(os.environ["RANK"]) :: 2]  # doctest: +SKIP
    >>> model = sktopic.fit_distributed(sktopic.GSM(5), shard)  # doctest: +SKIP
    """
    _check_model(model, embeddings)
    accelerator = _join(model)
    with atomic_fit(model) as draft:
        with _failing_together():
            strategy = draft._check_training(one_pass=False)
            draft.device_ = "cpu" if draft.device_ == "cpu" else str(accelerator.device)
            data = _shard(draft, X, y, embeddings)
        seeds = _gather(draw_seeds(model.random_state, 3))[0]
        pooled = _pool_sample(data, seeds[1])
        if "y" in data:
            pooled["classes"] = unique_labels(*_gather(unique_labels(data["y"])))
        with _failing_together():
            sample = draft._read(reset=True, **pooled).without_empty_rows()
            shard = draft._read(reset=False, **data).without_empty_rows()
            if not len(shard):
                raise ValueError("Every document is empty. Give each rank some words.")
        n_documents = sum(_gather(len(shard)))
        with _failing_together():
            target = draft._prepare(sample, n_documents, strategy, seeds, False)
        _train(draft.net_, draft._weigh(shard), n_documents, accelerator)
        draft._read_net(target)
    return model


def _check_model(model: Any, embeddings: Any) -> None:
    name = type(model).__name__
    if not isinstance(model, BaseAutoencoder):
        raise TypeError(
            f"{name} cannot be trained on several ranks. Pass an autoencoder, such as "
            "GSM or ProdLDA, or call fit or partial_fit in one process."
        )
    if model.early_stopping or model.checkpoint_dir is not None:
        raise ValueError(
            "fit_distributed has no early stopping and no checkpoints. Pass "
            "early_stopping=False and checkpoint_dir=None."
        )
    if embeddings is not None and not isinstance(model, BaseContextualModel):
        raise ValueError(f"{name} reads no embeddings. Leave them out.")


def _join(model: Any) -> Any:
    """Join the other ranks, through gloo on a CPU and NCCL on a GPU."""
    accelerate = import_extra("accelerate", "distributed")
    wrapping = accelerate.DistributedDataParallelKwargs(
        broadcast_buffers=False,  # The first rank's shard may be the smallest.
        # SCHOLAR's batch norm fades out, and a callback can freeze weights.
        find_unused_parameters=isinstance(model, BaseSCHOLAR)
        or bool(model.net_callbacks),
    )
    return accelerate.Accelerator(
        cpu=resolve_device(model.device) == "cpu",
        device_placement=False,
        mixed_precision="no",
        kwargs_handlers=[wrapping],
    )


def _gather(value: Any) -> list[Any]:
    """Return each rank's value."""
    return import_extra("accelerate.utils", "distributed").gather_object([value])


@contextmanager
def _failing_together() -> Iterator[None]:
    """Raise on every rank if one fails, so that none is left waiting."""
    try:
        yield
    except Exception as error:
        _gather(f"{type(error).__name__}: {error}")
        raise
    for rank, problem in enumerate(_gather(None)):
        if problem:
            raise ValueError(f"Rank {rank} failed with {problem}")


def _shard(model: Any, X: Any, y: Any, embeddings: Any) -> dict[str, Any]:
    """Return what ``_read`` takes, in a form whose rows can be picked."""
    if sparse.issparse(X):
        X = X.tocsr()
    elif not isinstance(X, pd.DataFrame):
        X = as_documents(X) or np.asarray(X)
    # Checked before pooling, so that an error gives the position in the shard.
    if not as_documents(words := model._select_words(X)):
        as_matrix(words)
    data = {"X": X}
    if is_classifier(model):
        data["y"] = model._check_labels(y)
    if embeddings is not None:
        data["embeddings"] = as_embeddings(embeddings)
    check_consistent_length(*data.values())
    return data


def _pool_sample(data: dict[str, Any], seed: int) -> dict[str, Any]:
    """Return the same sample on every rank, drawn evenly from all shards."""
    size = len(data["X"]) if isinstance(data["X"], list) else data["X"].shape[0]
    n_drawn = math.ceil(size * min(_MAX_SAMPLE / max(sum(_gather(size)), 1), 1))
    rows = np.sort(np.random.default_rng(seed).choice(size, n_drawn, replace=False))
    parts = _gather({name: _safe_indexing(part, rows) for name, part in data.items()})
    return {name: _stack([part[name] for part in parts]) for name in data}


def _stack(parts: list[Any]) -> Any:
    first = parts[0]
    if len({np.shape(p)[1:] for p in parts if not isinstance(p, list)}) > 1:
        raise ValueError(
            "The ranks' shards have different numbers of columns. Pass text, or build "
            "all matrices with one fitted vectorizer."
        )
    if isinstance(first, list):
        return list(chain.from_iterable(parts))
    if isinstance(first, pd.DataFrame):
        # Categories that differ between shards would come out as plain numbers.
        categorical = dict.fromkeys(first.select_dtypes("category"), "category")
        return pd.concat(parts, ignore_index=True).astype(categorical)
    return sparse.vstack(parts) if sparse.issparse(first) else np.concatenate(parts)


def _train(net: Any, shard: Corpus, n_documents: int, accelerator: Any) -> None:
    """Train through a net that knows the other ranks, and hand the result back."""
    rank_net = DistributedNet(
        **net.get_settings() | {"verbose": net.verbose * accelerator.is_main_process},
        share=len(shard) / n_documents,
        n_batches=math.ceil(n_documents / net.batch_size),
        accelerator=accelerator,
        callbacks=net.callbacks,
        device=net.device,
    ).fit(shard)
    net.initialize().set_state(rank_net.get_state())
    net.history = rank_net.history
