"""Give a document far longer than those of the fit the mean shares of its passages.

A model knows texts of one size. Given a long one whole, most say that it is all one
topic, or a blur of all.
"""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sktopic._data.corpus import Corpus
from sktopic._data.cut import Cut
from sktopic._data.readers.base import Given
from sktopic._data.reading import Reading
from sktopic._data.sequences import as_sequences
from sktopic._data.validation import as_matrix
from sktopic._models.fitting import fit_from_start
from sktopic._text.cutting import count_words
from sktopic._text.documents import as_documents
from sktopic._text.vectorize import columns_in_order
from sktopic._topics.shares import N_STEPS, assign_words

Floats = NDArray[np.float64]

#: This many passages of a document tell its shares to within a few points.
_MOST_PASSAGES = 512
#: How many documents' passages are in memory at once.
_AT_ONCE = 64


def infer_mixtures(model: Any, given: Given, *, fit: bool = False) -> Floats:
    """Return what ``transform`` gives. With ``fit``, first train the unfitted draft."""
    if isinstance(given.X, Iterator):
        given = given._replace(X=list(given.X))
    corpus = fit_from_start(model, given) if fit else model._read(given)
    return reading_of(model, given, corpus).mixtures


def reading_of(model: Any, given: Given, corpus: Corpus) -> Reading:
    """Return the mixtures of ``given``, which the model has read as ``corpus``."""
    if corpus.cut is None:
        return Reading.of(corpus, _mixtures_of(model, given, corpus))
    # A terse clause is as much a mention as a wordy one, unless it has no known word.
    corpus.cut.table["length"] = (np.diff(corpus.matrix.indptr) + 0.01) ** 0.25
    clauses = Reading.of(corpus, model._infer(corpus))
    return replace(clauses.joined(corpus.cut), clauses=clauses)


def _mixtures_of(model: Any, given: Given, corpus: Corpus) -> Floats:
    mixtures, weighting = model._infer(corpus), model._plan_.weighting
    lengths = weighting.lengths(corpus.matrix)
    rows = np.flatnonzero(lengths > (weighting.long_length or np.inf))
    if not len(rows):
        return mixtures
    documents, schema = as_documents(model._select_words(given.X)), model._schema_
    # A passage needs an embedding and a spelling of its own, which only its text gives.
    needs_text = schema.embedder or (schema.is_spelled and not schema.embedding_size)
    as_text = documents and needs_text and given.embeddings is None
    read_passages = _from_text if as_text else _from_counted_words
    for part in np.array_split(rows, 1 + len(rows) // _AT_ONCE):
        texts = documents and [documents[row] for row in part]
        cut, passages = read_passages(model, corpus[part], texts)
        mixtures[part] = cut.means(model._infer(passages))
    return mixtures


def _from_text(model: Any, corpus: Corpus, documents: Any) -> tuple[Cut, Corpus]:
    """Cut the documents as they were given, and read each passage anew."""
    weighting = model._plan_.weighting
    sizes = map(count_words, documents), weighting.lengths(corpus.matrix)
    cut = Cut.of_documents(
        documents, list(map(weighting.piece_length, *sizes)), _MOST_PASSAGES
    )
    # Whatever there is to warn of, reading the whole documents has said it.
    with warnings.catch_warnings(action="ignore"):
        return cut, model._read(Given(cut.X))


def _from_counted_words(
    model: Any, corpus: Corpus, documents: Any
) -> tuple[Cut, Corpus]:
    """Cut the documents' columns. Each passage gets its document's side inputs."""
    if ordered := documents and columns_in_order(model._schema_.vectorizer, documents):
        sequences = np.split(ordered[0], ordered[1][1:-1])
    else:
        sequences = [_in_likely_order(model, row) for row in corpus.chunks(1)]
    lengths = [model._plan_.weighting.usual_length] * len(sequences)
    cut = Cut.of_documents(sequences, lengths, _MOST_PASSAGES)
    offsets = np.append(0, cut.table["length"].cumsum())
    tokens = as_sequences(np.concatenate(cut.X), offsets, corpus.n_words)
    side = {
        name: tokens if name == "tokens" else values[cut.owners]
        for name, values in corpus.side.items()
    }
    # These passages are of one length, but for rounding, so they weigh the same.
    cut.table["length"] = 1
    return cut, replace(corpus, matrix=as_matrix(tokens), side=side)


def _in_likely_order(model: Any, document: Corpus) -> NDArray[np.intp]:
    """Return the words of a matrix's row, those of a topic together as in a text."""
    columns, values = document.matrix.indices, document.matrix.data
    weighting, rng = model._plan_.weighting, np.random.default_rng(0)
    # In tf-idf, the lightest word is taken to occur once.
    total = values.sum() / (1 if weighting.takes_counts else values.min())
    n_tokens = round(min(total, _MOST_PASSAGES * weighting.usual_length))

    topics = model.topic_word_distribution_[:, columns] + 1e-30
    start = np.ones((1, len(topics)))
    (shares,), _ = assign_words(document.matrix[:, columns], topics, start, N_STEPS)
    claims = shares[:, None] * topics * (values / (shares @ topics))
    # Evenly spaced draws, topic after topic, from the words that it claims.
    order = rng.permutation(len(columns))
    bounds = claims[:, order].cumsum()
    draws = np.searchsorted(bounds, (np.arange(n_tokens) + 0.5) / n_tokens * bounds[-1])
    topic_of, positions = np.divmod(draws, len(columns))
    return columns[order[positions]][np.argsort(topic_of + rng.random(n_tokens))]
