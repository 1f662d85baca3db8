import numpy as np
import pytest
from scipy.special import softmax
from sklearn.base import clone
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline

from sktopic import ETM, SCHOLAR
from sktopic.datasets import make_topic_corpus
from tests.helpers import gensim, match_topics


@pytest.fixture(scope="module")
def word2vec(planted):
    """Vectors that lack the rarest word of each topic."""
    tokens = [[w for w in text.split() if w[-2:] != "29"] for text in planted.data]
    return (
        gensim()
        .models.Word2Vec(tokens, vector_size=16, epochs=10, workers=1, seed=0, sample=0)
        .wv
    )


@pytest.mark.slow
@pytest.mark.parametrize("frozen", [True, False])
@pytest.mark.parametrize("init", ["nmf", "random"])
@pytest.mark.parametrize("model", [ETM, SCHOLAR])
def test_given_vectors(model, init, frozen, planted, word2vec):
    before = word2vec.vectors.copy()
    fitted = model(
        4,
        word_vectors=word2vec,
        freeze_word_vectors=frozen,
        init=init,
        word_ranking="weight",
        random_state=0,
    ).fit(planted.data)
    assert match_topics(fitted.top_words(), planted.topics)[1].min() >= 0.9
    assert fitted.word_vector_coverage_ == pytest.approx(29 / 30)

    words = fitted.vectorizer_.get_feature_names_out()
    known = [word in word2vec for word in words]
    module = fitted.net_.module_
    vectors = module.decoder.words if model is ETM else module.encoder.hidden[0].weight
    kept = np.array_equal(vectors.detach().cpu().numpy()[known], word2vec[words[known]])
    assert kept == frozen
    np.testing.assert_array_equal(word2vec.vectors, before)


@pytest.mark.parametrize("model", [ETM, SCHOLAR])
def test_clones_share_the_vectors(model, word2vec):
    original = model(7, word_vectors=word2vec).set_output(transform="pandas")
    copy = clone(make_pipeline(original))[0]
    assert copy is not original
    assert copy.word_vectors is original.word_vectors is word2vec
    assert (copy.n_components, copy._sklearn_output_config) == (
        7,
        {"transform": "pandas"},
    )


def test_learned_vectors_make_the_topics(planted):
    model = ETM(4, vector_size=12, random_state=0).fit(planted.counts)
    assert model.word_vectors_.shape == (120, 12)
    assert model.word_vector_coverage_ is None
    products = model.topic_vectors_ @ model.word_vectors_.T
    np.testing.assert_allclose(
        model.topic_word_distribution_, softmax(products, axis=1), rtol=1e-4
    )
    nearest = products.argmax(axis=0).reshape(4, 30)
    assert (nearest == nearest[:, :1]).all()
    assert len(set(nearest[:, 0])) == 4


def test_a_dict_of_vectors_is_printed_in_short():
    vectors = {"cat": np.ones(3), "dog": np.ones(3)}
    assert repr(ETM(word_vectors=vectors)) == "ETM(word_vectors='<2 words>')"


def test_encoder_negatives_keep_the_topics_of_short_texts():
    short = make_topic_corpus(
        2000, 30, words_per_topic=40, document_length=6, noise=0.2, random_state=0
    )
    model = ETM(30, negative_sampling="encoder", max_iter=8, random_state=0)
    topics = model.fit_transform(short.counts).argmax(axis=1)
    assert normalized_mutual_info_score(short.target, topics) > 0.65
