"""A campaign is one text sent many times, and one voice."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from sktopic import ContrastTM
from sktopic._text.near_copies import join_near_copies
from sktopic.inspection import topic_effects, topic_prevalence, topic_report
from tests.helpers import themed_texts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

FIRST = ["Ann", "Mark", "Rose", "Dev", "Zoë", "Will", "Ida", "Bo", "Kim", "Lev"]
POST = "Please keep our library open, because the children need a place to read."
VARIANTS = [
    "{post} https://t.example/{n}x",
    "@user{n} {post} #{n}",
    "{name} says: {post}",
    "I am {name} {other}son from Leeds. {post} Ref A{n}B",
    "{post} {tag}",
    "{post} {name} O'{other}",
    "Ich heiße {name} und finde, dass die Bibliothek für unsere Kinder offen bleibt.",
    "请保留我们的图书馆，因为孩子们需要读书的地方{n}。https://t.example/{n}",
]


def campaign(variant, size=40):
    return [
        variant.format(
            post=POST,
            n=n,
            name=FIRST[n % 10],
            other=FIRST[n // 10 % 10],
            tag=f"x{FIRST[n % 10]}{FIRST[n // 10 % 10]}".lower(),
        )
        for n in range(size)
    ]


def firsts(texts):
    return join_near_copies(texts, np.arange(len(texts)), None).tolist()


@pytest.mark.parametrize("variant", VARIANTS, ids=range(len(VARIANTS)))
def test_links_names_and_numbers_make_no_difference(variant):
    assert firsts(["It will mark the rose.", *campaign(variant)]) == [0] + [1] * 40


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ("I have waited three weeks for my {} and heard nothing", "refund parcel"),
        ("Ich warte nun schon seit drei Wochen auf die {}", "Rechnung Lieferung"),
        ("I would {} tell a friend to buy one of these", "NOT REALLY Never"),
        ("Thanks to {}", "Ann Bo Cyd Dev Eve Flo"),
    ],
)
def test_other_words_do(frame, words):
    texts = [frame.format(word) for word in words.split()]
    assert firsts(texts) == list(range(len(texts)))


@pytest.fixture(scope="module")
def posts():
    texts = list(themed_texts([60] * 3, 8)[0])
    texts[0] = f"<p>{texts[0]} &amp; <b>more</b></p>"
    texts += campaign(VARIANTS[3], 80)
    region = ["north", "south"] * 90 + ["north"] * 80
    return ContrastTM("auto", random_state=0).fit(texts), texts, region


@pytest.mark.parametrize("groups", [None, np.arange(260)], ids=["plain", "by account"])
def test_a_campaign_makes_no_certain_difference(posts, groups):
    model, texts, region = posts
    data = pd.DataFrame({"region": region})
    effects = topic_effects(model, texts, "region", data, groups=groups)
    effects = effects[effects["term"] != "Intercept"]
    assert (effects["low"] < 0).all()
    assert (effects["high"] > 0).all()
    table = topic_prevalence(model, texts, region, groups=groups, random_state=0)
    topic = model.transform(texts[-1:]).argmax()
    north, south = table[table["topic"] == topic].to_dict("records")
    assert north["low"] < south["share"] + 0.05 < 0.3 < north["share"]


def test_its_signers_make_no_topics(posts):
    model, texts, _ = posts
    top = model.transform(texts).argmax(axis=1)
    assert len(set(top[180:])) == 1
    assert top[-1] not in top[:180]


def test_the_report_shows_it_once(posts, tmp_path):
    model, texts, region = posts
    path = tmp_path / "report.html"
    topic_report(model, texts, path, by=region, document_map=False, n_examples=60)
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    assert "sent 80 times" in page.select_one(".campaign").text
    assert any("library" in name.text for name in page.select("article h2, .words"))
    assert not page.select("#differences a")
    quotes = [" ".join(quote.text.split()) for quote in page.select("blockquote")]
    (shown,) = [quote for quote in quotes if "library" in quote]
    assert "sent 80 times" in shown
    assert any("& more" in quote for quote in quotes)
    assert not any("<" in quote or "&amp;" in quote for quote in quotes)
