import gc

import pytest

from sktopic.datasets import load_lee, make_topic_corpus


def pytest_collection_finish():
    # Otherwise every full collection walks through torch and thousands of tests.
    gc.freeze()


@pytest.fixture(scope="session")
def planted():
    return make_topic_corpus(400, 4, words_per_topic=30, random_state=0)


@pytest.fixture(scope="session")
def lee():
    return load_lee().data
