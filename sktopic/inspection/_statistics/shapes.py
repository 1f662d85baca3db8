"""Scan counts along an axis for windows, steps and trends, and tell which fits best."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._statistics.gaps import LEAST_RATIO

#: A change concerns at least so many mentions.
LEAST_EXCESS = 5
#: A step's side of one slot among so many, or of this part of all, is a spike or dip.
_FEWEST_SLOTS, _BRIEF = 4, 0.05
#: Scatter is judged from at least so many slots, each of so many expected mentions.
_MANY_SLOTS, _SMALLEST = 20, 2
#: No squared residual counts as more than so many times their median.
_MOST_SQUARE = 15
_N_NEWTON_STEPS = 8
_TINY = 1e-9


class Counts(NamedTuple):
    """The answers in each slot of time, and the mentions that are seen and expected.

    The last axis holds the slots. Over them all, as many are expected as are seen.
    """

    answers: Floats
    seen: Floats
    expected: Floats

    def pick(self, where: Any) -> Self:
        """Index all three."""
        return type(self)(*(values[where] for values in self))

    def cumulated(self) -> Floats:
        """Return the sums of the slots before each boundary."""
        sums = np.cumsum(self, axis=-1)
        return np.concatenate([np.zeros_like(sums[..., :1]), sums], axis=-1)


class Shape(NamedTuple):
    """A change that is fitted to one row of counts."""

    kind: str
    #: The slots of a spike or a dip, those after a step, or a trend's last third.
    during: slice
    #: For each slot, what the rate rises or falls with, and the rate that results.
    feature: Floats
    rates: Floats
    #: That of the best shape, which a simpler one may have been preferred to.
    deviance: float


def scan(counts: Counts, places: Floats, levels: Floats) -> tuple[Floats, Floats]:
    """Return each row's most telling deviance, and the least that would be proof.

    By chance, the first exceeds the second at most as often as the row's ``levels``.
    A quarter of each goes to a trend, a quarter to the steps, and the rest to windows,
    in proportion to their answers (a weighted Bonferroni correction).
    """
    starts, stops, parts = _grid(len(places))
    answers, seen, expected = counts
    variances = expected * (1 - expected / answers.clip(_TINY))
    criticals = special.chdtri(1, levels / 4)
    centred = places - (variances @ places / variances.sum(axis=1))[:, None]
    deviances = np.sum((seen - expected) * centred, axis=1) ** 2
    deviances /= np.sum(variances * centred**2, axis=1).clip(_TINY)

    # Logarithms are dear, and a deviance is at most twice Pearson's statistic.
    sums, spreads = counts.cumulated(), np.c_[0 * levels, variances.cumsum(axis=1)]
    excess = sums[1] - sums[2]
    excess = np.square(excess[:, stops] - excess[:, starts])
    spread = spreads[:, stops] - spreads[:, starts]
    spread *= (1 - spread / spreads[:, -1:]) * criticals[:, None] / 2
    rows, tests = np.nonzero(excess > spread.clip(LEAST_EXCESS**2 / 2))

    inside = sums[:, rows, stops[tests]] - sums[:, rows, starts[tests]]
    wholes = sums[:, rows, -1]
    # Neighbouring steps are nearly the same test.
    of_steps = 1 / 4 / np.log2(np.count_nonzero(answers, axis=1))[rows] ** 1.5
    sizes = np.where(parts[tests] > 0, parts[tests] * inside[0] / wholes[0], of_steps)
    own, least = _deviance(inside, wholes), special.chdtri(1, levels[rows] * sizes)
    for test in np.flatnonzero((own > least) & _are_large(inside, wholes)):
        if own[test] - least[test] > deviances[rows[test]] - criticals[rows[test]]:
            deviances[rows[test]], criticals[rows[test]] = own[test], least[test]
    return deviances, criticals


@lru_cache(maxsize=1)
def _grid(n_slots: int) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """Return the spans to scan, and each one's part of the level, or 0 for a step."""
    lengths = np.unique(np.outer([1, 1.5], 2 ** np.arange(20)).astype(int))
    lengths = lengths[lengths <= n_slots / 2]
    tests = [(start, n_slots, 0.0) for start in range(1, n_slots)]
    for length in lengths.tolist():
        stride = max(length // 2, 1)
        part = 1 / 2 / len(lengths)
        tests += [(a, a + length, part) for a in range(0, n_slots - length + 1, stride)]
    starts, stops, parts = map(np.array, zip(*tests, strict=True))
    return starts, stops, parts


def _deviance(inside: Floats, whole: Floats) -> Floats:
    """Return twice the log-likelihood that a rate of their own gains for some slots."""
    answers, seen, expected = np.stack([inside, whole - inside], axis=1).clip(0)
    hits = special.kl_div(seen, expected.clip(_TINY))
    misses = special.kl_div((answers - seen).clip(0), (answers - expected).clip(_TINY))
    return 2 * (hits + misses).sum(axis=0)


def _are_large(inside: Floats, whole: Floats) -> NDArray[np.bool_]:
    one, other = (
        seen / expected.clip(_TINY) for _, seen, expected in (inside, whole - inside)
    )
    return np.maximum(one, other) >= LEAST_RATIO * np.minimum(one, other)


def fit_shape(counts: Counts, places: Floats, effect: float = 1) -> Shape:
    """Return the likeliest shape of one row of counts, in two slots or more.

    The counts vary ``effect`` times as much as binomial ones.
    """
    slots = np.flatnonzero(counts.answers)
    own, n_slots = counts.pick(slots), len(slots)
    sums = own.cumulated()
    spans = {"step": _best_span(sums, np.arange(1, n_slots), n_slots)}
    deviances = {}
    if n_slots > 2:
        spans["window"] = _best_window(sums)
    # A trend needs a middle, which a slot that holds most answers leaves no room for.
    first, last = thirds(own.answers)
    if first < last:
        rates, deviances["trend"] = _fit_trend(own, places[slots])
    deviances |= {kind: deviance for kind, (*_, deviance) in spans.items()}
    # A free choice of dates gains about so much where the simpler shape is true.
    prices = {"trend": 0, "step": 3, "window": 3 + 1.5 * np.log(n_slots)}
    kind = max(deviances, key=lambda kind: deviances[kind] / effect - prices[kind])

    if kind == "trend":
        start, stop = last, n_slots
        feature = places
    else:
        start, stop, _ = spans[kind]
        brief = max(_BRIEF * n_slots, n_slots >= _FEWEST_SLOTS)
        if kind == "step" and min(start, n_slots - start) <= brief:
            kind = "window"
            start, stop = (0, start) if start <= brief else (start, stop)
        feature = np.zeros(len(places))
        feature[slots[start] : slots[stop - 1] + 1] = 1
        sides = feature[slots].astype(int)
        lifts = np.bincount(sides, own.seen) / np.bincount(sides, own.expected)
        rates = (lifts[sides] * own.expected / own.answers).clip(0, 1)
        if kind == "window":
            kind = "spike" if lifts[1] > lifts[0] else "dip"
    during = slice(slots[start], slots[stop - 1] + 1)
    rates = np.interp(places, places[slots], rates)
    return Shape(kind, during, feature, rates, max(deviances.values()))


def thirds(answers: Floats) -> tuple[int, int]:
    """Return where the first third of the answers stops, and the last one starts."""
    first, last = (
        int(np.abs(np.log(3 * own.cumsum() / own.sum())).argmin()) + 1
        for own in (answers, answers[::-1])
    )
    return first, len(answers) - last


def _best_span(sums: Floats, starts: Any, stops: Any) -> tuple[int, int, float]:
    first, last = np.broadcast_arrays(starts, stops)
    deviances = _deviance(sums[:, last] - sums[:, first], sums[:, -1:])
    best = deviances.argmax()
    return first[best], last[best], deviances[best]


def _best_window(sums: Floats) -> tuple[int, int, float]:
    """Search the windows that touch no end and hold at most half of the slots."""
    n_slots = sums.shape[1] - 1
    starts, stops, parts = _grid(n_slots)
    is_inner = (parts > 0) & (starts > 0) & (stops < n_slots)
    start, stop, _ = _best_span(sums, starts[is_inner], stops[is_inner])
    longest = n_slots // 2
    start, *_ = _best_span(sums, np.arange(max(stop - longest, 1), stop), stop)
    stops = np.arange(start + 1, min(start + longest + 1, n_slots))
    return _best_span(sums, start, stops)


def _fit_trend(counts: Counts, places: Floats) -> tuple[Floats, float]:
    """Return the rates of a logistic regression on the places, and its deviance."""
    answers, seen, expected = counts
    design = np.array([np.ones(len(places)), (places - places.mean()) / np.ptp(places)])
    logits = special.logit((expected / answers).clip(_TINY, 1 - _TINY))
    for _ in range(_N_NEWTON_STEPS):
        rates = special.expit(logits)
        information = design * (answers * rates * (1 - rates)) @ design.T
        step = np.linalg.pinv(information) @ design @ (seen - answers * rates) @ design
        logits += step / max(np.abs(step).max() / 3, 1)
    rates = special.expit(logits).clip(_TINY, 1 - _TINY)
    before = (expected / answers).clip(_TINY, 1 - _TINY)
    gain = seen @ np.log(rates / before)
    gain += (answers - seen) @ np.log((1 - rates) / (1 - before))
    return rates, 2 * gain


def scatter(counts: Counts, shape: Shape) -> float:
    """Return how many times more than by chance the slots surely vary about a shape.

    A theme that rises every weekend has no spike in any one of them.
    """
    answers, seen, _ = counts
    variances = answers * shape.rates * (1 - shape.rates)
    is_large = variances >= _SMALLEST
    if is_large.sum() < _MANY_SLOTS:
        return 1
    squares = (seen - answers * shape.rates)[is_large] ** 2 / variances[is_large]
    mean = squares.clip(max=_MOST_SQUARE * np.median(squares)).mean()
    return max(mean - 2 * np.sqrt(2 / len(squares)), 1)
