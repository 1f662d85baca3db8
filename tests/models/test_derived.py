"""regroup, split and extend make new models from a fitted one."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, f1_score, roc_auc_score

import sktopic
from sktopic import ContrastTM, TopicVectorizer
from sktopic.datasets import make_two_level_corpus
from sktopic.inspection import document_table, topic_table, topic_tree
from tests.helpers import Hasher, nmi, real_corpus, themed_texts

PAIRS = make_two_level_corpus(200, document_length=40, random_state=0)
TEXTS, LABELS = themed_texts([100, 90, 80, 60, 40], 12, noise=0)
OLD, NEW = TEXTS[LABELS < 3], TEXTS[LABELS >= 3]
METHODS = {
    "regroup": lambda model, X, **side: model.regroup(X, 4, **side),
    "split": lambda model, X, **side: model.split(X, 0, **side),
    "extend": lambda model, X, **side: model.extend(X, **side),
}


def quick(n_components, **params):
    return ContrastTM(n_components, **{"max_iter": 5, "random_state": 0} | params)


def top(model, X):
    return model.transform(X).argmax(axis=1)


@pytest.fixture(scope="module")
def coarse():
    return quick(2).fit(PAIRS.data)


@pytest.fixture(scope="module")
def old():
    return quick(3).fit(OLD)


@pytest.mark.parametrize("n_components", [4, "broad", "auto"])
def test_regroup_gives_what_a_fit_would_in_the_same_space(coarse, n_components):
    finer, fitted = coarse.regroup(PAIRS.data, n_components), quick(n_components)
    np.testing.assert_allclose(
        finer.transform(PAIRS.data), fitted.fit_transform(PAIRS.data), atol=1e-4
    )
    assert finer.get_params() == fitted.get_params()
    assert (
        nmi(
            finer,
            PAIRS.data,
            PAIRS.target if n_components == 4 else top(fitted, PAIRS.data),
        )
        > 0.95
    )
    again = finer.regroup(PAIRS.data, 2)
    np.testing.assert_array_equal(again.embed(PAIRS.data), coarse.embed(PAIRS.data))


def test_seeded_topics_stay_and_lend_their_names_to_their_parts():
    seeds = {"Second pair": ["pair1w00", "pair1w01"]}
    model = quick(2, seed_topics=seeds).fit(PAIRS.data)
    finer = model.regroup(PAIRS.data, 3)
    assert np.mean((top(finer, PAIRS.data) == 0) == PAIRS.pair) > 0.97
    assert nmi(finer, PAIRS.data, np.minimum(PAIRS.target, 2)) > 0.9
    with pytest.raises(ValueError, match="Raise it to 2 or more"):
        quick(2, seed_topics=seeds | {"B": "pair0w00"}).fit(PAIRS.data).regroup(OLD, 1)

    parts = model.split(PAIRS.data, "Second pair")
    assert nmi(parts, PAIRS.data, np.maximum(PAIRS.target, 1)) > 0.9
    names = topic_table(parts, PAIRS.data)["name"]
    assert names.str.startswith("Second pair: ").tolist() == [True, False, True]
    assert topic_tree(parts, PAIRS.data).loc[3, "name"] == "Second pair"
    with pytest.raises(ValueError, match="no single topic 'Second pair'"):
        parts.split(PAIRS.data, "Second pair")
    with pytest.raises(ValueError, match="holds a seed of the theme 'Second pair'"):
        model.regroup(PAIRS.data[::4], 3)


def test_split_leaves_every_other_share_as_it_is(coarse):
    once = coarse.split(PAIRS.data, 1)
    twice = once.split(PAIRS.data, 0)
    thrice = twice.split(PAIRS.data, 2, 3)
    assert adjusted_rand_score(PAIRS.target, top(twice, PAIRS.data)) > 0.95
    for before, after, parts in [
        (coarse, once, [1, 2]),
        (once, twice, [0, 3]),
        (twice, thrice, [2, 4, 5]),
    ]:
        first, second = before.transform(PAIRS.data), after.transform(PAIRS.data)
        others = [topic for topic in range(first.shape[1]) if topic != parts[0]]
        np.testing.assert_array_equal(second[:, others], first[:, others])
        np.testing.assert_allclose(second[:, parts].sum(axis=1), first[:, parts[0]])
        assert after.n_components == after.n_components_ == parts[-1] + 1
        assert all(after.top_words()[k] == before.top_words()[k] for k in others)


@pytest.mark.parametrize("n_components", ["auto", 2])
@pytest.mark.parametrize("X", [NEW, TEXTS], ids=["new", "all"])
def test_extend_learns_new_themes_and_their_words(old, X, n_components):
    assert not document_table(old, TEXTS)["assigned"][LABELS >= 3].any()
    model = old.extend(X, n_components)
    table = document_table(model, TEXTS)
    assert table["topic"].tolist() == LABELS.tolist()
    assert table["assigned"].all()
    assert [{word[:2] for word in words} for words in model.top_words()] == [
        {f"t{k}"} for k in range(5)
    ]
    assert all(word[:2] == "t4" for word, _ in model.most_similar("t4w0"))
    assert clone(model).n_components == 5


def test_one_new_theme_is_one_topic_and_none_is_none(old):
    assert old.extend(TEXTS[LABELS == 3]).n_components_ == 4
    unseen, labels = themed_texts([50, 50, 200], 12, noise=0, seed=1)
    for X in (unseen, unseen[labels == 0], unseen[:3]):
        same = old.extend(X)
        np.testing.assert_array_equal(same.transform(TEXTS), old.transform(TEXTS))
    with pytest.warns(UserWarning, match="no new theme.*split or regroup"):
        assert old.extend(unseen, 1).n_components_ == 4


@pytest.mark.parametrize(
    "params",
    [
        {"vectorizer": TfidfVectorizer()},
        {"vectorizer": CountVectorizer(), "weighting": None},
        {"vectorizer": TopicVectorizer(phrases=True, min_df=3)},
        {"seed_topics": {"First": ["t0w0", "t0w1"]}},
        {"embedding_model": Hasher(256)},
        {"init": "random", "max_iter": 30},
        {"negative_sampling": False, "vector_size": 8},
    ],
    ids=lambda params: "-".join(params),
)
def test_extend_with_other_settings(params):
    model = quick(3, **params).fit(OLD).extend(TEXTS)
    assert np.mean(top(model, TEXTS) == LABELS) > 0.97


def test_extend_a_model_of_token_lists_or_of_a_matrix():
    counts = CountVectorizer().fit_transform(TEXTS)
    tokens = [text.split() for text in TEXTS]
    for X in (counts, tokens):
        model = quick(3).fit(X[: len(OLD)]).extend(X)
        assert np.mean(top(model, X) == LABELS) > 0.97


def test_a_young_stream_keeps_what_was_steered():
    model = quick(2).partial_fit(OLD).split(iter(OLD), 0).extend(iter(NEW))
    before = top(model, TEXTS)
    assert adjusted_rand_score(LABELS, before) > 0.95
    for _ in range(3):
        model.partial_fit(np.tile(OLD, 4))
    assert np.mean(top(model, TEXTS) == before) > 0.97


def test_a_new_theme_of_short_texts(old):
    short = themed_texts([0, 0, 0, 40], 3, n_words=15, noise=0)[0]
    model = old.extend([*OLD, *short])
    assert (model.n_components_, set(top(model, short))) == (4, {3})


def test_new_boilerplate_makes_no_topic(old):
    footer = " Confidential message intended solely for named recipient, kindly delete"
    unseen, _ = themed_texts([50] * 3, 12, noise=0, seed=1)
    assert old.extend(unseen + footer).n_components_ == 3


@pytest.mark.parametrize("method", METHODS)
def test_the_new_model_is_whole_and_the_old_one_untouched(method, tmp_path):
    fitted = quick(3, seed_topics={"A": ["t0w0"]}, vectorizer=TopicVectorizer()).fit(
        OLD
    )
    before, X = pickle.dumps(fitted), TEXTS if method == "extend" else OLD
    model = METHODS[method](fitted, X)
    expected = model.transform(X)
    np.testing.assert_array_equal(METHODS[method](fitted, X).transform(X), expected)
    assert len(model.get_feature_names_out()) == len(model.topic_vectors_) > 3
    sktopic.save(model, tmp_path / "model")
    for each in (sktopic.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(each.transform(X), expected)
    assert nmi(model.partial_fit(X), X, LABELS[: len(X)]) > 0.8
    model.set_params(vectorizer__min_df=9)
    assert fitted.vectorizer.min_df == "auto"
    np.testing.assert_array_equal(
        fitted.transform(X), pickle.loads(before).transform(X)
    )


@pytest.mark.parametrize("method", METHODS)
def test_precomputed_embeddings(method):
    embeddings = Hasher(256).encode(TEXTS)
    fitted = quick(3).fit(OLD, embeddings=embeddings[: len(OLD)])
    model = METHODS[method](fitted, TEXTS, embeddings=embeddings)
    found = model.transform(TEXTS, embeddings).argmax(axis=1)
    assert model.n_components_ > 3
    assert adjusted_rand_score(LABELS[: len(OLD)], found[: len(OLD)]) > 0.8


@pytest.mark.parametrize("method", METHODS)
def test_errors_say_what_to_do(method, old):
    derive = METHODS[method]
    with pytest.raises(NotFittedError):
        derive(ContrastTM(), OLD)
    with pytest.raises(ValueError, match="No document has a word"):
        derive(old, ["", "unheard"])
    changed = pickle.loads(pickle.dumps(old)).set_params(vector_size=3)
    with pytest.warns(
        UserWarning, match=f"{method} cannot follow a change to vector_s"
    ):
        assert derive(changed, OLD).vector_size == 64


def test_impossible_numbers(old):
    with pytest.raises(ValueError, match=r"no topic 3\. Use a number from 0 to 2"):
        old.split(OLD, 3)
    with pytest.raises(ValueError, match="'n_components' parameter"):
        old.split(OLD, 0, 1)
    for X in (OLD[:2], OLD[-20:]):
        with pytest.raises(ValueError, match="too few different documents of topic 0"):
            old.split(X, 0, 3)
    with pytest.raises(ValueError, match="too few different documents for 5 new"):
        old.extend(OLD[:3], 5)


@pytest.mark.slow
def test_four_newsgroups_come_later():
    corpus = real_corpus("20ng-raw")
    later = ["rec.motorcycles", "sci.med", "sci.crypt", "talk.politics.mideast"]
    texts, is_new = np.array(corpus.data, dtype=object), np.isin(corpus.target, later)
    is_seen = corpus.partition == "train"
    model = ContrastTM(16, random_state=1).fit(earlier := texts[is_seen & ~is_new])
    texts, labels, is_new = texts[~is_seen], corpus.target[~is_seen], is_new[~is_seen]

    table = document_table(model, texts)
    assert table["assigned"][~is_new].mean() > 0.9
    is_long = np.array([len(text.split()) >= 30 for text in texts])
    assert roc_auc_score(~is_new[is_long], table["fit"][is_long].fillna(0)) > 0.8

    assert model.extend(texts[~is_new]).n_components_ == 16
    extended = model.extend(texts)
    assert extended.n_components_ == 20
    assert np.mean(top(extended, earlier[::9]) == top(model, earlier[::9])) > 0.9
    found = top(extended, texts)
    for label in later:
        assert max(f1_score(labels == label, found == k) for k in range(16, 20)) > 0.5
    shown = {word for words in extended.top_words()[16:] for word in words}
    assert shown - model.vectorizer_.vocabulary_.keys()
