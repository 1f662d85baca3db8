"""What CombinedTM and ZeroShotTM share: ProdLDA, fed with sentence embeddings."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted
from torch import Tensor, nn

from sktopic._corpus.columns import as_names, take_columns
from sktopic._corpus.corpus import Corpus
from sktopic._corpus.embedding_cache import embed, model_version
from sktopic._corpus.validation import (
    Documents,
    as_documents,
    as_embeddings,
    is_tokenized,
)
from sktopic._estimator_utils import HasMethods, StrOptions, atomic_fit
from sktopic._models.avitm import BaseAVITM
from sktopic._nn.batch import Batch
from sktopic._nn.decoders import ProductDecoder
from sktopic._training.topic_start import cluster_log_lift

# Of a standardised embedding. At a length of 1, topics are less diverse.
_TYPICAL_LENGTH = 5.0


class Embeddings(nn.Module):
    """Take a batch's embeddings, at the scale that the first layer expects."""

    mean: Tensor

    def __init__(self, training: NDArray[np.float32], *, standardize: bool) -> None:
        super().__init__()
        self.n_out = training.shape[1]
        self.register_buffer(
            "mean", torch.from_numpy(training.mean(axis=0) * standardize)
        )
        # One scale for all dimensions keeps the distances between documents.
        spread = float(np.sqrt(training.var(axis=0).sum()))
        varies = spread > 1e-4 * np.abs(training).max()
        self.scale = _TYPICAL_LENGTH / spread if standardize and varies else 1.0

    def forward(self, batch: Batch) -> Tensor:
        """Return the embeddings."""
        return (batch.side["embeddings"] - self.mean) * self.scale


