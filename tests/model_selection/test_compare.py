import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.decomposition import NMF
from sklearn.frozen import FrozenEstimator
from sklearn.svm import LinearSVC

from sktopic import ProdLDA
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import irbo_scorer, npmi_scorer
from sktopic.model_selection import compare_models
from tests.inspection.known import nmf_pipeline


class Counted(NMF):
    """Remember each fit, and be interrupted at the one numbered ``stop_at``."""

    fits = stop_at = None

    def fit(self, X, y=None):
        if len(Counted.fits) == Counted.stop_at:
            raise KeyboardInterrupt
        Counted.fits.append((self.n_components, self.random_state))
        return super().fit(X)


def test_runs_are_ordinary_fits(planted, capsys):
    estimators = [nmf_pipeline(init="random"), ProdLDA(max_iter=2)]
    options = {"n_components": [2, 4], "seeds": [7], "scoring": ["npmi", "irbo", "nmi"]}
    runs = compare_models(
        estimators, iter(planted.data), planted.target, verbose=1, **options
    ).runs
    assert "4/4" in capsys.readouterr().err
    assert runs["model"].tolist() == ["NMF", "NMF", "ProdLDA", "ProdLDA"]
    assert (runs["fit_time"] > 0).all()
    assert runs.loc[1, "nmi"] > 0.8
    for row, model in [
        (0, nmf_pipeline(2, init="random", random_state=7)),
        (3, ProdLDA(4, max_iter=2, random_state=7)),
    ]:
        assert runs.loc[row, "npmi"] == npmi_scorer(
            model.fit(planted.data), planted.data
        )
        assert runs.loc[row, "irbo"] == irbo_scorer(model)
    assert not hasattr(estimators[1], "components_")


@pytest.mark.slow
def test_median_over_seeds_then_mean_over_counts(planted):
    scoring = {"s": lambda model, X, y: model.n_components**2 * 10**model.random_state}
    with parallel_config("threading"):
        comparison = compare_models(
            {"mine": NMF(tol=0.1)},
            planted.counts,
            n_components=[1, 2, 4],
            seeds=3,
            scoring=scoring,
            n_jobs=2,
        )
    assert comparison.runs["s"][:4].tolist() == [1, 10, 100, 4]
    assert comparison.medians.loc["mine", "s"].to_dict() == {1: 10, 2: 40, 4: 160}
    assert comparison.summary["s"].to_dict() == {"mine": 70}


def test_vocabulary_sizes(planted):
    def size(model, X, y):
        return (model[-1] if hasattr(model, "steps") else model).components_.shape[1]

    summary = compare_models(
        [nmf_pipeline(), ProdLDA(max_iter=1)],
        planted.data,
        n_components=2,
        seeds=1,
        vocabulary_sizes=[30, 60],
        scoring={"size": size},
    ).summary
    assert summary.index.names == ["model", "vocabulary_size"]
    assert summary["size"].tolist() == [30, 60, 30, 60]


def test_resuming(planted, tmp_path, monkeypatch):
    def compare(X=planted.counts, tol=0.1, **options):
        monkeypatch.setattr(Counted, "fits", [])
        options = {"n_components": [2, 3], "seeds": 2, "scoring": "irbo"} | options
        return compare_models(Counted(tol=tol), X, cache_dir=tmp_path, **options).runs

    monkeypatch.setattr(Counted, "stop_at", 3)
    with pytest.raises(KeyboardInterrupt):
        compare()
    monkeypatch.setattr(Counted, "stop_at", None)
    runs = compare()
    assert Counted.fits == [(3, 1)]
    pd.testing.assert_frame_equal(compare(), runs)
    assert Counted.fits == []
    compare(seeds=3)
    assert Counted.fits == [(2, 2), (3, 2)]
    for change in ({"X": planted.counts[1:]}, {"tol": 0.2}, {"scoring": "diversity"}):
        compare(**change)
        assert len(Counted.fits) == 4
    with pytest.raises(ValueError, match="not as a lambda"):
        compare(scoring={"zero": lambda model, X, y: 0})


def test_quality_finds_the_planted_number_of_topics():
    texts = make_topic_corpus(500, 8, random_state=0).data
    counts = [2, 4, 6, 8, 10, 12, 16, 24]
    comparison = compare_models(
        nmf_pipeline(), texts, n_components=counts, seeds=1, scoring="quality"
    )
    assert 6 <= comparison.medians.loc["NMF", "quality"].idxmax() <= 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimators": [NMF(), NMF()]}, "Name them in a dict"),
        ({"estimators": []}, "at least one"),
        ({"estimators": LinearSVC()}, "no topic model"),
        ({"estimators": NMF}, "an instance"),
        ({"estimators": FrozenEstimator(NMF())}, "frozen"),
        ({"scoring": "coherence"}, "Pass any of"),
        ({"scoring": [npmi_scorer]}, "dict of names"),
        ({"scoring": {"seed": "npmi"}}, "Rename"),
        ({"scoring": "nmi"}, "Pass y"),
        ({"y": [0, 1]}, "3 documents, but y has 2"),
        ({"X": "text"}, "single string"),
        ({"n_components": [2.5]}, "integers"),
        ({"vocabulary_sizes": [10]}, "needs a vectorizer"),
        ({"X": -np.eye(3)}, "stopped compare_models at .*'seed': 0"),
    ],
)
def test_errors_say_what_to_do(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare_models(**{"estimators": NMF(), "X": np.eye(3)} | options)
