import pytest

from sktopic.datasets import load_lee, make_topic_corpus


@pytest.fixture(scope="session")
def planted():
    return make_topic_corpus(400, 4, words_per_topic=30, random_state=0)


@pytest.fixture(scope="session")
def lee():
    return load_lee().data
