"""Give any text its codes, from a few coded texts and many others."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sktopic._models.contrast.clusters import Floats
from sktopic._models.contrast.coding import calibration
from sktopic._models.contrast.coding.examples import Examples, Flags, Pieces
from sktopic._models.contrast.coding.regression import (
    SAME,
    closeness,
    fit_weights,
    regress,
)

_DEGREE = 2
#: The weight of the cosine to a code's centre.
_CENTRE = 1.6
#: Turns an uncoded text's first scores into its membership of each code.
_TEMPERATURE = 0.05
#: Tenths of the coded documents are left out in turn, until this many have been.
_N_FOLDS, _ENOUGH = 10, 500
#: A code of this probability is given, however far the text is from the coded ones.
_SURE = 0.7
#: A further code needs this one. At 0.5, the codes' counts would fall far short.
_LIKELY = 1 / 3


class Decision(NamedTuple):
    """What a coder makes of some documents."""

    probabilities: Floats
    #: The likeliest code, and any other that is likely enough.
    marks: Flags
    #: The cosine to the nearest coded text, as a share of the usual one.
    near: Floats
    #: Whether the coder has learned from this very text.
    is_known: Flags

    def are_strange(self, least: float) -> Flags:
        """Mark the documents that no coded one is like."""
        is_unsure = self.probabilities.max(axis=1) < _SURE
        return (self.near < least) & (is_unsure | (self.near < least / 2))


@dataclass(frozen=True, eq=False)
class Coder:
    """A code's score is the cosine to its centre, corrected near the coded texts.

    The correction brings a coded text's score to 1 for its own codes. For all other
    codes it is a negative, whose score goes to 0.
    """

    examples: Examples
    #: For each of their pieces and each code.
    weights: Floats
    #: Each code's sum of texts, coded or not.
    sums: Floats
    #: A usual text's cosine to the nearest coded one.
    usual: float
    coefficients: Floats
    #: Whether every document has one code.
    is_single: bool

    @classmethod
    def learn(cls, examples: Examples, sample: Floats, earlier: Self | None) -> Self:
        """Learn from coded documents, and from the vectors of different texts."""
        if earlier is not None:
            examples = earlier.examples.updated(examples)
        examples = examples[examples.order()]
        is_single = bool((examples.marks.sum(axis=1) == 1).all())
        coder = cls._fit(examples, sample, earlier, is_single)

        terms, marks = list[Floats](), list[Flags]()
        folds = np.arange(len(examples)) % _N_FOLDS
        for fold in range(_N_FOLDS):
            rest = examples[np.flatnonzero(folds != fold)]
            # A code's only document says nothing of how well that code is found.
            is_fair = (examples.marks <= rest.marks.any(axis=0)).all(axis=1)
            out = examples[np.flatnonzero((folds == fold) & is_fair)]
            if len(out) and sum(map(len, marks)) < _ENOUGH:
                rival = cls._fit(rest, sample, earlier, is_single)
                terms.append(rival._evidence(out.pieces))
                marks.append(out.marks)
        coefficients = calibration.calibrate(terms, marks, is_single)
        return replace(coder, coefficients=coefficients)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """Undo ``dataclasses.asdict``."""
        return replace(cls(**fields), examples=Examples.from_dict(fields["examples"]))

    def __call__(self, pieces: Pieces) -> Decision:
        """Decide on each document."""
        terms = self._evidence(pieces)
        near = closeness(pieces.points, self.examples.pieces.points)
        odds = calibration.probabilities(terms, self.coefficients, self.is_single)
        is_top = odds.argmax(axis=1)[:, None] == np.arange(odds.shape[1])
        is_known = ~pieces.highest(near <= SAME)
        near = pieces.highest(near) / self.usual
        marks = is_top if self.is_single else is_top | (odds > _LIKELY)
        return Decision(odds, marks, near, is_known)

    @classmethod
    def _fit(
        cls, examples: Examples, sample: Floats, earlier: Self | None, is_single: bool
    ) -> Self:
        """Return a coder that is not yet calibrated."""
        points, targets = examples.pieces.points, examples.targets(_DEGREE)
        kept = examples.kept()
        anchors = kept.pieces.points
        near = closeness(sample, anchors)
        others, near = sample[near <= SAME], near[near <= SAME]

        first = regress(
            others, anchors, fit_weights(points, targets, anchors, _DEGREE), _DEGREE
        )
        members = softmax(first / _TEMPERATURE, axis=1) * targets.any(axis=0)
        sums = targets.T @ points + members.astype(others.dtype).T @ others
        sums = sums if earlier is None else sums + earlier.sums
        misses = targets - _CENTRE * points @ normalize(sums).T
        weights = fit_weights(points, misses, anchors, _DEGREE)
        usual = earlier.usual if earlier else _usual(anchors, near)
        return cls(kept, weights, sums, usual, np.zeros(0), is_single)

    def _evidence(self, pieces: Pieces) -> Floats:
        points, anchors = pieces.points, self.examples.pieces.points
        scores = _CENTRE * points @ normalize(self.sums).T
        scores += regress(points, anchors, self.weights, _DEGREE)
        return calibration.evidence(pieces, scores, self.is_single)


def _usual(anchors: Floats, cosines: Floats) -> float:
    """Return the median of uncoded texts' ``cosines``, or of coded ones to another."""
    if len(cosines) < len(anchors):
        among = anchors @ anchors.T
        cosines = np.append(cosines, np.where(among > SAME, 0, among).max(axis=1))
    return max(float(np.median(cosines)), 0.01)
