import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap

from sktopic import ProdLDA
from sktopic.inspection import topic_prevalence
from tests.inspection.known import true_model


@pytest.fixture
def prevalence(planted):
    def compute(by=None, X=planted.data, **options):
        options = {"n_resamples": 20, "random_state": 0} | options
        mixtures = planted.mixtures
        return topic_prevalence(
            true_model(planted), X, by, mixtures=mixtures, **options
        )

    return compute


def test_intervals_are_scipys(prevalence, planted, monkeypatch):
    monkeypatch.setattr("sktopic.inspection._statistics.intervals._BLOCK", 70_000)
    groups = np.where(planted.target == 0, "first", "other")
    table = prevalence(groups, confidence=0.8, n_resamples=3000)
    for group, own in table.groupby("group"):
        shares = planted.mixtures[groups == group]
        expected = bootstrap(
            [shares], np.mean, confidence_level=0.8, method="percentile", rng=0
        ).confidence_interval
        assert own["share"].to_numpy() == pytest.approx(shares.mean(axis=0))
        assert own["low"].to_numpy() == pytest.approx(expected.low, abs=0.002)
        assert own["high"].to_numpy() == pytest.approx(expected.high, abs=0.002)
        assert (own["n_documents"] == len(shares)).all()
    assert prevalence(groups).equals(prevalence(groups))


def test_empty_documents_and_missing_groups_are_left_out(planted):
    texts = ["t0w00", "t0w01", "", "t1w00", "t2w00"]
    groups = pd.Categorical(["z", "z", "z", None, "a"], categories=["z", "y", "a"])
    table = topic_prevalence(true_model(planted), texts, groups)
    top = table.query("share > 0.9")
    assert top[["group", "topic", "n_documents"]].to_numpy().tolist() == [
        ["z", 0, 2],
        ["a", 2, 1],
    ]
    assert top["low"].isna().tolist() == [False, True]


def test_dates(prevalence, planted):
    dates = pd.date_range("2020-01-01", periods=400, tz="Asia/Tokyo")
    months = prevalence(dates)
    assert months["group"].unique().tolist() == list(
        pd.period_range("2020-01", "2021-02", freq="M")
    )
    assert months["share"][:4].to_numpy() == pytest.approx(
        planted.mixtures[:31].mean(0)
    )
    assert prevalence(dates.date).equals(months)
    assert prevalence(dates.strftime("%Y-%m-%d"), freq="M").equals(months)
    assert prevalence(dates, freq="Y")["n_documents"].unique().tolist() == [366, 34]


def test_errors_say_what_to_do(prevalence, planted):
    texts = pd.Series(planted.data)
    for by, options, message in [
        ([1, 2], {}, "400 documents, but by has 2 values"),
        ("year", {}, "not a column of X"),
        ([None] * 400, {}, "missing for every document"),
        (texts[::-1], {"X": texts}, "another index"),
        (["01/02/2020"] * 400, {"freq": "M"}, "pandas.to_datetime"),
        (range(400), {"freq": "M"}, "leave freq out"),
        (None, {"confidence": 95}, "'confidence' parameter"),
    ]:
        with pytest.raises(ValueError, match=message):
            prevalence(by, **options)


def test_several_columns(prevalence, planted):
    dates = pd.date_range("2020-01-01", periods=400).strftime("%Y-%m-%d")
    frame = pd.DataFrame({"side": ["x", "y"] * 200, "day": dates})
    frame.loc[0, "side"] = None
    table = prevalence(frame, freq="Y")
    assert table["group"][0] == ("x", pd.Period("2020", "Y"))
    assert table["n_documents"][::4].tolist() == [182, 17, 183, 17]
    own = table[(table["side"] == "y") & (table["day"] == "2021")]
    assert own["share"].to_numpy() == pytest.approx(planted.mixtures[367::2].mean(0))
    assert prevalence([frame["side"], frame["day"]], freq="Y").equals(table)

    frame["text"] = planted.data
    model = ProdLDA(4, text_column="text", max_iter=1).fit(frame)
    named = topic_prevalence(model, frame, ["side", "day"], freq="Y", n_resamples=2)
    assert named["group"].equals(table["group"])


def test_a_thin_row_is_marked_and_claims_little(prevalence):
    table = prevalence(["few"] * 2 + ["many"] * 398, n_resamples=500)
    assert table["thin"].tolist() == [True] * 4 + [False] * 4
    assert (table["high"] - table["low"])[:4].min() > 0.5
