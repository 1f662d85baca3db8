"""All that a model makes of some texts, so that nothing has to read them again."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sktopic._data.corpus import Corpus
from sktopic._data.cut import Cut
from sktopic._text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Reading:
    """A row for each document, or with a ``cut`` for each of their passages."""

    mixtures: NDArray[np.float64]
    #: All the words, known or not, if the vectorizer hands them on.
    tokens: Tokens | None = None
    embeddings: NDArray[np.float32] | None = None
    cut: Cut | None = None
    #: If the model reads those, what it has made of the rows' clauses.
    clauses: "Reading | None" = None

    @classmethod
    def of(cls, corpus: Corpus, mixtures: NDArray[np.float64]) -> Self:
        """Keep what a model has read, beside the mixtures that it has inferred."""
        embeddings = corpus.side.get("embeddings")
        return cls(mixtures, corpus.all_words, embeddings, corpus.cut)

    def joined(self, cut: Cut) -> Self:
        """Return the documents as sums of these rows, their passages or clauses."""
        tokens = self.tokens and self.tokens.joined(cut.owners)
        return type(self)(cut.means(self.mixtures), tokens)
