"""Stop lists by language: those of the ``stopwordsiso`` package, corrected."""

import re
from collections.abc import Iterable
from functools import cache

from stopwordsiso import stopwords

from sktopic._text.spelling import normalize, respell, whole_vowels
from sktopic._utils.advice import Advice

#: The ISO 639-1 code of each language that has a list.
LANGUAGES: dict[str, str] = dict(
    re.findall(
        r"(\w+):(\w+)",
        """
        afrikaans:af arabic:ar armenian:hy basque:eu bengali:bn breton:br bulgarian:bg
        catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl english:en
        esperanto:eo estonian:et finnish:fi french:fr galician:gl german:de greek:el
        gujarati:gu hausa:ha hebrew:he hindi:hi hungarian:hu indonesian:id irish:ga
        italian:it japanese:ja korean:ko kurdish:ku latin:la latvian:lv lithuanian:lt
        malay:ms marathi:mr norwegian:no persian:fa polish:pl portuguese:pt romanian:ro
        russian:ru slovak:sk slovenian:sl somali:so sotho:st spanish:es swahili:sw
        swedish:sv tagalog:tl thai:th turkish:tr ukrainian:uk urdu:ur vietnamese:vi
        yoruba:yo zulu:zu
        """,
    )
)

# Many of the lists come from search engines, and stop words that can name a theme.
_CONTENT_WORDS = {
    "de": "gott mann mensch menschen mittel ordnung recht rechte suche zeit",
    "en": """
        abroad act ad adopted ai area areas bill billion buy call case cases cd click
        computer copy cry date effect eu face fire free front goods group groups home
        homepage html index information interest interests keys length line low man
        member members men microsoft million mine mug net netscape novel number numbers
        order orders page pages research ring room rooms sec section shell site state
        states system test text trillion tv uk un value web webpage website wells width
        work working world young youngest younger
    """,
    "es": "acuerdo empleo estado estados fuerza pais tiempo trabajo valor verdad",
    "fr": "droite force mine naturel naturelle parole pièce valeur voie état",
    "it": """
        citta città comprare consiglio forza futuro gente gruppo lavoro mondo paese
        registrazione stati stato tempo titolo uomo vita
    """,
    "pt": """
        apoio conselho corrente direita estado grupo local noite obra pessoas poder povo
        sistema tempo trabalhar trabalho valor verdade viagem área
    """,
    "ru": """
        вода война голова голос город дверь деньги дом дорога друг душа жена женщина
        жизнь земля книга комната лицо любить люди мать машина мир мира москва народ
        нога ночь отец работа работать ребенок россия рука русский свет сила слово
        советский стол страна товарищ улица человек
    """,
    "vi": "bản bộ chính cây cơ điều nhà quả quyết răng sạch thanh tòa toà việc",
    "th": "ผล เปิด ส่ง",
    "zh": "人 光 地 月",
}

# Function words that the lists lack, and small talk.
_MISSING_WORDS = {
    "el": "είναι ήταν έχει έχουν ότι",
    "en": """
        absolutely advance agree anyways appreciated basically bit btw cheers coming
        couple etc folks fwiw fyi gonna gotta guess guy guys happen happened hear heard
        hey hmm hope idea imho imo including kinda lol lot lots nice nope okay pretty
        remember sort sounds stuff suppose supposed talking telling thinking told wanna
        wondering wow writes wrote yeah yep
    """,
    "ja": """
        あります ありま ください 下さい くれる くらい ぐらい いくつ いくら どうか どんな
        どのよう ところ なっ なので かしら ちょっと とても すべて 全て 欲しい ほしい
        お願い 思い 思う 僕 俺 誰 時に 後に 的
    """,
    "ro": "și își deși același aceeași totuși",
    "th": """
        ฉัน ผม ดิฉัน คุณ เธอ มัน พวก ครับ ค่ะ คะ นะ จ้ะ ล่ะ สิ ไหม มั้ย บ้าง หน่อย เปล่า
        อย่างไร ไง ไหน ที่ไหน ไหร่ เท่าไร เท่าไหร่ เท่า กี่ ใคร ทำไม กรุณา โปรด ช่วย
        สำหรับ เกี่ยว กำลัง ทั้งหมด ต้องการ สามารถ ควร อัน นี่ นั่น สิ่ง ใด ใดใด ที ตอน
        เอา ใช่ ทำ มากๆ ๆ
    """,
    "uk": "в у на і й та а але не що це до за по для при після також ще вже є",
    # The list has no traditional characters.
    "zh": """
        没有 想 想要 一下 里 样 什么时候 为我 上有 這 這個 這些 這樣 那個 個 們 我們
        你們 他們 嗎 沒 沒有 為 為什麼 因為 什麼 怎麼 會 說 對 從 與 於 給 讓 還 還是
        還有 來 裡 後 時 過 請 將 並 當 應該 已經 雖然 關於 一個 誰 卻
    """,
}
_CARELESS = str.maketrans("أإآё", "اااе")


def language_codes(languages: str | Iterable[str] | None) -> tuple[str, ...]:
    """Return the ISO 639-1 codes of languages that are given by name or by code."""
    codes = []
    for language in [languages] if isinstance(languages, str) else languages or ():
        codes.append(LANGUAGES.get(str(language).lower(), str(language).lower()))
        if codes[-1] not in LANGUAGES.values():
            raise ValueError(
                Advice(
                    f"There is no stop list for the language {language!r}. Choose from "
                    f"{', '.join(LANGUAGES)}.",
                    python="Or pass language=None and your own list as "
                    "extra_stop_words.",
                    command="Or pass --language none.",
                )
            )
    return tuple(dict.fromkeys(codes))


@cache
def stop_list(codes: tuple[str, ...]) -> frozenset[str]:
    """Return the languages' stop words in lower case, spelled as their texts are."""
    words: set[str] = set()
    for code in codes:
        listed = {normalize(word, lowercase=True) for word in stopwords(code)}
        words |= {*listed, *_MISSING_WORDS.get(code, "").split()} - content_words(
            [code]
        )
    # Writers often leave out Arabic's hamza, and the dots of the Russian yo.
    words |= {word.translate(_CARELESS) for word in words}
    spelled = {w if w.isascii() else respell(w, codes, lowercase=True) for w in words}
    # Tokenizers write a word of several syllables with spaces, or with underscores.
    return frozenset(spelled | {whole_vowels(w).replace(" ", "_") for w in spelled})


def content_words(codes: Iterable[str]) -> set[str]:
    """Return the words that are taken off the languages' lists."""
    return {word for code in codes for word in _CONTENT_WORDS.get(code, "").split()}
