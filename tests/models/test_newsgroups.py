"""The quality of autoencoders with default settings, on real text."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from sktopic import GSM, ProdLDA
from sktopic.metrics import diversity_score, npmi_score
from tests.helpers import nmi, real_corpus

pytestmark = pytest.mark.slow


class Posts:
    """20 Newsgroups, shuffled as a stream needs them."""

    def __init__(self):
        corpus, vectorizer = real_corpus("20ng"), CountVectorizer(analyzer=list)
        order = np.random.default_rng(0).permutation(len(corpus.data))
        self.tokens = [corpus.data[row].split() for row in order]
        self.counts = vectorizer.fit_transform(self.tokens)
        self.words = vectorizer.get_feature_names_out()
        self.labels = corpus.target[order]

    def assert_good(self, model, X, least_nmi):
        """Check the model, and return its NPMI."""
        topics = model.top_words(10, self.words)
        npmi = npmi_score(topics, self.tokens)
        # NMF reaches 0.15. Untrained, ProdLDA has 0.22 already, but an NMI of 0.03.
        assert npmi >= 0.195
        assert nmi(model, X, self.labels) >= least_nmi
        assert diversity_score(topics) >= 0.85
        return npmi


@pytest.fixture(scope="module")
def posts():
    return Posts()


@pytest.mark.parametrize(("cls", "least_nmi"), [(GSM, 0.36), (ProdLDA, 0.4)])
def test_a_fit_is_well_ahead_of_nmf_and_a_stream_nearly_as_good(cls, least_nmi, posts):
    X = posts.counts
    whole = cls(20, random_state=0).fit(X)
    npmi, stream = posts.assert_good(whole, X, least_nmi), clone(whole)
    for _ in range(whole.n_iter_):
        for start in range(0, X.shape[0], 2000):
            stream.partial_fit(X[start : start + 2000])
    assert nmi(stream, X, posts.labels) > 0.3
    assert npmi_score(stream.top_words(10, posts.words), posts.tokens) > npmi - 0.04


def test_tf_idf_does_as_well_as_counts(posts):
    X = TfidfTransformer().fit_transform(posts.counts)
    posts.assert_good(ProdLDA(20, random_state=0).fit(X), X, 0.4)


def test_raw_posts_give_themes_and_no_junk(raw_posts):
    model = ProdLDA(20, random_state=0).fit(raw_posts.counts)
    topics = [set(words) for words in model.top_words(10, raw_posts.vocabulary)]
    encodings = {"max", "g9v", "b8f", "a86", "1d9", "bhj", "giz"}
    signatures = {"n3jxp", "chastity", "skepticism", "geb", "argic", "beauchaine"}
    assert not set.union(*topics) & (encodings | signatures)
    for theme in [{"god", "jesus"}, {"encryption", "clipper"}, {"bike", "ride"}]:
        assert any(theme <= topic for topic in topics)
    assert any("drive" in topic and topic & {"disk", "scsi"} for topic in topics)
