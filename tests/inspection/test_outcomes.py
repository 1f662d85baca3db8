import numpy as np
import pandas as pd
import pytest

from sktopic import ContrastTM
from sktopic.datasets import make_topic_corpus
from sktopic.inspection import outcome_table, topic_table
from sktopic.inspection._analysis.outcomes import Outcome, parse_outcome
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._statistics.drivers import costliest, find_drivers
from tests.inspection.known import true_model

NAN = np.nan


def drivers(marks, values, weights=None, sources=None, owners=None):
    rows = np.arange(len(values))
    tally = Tally.of_marks(rows if owners is None else owners, marks, weights)
    outcome = Outcome(np.asarray(values, float), None, False, True)
    return find_drivers(tally, outcome, rows if sources is None else sources)


def mentions(n, n_themes, rng):
    """Return marks of unequal themes, where some answers tend to list many."""
    rates = 1.5 * np.geomspace(4, 0.25, n_themes) / n_themes
    return rng.random((n, n_themes)) < rates * rng.choice([0.3, 1.2], (n, 1))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["4 stars", "1 star", "", None, "n/a", " 5 "], [4, 1, NAN, NAN, NAN, 5]),
        (["4.0 out of 5 stars", "Rated 3/5", "4,5", 2], [4, 3, 4.5, 2]),
        (["★★★☆☆", "⭐️⭐️", "☆☆☆☆☆", "\uff14"], [3, 2, 0, 4]),
        (["0 - Not likely", "Very likely (10)", "Don't know"], [0, 10, NAN]),
        (["4,125", "4,5"], [4.125, 4.5]),
        (["Promoter", "passive", "DETRACTOR"], [100, 0, -100]),
        (["Yes", "no", "N", "TRUE", True, 0, "-"], [1, 0, 0, 1, 1, 0, NAN]),
        (["$1,200.50", "-$5", "\u22123"], [1200.5, -5, -3]),
        (pd.array([True, None, False], "boolean"), [1, NAN, 0]),
        (pd.array([7, None, 9], "Int64"), [7, NAN, 9]),
        (
            pd.Categorical(["Good", "n/a", "Bad"], ["n/a", "Bad", "Ok", "Good"], True),
            [3, NAN, 1],
        ),
    ],
)
def test_outcomes_are_read_as_people_write_them(cells, expected):
    np.testing.assert_array_equal(parse_outcome(pd.Series(cells)).values, expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["4", "Great"], "'stars' is 'Great' in row 11, which is no rating"),
        (["1-2", "3-4"], "no rating"),
        (["B2", "B3"], "no rating"),
        (["2k", "300"], "no rating"),
        ([[4], [5]], "no rating"),
        (pd.to_datetime(["2024-01-05", "2024-01-06"]), "no rating"),
        (["4/5", "8/10"], "mixes scales, as in '4/5' and '8/10'"),
        (["3 days", "1 week"], "mixes scales"),
        (["yes", "4"], "mixes scales"),
        (["Promoter", "9"], "mixes scales"),
        ([1, np.inf], "infinite in row 11"),
        ([5, 5], "the same in every row"),
        (["", None], "blank in every row"),
    ],
)
def test_other_outcomes_are_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        parse_outcome(pd.Series(cells, [10, 11], name="stars"))


def test_a_code_for_no_answer_is_pointed_out():
    with pytest.warns(UserWarning, match="from 1 to 5, but is 99 in 2 rows"):
        parse_outcome(pd.Series([1, 3, 5, 99, 99]))


@pytest.mark.parametrize(
    ("name", "is_wanted"),
    [("renewed", True), ("hasChurned", False), ("not_cancelled", True), (None, True)],
)
def test_a_name_tells_which_way_is_better(name, is_wanted):
    outcome = parse_outcome(pd.Series(["yes", "no"], name=name))
    assert outcome.is_share
    assert outcome.higher_is_better == is_wanted


def test_differences_are_those_of_statsmodels():
    api, rng = pytest.importorskip("statsmodels.api"), np.random.default_rng(0)
    marks, weights = mentions(3000, 6, rng), rng.lognormal(0, 0.5, 3000)
    sources = rng.integers(500, size=3000)
    # One theme's ratings scatter most, so its robust interval is the wider.
    noise = rng.normal(size=500)[sources] + rng.normal(0, 1 + 2 * marks[:, 3])
    values = marks @ np.arange(6) + noise
    table = drivers(marks, values, weights, sources)
    model = api.WLS(values, np.c_[marks, np.ones(3000)], weights)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": sources})
    assert np.allclose(table["difference"], fit.params[:6])
    assert np.allclose(
        table.loc[3, ["low", "high"]].tolist(), fit.conf_int()[3], 0, 0.01
    )
    own = marks[:, 2]
    assert table.at[2, "mean"] == pytest.approx(
        np.average(values[own], 0, weights[own])
    )


