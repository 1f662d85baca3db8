"""A model as one HTML file."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktopic._utils.constraints import SIZE, Interval, validate_params
from sktopic._utils.extras import import_extra
from sktopic._utils.files import check_target, write_atomically
from sktopic.inspection._examples import representatives
from sktopic.inspection._groups import (
    group_labels,
    read_clusters,
    read_groups,
    show_group,
)
from sktopic.inspection._map import MAX_DOCUMENTS, map_documents, topic_colors
from sktopic.inspection._prevalence import is_timeline, shares_by_group
from sktopic.inspection._reading import Reading
from sktopic.inspection._report_charts import map_chart, timeline_chart
from sktopic.inspection._tables import describe_topics
from sktopic.inspection._topics import shorten

# These bound the file's size, which then does not grow with the corpus.
_N_SEARCHED_WORDS = 100
_TOOLTIP_LENGTH = 100
_MOST_GROUPS = 25
_MOST_PERIODS = 500


@validate_params(
    {
        "path": [str, PathLike],
        "freq": [str, None],
        "title": [str],
        "n_words": [Interval(Integral, 1, None, closed="left")],
        "n_examples": SIZE,
        "excerpt_length": SIZE,
        "document_map": ["boolean"],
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
    groups: Any = None,
    freq: str | None = None,
    title: str = "Topics",
    n_words: int = 10,
    n_examples: int = 3,
    excerpt_length: int = 300,
    document_map: bool = True,
    mixtures: Any = None,
    random_state: int | np.random.RandomState | None = 0,
) -> Path:
    """Write one HTML file that shows a model to someone without Python.

    It has each topic's words, scores, flags and example documents, a search by word,
    and the map of up to 5,000 documents. It loads nothing from the network.

    Parameters
    ----------
    estimator : fitted estimator or EditedTopics
        As for :func:`topic_table`.
    texts : documents or matrix
        What the estimator takes. A matrix gives no excerpts.
    path : str or path-like
        The file, which is replaced if it exists.
    by : array-like, DataFrame, str or list of those, default=None
        Groups or dates, as for :func:`topic_prevalence`. Each topic then shows its
        course over time, or its 25 leading groups.
    groups : array-like of shape (n_documents,) or str, default=None
        Each document's speaker or source, as for :func:`topic_prevalence`.
    freq : str, default=None
        The period by which to group dates, as for :func:`topic_prevalence`.
    title : str, default="Topics"
        The heading.
    n_words : int, default=10
        How many words of each topic to show. The search knows the first 100.
    n_examples : int, default=3
        How many documents to quote for each topic.
    excerpt_length : int, default=300
        The most characters of an example. Each point of the map also quotes up to 100
        of them. With 0, the file holds no document's text or label.
    document_map : bool, default=True
        Whether to include the map.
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
    jinja2, path = import_extra("jinja2"), Path(path)
    check_target(path)
    reading = Reading(estimator, texts, mixtures)
    length = excerpt_length if reading.texts else 0

    topics = _topic_cards(reading, n_words)
    if length and n_examples:
        chosen = representatives(reading.parts, n_examples)
        for topic, rows in zip(topics.values(), chosen, strict=True):
            topic["examples"] = [_example(reading, row, length) for row in rows]
    if by is not None:
        clusters = None if groups is None else read_clusters(reading, groups)
        values = _values(reading, by, freq)
        shares = shares_by_group(reading, values, clusters, random_state)
        for number, own in shares.dropna(subset="share").groupby("topic"):
            topics[number] |= _shares(own)
    chart = None
    if document_map:
        points = map_documents(reading, MAX_DOCUMENTS, random_state)
        quoted = min(length, _TOOLTIP_LENGTH)
        points["text"] = [_excerpt(reading, row, quoted) for row in points.index]
        chart = map_chart(points)

    templates = files(__package__) / "templates"
    page, style, script = (
        (templates / f"report.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    html = environment.from_string(page).render(
        title=title,
        model=type(reading.topics.step.model).__name__,
        n_documents=len(reading),
        n_empty=(~reading.is_filled).sum(),
        n_unassigned=(reading.is_filled & ~reading.is_counted).sum(),
        n_hidden=(~reading.topics.is_visible).sum(),
        n_searched_words=max(n_words, _N_SEARCHED_WORDS),
        has_groups=by is not None,
        topics=topics,
        map=chart,
        style=style,
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
    # Scraped text can hold lone surrogates, which UTF-8 has no bytes for.
    write_atomically(path, html.encode(errors="replace"))
    return path


def _topic_cards(reading: Reading, n_words: int) -> dict[int, dict[str, Any]]:
    table = describe_topics(reading, n_words)
    searched = reading.topics.top_words(max(n_words, _N_SEARCHED_WORDS))
    n_positive = np.count_nonzero(reading.topics.components, axis=1)
    return table.assign(
        description=[reading.topics.descriptions.get(n) for n in table.index],
        prevalence=table["prevalence"].fillna(0),
        words=[words[:n_words] for words in searched],
        # NMF gives most words a weight of zero, and those are not the topic's.
        searched=[words[:n] for words, n in zip(searched, n_positive, strict=True)],
        members=list(reading.topics.members.values()),
        color=topic_colors(table.index),
    ).to_dict("index")


def _example(reading: Reading, row: int, length: int) -> dict[str, Any]:
    (label,), parts = reading.labels(np.array([row])), reading.parts
    return {
        "label": shorten(label, 60),
        "share": parts.shares[row, parts.top[row]],
        "text": _excerpt(parts, row, length),
    }


def _excerpt(reading: Reading, row: int, length: int) -> str:
    return shorten(reading.texts[row], length) if length and reading.texts else ""


def _values(reading: Reading, by: Any, freq: str | None) -> pd.DataFrame:
    values = read_groups(reading, by, freq)
    groups = group_labels(values)
    if is_timeline(groups) and groups.nunique() > _MOST_PERIODS:
        raise ValueError(
            f"by has {groups.nunique()} points in time, but a report shows at most "
            f"{_MOST_PERIODS}. Pass a longer freq, round the numbers, or make them "
            "strings if they are labels."
        )
    return values


def _shares(table: pd.DataFrame) -> dict[str, Any]:
    """Return what a topic's card shows of its rows of ``topic_prevalence``."""
    if is_timeline(table["group"]):
        return {"timeline": timeline_chart(table)}
    # A group of few documents would lead by chance.
    leading = table.sort_values(["thin", "share"], ascending=[True, False])
    leading = leading.head(_MOST_GROUPS)
    return {
        "groups": leading.assign(
            group=[shorten(show_group(group), 60) for group in leading["group"]],
            has_interval=leading["low"].notna(),
        ).to_dict("records"),
        "n_groups": len(table),
        "scale": leading[["share", "high"]].max(axis=None) or 1,
    }
