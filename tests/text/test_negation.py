import numpy as np
import pandas as pd
import pytest

from sktopic import ContrastTM, TopicVectorizer
from sktopic.inspection import topic_table
from tests.text.test_vectorizer import words


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The staff weren't very helpful", "staff not_helpful"),
        ("en", "Not the most helpful. Not at all clean", "not_helpful not_clean"),
        ("en", "I don't think it was clean or quiet", "not_clean not_quiet"),
        ("en", "Never arrived; no longer charges", "not_arrived not_charges"),
        ("en", "No problems. Haven't had any problems", "no_problems no_problems"),
        ("en", "Couldn't be more helpful", "helpful"),
        ("en", "Can't recommend it enough", "recommend"),
        ("en", "I don't know why parcels vanish", "parcels vanish"),
        ("de", "nicht sehr hilfreich", "nicht_hilfreich"),
        ("es", "no fue muy amable, sin problemas", "no_amable sin_problemas"),
        ("fr", "il n'était pas très aimable", "pas_aimable"),
        ("sv", "inte så hjälpsam", "inte_hjälpsam"),
        (["pt", "en"], "no quarto limpo", "quarto limpo"),
    ],
)
def test_a_denied_word_is_another_word_by_default(language, text, expected):
    found = words(text, language=language, keep_words=["quarto"])
    assert found == expected.split()


def test_the_users_words_and_tokens_come_first():
    assert words("not helpful tea", extra_stop_words=["helpful"]) == ["tea"]
    assert words("not helpful", keep_words=["not"]) == ["not", "helpful"]
    assert list(TopicVectorizer().fit([["not", "tea"]]).vocabulary_) == ["not", "tea"]


def test_praise_and_complaint_are_siblings_with_true_names():
    rng, rows = np.random.default_rng(0), []
    times = [
        "week",
        "morning",
        "evening",
        "weekend",
        "month",
        "summer",
        "winter",
        "spring",
        "autumn",
    ]
    who = [
        "family",
        "friend",
        "sister",
        "brother",
        "uncle",
        "aunt",
        "cousin",
        "neighbour",
    ]
    things = [("room", "clean"), ("staff", "helpful"), ("breakfast", "fresh")]
    for thing, praise in things * 100:
        is_complaint = rng.random() < 0.4
        verb = rng.choice(["was not", "wasn't very"]) if is_complaint else "was"
        start = f"Our {rng.choice(times)} with my {rng.choice(who)}"
        rows.append((f"{start}: the {thing} {verb} {praise}.", thing, is_complaint))
    table = pd.DataFrame(rows, columns=["text", "thing", "is_complaint"])
    model = ContrastTM("auto", random_state=0)
    table["topic"] = model.fit_transform(table["text"]).argmax(axis=1)

    complaining = table.groupby("topic")["is_complaint"].mean()
    assert (
        np.mean((table["topic"].map(complaining) > 0.5) == table["is_complaint"]) > 0.95
    )
    names = topic_table(model, table["text"])["name"]
    main = table.groupby(["thing", "is_complaint"])["topic"].agg(lambda t: t.mode()[0])
    for thing, _ in things:
        praise, complaint = main[thing]
        assert model.parents_[praise] == model.parents_[complaint]
        assert names.str.contains("not|n't")[[praise, complaint]].tolist() == [
            False,
            True,
        ]
    assert len(set(model.parents_[main])) == len(things)


@pytest.mark.parametrize(
    ("language", "text", "spelled"),
    [
        ("en", "no issues, and not very loud", ["no issues", "not loud"]),
        ("en", "snake_case", ["snake_case"]),
        ("zh", "不喜欢", ["不喜欢"]),
        ("ja", "使えない", ["使えない"]),
        ("tr", "temiz değil", ["temiz değil"]),
    ],
)
def test_a_denied_word_is_spelled_as_people_do(language, text, spelled):
    vectorizer = TopicVectorizer(language=language).fit([text])
    words = vectorizer.build_analyzer()(text)
    assert list(map(vectorizer._analyzer_.negation.spell, words)) == spelled
