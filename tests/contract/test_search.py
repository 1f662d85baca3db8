"""Every model that learns in few updates, in a search, on real text."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from sktopic.metrics import irbo_scorer, make_topic_scorer, nmi_scorer
from tests.helpers import (
    MODELS,
    Hasher,
    is_adversarial,
    makes,
    needs_embeddings,
    reads_word_order,
    real_corpus,
)


@pytest.fixture(scope="module")
def titles():
    corpus = real_corpus("m10")
    rows = np.random.default_rng(0).permutation(len(corpus.data))[:2000]
    return [corpus.data[row] for row in rows], corpus.target[rows]


@pytest.mark.slow
@makes([model for model in MODELS if not is_adversarial(model)])
def test_search_with_a_classifier(make, titles):
    texts, labels = titles
    topics = make(
        10, max_iter=8, batch_size=125, vectorizer=TfidfVectorizer(max_features=300)
    )
    if needs_embeddings(topics):
        topics.set_params(embedding_model=Hasher(512))
    if reads_word_order(topics):
        topics.set_params(max_iter=20)
    search = GridSearchCV(
        Pipeline([("topics", topics), ("svc", LinearSVC())]),
        {"topics__n_components": [8]},
        scoring={
            "npmi": make_topic_scorer("npmi", reference=texts, top_n=3),
            "irbo": irbo_scorer,
            "nmi": nmi_scorer,
            "accuracy": "accuracy",
        },
        refit=False,
        cv=2,
        error_score="raise",
    ).fit(texts, labels)
    results = search.cv_results_
    largest_class = np.unique(labels, return_counts=True)[1].max() / len(labels)
    assert results["mean_test_accuracy"].min() > 2 * largest_class
    assert results["mean_test_nmi"].min() > 0.12
    assert results["mean_test_npmi"].min() > 0
    assert results["mean_test_irbo"].min() > 0.8
