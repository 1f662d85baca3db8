from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

from sktopic.inspection import topic_prevalence
from sktopic.inspection._analysis.groups import show_group
from tests.inspection.known import model_of


def periods(by, freq):
    model, X = model_of(np.eye(2), ["a", "b"]), ["a b"] * len(by)
    table = topic_prevalence(model, X, by, freq=freq, n_resamples=2).query("topic == 0")
    return list(map(show_group, table["group"].repeat(table["n_documents"])))


@pytest.mark.parametrize(
    "form",
    [
        "%d-%b-%y",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%m/%d/%y %I:%M %p",
        "%d/%m/%Y %H:%M:%S CET",
        "%a %d/%m/%Y",
        "%H:%M %d/%m/%Y",
        "%d %m %Y",
        "%Y/%m/%d",
        "%Y%m%d",
        "%B %d, %Y",
        " %d %B %Y ",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%a, %d %b %Y %H:%M:%S -0500",
        "%Y-%m-%dT%H:%M:%S.%fZ",
    ],
)
def test_unambiguous_spellings(form):
    days = ["2018-01-02", "2018-02-01", "2018-07-24", "2019-03-03"]
    by = [datetime.fromisoformat(f"{day} 23:30").strftime(form) for day in days]
    assert periods(by, "D") == days


def test_times_are_local_across_daylight_saving():
    times = ["2024-01-31T23:30:00+01:00", "2024-07-01T00:30:00+02:00"]
    assert periods(times, "M") == ["2024-01", "2024-07"]
    assert periods(list(map(datetime.fromisoformat, times)), "M") == [
        "2024-01",
        "2024-07",
    ]
    late = datetime(2024, 1, 31, 23, tzinfo=timezone(timedelta(hours=-5)))
    assert periods(pd.Series([late]), "M") == ["2024-01"]


@pytest.mark.parametrize(
    "by",
    [
        [1999.0, np.nan, 2001.0],
        pd.array([1999, None, 2001], "Int64"),
        ["1999", "", "2001.0"],
        ["31-Jul-99", " ", "01-Jan-01"],
        [199912, None, 200101],
    ],
)
def test_years_with_a_gap(by):
    assert periods(by, "Y") == ["1999", "2001"]


@pytest.mark.parametrize(
    ("freq", "days", "expected"),
    [
        ("10Y", "1969-12-31 2000-01-01 2009-12-31", ["1960–1969", *["2000–2009"] * 2]),
        ("100Y", "1900-01-01 1999-12-31", ["1900–1999"] * 2),
        ("3M", "2024-02-01 2024-04-01", ["2024-01–2024-03", "2024-04–2024-06"]),
        ("2Q", "2024-06-30 2024-07-01", ["2024Q1–2024Q2", "2024Q3–2024Q4"]),
        ("auto", "2020-01-01 2023-01-01", ["2020", "2023"]),
    ],
)
def test_periods_of_several_units(freq, days, expected):
    assert periods(days.split(), freq) == expected
    if freq != "auto":
        assert periods(pd.PeriodIndex(days.split(), freq="D"), freq) == expected


def test_fortnights_hold_fourteen_days():
    found = pd.Series(periods(pd.date_range("2024-01-01", periods=70), "2W"))
    assert found.value_counts(sort=False).tolist()[1:-1] in ([14] * 3, [14] * 4)


@pytest.mark.parametrize(
    ("by", "freq", "message"),
    [
        (["01/02/2024", "01/03/2024"], "M", "format='%d/%m/%Y' or format='%m/%d/%Y'"),
        (["24/01/2024", "01/24/2024"], "M", "mix two orders: '24/01/2024'"),
        (["24-01-05", "24-02-17"], "M", "its year, its day or its month"),
        (["18/07/31", "19/08/01", "20/01/15", "21/03/15"], "M", "its year, its day"),
        ([180105, 190304], "M", "or hold a day too"),
        (["on the 01/08/2018"], "M", "Cannot read"),
        (["2024-01-05", "soon"], "M", "Cannot read 'soon'"),
        (["2024-01-05", "Jul 31"], "M", "Cannot read 'Jul 31'"),
        (["31/02/2024"], "M", "Cannot read '31/02/2024'"),
        (["10:30"], "D", "Cannot read"),
        (["today"], "D", "Cannot read"),
        ([45123], "M", "unit="),
        ([1700000000], "M", "unit="),
        (["2024-01-05"], "fortnight", "is no period"),
        (["2024-01-05"], "0Y", "is no period"),
    ],
)
def test_what_is_ambiguous_or_no_date_is_named(by, freq, message):
    with pytest.raises(ValueError, match=message):
        periods(by, freq)
