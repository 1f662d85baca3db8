"""Count the windows that hold each pair of a topic's words, in one compiled pass."""

import numpy as np
from numpy.typing import NDArray

from sktopic._utils.compiled import kernel
from sktopic.metrics._topics import TopicArray

_ABSENT = -1


def window_probabilities(
    topics: TopicArray,
    ids: NDArray[np.integer],
    offsets: NDArray[np.integer],
    window: int | None,
) -> NDArray[np.float64]:
    """Return P(a, b) for each topic's words, with P(a) on the diagonal.

    ``ids`` and ``offsets`` are the documents, in the topics' numbering; -1 is a
    token that only takes up room. A window of None is the whole document.
    """
    n_words = max(ids.max(initial=0), topics.max()) + 1
    # The places that hold each word, as positions in the flattened topics.
    places = np.argsort(topics, axis=None, kind="stable")
    bounds = np.searchsorted(topics.ravel()[places], np.arange(n_words + 1))
    counts, n_windows = _count_windows(
        np.ascontiguousarray(topics),
        places,
        bounds,
        ids.astype(np.int32),
        offsets.astype(np.int64),
        len(ids) + 1 if window is None else int(window),
    )
    # Each overlap was booked once, by whichever word left first.
    counts += counts.transpose(0, 2, 1) * ~np.eye(topics.shape[1], dtype=bool)
    return counts / n_windows


@kernel()
def _count_windows(
    topics: TopicArray,
    places: NDArray[np.intp],
    bounds: NDArray[np.intp],
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
    window: int,
) -> tuple[NDArray[np.int64], int]:
    """Follow the interval of windows in which each word is present.

    As in gensim, a word counts as absent once any copy of it leaves the window, even
    if another remains. Published scores depend on that.
    """
    n_topics, size = topics.shape
    counts = np.zeros((n_topics, size, size), dtype=np.int64)
    since = np.full(len(bounds) - 1, _ABSENT, dtype=np.int64)

    def enter(word: int, now: int) -> None:
        if word >= 0 and since[word] == _ABSENT:
            since[word] = now

    def leave(word: int, now: int) -> None:
        if word >= 0 and since[word] != _ABSENT:
            for place in range(bounds[word], bounds[word + 1]):
                topic, rank = divmod(places[place], size)
                for other_rank in range(size):
                    other = topics[topic, other_rank]
                    if other >= 0 and since[other] != _ABSENT:
                        overlap = now - max(since[word], since[other])
                        counts[topic, rank, other_rank] += overlap
            since[word] = _ABSENT

    now = 0
    for document in range(len(offsets) - 1):
        start, stop = offsets[document], offsets[document + 1]
        width = min(window, stop - start)
        for position in range(start, start + width):
            enter(ids[position], now)
        for position in range(start + width, stop):
            now += 1
            leave(ids[position - width], now)
            enter(ids[position], now)
        now += 1
        for position in range(stop - width, stop):
            leave(ids[position], now)
    return counts, now
