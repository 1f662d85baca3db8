"""What ContrastTM promises beyond the common contract."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import normalize
from skorch.callbacks import Checkpoint

import sktopic
from sktopic import ContrastTM, TopicVectorizer
from sktopic.inspection import document_table, topic_table
from sktopic.metrics import nmi_scorer, npmi_score
from tests.helpers import Hasher, match_topics, nmi, themed, weights

SIZES = [900, 300, 150, 75, 75]


def assert_sizes_come_back(mixtures, labels, tolerance):
    by_theme = np.array([mixtures[labels == k].mean(axis=0) for k in np.unique(labels)])
    themes, topics = linear_sum_assignment(by_theme, maximize=True)
    assert by_theme[themes, topics].min() > 0.5
    expected = np.bincount(labels) / len(labels)
    np.testing.assert_allclose(mixtures.mean(axis=0)[topics], expected, atol=tolerance)


@pytest.fixture(scope="module")
def model(planted):
    return ContrastTM(4, random_state=0).fit(planted.data)


def test_negatives_do_the_learning():
    # Two documents on a theme seldom share a word, so a random space hides the themes.
    X, labels = themed([400] * 4, 6, n_words=400)
    on, off = (
        ContrastTM(4, init="random", negative_sampling=value, random_state=0).fit(X)
        for value in (True, False)
    )
    assert nmi(off, X, labels) < 0.3 < 0.85 < nmi(on, X, labels)
    assert on.loss_curve_[-1] < 0.9 * on.loss_curve_[0]


def test_without_negatives_the_vectors_stay_at_the_singular_vectors(planted):
    model = ContrastTM(4, negative_sampling=False, vector_size=4, max_iter=3)
    found = weights(model.fit(planted.counts))
    np.testing.assert_array_equal(found["vectors"], found["start"])
    tfidf = TfidfTransformer(sublinear_tf=True).fit_transform(planted.counts)
    basis = np.linalg.svd(tfidf.toarray())[2][:4]
    np.testing.assert_allclose(
        np.linalg.norm(basis @ normalize(found["vectors"], axis=0), axis=0),
        1,
        atol=0.01,
    )


def test_m_and_lambda_change_a_search():
    X, labels = themed([100] * 6, 6, noise=0.5)
    grid = {"n_masked_topics": [1, 3], "negative_weight": [1.0, 10.0]}
    search = GridSearchCV(
        ContrastTM(6, max_iter=5, random_state=0),
        grid,
        scoring=nmi_scorer,
        cv=[(np.arange(600), np.arange(600))],
        refit=False,
    )
    scores = search.fit(X, labels).cv_results_["mean_test_score"]
    assert len(set(scores)) == 4
    assert scores.min() > 0.2


@pytest.mark.parametrize("length", [8, 40])
def test_uneven_themes_keep_their_sizes_and_come_largest_first(length):
    X, labels = themed(SIZES, length)
    mixtures = ContrastTM(5, random_state=0).fit_transform(X)
    assert_sizes_come_back(mixtures, labels, 0.05)
    assert [mixtures[labels == k].mean(axis=0).argmax() for k in range(3)] == [0, 1, 2]


def test_a_joined_document_is_the_mean_of_its_parts(model, planted):
    rows = [np.flatnonzero(planted.target == k)[:n] for k, n in enumerate([5, 3, 1])]
    parts = [planted.data[row] for row in np.concatenate(rows)]
    lengths = [len(part.split()) for part in parts]
    expected = np.average(model.transform(parts), axis=0, weights=lengths)
    assert expected.max() > 0.4
    assert np.abs(model.transform([" ".join(parts)]) - expected).sum() / 2 < 0.1


def test_confidence_grows_with_the_words(model):
    words = model.top_words(8)[0]
    shares = model.transform([" ".join(words[:n]) for n in (1, 3, 8)])[:, 0]
    assert 0.25 < shares[0] < shares[1] < shares[2]
    assert shares[0] < 0.8 < shares[2]


@pytest.mark.parametrize(("n_documents", "length"), [(60, 40), (600, 6), (300, 100)])
def test_noise_gets_a_warning_and_no_confident_topics(n_documents, length):
    X, _ = themed([n_documents], length, n_words=300)
    with pytest.warns(UserWarning, match="words shuffled"):
        mixtures = ContrastTM(5, random_state=0).fit_transform(X)
    assert mixtures.max() < 0.3


def test_a_stream_that_began_with_noise_recovers():
    X, labels = themed([100] * 3, 20)
    with pytest.warns(UserWarning, match="words shuffled"):
        model = ContrastTM(3, random_state=0).partial_fit(
            themed([100] * 3, 20, noise=1)[0]
        )
    for _ in range(4):
        model.partial_fit(X)
    assert_sizes_come_back(model.transform(X), labels, 0.05)


def test_small_chunks_also_end_the_verdict_of_noise():
    X, _ = themed([100] * 3, 20)
    with pytest.warns(UserWarning, match="words shuffled"):
        model = ContrastTM(3, random_state=0).partial_fit(
            themed([60], 40, n_words=90)[0]
        )
    for rows in np.random.default_rng(0).permutation(300).reshape(10, 30):
        model.partial_fit(X[rows])
    assert model.transform(X).max(axis=1).mean() > 0.6


@pytest.mark.parametrize("cuts", [[1], range(3, 600, 3)], ids=["then all", "all tiny"])
@pytest.mark.slow
def test_a_tiny_first_chunk_leaves_no_topic_empty(cuts):
    X, labels = themed([100] * 6, 20)
    model = ContrastTM(6, random_state=0)
    for rows in np.split(np.random.default_rng(0).permutation(600), cuts):
        model.partial_fit(X[rows])
    assert len(set(model.transform(X).argmax(axis=1))) == 6
    assert nmi(model, X, labels) > 0.7


def test_a_stream_goes_on_from_a_checkpoint_without_topics(planted, tmp_path):
    best = Checkpoint(monitor="train_loss_best", dirname=tmp_path, load_best=True)
    model = ContrastTM(4, net_callbacks=[best], random_state=0).fit(planted.data)
    for _ in range(3):
        model.partial_fit(planted.data)
    assert match_topics(model.top_words(), planted.topics)[1].min() == 1


def test_long_documents_are_named_by_their_frequent_words():
    # Every document holds the frequent words of both themes, and rare ones of its own.
    rates = np.array([[30] * 10 + [3] * 10 + [0.5] * 50 + [0] * 50 + [10] * 100] * 60)
    rates[30:, :120] = np.hstack([rates[30:, 19::-1], rates[30:, 119:19:-1]])
    X = np.random.default_rng(0).poisson(rates)
    with pytest.warns(UserWarning, match="Passages"):
        model = ContrastTM(2, random_state=0).fit(X)
    assert np.argsort(-model.components_)[:, :10].max() < 20


@pytest.mark.parametrize(
    ("sizes", "length", "n_words"),
    [([80] * 3, 4, 8), ([100] * 2, 30, 30), (SIZES, 30, 30), ([60] * 25, 10, 30)],
)
def test_auto_finds_the_planted_number(sizes, length, n_words):
    X, labels = themed(sizes, length, n_words=n_words, noise=0.05)
    model = ContrastTM("auto", random_state=0).fit(X)
    assert model.n_components_ == len(model.components_) == len(sizes)
    assert nmi(model, X, labels) > 0.9


def test_auto_lasts_through_streams_and_files(planted, tmp_path):
    model = ContrastTM("auto", random_state=0).partial_fit(planted.data)
    sktopic.save(model, tmp_path / "model")
    loaded = sktopic.load(tmp_path / "model").partial_fit(planted.data)
    assert (loaded.n_components, loaded.n_components_) == ("auto", 4)
    assert match_topics(loaded.top_words(), planted.topics)[1].min() == 1
    assert len(topic_table(loaded, planted.data)) == 4


def test_auto_leaves_a_topic_for_the_negative():
    X, _ = themed([50] * 2, 20)
    model = ContrastTM("auto", n_masked_topics=3).fit(X)
    assert model.n_components_ == 4
    with pytest.raises(ValueError, match="below n_components=4"):
        model.set_params(n_masked_topics=4).partial_fit(X)


@pytest.mark.parametrize("n_components", ["auto", 2, 9])
def test_six_documents(n_components):
    texts = ["river boat sail", "wheat barley farm"] * 3
    table = document_table(ContrastTM(n_components, random_state=0).fit(texts), texts)
    assert normalized_mutual_info_score([0, 1] * 3, table.topic) == 1


def test_words_documents_and_topics_share_a_space(model, planted):
    documents = model.embed([*planted.data, "unheard"])
    assert documents.shape == (401, 128)
    np.testing.assert_allclose(
        np.linalg.norm(documents, axis=1), [1] * 400 + [0], atol=1e-5
    )
    nearest = (documents[:-1] @ model.topic_vectors_.T).argmax(axis=1)
    assert normalized_mutual_info_score(planted.target, nearest) > 0.8
    word = model.top_words(1)[2][0]
    np.testing.assert_allclose(
        model.embed([word])[0],
        model.word_vectors_[model.vectorizer_.vocabulary_[word]],
        atol=1e-6,
    )
    found = [[w for w, _ in model.most_similar([("topic", k)])] for k in range(4)]
    assert match_topics(found, planted.topics)[1].min() == 1
    with pytest.raises(ValueError, match=r"no vector for each document.*embed"):
        model.most_similar([("document", 0)])


def test_features_can_be_switched_on_after_the_fit(planted):
    model = ContrastTM(4, max_iter=2, random_state=0).fit(planted.counts)
    shares = model.transform(planted.counts)
    features = model.set_params(calibrate_mixtures=False).transform(planted.counts)
    assert np.mean(shares.argmax(axis=1) == features.argmax(axis=1)) > 0.95
    assert features.max(axis=1).mean() < shares.max(axis=1).mean()


def test_embeddings_tell_apart_what_the_words_cannot(tmp_path):
    X, labels = themed([200] * 2, 10)
    labels = 2 * labels + np.arange(400) % 2
    embeddings = np.eye(8)[labels] + np.random.default_rng(0).normal(0, 0.1, (400, 8))
    model = ContrastTM(4, random_state=0).fit(X, embeddings=embeddings)
    sktopic.save(model, tmp_path / "model")
    topics = sktopic.load(tmp_path / "model").transform(X, embeddings).argmax(axis=1)
    assert normalized_mutual_info_score(labels, topics) > 0.9
    assert model.topic_vectors_.shape == (4, 128 + 8)
    with pytest.raises(ValueError, match="embeddings"):
        model.transform(X)


def test_an_embedding_places_a_text_without_known_words(planted):
    words = [word for topic in planted.topics for word in topic[:10]]
    vectorizer = TopicVectorizer(extra_stop_words=words)
    model = ContrastTM(
        4, vectorizer=vectorizer, embedding_model=Hasher(512), random_state=0
    )
    mixtures = model.fit(planted.data).transform(
        [" ".join(t[:10]) for t in planted.topics]
    )
    partners, _ = match_topics(model.top_words(), [t[10:20] for t in planted.topics])
    assert mixtures.argmax(axis=1).tolist() == partners.tolist()


def test_embeddings_are_refused_after_a_fit_without(model, planted):
    with pytest.raises(ValueError, match="fitted without embeddings"):
        model.transform(planted.data, np.ones((400, 3)))


def test_news_topics_are_coherent(lee):
    model = ContrastTM(10, random_state=0).fit(lee)
    tokens = list(map(model.vectorizer_.build_analyzer(), lee))
    assert npmi_score(model.top_words(), tokens) > 0.1
    topics = list(map(set, model.top_words()))
    for pair in ({"arafat", "israeli"}, {"taliban", "laden"}, {"qantas", "workers"}):
        assert sum(pair <= topic for topic in topics) == 1


@pytest.mark.slow
def test_newsgroups_are_grouped_by_negatives_and_by_a_stream(raw_posts):
    X, labels = raw_posts.counts, raw_posts.target
    on, off, stream = (
        ContrastTM(20, negative_sampling=value, random_state=0)
        for value in (True, False, True)
    )
    score = nmi(on.fit(X), X, labels)
    assert score > max(0.5, nmi(off.fit(X), X, labels) + 0.03)
    for rows in np.array_split(np.random.default_rng(0).permutation(len(labels)), 9):
        stream.partial_fit(X[rows])
    assert nmi(stream, X, labels) > score - 0.04


@pytest.mark.slow
def test_uneven_newsgroups_keep_their_sizes(raw_posts):
    groups = "rec.sport.hockey sci.med comp.windows.x talk.politics.mideast sci.space"
    is_long = np.ravel(raw_posts.counts.sum(axis=1)) >= 10
    rng = np.random.default_rng(0)
    rows = [
        rng.permutation(np.flatnonzero(is_long & (raw_posts.target == group)))[:size]
        for group, size in zip(groups.split(), SIZES, strict=True)
    ]
    texts = [raw_posts.data[row] for row in np.concatenate(rows)]
    labels = np.repeat(range(5), list(map(len, rows)))
    mixtures = ContrastTM(5, random_state=1).fit_transform(texts)
    assert_sizes_come_back(mixtures, labels, 0.07)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_a_hundred_posts_are_not_taken_for_noise(raw_posts, seed):
    rows = np.random.default_rng(seed).choice(len(raw_posts.data), 100)
    mixtures = ContrastTM(4, random_state=0).fit_transform(
        [raw_posts.data[i] for i in rows]
    )
    assert mixtures.max() > 0.9
