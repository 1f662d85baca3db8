"""Tables of topics and of documents."""

from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from sktopic._utils.constraints import Interval, StrOptions, validate_params
from sktopic.inspection._analysis.analysis import UNASSIGNED, Analysis
from sktopic.inspection._analysis.topics import N_TOP_WORDS
from sktopic.inspection._statistics.flags import (
    are_unstable,
    are_unused,
    check_themes,
    find_originals,
    is_clear,
    is_narrow,
    is_vague,
    warn_of_stock_answers,
)
from sktopic.inspection._views.examples import representatives
from sktopic.metrics._reference import coherence_in
from sktopic.metrics._topics import top_columns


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

        - ``name``: the name of its edit or its seeds, or else up to three words that
          most of its documents in ``X`` hold, and few others. With under eight
          different documents, they come from the model alone. A fine theme of
          :class:`~sktopic.ContrastTM` is named by a phrase of its documents, if one
          describes it.
        - ``words``: the top words, joined by commas.
        - ``prevalence``: the mean share in the documents that fit a topic.
        - ``n_documents``: how many of those have it as their top topic.
        - ``n_mentions``: how many documents mention it, as :func:`mention_table` finds.
          Each counts once, and can count for other topics too.
        - ``npmi``: its coherence in ``X``, as ``npmi_scorer`` counts it.
        - ``duplicate_of``: a more prevalent topic that has half of its top words, or
          whose documents use much the same words as its own. For fine themes, only the
          latter counts.
        - ``unused``: whether it leads under 2% of an even share of the texts.
        - ``narrow``: whether five documents or fewer hold half of all the pairs of its
          top words that occur together.
        - ``n_unassigned``: how many more have it as their top topic, but are not
          ``assigned`` in :func:`document_table`.
        - ``frequent_words``: the words that the most of its documents hold.
        - ``coverage``: the share of its documents that hold a word of its automatic
          name, also if it has been given another. Of a phrase, the words that mark the
          topic count, in any form.
        - ``vague``: whether that name fails to single them out, or ``X`` is noise.
        - ``description``: only if :class:`EditedTopics` has any.
        - ``n_passages``: only for :class:`~sktopic.Passages`; how many it leads. Names,
          frequent words, coverage and flags then rest on the passages.
        - ``parent``, ``parent_name``: only for :class:`~sktopic.ContrastTM`; the number
          and the name of its broad theme. A merged topic has that of most of it.
        - ``unstable``: likewise; whether a second grouping did not find it again.

        ``table.attrs["n_unassigned"]`` counts all unassigned documents, with the empty
        ones and those of hidden topics.

    Warns
    -----
    UserWarning
        If the documents have no themes.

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
    return describe_topics(Analysis(estimator, X, mixtures), n_words)


def describe_topics(analysis: Analysis, n_words: int) -> pd.DataFrame:
    """Return the table of :func:`topic_table`."""
    topics, parts, pieces = analysis.topics, analysis.parts, analysis.pieces
    words, columns = topics.top_words(n_words), topics.top_columns(N_TOP_WORDS)
    prevalence, leads = analysis.prevalence(), analysis.count(analysis.top)
    has_themes = check_themes(parts)
    matches = [
        analysis.naming.automatic[number].match(group)
        for number, group in topics.members.items()
    ]
    is_doubted = ~np.array([topics.are_fine and is_clear(match) for match in matches])
    table = pd.DataFrame(
        {
            "name": analysis.names,
            "words": list(map(", ".join, words)),
            "prevalence": prevalence,
            "n_documents": leads,
            "n_mentions": analysis.marks.sum(axis=0),
            "npmi": coherence_in(analysis.encoded, columns, "npmi", "auto"),
            "duplicate_of": topics.numbers_at(
                find_originals(pieces, columns, prevalence)
            ),
            "unused": are_unused(pieces),
            "narrow": is_doubted & [is_narrow(parts.matrix[:, own]) for own in columns],
            "n_unassigned": analysis.count(analysis.nearest) - leads,
            "frequent_words": list(map(", ".join, frequent_words(analysis, n_words))),
            "coverage": [match.coverage for match in matches],
            "vague": is_doubted & list(map(is_vague, matches)) | (not has_themes),
        }
    )
    if analysis.cut is not None:
        table["n_passages"] = parts.count(parts.top)
    if topics.descriptions:
        table["description"] = pd.Series(topics.descriptions)
    if topics.parents is not None:
        table["parent"] = topics.parents
        table["parent_name"] = table["parent"].map(analysis.naming.of_parents)
    if hasattr(topics.step.model, "stability_"):
        table["unstable"] = are_unstable(topics)
    table.attrs["n_unassigned"] = int(len(analysis) - leads.sum())
    return table


