"""Find the themes of later documents that the earlier ones lacked.

A model files any text under its nearest topic, and one text cannot tell how near is
near enough. Many can: the texts of a new theme have only each other for neighbours.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.stats import binom
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import safe_sparse_dot

from sktopic._text.tokens import Tokens
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.topics import UNASSIGNED, Floats

Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]

#: Neighbours are sought among so many different texts of each side.
_SAMPLE = 10_000
_N_NEIGHBOURS, _N_EARLIER, _SHARED = 10, 5, 3
#: How much of two texts' likeness is that of their words, beside their embeddings.
_BY_WORDS = 0.3
#: Around a theme's core, earlier texts have at most so much of their usual share.
_SCARCE = 0.8
#: The cosine by which a new theme lies farther from earlier texts than those do from
#: each other. A known theme that has only grown does not.
_REMOTE = 0.05
_FEWEST_IN_CORE, _FEWEST, _CHANCE = 3, 5, 0.005


def find_new_themes(earlier: Analysis, later: Analysis) -> Rows:
    """Return the new theme of each of ``later.pieces``, or -1. The largest is 0.

    Both are analyses of texts by one model.
    """
    sides = earlier.pieces, later.pieces
    labels, (old, new) = np.full(len(sides[1]), UNASSIGNED), map(_different, sides)
    old = old[:_SAMPLE]
    if len(old) <= _N_NEIGHBOURS or len(new) < _FEWEST:
        return labels
    graph = _Graph.of(_Points.of(sides, (old, new)), len(old))
    themes = sorted(graph.themes(), key=np.count_nonzero, reverse=True)
    for theme in themes:
        rows = new[theme[len(old) :]]
        taken = labels[rows][labels[rows] != UNASSIGNED]
        # Two cores of one theme grow into the same texts.
        is_same = 2 * len(taken) > len(rows)
        label = np.bincount(taken).argmax() if is_same else labels.max() + 1
        labels[rows[labels[rows] == UNASSIGNED]] = label
    return labels[sides[1].copies]


def _different(pieces: Analysis) -> Rows:
    """Return one of each text that says something, in an order of their own."""
    rows = np.unique(pieces.copies)
    rows = rows[~(pieces.is_blank | pieces.is_stock)[rows]]
    texts = np.array(pieces.written, dtype=object)[rows]
    return rows[np.argsort(pd.util.hash_array(texts), kind="stable")]


class _Points(NamedTuple):
    """The texts of both sides in one space, which has the later ones' words too."""

    words: sparse.csr_array
    embeddings: NDArray[np.float32] | None

    @classmethod
    def of(cls, sides: tuple[Analysis, ...], rows: tuple[Rows, ...]) -> Self:
        tokens = [_words_of(side) for side in sides]
        words = dict.fromkeys(word for own in tokens for word in own.words)
        columns = {word: column for column, word in enumerate(words)}
        counts = [
            t.to_matrix(columns)[own] for t, own in zip(tokens, rows, strict=True)
        ]
        weighted = TfidfTransformer(sublinear_tf=True).fit_transform(
            sparse.vstack(counts, dtype=np.float32)
        )
        given = [
            side.embeddings[own]
            for side, own in zip(sides, rows, strict=True)
            if side.embeddings is not None
        ]
        if len(given) < len(sides):
            return cls(sparse.csr_array(weighted), None)
        centred = np.vstack(given) - given[0].mean(axis=0)
        return cls(sparse.csr_array(weighted), normalize(centred))

    def cosines(self, n_first: int) -> Iterator[tuple[slice, NDArray[np.float32]]]:
        """Yield blocks of the likeness of all texts to the first ones."""
        words = self.words[:n_first].T.tocsr()
        for block in gen_batches(self.words.shape[0], 512):
            cosines = safe_sparse_dot(self.words[block], words, dense_output=True)
            if (vectors := self.embeddings) is not None:
                cosines *= _BY_WORDS
                cosines += (1 - _BY_WORDS) * vectors[block] @ vectors[:n_first].T
            own = np.arange(block.start, min(block.stop, n_first))
            cosines[own - block.start, own] = -np.inf
            yield block, cosines


def _words_of(pieces: Analysis) -> Tokens:
    if isinstance(pieces.all_words, Tokens):
        return pieces.all_words
    return Tokens.from_lists(text.lower().split() for text in pieces.written or ())


class _Graph(NamedTuple):
    """Each text's links to its neighbours in a sample. The earlier texts come first."""

    links: sparse.csr_array
    is_earlier: Flags
    is_sampled: Flags
    #: How much nearer a later text's earlier neighbours are to their own than to it.
    remoteness: Floats

    @classmethod
    def of(cls, points: _Points, n_earlier: int) -> Self:
        n = points.words.shape[0]
        n_sampled = min(n, n_earlier + _SAMPLE)
        neighbours = np.empty((n, _N_NEIGHBOURS), np.intp)
        earlier, nearness = np.empty((n, _N_EARLIER), np.intp), np.empty(n)
        is_linked = np.empty(neighbours.shape)
        for block, cosines in points.cosines(n_sampled):
            neighbours[block], own = _largest(cosines, _N_NEIGHBOURS)
            is_linked[block] = own > 0
            earlier[block], own = _largest(cosines[:, :n_earlier], _N_EARLIER)
            nearness[block] = own.mean(axis=1)
        entries = (
            is_linked.ravel(),
            neighbours.ravel(),
            _N_NEIGHBOURS * np.arange(n + 1),
        )
        is_earlier = np.arange(n) < n_earlier
        return cls(
            sparse.csr_array(entries, shape=(n, n)),
            is_earlier,
            np.arange(n) < n_sampled,
            (nearness[earlier].mean(axis=1) - nearness) * ~is_earlier,
        )

    def themes(self) -> Iterator[Flags]:
        """Yield the later texts of each neighbourhood that has hardly any others."""
        usual, walk = (
            self.is_earlier[self.is_sampled].mean(),
            normalize(self.links, "l1"),
        )
        is_core = walk @ (walk @ self.is_earlier) < _SCARCE * usual
        is_core &= walk @ (walk @ self.remoteness) > _REMOTE / 2
        cores = np.flatnonzero(is_core & ~self.is_earlier)
        own = self.links[cores]
        # One stray link must not tie two themes together.
        ties = own[:, cores] * own[:, cores].T * (own @ own.T) >= _SHARED
        labels = connected_components(ties, directed=False)[1]
        for label in np.flatnonzero(np.bincount(labels) >= _FEWEST_IN_CORE):
            theme = np.isin(np.arange(len(is_core)), cores[labels == label])
            # Where most texts are later ones, two neighbours in it can be chance.
            for _ in range(3):
                theme |= (self.links @ theme >= 2 + (usual < 0.5)) & ~self.is_earlier
            n_inside = np.sum((walk @ theme >= 0.5) & self.is_earlier)
            size = np.sum(theme & self.is_sampled)
            if (
                size >= _FEWEST
                and binom.cdf(n_inside, size + n_inside, usual) < _CHANCE
                and self.remoteness[theme].mean() > _REMOTE
            ):
                yield theme


def _largest(values: NDArray[np.float32], n: int) -> tuple[Rows, NDArray[np.float32]]:
    columns = np.argpartition(values, -n, axis=1)[:, -n:]
    return columns, np.take_along_axis(values, columns, axis=1)
