import numpy as np
import pandas as pd
import pytest

from sktopic.inspection._analysis.periods import in_finest_periods
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._statistics.changes import find_changes

START = pd.Period("2024-03-01", "D")


def changes(marks, days, groups=(), weights=None, sources=None):
    rows = np.arange(len(days))
    times = pd.Series(pd.PeriodIndex.from_ordinals(START.ordinal + days, freq="D"))
    tally = Tally.of_marks(rows, np.reshape(marks, (len(rows), -1)), weights)
    sources = rows if sources is None else sources
    return find_changes(tally, times, sources, list(map(pd.Series, groups)))


def exactly(mentions, answers):
    """Return the marks and the days of answers that have just these daily counts."""
    answers = np.broadcast_to(answers, len(mentions))
    marks = [np.arange(n) < k for k, n in zip(mentions, answers, strict=True)]
    return np.concatenate(marks), np.repeat(np.arange(len(answers)), answers)


def joined(*parts):
    """Return the marks, days and groups of some results of ``exactly``."""
    marks, days = map(np.concatenate, zip(*parts, strict=True))
    return marks, days, [np.repeat(range(len(parts)), [len(own) for own, _ in parts])]


def unequal(n_kinds):
    return 1 / np.arange(2, n_kinds + 2) / np.sum(1 / np.arange(2, n_kinds + 2))


def test_a_burst_is_named_with_its_day_and_group():
    calm = exactly([9, 11, 8, 12], 300)
    (change,) = changes(*joined(calm, exactly([8, 16, 85, 23], [200, 250, 400, 330])))
    assert (change.kind, change.group, change.is_confounded) == ("spike", (0, 1), False)
    assert change.during == change.peak == (START + 2, START + 2, 85, 400, 85 / 400)
    assert change.before == (START, START + 1, 24, 450, 24 / 450)
    assert change.after.n_mentions == 23
    assert change.n_concerned == round(85 - 400 * 47 / 780)


@pytest.mark.parametrize(
    ("mentions", "kind", "sign", "days"),
    [
        ([79, 120, 76], "spike", 1, (1, 1)),
        ([120, 70, 118], "dip", -1, (1, 1)),
        ([50, 100], "step", 1, (1, 1)),
        ([99, 103, 98, 101, 52, 49, 50], "step", -1, (4, 6)),
        ([50, 52, 49, 51, 120], "spike", 1, (4, 4)),
        ([120, 52, 49, 51, 50], "spike", 1, (0, 0)),
        ([50, 50, 50, 110, 130, 100, 50, 50, 50, 50], "spike", 1, (3, 5)),
        ([50, 50, 50, 300, 150, 90, 60, 50, 50, 50], "spike", 1, (3, 4)),
        ([40, 50, 60, 70, 80, 90, 100, 110, 120], "trend", 1, (6, 8)),
        ([160, 80, 40, 20, 10, 5], "trend", -1, (4, 5)),
    ],
)
def test_a_change_is_named_for_what_it_is(mentions, kind, sign, days):
    (change,) = changes(*exactly(mentions, 1000))
    assert (change.kind, change.sign, change.group) == (kind, sign, None)
    assert change.during[:2] == (START + days[0], START + days[1])


def test_a_trend_needs_a_middle():
    (change,) = changes(*exactly([16, 15, 0], [44, 1080, 2]))
    assert (change.kind, change.during.n_answers) == ("step", 1082)


def test_a_fall_concerns_no_more_mentions_than_there_were():
    (change,) = changes(*exactly([48, 9], [351, 3980]))
    assert change.n_concerned == 47


def test_a_spike_is_found_beside_a_step_and_measured_against_its_own_time():
    mentions = np.r_[[10] * 30, [30] * 20, 90, [30] * 19]
    step, spike = changes(*exactly(mentions, 200))
    assert (step.kind, step.during.start, step.usual) == ("step", START + 30, 0.05)
    assert (spike.kind, spike.during.start, spike.usual) == ("spike", START + 50, 0.15)


def test_a_change_in_every_group_is_named_once():
    (change,) = changes(*joined(*(exactly([n, n, 4 * n, n], 400) for n in (9, 20, 40))))
    assert (change.kind, change.group) == ("spike", None)


@pytest.mark.parametrize(
    ("later", "is_confounded"), [(10, True), (23, True), (50, False)]
)
def test_a_late_group_is_not_passed_off_as_the_theme(later, is_confounded):
    # With 23, the late group makes 61% of the change.
    old = exactly([10] * 6 + [later] * 3, 200)
    late = exactly([0] * 6 + [later + 40] * 3, [0] * 6 + [200] * 3)
    (change,) = changes(*joined(old, late))
    assert (change.kind, change.group) == ("step", None)
    assert change.is_confounded == is_confounded
    assert change.cause == ((0, 1) if is_confounded else None)


def test_themes_that_only_make_room_are_not_named():
    days = np.r_[np.repeat(range(10), 600), [4] * 600]
    themes = np.r_[np.tile(range(3), 2000), [0] * 600]
    (change,) = changes(themes[:, None] == range(3), days)
    assert (change.kind, change.column) == ("spike", 0)


