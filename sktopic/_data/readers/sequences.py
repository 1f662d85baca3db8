"""Read the order of each document's words."""

import warnings

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import SideReader, Source
from sktopic._data.schema import Schema
from sktopic._data.sequences import as_sequences, draw_sequences
from sktopic._text.vectorize import columns_in_order


class SequenceReader(SideReader):
    """Give "tokens": the words in order, or shuffled where the order is unknown."""

    def read(self, source: Source, schema: Schema, corpus: Corpus) -> Corpus:
        """Add the tokens."""
        if source.tokens is not None:
            ordered = source.tokens.in_columns(schema.vectorizer.vocabulary_)
            return corpus.with_side(tokens=as_sequences(*ordered, schema.n_words))
        if source.documents:
            if tokens := columns_in_order(schema.vectorizer, source.documents):
                sequences = as_sequences(*tokens, schema.n_words)
                return corpus.with_side(tokens=sequences)
            warnings.warn(
                "The vectorizer does not tell the order of its words, so contexts are "
                "drawn at random from each document. Pass one with build_analyzer, "
                "such as TopicVectorizer, alone or in a Pipeline that keeps its words.",
                stacklevel=2,
            )
        return corpus.with_side(tokens=draw_sequences(corpus.matrix))
