"""The table of mentions."""

from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import regex

from sktopic._data.cut import Cut
from sktopic._text.cleaning import UNSPACED
from sktopic.inspection._analysis.analysis import Analysis

_TOKEN = regex.compile(rf"(?V1)&#?\w++;|</?\w[^<>]{{0,200}}>|[\w--[{UNSPACED}]]++|\S")


def mention_table(estimator: Any, X: Any, *, mixtures: Any = None) -> pd.DataFrame:
    """Find the stretches of each text that are about a topic.

    "Nice staff, but parking is dear" mentions two. Texts are cut at the ends of
    sentences, at commas and at words such as "but". A clause whose topic is unclear is
    left out, and neighbours with the same topic are joined. An assigned document always
    mentions its top topic.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents
        What the estimator takes. Lists of tokens are joined by spaces, and not cut.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        One row for each stretch, in the order of the texts: the ``document`` (its
        position in ``X``), the ``start`` and ``end`` of the ``text`` in it, and the
        ``topic`` with its ``name``. A document can mention a topic twice.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import load_lee
    >>> from sktopic.inspection import mention_table
    >>> model = ContrastTM(8, random_state=0).fit(load_lee().data)
    >>> text = "Israeli troops entered Gaza, but Australia won the cricket test."
    >>> table = mention_table(model, [text])
    >>> table["text"].tolist(), table["topic"].nunique()
    (['Israeli troops entered Gaza', 'Australia won the cricket test'], 2)
    """
    analysis = Analysis(estimator, X, mixtures)
    parts = analysis.parts
    if not (analysis.texts and parts.texts and parts.written):
        raise ValueError(
            "X is a matrix, which has no stretches of text. Pass the texts, with "
            "make_pipeline(vectorizer, model) if the model was fitted on a matrix."
        )
    rows, starts, ends, columns = parts.mentions
    spans = np.column_stack([starts, ends])
    edges = np.flatnonzero(np.diff(rows, prepend=-1, append=-1))
    for first, last in pairwise(edges):
        written, text = parts.written[rows[first]], parts.texts[rows[first]]
        if written != text:
            spans[first:last] = move_spans(spans[first:last], written, text)
    if analysis.cut is not None:
        spans += _starts_of_passages(analysis.cut)[rows, None]
        rows = analysis.cut.owners[rows]

    table = pd.DataFrame({"document": rows, "start": spans[:, 0], "end": spans[:, 1]})
    slices = [analysis.texts[row][start:end] for row, start, end in table.to_numpy()]
    table["text"] = pd.Series(slices, dtype=str)
    return table.join(analysis.names.iloc[columns].reset_index())


def _starts_of_passages(cut: Cut) -> Any:
    """Return where passages start in their documents, with tokens joined by spaces."""
    passages = cut.table["text"]
    if isinstance(passages[0], str):
        return cut.table["start"].to_numpy()
    sizes = passages.map(lambda tokens: len(" ".join(tokens)) + 1)
    return (sizes.groupby(cut.owners).cumsum() - sizes).to_numpy()


def _plain(tokens: list[regex.Match[str]]) -> list[str]:
    """Return the tokens without the letters that mending a text can change."""
    return [token[0].encode("ascii", "ignore").decode() or token[0] for token in tokens]


def move_spans(spans: Any, written: str, text: str) -> Any:
    """Move spans from a text without markup and mail to where they stood before."""
    own, original = (list(_TOKEN.finditer(t)) for t in (written, text))
    if not (own and original):
        return [0, len(text)]
    matcher = SequenceMatcher(None, _plain(own), _plain(original))
    # The first and the last token of the original that each one stands for.
    sources = np.zeros((len(own), 2), np.intp)
    for _, start, end, first, last in matcher.get_opcodes():
        places = np.linspace(first, last, end - start + 1)
        sources[start:end] = np.c_[np.floor(places[:-1]), np.ceil(places[1:]) - 1]
    sources = np.sort(sources.clip(0, len(original) - 1))
    starts, ends = np.array([token.span() for token in own]).T
    firsts = np.searchsorted(ends, spans[:, 0], "right").clip(max=len(own) - 1)
    lasts = np.maximum(np.searchsorted(starts, spans[:, 1]) - 1, firsts)
    places = np.array([token.span() for token in original])
    return np.c_[places[sources[firsts, 0], 0], places[sources[lasts, 1], 1]]
