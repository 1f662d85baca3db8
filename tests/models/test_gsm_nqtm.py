import numpy as np
import pytest

from sktopic import GSM, NQTM
from sktopic.datasets import make_topic_corpus
from tests.helpers import (
    assert_dense_formulas_hold,
    match_topics,
    same_weights,
)


@pytest.mark.parametrize(
    ("init", "triplet"), [("nmf", "probabilities"), ("random", "logits")]
)
@pytest.mark.parametrize("decoder", ["vectors", "mlp"])
@pytest.mark.slow
def test_both_gsm_decoders_learn_planted_topics(planted, decoder, init, triplet):
    model = GSM(
        4,
        negative_sampling=True,
        decoder=decoder,
        triplet=triplet,
        init=init,
        word_ranking="weight",
        random_state=0,
    ).fit(planted.data)
    assert match_topics(model.top_words(), planted.topics)[1].min() >= 0.9


SHARES = [0.59, 0.21, 0.10, 0.05, 0.05]


def assert_true_sizes(model, corpus, tolerance):
    found = model.top_words(10, corpus.vocabulary)
    partners, overlaps = match_topics(found, corpus.topics)
    assert overlaps.min() >= 0.9
    shares = model.transform(corpus.counts).mean(axis=0)
    np.testing.assert_allclose(shares[partners], SHARES, atol=tolerance)


@pytest.mark.parametrize(
    ("seed", "options"),
    [(0, {}), (1, {"concentration": 1}), (2, {"document_length": 150})],
)
@pytest.mark.slow
def test_gsm_gives_true_topic_sizes(seed, options):
    corpus = make_topic_corpus(3000, 5, shares=SHARES, random_state=seed, **options)
    assert_true_sizes(GSM(5, random_state=seed).fit(corpus.counts), corpus, 0.05)


def test_gsm_gives_true_topic_sizes_in_a_stream():
    corpus = make_topic_corpus(3000, 5, shares=SHARES, random_state=1)
    model = GSM(5, random_state=0)
    for start in [0, 1000, 2000] * 5:
        model.partial_fit(corpus.counts[start : start + 1000])
    assert_true_sizes(model, corpus, 0.05)


def test_calibration_changes_no_topic_and_nears_the_planted_mixtures(planted):
    def fit(flag):
        model = GSM(4, calibrate_mixtures=flag, random_state=0).fit(planted.data)
        partners, _ = match_topics(model.top_words(), planted.topics)
        error = np.abs(model.transform(planted.data)[:, partners] - planted.mixtures)
        return model.components_, error.mean()

    (topics, error), (plain_topics, plain_error) = fit(True), fit(False)
    np.testing.assert_array_equal(topics, plain_topics)
    assert error < 0.8 * plain_error


def test_word_negatives_begin_in_the_last_quarter(planted):
    model = NQTM(4, max_iter=8, random_state=0).fit(planted.counts)
    begun = np.array(model.net_.history[:, "train_negative_words"]) > 0
    assert begun.tolist() == [False] * 6 + [True] * 2
    assert (
        NQTM(4).partial_fit(planted.counts).net_.history[0, "train_negative_words"] > 0
    )


def test_word_negatives_empty_a_topic_of_other_topics_words(planted):
    def foreign_mass(weight):
        model = NQTM(4, negative_weight=weight, negative_start=0, random_state=0).fit(
            planted.counts
        )
        masses = model.topic_word_distribution_.reshape(4, 4, -1).sum(axis=2)
        return 1 - masses.max(axis=1).mean()

    assert foreign_mass(20) < foreign_mass(0) - 0.002


def test_word_negatives_with_two_topics(planted):
    on, off = (
        NQTM(2, negative_sampling=flag, max_iter=1, random_state=0).fit(planted.counts)
        for flag in (True, False)
    )
    assert not same_weights(on, off)


def test_gsm_with_topic_vectors_against_dense_formulas(planted):
    model = GSM(
        4, decoder="vectors", negative_sampling="decoder", max_iter=2, random_state=0
    )
    assert_dense_formulas_hold(model.fit(planted.counts), planted.counts)
