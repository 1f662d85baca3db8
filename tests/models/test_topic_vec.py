"""TopicVec's vectors and tags, and what it shares with NTM."""

import copy

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, normalize
from skorch.callbacks import Callback

from sktopic import NTM, TopicVec, TopicVectorizer
from sktopic._data.readers.base import Given
from sktopic.datasets import make_two_level_corpus
from sktopic.metrics import alignment_matrix
from tests.helpers import real_corpus, same_weights, weights


def make(model=TopicVec, **params):
    quick = {"max_iter": 10, "vector_size": 30, "device": "cpu", "random_state": 0}
    return model(4, **quick | params)


def names(neighbours):
    return [name for name, _ in neighbours]


@pytest.fixture(scope="module")
def corpus():
    return make_two_level_corpus(random_state=0)


@pytest.fixture(scope="module")
def tagged(corpus):
    tags = [["abcd"[g], f"pair {g // 2}"] for g in corpus.target]
    return make().fit(["", *corpus.data], tags=[None, *tags])


@pytest.mark.parametrize(
    "params", [{}, {"n_top_topics": 0}, {"n_top_topics": 2}, {"n_jobs": 2}], ids=str
)
@pytest.mark.slow
def test_groups_are_recovered_and_merge_in_pairs(corpus, params):
    model = make(**params)
    topics = model.fit_transform(corpus.data).argmax(axis=1)
    assert adjusted_rand_score(corpus.target, topics) > 0.99
    halves = cut_tree(linkage(model.topic_vectors_, "average", "cosine"), 2).ravel()
    assert adjusted_rand_score(corpus.pair, halves[topics]) > 0.99


def test_each_kind_is_nearest_to_its_own(tagged, corpus):
    topics = tagged.transform(corpus.data).argmax(axis=1)
    for group, topic in enumerate(topics[:4]):
        for term in (("topic", topic), ("tag", "abcd"[group]), ("document", 1 + group)):
            words = names(tagged.most_similar(term))
            assert len(set(words) & set(corpus.topics[group])) >= 8
            documents = names(tagged.most_similar(term, kind="document", n=50))
            assert {corpus.target[row - 1] for row in documents} == {group}
        assert names(tagged.most_similar(("topic", topic), kind="tag", n=2)) == [
            "abcd"[group],
            f"pair {group // 2}",
        ]
    means = alignment_matrix(
        tagged.topic_vectors_, tagged.document_vectors_[1:], topics, statistic="mean"
    )
    assert means.diagonal().min() > 0.7


def test_both_networks_learn_from_a_random_start(planted):
    model = make(init="random", max_iter=30)
    topics = model.fit_transform(planted.data).argmax(axis=1)
    # Chance is 0. Without the k-means start, some planted topics merge.
    assert adjusted_rand_score(planted.target, topics) > 0.5
    for term in ("train_prediction", "train_hinge"):
        assert model.net_.history[-1, term] < model.net_.history[0, term]


@pytest.mark.parametrize("init", ["kmeans", "random"])
def test_diverging_vectors(corpus, init):
    with pytest.raises(ValueError, match=r"diverged.*vector_learning_rate"):
        make(init=init, max_iter=1, vector_learning_rate=1e30).fit(corpus.data)


def test_top_topics_reach_the_vector_network(corpus):
    none, one = (make(n_top_topics=k, max_iter=1).fit(corpus.data) for k in (0, 1))
    assert not np.allclose(none.word_vectors_, one.word_vectors_)
    with pytest.raises(ValueError, match="at most n_components=4"):
        make(n_top_topics=5).fit(corpus.data)


@pytest.mark.slow
def test_tags_of_newsgroups():
    corpus = real_corpus("20ng-raw")
    model = make(
        n_top_topics=0, max_iter=3, vectorizer=TopicVectorizer(max_features=3000)
    )
    model.fit(corpus.data[::3], tags=corpus.target[::3])
    for tag, nearest in [
        ("rec.sport.hockey", "rec.sport.baseball"),
        ("comp.sys.mac.hardware", "comp.sys.ibm.pc.hardware"),
    ]:
        assert names(model.most_similar(("tag", tag), kind="tag", n=1)) == [nearest]


