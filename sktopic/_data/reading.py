"""All that a model makes of some texts, so that nothing has to read them again."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sktopic._data.corpus import Corpus
from sktopic._data.cut import Cut
from sktopic._text.tokens import Tokens

Verdicts = NDArray[np.int8]


class Verdict(IntEnum):
    """What a model that has learned from people's codes says of a text and a topic."""

    LACKS = -1
    #: The shares decide, as for any model.
    OPEN = 0
    HAS = 1
    #: A person has said so of this very text, even if it reads like a non-answer.
    CODED = 2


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
    #: A ``Verdict`` beside each share. A row that lacks all topics is "Other".
    verdicts: Verdicts | None = None
    #: The rows in the form in which the model has read them.
    corpus: Corpus | None = None

    @classmethod
    def of(cls, corpus: Corpus, mixtures: NDArray[np.float64]) -> Self:
        """Keep what a model has read, beside the mixtures that it has inferred."""
        embeddings = corpus.side.get("embeddings")
        return cls(mixtures, corpus.all_words, embeddings, corpus.cut, corpus=corpus)

    def with_verdicts(self, verdicts: Verdicts) -> Self:
        """Add those on the rows that the model has read: clauses, if there are any."""
        if self.clauses is None or self.clauses.cut is None:
            return replace(self, verdicts=verdicts)
        starts = np.flatnonzero(np.diff(self.clauses.cut.owners, prepend=-1))
        clauses = replace(self.clauses, verdicts=verdicts)
        verdicts = np.maximum.reduceat(verdicts, starts)
        return replace(self, clauses=clauses, verdicts=verdicts)

    def joined(self, cut: Cut) -> Self:
        """Return the documents as sums of these rows, their passages or clauses."""
        tokens = self.tokens and self.tokens.joined(cut.owners)
        return type(self)(cut.means(self.mixtures), tokens)
