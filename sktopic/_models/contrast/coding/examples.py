"""Coded documents, which a model may read in pieces: clauses or passages."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sktopic._data.validation import fingerprints
from sktopic._models.contrast.clusters import Floats, Labels, indicators
from sktopic._models.contrast.coding.regression import (
    are_among,
    fit_weights,
    kernel,
    regress,
)

Flags = NDArray[np.bool_]

#: A model keeps the vectors of about this many pieces at most.
_MOST_KEPT = 2500
#: Turns a piece's scores for its document's codes into shares.
_TEMPERATURE = 0.1
#: Pieces recur by a kernel of so many times the degree. Less than this is chance.
_SHARPER, _BY_CHANCE = 2, 0.01
#: A piece has a code if its score is this close to the best in its document.
_CLOSE = 0.8


@dataclass(frozen=True, eq=False)
class Pieces:
    """The vectors of documents, or of their pieces."""

    points: Floats
    #: The position of each one's document, in order. Every document has a piece.
    owners: Labels

    @classmethod
    def whole(cls, points: Floats) -> Self:
        """Take each vector for a document."""
        return cls(points, np.arange(len(points)))

    @property
    def starts(self) -> Labels:
        """The row of each document's first piece."""
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @property
    def are_whole(self) -> bool:
        """Whether every document is one piece."""
        return len(self.owners) == len(self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, documents: Labels) -> Self:
        sizes = np.bincount(self.owners)[documents]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        offsets = self.starts[documents] - (np.cumsum(sizes) - sizes)
        return type(self)(self.points[offsets[owners] + np.arange(len(owners))], owners)

    def wholes(self) -> Floats:
        """Return a vector for each document."""
        if self.are_whole:
            return self.points
        return normalize(indicators(self.owners, len(self)) @ self.points)

    def highest(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return each document's maxima, from a row of values for each piece."""
        return np.maximum.reduceat(values, self.starts)


@dataclass(frozen=True, eq=False)
class Examples:
    """Coded documents."""

    pieces: Pieces
    #: Whether each document has each code.
    marks: Flags

    def __len__(self) -> int:
        return len(self.marks)

    def __getitem__(self, documents: Labels) -> Self:
        return type(self)(self.pieces[documents], self.marks[documents])

    @property
    def n_codes(self) -> int:
        """The number of codes, used or not."""
        return self.marks.shape[1]

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Undo ``dataclasses.asdict``."""
        return cls(Pieces(**fields["pieces"]), fields["marks"])

    def updated(self, later: Self) -> Self:
        """Add later documents, which replace their own copies."""
        is_stale = are_among(self.pieces.wholes(), later.pieces.wholes())
        old = self[np.flatnonzero(~is_stale)]
        points = np.vstack([old.pieces.points, later.pieces.points])
        owners = np.append(old.pieces.owners, len(old) + later.pieces.owners)
        return type(self)(Pieces(points, owners), np.vstack([old.marks, later.marks]))

    def order(self) -> Labels:
        """Return an order that is as good as random, but follows from the content."""
        keys = fingerprints(self.pieces.wholes())
        by_content = np.lexsort([fingerprints(self.marks.astype(np.float64)), keys])
        return by_content[np.random.default_rng(0).permutation(len(self))]

    def kept(self) -> Self:
        """Return all documents, or of very many the first few of each code."""
        sizes = np.bincount(self.pieces.owners)
        if sizes.sum() <= _MOST_KEPT:
            return self
        # The root of a code's size sets its share: rare ones need all that they have.
        ranks = (self.marks.cumsum(axis=0) - 1) / np.sqrt(self.marks.sum(axis=0) + 1)
        order = np.where(self.marks, ranks, np.inf).min(axis=1).argsort(kind="stable")
        return self[order[: 1 + np.searchsorted(sizes[order].cumsum(), _MOST_KEPT)]]

    def targets(self, degree: int) -> Floats:
        """Return how far each piece speaks of each code, from 0 to 1.

        A document's code goes to the piece that is most like the other documents with
        that code. Its other pieces get what they are like.
        """
        pieces, marks = self.pieces, self.marks[self.pieces.owners]
        if pieces.are_whole:
            return marks.astype(np.float64)
        anchors = self.kept().pieces.wholes()
        weights = fit_weights(pieces.wholes(), 1.0 * self.marks, anchors, degree)
        scores = self._own(regress(pieces.points, anchors, weights, degree))
        is_best = marks & (scores == pieces.highest(scores)[pieces.owners])
        likeness = scores.max(axis=1, keepdims=True).clip(0, 1)
        return np.maximum(is_best, likeness * softmax(scores / _TEMPERATURE, axis=1))

    def clear_marks(self, shares: Floats, sample: Floats, degree: int) -> Flags:
        """Return the codes that each piece clearly has, where few documents are coded.

        A code goes to the pieces with ``shares`` of it, or else to those that recur
        under it and are rare in a ``sample`` of all. People leave minor subjects out,
        so the other pieces say nothing.
        """
        pieces, marks = self.pieces, self.marks[self.pieces.owners]
        if pieces.are_whole:
            return marks
        points, owners = pieces.points, pieces.owners
        some = slice(None, None, 1 + len(points) // _MOST_KEPT)
        near = kernel(points, points[some], _SHARPER * degree)
        near[owners[:, None] == owners[some]] = 0
        usual = regress(points, sample, np.ones((len(sample), 1)), _SHARPER * degree)
        lifts = (near @ marks[some] + _BY_CHANCE) / np.sqrt(usual + 1)
        # A piece that accounts for one code is less likely to bring another too.
        lifts *= 1 - 0.8 * ((shares * marks).sum(axis=1, keepdims=True) - shares)
        scores = self._own(shares + lifts / pieces.highest(lifts)[owners] / 2)
        return marks & (scores >= _CLOSE * pieces.highest(scores)[owners])

    def _own(self, scores: Floats) -> Floats:
        """Rule out the blank pieces, and the codes that a document lacks."""
        is_filled = self.pieces.points.any(axis=1, keepdims=True)
        return np.where(self.marks[self.pieces.owners] & is_filled, scores, -9)