def test_embed(tagged, corpus):
    before = copy.deepcopy(tagged)
    vectors = tagged.embed(["unheard of", *corpus.data])
    assert same_weights(tagged, before)
    assert not vectors[0].any()
    assert not tagged.document_vectors_[0].any()
    cosines = normalize(vectors[1:]) @ normalize(tagged.document_vectors_[1:]).T
    assert np.mean(cosines.argmax(axis=1) == range(400)) > 0.9
    np.testing.assert_array_equal(
        tagged.embed([f"new {corpus.data[7]}"])[0], vectors[8]
    )
    before.set_params(n_jobs=2)
    np.testing.assert_array_equal(before.embed(corpus.data), vectors[1:])


def test_most_similar_is_gensims(tagged):
    keyed = tagged.to_keyed_vectors()
    assert len(keyed) == len(tagged.word_vectors_) + 4 + 400 + 6
    expected = keyed.most_similar(
        ["group0w01", "topic:2", "document:9"], ["tag:a"], topn=len(keyed)
    )
    found = tagged.most_similar(
        ["group0w01", ("topic", 2), tagged.document_vectors_[9]], ("tag", "a"), n=30
    )
    words = [pair for pair in expected if ":" not in pair[0]][:30]
    assert names(found) == names(words)
    assert dict(found) == pytest.approx(dict(words), abs=1e-5)
    assert 0 not in names(tagged.most_similar("group0w01", kind="document", n=500))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["unheard"], "no word 'unheard'"),
        ([("topic", 4)], "from 0 to 3"),
        ([("tag", "z")], "tags_"),
        ([3], r"pair such as \('topic', 3\)"),
        ([np.ones(7)], "array of 30 values"),
        ([], "Pass a word"),
        ([("document", 0)], "without known words"),
        (["group0w01", "group0w01"], "cancel out"),
    ],
)
def test_bad_terms(tagged, arguments, message):
    with pytest.raises(ValueError, match=message):
        tagged.most_similar(*arguments)


def test_vectors_of_a_bare_matrix(corpus):
    model = make().fit(corpus.counts)
    word = corpus.vocabulary.index("group0w01")
    nearest = names(model.most_similar(("word", word), n=5))
    assert {corpus.vocabulary[column][:6] for column in nearest} == {"group0"}
    assert f"word:{word}" in model.to_keyed_vectors()
    with pytest.raises(ValueError, match="Pass tags= to fit"):
        model.most_similar(("topic", 0), kind="tag")


def test_keys_that_would_collide():
    model = make(max_iter=1).fit([["topic:1", "b"], ["c", "d"]])
    with pytest.raises(ValueError, match="'topic:1'"):
        model.to_keyed_vectors()


def test_forms_of_tags(corpus):
    texts, tags = corpus.data[:4], ["b", None, "a", "b"]
    expected = make(max_iter=1).fit(texts, tags=tags)
    assert expected.tags_ == ["a", "b"]
    for form in (
        np.array(tags),
        pd.Series(tags, index=[9, 8, 7, 6], dtype="category"),
        pd.DataFrame({"first": tags, "second": ["b", np.nan, None, None]}),
        [("b",), [], {"a"}, np.array(["b", "b"])],
    ):
        model = make(max_iter=1)
        mixtures = model.fit_transform(texts, tags=form)
        assert same_weights(model, expected)
        np.testing.assert_array_equal(mixtures, expected.transform(texts))
    for bad, message in [("abcd", "Pass a list"), (tags[:3], "4 documents.*3 entries")]:
        with pytest.raises(ValueError, match=message):
            make().fit(texts, tags=bad)


def test_later_chunks_add_documents_and_tags(tagged, corpus):
    model = copy.deepcopy(tagged)
    later = make_two_level_corpus(40, random_state=1)
    model.partial_fit(
        [*later.data, ""], tags=[*np.where(later.target == 2, "0", None), "x"]
    )
    model.partial_fit([""])
    assert model.tags_ == [*tagged.tags_, "0", "x"]
    assert model.tag_vectors_.shape == (8, 30)
    assert names(model.most_similar(("tag", "0"), kind="tag", n=1)) == ["c"]
    np.testing.assert_array_equal(
        model.document_vectors_[:401], tagged.document_vectors_
    )
    assert model.document_vectors_.shape == (443, 30)
    for row in range(4):
        assert names(model.most_similar(("document", 401 + row), kind="tag", n=2))[
            0
        ] in ("abcd"[row], "0")


