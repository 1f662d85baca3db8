"""Name the spikes, dips, steps and trends of themes, with their dates and counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic.inspection._analysis.periods import in_finest_periods
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import Floats
from sktopic.inspection._naming.words import Flags
from sktopic.inspection._statistics.course import Course, Event
from sktopic.inspection._statistics.gaps import LEAST_RATIO
from sktopic.inspection._statistics.scopes import WHOLE, Group, Scopes, centre, slope
from sktopic.inspection._statistics.shapes import LEAST_EXCESS, thirds

#: How often documents with shuffled dates may show any change at all.
_LEVEL = 0.02
#: How many larger changes are tried as the reason for another.
_MOST_RIVALS = 5
#: Their shapes must correlate this much with its own.
_RELATED = 0.4


class Stretch(NamedTuple):
    """A theme from one period, or number, to another. The counts are unweighted."""

    start: Any
    end: Any
    n_mentions: int
    n_answers: int
    share: float


@dataclass(frozen=True)
class Change:
    """What the share of a theme did, in the whole corpus or within one group."""

    #: "spike", "dip", "step" or "trend".
    kind: str
    #: 1 for a rise, and -1 for a fall.
    sign: int
    #: The theme's column in the tally.
    column: int
    group: Group | None
    #: Of a trend, the first and the last third. A spike or a dip may lack either side.
    before: Stretch | None
    during: Stretch
    after: Stretch | None
    #: A spike's period with most mentions beyond the usual.
    peak: Stretch | None
    #: The share in ``before`` and ``after`` together.
    usual: float
    #: How many mentions more, or fewer, there were than at the usual share.
    n_concerned: int
    #: Whether the mix of groups could make half of it, and which group does, if one.
    is_confounded: bool
    cause: Group | None


class _Found(NamedTuple):
    event: Event
    change: Change


def find_changes(
    tally: Tally,
    times: pd.Series,
    clusters: NDArray[np.intp],
    groups: Sequence[pd.Series] = (),
    n_calls: int = 1,
) -> list[Change]:
    """Return the changes that are more than chance, those of most answers first.

    ``times`` holds periods or numbers, under the positions of their documents. Each of
    ``groups`` is as the sets of ``Tally.members``. ``n_calls`` whose findings are read
    together share one chance of a false alarm.
    """
    times = times.dropna()
    tally = tally[np.isin(tally.owners, times.index)]
    # Themes are read one at a time.
    tally = replace(tally, marks=np.asfortranarray(tally.marks))
    slots, moments = pd.factorize(in_finest_periods(times.loc[tally.owners]), sort=True)
    if len(moments) < 2:
        return []
    places = np.asarray(getattr(moments, "asi8", moments), float)
    places = (places - places[0]) / np.ptp(places)
    scopes = Scopes(tally, slots, places, clusters, groups)

    # Common themes and large groups get more of the level, since they concern more.
    sizes = (scopes.members @ sparse.csc_array(tally.marks, dtype=float)).toarray()
    levels = sizes / max(sizes[WHOLE].sum(), 1)
    levels[1:] /= max(levels[1:].sum(), 1)
    levels *= _LEVEL / n_calls / max(levels.sum(), 1)

    found = []
    for column, marks in enumerate(tally.marks.T):
        events = Course(scopes, marks.astype(float), levels[:, column]).events()
        for event in events:
            if change := _describe(scopes, moments, column, event, events):
                found.append(_Found(event, change))
    found.sort(key=lambda own: -own.change.n_concerned)
    return [own.change for own in found if not _is_echo(scopes, own, found)]


def _describe(
    scopes: Scopes, moments: pd.Index, column: int, event: Event, events: list[Event]
) -> Change | None:
    """Count an event. Return None if the plain counts would not show it."""
    rows, shape = scopes.rows(event.scope), event.shape
    marks, weights = scopes.tally.marks[rows, column], scopes.tally.weights[rows]
    n_answers, n_mentions, totals, hits = (
        np.bincount(scopes.slots[rows], values, len(moments))
        for values in (None, marks, weights, weights * marks)
    )

    def stretch(own: slice) -> Stretch | None:
        if not len(filled := moments[own][n_answers[own] > 0]):
            return None
        counts = int(n_mentions[own].sum()), int(n_answers[own].sum())
        share = float(hits[own].sum() / totals[own].sum())
        return Stretch(filled[0], filled[-1], *counts, share)

    before, during, after = _divide(event, events, scopes.answers[event.scope])
    outside = np.r_[before, after]
    if not (middle := stretch(during)) or not totals[outside].any():
        return None
    usual = hits[outside].sum() / totals[outside].sum()
    concerned = slice(before.stop, None) if shape.kind == "trend" else during
    share = hits[concerned].sum() / totals[concerned].sum()
    # A fall concerns no more mentions than there once were.
    size = n_answers[concerned].sum()
    size = size if event.sign > 0 else min(size, n_answers[outside].sum())
    n_concerned = round(event.sign * (share - usual) * size)
    low, high = (usual, middle.share)[:: event.sign]
    if high < LEAST_RATIO * low or n_concerned < LEAST_EXCESS:
        return None
    top = during.start + np.argmax((hits - usual * totals)[during])
    return Change(
        kind=shape.kind,
        sign=event.sign,
        column=column,
        group=scopes.groups[event.scope],
        before=stretch(before),
        during=middle,
        after=stretch(after),
        peak=stretch(slice(top, top + 1)) if shape.kind == "spike" else None,
        usual=float(usual),
        n_concerned=n_concerned,
        is_confounded=event.is_confounded,
        cause=_find_cause(scopes, event),
    )


def _divide(event: Event, events: list[Event], answers: Floats) -> list[slice]:
    """Return the slots before, during and after an event, up to the nearest steps."""
    own = event.shape.during
    if event.shape.kind == "trend":
        filled = np.flatnonzero(answers)
        return [slice(0, filled[thirds(answers[filled])[0]]), own, slice(0, 0)]
    steps = [e for e in events if e.shape.kind == "step" and e.scope == event.scope]
    cuts = [step.shape.during.start for step in steps]
    first = max((cut for cut in cuts if cut < own.start), default=0)
    end = own.start if event.shape.kind == "step" else own.stop
    last = min((cut for cut in cuts if cut > end), default=len(answers))
    stop = last if event.shape.kind == "step" else own.stop
    return [slice(first, own.start), slice(own.start, stop), slice(stop, last)]


def _find_cause(scopes: Scopes, event: Event) -> Group | None:
    """Return the group that makes a change by being there for a part of the time."""
    if not event.is_confounded:
        return None
    rows = scopes.rows(event.scope)
    is_part = scopes.members[:, rows].sum(axis=1) < len(rows)
    if not len(makers := np.flatnonzero(is_part & ~(event.rests >= 0.5))):
        return None
    feature = event.shape.feature
    parts = scopes.answers[makers] / scopes.answers[makers].sum(axis=1, keepdims=True)
    return scopes.groups[makers[np.argmin(parts @ feature**2 - (parts @ feature) ** 2)]]


def _could_explain(rival: _Found, own: _Found) -> bool:
    """Tell a stronger change of another theme, among the same answers and dates."""
    return (
        rival.event.shape.deviance > own.event.shape.deviance
        and rival.change.column != own.change.column
        and len({rival.event.scope, own.event.scope} - {WHOLE}) < 2
        and abs(own.event.likeness(rival.event)) > _RELATED
    )


def _is_echo(scopes: Scopes, own: _Found, found: list[_Found]) -> bool:
    """Tell a share that falls only as another theme's answers flood in, or so rises."""
    event, rows = own.event, scopes.rows(own.event.scope)
    feature, weights = scopes.spread(event.scope, event.sign * event.shape.feature)

    def growths(marks: Flags, without: Flags) -> list[float]:
        """Return the relative growth of a share, with some answers and without."""
        return [
            slope(centre(feature, kept), marks, kept) * kept.sum() / (kept @ marks)
            for kept in (weights, weights * ~without)
        ]

    # Half of the change must be left, and enough to be proof.
    least = max(0.5, np.sqrt(event.lead.critical / event.shape.deviance))
    ours = scopes.tally.marks[rows, own.change.column]
    rivals = (rival.change.column for rival in found if _could_explain(rival, own))
    for column in islice(rivals, _MOST_RIVALS):
        theirs = scopes.tally.marks[rows, column]
        # A broad theme is no reason for what its own fine ones do.
        if 2 * np.sum(ours & theirs) >= min(ours.sum(), theirs.sum()):
            continue
        whole, left = growths(ours, without=theirs)
        if left < least * whole:
            # The rival may move only because this theme does.
            whole, left = growths(theirs, without=ours)
            if left < whole / 2 < 0:
                return True
    return False
