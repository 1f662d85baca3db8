"""Why a document has its topics."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.cut import Cut
from sktopic._text.tables import as_pandas
from sktopic._text.tokens import Tokens
from sktopic._utils.constraints import COUNT, Interval, validate_params
from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._analysis.topics import Topics
from sktopic.metrics._reference import read_reference

#: The length of a passage, for a model that does not know how long its texts were.
_PASSAGE = 150
_COLUMNS = ["passage", "start", "end", "topic", "name", "share", "words", "assigned"]


@validate_params(
    {"n_words": COUNT, "min_share": [Interval(Real, 0, 1, closed="both")]},
    prefer_skip_nested_validation=False,
)
def explain(
    estimator: Any, document: Any, *, n_words: int = 8, min_share: float = 0.1
) -> pd.DataFrame:
    """Show which words of a document, and which passages, speak for which topic.

    A word speaks for the topic with the highest product of its share in the passage and
    its weight for the word, if that weight is above the topics' mean. This reads the
    model's result, and does not trace its network or a sentence embedding.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    document : str, list of str, or one row of a DataFrame
        A text, its tokens, or a row with the model's ``text_column``. A long one is cut
        as :class:`~sktopic.Passages` would cut it.
    n_words : int, default=8
        The most words for a topic in a passage.
    min_share : float, default=0.1
        The share that a topic needs to be listed. The top topic always is.

    Returns
    -------
    table : DataFrame
        One row for each passage and topic, in the order of the text and then of the
        shares. A passage in which the model finds nothing has none.

        - ``passage``, ``start``, ``end``: its number, and its place in the document.
        - ``topic``, ``name``, ``share``: the topic, and its share of the passage. An
          automatic name comes from the model alone, and can differ from a table's.
        - ``words``: those that speak for the topic, the strongest first.
        - ``assigned``: whether the passage fits its top topic, as in
          :func:`document_table`.
        - ``text``: the passage.

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sklearn.feature_extraction.text import CountVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> from sktopic.inspection import explain
    >>> texts = ["cat cat cat dog", "cat cat dog", "bus bus car"]
    >>> model = make_pipeline(CountVectorizer(), NMF(2)).fit(texts)
    >>> explain(model, "The cat and the dog took a bus")["words"].tolist()
    ['cat, dog', 'bus']
    """
    topics = Topics(estimator)
    X = _as_corpus(document)
    if topics.step.to_passages:
        cut, topics = topics.step.cut(X), topics.of_passages()
    else:
        cut = _cut(topics, X)
    analysis, words = Analysis(topics, cut.X), topics.vocabulary()

    rows, names, texts = [], topics.names(), analysis.texts or []
    for row in np.flatnonzero(analysis.is_filled).tolist():
        shares = analysis.shares[row]
        for position in np.argsort(-shares, kind="stable"):
            if shares[position] < min_share and position != analysis.nearest[row]:
                break
            own = telling_words(analysis, row, position)[:n_words]
            rows.append(
                (
                    row,
                    *cut.table.loc[row, ["start", "end"]],
                    topics.numbers[position],
                    names.iloc[position],
                    shares[position],
                    ", ".join(words[column] for column in own),
                    analysis.top[row] != UNASSIGNED,
                    texts[row],
                )
            )
    return pd.DataFrame(rows, columns=[*_COLUMNS, "text"])


def telling_words(analysis: Analysis, row: int, position: int) -> NDArray[np.intp]:
    """Return the columns of a document's words for a topic, the strongest first."""
    topics, matrix = analysis.topics, analysis.matrix
    own = slice(*matrix.indptr[row : row + 2])
    columns, counts = matrix.indices[own], matrix.data[own]
    weights = topics.components[:, columns]
    is_claimed = (analysis.shares[row][:, None] * weights).argmax(axis=0) == position
    # Hidden topics count toward the mean, or a lone visible one would have no words.
    means = topics.mean_weights[columns] * (len(topics.is_visible) > 1)
    strengths = counts * (weights[position] - means) * is_claimed
    return columns[np.argsort(-strengths, kind="stable")[: sum(strengths > 0)]]


def _as_corpus(document: Any) -> Any:
    """Return a corpus of this one document."""
    document = as_pandas([document] if isinstance(document, Mapping) else document)
    if isinstance(document, pd.Series) and len(document) > 1:
        return document.to_frame().T.infer_objects()
    if isinstance(document, pd.DataFrame | pd.Series) and len(document) == 1:
        return document
    is_tokens = isinstance(document, list | tuple) and not any(
        not isinstance(token, str) or token.count(" ") > 2 for token in document
    )
    if isinstance(document, str) or is_tokens:
        return [document]
    raise ValueError(
        "explain takes one document: a string, a list of tokens or a row of a "
        "DataFrame. Pass texts[0] or frame.iloc[0], and call it again for another."
    )


def _cut(topics: Topics, X: Any) -> Cut:
    """Cut a document where ``transform`` does, or else if it is long."""
    model = topics.step.model
    column = getattr(model, "text_column", None)
    whole = Cut.of(X, np.iinfo(np.int32).max, column)
    length = _PASSAGE
    if hasattr(model, "_plan_"):
        weighting = model._plan_.weighting
        words = read_reference(topics.step, X, "X")
        counts = words.to_matrix() if isinstance(words, Tokens) else words
        (known,) = weighting.lengths(sparse.csr_array(counts))
        if known > (weighting.long_length or np.inf):
            length = weighting.piece_length(whole.table.at[0, "length"], known)
    return Cut.of(X, length, column)
