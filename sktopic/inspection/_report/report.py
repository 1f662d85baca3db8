"""A model as one HTML file."""

from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import sktopic
from sktopic._utils.constraints import SIZE, Interval, validate_params
from sktopic._utils.doubts import gathered, gathering
from sktopic._utils.files import check_target, write_atomically
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.columns import read_weights
from sktopic.inspection._analysis.groups import read_clusters
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report import findings
from sktopic.inspection._report.cards import describe_cards
from sktopic.inspection._report.divisions import read_divisions
from sktopic.inspection._report.families import Families
from sktopic.inspection._report.groups import title_of
from sktopic.inspection._report.lookup import map_points, word_index
from sktopic.inspection._report.page import render
from sktopic.inspection._report.questions import compare, read_questions
from sktopic.inspection._report.quotes import (
    quote_campaigns,
    quote_examples,
    quote_non_answers,
    quote_others,
)
from sktopic.inspection._report.sizes import OTHER, Sizes
from sktopic.inspection._statistics.flags import warn_of_few_texts
from sktopic.inspection._views.map import MAX_DOCUMENTS
from sktopic.inspection._views.tables import describe_topics


@validate_params(
    {
        "path": [str, PathLike],
        "freq": [str, None],
        "title": [str],
        "n_words": [Interval(Integral, 1, None, closed="left")],
        "n_examples": SIZE,
        "excerpt_length": SIZE,
        "document_map": ["boolean"],
        "mask": ["boolean"],
        "random_state": ["random_state"],
    },
    prefer_skip_nested_validation=False,
)
def topic_report(
    estimator: Any,
    texts: Any,
    path: str | PathLike[str],
    *,
    by: Any = None,
    dates: Any = None,
    groups: Any = None,
    weights: Any = None,
    questions: Any = None,
    freq: str | None = None,
    title: str = "Topics",
    n_words: int = 10,
    n_examples: int = 3,
    excerpt_length: int = 300,
    document_map: bool = True,
    mask: bool = True,
    mixtures: Any = None,
    random_state: int | np.random.RandomState | None = 0,
) -> Path:
    """Write one HTML file that shows a model to someone without Python.

    It opens with what was found: the topics by size, what differs between groups, and
    what grows. Then come each topic with its words and examples, and a map of up to
    5,000 documents. It loads nothing from the network.

    A topic's size is always the documents that mention it, and their share of all that
    are not blank. For :class:`~sktopic.Passages`, passages are counted.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    texts : documents or matrix
        What the estimator takes. A matrix gives no excerpts.
    path : str or path-like
        The file, which is replaced if it exists.
    by : array-like, DataFrame, str or list of those, default=None
        Each document's group, as for :func:`topic_prevalence`. Several columns are
        compared each alone, and in combination. Without ``dates``, one can also hold
        those, years, or a measure of many values such as age.
    dates : array-like of shape (n_documents,) or str, default=None
        Each document's date or year, or the column of ``texts`` that holds them.
    groups : array-like of shape (n_documents,) or str, default=None
        Each document's speaker or source, as for :func:`topic_prevalence`. With None,
        only the copies of a text count as one source.
    weights : array-like of shape (n_documents,) or str, default=None
        Each document's sampling weight, as for :func:`topic_prevalence`. They enter
        every share, comparison and interval. Counts stay unweighted.
    questions : array-like of shape (n_documents,) or str, default=None
        The question that each document answers, or the column of ``texts`` that holds
        them. Each question gets its own counts, and groups and periods are compared
        within it. Pass the respondents as ``groups``.
    freq : str, default=None
        The period by which to group dates, as for :func:`topic_prevalence`.
    title : str, default="Topics"
        The heading.
    n_words : int, default=10
        How many words of each topic to show.
    n_examples : int, default=3
        How many typical documents to quote for each topic, and how many best ones.
    excerpt_length : int, default=300
        The most characters of an example, or of a point of the map. With 0, the file
        holds no document's text or label.
    document_map : bool, default=True
        Whether to include the map.
    mask : bool, default=True
        Whether to mask e-mail addresses, handles, long numbers, identifiers and the
        private parts of links. Outside a quote, a word is then shown only if three
        different documents hold it.
    mixtures : array-like of shape (n_documents, n_components), default=None
        The topic model's ``transform`` of the texts, if it is at hand or needs side
        inputs.
    random_state : int, RandomState instance or None, default=0
        Decides the map.

    Returns
    -------
    path : Path
        The file.

    Examples
    --------
    >>> import tempfile
    >>> from sktopic import GSM
    >>> from sktopic.datasets import make_topic_corpus
    >>> from sktopic.inspection import topic_report
    >>> corpus = make_topic_corpus(200, 2, random_state=0)
    >>> model = GSM(2, random_state=0).fit(corpus.data)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = f"{folder}/topics.html"
    ...     path = topic_report(model, corpus.data, path, document_map=False)
    ...     model.top_words()[0][0] in path.read_text(encoding="utf-8")
    True
    """
    check_target(path := Path(path))
    with gathering():
        analysis = Shareable(estimator, texts, mixtures, mask=mask)
        write_report(
            analysis,
            describe_topics(analysis, n_words),
            path,
            by=by,
            dates=dates,
            groups=groups,
            weights=weights,
            questions=questions,
            freq=freq,
            title=title,
            n_words=n_words,
            n_examples=n_examples,
            excerpt_length=excerpt_length,
            document_map=document_map,
            random_state=random_state,
        )
    return path


