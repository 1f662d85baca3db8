import gc
import os

import pytest
from hypothesis import settings

from sktopic import TopicVectorizer
from sktopic.datasets import load_lee, make_topic_corpus
from tests.helpers import (
    FAMILIES,
    STRATEGIES,
    VARIANTS,
    Hasher,
    needs_embeddings,
    real_corpus,
    variant_id,
)

# HYPOTHESIS_EXAMPLES=10000 makes a thorough run.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("HYPOTHESIS_EXAMPLES", 30)),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Otherwise every full collection walks through torch and thousands of tests.
    gc.freeze()


@pytest.fixture(scope="session")
def planted():
    return make_topic_corpus(400, 4, words_per_topic=30, random_state=0)


@pytest.fixture(scope="session")
def lee():
    return load_lee().data


@pytest.fixture(scope="session")
def raw_posts():
    corpus = real_corpus("20ng-raw")
    vectorizer = TopicVectorizer()
    corpus.counts = vectorizer.fit_transform(corpus.data)
    corpus.vocabulary = vectorizer.get_feature_names_out()
    return corpus


def _maker(model, strategy):
    def make(n_components=4, **params):
        quick = {"negative_sampling": strategy, "max_iter": 2, "random_state": 0}
        if needs_embeddings(model):
            quick["embedding_model"] = Hasher()
        if not hasattr(model, "topic_dropout"):
            params.pop("topic_dropout", None)
        return model(n_components, **quick | params)

    return make


@pytest.fixture(params=FAMILIES)
def make(request):
    """Build one model of each family, with its own strategy."""
    return _maker(request.param, True)


@pytest.fixture(params=VARIANTS, ids=variant_id)
def make_variant(request):
    """Build each estimator, without negatives and with each of its strategies."""
    return _maker(*request.param)


@pytest.fixture(params=STRATEGIES, ids=variant_id)
def make_with_negatives(request):
    return _maker(*request.param)