def test_a_theme_is_not_blamed_for_the_company_it_keeps():
    rng = np.random.default_rng(0)
    late, rare = rng.random((2, 2000)) < [[0.3], [0.02]]
    parcel = rng.random(2000) < np.where(late, 0.8, 0.1)
    values = 4.5 - late - 2 * rare + rng.normal(0, 0.7, 2000)
    table = drivers(np.c_[parcel, rare, late], values)
    assert table.at[0, "mean_high"] < table.attrs["mean"]
    assert table["is_driver"].tolist() == [False, True, True]
    outcome = Outcome(values, None, False, True)
    assert costliest(table, outcome).index.tolist() == [2, 1]
    assert costliest(table, outcome._replace(higher_is_better=False)).empty


def test_a_single_theme_is_set_against_the_other_answers():
    rng = np.random.default_rng(0)
    marks, values = rng.integers(4, size=(400, 1)) == range(4), rng.normal(size=400)
    table = drivers(marks, values)
    assert table.attrs["baseline"] == "others"
    expected = [values[own].mean() - values[~own].mean() for own in marks.T]
    assert np.allclose(table["difference"], expected)


def test_themes_without_proof_of_their_own_get_no_difference():
    rng = np.random.default_rng(0)
    rows, (twin, free) = np.arange(300), rng.random((2, 300)) < 0.3
    marks = np.c_[twin, twin, rows < 40, rows < 0, rows >= 0, free]
    # Forty copies of one text are one source.
    table = drivers(marks, rng.normal(-3 * marks[:, 2]), sources=rows.clip(39))
    assert table["difference"].notna().tolist() == [False] * 5 + [True]
    assert table.at[2, "mean"] < -2


def test_a_long_document_counts_once():
    rng = np.random.default_rng(0)
    marks, values = mentions(600, 8, rng), rng.normal(size=200)
    whole = drivers(marks.reshape(200, 3, 8).any(axis=1), values)
    cut = drivers(marks, values, owners=np.arange(600) // 3)
    pd.testing.assert_frame_equal(cut, whole)


@pytest.mark.parametrize("n", [0, 1, 3, 12, 100])
def test_more_themes_than_rows_give_no_driver(n):
    rng = np.random.default_rng(0)
    values = np.where(np.arange(200) < n, rng.integers(1, 6, 200), NAN)
    table = drivers(rng.random((200, 150)) < 0.1, values)
    assert len(table) == 150
    assert not table["is_driver"].any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n", "n_themes", "n_sources", "spread"),
    [(1000, 12, 1000, 0), (1000, 12, 50, 0.7), (400, 150, 400, 0)],
)
def test_planted_effects_are_covered_and_chance_is_no_driver(
    n, n_themes, n_sources, spread
):
    rng, holds, alarms = np.random.default_rng(0), [], []
    for _ in range(100):
        marks, effects = mentions(n, n_themes, rng), rng.normal(0, 0.5, n_themes)
        design = rng.lognormal(0, spread, n), np.arange(n) % n_sources
        stars = rng.choice([1, 4, 5], (2, n), p=[0.1, 0.2, 0.7])
        noise = stars[0] + stars[1, design[1]] * (n_sources < n)
        table = drivers(marks, marks @ effects + noise, *design).dropna()
        holds += list(pd.Series(effects)[table.index].between(table.low, table.high))
        alarms.append(drivers(marks, noise, *design)["is_driver"].any())
    assert 0.935 <= np.mean(holds) <= 0.985
    assert sum(alarms) <= 3


def test_the_table_names_the_theme_that_was_planted():
    corpus = make_topic_corpus(400, 4, random_state=0)
    model, rng = true_model(corpus), np.random.default_rng(0)
    is_churned = rng.random(400) < np.where(corpus.target == 2, 0.7, 0.1)
    churned = pd.Series(np.where(is_churned, "Yes", "No"), name="churned")
    table = outcome_table(model, corpus.data, churned)
    assert table.index[0] == 2
    gap = is_churned[corpus.target == 2].mean() - is_churned[corpus.target != 2].mean()
    assert table.at[2, "difference"] == pytest.approx(gap, abs=0.05)
    assert table["name"].to_dict() == topic_table(model, corpus.data)["name"].to_dict()
    weighted = outcome_table(model, corpus.data, churned, weights=1 + 9 * is_churned)
    assert weighted.at[2, "mean"] > 0.9
    grouped = outcome_table(model, corpus.data, churned, groups=corpus.target)
    assert grouped["difference"].isna().all()
    with pytest.raises(ValueError, match="no broad themes"):
        outcome_table(model, corpus.data, churned, level="broad")
    with pytest.raises(ValueError, match="blank for every document that has a text"):
        outcome_table(model, [*corpus.data[:9], "", ""], [None] * 9 + [1, 2])


@pytest.mark.slow
def test_broad_themes_count_a_document_once():
    corpus = make_topic_corpus(600, 12, random_state=0)
    model = ContrastTM(12, random_state=0).fit(corpus.data)
    topics = topic_table(model, corpus.data)
    parents = model.parents_[model.transform(corpus.data).argmax(axis=1)]
    stars = np.random.default_rng(0).normal(4 - 2 * (parents == 1))
    table = outcome_table(model, corpus.data, stars, level="broad")
    assert table.index[0] == 1
    assert (
        table["name"].to_dict()
        == topics.groupby("parent")["parent_name"].first().to_dict()
    )
    assert (
        table["n_mentions"].sort_index() <= topics.groupby("parent")["n_mentions"].sum()
    ).all()