def write_report(
    analysis: Shareable,
    table: pd.DataFrame,
    path: Path,
    *,
    title: str,
    excerpt_length: int,
    document_map: bool,
    by: Any = None,
    dates: Any = None,
    groups: Any = None,
    weights: Any = None,
    questions: Any = None,
    freq: str | None = None,
    n_words: int = 10,
    n_examples: int = 3,
    random_state: Any = 0,
) -> None:
    """Write the file of :func:`topic_report`. ``table`` is that of the topics."""
    length = excerpt_length if analysis.texts else 0
    weights = read_weights(analysis, weights)
    tally, parts = Tally.of(analysis, weights), analysis.parts
    is_answered = np.isin(np.arange(len(analysis)), tally.owners)
    sizes = Sizes(tally, analysis.topics.numbers)
    asked = read_questions(analysis, questions, tally)
    divisions = read_divisions(analysis, by, dates, freq, is_answered)
    has_sources = groups is not None and not (by is None and dates is None)
    clusters = read_clusters(analysis, groups) if has_sources else analysis.voices
    compare(analysis, asked, divisions, clusters)
    charted = findings.charted_topics(asked)

    cards = describe_cards(analysis, table, sizes, n_words)
    examples, others, non_answers = {}, [], []
    if length and n_examples:
        examples = quote_examples(analysis, n_examples, length)
        others = quote_others(analysis, n_examples, length)
        non_answers = quote_non_answers(analysis, 3, length)
    # Where nothing is quoted, a rare word could still give away a name.
    is_private = not (excerpt_length and (n_examples or document_map))
    whole = "answer" if len(asked) > 1 else "document"
    data = {
        "unit": whole if analysis.cut is None else "passage",
        "topics": {
            n: {k: cards[n][k] for k in ("name", "color", "members")} for n in cards
        },
        "words": word_index(analysis, is_private=is_private),
        "timelines": [
            q.timeline and q.timeline.for_script(own, is_weighted=weights is not None)
            for q, own in zip(asked, charted, strict=True)
        ],
        "map": map_points(analysis, length, random_state) if document_map else None,
    }
    warn_of_few_texts(parts)
    doubts = [*getattr(analysis.topics.step.model, "_doubts_", ()), *gathered()]
    names = dict.fromkeys(name for values in divisions.tables for name in values)
    html = render(
        data,
        title=title,
        doubts=list(dict.fromkeys(doubts)),
        version=sktopic.__version__,
        model=type(analysis.topics.step.model).__name__,
        OTHER=OTHER,
        unit=data["unit"],
        whole=whole,
        is_private=is_private,
        is_masked=analysis.is_masked,
        is_weighted=weights is not None,
        n_answered=is_answered.sum(),
        n_blank=parts.is_blank.sum(),
        n_weightless=np.sum(~parts.is_blank) - len(tally),
        n_copies=is_answered.sum() - len(np.unique(analysis.voices[is_answered])),
        n_sources=has_sources and len(np.unique(clusters[is_answered])),
        n_hidden=(~analysis.topics.is_visible).sum(),
        sizes=sizes,
        topics=cards,
        examples=examples,
        others=others,
        non_answers=non_answers,
        campaigns=quote_campaigns(analysis, 3, length if n_examples else 0),
        families=Families(analysis, sizes) if parts.is_counted.any() else None,
        questions=asked,
        group_title=title_of(analysis, names) or "group",
        has_columns=len(names) > 1,
        differences=findings.differences(asked),
        leaders=list(map(findings.leading_groups, asked)),
        periods=divisions.periods,
        scale=divisions.periods and title_of(analysis, [divisions.periods.name]),
        trends=findings.trends(asked),
        charted=charted,
        map=data["map"],
        is_sample=np.sum(parts.top != UNASSIGNED) > MAX_DOCUMENTS,
    )
    # Scraped text can hold lone surrogates, which UTF-8 has no bytes for.
    write_atomically(path, html.encode(errors="replace"))
