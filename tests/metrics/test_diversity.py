from itertools import combinations

import numpy as np
import pytest

from sktopic.metrics import diversity_score, irbo_score

WORDS = list("abcdefghij")


@pytest.mark.parametrize(
    ("other", "overlap"),
    [
        (WORDS, 1),
        (WORDS[::-1], 0.5116075656),
        (list("aklmnopqrs"), 0.2702842434),
        (list("klmnopqrst"), 0),
    ],
)
def test_irbo_of_known_pairs(other, overlap):
    assert irbo_score([WORDS, other]) == pytest.approx(1 - overlap, abs=1e-9)


def test_irbo_is_a_mean_over_pairs():
    rng = np.random.default_rng(0)
    topics = [rng.permutation(WORDS)[:5] for _ in range(4)]
    pairs = [irbo_score(pair) for pair in combinations(topics, 2)]
    assert irbo_score(topics) == pytest.approx(np.mean(pairs))
    assert irbo_score(topics, average=False)[0] == pytest.approx(np.mean(pairs[:3]))
    assert irbo_score([WORDS]) == 1


def test_irbo_needs_equal_lengths():
    with pytest.raises(ValueError, match=r"topic\[:3\]"):
        irbo_score([WORDS, WORDS[:3]])


def test_diversity():
    topics = [list("abc"), list("cde"), list("cd")]
    assert diversity_score(topics) == 5 / 8
    np.testing.assert_allclose(
        diversity_score(topics, average=False), [7 / 9, 11 / 18, 5 / 12]
    )
