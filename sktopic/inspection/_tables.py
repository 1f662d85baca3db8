"""Tables of topics and of documents."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic.inspection._reading import UNASSIGNED, Reading
from sktopic.inspection._topics import N_TOP_WORDS, Floats
from sktopic.metrics._overlap import shared_words
from sktopic.metrics._reference import coherence_in
from sktopic.metrics._topics import TopicArray

_HANDFUL = 5
#: Of the documents that a topic would lead if all topics led equally many.
_UNUSED_BELOW = 0.02


def topic_table(
    estimator: Any, X: Any, *, n_words: int = 10, mixtures: Any = None
) -> pd.DataFrame:
    """Describe each topic, and flag those that deserve suspicion.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        An sktopic model, ``NMF`` or ``LatentDirichletAllocation``: alone, in a
        Pipeline, or in a search.
    X : documents or matrix
        What the estimator takes, usually the corpus that it was fitted on.
    n_words : int, default=10
        How many words to show. Scores and flags always rest on the first ten.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        One row for each topic, indexed by its number.

        - ``name``: the name of its edit or its seeds, or else its first three words.
        - ``words``: the top words, joined by commas.
        - ``prevalence``: the mean share in the documents that fit a topic.
        - ``n_documents``: how many of those have it as their top topic.
        - ``npmi``: its coherence in ``X``, as ``npmi_scorer`` counts it.
        - ``duplicate_of``: a more prevalent topic that has half of its top words.
        - ``unused``: whether ``n_documents`` is under 2% of an even share.
        - ``narrow``: whether five documents or fewer hold half of all the pairs of its
          top words that occur together.
        - ``n_unassigned``: how many more have it as their top topic, but are not
          ``assigned`` in :func:`document_table`.

        ``table.attrs["n_unassigned"]`` counts all unassigned documents, with the empty
        ones and those of hidden topics.

    Examples
    --------
    >>> from sklearn.decomposition import NMF
    >>> from sklearn.feature_extraction.text import TfidfVectorizer
    >>> from sklearn.pipeline import make_pipeline
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import topic_table
    >>> texts = make_topic_corpus(200, 2, shares=[3, 1], random_state=0).data
    >>> model = make_pipeline(TfidfVectorizer(), NMF(2)).fit(texts)
    >>> topic_table(model, texts)["prevalence"].round(1).tolist()
    [0.7, 0.3]
    """
    return describe_topics(Reading(estimator, X, mixtures), n_words)


def describe_topics(reading: Reading, n_words: int) -> pd.DataFrame:
    """Return the table of :func:`topic_table`."""
    topics = reading.topics
    columns = topics.top_columns(N_TOP_WORDS)
    prevalence, leads = reading.prevalence(), reading.count(reading.top)
    even_share = reading.is_counted.sum() / len(topics.is_visible)
    table = pd.DataFrame(
        {
            "name": topics.names(),
            "words": list(map(", ".join, topics.top_words(n_words))),
            "prevalence": prevalence,
            "n_documents": leads,
            "npmi": coherence_in(reading.encoded, columns, "npmi", "auto"),
            "duplicate_of": topics.numbers_at(_originals(columns, prevalence)),
            "unused": leads < _UNUSED_BELOW * even_share,
            "narrow": [_is_narrow(reading.matrix[:, words]) for words in columns],
            "n_unassigned": reading.count(reading.nearest) - leads,
        }
    )
    table.attrs["n_unassigned"] = int(len(reading) - leads.sum())
    return table


@validate_params(
    {
        "n": [Interval(Integral, 1, None, closed="left")],
        "min_words": [StrOptions({"auto"}), Interval(Integral, 0, None, closed="left")],
    },
    prefer_skip_nested_validation=False,
)
def top_documents(
    estimator: Any,
    X: Any,
    n: int = 5,
    *,
    min_words: int | str = "auto",
    mixtures: Any = None,
) -> pd.DataFrame:
    """Find the documents that represent each topic best.

    Among the documents that are assigned to it, those with the highest share are taken,
    if they are long enough: the very highest shares belong to near-empty documents.
    Of documents that have over 80% of their known words in common, one is taken.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    n : int, default=5
        The most documents for each topic.
    min_words : int or "auto", default="auto"
        How many different known words a document needs. "auto" is 20, or the median
        of ``X`` if that is lower, and where a topic has too few such documents, the
        longest of its others follow.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        Each topic's documents, best first, with the columns ``topic``, ``name``,
        ``document`` (the label in the index of ``X``, or the position), ``share``,
        ``n_words`` and, unless ``X`` is a matrix, ``text``.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import top_documents
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> best = top_documents(model, corpus.data, n=2)
    >>> best["topic"].tolist(), bool(best["share"].min() > 0.9)
    ([0, 0, 1, 1], True)
    """
    reading = Reading(estimator, X, mixtures)
    rows = np.concatenate(reading.representatives(n, min_words))
    columns = reading.top[rows]
    table = reading.topics.names().iloc[columns].reset_index()
    table["document"] = reading.index[rows].to_flat_index()
    table["share"] = reading.shares[rows, columns]
    table["n_words"] = reading.n_words[rows]
    if reading.texts is not None:
        table["text"] = [reading.texts[row] for row in rows]
    return table


def document_table(estimator: Any, X: Any, *, mixtures: Any = None) -> pd.DataFrame:
    """Give each document's top topic and its shares of all topics.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        One row for each document, on the index of ``X`` if it has one. ``topic``,
        ``name`` and ``share`` describe the top topic, and are missing if that is
        hidden. ``topic_0``, ``topic_1``, ... hold the shares. For a document in which
        the model finds nothing, all of these are missing. Then follow:

        - ``n_words``: how many different words of it the model knows.
        - ``fit``: how high its words rank in the topics, and 0 if none is known. With
          a :class:`~sktopic.TopicVectorizer` it is about 1 for a document like those
          of the model's fit. With other vectorizers it runs higher, and for a matrix
          it cannot count unknown words, so fewer documents are unassigned.
        - ``assigned``: False if it is empty, has too few words to go by, fits no
          topic, has a hidden top topic, or is a stock answer such as "No comment". It
          then counts toward no topic's documents. Only stock answers are judged by
          the rest of ``X``, in which they must recur.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import document_table
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> table = document_table(model, [corpus.data[0], "Lorem ipsum dolor t0w39", ""])
    >>> table.columns.tolist()
    ['topic', 'name', 'share', 'topic_0', 'topic_1', 'n_words', 'fit', 'assigned']
    >>> table["topic"].notna().tolist(), table["assigned"].tolist()
    ([True, True, False], [True, False, False])
    """
    reading = Reading(estimator, X, mixtures)
    topics, nearest = reading.topics, reading.nearest
    top = pd.DataFrame(
        {
            "topic": topics.numbers_at(nearest),
            "name": topics.names().array.take(nearest, allow_fill=True),
            "share": np.where(
                nearest != UNASSIGNED, reading.shares.max(axis=1), np.nan
            ),
        }
    )
    shares = pd.DataFrame(reading.shares, columns=topics.numbers).add_prefix("topic_")
    table = pd.concat([top, shares], axis=1).assign(
        n_words=reading.n_words, fit=reading.fits, assigned=reading.top != UNASSIGNED
    )
    return table.set_axis(reading.index)


def _originals(columns: TopicArray, prevalence: Floats) -> NDArray[np.intp]:
    """Return the position of the more prevalent topic that each repeats, or -1."""
    rank = np.argsort(np.argsort(-prevalence, kind="stable"))
    shared = shared_words(columns, columns) * (rank < rank[:, None])
    repeats = 2 * shared.max(axis=1) >= columns.shape[1]
    return np.where(repeats, shared.argmax(axis=1), -1)


def _is_narrow(top_word_counts: Any) -> bool:
    n_present = np.diff(top_word_counts.indptr)
    n_pairs = np.sort(n_present * (n_present - 1) // 2)
    return bool(2 * n_pairs[-_HANDFUL:].sum() >= n_pairs.sum())
