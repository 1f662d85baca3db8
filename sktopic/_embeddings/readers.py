"""Read documents' embeddings, and pretrained word vectors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.columns import as_names, take_columns
from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given, SideReader, Source
from sktopic._data.schema import Schema
from sktopic._data.validation import as_embeddings
from sktopic._embeddings.cache import embed, model_version
from sktopic._embeddings.word_vectors import align_word_vectors
from sktopic._text.documents import Documents, is_tokenized


@dataclass(frozen=True, eq=False)
class EmbeddingReader(SideReader):
    """Give "embeddings": precomputed ones, or those that a model makes of the text."""

    #: The estimator's name, for messages.
    model: str
    embedding_model: Any
    embedding_columns: Any
    chunk: bool
    prefix: str
    device: str
    memory: Any
    verbose: bool

    def columns(self) -> list[Any]:
        """Return the columns of precomputed embeddings."""
        return as_names(self.embedding_columns)

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn where embeddings come from, and their length."""
        if source.given.embeddings is None and not self.columns():
            if self.embedding_model is None:
                return schema, corpus
            # Kept, so that later changes to the parameters cannot mix two models.
            embedder = {
                "source": self.embedding_model,
                "version": model_version(self.embedding_model),
                "chunk": self.chunk,
                "prefix": self.prefix,
            }
            schema = replace(schema, embedder=embedder)
        vectors = self._vectors(source, schema)
        schema = replace(schema, embedding_size=vectors.shape[1])
        return schema, corpus.with_side(embeddings=vectors)

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add the embeddings, if the model was fitted with any."""
        if not schema.embedding_size:
            if source.given.embeddings is not None:
                raise ValueError(
                    f"This {self.model} was fitted without embeddings. Leave them out, "
                    "or fit it again with them."
                )
            return corpus
        vectors = self._vectors(source, schema)
        if vectors.shape[1] != schema.embedding_size:
            raise ValueError(
                f"The embeddings have {vectors.shape[1]} dimensions, but those in fit "
                f"had {schema.embedding_size}. Make both with the same model."
            )
        return corpus.with_side(embeddings=vectors)

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the embeddings' length."""
        return {"embedding_size_": schema.embedding_size}

    def embed(
        self, documents: Documents | None, embedder: dict[str, Any] | None
    ) -> NDArray[np.float32]:
        """Return the documents' embeddings, and zeros for a blank one."""
        if documents is None:
            raise ValueError(
                f"{self.model} embeds text, but X is a matrix. Pass the texts, with "
                "the vectorizer as this model's vectorizer parameter and not as a step "
                "before it, or pass embeddings=."
            )
        if embedder is None:
            raise ValueError(
                f"This {self.model} was fitted on precomputed embeddings. Pass "
                "embeddings= here too, made with the same model."
            )
        texts = list(map(" ".join, documents)) if is_tokenized(documents) else documents
        options: Any = {"device": self.device, "memory": self.memory, **embedder}
        vectors = as_embeddings(embed(texts, verbose=self.verbose, **options))
        vectors[[not text.strip() for text in texts]] = 0
        return vectors

    def _vectors(self, source: Source, schema: Schema) -> NDArray[np.float32]:
        given = self._precomputed(source.given)
        if given is None:
            return self.embed(source.documents, schema.embedder)
        vectors, n_documents = as_embeddings(given), source.matrix.shape[0]
        if len(vectors) != n_documents:
            raise ValueError(
                f"X has {n_documents} documents, but embeddings has {len(vectors)} "
                "rows. Pass one row for each document, in the same order."
            )
        return vectors

    def _precomputed(self, given: Given) -> Any:
        X, names = given.X, self.columns()
        if given.embeddings is None:
            return take_columns(X, names, "embedding_columns") if names else None
        if isinstance(X, pd.DataFrame) and X.columns.isin(names).any():
            raise ValueError(
                "Embeddings come both as embeddings= and as embedding_columns of X. "
                "Pass one of the two."
            )
        return given.embeddings


@dataclass(frozen=True, eq=False)
class WordVectorReader(SideReader):
    """Give the first documents' corpus its ``word_vectors``, if there are any."""

    word_vectors: Any

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Look the vocabulary up."""
        if self.word_vectors is None:
            return schema, corpus
        vectors = align_word_vectors(self.word_vectors, schema.words(), schema.n_words)
        schema = replace(
            schema,
            word_vector_size=vectors.shape[1],
            word_vector_coverage=float(np.isfinite(vectors[:, 0]).mean()),
        )
        return schema, replace(corpus, word_vectors=vectors)

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add nothing: the module holds the vectors by now."""
        return corpus

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the share of words that have a vector."""
        return {"word_vector_coverage_": schema.word_vector_coverage}
