"""What readers are given, and what each of them does."""

from abc import ABCMeta, abstractmethod
from typing import Any, NamedTuple

from scipy import sparse

from sktopic._data.corpus import Corpus
from sktopic._data.cut import Cut
from sktopic._data.schema import Schema
from sktopic._text.documents import Documents
from sktopic._text.tokens import Tokens


class Given(NamedTuple):
    """The arguments of a call such as ``fit`` or ``transform``."""

    X: Any
    y: Any = None
    classes: Any = None
    embeddings: Any = None
    tags: Any = None


class Source(NamedTuple):
    """Those arguments, with their words read."""

    given: Given
    #: None if the words came as a matrix.
    documents: Documents | None
    matrix: sparse.csr_array
    #: All the words, known or not, if the vectorizer hands them on.
    tokens: Tokens | None = None
    #: If ``documents`` are clauses, where the given ones were cut.
    cut: Cut | None = None

    def corpus(self) -> Corpus:
        """Return the words, for the side readers to add to."""
        return Corpus(self.matrix, all_words=self.tokens, cut=self.cut)


class SideReader(metaclass=ABCMeta):
    """Add one kind of side input to a corpus.

    A reader holds parameters only. What it learns goes into the schema.
    """

    def columns(self) -> list[Any]:
        """Return the columns of a DataFrame that hold this input, and no words."""
        return []

    def fit_read(
        self, source: Source, schema: Schema, corpus: Corpus, *, stream: bool
    ) -> tuple[Schema, Corpus]:
        """Learn from the first documents, and read them. A stream has more to come."""
        return schema, self.read(source, schema, corpus)

    def read_chunk(
        self, source: Source, schema: Schema, corpus: Corpus
    ) -> tuple[Schema, Corpus]:
        """Read a later chunk of a stream, which may extend the schema."""
        return schema, self.read(source, schema, corpus)

    @abstractmethod
    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Return ``corpus`` with this input."""

    def attributes(self, schema: Schema) -> dict[str, Any]:
        """Return the estimator's fitted attributes that describe this input."""
        return {}
