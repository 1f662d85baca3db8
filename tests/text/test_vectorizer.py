import pickle
import unicodedata

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.estimator_checks import check_param_validation

from sktopic import TopicVectorizer
from tests.helpers import fitted_attributes, real_corpus

SIGNATURE = (
    "Skepticism is the chastity of the intellect, and it is shameful to surrender it"
)


def words(text, **params):
    return TopicVectorizer(**params).fit([text]).build_analyzer()(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CD4 cells, X11 and 486dx in 1993", "cd4 cells x11"),
        ("I won't, didn’t or you'll see Bill's dog", "not_see bill dog"),
        ("O'Brien's 'quoted' __init__ new_york", "o'brien quoted init new_york"),
        ("the computer system caught fire in the UK", "computer system caught fire uk"),
        ("yeah thanks, I guess it's basically just okay pizza", "pizza"),
        ("ﬁnance hy\u00adphen fish &amp; chips", "finance hyphen fish chips"),
        ("Ask jo.doe+x@mail.example.de or @jo_doe: tea", "tea"),
        ("tea https://example.org/a?b=cd (www.foo.io) ftp.uu.net/pub/gnu", "tea"),
        ('<p class="big red">tea</p><br />milk <EMAIL> <PHONE>', "tea milk"),
        ("<!DOCTYPE html><style>p{font:arial}</style><div id=x hidden>tea", "tea"),
        ("<script>var foo</script>tea bit.ly/abc spiegel.de/politik", "tea"),
        ("tea&notes doesnʼt <fresh milk>", "tea notes not_fresh milk"),
        ("if cost < price and profit > loss", "cost price profit loss"),
        ("tea M>'AX>'AX>'AX>'G9V=G9V=G9V=B8F+B8F+A86+A86>'AX>'AX>", "tea"),
        (
            "apple,banana,cherry,damson,elderberry,fig2",
            "apple banana cherry damson elderberry fig2",
        ),
    ],
)
def test_english(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "french",
            "L'économie et la crème brûlée d’été qu'il aime",
            "économie crème brûlée aime",
        ),
        ("it", "La città dell'arte e il lavoro", "città arte lavoro"),
        ("German", "Die Straße für größere Züge", "straße größere züge"),
        ("hindi", "भारत की राजधानी दिल्ली है।", "भारत राजधानी दिल्ली"),
        (None, "தமிழ் மொழி இலக்கியம்.", "தமிழ் மொழி இலக்கியம்"),
        (None, "می\u200cخواهم İstanbul м'ясо the", "می\u200cخواهم istanbul м'ясо the"),
        ("greek", "Η Αθήνα είναι η πρωτεύουσα της χώρας", "αθήνα πρωτεύουσα χώρας"),
        ("romanian", "Școala și spitalul sunt în oraș", "școala spitalul oraș"),
        ("russian", "Это была война и жизнь", "война жизнь"),
        (["en", "de"], "the Hund und der cat", "hund cat"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_languages(language, text, expected, form):
    assert (
        words(unicodedata.normalize(form, text), language=language) == expected.split()
    )


def test_words_within_chunks_keep_their_order_repeats_and_document():
    texts = ["", "ale rye/ale/rye --", "12 ...", "(tea), rye/ale/rye"]
    vectorizer = TopicVectorizer()
    X = vectorizer.fit_transform(texts)
    assert X.toarray().tolist() == [[0, 0, 0], [2, 2, 0], [0, 0, 0], [1, 2, 1]]
    assert vectorizer.build_analyzer()(texts[1]) == ["ale", "rye", "ale", "rye"]
    assert vectorizer.transform(["12 ..."]).nnz == 0


def test_options():
    assert words("The WHO Report", lowercase=False) == ["WHO", "Report"]
    assert words("bob@example.shop", remove_addresses=False) == ["bob", "shop"]
    assert words(
        "COVID-19 Reuters virus", extra_stop_words=["covid-19", "REUTERS"]
    ) == ["virus"]
    kept = ["WHO", "r", "C++", "5G", "covid-19", "amazon.com"]
    text = "The WHO on R, (C++) and 5g: COVID-19 at Amazon.com"
    assert words(text, keep_words=kept) == [word.lower() for word in kept]


def test_keep_words_beat_every_limit():
    texts = ["tea rye oat", "tea oat ale", "tea ale fig"]
    vectorizer = TopicVectorizer(
        keep_words={"tea", "fig", "unseen"}, min_df=2, max_df=2, max_features=3
    )
    assert list(vectorizer.fit(texts).vocabulary_) == ["ale", "fig", "tea"]


@pytest.mark.parametrize(
    "limits", [{"min_df": 3, "max_df": 0.2}, {"min_df": 0.05, "max_df": 90}]
)
def test_counts_and_limits_equal_count_vectorizers(lee, limits):
    tokens = [text.split() for text in lee]
    ours, theirs = TopicVectorizer(**limits), CountVectorizer(analyzer=list, **limits)
    assert (ours.fit_transform(tokens) != theirs.fit_transform(tokens)).nnz == 0
    assert ours.vocabulary_ == theirs.vocabulary_


@pytest.mark.parametrize(
    ("n", "limits"), [(20, (1, 20)), (300, (2, 150)), (600, (5, 300))]
)
def test_automatic_limits(lee, n, limits):
    vectorizer = TopicVectorizer().fit((lee * 2)[:n])
    assert (vectorizer.min_df_, vectorizer.max_df_) == limits


@pytest.mark.parametrize(
    "signature", [SIGNATURE, "Sent from my Fairphone", "Zoltan Quark"]
)
def test_signatures_go_also_from_new_text(lee, signature):
    signed = [f"{text} -- {signature}" for text in lee[:30]] + lee[30:]
    clean = TopicVectorizer().fit(lee)
    vectorizer = TopicVectorizer().fit(signed)
    assert set(vectorizer.vocabulary_) <= set(clean.vocabulary_)
    analyze = pickle.loads(pickle.dumps(vectorizer)).build_analyzer()
    assert analyze(f"Fire near Sydney. {signature}") == ["fire", "sydney"]
    unfiltered = TopicVectorizer(min_passage_df=None).fit(signed)
    assert set(signature.lower().split()) & set(unfiltered.vocabulary_) - set(
        clean.vocabulary_
    )


def test_a_passage_needs_five_different_documents(lee):
    def survives(texts):
        return "chastity" in TopicVectorizer(min_df=1).fit(texts + lee[50:]).vocabulary_

    assert not survives([f"{SIGNATURE} {text}" for text in lee[:5]])
    assert survives([f"{SIGNATURE} {SIGNATURE} {text}" for text in lee[:4]])
    assert survives([f"{SIGNATURE} {lee[0]}"] * 20)


def test_a_signature_goes_even_from_posts_shorter_than_itself(lee):
    posts = [" ".join([*text.split()[:6], SIGNATURE]) for text in lee[:10]]
    vectorizer = TopicVectorizer(keep_words=["intellect"]).fit(posts + lee[10:])
    assert "chastity" not in vectorizer.vocabulary_
    assert "intellect" in vectorizer.vocabulary_


def test_retweets_and_formulaic_reports_are_content(lee):
    names = ["ann", "bo", "cy", "di", "ed", "flo"]
    retweets = [f"RT {name} {SIGNATURE} to zebras" for name in names]
    formula = "police said fire people told australia that government forces"
    reports = [f"{' '.join(text.split()[:5])} {formula}" for text in lee[:6]]
    analyze = TopicVectorizer().fit(retweets + reports + lee).build_analyzer()
    assert {"chastity", "zebras"} <= set(analyze(retweets[0]))
    assert {"police", "government", "forces"} <= set(analyze(reports[0]))


@pytest.mark.slow
def test_reuters_earnings_reports_keep_their_words():
    corpus = real_corpus("r8")
    ours, unfiltered = (
        TopicVectorizer(min_passage_df=limit).fit_transform(corpus.data)[
            corpus.target == "earn"
        ]
        for limit in (5, None)
    )
    assert ours.sum() > 0.8 * unfiltered.sum()


def test_options_that_apply_to_token_lists(lee):
    tokens = [text.split() for text in lee]
    stop = ["Sydney", "Yasser_Arafat"]
    vectorizer = TopicVectorizer(extra_stop_words=stop, phrases=True, max_df=0.5)
    assert (vectorizer.fit_transform(tokens) != vectorizer.transform(tokens)).nnz == 0
    assert {"West_Bank", "Yasser"} <= set(vectorizer.vocabulary_)
    assert not set(stop) & set(vectorizer.vocabulary_)


def test_losing_the_main_theme_warns():
    texts = ["cat dog pet"] * 40 + ["car bus road"] * 20
    with pytest.warns(UserWarning, match=r"'cat'.*max_df=1\.0"):
        TopicVectorizer().fit(texts)
    assert "cat" not in TopicVectorizer(max_df=0.5).fit(texts).vocabulary_


def test_common_endings_are_not_sign_offs(lee):
    texts = [f"Lung cancer, lung cancer. {text} lung cancer" for text in lee[:20]]
    vectorizer = TopicVectorizer().fit(texts + lee[20:])
    assert vectorizer.build_analyzer()(texts[0])[-2:] == ["lung", "cancer"]
    titles = [
        f"{word} black friday" for word in ["tv", "toy", "shoe", "phone", "laptop"]
    ]
    assert "friday" in TopicVectorizer().fit(titles).vocabulary_


def test_phrases_are_opt_in(lee):
    assert "yasser_arafat" not in TopicVectorizer().fit(lee).vocabulary_
    vectorizer = TopicVectorizer(phrases=True)
    X = vectorizer.fit_transform(lee)
    assert (vectorizer.transform(lee) != X).nnz == 0
    assert vectorizer.build_analyzer()("Yasser Arafat in the West Bank") == [
        "yasser_arafat",
        "west_bank",
    ]
    assert (
        vectorizer.transform(["Yasser", "Arafat"])[
            :, vectorizer.vocabulary_["yasser_arafat"]
        ].nnz
        == 0
    )
    assert not any(
        set(phrase) & vectorizer.stop_words_ for phrase in vectorizer.phrases_
    )


def test_dropped(lee):
    texts = [f"zebra {text}" for text in lee]
    texts[:6] = [f"{SIGNATURE} {text} ann@example.org" for text in lee[:6]]
    texts.append("aardvark")
    table = TopicVectorizer().fit(texts).dropped(texts)
    found = {text: (reason, count) for text, reason, count in table.to_numpy()}
    assert found["ann@example.org"] == ("address", 6)
    assert found[SIGNATURE.lower().replace(",", "")] == ("repeated passage", 6)
    assert found["zebra"] == ("too common", 294)
    assert found["aardvark"] == ("too rare", 1)
    assert tuple(table.iloc[0, :2]) == ("the", "stop word")
    assert "sydney" not in found


def test_segmented_chinese_does_not_warn():
    assert words("今天 的 股票 市场 上涨", language="zh")[-3:] == [
        "股票",
        "市场",
        "上涨",
    ]
    assert words("猫的狗，https://a.cn/b猫", language="chinese", tokenizer=list) == [
        "猫",
        "狗",
        "猫",
    ]


def test_wrong_language_warns(lee):
    with pytest.warns(UserWarning, match="language='english'"):
        TopicVectorizer(language="german").fit(lee)


def test_losing_most_of_the_text_warns():
    texts = [
        f"{SIGNATURE} {word} {word} {word}"
        for word in ["tea", "rye", "oat", "ale", "fig"]
    ]
    with pytest.warns(UserWarning, match="min_passage_df=None"):
        TopicVectorizer().fit(texts)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["r8", "webkb", "dbpedia-it", "gn"])
