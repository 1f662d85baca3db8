import pytest

import sktopic
from sktopic import ContrastTM, TopicVectorizer
from sktopic.inspection import topic_table
from tests.text.test_vectorizer import words


def test_lemmas_are_real_words():
    text = "Phones phone mobiles children studies bought going states"
    expected = "phone phone mobile child study buy state"
    assert words(text, lemmatize=True) == expected.split()
    text = "case casa telefoni erano stato"
    assert words(text, language="it", lemmatize=True) == [
        "casa",
        "casa",
        "telefono",
        "stato",
    ]


@pytest.mark.slow
def test_nouns_and_names_that_lost_their_capitals():
    found = words("Haus Häuser Bücher Wein kaufte", language="de", lemmatize=True)
    assert found == ["haus", "haus", "buch", "wein", "kaufen"]
    assert words("American Americans", lemmatize=True) == ["american"] * 2


def test_a_form_that_the_corpus_prefers_stands_for_its_lemma():
    assert set(words("AIDS " * 30 + "aid", lemmatize=True)) == {"aids"}


def test_the_word_lists_go_with_lemmas():
    options = {"keep_words": ["Windows"], "extra_stop_words": ["phone"]}
    found = words("Windows window phones cats", lemmatize=True, **options)
    assert found == ["windows", "window", "cat"]
    assert words("cats dogs", lemmatize=True, keep_words=["cat"], max_features=1) == [
        "cat"
    ]


def test_unseen_forms_and_a_saved_vectorizer(tmp_path, monkeypatch):
    vectorizer = TopicVectorizer(lemmatize=True, negation=True)
    sktopic.save(vectorizer.fit(["phones", "not loved"]), tmp_path / "words")
    analyze = sktopic.load(tmp_path / "words").build_analyzer()
    assert analyze("phone, never loving") == ["phone", "not_love"]
    monkeypatch.setattr("simplemma.lemmatize", lambda word, lang: "changed")
    assert analyze("phones") == ["phone"]


@pytest.mark.slow
def test_top_words_do_not_repeat_and_seeds_find_other_forms(lee):
    vectorizer = TopicVectorizer(lemmatize=True, phrases=True)
    seeds = {"Fires": ["firefighters", "bushfires"]}
    model = ContrastTM(8, vectorizer=vectorizer, seed_topics=seeds, random_state=0)
    topics = model.fit(lee).top_words()
    assert {"firefighters", "wind"} <= set(topics[0])
    assert sum(f"{word}s" in own for own in topics for word in own) <= 1
    assert topic_table(model, lee).at[0, "n_documents"] > 5


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "I love it", "love"),
        ("en", "I do not love it. I don’t really love it", "not_love not_love"),
        (
            "en",
            "Never works, no sound and not very good",
            "not_works no_sound not_good",
        ),
        ("en", "No, music is fine. Not only music", "music fine music"),
        ("en", "dont buy; cannot connect", "not_buy not_connect"),
        ("en", "No problems with the battery", "no_problems battery"),
        ("en", "Nothing works. Not ok", "not_works not_ok"),
        ("de", "Das Essen war nicht schlecht", "essen nicht_schlecht"),
        ("de", "Die App geht nicht", "app nicht_geht"),
        ("fr", "Ce n'est pas cher", "pas_cher"),
        ("de", "Das funktioniert nicht. Kein Ton", "nicht_funktioniert kein_ton"),
        ("fr", "Je n'aime pas la musique. Marche pas", "pas_aime musique pas_marche"),
        ("it", "Non funziona la musica", "non_funziona musica"),
    ],
)
def test_negation(language, text, expected):
    assert words(text, language=language, negation=True) == expected.split()


def test_negation_with_own_words_tokens_and_seeds():
    assert words("ej glad", language="sv", negation=["inte", "ej"]) == ["inte_glad"]
    text = "I do n't love it , no . music"
    assert words(text, negation=True, tokenizer=str.split) == ["not_love", "music"]
    vectorizer = TopicVectorizer(negation=True).fit([["not", "love"], ["not"], ["tea"]])
    assert list(vectorizer.vocabulary_) == ["not_love", "tea"]

    texts = [
        f"{a} {b}" for a in ("not working", "working") for b in ["ab", "cd", "ef", "gh"]
    ]
    model = ContrastTM(
        2, vectorizer=vectorizer, seed_topics={"Broken": ["not working"]}
    )
    model.set_params(random_state=0).fit(texts)
    assert model.transform(["isn't working", "working"]).argmax(axis=1).tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"lemmatize": True, "language": None}, "needs to know the language"),
        ({"lemmatize": True, "language": "zh"}, "no dictionary for the language 'zh'"),
        ({"negation": True, "language": "eu"}, "the words themselves"),
    ],
)
def test_errors_say_what_to_do(params, message):
    with pytest.raises(ValueError, match=message):
        TopicVectorizer(**params).fit(["tea"])