def frequent_words(analysis: Analysis, n_words: int) -> list[list[str]]:
    """Return the words that most of each topic's documents hold."""
    holdings, words, lists = analysis.holdings, analysis.topics.vocabulary(), []
    for group in analysis.topics.members.values():
        counts = holdings.counts(holdings.led_by(group)) * analysis.topics.is_shown
        (columns,) = top_columns(counts[None], n_words)
        lists.append([words[column] for column in columns if counts[column]])
    return lists


@validate_params(
    {
        "n": [Interval(Integral, 1, None, closed="left")],
        "kind": [StrOptions({"best", "typical"})],
        "min_words": [StrOptions({"auto"}), Interval(Integral, 0, None, closed="left")],
    },
    prefer_skip_nested_validation=False,
)
def top_documents(
    estimator: Any,
    X: Any,
    n: int = 5,
    *,
    kind: str = "best",
    min_words: int | str = "auto",
    mixtures: Any = None,
) -> pd.DataFrame:
    """Find the best or the typical documents of each topic.

    They are among those that are assigned to it, and long enough: the very highest
    shares belong to near-empty documents. Of near copies, one is taken. Those have over
    80% of their known words in common, or 40% of the shorter one's runs of three.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    X : documents or matrix
        What the estimator takes.
    n : int, default=5
        The most documents for each topic.
    kind : {"best", "typical"}, default="best"
        "best" takes the highest shares, which flatter a topic. "typical" takes those
        nearest to its median share, which show what it mostly holds.
    min_words : int or "auto", default="auto"
        How many different known words a document needs. "auto" is 20, or if it is
        lower the median of ``X`` ("typical": of the topic). Where a topic has too few
        such documents, the longest of its others follow.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of ``X``, if it is at hand or needs side inputs.

    Returns
    -------
    table : DataFrame
        Each topic's documents, in that order, with the columns ``topic``, ``name``,
        ``document`` (the label in the index of ``X``, or the position), ``share``,
        ``n_words`` and, unless ``X`` is a matrix, ``text``. For
        :class:`~sktopic.Passages` the rows are passages, with ``start`` and ``end``.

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
    analysis = Analysis(estimator, X, mixtures)
    parts = analysis.parts
    rows = np.concatenate(representatives(parts, n, kind, min_words))
    columns = parts.top[rows]
    table = analysis.names.iloc[columns].reset_index()
    table["document"] = analysis.labels(rows).to_flat_index()
    table["share"] = parts.shares[rows, columns]
    table["n_words"] = parts.n_words[rows]
    if parts.texts is not None:
        table["text"] = [parts.texts[row] for row in rows]
    if analysis.cut is not None:
        table[["start", "end"]] = analysis.cut.table.loc[rows, ["start", "end"]].values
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
          the rest of ``X``, in which they must recur. "n/a" is never assigned.
        - ``topics``: the names of all that it mentions, joined by a bar.

    Warns
    -----
    UserWarning
        If a tenth of the documents are stock answers, whose ``topic`` would mislead.

    Examples
    --------
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import document_table
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> table = document_table(model, [corpus.data[0], "Lorem ipsum dolor t0w39", ""])
    >>> table.columns.tolist()[:6]
    ['topic', 'name', 'share', 'topic_0', 'topic_1', 'n_words']
    >>> table["topic"].notna().tolist(), table["assigned"].tolist()
    ([True, True, False], [True, False, False])
    """
    return describe_documents(Analysis(estimator, X, mixtures))


def describe_documents(analysis: Analysis) -> pd.DataFrame:
    """Return the table of :func:`document_table`."""
    warn_of_stock_answers(analysis)
    topics, nearest = analysis.topics, analysis.nearest
    top = pd.DataFrame(
        {
            "topic": topics.numbers_at(nearest),
            "name": analysis.names.array.take(nearest, allow_fill=True),
            "share": np.where(
                nearest != UNASSIGNED, analysis.shares.max(axis=1), np.nan
            ),
        }
    )
    shares = pd.DataFrame(analysis.shares, columns=topics.numbers).add_prefix("topic_")
    table = pd.concat([top, shares], axis=1).assign(
        n_words=analysis.n_words,
        fit=analysis.fits,
        assigned=analysis.top != UNASSIGNED,
        topics=mentioned_names(analysis, analysis.names),
    )
    return table.set_axis(analysis.index)


def mentioned_names(analysis: Analysis, names: pd.Series) -> pd.Series:
    """Return the names of each document's topics between bars, its main one first."""
    rows, columns = np.nonzero(analysis.marks)
    is_further = columns != analysis.top[rows]
    order = np.lexsort((-analysis.shares[rows, columns], is_further, rows))
    listed = names.to_numpy()[columns[order]].tolist()
    edges = pairwise(np.searchsorted(rows, range(len(analysis) + 1)).tolist())
    cells = [" | ".join(listed[start:end]) or None for start, end in edges]
    return pd.Series(cells, dtype=names.dtype)
