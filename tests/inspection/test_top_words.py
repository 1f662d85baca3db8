import pytest
from sklearn.feature_extraction.text import (
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from sktopic import ProdLDA
from sktopic.inspection import top_words
from tests.helpers import match_topics


def test_words_of_a_fitted_search(planted):
    pipeline = make_pipeline(TfidfVectorizer(), ProdLDA(4, random_state=0))
    search = GridSearchCV(pipeline, {"prodlda__max_iter": [10]}, cv=2).fit(planted.data)
    topics = top_words(search, 5)
    assert match_topics(topics, planted.topics)[1].tolist() == [1] * 4
    assert top_words(FrozenEstimator(search), 5) == topics


def test_names_are_never_made_up(planted):
    hashing = HashingVectorizer(n_features=64, alternate_sign=False)
    for first, X in [(TfidfTransformer(), planted.counts), (hashing, planted.data)]:
        pipeline = make_pipeline(first, ProdLDA(4, max_iter=1)).fit(X)
        with pytest.raises(ValueError, match="feature_names="):
            top_words(pipeline)


def test_bad_arguments(planted):
    model = ProdLDA(4, max_iter=1).fit(planted.counts)
    with pytest.raises(ValueError, match="2 words, but the model has 120"):
        top_words(model, feature_names=["a", "b"])
    with pytest.raises(ValueError, match="get_feature_names_out"):
        top_words(model, feature_names=dict.fromkeys(planted.vocabulary))
    with pytest.raises(ValueError, match="n == 0"):
        top_words(model, 0)
