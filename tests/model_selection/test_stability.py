import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import NMF
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sktopic.inspection import EditedTopics
from sktopic.model_selection import topic_stability
from tests.inspection.known import nmf_pipeline


def test_a_topic_of_one_document_does_not_come_back(planted):
    # Its words sort first, so without it every other word has another column.
    texts = pd.Series([*planted.data, " ".join(f"a{i}" for i in range(10))])
    model = nmf_pipeline(5).set_params(tfidfvectorizer__norm=None)
    texts[400] = " ".join([texts[400]] * 10)
    table = topic_stability(model.fit(texts), texts, subsample=0.5, random_state=0)
    is_planted = table["name"].str.startswith("t")
    assert table.loc[is_planted, "recurrence"].tolist() == [1] * 4
    assert table.loc[is_planted, "stability"].min() > 0.75
    assert 0.1 < table.loc[~is_planted, "recurrence"].item() < 0.9


def test_seeds_alone_flatter_nmf():
    noise = np.random.default_rng(0).poisson(0.2, (100, 200))
    model = NMF(3, init="nndsvd", tol=0.01, random_state=0).fit(noise)
    options = {"n_runs": 3, "random_state": 0}
    seeds = topic_stability(model, noise, subsample=1, **options)
    samples = topic_stability(model, noise, subsample=0.5, **options)
    assert seeds["stability"].mean() > 0.8
    assert samples["stability"].mean() < 0.4
    assert samples.equals(topic_stability(model, noise, subsample=0.5, **options))


def test_an_edited_search_with_labels(planted):
    pipeline = make_pipeline(nmf_pipeline(), LinearSVC())
    search = GridSearchCV(pipeline, {"linearsvc__C": [1]}, cv=2)
    data = planted.data, planted.target
    options = {"n_runs": 2, "random_state": 0}
    plain = topic_stability(search.fit(*data), *data, **options)["stability"]
    edited = EditedTopics(search, names={0: "Both"}, merged=[[0, 3]], hidden=[1])
    table = topic_stability(edited, *data, **options)
    assert table.loc[0, "name"] == "Both"
    assert table["stability"].to_dict() == {0: plain[[0, 3]].mean(), 2: plain[2]}
    assert plain.min() > 0.8


def test_an_unfitted_model(planted):
    with pytest.raises(NotFittedError, match="Call 'fit'"):
        topic_stability(nmf_pipeline(), planted.data)
