"""The measures of groups, against brute force over pairs and against scipy."""

import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist, cosine
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sktopic import ProdLDA
from sktopic.metrics import (
    _clustering,
    alignment_matrix,
    ari_scorer,
    dunn_score,
    enrichment_score,
    nmi_scorer,
    tag_agreement,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_dunn(rng, metric):
    topics = rng.integers(3, size=2500)  # More than one chunk
    X = rng.normal(size=(2500, 3)) + 9 * np.eye(3)[topics]
    distances, same = cdist(X, X, metric), topics[:, None] == topics
    expected = pytest.approx(distances[~same].min() / distances[same].max())
    assert dunn_score(X, topics, metric=metric) == expected
    assert (
        dunn_score(sparse.csr_array(X), topics.astype(str), metric=metric) == expected
    )


def test_dunn_of_topics_without_width():
    assert dunn_score([[0], [0], [1]], [0, 0, 1]) == np.inf
    assert dunn_score([[0], [0]], [0, 1]) == 0


def test_enrichment_is_fishers_test_corrected(rng):
    labels = rng.integers(4, size=600)
    topics = np.where(rng.random(600) < 0.12, labels, rng.integers(6, size=600))
    smallest = np.array(
        [
            min(
                stats.fisher_exact(
                    pd.crosstab(topics == topic, labels == label), alternative="greater"
                ).pvalue
                for label in range(4)
            )
            for topic in range(6)
        ]
    )
    counts = [enrichment_score(labels, topics, alpha=a) for a in (1e-4, 0.05, 0.9)]
    assert counts == [(smallest < a / 24).sum() for a in (1e-4, 0.05, 0.9)]
    assert len(set(counts)) > 1


def test_random_topics_are_not_enriched(rng):
    assert enrichment_score(*rng.integers(30, size=(2, 5000))) == 0


@pytest.mark.parametrize("statistic", ["std", "mean"])
def test_alignment(rng, statistic):
    centres, documents = rng.normal(size=(4, 5)), rng.normal(size=(30, 5))
    topics = rng.integers(3, size=30)
    alignment = alignment_matrix(centres, documents, topics, statistic=statistic)
    for i, j in np.ndindex(4, 3):
        cosines = [1 - cosine(centres[i], d) for d in documents[topics == j]]
        assert alignment[i, j] == pytest.approx(getattr(np, statistic)(cosines))
    assert np.isnan(alignment[:, 3]).all()


@pytest.mark.parametrize("min_shared", [1, 2])
def test_tag_agreement(rng, monkeypatch, min_shared):
    monkeypatch.setattr(_clustering, "_CHUNK", 100)
    tags = [set(rng.choice(list("abcdef"), rng.integers(4))) for _ in range(90)]
    topics = rng.integers(3, size=90)
    same, different = [], []
    for i, j in combinations([i for i in range(90) if tags[i]], 2):
        shares = len(tags[i] & tags[j]) >= min_shared
        same.append(shares) if topics[i] == topics[j] else different.append(not shares)
    assert tag_agreement(tags, topics, min_shared=min_shared) == pytest.approx(
        (np.mean(same), np.mean(different))
    )


@pytest.mark.slow
def test_memory_does_not_grow_with_the_pairs(rng):
    n = 8000
    topics, X = rng.integers(2, size=n), rng.normal(size=(n, 2))
    tags = [[0, 1 + i] for i in range(n)]
    tracemalloc.start()
    dunn_score(X, topics)
    assert tag_agreement(tags, topics) == (1, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < n * n * 8 / 3


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (dunn_score, ([[0], [1]], [3, 3]), "two or more"),
        (dunn_score, ([[0], [1]], [0, 1, 1]), r"\[2, 3\]"),
        (dunn_score, ([[0], [1]], np.eye(2)), "argmax"),
        (enrichment_score, (["a", None], [0, 1]), "labels.*none missing"),
        (alignment_matrix, (np.eye(2), np.eye(2), [0, 2]), "from 0 to 1"),
        (alignment_matrix, (np.eye(2), np.eye(3), [0, 1, 1]), "vectors of one model"),
        (tag_agreement, (["a"], [0, 1]), "2 documents, but tags has 1"),
        (tag_agreement, ([None, []], [0, 1]), "No document has a tag"),
    ],
)
def test_bad_input(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


@pytest.mark.parametrize(
    "steps", [[TfidfVectorizer(), NMF(4)], [ProdLDA(4, max_iter=20, random_state=0)]]
)
def test_label_scorers_read_the_topic_step(planted, rng, steps):
    X, y = planted.data, planted.target
    pipeline = make_pipeline(*steps, LinearSVC()).fit(X, y)
    topics = pipeline[:-1].transform(X).argmax(axis=1)
    assert nmi_scorer(pipeline, X, y) == normalized_mutual_info_score(y, topics) > 0.7
    assert ari_scorer(pipeline, X, y) == adjusted_rand_score(y, topics) > 0.7
    assert nmi_scorer(pipeline, X, rng.permutation(y)) < 0.1
    with pytest.raises(ValueError, match="needs the documents' labels"):
        nmi_scorer(pipeline, X)


def test_a_search_on_ari_finds_the_number_of_labels(planted):
    search = GridSearchCV(
        NMF(max_iter=500), {"n_components": [2, 4, 9]}, scoring=ari_scorer, cv=2
    )
    assert search.fit(planted.counts, planted.target).best_params_["n_components"] == 4
