"""A model as one HTML file."""

from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sktopic._utils.constraints import SIZE, Interval, validate_params
from sktopic._utils.doubts import gathering
from sktopic._utils.files import check_target
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._report.report import write_report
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
    outcome: Any = None,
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

    It opens with the broad themes by size, and with what stands out between groups and
    over time. Each theme, group and finding leads to its texts, which can be filtered
    and searched. The file holds up to 20,000 texts, and beyond that a random sample of
    each list. It loads nothing from the network.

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
    outcome : array-like of shape (n_documents,) or str, default=None
        Each document's stars, score or yes-or-no, as for :func:`outcome_table`. The
        report shows how each theme goes with it.
    freq : str, default=None
        The period by which to group dates, as for :func:`topic_prevalence`.
    title : str, default="Topics"
        The heading.
    n_words : int, default=10
        How many words of each topic to show.
    n_examples : int, default=3
        How many typical documents to quote for each topic, and how many best ones.
        With 0 and no map, the file holds no text.
    excerpt_length : int, default=300
        The most characters of a quote. A longer text is quoted around its first
        mention of each theme. With 0, the file holds no document's text or label.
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
        Decides the map, and the order and the sample of the texts.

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
            outcome=outcome,
            freq=freq,
            title=title,
            n_words=n_words,
            n_examples=n_examples,
            excerpt_length=excerpt_length,
            document_map=document_map,
            random_state=random_state,
        )
    return path
