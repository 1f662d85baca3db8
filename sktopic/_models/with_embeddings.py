"""The parameters and methods of a model that reads sentence embeddings."""

import warnings
from dataclasses import dataclass
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._data.readers.base import Given
from sktopic._data.readers.words import Readers
from sktopic._embeddings.readers import EmbeddingReader
from sktopic._models.base import BaseTopicModel
from sktopic._models.fitting import drafting, fit_chunk, fit_from_start
from sktopic._models.long_documents import infer_mixtures
from sktopic._utils.constraints import COUNT, HasMethods, StrOptions

EMBEDDING_MODEL = [str, PathLike, HasMethods(["encode"])]


@dataclass(kw_only=True, eq=False, repr=False)
class BaseEmbeddingModel(BaseTopicModel):
    """A topic model that takes a frozen embedding of each document beside its words."""

    embedding_model: Any = "sentence-transformers/all-MiniLM-L6-v2"
    embedding_columns: Any = None
    long_documents: str = "truncate"
    memory: Any = None
    embedding_prefix: str = ""
    embedding_sample: int | str | None = None

    _parameter_docs = """
    embedding_model : str, path or object with ``encode``
        A sentence-transformers model, its name or its folder. It gets the raw text, and
        token lists joined by spaces. A name is loaded at ``fit``, once in a process,
        and only if there is text to encode. Clones share the object. "auto" is
        all-MiniLM-L6-v2 if the vectorizer's ``language`` is English, and otherwise
        paraphrase-multilingual-MiniLM-L12-v2.
    embedding_columns : list of str, str or None
        Columns of ``X`` that hold precomputed embeddings, one for each dimension, or a
        single column of vectors. ``embedding_model`` is then not used.
    long_documents : {"truncate", "chunk"}
        "truncate" embeds as much of a document as the model takes, and warns of what
        is cut off. "chunk" embeds all of it in pieces, and averages them.
    memory : str, path, joblib.Memory or None
        A folder in which processes and later runs share embeddings. Without it, each
        process keeps up to 256 MB of them for each of its last three models.
    embedding_prefix : str
        Put before each text that is embedded, such as "query: " for the e5 models. It
        takes the place of the model's default prompt.
    embedding_sample : int, "auto" or None
        The most tokens (words and punctuation) that the encoder reads in ``fit``. Of a
        larger corpus it reads a sample, and teaches a linear model that then embeds all
        texts in familiar words, in ``transform`` too. "auto" reads up to 150,000 tokens
        whole, and 60,000 of any more. None reads every text.
    """
    _attribute_docs = """
    embedding_size_ : int
        Length of the embeddings.
    embedding_model_ : str, path, object or None
        The encoder in force, or None if ``fit`` used none.
    embedding_revision_ : str or None
        Its commit on the Hugging Face Hub, if it was given by name.
    embedding_sample_ : int or None
        About how many tokens it read as a sample, or None if there was no sample.
    """
    _shared: ClassVar[set[str]] = {"embedding_model"}
    _adjustable: ClassVar[set[str]] = {"embedding_columns", "memory"}
    _constraints: ClassVar[dict[str, Any]] = {
        "embedding_model": EMBEDDING_MODEL,
        "embedding_columns": [str, "array-like", None],
        "long_documents": [StrOptions({"truncate", "chunk"})],
        "memory": [str, PathLike, HasMethods(["cache"]), None],
        "embedding_prefix": [str],
        "embedding_sample": [StrOptions({"auto"}), *COUNT, None],
    }

    def fit(self, X: Any, y: Any = None, embeddings: Any = None) -> Self:
        """Learn topics. If that fails, the estimator stays as it was.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix, which cannot be embedded.
        y : None
            Ignored.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        with drafting(self) as draft:
            fit_from_start(draft, Given(X, embeddings=embeddings))
        return self

    def fit_transform(
        self, X: Any, y: Any = None, embeddings: Any = None
    ) -> NDArray[np.float64]:
        """Learn topics and return the documents' mixtures, reading the text once.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix, which cannot be embedded.
        y : None
            Ignored.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            What ``fit(X).transform(X)`` gives.
        """
        with drafting(self) as draft:
            return infer_mixtures(draft, Given(X, embeddings=embeddings), fit=True)

    def partial_fit(self, X: Any, y: Any = None, embeddings: Any = None) -> Self:
        """Learn from a chunk of documents, at a constant learning rate.

        The first call fixes the vocabulary, the weighting and the network. A call makes
        one pass, but ``ContrastTM`` up to ten until it has made 1,000 updates.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix, which cannot be embedded.
        y : None
            Ignored.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, in place of those of ``embedding_model``.

        Returns
        -------
        self : object
            The updated estimator.
        """
        fit_chunk(self, Given(X, embeddings=embeddings))
        return self

    def transform(self, X: Any, embeddings: Any = None) -> NDArray[np.float64]:
        """Infer each document's mixture of topics, without sampling.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Strings, lists of tokens, or a matrix, which cannot be embedded.
        embeddings : array-like of shape (n_documents, size), default=None
            Precomputed embeddings, from the same model as those seen in ``fit``.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            Rows sum to 1. A document with neither a known word nor an embedding gets
            equal shares. One far longer than those of the fit gets the mean of its
            pieces.
        """
        return infer_mixtures(self, Given(X, embeddings=embeddings))

    def _readers(self) -> Readers:
        return super()._readers().plus(self._embedding_reader())

    def _embed(self, texts: list[str]) -> NDArray[np.float32]:
        """Return what the encoder of ``fit`` itself, and no student, makes of texts."""
        with warnings.catch_warnings(action="ignore"):  # ``transform`` gives them.
            return self._embedding_reader().embed(texts, self._schema_.embedder)

    def _embedding_reader(self) -> EmbeddingReader:
        return EmbeddingReader(
            type(self).__name__,
            self.embedding_model,
            self.embedding_columns,
            chunk=self.long_documents == "chunk",
            prefix=self.embedding_prefix,
            device=self.device_,
            memory=self.memory,
            verbose=bool(self.verbose),
            sample=self.embedding_sample,
            is_optional=None in self._parameter_constraints["embedding_model"],
        )
