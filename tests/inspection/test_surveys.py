"""Sampling weights, and the share of the answers that mention a topic."""

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

from sktopic import Passages
from sktopic.inspection import topic_effects, topic_prevalence
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._statistics.gaps import find_gaps
from sktopic.inspection._statistics.intervals import korn_graubard
from sktopic.plotting import EffectsDisplay, PrevalenceDisplay
from tests.inspection.known import model_of, nmf_pipeline

MODEL = model_of(np.eye(3), ["a", "b", "c"])
MEASURES = pytest.mark.parametrize("measure", ["mean_share", "mentions"])


@pytest.fixture
def survey():
    """240 answers of 120 people. Those on theme 0 weigh more."""
    person = np.repeat(np.arange(120), np.tile([1, 2, 3], 40))
    north = person % 5 < 2
    theme = (person**2 // 7 + (np.arange(240) % 4 == 0) + north * (person % 2)) % 3
    return pd.DataFrame(
        {
            "person": person,
            "region": np.where(north, "North", "South"),
            "age": 20 + person * 13 % 50,
            "weight": 0.5 + (person * 7 % 11) ** 2 / 30 + (theme == 0) * 0.5,
            "theme": theme,
        }
    )


def call(function, survey, *args, **options):
    marks = np.eye(3)[survey["theme"]]
    return function(MODEL, 5 * marks, *args, mixtures=0.1 + 0.7 * marks, **options)


def prevalence(survey, **options):
    design = {
        "groups": survey["person"],
        "weights": survey["weight"],
        "random_state": 0,
    }
    return call(topic_prevalence, survey, survey["region"], **design | options)


def effects(survey, formula="region + age", **options):
    design = {"groups": "person", "weights": "weight"}
    return call(topic_effects, survey, formula, survey, **design | options)


# R's figures are those of survey 4.5, for svydesign(~person, weights=~weight).


def test_mentions_are_rs_svyciprop_by_the_beta_method(survey):
    table = prevalence(survey, measure="mentions").query("topic == 0")
    expected = [
        [0.53632006, 0.40255746, 0.66636097],
        [0.53915589, 0.39883789, 0.67507289],
    ]
    figures = table[["share", "low", "high"]].to_numpy()
    assert figures[:, 0] == pytest.approx(np.array(expected)[:, 0])
    # R makes no allowance for sources of unequal weight, so its intervals are narrower.
    wider = (figures - expected)[:, 1:] * [-1, 1]
    assert wider == pytest.approx(0.002, abs=0.002)
    for row, (_, own) in zip(table.itertuples(), survey.groupby("region"), strict=True):
        weights = own["weight"]
        assert row.effective_size == pytest.approx(weights.sum() ** 2 / sum(weights**2))
        assert (row.n_mentions, row.n_documents) == (sum(own["theme"] == 0), len(own))


def test_mean_shares_are_rs_svymean(survey):
    table = prevalence(survey, n_resamples=4000).query("topic == 0")
    assert table["share"].tolist() == pytest.approx([0.47542404, 0.47740912])
    expected = np.array([[0.38576775, 0.56508034], [0.38400447, 0.57081378]])
    assert table[["low", "high"]].to_numpy() == pytest.approx(expected, abs=0.012)


@pytest.mark.parametrize(("measure", "scale"), [("mentions", 1), ("mean_share", 0.7)])
def test_effects_are_rs_svyglm(survey, measure, scale):
    table = effects(survey, measure=measure).query("topic == 0")
    estimates, errors = table[["estimate", "std_error"]].to_numpy().T / scale
    assert estimates == pytest.approx([0.0088161577, -0.0032750650])
    # R's errors have no correction for few clusters.
    assert errors / [0.0901612873, 0.0028902581] == pytest.approx(1.05, abs=0.05)


def test_weighted_errors_follow_the_dense_formula(survey):
    X = np.c_[np.ones(240), survey["region"] == "South", survey["age"]]
    roots = np.sqrt(survey["weight"].to_numpy())
    inverse = np.linalg.pinv(roots[:, None] * X)
    maker, columns = np.eye(240) - roots[:, None] * X @ inverse, []
    for rows in survey.groupby("person").indices.values():
        root = linalg.fractional_matrix_power(maker[np.ix_(rows, rows)], -0.5).real
        columns.append(roots * (maker[:, rows] @ root @ inverse[1, rows]))
    G = np.column_stack(columns)
    eigenvalues = np.linalg.eigvalsh(G.T @ G)
    unbiased = np.linalg.norm(roots * inverse[1]) / np.sqrt(eigenvalues.sum())
    row = effects(survey).iloc[0]
    assert row["df"] == pytest.approx(eigenvalues.sum() ** 2 / sum(eigenvalues**2))
    error = np.linalg.norm(0.7 * (survey["theme"] == 0) @ G)
    assert row["std_error"] == pytest.approx(unbiased * error)


@MEASURES
@pytest.mark.parametrize("compute", [prevalence, effects])
def test_scale_changes_nothing_and_zero_leaves_a_row_out(survey, compute, measure):
    def check(first, second):
        first, second = (compute(s, measure=measure) for s in (first, second))
        pd.testing.assert_frame_equal(first, second)

    check(survey, survey.assign(weight=survey["weight"] * 1e200))
    is_kept = survey["age"] > 25
    zeroed = survey.assign(weight=survey["weight"] * is_kept)
    zeroed.loc[~is_kept, ["region", "person"]] = "West", np.nan
    check(zeroed, survey[is_kept].reset_index(drop=True))
    equal = compute(survey.assign(weight=0.1), measure=measure)
    plain = compute(survey, measure=measure, weights=None)
    pd.testing.assert_frame_equal(equal.drop(columns="effective_size"), plain)


@pytest.mark.parametrize(
    ("cell", "fault"),
    [
        (np.nan, "missing"),
        (" ", "missing"),
        (-1, "'-1.0', which is negative"),
        (np.inf, "'inf', which is infinite"),
        ("high", "'high', which is not a number"),
    ],
)
def test_a_bad_weight_is_named(cell, fault):
    texts = pd.Series(["a", "b", "c", "a"], list("wxyz"))
    with pytest.raises(
        ValueError, match=f"row 'y' is {fault}. In all, 2 rows.*or 0 to"
    ):
        topic_prevalence(MODEL, texts, weights=[1.5, 2, cell, cell])


def test_weights_must_leave_something(survey):
    for options, message in [
        ({"weights": [0, 0, 0]}, "Every weight is 0"),
        ({"weights": [0, 0, 1]}, "0 for every document that has a text"),
        ({"weights": [1, 0, 1], "by": [None, "x", None]}, "missing for every document"),
        ({"weights": [1, 1]}, "weights has 2 values"),
    ]:
        with pytest.raises(ValueError, match=message):
            topic_prevalence(MODEL, ["a", "b", ""], **options)
    with pytest.raises(ValueError, match="weights='wt' is not a column of data"):
        effects(survey, weights="wt")


def test_a_count_of_zero_leaves_room(survey):
    survey["region"] = np.where(
        survey.index.isin(survey.query("theme > 0").index[:12]), "b", "a"
    )
    options = {"measure": "mentions", "weights": None, "groups": None}
    row = prevalence(survey, **options).query("group == 'b'").iloc[0]
    exact = stats.binomtest(0, 12).proportion_ci()
    assert row[["share", "low", "high"]].tolist() == pytest.approx([0, 0, exact.high])
    # Fisher's test sees no proof in 0 of 12 against 10%.
    survey.loc[survey.query("theme == 0").index[23:], "theme"] = 1
    row = effects(survey, "region", **options).iloc[0]
    assert row["estimate"] == pytest.approx(-23 / 228)
    assert row["p_value"] > 0.2


def test_passages_are_counted_and_their_document_is_their_source(planted):
    order = np.argsort(planted.target, kind="stable").reshape(20, 20)
    texts = [". ".join(planted.data[n] for n in rows) for rows in order]
    model = Passages(nmf_pipeline(random_state=0)).fit(texts)
    table = topic_prevalence(model, texts, measure="mentions")
    assert table["n_documents"].min() > 60
    assert table["share"].tolist() == pytest.approx([0.25] * 4, abs=0.08)
    # As wide as for 5 documents in 20.
    assert (table["high"] - table["low"]).min() > 0.3
    table = topic_effects(model, texts, "odd", {"odd": [0, 1] * 10}, measure="mentions")
    assert table["n_groups"].tolist() == [20] * 4
    assert table["p_value"].min() > 0.3


def test_each_ticked_box_is_a_term(survey):
    boxes = pd.DataFrame(
        {
            "Chat": survey["age"] % 2,
            "Email": survey["age"] % 3 // 2,
            "Shop": survey["person"] % 7 // 4,
        }
    )
    boxes.loc[boxes.sum(axis=1) == 0, "Email"] = 1
    survey["how"] = [", ".join(boxes.columns[row > 0]) for row in boxes.to_numpy()]
    table = effects(survey, "how + age")
    expected = effects(survey.join(boxes), "Chat + Email + Shop + age")
    assert table["term"][:3].tolist() == ["how[Chat]", "how[Email]", "how[Shop]"]
    columns = ["estimate", "low", "high"]
    pd.testing.assert_frame_equal(table[columns], expected[columns])
    assert table["n_documents"][:3].tolist() == boxes.sum().tolist()
    assert len(effects(survey, "I(how == 'Chat')")) == 3
    assert (
        "how[Chat]"
        in effects(survey.assign(how=survey["how"].str.split(", ")), "how")["term"][0]
    )


@pytest.mark.slow
def test_displays_are_weighted(survey):
    options = {"measure": "mentions", "weights": survey["weight"]}
    share = np.average(survey["theme"] == 0, weights=survey["weight"])
    ax = call(
        PrevalenceDisplay.from_estimator, survey, survey["region"], **options
    ).axes_[0]
    assert ax.get_xlabel().splitlines() == [
        "Share of answers, weighted",
        "Intervals leave out coding errors",
    ]
    assert (
        ax.get_legend().get_texts()[0].get_text().startswith("North (n=96, effective 7")
    )
    # A line passes through the weighted means of all its columns.
    curve = call(
        EffectsDisplay.from_estimator,
        survey,
        "age + person",
        survey,
        over="age",
        **options,
    ).table.query("topic == 0")
    age = np.average(survey["age"], weights=survey["weight"])
    assert np.interp(age, curve["x"], curve["estimate"]) == pytest.approx(share)


def draw(rng, n_sources, n_answers, rates):
    """Return a weighted tally, whose sources repeat half of their mentions."""
    sources = np.repeat(np.arange(n_sources), rng.integers(1, 2 * n_answers, n_sources))
    habits = (rng.random((n_sources, len(rates))) < rates)[sources]
    marks = np.where(
        rng.random(habits.shape) < 0.5, habits, rng.random(habits.shape) < rates
    )
    weights = rng.lognormal(0, 0.7, n_sources)[sources]
    return Tally(np.arange(len(sources)), marks, weights), sources


@pytest.mark.parametrize(("n_sources", "n_answers"), [(60, 1), (200, 2), (30, 10)])
def test_intervals_of_mentions_cover_rare_themes(n_sources, n_answers):
    rng, rates = np.random.default_rng(0), np.repeat([0.005, 0.03, 0.3], 20)
    covered = []
    for _ in range(40):
        low, high = korn_graubard(*draw(rng, n_sources, n_answers, rates), 0.95)
        covered.append((low < rates) & (rates < high))
    coverage = np.reshape(covered, (-1, 3, 20)).mean(axis=(0, 2))
    assert coverage.min() > 0.92
    assert coverage[-1] < 0.985


def against_the_rest(tally, sets, sources):
    codes = range(sets.max() + 1)
    pairs = [([own], [other for other in codes if other != own]) for own in codes]
    return find_gaps(tally, sets, pairs, sources, None)


@pytest.mark.slow
@pytest.mark.parametrize(("n_sources", "n_answers"), [(800, 1), (80, 10)])
def test_shuffled_groups_hardly_differ_in_many_small_themes(n_sources, n_answers):
    rng, n_with_findings = np.random.default_rng(0), 0
    for _ in range(10):
        tally, sources = draw(rng, n_sources, n_answers, 0.2 / np.arange(1, 151))
        sets = pd.Series(rng.choice(4, n_sources, p=[0.05, 0.15, 0.3, 0.5])[sources])
        n_with_findings += against_the_rest(tally, sets, sources).sign.any()
    assert n_with_findings <= 1


def test_a_box_is_compared_with_the_answers_that_lack_it():
    rng = np.random.default_rng(0)
    tally, sources = draw(rng, 2000, 1, np.full(100, 0.02))
    ticks = rng.random((2000, 3)) < [0.15, 0.5, 0.5]
    tally.marks[:, 7] |= ticks[:, 0] & (rng.random(2000) < 0.12)
    rows, boxes = np.nonzero(ticks)
    gaps = against_the_rest(tally, pd.Series(boxes, rows), sources)
    assert np.argwhere(gaps.sign).tolist() == [[0, 7]]
    for figure, own in [
        (gaps.share, ticks[:, 0]),
        (gaps.baseline, ticks.any(axis=1) & ~ticks[:, 0]),
    ]:
        assert figure[0] == pytest.approx(
            np.average(tally.marks[own], 0, tally.weights[own])
        )
