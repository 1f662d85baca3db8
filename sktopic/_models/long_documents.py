"""Give a document far longer than those of the fit the mean shares of its pieces.

A model knows texts of one size. Given a long one whole, most say that it is all one
topic, or a blur of all.
"""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._data.corpus import Corpus
from sktopic._data.cut import Cut
from sktopic._data.readers.base import Given
from sktopic._data.sequences import as_sequences
from sktopic._data.validation import as_matrix
from sktopic._models.fitting import fit_from_start
from sktopic._text.cutting import count_words
from sktopic._text.documents import as_documents
from sktopic._text.vectorize import columns_in_order

Floats = NDArray[np.float64]

#: This many pieces of a document tell its shares to within a few points.
_MOST_PIECES = 512
#: How many documents' pieces are in memory at once.
_AT_ONCE = 64
_N_STEPS = 10


def infer_mixtures(model: Any, given: Given, *, fit: bool = False) -> Floats:
    """Return what ``transform`` gives. With ``fit``, first train the unfitted draft."""
    if isinstance(given.X, Iterator):
        given = given._replace(X=list(given.X))
    corpus = fit_from_start(model, given) if fit else model._read(given)
    return mixtures_of(model, given, corpus)


def mixtures_of(model: Any, given: Given, corpus: Corpus) -> Floats:
    """Return the mixtures of ``given``, which the model has read as ``corpus``."""
    mixtures, weighting = model._infer(corpus), model._plan_.weighting
    lengths = weighting.lengths(corpus.matrix)
    rows = np.flatnonzero(lengths > (weighting.long_length or np.inf))
    if not len(rows):
        return mixtures
    documents = as_documents(model._select_words(given.X))
    # A piece needs an embedding and a spelling of its own, which only its text gives.
    schema = model._schema_
    needs_text = schema.embedder or (schema.is_spelled and not schema.embedding_size)
    if documents and needs_text and given.embeddings is None:
        for row in rows:
            mixtures[row] = _mean_of_texts(model, documents[row], lengths[row])
        return mixtures
    for part in np.array_split(rows, 1 + len(rows) // _AT_ONCE):
        long, texts = corpus[part], documents and [documents[row] for row in part]
        ordered = texts and columns_in_order(model._schema_.vectorizer, texts)
        if ordered:
            sequences = np.split(ordered[0], ordered[1][1:-1])
        else:
            sequences = [_in_likely_order(model, row) for row in long.chunks(1)]
        mixtures[part] = _means_of_runs(model, long, sequences)
    return mixtures


def _mean_of_texts(model: Any, document: Any, length: float) -> Floats:
    """Cut a text at its natural breaks, and read each piece as a document."""
    n_words = model._plan_.weighting.piece_length(count_words(document), length)
    cut = Cut.of([document], n_words, None)
    rows = _spread(len(cut.owners))
    # Whatever there is to warn of, reading the whole document has said it.
    with warnings.catch_warnings(action="ignore"):
        shares = model._infer(model._read(Given([cut.X[row] for row in rows])))
    return np.average(shares, axis=0, weights=cut.table["length"][rows])


def _means_of_runs(model: Any, corpus: Corpus, sequences: list[Any]) -> Floats:
    """Cut each document's words into runs of the usual length, and average those."""
    runs, owners = [], []
    for row, columns in enumerate(sequences):
        n_runs = max(round(len(columns) / model._plan_.weighting.usual_length), 1)
        ends = np.arange(n_runs + 1) * len(columns) // n_runs
        runs += [columns[ends[run] : ends[run + 1]] for run in _spread(n_runs)]
        owners += [row] * min(n_runs, _MOST_PIECES)
    offsets = np.cumsum([0, *map(len, runs)])
    tokens = as_sequences(np.concatenate(runs), offsets, corpus.n_words)
    side = {
        name: tokens if name == "tokens" else values[owners]
        for name, values in corpus.side.items()
    }
    pieces = replace(corpus, matrix=as_matrix(tokens), side=side)
    shares = pd.DataFrame(model._infer(pieces), index=owners)
    return shares.groupby(level=0).mean().to_numpy()


def _spread(n_pieces: int) -> NDArray[np.intp]:
    """Return the positions of the pieces to read: all, or some from all over."""
    n_read = min(n_pieces, _MOST_PIECES)
    return np.arange(n_read) * n_pieces // n_read


def _in_likely_order(model: Any, document: Corpus) -> NDArray[np.intp]:
    """Return the words of a matrix's row, those of a topic together as in a text."""
    columns, values = document.matrix.indices, document.matrix.data
    weighting, rng = model._plan_.weighting, np.random.default_rng(0)
    # In tf-idf, the lightest word is taken to occur once.
    total = values.sum() / (1 if weighting.takes_counts else values.min())
    n_tokens = round(min(total, _MOST_PIECES * weighting.usual_length))

    topics = model.topic_word_distribution_[:, columns] + 1e-30
    shares = np.ones(len(topics))
    for _ in range(_N_STEPS):  # EM for the shares, with the topics fixed.
        shares *= topics @ (values / (shares @ topics)) / values.sum()
    claims = shares[:, None] * topics * (values / (shares @ topics))
    # Evenly spaced draws, topic after topic, from the words that it claims.
    order = rng.permutation(len(columns))
    bounds = claims[:, order].cumsum()
    draws = np.searchsorted(bounds, (np.arange(n_tokens) + 0.5) / n_tokens * bounds[-1])
    topic_of, positions = np.divmod(draws, len(columns))
    return columns[order[positions]][np.argsort(topic_of + rng.random(n_tokens))]
