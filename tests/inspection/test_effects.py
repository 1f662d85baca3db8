import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import linalg, stats

from sktopic import ContrastTM, Passages
from sktopic.inspection import EditedTopics, topic_effects, topic_prevalence
from sktopic.plotting import EffectsDisplay
from tests.helpers import real_speeches
from tests.inspection.known import model_of

MODEL = model_of(np.eye(3), ["a", "b", "c"])


def simulate(rng, n_speakers=40, effect=0.0):
    """Return texts by speakers of unequal output, who each have their own themes."""
    speakers = np.repeat(range(n_speakers), rng.integers(2, 20, n_speakers))
    party = rng.permutation(np.arange(n_speakers) % 2)[speakers]
    habits = rng.dirichlet([2] * 3, n_speakers)[speakers]
    shares = 0.5 * habits + 0.3 * rng.dirichlet([1] * 3, len(speakers))
    shares += 0.2 / 3 + effect * party[:, None] * np.array([1, 0, -1])
    data = {
        "speaker": speakers,
        "party": np.array(["Blue", "Red"])[party],
        "year": rng.integers(1950, 2020, len(speakers)),
    }
    return pd.DataFrame(data), shares


def call(function, shares, *args, **options):
    X = np.ones((len(shares), 3))
    return function(MODEL, X, *args, mixtures=shares, **options)


@pytest.fixture
def sample():
    return simulate(np.random.default_rng(0), effect=0.06)


def test_without_groups_the_errors_are_statsmodels_hc2(sample):
    data, shares = sample
    table = call(topic_effects, shares, "party + year", data)
    assert table["term"].tolist() == ["party[T.Red]", "year"] * 3
    for topic, own in table.groupby("topic"):
        fit = smf.ols("y ~ party + year", data.assign(y=shares[:, topic])).fit(
            "qr", "HC2"
        )
        assert own["estimate"].to_numpy() == pytest.approx(fit.params[1:])
        assert own["std_error"].to_numpy() == pytest.approx(fit.bse[1:])
    for _, own in table.groupby("term"):
        expected = stats.false_discovery_control(own["p_value"])
        assert own["q_value"].to_numpy() == pytest.approx(expected)
    counts = [sum(data["party"] == "Red"), len(data)]
    assert table["n_documents"].tolist()[:2] == counts


def test_clustered_errors_follow_the_dense_formula(sample):
    data, shares = sample
    table = call(topic_effects, shares, "party + year", data, groups="speaker")
    X = np.column_stack(
        [np.ones(len(data)), data["party"] == "Red", data["year"] - 1980]
    )
    residual_maker = np.eye(len(X)) - X @ np.linalg.pinv(X)
    columns = []
    for rows in data.groupby("speaker").indices.values():
        root = linalg.fractional_matrix_power(residual_maker[np.ix_(rows, rows)], -0.5)
        columns.append(residual_maker[:, rows] @ root.real @ np.linalg.pinv(X)[1, rows])
    G = np.column_stack(columns)
    eigenvalues = np.linalg.eigvalsh(G.T @ G)
    df = eigenvalues.sum() ** 2 / np.square(eigenvalues).sum()
    own, errors = table[::2], np.linalg.norm(G.T @ shares, axis=0)
    assert own["df"].to_numpy() == pytest.approx(df)
    margins = (own["high"] - own["estimate"]).to_numpy()
    assert margins == pytest.approx(stats.t.ppf(0.975, df) * errors)
    assert own["n_groups"].tolist() == [20] * 3


@pytest.mark.parametrize("effect", [0, 0.05])
@pytest.mark.slow
def test_planted_effects_are_covered_95_times_in_100(effect):
    rng, covered, p_values = np.random.default_rng(0), [], []
    for _ in range(200):
        data, shares = simulate(rng, effect=effect)
        table = call(topic_effects, shares, "party", data, groups="speaker")
        truth = effect * np.array([1, 0, -1])
        covered += ((table["low"] < truth) & (truth < table["high"])).tolist()
        p_values += table["p_value"][truth == 0].tolist()
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.03)


