"""A model as one HTML file."""

from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import sktopic
from sktopic._utils.constraints import SIZE, Interval, validate_params
from sktopic._utils.doubts import gathered, gathering
from sktopic._utils.files import check_target, write_atomically
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.columns import read_column
from sktopic.inspection._analysis.groups import group_labels, read_clusters, read_groups
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._report.cards import describe_cards
from sktopic.inspection._report.families import Families
from sktopic.inspection._report.groups import Groups, group_codes
from sktopic.inspection._report.lookup import map_points, word_index
from sktopic.inspection._report.page import render
from sktopic.inspection._report.periods import Periods, is_scale, is_time
from sktopic.inspection._report.quotes import (
    quote_campaigns,
    quote_examples,
    quote_unassigned,
)
from sktopic.inspection._report.timeline import Timeline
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

    It opens with what was found: the topics by size, what is unassigned, what differs
    between groups, and what grows. Then come each topic with its words and examples,
    and a map of up to 5,000 documents. It loads nothing from the network.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    texts : documents or matrix
        What the estimator takes. A matrix gives no excerpts.
    path : str or path-like
        The file, which is replaced if it exists.
    by : array-like, DataFrame, str or list of those, default=None
        Each document's group, as for :func:`topic_prevalence`. Without ``dates``, it
        can also hold those, years, or a measure of many values such as age.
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
        Decides the map and the intervals.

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
    has_sources = groups is not None and not (by is None and dates is None)
    clusters = read_clusters(analysis, groups) if has_sources else analysis.voices
    by_group, timeline = _compare(analysis, by, dates, freq, clusters, random_state)

    cards, examples, unassigned = describe_cards(analysis, table, n_words), {}, []
    if length and n_examples:
        examples = quote_examples(analysis, n_examples, length)
        unassigned = quote_unassigned(analysis, n_examples, length)
    # Where nothing is quoted, a rare word could still give away a name.
    is_private = not (excerpt_length and (n_examples or document_map))
    data = {
        "unit": "document" if analysis.cut is None else "passage",
        "topics": {
            n: {k: cards[n][k] for k in ("name", "color", "members")} for n in cards
        },
        "words": word_index(analysis, is_private=is_private),
        "timeline": timeline and timeline.for_script(),
        "map": map_points(analysis, length, random_state) if document_map else None,
    }
    warn_of_few_texts(analysis.parts)
    doubts = [*getattr(analysis.topics.step.model, "_doubts_", ()), *gathered()]
    html = render(
        data,
        title=title,
        doubts=list(dict.fromkeys(doubts)),
        version=sktopic.__version__,
        model=type(analysis.topics.step.model).__name__,
        unit=data["unit"],
        is_private=is_private,
        is_masked=analysis.is_masked,
        n_documents=len(analysis),
        n_counted=analysis.is_counted.sum(),
        n_empty=(~analysis.is_filled).sum(),
        n_copies=len(analysis) - len(np.unique(analysis.voices)),
        campaigns=quote_campaigns(analysis, 3, length if n_examples else 0),
        n_sources=has_sources and len(np.unique(clusters[analysis.is_counted])),
        n_hidden=(~analysis.topics.is_visible).sum(),
        topics=cards,
        examples=examples,
        unassigned=unassigned,
        families=Families(analysis) if analysis.parts.is_counted.any() else None,
        groups=by_group,
        timeline=timeline,
        map=data["map"],
        is_sample=np.sum(analysis.parts.top != UNASSIGNED) > MAX_DOCUMENTS,
    )
    # Scraped text can hold lone surrogates, which UTF-8 has no bytes for.
    write_atomically(path, html.encode(errors="replace"))


def _compare(
    analysis: Shareable,
    by: Any,
    dates: Any,
    freq: str | None,
    clusters: NDArray[np.intp],
    random_state: Any,
) -> tuple[Groups | None, Timeline | None]:
    """Return the comparisons of groups and of times, each with the other in mind."""
    values = periods = by_group = timeline = None
    if by is not None:
        values = read_groups(analysis, by, freq if dates is None else None)
    if dates is not None:
        periods = Periods(
            analysis, read_column(analysis, dates, "dates").array, freq, "dates"
        )
    elif values is not None:
        labels = group_labels(values)
        if is_time(labels) or is_scale(labels):
            values, periods = None, Periods(analysis, by, freq, "by")

    if periods and analysis.is_counted[periods.values.index].any():
        codes = None if values is None else group_codes(values)
        timeline = Timeline(analysis, periods, clusters, codes, random_state)
    if values is not None and analysis.is_counted[values.index].any():
        times = timeline.codes if timeline else None
        by_group = Groups(analysis, values, clusters, times, random_state)
    return by_group, timeline
