"""Languages are found, their words are real ones, and none is taken for a theme."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import sktopic
from sktopic import ContrastTM, TopicVectorizer
from sktopic._embeddings.choice import MULTILINGUAL, encoder_for
from sktopic._text import languages
from sktopic._text.splitting import Splitter
from sktopic.inspection import topic_table
from tests.cli.conftest import empty_folder, run  # noqa: F401
from tests.text.test_vectorizer import words

#: A frame, and the words of three themes. The languages translate each other.
PHRASES = {
    "en": (
        "I think that the {} and the {} were worse than their {}.",
        "parcel courier warehouse delivery car",
        "invoice refund payment bank receipt",
        "password screen button browser menu",
    ),
    "fr": (
        "Le {} et {} sont {} car nous sommes.",
        "colis coursier entrepôt livraison voiture",
        "facture remboursement paiement banque reçu",
        "identifiant écran bouton navigateur onglet",
    ),
    "es": (
        "Pero el {} y {} tienen muy {}.",
        "paquete mensajero almacén entrega coche",
        "factura reembolso pago banco recibo",
        "contraseña pantalla botón navegador menú",
    ),
    "zh": (
        "我们的{}和{}都是这个{}吗？",
        "包裹 司机 仓库 运输 汽车",
        "发票 退款 付款 银行 收据",
        "密码 屏幕 按钮 软件 菜单",
    ),
    "ja": (
        "この{}と{}は{}にありますか。",
        "荷物 配達 倉庫 運送 トラック",
        "請求 返金 料金 銀行 領収",
        "パスワード 画面 ボタン ソフト メニュー",
    ),
    "th": (
        "{}และ{}ของฉันอยู่ที่{}ครับ",
        "พัสดุ โกดัง กล่อง ถนน รถยนต์",
        "ธนาคาร เงิน บัญชี ภาษี ราคา",
        "รหัส ปุ่ม เมนู โปรแกรม แป้น",
    ),
}


def content_words(code):
    return set(" ".join(PHRASES[code][1:]).split())


def corpus(**sizes):
    """Return texts, their themes, and embeddings that know no language."""
    rng, rows = np.random.default_rng(0), []
    for code, size in sizes.items():
        frame, *themes = PHRASES[code]
        for theme in np.arange(size) % 3:
            chosen = rng.choice(themes[theme].split(), 3, replace=False)
            rows.append((frame.format(*chosen), theme))
    texts, themes = map(list, zip(*rows, strict=True))
    return texts, themes, np.eye(16)[themes] + rng.normal(0, 0.25, (len(texts), 16))


@pytest.mark.parametrize("code", PHRASES)
def test_the_default_finds_a_language_and_its_words(code):
    vectorizer = TopicVectorizer().fit(corpus(**{code: 90})[0])
    assert vectorizer.languages_ == (code,)
    assert set(vectorizer.vocabulary_) == content_words(code)
    assert (encoder_for(vectorizer) == MULTILINGUAL) == (code != "en")


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ({"en": 150, "es": 9}, ("en", "es")),
        ({"en": 150, "es": 2}, ("en",)),
        ({"ja": 30, "th": 90, "zh": 60}, ("th", "zh", "ja")),
    ],
)
def test_the_commonest_language_comes_first_and_strays_are_ignored(sizes, expected):
    texts = corpus(**sizes)[0]
    for order in texts, texts[::-1]:
        assert TopicVectorizer(max_df=1.0).fit(order).languages_ == expected


def test_english_and_text_without_a_language(lee, planted, monkeypatch):
    assert TopicVectorizer().fit(planted.data).languages_ == ("en",)
    # Loading the identifier would take longer than reading the texts.
    monkeypatch.setattr(languages, "_identifier", None)
    assert TopicVectorizer().fit(lee).languages_ == ("en",)


def test_answers_of_one_word_show_their_language_together():
    answers = """
        Gehalt Kollegen Arbeitszeit Urlaub Kantine Vorgesetzte Weiterbildung Sicherheit
        Anerkennung Verantwortung Arbeitsweg Gesundheit Stimmung Abwechslung Bezahlung
        Ausstattung Gleitzeit Vertrauen Zusammenhalt Entwicklung Aufgaben Parkplatz
    """
    assert TopicVectorizer().fit(answers.split()).languages_ == ("de",)


def test_a_language_without_a_stop_list_is_named():
    with pytest.warns(UserWarning, match="no stop list for the language 'ta'"):
        assert "இலக்கியம்" in words("தமிழ் மொழி இலக்கியம் மிகவும் பழமையானது")


def test_one_languages_stop_word_stays_if_it_is_mostly_anothers_word():
    vectorizer = TopicVectorizer(max_df=1.0).fit(corpus(en=300, fr=15)[0])
    assert "car" in vectorizer.vocabulary_
    assert {"nous", "sont", "their"} <= vectorizer.stop_words_


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我的iPhone坏了，我想退款。https://a.cn/b", "iphone 坏 退款"),
        (
            "ポッドキャストとリマインダーを削除してください",
            "ポッドキャスト リマインダー 削除",
        ),
        ("対応が悪かったです。ﾃﾞｰﾀ", "対応 悪かった データ"),
        ("ฉันต้องการดื่มน้ำและกาแฟครับ", "ดื่ม น้ำ กาแฟ"),
    ],
)
def test_words_without_spaces(text, expected):
    assert words(text, language=["zh", "ja", "th", "en"]) == expected.split()


def test_a_kept_word_is_not_split():
    assert words("打开微博", language="zh", keep_words=["微博"]) == ["打开", "微博"]


@pytest.mark.parametrize("marks_clauses", [False, True])
def test_the_shortcut_for_plain_chunks_changes_no_word(lee, marks_clauses):
    texts = [*lee[:40], 'www.) mailto: 3d (a-b), "x1"; A#B$C%D&EFGHIJ 1,5 [ok]. a+b=c']
    texts += ["it's a_b a.b x.com y.de/z WWW.a ann@b ftp://c a'_b x.co.uk"]
    # A word to keep turns the shortcut off.
    quick, full = (
        Splitter(keep_words=frozenset(kept), marks_clauses=marks_clauses)(texts)
        for kept in ([], ["unseen"])
    )
    assert [quick.words[i] for i in quick.ids] == [full.words[i] for i in full.ids]


@pytest.mark.parametrize("n_components", ["auto", 3])
def test_a_theme_is_one_across_languages_and_named_in_the_main_one(
    n_components, tmp_path
):
    texts, themes, embeddings = corpus(es=90, zh=75, en=75)
    model = ContrastTM(n_components, random_state=0)
    shares = model.fit_transform(texts, embeddings=embeddings)
    assert adjusted_rand_score(themes, shares.argmax(axis=1)) > 0.9
    for name in topic_table(model, texts, mixtures=shares)["name"]:
        named = set(name.replace(",", "").split())
        assert named & content_words("es")
        assert not named & (content_words("zh") | content_words("en"))
    sktopic.save(model, tmp_path / "model")
    loaded = sktopic.load(tmp_path / "model")
    assert loaded.vectorizer_.languages_ == model.vectorizer_.languages_
    np.testing.assert_allclose(loaded.transform(texts, embeddings=embeddings), shares)


def test_words_alone_cannot_join_languages_and_say_so():
    texts = corpus(en=120, es=60)[0]
    with pytest.warns(UserWarning, match=r"English \(.*Spanish.*split by language"):
        model = ContrastTM("auto", random_state=0).fit(texts)
    assert {*np.ravel(model.top_words(3))} <= content_words("en") | content_words("es")
    named = " ".join(topic_table(model, texts)["name"]).replace(",", "").split()
    assert content_words("es").intersection(named)
    assert {"pero", "el", "y", "tienen", "muy"}.isdisjoint(named)


@pytest.mark.slow
@pytest.mark.parametrize(("code", "name"), [("zh", "Chinese"), ("th", "Thai")])
def test_the_command_needs_no_language(run, code, name):  # noqa: F811
    texts, themes, _ = corpus(**{code: 150})
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    assert f"Language: {name}." in run("fit in.csv").err
    documents = pd.read_csv("topics/documents.csv")
    assert homogeneity_score(themes, documents["topic"]) > 0.9
    for topic in documents["name"].unique():
        assert all(any(part in text for text in texts) for part in topic.split(", "))
    report = Path("topics/report.html").read_text("utf-8")
    marked = "".join(part.partition("</")[0] for part in report.split("<mark>")[1:])
    assert any(word in marked for word in content_words(code))


@pytest.mark.parametrize(
    "sizes", [{"en": 240, "es": 60}, {"es": 90, "en": 75, "fr": 75}]
)
def test_themes_are_joined_where_the_encoder_sets_languages_apart(sizes):
    texts, themes, _ = corpus(**sizes)
    spoken = np.repeat(list(sizes), list(sizes.values()))
    asides = {"en": "week friend", "es": "semana amigo", "fr": "semaine ami"}
    texts = [f"{t} {asides[spoken[n]].split()[n % 2]}" for n, t in enumerate(texts)]
    embeddings = np.c_[np.eye(3)[themes], 0.8 * (spoken[:, None] == list(sizes))]
    embeddings += np.random.default_rng(0).normal(0, 0.1, embeddings.shape)
    model = ContrastTM("auto", random_state=0)
    shares = model.fit_transform(texts, embeddings=embeddings)
    assert adjusted_rand_score(themes, shares.argmax(axis=1)) > 0.9