def test_a_failed_chunk_leaves_no_tags_or_documents(corpus):
    class Fails(Callback):
        def on_epoch_end(self, net, **kwargs):
            if len(net.history) == 2:
                raise KeyboardInterrupt

    model = make(net_callbacks=[Fails()]).partial_fit(corpus.data, tags=corpus.pair)
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit(corpus.data[:1], tags=["new"])
    assert (model.tags_, len(model.document_vectors_)) == ([0, 1], 400)


@pytest.mark.parametrize("model", [TopicVec, NTM])
def test_one_word_and_100_000_words(corpus, model):
    extremes = ["group1w03", " ".join(corpus.data[2::4] * 10)]
    fitted = make(model, max_iter=5).fit(corpus.data + extremes)
    topics = fitted.transform(corpus.data[:4] + extremes).argmax(axis=1)
    assert len(set(topics[:4])) == 4
    assert topics[4:].tolist() == topics[1:3].tolist()


@pytest.mark.parametrize("model", [TopicVec, NTM])
def test_word_order_counts(corpus, model):
    shuffled = [" ".join(sorted(text.split())) for text in corpus.data]
    first, second = (make(model, max_iter=1).fit(X) for X in (corpus.data, shuffled))
    assert not same_weights(first, second)


@pytest.mark.parametrize("model", [TopicVec, NTM])
@pytest.mark.parametrize(
    "vectorizer",
    [
        TopicVectorizer(phrases=True),
        CountVectorizer(ngram_range=(2, 2), max_features=300),
        CountVectorizer(binary=True),
    ],
)
def test_other_vectorizers(lee, model, vectorizer):
    fitted = make(model, max_iter=1, vectorizer=vectorizer).fit(lee[:100])
    corpus = fitted._read(Given(lee[:100]))
    tokens = corpus.side["tokens"].astype(int).toarray()
    np.testing.assert_array_equal(tokens > 0, corpus.matrix.toarray() > 0)


@pytest.mark.parametrize("model", [TopicVec, NTM])
def test_a_pipeline_keeps_the_order_of_words(corpus, model):
    shout = FunctionTransformer(np.char.upper, feature_names_out=lambda *_: ["text"])
    counter = CountVectorizer(lowercase=False)
    steps = make_pipeline(shout, make_pipeline(counter, TfidfTransformer()))
    fitted = make(model, max_iter=1, vectorizer=steps).fit(corpus.data)
    tokens = fitted._read(Given(corpus.data[:1])).side["tokens"].indices
    words = fitted.vectorizer_.get_feature_names_out()
    assert " ".join(words[tokens]) == corpus.data[0].upper()
    with pytest.warns(UserWarning, match="does not tell the order"):
        fitted.set_params(vectorizer=make_union(counter, counter)).fit(corpus.data)


@pytest.mark.parametrize("freeze", [True, False])
def test_ntm_with_given_vectors(corpus, freeze):
    rng = np.random.default_rng(0)
    sets = {
        name: rng.normal(size=20)
        for name in sorted({w[:-3] for w in corpus.vocabulary})
    }
    given = {w: (sets[w[:-3]] + rng.normal(size=20) / 3) / 5 for w in corpus.vocabulary}
    model = make(NTM, vector_size=100, word_vectors=given, freeze_word_vectors=freeze)
    topics = model.fit_transform(corpus.data).argmax(axis=1)
    assert adjusted_rand_score(corpus.target, topics) > 0.95
    assert model.word_vector_coverage_ == 1
    start = [given[word] for word in model.vectorizer_.get_feature_names_out()]
    assert np.allclose(weights(model)["words"], start) == freeze


def test_ntm_from_an_autoencoder(planted):
    model = NTM.published(4, vector_size=30, max_iter=30, random_state=0)
    topics = model.fit_transform(planted.data).argmax(axis=1)
    assert adjusted_rand_score(planted.target, topics) > 0.6