def test_a_burst_is_not_put_down_to_a_theme_that_makes_room_for_it():
    sizes = (
        [[20, 40, 40]] * 5 + [[60, 40, 40]] + [[20, 40, 40]] * 4 + [[20, 10, 70]] * 9
    )
    themes = np.repeat([0, 1, 2] * 19, np.ravel(sizes))
    found = changes(themes[:, None] == range(3), np.repeat(range(19), np.sum(sizes, 1)))
    assert [change.peak.start for change in found if change.column == 0] == [START + 5]


def test_a_theme_that_another_replaces_is_named_too():
    sizes = [100, 400, 500] * 3 + [400, 100, 500] * 3
    themes, days = np.repeat([0, 1, 2] * 6, sizes), np.repeat(range(6), 1000)
    found = changes(themes[:, None] == range(3), days)
    assert {(change.column, change.sign) for change in found} == {(0, 1), (1, -1)}


def test_a_weekly_rhythm_is_no_spike_and_hides_none():
    mentions = np.tile([20, 20, 20, 20, 20, 50, 50], 12)
    assert not changes(*exactly(mentions, 200))
    mentions[30] = 130
    assert [change.peak.start for change in changes(*exactly(mentions, 200))] == [
        START + 30
    ]


def test_copies_are_no_burst_and_hide_none():
    marks, days = exactly([8, 8, 200, 8, 8, 8, 40, 8, 8], [99, 99, 291] + [99] * 6)
    sources = np.where((days == 2) & marks, -1, np.arange(len(days)))
    assert changes(marks, days)[0].peak.start == START + 2
    found = changes(marks, days, sources=sources)
    assert [change.peak.start for change in found] == [START + 6]


def test_weights_enter_the_shares_and_the_proof():
    marks, days = exactly([100] * 5, 1000)
    (change,) = changes(marks, days, weights=np.where(marks & (days == 2), 3.0, 1))
    assert change.during[2:] == pytest.approx((100, 1000, 0.25))
    weights = np.ones(5000)
    weights[2000:2002] = 100
    assert not changes(marks, days, weights=weights)


def test_a_step_needs_several_sources_to_share_it():
    marks, days = exactly([20] * 5 + [60] * 5, 200)
    assert changes(marks, days, sources=np.arange(2000) % 10)[0].kind == "step"
    assert not changes(marks, days, sources=days // 3)


def test_numbers_serve_as_times_and_blanks_are_left_out():
    marks, ages = exactly(range(10, 100, 5), 200)
    times = pd.Series(ages + 20.0).mask(ages == 0)
    tally = Tally.of_marks(np.arange(len(ages)), marks[:, None], None)
    (change,) = find_changes(tally, times, tally.owners)
    assert (change.kind, change.before.start, change.during.end) == ("trend", 21, 37)
    assert not find_changes(tally, times * 0, tally.owners)
    assert not find_changes(tally, times[:0], tally.owners)


@pytest.mark.parametrize(
    ("step", "unit"),
    [("7h", "D"), ("20min", "h"), ("W", "D"), ("MS", "M"), ("YS", "Y")],
)
def test_times_are_followed_as_finely_as_they_are_known(step, unit):
    times = pd.Series(pd.date_range("2020-01-01", periods=30, freq=step))
    found = in_finest_periods(times.dt.to_period("s"))
    pd.testing.assert_series_equal(found, times.dt.to_period(unit))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "n_themes", "n_days", "spread"),
    [(300, 5, 3, 0), (3000, 40, 365, 0), (3000, 12, 30, 1)],
)
def test_shuffled_dates_seldom_show_a_change(n, n_themes, n_days, spread):
    rng = np.random.default_rng(0)
    groups, weights = rng.choice(8, n, p=unequal(8)), rng.lognormal(0, spread, n)
    themes = (rng.choice(n_themes, n, p=unequal(n_themes)) + groups) % n_themes
    marks, days = themes[:, None] == range(n_themes), rng.geometric(3 / (n_days + 1), n)
    found = [
        changes(marks, rng.permutation(days), [groups], weights) for _ in range(200)
    ]
    assert sum(map(bool, found)) <= 10


@pytest.mark.slow
@pytest.mark.parametrize(("n_themes", "n_days"), [(4, 9), (12, 60), (40, 9)])
def test_a_fivefold_burst_of_forty_texts_is_found(n_themes, n_days):
    rng, n_found = np.random.default_rng(0), 0
    n = 8 * n_themes * 4 * n_days
    for _ in range(50):
        usual = rng.integers([n_themes, n_days, 4], size=(n, 3))
        cell = rng.integers([n_themes, n_days, 4])
        themes, days, groups = np.r_[usual[(usual != cell).any(axis=1)], [cell] * 40].T
        found = changes(themes[:, None] == range(n_themes), days, [groups])
        named = [(c.column, c.peak.start, c.group) for c in found if c.kind == "spike"]
        n_found += (cell[0], START + cell[1], (0, cell[2])) in named
    assert n_found >= 45
