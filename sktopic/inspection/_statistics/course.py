"""Follow one theme through time, in the whole corpus and in each group."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from sktopic.inspection._analysis.tally import kish_size
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._statistics.gaps import LEAST_RATIO
from sktopic.inspection._statistics.scopes import (
    WHOLE,
    Scopes,
    centre,
    slope,
    slopes_without,
)
from sktopic.inspection._statistics.shapes import (
    LEAST_EXCESS,
    Counts,
    Shape,
    fit_shape,
    scan,
    scatter,
)

#: How many shapes are tried for one theme.
_MOST_ROUNDS = 20
#: Shapes whose features correlate this much tell of one event.
_ALIKE = 0.7
#: A spike is an event of its own beside one that is so many times as long.
_OTHER_SCALE = 8
_TINY = 1e-9


class Lead(NamedTuple):
    """A scope in which the scan has found something."""

    scope: int
    counts: Counts
    #: The least deviance that is proof.
    critical: float


class Event(NamedTuple):
    """The shape of a lead, and what makes it."""

    lead: Lead
    shape: Shape
    sign: int
    #: The part of it that shows among answers of the same groups.
    own_part: float
    #: The part that is left without each scope's answers. NaN if the rest cannot tell.
    rests: Floats

    @property
    def scope(self) -> int:
        """Whose answers change."""
        return self.lead.scope

    @property
    def is_confounded(self) -> bool:
        """Whether the mix of groups could make half of it."""
        return self.own_part < 0.5

    @property
    def lifts(self) -> Floats:
        """By what factor it raises the expected mentions of each slot."""
        answers, _, expected = self.lead.counts
        return self.shape.rates * answers / expected.clip(_TINY)

    def likeness(self, other: "Event") -> float:
        """Return the correlation of the two shapes, over this one's answers."""
        weights = self.lead.counts.answers
        ours, theirs = (centre(own.shape.feature, weights) for own in (self, other))
        spreads = (weights @ ours**2) * (weights @ theirs**2)
        return float(weights @ (ours * theirs) / np.sqrt(spreads + _TINY))


