import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sktopic
from sktopic import TopicVectorizer
from sktopic._text.cutting import cut_text
from tests.helpers import themed_texts
from tests.persistence.examples import FIXTURES
from tests.text.test_vectorizer import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parlia-\nment parlia- \r\n  ment PARLIA-\nMENT", "parliament " * 3),
        ("irri\u00ad\ngation irri\u00adgation irri\ufffegation", "irrigation " * 3),
        ("COVID-\nera state-of-the-\nart", "covid era state art"),
        ("tea MAX>'AX>'AX>'AX>' NATO/UNESCO/OPEC", "tea nato unesco opec"),
        ("wine red red-\nwine", "wine red red wine"),
        ("red wine redwine red-\nwine", "red wine redwine redwine"),
        (
            "Anglo-\nSaxon pre-\nand postwar tea -\nmilk",
            "anglo saxon pre postwar tea milk",
        ),
        ("fish &amp;amp; chips&amp;nbsp;caf&amp;amp;eacute;", "fish chips café"),
        ("&amp;lt;span&amp;gt;tea didn&amp;#39;t", "tea"),
        ("\x1b[1;31mtimeout\x1b[0m data\x1b[01;31m\x1b[Kbase", "timeout database"),
        (r"\033[31mtimeout ^[[0;32mdisk \u001b[0m", "timeout disk"),
        ("\x1b]0;title\x07tea\x1b(B", "tea"),
        ("\ufefftea mi\u2060lk", "tea milk"),
        ("river &#" + "1" * 4301 + ";", "river"),
    ],
    ids=range(14),
)
@pytest.mark.parametrize("tokenizer", [None, "words"])
def test_dirt_makes_no_false_words(text, expected, tokenizer):
    def split(text):
        return text.replace("-", " ").replace("/", " ").split()

    assert words(text, tokenizer=tokenizer and split) == expected.split()


def test_new_text_is_mended_by_the_words_of_the_fit(tmp_path):
    vectorizer = TopicVectorizer().fit(["red wine in parliament"])
    sktopic.save(vectorizer, tmp_path / "words")
    for each in (vectorizer, sktopic.load(tmp_path / "words")):
        found = each.build_analyzer()("red-\nwine parlia-\nment")
        assert found == ["red", "wine", "parliament"]


@pytest.mark.parametrize("tokenizer", [None, str.split])
def test_emoji_are_listed_or_kept(tokenizer):
    text = "pizza🔥🔥 👍🏽 👍 ❤️tea ❤ 🇮🇹 👨‍👩‍👧 acme©"
    emoji = ["🔥", "🔥", "👍", "👍", "❤", "❤", "🇮🇹", "👨‍👩‍👧"]
    table = TopicVectorizer(tokenizer=tokenizer).fit([text]).dropped([text])
    listed = table[table["reason"] == "emoji"]
    assert sorted(listed["text"].repeat(listed["count"])) == sorted(emoji)
    found = words(text, tokenizer=tokenizer, keep_emoji=True)
    assert found[:-1] == ["pizza", *emoji[:5], "tea", *emoji[5:]]
    found = words(text, tokenizer=tokenizer, keep_words=["❤️"])
    assert found[:-1] == ["pizza", "❤", "tea", "❤"]


@pytest.mark.parametrize("ending", ["Terrible service", "Total waste of money"])
def test_a_complaint_at_the_end_is_no_signature(ending):
    texts = list(themed_texts([100] * 2, 20, n_words=200)[0])
    texts[:12] = [f"{text}. {ending}" for text in texts[:12]]
    texts[12:22] = [f"{' xx '.join(ending.split())} {text}" for text in texts[12:22]]
    last = ending.split()[-1]
    assert TopicVectorizer().fit(texts).build_analyzer()(texts[0])[-1] == last


