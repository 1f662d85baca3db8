"""One word counts as one, stop words go, and real words stay."""

import unicodedata

import pytest

from sktopic import TopicVectorizer
from tests.text.test_vectorizer import words


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "猫 的 鱼 水 火车 人 了", "猫 鱼 水 火车 人"),
        ("ko", "물 을 밥 집 학교 그", "물 밥 집 학교"),
        ("tr", "ışık Işık IŞIK NASIL İzmir İZMİR", "ışık ışık ışık izmir izmir"),
        ("tr", "Ankara'da Ankara’nın İSTANBUL'DAN Ali'm", "ankara ankara istanbul ali"),
        (["tr", "en"], "IŞIK Internet It's Bill's", "ışık internet bill"),
        ("ar", "كتاب كِتَاب كتـــاب کتاب ﻛﺘﺎﺏ فِي الى إلى ـــ", "كتاب " * 5),
        ("fa", "کتاب كتاب زندگی زندگي براي زِندگی", "کتاب کتاب زندگی زندگی زندگی"),
        ("he", "שָׁלוֹם \u200fשלום", "שלום שלום"),
        ("ru", "соба́ка собака ещё еще", "собака собака"),
        ("ro", "oraş oraș şi", "oraș oraș"),
        ("ca", "col·legi", "col·legi"),
        ("vi", "Tuy nhiên tuy_nhiên cho tới khi học_sinh", "học_sinh"),
        ("vi", "hoà hòa thuỷ thủy hoàn quý", "hòa hòa thủy thủy hoàn quý"),
        (
            "de",
            "Gärtner*innen Gärtner:innen Gärtner_innen GärtnerInnen Gärtner/-innen "
            "Gärtner(innen) jede*r ein*en Ärzt*in",
            "gärtnerinnen " * 6 + "ärztin",
        ),
        ("de", "Kund*innenservice LEHRER*INNEN", "kundinnenservice lehrerinnen"),
        ("tr", "Türkiye‘nin 19'unda", "türkiye"),
        ("fa", "کتاب\u200cها کتابها", "کتابها کتابها"),
        ("ar", "إسلام اسلام الإسلام مسألة", "اسلام اسلام الاسلام مسألة"),
        ("fr", "étudiant·e·s étudiant(e)s étudiant·es", "étudiant " * 3),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_spellings(language, text, expected, form):
    text = unicodedata.normalize(form, text)
    assert words(text, language=language) == expected.split()


def test_the_rules_hold_with_a_tokenizer_and_in_the_word_lists():
    def split(text):
        return text.split("|")

    text = "bao giờ|học sinh|bao_giờ"
    assert words(text, language="vi", tokenizer=split) == ["học sinh"]
    assert words("IŞIK|NASIL", language="tr", tokenizer=split) == ["ışık"]
    assert words("Işık NASIL Nasıl", language="tr", lowercase=False)[0] == "Işık"
    options = {"keep_words": ["NASIL"], "extra_stop_words": ["IŞIK"]}
    assert words("nasıl ışık ırmak", language="tr", **options) == ["nasıl", "ırmak"]


def test_korean_with_its_particles_gets_advice():
    text = "학교에 학생이 많습니다. 학교는 도시의 중심에 있고 학생을 가르칩니다."
    with pytest.warns(UserWarning, match="Korean.*tokenizer"):
        TopicVectorizer(language="ko").fit([text])
    assert "학교는" in words(text, language="ko", tokenizer=str.split)