@pytest.mark.slow
def test_prevalence_resamples_whole_groups():
    rng, covered = np.random.default_rng(0), {None: [], "speaker": []}
    for _ in range(100):
        data, shares = simulate(rng, 15)
        for name, hits in covered.items():
            options = {"groups": name and data[name], "n_resamples": 200}
            table = call(topic_prevalence, shares, random_state=0, **options)
            hits += ((table["low"] < 1 / 3) & (table["high"] > 1 / 3)).tolist()
    assert np.mean(covered["speaker"]) == pytest.approx(0.95, abs=0.035)
    assert np.mean(covered[None]) < 0.7
    assert table["n_groups"].tolist() == [15] * 3


@pytest.mark.slow
def test_a_made_up_party_of_real_speeches():
    speeches, rng = real_speeches(), np.random.default_rng(0)
    model = Passages(ContrastTM(15, random_state=0)).fit(speeches["text"])
    pieces, inner = model.transform_passages(speeches["text"]), model.estimator_
    X, groups = inner.vectorizer_.transform(pieces["text"]), pieces["document"]
    options = {"groups": groups, "mixtures": pieces.filter(like="topic_")}
    p_values, n_disjoint = [], []
    for draw in range(200):
        party = rng.permutation(np.arange(123) % 2)[groups]
        table = topic_effects(inner, X, "party", {"party": party}, **options)
        p_values += table["p_value"].tolist()
        if draw < 20:
            ends = topic_prevalence(inner, X, party, random_state=0, **options)
            ends = ends.groupby("topic").agg({"low": "max", "high": "min"})
            n_disjoint.append(sum(ends["low"] > ends["high"]))
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.02)
    assert np.mean(n_disjoint) < 0.5


def test_few_groups_are_warned_of(sample):
    data, shares = simulate(np.random.default_rng(0), 8)
    with pytest.warns(UserWarning, match="only 8 groups"):
        call(topic_effects, shares, "party", data, groups="speaker")
    with pytest.warns(UserWarning, match="fewer than 10 groups, as for 'Blue'"):
        call(topic_prevalence, shares, data["party"], groups=data["speaker"])

    data, shares = sample
    data.loc[data["speaker"] == 0, "party"] = "Green"
    with pytest.warns(UserWarning, match=r"few groups carry party\[T.Green\]"):
        table = call(topic_effects, shares, "party", data, groups="speaker")
    lone = table["term"] == "party[T.Green]"
    assert table.loc[lone, ["low", "p_value", "q_value"]].isna().all(axis=None)
    assert table[~lone].notna().all(axis=None)


def test_trends_are_by_the_year_for_any_kind_of_date(sample):
    data, shares = sample
    shares += 0.001 * (data[["year"]].to_numpy() - 1985) * [1, -1, 0]
    expected = call(topic_effects, shares, "year", data, groups="speaker")
    assert np.sign(expected[["low", "high"]]).sum(axis=1).tolist() == [2, -2, 0]
    dates = pd.to_datetime(data["year"].astype(str))
    for when in (
        dates,
        dates.dt.date,
        dates.dt.to_period("Y"),
        dates.dt.tz_localize("CET"),
    ):
        table = call(topic_effects, shares, "~ when", {"when": when})
        assert table["estimate"].to_numpy() == pytest.approx(
            expected["estimate"], abs=1e-6
        )


def test_incomplete_rows_and_unused_categories_are_left_out(sample):
    data, shares = sample
    expected = call(topic_effects, shares[9:], "party + s(year)", data[9:])
    messy = data.convert_dtypes().assign(other=np.nan, s=np.nan)
    messy["party"] = pd.Categorical(data["party"], ["None", "Blue", "Red"])
    messy.loc[:4, "party"], messy.loc[5:8, "year"] = None, None
    table = call(topic_effects, shares, "party + s(year)", messy)
    pd.testing.assert_frame_equal(table, expected)


