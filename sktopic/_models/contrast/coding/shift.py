"""How people's corrections move the shares of the texts near them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._data.reading import Verdict, Verdicts
from sktopic._models.contrast.clusters import Floats, nearest, neighbourhoods
from sktopic._models.contrast.coding.examples import Examples, Flags, Pieces
from sktopic._models.contrast.coding.regression import are_among, fit_weights, regress

#: A correction has this much say as far away as a usual text's fifteenth neighbour.
_SAY, _NEIGHBOURS = 0.27, 15
_DEGREES = (3, 24)
#: A move of less than this is none.
_NOISE = 0.04
#: Beside a corrected text, how much it counts that nobody has corrected another, and
#: that most of its neighbours have moved.
_SILENCE, _FOLLOWING = 0.15, 0.3
#: Silence says nothing where a code is this common, as a share of its usual density.
_AMONG = 0.6
_N_ROUNDS = 2
#: So many uncorrected texts are anchors, to hold the rest of the space in place.
_N_OTHERS = 300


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

        ``sample`` has the vectors of different texts. Those that lie apart from the
        corrected ones pull toward no change. The others follow most of their
        neighbours, so that a tight group moves as a whole.
        """
        degree, pieces = _degree_for(sample), examples.pieces
        is_open = ~are_among(sample, pieces.points)
        sample, sample_shares = sample[is_open], sample_shares[is_open]
        marks = examples.clear_marks(_padded(shares, examples.n_codes), sample, degree)
        marks[:, -1] = examples.marks[pieces.owners, -1]
        is_clear = marks.any(axis=1)
        said = Examples(Pieces.whole(pieces.points[is_clear]), marks[is_clear])

        points = np.vstack([said.pieces.points, sample])
        anchors = np.vstack([said.kept().pieces.points, sample[:_N_OTHERS]])
        shares = np.vstack([shares[is_clear], sample_shares])
        codes = np.pad(1.0 * said.marks, [(0, len(sample)), (0, 0)])
        walk, is_open = neighbourhoods(points), np.arange(len(points)) >= len(said)
        trust = np.where(is_open, _SILENCE * _apartness(codes, walk), 1)

        is_gain = is_open[:, None] & ~_padded(_are_top(shares), examples.n_codes)
        for _ in range(_N_ROUNDS):
            shift = cls._fit(points, codes, shares, trust, anchors, degree)
            gets = walk @ shift._scores(points, shares)[1] > 0.5
            follows = (gets & is_gain).any(axis=1)
            codes[follows], trust[follows] = gets[follows], _FOLLOWING
        return cls._fit(points, codes, shares, trust, anchors, degree)

    @classmethod
    def idle(cls, n_old: int, n_topics: int, points: Floats) -> Self:
        """Add topics that get no text. ``points`` tell the vectors' length."""
        return cls(points[:0], np.zeros((0, n_topics + 1)), np.zeros((0, n_old)), 1)

    def __call__(self, points: Floats, shares: Floats) -> tuple[Floats, Verdicts]:
        """Return the corrected shares, and a ``Verdict`` for each of them."""
        scores, has = self._scores(points, shares)
        shares = _padded(shares, scores.shape[1])
        was_top, verdicts = _are_top(shares), has.astype(np.int8) * Verdict.HAS.value
        # A text that gains no topic keeps its shares exactly.
        stays = ~(has & ~was_top).any(axis=1)
        scores[stays] = shares[stays]
        verdicts[(scores < shares / 2) & ~has] = Verdict.LACKS
        verdicts[_are_top(scores)[:, -1]] = Verdict.LACKS
        # A text that is left without a topic still has one that is nearest.
        return normalize((scores + 1e-9 * shares)[:, :-1], norm="l1"), verdicts[:, :-1]

    @classmethod
    def _fit(
        cls,
        points: Floats,
        codes: Floats,
        shares: Floats,
        trust: Floats,
        anchors: Floats,
        degree: int,
    ) -> Self:
        # What goes to a new topic, or to none, is taken from all old ones alike.
        room = _room(codes, shares.shape[1]) * codes.any(axis=1, keepdims=True)
        targets = np.hstack([codes, room * shares])
        weights = fit_weights(points, targets, anchors, degree, trust)
        first, second = (part.copy() for part in np.hsplit(weights, [codes.shape[1]]))
        return cls(anchors, first, second, degree)

    def _scores(self, points: Floats, shares: Floats) -> tuple[Floats, Flags]:
        """Return the moved shares, and the topics that the corrections vouch for."""
        weights, n_old = np.hstack([self.codes, self.shares]), shares.shape[1]
        estimates = regress(points, self.anchors, weights, self.degree)
        estimates[~points.any(axis=1)] = 0
        said, seemed = np.hsplit(estimates, [-n_old])
        moves = said - _padded(seemed, said.shape[1])
        moves -= moves.clip(-_NOISE, _NOISE)
        # Old topics give way faster than new ones gain, since those start from nothing.
        scores = _padded(shares * _room(moves.clip(0), n_old) ** 1.5, said.shape[1])
        scores = (scores + moves).clip(0)
        is_vouched = (said > 0.5) & (scores > 0.5)
        return scores, is_vouched | (_are_top(scores) & (moves > 0.25))


def _apartness(codes: Floats, walk: sparse.csr_array) -> Floats:
    """Return 0 for a text that lies among those of some code, and 1 far from all."""
    densities = walk @ (walk @ (walk @ codes))
    usual = (densities * codes).sum(axis=0) / (codes.sum(axis=0) + 1e-9)
    return (1 - (densities / (usual + 1e-9)).max(axis=1) / _AMONG).clip(0)


def _degree_for(sample: Floats) -> int:
    """Return how fast a correction's say fades, given different texts' vectors."""
    some, rank = sample[:_N_OTHERS], 1 + min(_NEIGHBOURS, len(sample) // 20)
    cosines = (some * sample[nearest(some, rank, sample)[:, -1]]).sum(axis=1)
    usual = (1 + np.median(cosines).clip(0, 0.99)) / 2
    return int(np.clip(np.round(np.log(_SAY) / np.log(usual)), *_DEGREES))


def _room(scores: Floats, n_old: int) -> Floats:
    return (1 - scores[:, n_old:].sum(axis=1, keepdims=True)).clip(0)


def _are_top(scores: Floats) -> Flags:
    return scores == scores.max(axis=1, keepdims=True)


def _padded(shares: Floats, width: int) -> Floats:
    return np.pad(shares, [(0, 0), (0, width - shares.shape[1])])