@dataclass(kw_only=True, eq=False, repr=False)
class BaseContextualModel(BaseAVITM):
    """ProdLDA whose first layer reads a frozen embedding of the document."""

    embedding_model: Any = "sentence-transformers/all-MiniLM-L6-v2"
    embedding_columns: Any = None
    long_documents: str = "truncate"
    standardize_embeddings: bool = True
    memory: Any = None

    _parameter_docs = """
    init : {"auto", "nmf", "kmeans", "random"}
        How the topics start. "auto" is "nmf", unless there are fewer documents or
        words than topics. "kmeans" starts from clusters of the embeddings, which gives
        mixtures that classify better, and less coherent words.
    embedding_model : str, path or object with ``encode``
        A sentence-transformers model, its name or its folder. It gets the raw text, and
        token lists joined by spaces. A name is loaded at ``fit``, once in a process,
        and only if there is text to encode. Clones share the object.
    embedding_columns : list of str, str or None
        Columns of ``X`` that hold precomputed embeddings, one for each dimension, or a
        single column of vectors. ``embedding_model`` is then not used.
    long_documents : {"truncate", "chunk"}
        "truncate" embeds as much of a document as the model takes, and warns of what
        is cut off. "chunk" embeds all of it in pieces, and averages them.
    standardize_embeddings : bool
        Whether embeddings are centred and brought to a common scale.
    memory : str, path, joblib.Memory or None
        A folder in which processes and later runs share embeddings. Without it, each
        process keeps up to 256 MB of them for each of its last three models.
    """
    _attribute_docs = """
    embedding_size_ : int
        Length of the embeddings.
    """
    _decoder = ProductDecoder
    _shared: ClassVar[tuple[str, ...]] = ("embedding_model",)
    _published: ClassVar[dict[str, Any]] = {
        "embedding_model": "sentence-transformers/paraphrase-distilroberta-base-v2",
        "long_documents": "truncate",
        "standardize_embeddings": False,
    }
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "init": [StrOptions({"auto", "nmf", "kmeans", "random"})],
        "embedding_model": [str, PathLike, HasMethods(["encode"])],
        "embedding_columns": [str, "array-like", None],
        "long_documents": [StrOptions({"truncate", "chunk"})],
        "standardize_embeddings": ["boolean"],
        "memory": [str, PathLike, HasMethods(["cache"]), None],
    }

    def fit(self, X: Any, y: Any = None, embeddings: Any = None) -> Self:
        """Learn topics. If that fails, the estimator stays as it was.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings or lists of tokens. A matrix needs ``embeddings``.
        y : None
            Ignored.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        with atomic_fit(self) as draft:
            draft._fit(X, one_pass=False, embeddings=embeddings)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, embeddings: Any = None
    ) -> NDArray[np.float64]:
        """Learn topics and return the documents' mixtures, reading the text once.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings or lists of tokens. A matrix needs ``embeddings``.
        y : None
            Ignored.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            What ``fit(X).transform(X)`` gives.
        """
        with atomic_fit(self) as draft:
            return draft._infer(draft._fit(X, one_pass=False, embeddings=embeddings))

    def partial_fit(self, X: Any, y: Any = None, embeddings: Any = None) -> Self:
        """Make one pass over a chunk of documents, at a constant learning rate.

        The first call fixes the vocabulary, the weighting, the start and the network.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings or lists of tokens. A matrix needs ``embeddings``.
        y : None
            Ignored.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        self : object
            The updated estimator.
        """
        return self._partial_fit(X, embeddings=embeddings)

    def transform(self, X: Any, embeddings: Any = None) -> NDArray[np.float64]:
        """Infer each document's mixture of topics, at the posterior mean.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings or lists of tokens. A matrix needs ``embeddings``.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, from the same model as those seen in ``fit``.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            Rows sum to 1. No known word is needed. A blank text gets equal shares.
        """
        check_is_fitted(self)
        return self._infer(self._read(X, reset=False, embeddings=embeddings))

    def _side_columns(self) -> list[Any]:
        return as_names(self.embedding_columns)

    def _read(self, X: Any, *, reset: bool, **side: Any) -> Corpus:
        # Read once: X may be an iterator.
        words = self._select_words(X)
        documents = as_documents(words)
        matrix = self._read_words(documents or words, reset=reset)
        given = self._given_embeddings(X, side.get("embeddings"))
        if reset:
            self._embedder_: dict[str, Any] | None = None
        vectors = as_embeddings(
            self._embed(documents, reset) if given is None else given
        )
        if len(vectors) != matrix.shape[0]:
            raise ValueError(
                f"X has {matrix.shape[0]} documents, but embeddings has {len(vectors)} "
                "rows. Pass one row for each document, in the same order."
            )
        if reset:
            self.embedding_size_ = vectors.shape[1]
        elif vectors.shape[1] != self.embedding_size_:
            raise ValueError(
                f"The embeddings have {vectors.shape[1]} dimensions, but those in fit "
                f"had {self.embedding_size_}. Make both with the same model."
            )
        if given is None and documents:
            vectors[[not "".join(document).strip() for document in documents]] = 0
        return Corpus(matrix, {"embeddings": vectors})

    def _given_embeddings(self, X: Any, embeddings: Any) -> Any:
        names = self._side_columns()
        if embeddings is None:
            return take_columns(X, names, "embedding_columns") if names else None
        if isinstance(X, pd.DataFrame) and X.columns.isin(names).any():
            raise ValueError(
                "Embeddings come both as embeddings= and as embedding_columns of X. "
                "Pass one of the two."
            )
        return embeddings

    def _embed(self, documents: Documents | None, reset: bool) -> NDArray[np.float32]:
        if documents is None:
            raise ValueError(
                f"{type(self).__name__} embeds text, but X is a matrix. Pass the "
                "texts, with the vectorizer as this model's vectorizer parameter and "
                "not as a step before it, or pass embeddings=."
            )
        if reset:
            # Kept, so that later changes to the parameters cannot mix two models.
            self._embedder_ = {
                "source": self.embedding_model,
                "version": model_version(self.embedding_model),
                "chunk": self.long_documents == "chunk",
            }
        elif self._embedder_ is None:
            raise ValueError(
                f"This {type(self).__name__} was fitted on precomputed embeddings. "
                "Pass embeddings= here too, made with the same model."
            )
        return embed(
            list(map(" ".join, documents)) if is_tokenized(documents) else documents,
            **self._embedder_,
            device=self.device_,
            memory=self.memory,
            verbose=bool(self.verbose),
        )

    def _replace_embedding_model(self, source: Any) -> None:
        """Take the model that ``fit`` used from another place."""
        self.embedding_model = source
        if self._embedder_:
            self._embedder_ |= {"source": source, "version": model_version(source)}

    def _embeddings(self, target: Corpus) -> Embeddings:
        standardize = bool(self.standardize_embeddings)
        return Embeddings(target.side["embeddings"], standardize=standardize)

    def _start_topics(self, corpus: Corpus, seed: int) -> NDArray[np.float64]:
        if self.init_ == "nmf":
            return super()._start_topics(corpus, seed)
        vectors = corpus.side["embeddings"]
        return cluster_log_lift(corpus.matrix, vectors, self.n_components, seed)

    def _is_blank(self, corpus: Corpus) -> NDArray[np.bool_]:
        return ~corpus.has_words & ~corpus.side["embeddings"].any(axis=1)