def test_only_the_columns_of_the_formula_count(sample):
    data, shares = sample
    expected = call(topic_effects, shares, "year + party", data)["estimate"]
    is_blue = (data["party"] == "Blue").astype("boolean")
    columns = {"the year": data["year"], "year": np.nan, "blue": is_blue}
    table = call(topic_effects, shares, "Q('the year') + I(~blue)", columns)
    assert sorted(table["estimate"]) == pytest.approx(sorted(expected))


def test_edits_reach_the_effects(sample):
    data, shares = sample
    edited = EditedTopics(MODEL, merged=[[0, 1]], names={0: "Both"})
    X = np.ones((len(data), 3))
    table = topic_effects(edited, X, "party", data, mixtures=shares)
    means = pd.Series(shares[:, 2]).groupby(data["party"]).mean()
    assert table["name"][0] == "Both"
    assert table["estimate"].tolist() == pytest.approx(
        means.diff()["Red"] * np.r_[-1, 1]
    )


def test_curves_follow_a_planted_hump():
    data, shares = simulate(np.random.default_rng(0), 150)

    def hump(year):
        return 0.06 * np.sin((year - 1950) / 70 * np.pi)

    shares += np.outer(hump(data["year"]) * (data["party"] == "Red"), [1, 0, -1])
    draw, formula = EffectsDisplay.from_estimator, "party * s(year, df=4)"
    options = {"groups": "speaker", "over": "year", "by": "party", "confidence": 0.99}
    curves = call(draw, shares, formula, data, **options).table.query("topic == 0")
    truth = 1 / 3 + hump(curves["x"]) * (curves["group"] == "Red")
    assert truth.between(curves["low"], curves["high"]).all()

    display = call(draw, shares, formula, data, difference=True, **options)
    gap = display.table.query("topic == 0")
    assert hump(gap["x"]).between(gap["low"], gap["high"]).all()
    assert gap["low"].max() > 0
    assert display.axes_[0].lines[0].get_ydata() == pytest.approx(gap["estimate"])


def test_an_interaction_at_the_year_zero_is_warned_of(sample):
    data, shares = sample
    with pytest.warns(UserWarning, match=r"center\(year\)"):
        call(topic_effects, shares, "party * year", data)
    table = call(topic_effects, shares, "party * center(year)", data)
    assert table["estimate"].abs().max() < 0.2


def test_errors_say_what_to_do(sample):
    data, shares = sample
    data = data.assign(id=data.index.astype(str), one="x", gap=np.nan, zero=0.0)
    for formula, options, message in [
        ("share ~ party", {}, "no left-hand side"),
        ("parti", {}, "columns of data, which begin"),
        ("party + C(speaker)", {}, "belong in groups="),
        ("id", {}, "categories"),
        ("one", {}, "no term that varies"),
        ("1", {}, "columns of data|no term"),
        ("gap", {}, "No assigned document has"),
        ("zero", {}, "zero is constant"),
        ("party", {"groups": "who"}, "not a column of data"),
        ("party", {"groups": "gap"}, "groups is missing for"),
        ("party", {"groups": [1, 2]}, "groups has 2 values"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(topic_effects, shares, formula, data, **options)
    with pytest.raises(ValueError, match="data has 3 values"):
        call(topic_effects, shares, "party", data[:3])
    for options, message in [
        ({"over": "party"}, r"Pass one of \['year'\]"),
        ({"by": "speaker"}, "another column of the formula"),
        ({"difference": True}, "Pass by as well"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(EffectsDisplay.from_estimator, shares, "party + year", data, **options)
    for formula, message in {
        "I(year - year.mean())": r"center\(year\)",
        "C(year // 10)": "no numeric column",
    }.items():
        with pytest.raises(ValueError, match=message):
            call(EffectsDisplay.from_estimator, shares, formula, data, over="year")
