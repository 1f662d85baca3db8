import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from sklearn.metrics import precision_recall_fscore_support

from sktopic.inspection import checked_counts
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._statistics.checks import checked_shares
from sktopic.inspection._statistics.intervals import mid_p

SHARES = np.array([0.5, 0.3, 0.15, 0.04, 0.008, 0.002])


def coded(error_rate, n=4000, seed=0):
    """Return true codes, and predictions whose errors all favour code 1."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(len(SHARES), n, p=SHARES)
    return truth, np.where(rng.random(n) < error_rate, 1, truth)


def sample(truth, n=200, seed=0):
    rows = np.random.default_rng(seed).choice(len(truth), n, replace=False)
    return pd.Series(truth).where(np.isin(np.arange(len(truth)), rows))


@pytest.mark.slow
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("error_rate", [0.004, 0.3])
def test_intervals_hold_the_true_shares(error_rate, is_weighted):
    truth, predicted = coded(error_rate)
    weights = np.where(is_weighted & (truth != predicted), 3.0, 1.0)
    shares = np.bincount(truth, weights) / weights.sum()
    tables = [
        checked_counts(predicted, sample(truth, seed=seed), weights=weights)
        for seed in range(200)
    ]
    table = pd.concat(tables).set_index("code")
    holds = pd.Series(shares[table.index], table.index).between(table.low, table.high)
    assert holds.groupby("code").mean().min() >= 0.93
    assert np.allclose(table.groupby("code")["estimate"].mean(), shares, atol=0.01)


def test_checks_undo_a_bias_and_are_worth_more_than_alone():
    truth, predicted = coded(0.1)
    checked, shares = sample(truth), np.bincount(truth) / len(truth)
    table = checked_counts(predicted, checked).set_index("code").sort_index()
    assert table.at[1, "predicted"] > shares[1] + 0.06
    assert pd.Series(shares).between(table["low"], table["high"]).all()
    assert table["estimate"].sum() == pytest.approx(1, abs=0.002)
    for code, row in table.iterrows():
        alone = stats.binomtest((checked == code).sum(), 200).proportion_ci()
        assert row["high"] - row["low"] < alone.high - alone.low


def test_a_faultless_sample_keeps_the_shares_but_leaves_room():
    truth, _ = coded(0)
    table = checked_counts(truth, sample(truth))
    assert np.allclose(table["estimate"], table["predicted"])
    assert (table["high"] > table["predicted"] + 0.014).all()
    assert table["estimate"].is_monotonic_decreasing


def test_precision_and_recall_are_scikit_learns():
    truth, predicted = coded(0.3)
    checked, weights = sample(truth), np.random.default_rng(0).lognormal(size=4000)
    table = checked_counts(predicted, checked, weights=weights)
    rows = checked.notna()
    expected = precision_recall_fscore_support(
        truth[rows],
        predicted[rows],
        labels=table["code"],
        sample_weight=weights[rows],
        zero_division=np.nan,
    )
    np.testing.assert_allclose(table[["precision", "recall"]].T, expected[:2])


def test_with_every_row_checked_the_shares_are_the_persons():
    predicted = [["a", "b"], "a", None, ("b",), [], "a"]
    checked = [{"a"}, ["a", " c "], "b", "b", [], ["a", "a"]]
    table = checked_counts(predicted, checked, weights=[1, 2, 3, 1, 2, 1])
    assert table["code"].tolist() == ["a", "b", "c"]
    assert np.allclose(table["estimate"], [0.4, 0.4, 0.2])
    assert np.allclose(table["predicted"], [0.4, 0.2, 0])


def test_an_empty_list_is_a_check_and_a_blank_is_none():
    table = checked_counts(["a"] * 6, ["a", [], None, "", " ", np.nan])
    assert table[["n_checked", "precision"]].to_numpy().tolist() == [[2, 0.5]]


def test_each_group_rests_on_its_own_checks():
    truth, predicted = coded(0.5)
    by = np.repeat(["bad", "good", "unchecked"], [1900, 1900, 200])
    predicted = np.where(by == "good", truth, predicted)
    checked = sample(truth, 400).mask(by == "unchecked")
    table = checked_counts(predicted, checked, by=by).set_index(["group", "code"])
    assert np.allclose(table.loc["good", "estimate"], table.loc["good", "predicted"])
    assert table.at[("bad", 1), "predicted"] > 0.6
    assert table.at[("bad", 1), "estimate"] == pytest.approx(0.3, abs=0.06)
    assert table.loc["unchecked", ["estimate", "low", "high"]].isna().all(axis=None)


def test_a_row_counts_under_each_ticked_box():
    by = [["mail"], ["mail", "chat"], ["chat"], None]
    table = checked_counts(list("aabb"), list("aabb"), by=by)
    shares = table.set_index(["group", "code"])["estimate"]
    assert shares["mail", "a"] == 1
    assert shares["chat", "a"] == 0.5


def test_settled_rows_are_neither_corrected_nor_checks():
    rows = np.arange(1000)
    tally = Tally.of_marks(rows, np.ones((1000, 1), bool), None)
    # Half of the open rows are wrong.
    truth, is_checked = (rows % 2 == 0)[:, None], rows % 10 < 2
    table = checked_shares(tally, truth, is_checked, is_settled=rows < 600)
    assert table.loc[0, ["estimate", "n_checked"]].tolist() == pytest.approx([0.8, 80])


def test_rows_of_one_source_widen_the_interval():
    rows = np.arange(1000)
    tally = Tally.of_marks(rows, (rows < 500)[:, None], None)
    apart, together = (
        checked_shares(tally, tally.marks, rows % 5 == 0, clusters=clusters).iloc[0]
        for clusters in (rows, rows // 50)
    )
    assert together["high"] - 0.5 > 4 * (apart["high"] - 0.5)


@pytest.mark.parametrize("hits", [1, 7, 19])
def test_mid_p_halves_the_observed_count(hits):
    def tail(rate, level):
        return stats.binom.sf([hits - 1, hits], 20, rate).mean() - level

    expected = [optimize.brentq(tail, 0, 1, (level,)) for level in (0.025, 0.975)]
    ends = mid_p(np.array([hits / 20]), np.array([20]), 0.95)
    assert np.allclose(ends.ravel(), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("checked", "options", "message"),
    [
        ([None] * 3, {}, "No document is checked"),
        (["a", None], {}, "3 documents, but checked has 2"),
        ([0, 1, None], {}, "none in common"),
        (pd.Series(list("aab"), [2, 1, 0]), {}, "another index"),
        (list("aab"), {"weights": [1, -1, 1]}, "negative"),
    ],
)
def test_bad_input_is_named(checked, options, message):
    with pytest.raises(ValueError, match=message):
        checked_counts(pd.Series(list("aab")), checked, **options)


def test_a_code_in_another_case_is_pointed_out():
    with pytest.warns(UserWarning, match="'Price' and predicted 'price'"):
        checked_counts(["price", "staff"], ["Price", "staff"])