class Course:
    """Takes out one change after another, until the rest could be chance."""

    def __init__(self, scopes: Scopes, marks: Floats, levels: Floats) -> None:
        """``levels`` holds how often each scope may show a change by chance."""
        self._scopes, self._marks, self._levels = scopes, marks, levels
        self._seen = scopes.count(marks)
        #: Each answer's chance of a mention, given the changes so far.
        self._rates = np.full(len(marks), np.average(marks, weights=scopes.weights))

    def events(self) -> list[Event]:
        """Return the theme's changes."""
        scopes, events = self._scopes, list[Event]()
        seen, answers = self._seen.sum(axis=1), scopes.answers.sum(axis=1)
        is_varied = np.minimum(seen, answers - seen) >= LEAST_EXCESS
        left = np.flatnonzero(
            is_varied & (np.count_nonzero(scopes.answers, axis=1) > 1)
        )
        expected = scopes.answers
        for _ in range(_MOST_ROUNDS):
            if not (leads := self._find_leads(left, expected)):
                break
            left, event = np.array([lead.scope for lead in leads]), self._choose(leads)
            if not self._is_proven(event):
                left = left[left != event.scope]
                continue
            lifts = event.lifts[scopes.answers[event.scope] > 0]
            is_new = not any(_are_one(event, other) for other in events)
            if is_new and lifts.max() >= LEAST_RATIO * lifts.min():
                events.append(event)
            self._expect(event)
            expected = scopes.count(self._rates)
        return events

    def _find_leads(self, which: NDArray[np.intp], expected: Floats) -> list[Lead]:
        """Scan these scopes, and return the strongest lead first."""
        if not len(which):
            return []
        answers, seen = self._scopes.answers[which], self._seen[which]
        lifts = seen.sum(axis=1) / expected[which].sum(axis=1)
        expected = np.minimum(expected[which] * lifts[:, None], answers * (1 - _TINY))
        counts = Counts(answers, seen, expected)
        deviances, criticals = scan(counts, self._scopes.places, self._levels[which])
        order = np.argsort(criticals - deviances)[: np.sum(deviances > criticals)]
        return [Lead(which[n], counts.pick(n), criticals[n]) for n in order]

    def _choose(self, leads: list[Lead]) -> Event:
        """Take the strongest lead, or the group that makes the whole corpus's."""
        chosen = leads[0]
        if whole := next((lead for lead in leads if lead.scope == WHOLE), None):
            event = self._examine(whole)
            if chosen is whole:
                makers = (own for own in leads if event.rests[own.scope] < 0.5)
                chosen = next(makers, whole)
            if event.is_confounded or chosen is whole:
                return event
        return self._examine(chosen)

    def _examine(self, lead: Lead) -> Event:
        scopes, rows = self._scopes, self._scopes.rows(lead.scope)
        shape = fit_shape(lead.counts, scopes.places)
        if (effect := self._design_effect(lead, shape, is_fitted=True)) > 1.2:
            shape = fit_shape(lead.counts, scopes.places, effect)
        feature, weights = scopes.spread(lead.scope, shape.feature)
        residuals = self._residuals(lead.scope)
        whole = slope(feature, residuals, weights) or _TINY

        within = centre(feature, weights, scopes.strata[rows])
        own = slope(within, residuals, weights)
        # Groups that hardly overlap in time cannot show a change of their own.
        variance = np.average(residuals**2, weights=weights)
        is_shown = own**2 * (weights @ within**2) > 2**2 * variance
        own_part = own / whole if is_shown else 0
        rests = slopes_without(scopes.members[:, rows], feature, residuals, weights)
        return Event(lead, shape, 1 if whole > 0 else -1, own_part, rests / whole)

    def _residuals(self, scope: int) -> Floats:
        rows = self._scopes.rows(scope)
        marks, rates = self._marks[rows], self._rates[rows]
        weights = self._scopes.weights[rows]
        return marks - rates * (weights @ marks) / (weights @ rates)

    def _design_effect(self, lead: Lead, shape: Shape, *, is_fitted: bool) -> float:
        """Return by what factor sources, weights or uneven slots swell a deviance."""
        scopes, rows = self._scopes, self._scopes.rows(lead.scope)
        feature, weights = scopes.spread(lead.scope, shape.feature)
        if is_fitted:
            scores = feature * (self._marks[rows] - shape.rates[scopes.slots[rows]])
        else:
            scores = feature * self._residuals(lead.scope)
        together = np.bincount(scopes.sources[rows], weights * scores)
        effect = float(together @ together / (weights @ scores**2 + _TINY))
        return max(effect, scatter(lead.counts, shape))

    def _is_proven(self, event: Event) -> bool:
        scopes, lead, shape = self._scopes, event.lead, event.shape
        rows = scopes.rows(lead.scope)
        feature, weights = scopes.spread(lead.scope, shape.feature)
        voices = scopes.sources[rows][self._marks[rows] * feature * event.sign > 0]
        if len(np.unique(voices)) < LEAST_EXCESS:
            return False
        effect = self._design_effect(lead, shape, is_fitted=False)
        if shape.deviance / effect > lead.critical:
            return True
        # A change that a few sources all share swells that effect. A t-test sees it.
        parts = np.bincount(scopes.sources[rows], weights * feature**2).astype(float)
        df = max(kish_size(parts) - 1, 1)
        t_value = special.stdtrit(df, special.chdtrc(1, lead.critical) / 2)
        effect = self._design_effect(lead, shape, is_fitted=True)
        return bool(shape.deviance / effect > t_value**2)

    def _expect(self, event: Event) -> None:
        """Build an event into the rates, and let them add up to the mentions again."""
        scopes, rows = self._scopes, self._scopes.rows(event.scope)
        sets, lifts = np.zeros(len(self._marks), np.intp), event.lifts
        sets[rows] = 1
        if event.is_confounded:
            sets[rows] += scopes.strata[rows]
            lifts = 1 + max(event.own_part, 0) * (lifts - 1)
        self._rates[rows] *= lifts[scopes.slots[rows]]
        seen, expected = (
            np.bincount(sets, scopes.weights * values)
            for values in (self._marks, self._rates)
        )
        self._rates = (self._rates * (seen / expected.clip(_TINY))[sets]).clip(_TINY, 1)


def _are_one(event: Event, other: Event) -> bool:
    """Tell what is only left over from another event, as a spike's shoulder is."""
    if event.scope != other.scope or event.sign != other.sign:
        return False
    if event.shape.kind == other.shape.kind in ("spike", "dip"):
        new, old = event.shape.during, other.shape.during
        short, long = sorted(own.stop - own.start for own in (new, old))
        gap = max(new.start - old.stop, old.start - new.stop)
        return gap < short and long < _OTHER_SCALE * short
    return event.likeness(other) > _ALIKE
