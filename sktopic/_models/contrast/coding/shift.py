"""How people's corrections move the shares of the texts near them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.preprocessing import normalize

from sktopic._data.reading import Verdict, Verdicts
from sktopic._models.contrast.clusters import Floats, nearest
from sktopic._models.contrast.coding.examples import Examples, Flags
from sktopic._models.contrast.coding.regression import are_among, fit_weights, regress

#: A correction has this much say as far away as a usual text's fifteenth neighbour.
_SAY, _NEIGHBOURS = 0.27, 15
_DEGREES = (3, 24)
#: Less than this moves nothing, so that distant texts keep their shares exactly.
_FAINT = 0.04
#: People often leave out a minor theme. So a piece that has none of its document's
#: codes keeps this share of what it had, and only the rest counts as no topic.
_UNSAID = 0.35
#: How often texts follow most of their neighbours, and how many at a time.
_N_ROUNDS, _MOST_FOLLOWERS = 2, 300


@dataclass(frozen=True, eq=False)
class Shift:
    """Two regressions on the corrected texts: what they are, and what they seemed."""

    anchors: Floats
    #: The weights for people's codes. The last column is for no topic.
    codes: Floats
    #: Those for the earlier shares, which lack the new topics.
    shares: Floats
    degree: int

    @classmethod
    def learn(
        cls, examples: Examples, shares: Floats, sample: Floats, sample_shares: Floats
    ) -> Self:
        """Learn from the pieces' earlier ``shares``. The last mark is for no topic.

        ``sample`` has the vectors of different texts, coded or not. Each follows
        if most of its neighbours have moved, so that a tight group moves as a whole.
        """
        around = nearest(sample, 1 + min(_NEIGHBOURS, len(sample) // 20), sample)
        degree = _degree_for((sample * sample[around[:, -1]]).sum(axis=1))
        points, anchors = examples.pieces.points, examples.kept().pieces.points
        padded = _padded(shares, examples.marks.shape[1])
        targets = examples.targets(degree, padded)
        padded[:, -1] = 1 / _UNSAID - 1
        targets += _UNSAID * padded * (1 - targets.sum(axis=1, keepdims=True)).clip(0)

        shift = cls._fit(points, anchors, targets, shares, degree)
        was_top = _padded(_are_top(sample_shares), targets.shape[1])
        for _ in range(_N_ROUNDS):
            has = shift._scores(sample, sample_shares)[1]
            follows = (_mostly(has & ~was_top, around) & ~has & ~was_top).any(axis=1)
            rows = np.flatnonzero(follows & ~are_among(sample, points))[
                :_MOST_FOLLOWERS
            ]
            points, anchors = (np.vstack([p, sample[rows]]) for p in (points, anchors))
            targets = np.vstack([targets, _mostly(has, around[rows])])
            shares = np.vstack([shares, sample_shares[rows]])
            shift = cls._fit(points, anchors, targets, shares, degree)
        return shift

    @classmethod
    def idle(cls, n_old: int, n_topics: int, points: Floats) -> Self:
        """Add topics that get no text. ``points`` tell the vectors' length."""
        return cls(points[:0], np.zeros((0, n_topics + 1)), np.zeros((0, n_old)), 1)

    def __call__(self, points: Floats, shares: Floats) -> tuple[Floats, Verdicts]:
        """Return the corrected shares, and a ``Verdict`` for each of them."""
        scores, has = self._scores(points, shares)
        is_top, shares = _are_top(scores), _padded(shares, scores.shape[1])
        verdicts = np.where(has, Verdict.HAS, Verdict.OPEN).astype(np.int8)
        verdicts[(scores < shares / 2) & ~(is_top | has)] = Verdict.LACKS
        verdicts[is_top[:, -1] & has[:, -1]] = Verdict.LACKS
        # A text that is left without a topic still has one that is nearest.
        return normalize((scores + 1e-9 * shares)[:, :-1], norm="l1"), verdicts[:, :-1]

    @classmethod
    def _fit(
        cls, points: Floats, anchors: Floats, codes: Floats, shares: Floats, degree: int
    ) -> Self:
        # What goes to a new topic, or to none, is taken from all old ones alike.
        seemed = shares * _room(codes, shares.shape[1])
        weights = fit_weights(points, np.hstack([codes, seemed]), anchors, degree)
        first, second = (part.copy() for part in np.hsplit(weights, [codes.shape[1]]))
        return cls(anchors, first, second, degree)

    def _scores(self, points: Floats, shares: Floats) -> tuple[Floats, Flags]:
        """Return the moved shares, and the topics that the corrections vouch for."""
        weights, n_old = np.hstack([self.codes, self.shares]), shares.shape[1]
        estimates = regress(points, self.anchors, weights, self.degree)
        said, seemed = np.hsplit(
            estimates * points.any(axis=1, keepdims=True), [-n_old]
        )
        moves = said - _padded(seemed, said.shape[1])
        moves -= moves.clip(-_FAINT, _FAINT)
        scores = _padded(shares * _room(moves.clip(0), n_old) ** 1.5, said.shape[1])
        scores = (scores + moves).clip(0)
        is_vouched = (said > 0.5) & (scores > 0.5)
        return scores, is_vouched | (_are_top(scores) & (moves > 0.25))


def _degree_for(cosines: Floats) -> int:
    """Return how fast a correction's say fades, given the cosines of neighbours."""
    usual = (1 + np.median(cosines).clip(0, 0.99)) / 2
    return int(np.clip(np.round(np.log(_SAY) / np.log(usual)), *_DEGREES))


def _room(scores: Floats, n_old: int) -> Floats:
    return (1 - scores[:, n_old:].sum(axis=1, keepdims=True)).clip(0)


def _mostly(flags: Flags, around: Floats) -> Flags:
    return flags[around].mean(axis=1) > 0.5


def _are_top(scores: Floats) -> Flags:
    return scores == scores.max(axis=1, keepdims=True)


def _padded(shares: Floats, width: int) -> Floats:
    return np.pad(shares, [(0, 0), (0, width - shares.shape[1])])
