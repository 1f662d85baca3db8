"""What the page's search and map know of the documents, within a budget of bytes."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import minmax_scale

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._report.page import as_json
from sktopic.inspection._report.quotes import show_labels
from sktopic.inspection._views.map import (
    MAX_DOCUMENTS,
    densest_points,
    map_documents,
)

_INDEX_BYTES, _MAP_BYTES = 600_000, 1_400_000
_TOPICS_PER_WORD = 6
# A private index has only the topics' first words, and none of few documents.
_N_SAFE_WORDS, _SAFE_HOLDERS = 100, 5


def word_index(analysis: Analysis, *, is_private: bool) -> list[list[Any]]:
    """Return the words, the commonest first, each with its topics and their counts."""
    topics, parts = analysis.topics, analysis.parts
    held, words = parts.matrix.sign().astype(np.intp), topics.vocabulary()
    counts = sparse.csc_array(sparse.csr_array(parts.marks).T @ held)
    counts.sort_indices()
    totals = parts.marks.any(axis=1) @ held * topics.is_shown
    if is_private:
        is_leading = np.isin(range(len(words)), topics.top_columns(_N_SAFE_WORDS))
        totals *= is_leading & (totals >= _SAFE_HOLDERS)
    index, size, numbers = [], 0, topics.numbers.to_numpy()
    for column in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
        own = slice(*counts.indptr[column : column + 2])
        pairs = np.column_stack([numbers[counts.indices[own]], counts.data[own]])
        pairs = pairs[np.argsort(-pairs[:, 1], kind="stable")[:_TOPICS_PER_WORD]]
        entry = [words[column], pairs.astype(int).tolist()]
        if (size := size + _size(entry)) > _INDEX_BYTES:
            break
        index.append(entry)
    return index


def map_points(analysis: Shareable, length: int, random_state: Any) -> dict[str, Any]:
    """Return a sample of documents or passages on a plane, and the topics' centres."""
    parts = analysis.parts
    points = map_documents(parts, MAX_DOCUMENTS, random_state)
    points[["x", "y"]] = minmax_scale(points[["x", "y"]].astype(float)).round(4)
    columns = points[["x", "y", "topic"]].to_dict("list")
    numbers = analysis.topics.numbers.to_numpy()
    columns["mentions"] = [numbers[own].tolist() for own in parts.marks[points.index]]
    if length and parts.texts:
        labels = show_labels(analysis, points.index.to_numpy())
        texts = [shorten(analysis.quote_part(row), length) for row in points.index]
        while _size([labels, texts]) > _MAP_BYTES and length > 20:
            length = min(length, max(map(len, texts))) * 4 // 5
            texts = [shorten(text, length) for text in texts]
        columns |= {"label": labels, "text": texts}
    centres = densest_points(points).reset_index(names="topic")
    shown = numbers[parts.marks[points.index].any(axis=0)].tolist()
    return {"points": columns, "centres": centres.to_dict("records"), "topics": shown}


def _size(content: Any) -> int:
    return len(as_json(content).encode())
