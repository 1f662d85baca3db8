"""ContrastTM finds the many fine themes that people would code."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score, f1_score

import sktopic
from sktopic import ContrastTM, TopicVectorizer
from sktopic._models.contrast.communities import find_communities
from tests.helpers import coded_corpus, real_corpus, themed_texts
from tests.pretend_gpu import PretendGPU


def nested(n_broad=4, n_fine=4, size=25, seed=0):
    """Return texts of three words of their broad theme, and four of their fine one."""
    rng, labels = np.random.default_rng(seed), np.arange(n_broad * n_fine).repeat(size)
    letters = np.random.default_rng(1).choice(list("bcdfghklmnprstvz"), (999, 6))
    words = np.array(list(map("".join, letters)))
    broad = (
        600 + 6 * (labels[:, None] // n_fine) + rng.integers(6, size=(len(labels), 3))
    )
    fine = 8 * labels[:, None] + rng.integers(8, size=(len(labels), 4))
    return np.array(
        list(map(" ".join, words[np.hstack([broad, fine])])), object
    ), labels


TEXTS, LABELS = nested()


def auto(n_components="auto", **params):
    return ContrastTM(n_components, **{"max_iter": 10, "random_state": 0} | params)


def top(model, texts=TEXTS):
    return model.transform(texts).argmax(axis=1)


def accuracy(labels, topics):
    counts = pd.crosstab(labels, topics).to_numpy()
    return counts[linear_sum_assignment(counts, maximize=True)].sum() / len(labels)


def best_f1(is_theme, topics):
    return f1_score(is_theme, topics == np.bincount(topics[is_theme]).argmax())


@pytest.fixture(scope="module")
def model():
    return auto().fit(TEXTS)


def code_length(graph, labels):
    """The map equation, as the entropies of its index and of each module."""
    flow = graph / graph.sum()
    exits = [flow[labels == k][:, labels != k].sum() for k in np.unique(labels)]
    length = sum(exits) * entropy(exits) if sum(exits) else 0
    for k, leaving in zip(np.unique(labels), exits, strict=True):
        uses = [leaving, *flow[labels == k].sum(axis=1)]
        length += sum(uses) * entropy(uses)
    return length


def test_no_move_shortens_the_code_of_the_communities():
    rng, planted = np.random.default_rng(0), np.repeat(range(4), [8, 12, 16, 24])
    odds = np.where(planted[:, None] == planted, 0.6, 0.02)
    graph = np.triu(rng.random(odds.shape) < odds, 1) * rng.uniform(1, 2, odds.shape)
    graph += graph.T
    found = find_communities(sparse.csr_array(graph), 0)
    assert adjusted_rand_score(planted, found) == 1
    for node, k in np.ndindex(60, 4):
        moved = np.where(np.arange(60) == node, k, found)
        assert code_length(graph, moved) >= code_length(graph, found) - 1e-9


def test_new_texts_get_their_fine_themes(model):
    assert model.n_components_ == 16
    unseen, labels = nested(seed=2)
    topics = top(model, unseen)
    assert accuracy(labels, topics) > 0.97
    assert model.stability_.min() > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("n_components", ["auto", 48])
def test_fine_themes_come_under_the_broad_ones(n_components):
    texts, labels = nested(6, 8, 12)
    model = auto(n_components).fit(texts)
    topics = top(model, texts)
    assert accuracy(labels, topics) > 0.8
    assert accuracy(labels // 8, model.parents_[topics]) > 0.95
    broad = model.regroup(texts, "broad")
    assert accuracy(labels // 8, top(broad, texts)) > 0.95
    assert broad.parents_.tolist() == list(range(6))


@pytest.mark.slow
def test_many_broad_themes_need_no_lens():
    texts, labels = themed_texts([100] * 40, 12, n_words=200)
    model = ContrastTM(40, random_state=0).fit(texts)
    assert accuracy(labels, top(model, texts)) > 0.97
    assert len(set(model.parents_)) == 40


def test_stop_words_and_common_words_make_themes():
    rng, (texts, _) = np.random.default_rng(0), themed_texts([40] * 3, 6, noise=0)
    fillers = ["my", "the", "a", "now", "it", "can", "to", "we", "do", "so", "is", "of"]

    def answers(theme, n):
        return [f"{theme} {' '.join(rng.choice(fillers, 2))}" for _ in range(n)]

    texts = [*answers("salary", 250), *answers("top up", 50), *texts]
    model = auto().fit(texts)
    assert not {"salary", "top", "up"} & model.vectorizer_.vocabulary_.keys()
    themes = np.repeat(range(5), [250, 50, 40, 40, 40])
    assert accuracy(themes, top(model, texts)) > 0.98
    parts = top(model.split(texts, int(top(model, texts)[250])), texts[250:300])
    assert len(set(parts)) == 2


def test_the_users_own_stop_words_have_no_say():
    texts, labels = themed_texts([60] * 3, 6, noise=0)
    texts = texts + np.resize([" Anderson Anna", " Brown Boris"], len(texts))
    ignoring = TopicVectorizer(extra_stop_words=["anderson anna", "brown boris"])
    assert accuracy(labels, top(auto(vectorizer=ignoring).fit(texts), texts)) == 1


def test_turns_of_phrase_are_no_themes():
    texts, labels = themed_texts([60] * 4, 6, noise=0)
    frames = ["why is it that we", "there has been some", "can you do this for me"]
    texts = texts + " " + np.resize(frames, len(texts))
    assert accuracy(labels, top(auto().fit(texts), texts)) > 0.97


@pytest.mark.slow
def test_copies_of_one_text_get_a_topic():
    texts = [*TEXTS, *[" ".join(TEXTS[0].split()[:1] + TEXTS[-1].split()[-1:])] * 600]
    topics = top(auto().fit(texts), texts)
    assert best_f1(np.arange(1000) >= 400, topics) > 0.99
    assert accuracy(LABELS, topics[:400]) > 0.95


def test_noise_gives_no_confident_themes():
    texts, _ = themed_texts([400], 6, n_words=200)
    with pytest.warns(UserWarning, match="words shuffled"):
        mixtures = (model := auto()).fit_transform(texts)
    assert mixtures.max() < 0.06 + 1 / model.n_components_
    assert model.stability_.max() < 0.5


def test_files_the_net_and_vectors_agree_with_transform(model, tmp_path):
    sktopic.save(model, tmp_path / "model")
    loaded = sktopic.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.transform(TEXTS), model.transform(TEXTS))
    np.testing.assert_array_equal(loaded.parents_, model.parents_)
    nearest = (loaded.embed(TEXTS) @ loaded.topic_vectors_.T).argmax(axis=1)
    from_counts = top(loaded, loaded.vectorizer_.transform(TEXTS))
    for topics in (nearest, from_counts, loaded.net_.predict(TEXTS).argmax(axis=1)):
        assert np.mean(topics == top(model)) > 0.98
    word = model.top_words(1)[3][0]
    assert loaded.most_similar(word, kind="topic")[0][0] == 3
    assert (model.transform(["", "qqqq"]) == 1 / 16).all()


def test_a_joined_document_is_the_mean_of_its_parts(model):
    parts = np.concatenate([TEXTS[:20], TEXTS[-10:]])
    expected = model.transform(parts).mean(axis=0)
    assert np.abs(model.transform([" ".join(parts)]) - expected).sum() / 2 < 0.15


@pytest.mark.slow
def test_fine_themes_can_be_seeded_split_and_extended():
    old, words = TEXTS[LABELS < 12], " ".join(TEXTS[LABELS == 5]).split()
    keyword = next(w for w in words[3:] if w not in " ".join(TEXTS[LABELS != 5]))
    model = auto(seed_topics={"Mine": [keyword]}).fit(old)
    assert np.mean([keyword in text for text in TEXTS[LABELS == 5]]) < 0.6
    assert f1_score(LABELS[:300] == 5, top(model, old) == 0) > 0.9

    parts = model.split(old, 3)
    assert parts.parents_[-1] == parts.parents_[3] == model.parents_[3]
    extended = model.extend(TEXTS)
    topics = top(extended)
    assert np.mean(topics[:300] == top(model, old)) > 0.97
    assert topics[300:].min() >= model.n_components_
    assert extended.parents_[-1] not in model.parents_


@pytest.mark.slow
def test_a_stream_keeps_its_fine_themes():
    texts, labels = nested(size=120)
    model = auto()
    for rows in np.random.default_rng(0).permutation(len(texts)).reshape(5, -1):
        model.partial_fit(texts[rows])
    assert accuracy(labels, top(model, texts)) > 0.95


@pytest.mark.slow
def test_one_seed_gives_the_same_themes_on_a_gpu(model, monkeypatch):
    with PretendGPU(monkeypatch):
        on_gpu = auto().fit(TEXTS)
        assert on_gpu.device_ == "cuda"
        assert on_gpu.loss_curve_ == pytest.approx(model.loss_curve_, rel=1e-3)
        assert adjusted_rand_score(top(on_gpu), top(model)) > 0.99


@pytest.mark.slow
def test_a_banks_messages_by_their_words_alone():
    texts, labels = coded_corpus("banking77")
    first, second, without = (
        ContrastTM("auto", random_state=seed, negative_sampling=on).fit_transform(texts)
        for seed, on in [(0, True), (1, True), (0, False)]
    )
    topics = first.argmax(axis=1)
    assert accuracy(labels, topics) > 0.47
    assert accuracy(labels, topics) > accuracy(labels, without.argmax(axis=1)) + 0.01
    assert adjusted_rand_score(topics, second.argmax(axis=1)) > 0.7
    backwards = ContrastTM("auto", random_state=0).fit(texts[::-1])
    np.testing.assert_allclose(backwards.transform(texts), first, atol=1e-6)


@pytest.mark.slow
def test_forty_texts_among_twenty_thousand():
    messages, labels = coded_corpus("banking77")
    rare = np.array(messages, object)[labels == "card_arrival"]
    texts = [*rare, *real_corpus("stackoverflow").data]
    topics = ContrastTM("auto", random_state=0).fit_transform(texts).argmax(axis=1)
    assert best_f1(np.arange(len(texts)) < len(rare), topics) > 0.6
