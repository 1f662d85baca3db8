"""What the first documents fix about all later input, and so a module's sizes."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._data.covariates import Covariate
from sktopic._text.languages import is_mixed

COVARIATE_KINDS = ("prior_covariates", "topic_covariates")


@dataclass(frozen=True, eq=False)
class Schema:
    """What the readers learned in ``fit``. Each sets the fields of its own input."""

    n_words: int
    #: The fitted vectorizer, if the words came as text.
    vectorizer: Any = None
    #: The columns' names, if the words came as a DataFrame.
    feature_names: NDArray[np.object_] | None = None
    #: How each column is encoded, for each of ``COVARIATE_KINDS`` that is in use.
    covariates: Mapping[str, list[Covariate]] = field(default_factory=dict)
    classes: Any = ()
    tags: list[Hashable] = field(default_factory=list)
    embedding_size: int = 0
    #: The "source", "version" and "chunk" that embed text, unless vectors were given.
    embedder: dict[str, Any] | None = None
    #: The length of pretrained word vectors, and the share of words that have one.
    word_vector_size: int | None = None
    word_vector_coverage: float | None = None
    #: Whether all words of a text, and their pieces, are read beside the vocabulary.
    is_spelled: bool = False
    #: Whether texts are read clause by clause, since they list several subjects.
    by_clause: bool = False
    #: The seeded themes, if there are any.
    codebook: Any = None

    @property
    def joins_languages(self) -> bool:
        """Whether the texts are in several languages, which embeddings can bridge."""
        return bool(self.embedding_size) and is_mixed(self.vectorizer)

    def for_whole_texts(self) -> Self:
        """Return the schema that reads one row for each document."""
        return replace(self, by_clause=False)

    def words(self) -> Any:
        """Return the word of each column, or None after a bare matrix."""
        if self.vectorizer is None:
            return self.feature_names
        return self.vectorizer.get_feature_names_out()

    def covariate_names(self, kind: str) -> list[str]:
        """Return the names of the encoded columns of one kind of covariates."""
        return [n for c in self.covariates.get(kind, ()) for n in c.feature_names]
