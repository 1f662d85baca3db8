"""Tables of other libraries, and columns as a CSV file gives them."""

import io
import re
import unicodedata

import numpy as np
import pandas as pd
import polars
import pyarrow
import pytest
from sklearn.model_selection import GridSearchCV

from sktopic import SCHOLAR, CombinedTM, ContrastTM, Passages, TopicVec
from sktopic.datasets import make_topic_corpus
from sktopic.inspection import (
    explain,
    top_documents,
    topic_effects,
    topic_prevalence,
    topic_table,
)
from sktopic.model_selection import topic_stability
from tests.helpers import ROOT

QUICK = {"text_column": "body", "max_iter": 1, "random_state": 0}


def hugging_face(columns):
    import datasets

    backwards = {name: values[::-1] for name, values in columns.items()}
    return datasets.Dataset.from_dict(backwards).select(range(59, -1, -1))


def records(columns):
    return pd.DataFrame(columns).to_dict("records")


KINDS = [polars.DataFrame, pyarrow.table, records]
every_kind = pytest.mark.parametrize(
    "kind", [*KINDS, pytest.param(hugging_face, marks=pytest.mark.slow)]
)


@pytest.fixture(scope="module")
def columns():
    corpus = make_topic_corpus(60, 2, document_length=20, random_state=0)
    return {
        "body": corpus.data,
        "year": [2000 + row % 20 for row in range(60)],
        "side": ["left", "right"] * 30,
        "day": pd.date_range("2020-01-01", periods=60).date.tolist(),
        "vector": corpus.mixtures.tolist(),
    }


@every_kind
@pytest.mark.parametrize(
    "model",
    [
        SCHOLAR(2, prior_covariates=["year", "side"], **QUICK),
        CombinedTM(2, embedding_columns="vector", **QUICK),
        Passages(ContrastTM(2, **QUICK), 10),
    ],
    ids=["covariates", "embeddings", "passages"],
)
@pytest.mark.slow
def test_any_table_gives_what_pandas_gives(kind, model, columns):
    def results(X):
        shares = model.fit_transform(X)
        by = topic_prevalence(model, X, ["side", "day"], freq="M", random_state=0)
        return (
            pd.DataFrame(shares).assign(score=model.score(X)),
            topic_table(model, X),
            top_documents(model, X),
            by,
            topic_effects(model, X, "side + day", X, groups="year"),
        )

    expected = results(pd.DataFrame(columns))
    for ours, theirs in zip(results(kind(columns)), expected, strict=True):
        pd.testing.assert_frame_equal(ours, theirs)


@pytest.mark.parametrize("kind", [polars.DataFrame, pyarrow.table])
def test_single_columns_serve_as_texts_groups_and_tags(kind, columns):
    table, frame = kind(columns), pd.DataFrame(columns).rename("post {}".format)
    model = TopicVec(2, max_iter=1).fit(table["body"], tags=table["side"])
    assert list(model.tags_) == ["left", "right"]
    expected = topic_prevalence(model, frame["body"], frame["side"], random_state=0)
    for X in (table["body"], frame["body"]):
        assert topic_prevalence(model, X, table["side"], random_state=0).equals(
            expected
        )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_searches_and_single_rows(kind, columns):
    X, model = kind(columns), ContrastTM(2, **QUICK)
    search = GridSearchCV(model, {"vector_size": [8]}, cv=2, error_score="raise").fit(X)
    assert (
        topic_stability(search, X, n_runs=1, subsample=1, random_state=0)[
            "recurrence"
        ].max()
        == 1
    )
    assert explain(search, X[:1])["text"][0] == columns["body"][0]
    with pytest.raises(ValueError, match=r"column 'body'.*text_column"):
        ContrastTM(2).fit(X)


def test_a_record_with_a_lone_surrogate(columns):
    rows = [*records(columns), {"body": "t0w00 \ud800"}]
    model = Passages(ContrastTM(2, **QUICK)).fit(rows)
    assert topic_table(model, rows)["n_documents"].sum() == 61


def test_large_identifiers_with_a_gap_stay_apart(columns):
    table = polars.DataFrame(
        {"body": columns["body"], "id": [2**60, 2**60 + 1, None] * 20}
    )
    model = ContrastTM(2, **QUICK).fit(table)
    assert topic_prevalence(model, table, "id")["group"].nunique() == 2


@pytest.mark.slow
def test_the_labels_and_columns_of_a_hugging_face_data_set(columns):
    data = hugging_face(columns).class_encode_column("side")
    model = ContrastTM(2, **QUICK).fit(data["body"])
    assert set(topic_prevalence(model, data, "side")["group"]) == {"left", "right"}
    table = topic_prevalence(model, data, [data["side"], data["year"]])
    assert table["group"].nunique() == 20


def test_a_lazy_table_gets_advice(columns):
    with pytest.raises(ValueError, match="collect"):
        ContrastTM(2, **QUICK).fit(polars.LazyFrame(columns))


def test_the_manuals_way_to_read_a_file(columns, tmp_path, monkeypatch):
    frame = pd.DataFrame(columns)[["body", "year", "side"]]
    frame.loc[:2, "body"], frame.loc[3:4, "side"] = ["NA", "", "007"], ["NA", ""]
    frame.to_csv(tmp_path / "posts.csv", index=False)
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/input.md").read_text("utf-8")
    call = re.search(r"table = (pd.read_csv.*?\))\nmodel", manual, re.DOTALL)[1]
    table = eval(call, {"pd": pd})
    assert table["body"][:3].tolist() == ["NA", "", "007"]
    assert table["year"].dtype.kind == "i"
    assert table["side"][3:5].isna().tolist() == [False, True]


def test_columns_that_were_read_as_text(columns):
    frame = pd.DataFrame(columns).assign(side=["left", "right", ""] * 20)
    table = pd.read_csv(io.StringIO(frame.to_csv()), dtype=str, keep_default_na=False)
    with pytest.warns(UserWarning, match="'year' holds numbers as text.*to_numeric"):
        model = SCHOLAR(2, prior_covariates="year", **QUICK).fit(table)
    with pytest.warns(UserWarning, match="'side' has blank cells"):
        SCHOLAR(2, prior_covariates="side", **QUICK).fit(table)
    assert set(topic_prevalence(model, table, "side")["group"]) == {"left", "right"}
    effects = topic_effects(model, table, "side + day", table)
    assert effects["term"][:2].tolist() == ["side[T.right]", "day"]


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_groups_that_differ_by_spaces_or_unicode_form_are_one(columns, dtype):
    forms = [
        "São Paulo ",
        unicodedata.normalize("NFD", "São Paulo"),
        " São\u00a0 Paulo",
    ]
    frame = pd.DataFrame(columns).assign(
        side=pd.Series([*forms, "Rio"] * 15, dtype=dtype)
    )
    model = SCHOLAR(2, prior_covariates="side", **QUICK).fit(frame)
    assert sorted(model.prior_covariate_names_) == ["side=Rio", "side=São Paulo"]
    clean = frame.assign(side=[*["São Paulo"] * 3, "Rio"] * 15)
    np.testing.assert_array_equal(model.transform(frame), model.transform(clean))
    counts = topic_prevalence(model, frame, "side").groupby("group")["n_documents"]
    assert counts.first().to_dict() == {"Rio": 15, "São Paulo": 45}
    assert topic_effects(model, frame, "side", frame)["term"].nunique() == 1
    tagged = TopicVec(2, **QUICK).fit(frame, tags=frame["side"])
    assert list(tagged.tags_) == ["Rio", "São Paulo"]
