"""The updates of ``VectorNetwork``, compiled, one token after another."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from sktopic._utils.compiled import kernel

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

#: A label that predicts alone has the words of many documents, so it takes small steps,
#: and only at every few tokens.
LABEL_RATE, LABEL_STRIDE = 0.1, 4

# Sums may be reordered. Without "nnan", a diverging fit cannot index past the table.
_FAST = {"reassoc", "contract", "nsz", "arcp"}
_LIMIT, _STEPS = 12, 64
_GRID = np.arange(-_LIMIT * _STEPS, _LIMIT * _STEPS + 2) / _STEPS
_SIGMOIDS = (1 / (1 + np.exp(-_GRID))).astype(np.float32)


@njit(fastmath=_FAST, inline="always")
def _sigmoid(x: np.float32) -> np.float32:
    """Interpolate in a table, to 1e-5: ``exp`` would take a third of the time."""
    place = np.float32(0)
    if x > -_LIMIT:
        place = (min(x, np.float32(_LIMIT)) + np.float32(_LIMIT)) * np.float32(_STEPS)
    index = np.uint32(place)
    low, high = _SIGMOIDS[index], _SIGMOIDS[index + np.uint32(1)]
    return low + (place - np.float32(index)) * (high - low)


@njit(fastmath=_FAST, inline="always")
def _score(
    vectors: Floats,
    row: int,
    nodes: Floats,
    paths: NDArray[np.int32],
    turns: NDArray[np.int8],
    word: int,
    rate: np.float32,
    steps: Floats,
) -> tuple[int, float]:
    """Fill in each node's step, and return the word's depth and its probability."""
    depth, probability = 0, 1.0
    while depth < paths.shape[1] and turns[word, depth]:
        node, turn = np.uint32(paths[word, depth]), np.float32(turns[word, depth])
        score = np.float32(0)
        for j in range(nodes.shape[1]):
            score += vectors[row, j] * nodes[node, j]
        right = _sigmoid(turn * score)
        steps[depth] = rate * turn * (np.float32(1) - right)
        probability *= np.float64(right)
        depth += 1
    return depth, probability


@njit(fastmath=_FAST, inline="always")
def _add(target: Floats, to: int, factor: np.float32, source: Floats, of: int) -> None:
    for j in range(target.shape[1]):
        target[np.uint64(to), j] += factor * source[np.uint64(of), j]


@kernel(fastmath=_FAST)
def learn_tokens(
    inputs: Floats,
    nodes: Floats,
    paths: NDArray[np.int32],
    turns: NDArray[np.int8],
    documents: Floats,
    labels: Indices,
    tokens: Indices,
    offsets: Indices,
    window: int,
    rate: np.float32,
    dbow: bool,
    frozen: bool,
) -> float:
    """Update the arrays in place, and return the tokens' summed loss.

    Document ``i`` has the vector ``documents[i]``, the input rows ``labels[i]`` (less
    negative padding), and the tokens from ``offsets[i]`` to ``offsets[i + 1]``. With
    ``frozen``, only the documents' vectors change.
    """
    hidden, error, own_error = np.zeros((3, 1, inputs.shape[1]), dtype=np.float32)
    steps, own_steps = np.zeros((2, paths.shape[1]), dtype=np.float32)
    rows = np.empty(labels.shape[1] + 2 * window, dtype=np.int64)
    one, label_rate, loss = np.float32(1), np.float32(LABEL_RATE * rate), 0.0
    for document in range(len(offsets) - 1):
        start, stop = offsets[document], offsets[document + 1]
        n_labels = 0
        for label in labels[document]:
            if label >= 0:
                rows[n_labels] = label
                n_labels += 1

        for position in range(start, stop):
            word = tokens[position]
            if dbow and frozen:
                depth, _ = _score(
                    documents, document, nodes, paths, turns, word, rate, steps
                )
                for level in range(depth):
                    _add(documents, document, steps[level], nodes, paths[word, level])
                continue

            n_rows = n_labels
            for other in range(
                max(position - window, start), min(position + window + 1, stop)
            ):
                if other != position:
                    rows[n_rows] = tokens[other]
                    n_rows += 1
            share = np.float32(1 / max(n_rows + (not dbow), 1))
            hidden[:] = error[:] = own_error[:] = 0
            for r in range(n_rows):
                _add(hidden, 0, share, inputs, rows[r])
            if not dbow:
                _add(hidden, 0, share, documents, document)

            if dbow and (position - start) % LABEL_STRIDE == 0:
                for r in range(n_labels):
                    depth, _ = _score(
                        inputs, rows[r], nodes, paths, turns, word, label_rate, steps
                    )
                    for level in range(depth):
                        _add(inputs, rows[r], steps[level], nodes, paths[word, level])

            depth, probability = _score(
                hidden, 0, nodes, paths, turns, word, rate, steps
            )
            if dbow:
                probability *= _score(
                    documents, document, nodes, paths, turns, word, rate, own_steps
                )[1]
            loss -= np.log(probability + 1e-300)

            for level in range(depth):
                node, a, b = (
                    np.uint32(paths[word, level]),
                    steps[level],
                    own_steps[level],
                )
                if frozen:
                    _add(error, 0, a, nodes, paths[word, level])
                    continue
                for j in range(nodes.shape[1]):
                    value = nodes[node, j]
                    error[0, j] += a * value
                    own_error[0, j] += b * value
                    nodes[node, j] = (
                        value + a * hidden[0, j] + b * documents[document, j]
                    )
            _add(documents, document, one, own_error if dbow else error, 0)
            if not frozen:
                for r in range(n_labels if dbow else 0, n_rows):
                    _add(inputs, rows[r], one, error, 0)
    return loss
