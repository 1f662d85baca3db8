"""Fit one model in several processes, each on its own shard of the documents."""

from typing import Any

from sklearn.base import is_classifier

from sktopic._data.readers.base import Given
from sktopic._data.readers.labels import check_labels
from sktopic._models.checks import held_out_share
from sktopic._models.fitting import drafting, fit_from_start
from sktopic._training.devices import resolve_device
from sktopic._training.ranks import Ranks


def fit_distributed(model: Any, X: Any, y: Any = None, embeddings: Any = None) -> Any:
    """Fit one model on all ranks' documents. Call it on each rank, under ``torchrun``.

    The ranks pool a sample of at most 100,000 documents, which decides the vocabulary,
    the weighting, the start and the ranking of words. Training reads every document.

    Parameters
    ----------
    model : estimator
        ``ContrastTM`` or an autoencoder, with the same parameters on every rank.
        ``batch_size`` counts all ranks.
    X : documents, DataFrame, or matrix of shape (n_documents, n_words)
        This rank's shard. Shards can differ in size, but should be alike in content.
    y : array-like of shape (n_documents,), default=None
        The shard's labels, for a classifier.
    embeddings : array-like of shape (n_documents, size), default=None
        The shard's embeddings, for a model that takes them.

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
    ranks = Ranks(
        cpu=resolve_device(model.device) == "cpu",
        # A callback can freeze weights.
        has_unused_weights=model._has_unused_weights or bool(model.net_callbacks),
    )
    with ranks, drafting(model) as draft:
        y = check_labels(y, type(model).__name__) if is_classifier(model) else None
        fit_from_start(draft, Given(X, y, embeddings=embeddings), processes=ranks)
    return model


def _check_model(model: Any, embeddings: Any) -> None:
    name = type(model).__name__
    if not getattr(model, "_distributable", False):
        raise TypeError(
            f"{name} cannot be trained on several ranks. Pass ContrastTM or an "
            "autoencoder, such as GSM, or call fit or partial_fit in one process."
        )
    if held_out_share(model) or model.checkpoint_dir is not None:
        raise ValueError(
            "fit_distributed has no early stopping and no checkpoints. Pass "
            "early_stopping=False and checkpoint_dir=None."
        )
    if embeddings is not None and not hasattr(model, "embedding_model"):
        raise ValueError(f"{name} reads no embeddings. Leave them out.")
