"""Later texts of a theme that the model never saw are told from the known ones."""

import numpy as np
import pytest

from sktopic import ContrastTM
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.new_themes import find_new_themes
from tests.helpers import coded_corpus, themed_texts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def draw(sizes, seed):
    return themed_texts(sizes, 7, n_words=15, noise=0.3, seed=seed)


@pytest.fixture(scope="module")
def earlier():
    texts, _ = draw([100, 100, 100, 25, 0, 0], 0)
    return Analysis(ContrastTM(4, random_state=0).fit(texts), texts)


def new_themes(earlier, texts):
    return find_new_themes(earlier, Analysis(earlier.topics, texts))


def test_each_new_theme_is_found_apart_and_the_largest_first(earlier):
    texts, themes = draw([60, 60, 60, 15, 30, 50], 1)
    labels = new_themes(earlier, texts)
    assert np.mean(labels[themes == 5] == 0) > 0.8
    assert np.mean(labels[themes == 4] == 1) > 0.8
    assert np.mean(labels[themes < 4] >= 0) < 0.05
    assert np.array_equal(new_themes(earlier, texts[::-1]), labels[::-1])


@pytest.mark.parametrize(
    "sizes", [[60, 60, 60, 15], [10, 10, 10, 200], [400, 400, 400, 100], [2, 1, 0, 0]]
)
def test_a_known_theme_is_not_new_however_much_it_grows(earlier, sizes):
    assert new_themes(earlier, draw([*sizes, 0, 0], 1)[0]).max() == -1


@pytest.mark.slow
def test_an_intent_that_was_withheld_is_found_by_its_words():
    texts, codes = coded_corpus("clinc150")
    texts, is_later = np.array(texts, dtype=object), np.arange(len(texts)) % 3 == 0
    is_new = np.isin(codes, np.unique(codes)[::30])
    old, new = texts[~(is_later | is_new)], is_later | is_new
    earlier = Analysis(ContrastTM(20, random_state=0).fit(old), old)
    is_marked = new_themes(earlier, texts[new]) >= 0
    assert is_marked[is_new[new]].mean() > 0.7
    assert is_marked[~is_new[new]].mean() < 0.06