def test_real_corpora_transform_as_they_were_fitted(name):
    texts = real_corpus(name).data
    vectorizer = TopicVectorizer(language="it" if name.endswith("it") else "en")
    X = vectorizer.fit_transform(texts)
    np.testing.assert_array_equal(
        X[-50:].toarray(), vectorizer.transform(texts[-50:]).toarray()
    )


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"language": "klingon"}, "Choose from afrikaans.*extra_stop_words"),
        ({"extra_stop_words": "word"}, "extra_stop_words"),
        ({"keep_words": [3]}, "only strings"),
        ({"keep_words": ["new york"]}, "not one word"),
        ({"min_df": 9}, "vocabulary is empty.*min_df=1"),
    ],
)
def test_bad_parameters(params, message):
    vectorizer = TopicVectorizer(**params)
    with pytest.raises(ValueError, match=message):
        vectorizer.fit(["tea and milk"])
    assert not fitted_attributes(vectorizer)


def test_is_a_scikit_learn_estimator():
    check_param_validation("TopicVectorizer", TopicVectorizer())
    vectorizer = TopicVectorizer(keep_words=["the"])
    with pytest.raises(NotFittedError):
        vectorizer.transform(["tea"])
    assert clone(vectorizer.fit(["the tea"])).get_params() == vectorizer.get_params()
    assert vectorizer.transform(["", "tea tea"]).toarray().tolist() == [[0, 0], [2, 0]]
    with pytest.raises(ValueError, match="holds no text"):
        vectorizer.fit(np.ones((3, 3)))
