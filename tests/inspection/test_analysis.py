"""What the fit hands on is what a second reading would give, and views agree."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from sktopic import ContrastTM, Passages, TopicVectorizer
from sktopic.inspection import document_table, topic_prevalence, topic_table
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._views.tables import describe_documents, describe_topics
from tests.helpers import small_survey
from tests.inspection.known import nmf_pipeline, true_model

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("options", [{}, {"lemmatize": True, "negation": True}])
@pytest.mark.parametrize("is_cut", [False, True])
def test_the_analysis_of_a_fit_is_that_of_its_texts(options, is_cut):
    texts = [*small_survey(), "", "ganz fremd"]
    model = ContrastTM(3, vectorizer=TopicVectorizer(**options), random_state=0)
    model = Passages(model, length=5) if is_cut else model
    other = clone(model)
    given = {"mixtures": other.fit_transform(texts)}
    analysis = Analysis(model, texts, reading=model._fit_reading(texts))
    for ours, usual in [
        (describe_documents(analysis), document_table(other, texts, **given)),
        (describe_topics(analysis, 10), topic_table(other, texts, **given)),
    ]:
        pd.testing.assert_frame_equal(ours, usual, atol=1e-5)


def test_copies_have_the_same_words_in_the_same_order(planted):
    texts = ["t0w00 t0w01 new", "T0w00, t0w01: NEW!", "t0w01 t0w00 new"]
    texts += ["t0w00 t0w01 old", "t0w00", "t0w00.", "?", "!", " ?"]
    analysis = Analysis(nmf_pipeline().fit(planted.data), texts)
    copies = [0, 0, 2, 3, 4, 4, 6, 7, 6]
    assert analysis.copies.tolist() == copies
    assert analysis.voices.tolist() == [0, 0, *range(2, 9)]


@pytest.mark.parametrize(
    ("dates", "unit"),
    [
        (pd.date_range("2020-01-01", periods=400), "M"),
        # Days would be few enough, but have nine documents each.
        (pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(400) // 9, "D"), "W"),
        (pd.to_datetime(["2018", "2024"] * 200), "Y"),
        (pd.to_datetime(["1900", *pd.date_range("2020-01-01", periods=399)]), "M"),
    ],
)
def test_the_period_suits_the_dates(planted, dates, unit):
    table = topic_prevalence(true_model(planted), planted.data, dates, n_resamples=2)
    assert set(table["group"]) == set(dates.to_period(unit))
