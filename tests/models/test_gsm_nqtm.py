import numpy as np
import pytest

from sktopic import GSM, NQTM
from tests.helpers import assert_dense_formulas_hold, match_topics, same_weights


@pytest.mark.parametrize(
    ("init", "triplet"), [("nmf", "probabilities"), ("random", "logits")]
)
@pytest.mark.parametrize("decoder", ["vectors", "mlp"])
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
