import pytest

from sktopic.inspection import align_topics
from tests.inspection.known import model_of, nmf_pipeline

WORDS = list("abcdefghij")


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (WORDS, 1),
        (WORDS[::-1], 0.5116075656),
        (list("aklmnopqrs"), 0.2702842434),
        (list("klmnopqrst"), 0),
        (["A", " B"], 1),
        (["b", "a"], 0.9),
    ],
)
def test_overlap(other, expected):
    assert align_topics([WORDS], [other])["overlap"].item() == pytest.approx(expected)


def test_the_best_pair_is_taken_first():
    # Crossing the pairs would give the larger sum.
    first, second = [list("abcd"), list("abxy")], [list("abcx"), list("pqcd")]
    table = align_topics(first, second)
    assert table[["first", "second"]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert table["shared_words"].tolist() == ["a, b, c", ""]


def test_models_with_different_vocabularies(planted):
    backwards = model_of(planted.components[:, ::-1], planted.vocabulary[::-1])
    fitted = nmf_pipeline().fit(planted.data)
    table = align_topics(backwards, fitted)
    assert table["overlap"].min() > 0.8
    assert table["overlap"].is_monotonic_decreasing
    assert table["second_name"].str[1].astype(int).tolist() == table["first"].tolist()


def test_named_lists_and_topics_left_over(planted):
    table = align_topics({"Third": planted.topics[2][:6]}, planted.topics)
    assert table["second"].tolist() == [2, 0, 1, 3]
    assert table.loc[0, "first_name"] == "Third"
    assert table.loc[1:, ["first", "overlap"]].isna().all(axis=None)


def test_bad_lists():
    with pytest.raises(ValueError, match="must be a list of words"):
        align_topics(["cat, dog"], [WORDS])
    with pytest.raises(ValueError, match="Call 'fit'"):
        align_topics([WORDS], nmf_pipeline())
