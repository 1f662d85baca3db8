"""Read documents' embeddings, and pretrained word vectors."""

from dataclasses import asdict, dataclass, replace
from functools import partial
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
from sktopic._embeddings.choice import encoder_for
from sktopic._embeddings.hub import UnavailableError, current_revision, is_hub_name
from sktopic._embeddings.kept import kept_or_encoded
from sktopic._embeddings.sample import draw_pieces, resolve_budget
from sktopic._embeddings.student import Student
from sktopic._embeddings.word_vectors import align_word_vectors
from sktopic._text.documents import Documents, is_tokenized
from sktopic._text.vectorize import as_written
from sktopic._utils.advice import Advice
from sktopic._utils.doubts import doubt

# The keys of an embedder that say how the encoder reads.
_ENCODER_KEYS = ("source", "version", "revision", "chunk", "prefix")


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
    sample: int | str | None
    #: Whether the estimator can do with words alone.
    is_optional: bool

    def columns(self) -> list[Any]:
        """Return the columns of precomputed embeddings."""
        return as_names(self.embedding_columns)

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn where embeddings come from, and their length."""
        if source.given.embeddings is not None or self.columns():
            return self._read_first(source, schema, corpus)
        if self.embedding_model is None:
            return schema, corpus
        texts = self._texts(as_written(schema.vectorizer, source.documents))
        is_auto = (
            isinstance(self.embedding_model, str) and self.embedding_model == "auto"
        )
        encoder = encoder_for(schema.vectorizer) if is_auto else self.embedding_model
        try:
            embedder = self._fit_embedder(encoder, texts)
            return self._read_first(source, replace(schema, embedder=embedder), corpus)
        except UnavailableError:
            if not (is_auto and self.is_optional):
                raise
        doubt(
            Advice(
                f"The encoder {encoder} cannot be downloaded, so the topics come from "
                "the words alone, and are less accurate. Connect to the internet for "
                "one fit,",
                python="or pass embedding_model=None to ask for words alone.",
                command="or pass --embedding-model none to ask for words alone.",
            ),
            stacklevel=2,
            shared="No encoder was at hand, so the topics come from the words alone, "
            "and are less accurate.",
        )
        return schema, corpus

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
        """Return the embeddings' length, and what makes them."""
        embedder = schema.embedder or {}
        return {
            "embedding_size_": schema.embedding_size,
            "embedding_model_": embedder.get("source"),
            "embedding_revision_": embedder.get("revision"),
            "embedding_sample_": embedder.get("sample"),
        }

    def embed(
        self, documents: Documents | None, embedder: dict[str, Any] | None
    ) -> NDArray[np.float32]:
        """Return the encoder's own embeddings, and zeros for a blank document.

        No student stands in, since seeds and names need share no word with the corpus.
        """
        texts = self._texts(documents)
        if embedder is None:
            raise ValueError(
                f"This {self.model} was fitted on precomputed embeddings. Pass "
                "embeddings= here too, made with the same model."
            )
        options = {key: embedder[key] for key in _ENCODER_KEYS}
        options |= {"device": self.device, "memory": self.memory}
        encoder = partial(embed, verbose=self.verbose, **options)
        return _zero_blanks(as_embeddings(kept_or_encoded(texts, encoder)), texts)

    def _fit_embedder(self, encoder: Any, texts: list[str]) -> dict[str, Any]:
        """Return all that embeds text, safe from later changes to the parameters."""
        embedder = {
            "source": encoder,
            "version": model_version(encoder),
            "revision": current_revision(encoder) if is_hub_name(encoder) else None,
            "chunk": self.chunk,
            "prefix": self.prefix,
        }
        if budget := resolve_budget(texts, self.sample, chunk=self.chunk):
            pieces = draw_pieces(texts, budget)
            student = Student.taught(pieces, self.embed(pieces, embedder))
            embedder |= {"sample": budget, "student": asdict(student)}
        return embedder

    def _read_first(
        self, source: Source, schema: Schema, corpus: Corpus
    ) -> tuple[Schema, Corpus]:
        vectors = self._vectors(source, schema)
        schema = replace(schema, embedding_size=vectors.shape[1])
        return schema, corpus.with_side(embeddings=vectors)

    def _texts(self, documents: Documents | None) -> list[str]:
        if documents is None:
            raise ValueError(
                f"{self.model} embeds text, but X is a matrix. Pass the texts, with "
                "the vectorizer as this model's vectorizer parameter and not as a step "
                "before it, or pass embeddings=."
            )
        return list(map(" ".join, documents)) if is_tokenized(documents) else documents

    def _embed_corpus(
        self, documents: Documents | None, embedder: dict[str, Any] | None
    ) -> NDArray[np.float32]:
        """Embed by the student if there is one, and else by the encoder."""
        if embedder is None or "student" not in embedder:
            return self.embed(documents, embedder)
        texts, student = self._texts(documents), Student(**embedder["student"])
        encoder = partial(self.embed, embedder=embedder)
        return _zero_blanks(student.embed(texts, encoder, verbose=self.verbose), texts)

    def _vectors(self, source: Source, schema: Schema) -> NDArray[np.float32]:
        given = self._precomputed(source.given)
        if given is None:
            documents = as_written(schema.vectorizer, source.documents)
            return self._embed_corpus(documents, schema.embedder)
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


def _zero_blanks(vectors: NDArray[np.float32], texts: list[str]) -> NDArray[np.float32]:
    vectors[[not text.strip() for text in texts]] = 0
    return vectors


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