def test_a_signature_is_told_from_a_complaint_by_its_capitals():
    texts = list(themed_texts([100] * 2, 20, n_words=200)[0])
    texts[:12] = [f"{text}. Total waste of money." for text in texts[:12]]
    texts[12:24] = [f"{text}. Typed on my iPhone" for text in texts[12:24]]
    texts[24:36] = [f"Typed iPhone my on {text}" for text in texts[24:36]]
    table = TopicVectorizer().fit(texts).dropped(texts)
    removed = table.loc[table["reason"] == "repeated passage", "text"]
    assert removed.tolist() == ["typed on my iphone"]


def test_copies_count_once():
    texts = list(themed_texts([80] * 3, 5)[0])
    copies = ["t0w0 fistfight", "T0w0, Fistfight!"] * 4
    for limit in ("auto", 3):
        vectorizer = TopicVectorizer(min_df=limit).fit(texts + copies + ["Salary"] * 9)
        assert "fistfight" not in vectorizer.vocabulary_
        assert "salary" in vectorizer.vocabulary_
    with pytest.warns(UserWarning, match="30 copies of 'save our library'.*keep_words"):
        TopicVectorizer().fit(texts + ["Save our library"] * 30)
    assert len(TopicVectorizer().fit(["cat dog", "car bus"] * 50).vocabulary_) == 4


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_an_older_vectorizer_reads_by_todays_rules(folder, tmp_path):
    old = sktopic.load(FIXTURES / folder / "TopicVectorizer.safetensors")
    text = "t0w0 \x1b[31mt0w1 t0-\nw2 &amp;lt;t0w3&amp;gt; t0\u2060w4"
    sktopic.save(old, tmp_path / "again")
    for each in (
        old,
        sktopic.load(tmp_path / "again"),
        pickle.loads(pickle.dumps(old)),
    ):
        assert each.build_analyzer()(text) == ["t0w0", "t0w1", "t0w4"]


PIECES = [
    *"ab.,/@:-_'<>=&;# \n1İIıß猫물كـ·*🔥\u0301\u0316\u064e\u200d\u00ad\ud800\ufe0f\x00",
    *["\x1b[0m", "&amp;", "&#", "<a ", "www.", ".com", "not ", "n't", "innen", "-\n"],
]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES) | st.characters(), max_size=30).map("".join),
    max_size=4,
)
OPTIONS = st.fixed_dictionaries(
    {
        "language": st.sampled_from(
            ["en", ["de", "fr"], ["tr", "en"], ["es", "ar", "vi"]]
        ),
        "tokenizer": st.sampled_from([None, str.split]),
        **dict.fromkeys(["lowercase", "negation", "keep_emoji"], st.booleans()),
    }
)


@pytest.mark.filterwarnings("ignore:The text looks")
@given(TEXTS, OPTIONS)
def test_any_text_is_read_alike_alone_and_among_others(texts, options):
    texts = [*texts, "river"]
    vectorizer = TopicVectorizer(**options)
    counts = vectorizer.fit_transform(texts).toarray()
    alone = [vectorizer.transform([text]).toarray()[0] for text in texts]
    np.testing.assert_array_equal(alone, counts)
    assert all(word.split() == [word] for word in vectorizer.vocabulary_)
    assert (vectorizer.dropped(texts)["count"] > 0).all()


@given(TEXTS, st.integers(1, 5))
def test_passages_hold_all_of_a_text_once(texts, length):
    text = " ".join(texts)
    pieces = [text[start:end] for start, end, _ in cut_text(text, length)]
    assert "".join("".join(pieces).split()) == "".join(text.split())


@given(st.lists(st.sampled_from(["river", "café", "boats"]), min_size=1), st.data())
def test_dirt_between_and_within_words_changes_nothing(clean, data):
    gaps = st.sampled_from(
        [" ", "\r\n", "&amp;nbsp;", " \x1b[1m", "<br/>", " 🔥 ", "\u00a0"]
    )
    marks = st.sampled_from(["", "\u00ad", "\u00ad\n", "-\n", "\u200e", "\x1b[K"])
    dirty = [w[:2] + data.draw(marks) + w[2:] + data.draw(gaps) for w in clean]
    assert words("".join(dirty)) == clean
