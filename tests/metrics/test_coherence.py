import numpy as np
import pytest

from sktopic.metrics import c_v_score, npmi_score, quality_score
from tests.helpers import gensim, real_corpus, run_python

MEASURES = [(npmi_score, "c_npmi"), (c_v_score, "c_v")]


def gensim_scores(topics, documents, measure, window=None):
    model = gensim().models.CoherenceModel(
        topics=topics,
        texts=documents,
        dictionary=gensim().corpora.Dictionary(documents),
        coherence=measure,
        window_size=window,
        processes=1,
    )
    return model.get_coherence_per_topic()


@pytest.mark.parametrize(("score", "measure"), MEASURES)
@pytest.mark.parametrize(
    ("window", "size"), [("auto", None), (2, 2), (7, 7), ("document", 999)]
)
def test_equals_gensim(score, measure, window, size):
    # Few words, so that they repeat within windows; empty and short documents too.
    rng = np.random.default_rng(0)
    vocabulary = [f"w{i}" for i in range(60)]
    zipf = 1 / np.arange(1, 61)
    lengths = [0, 1, 9, 10, 11, 110, 111, 0, *rng.integers(0, 200, 30)]
    documents = [
        rng.choice(vocabulary, n, p=zipf / zipf.sum()).tolist() for n in lengths
    ]
    topics = [rng.choice(vocabulary[:40], 10, replace=False).tolist() for _ in range(6)]
    expected = gensim_scores(topics, documents, measure, size)
    np.testing.assert_allclose(
        score(topics, documents, window=window, average=False), expected, atol=1e-9
    )
    texts = [" ".join(document) for document in documents]
    assert score(topics, texts, window=window) == pytest.approx(np.mean(expected))


@pytest.mark.slow
@pytest.mark.parametrize(("score", "measure"), MEASURES)
def test_equals_gensim_on_20ng(score, measure):
    documents = [text.split() for text in real_corpus("20ng").data[:3000]]
    topics = [list(dict.fromkeys(d))[:10] for d in documents if len(set(d)) >= 10][:20]
    expected = gensim_scores(topics, documents, measure)
    np.testing.assert_allclose(
        score(topics, documents, average=False), expected, atol=1e-9
    )


@pytest.mark.parametrize("score", [npmi_score, c_v_score, quality_score])
def test_topics_of_different_lengths(score, planted):
    topics = [planted.topics[0][:10], planted.topics[1][:3], planted.topics[2][:5]]
    alone = [score([topic], planted.data) for topic in topics]
    np.testing.assert_allclose(score(topics, planted.data, average=False), alone)


def test_words_that_the_reference_lacks():
    reference = ["cat dog", "cat dog", "car bus"]
    topics = [["cat", "dog", "yeti"], ["elf", "imp", "yeti"]]
    np.testing.assert_allclose(
        npmi_score(topics, reference, average=False), [-1 / 3, -1]
    )
    np.testing.assert_allclose(c_v_score(topics, reference, average=False), [2 / 3, 0])
    assert npmi_score(topics, ["", ""]) == -1


def test_raw_strings_match_despite_case_and_punctuation():
    topics = [["cat", "Dog", "c++"]]
    tokens = [["cat", "and", "Dog"], ["c++", "cat"], ["bus"]]
    assert npmi_score(topics, ["Cat, and (dog).", "C++! cat", "bus"]) == npmi_score(
        topics, tokens
    )


def test_quality_gives_nothing_for_repeats(planted):
    first, second = (topic[:4] for topic in planted.topics[:2])
    assert quality_score([first, second], planted.data) == npmi_score(
        [first, second], planted.data
    )
    diluted = [*first[:3], second[0]]
    scores = quality_score([diluted, first, first], planted.data, average=False)
    new_pairs = sum(npmi_score([[word, second[0]]], planted.data) for word in first[:3])
    np.testing.assert_allclose(
        scores, [new_pairs / 6, npmi_score([first], planted.data), 0]
    )
    # A repeated bad pair is not forgiven.
    assert quality_score([["elf", "imp"]] * 2, planted.data) == -1


@pytest.mark.parametrize(
    ("topics", "reference", "params", "message"),
    [
        (["cat", "dog"], ["cat dog"], {}, "list of words"),
        ([[("cat", 0.5), ("dog", 0.5)]], ["cat dog"], {}, "list of words"),
        ({0: ["cat", "dog"]}, ["cat dog"], {}, "one list of words"),
        ([], ["cat dog"], {}, "topics is empty"),
        ([["cat"]], ["cat dog"], {}, "two or more"),
        ([["cat", "cat"]], ["cat dog"], {}, "repeats a word"),
        ([["cat", "dog"]], "cat dog", {}, "single string"),
        ([["cat", "dog"]], np.ones((2, 2)), {}, "holds no text"),
        ([["cat", "dog"]], ["cat dog"], {"window": 1}, "window"),
    ],
)
def test_bad_input(topics, reference, params, message):
    with pytest.raises(ValueError, match=message):
        npmi_score(topics, reference, **params)


@pytest.mark.slow
def test_metrics_import_neither_torch_nor_gensim():
    code = "import sys, sktopic.metrics; print({'torch', 'gensim'} & set(sys.modules))"
    assert run_python("-c", code).stdout.strip() == "set()"


@pytest.mark.parametrize("term", ["apple pie", "apple_pie"])
@pytest.mark.parametrize("window", ["document", 3])
def test_a_term_of_two_words_is_found(term, window):
    texts = [
        "Apple pie, cinnamon",
        "an apple",
        "pie crust",
        "apple-pie cinnamon",
        "tea",
    ]
    joined = ["x apple pie cinnamon", "an apple", "pie crust", "x y cinnamon", "tea"]
    topics = [[term, "cinnamon"], [term, "apple"]]
    expected = npmi_score([["x", "cinnamon"], ["x", "apple"]], joined, window=window)
    assert npmi_score(topics, texts, window=window) == pytest.approx(expected)


def test_a_joined_token_leaves_other_terms_alone():
    texts = ["apple pie and ice cream", "user_id bus"] * 3
    assert npmi_score([["apple pie", "ice cream"], ["user_id", "bus"]], texts) > 0.99


def test_a_term_that_is_never_in_a_row_is_warned_of():
    with pytest.warns(UserWarning, match="'state union' in a row"):
        score = npmi_score([["state union", "the"]], ["state of the union", "tea"])
    assert score == -1
