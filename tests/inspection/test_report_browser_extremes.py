"""The map, and reports of odd or of very many texts, in two browsers."""

import io
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pypdf
import pytest
from scipy.spatial.distance import cdist
from selenium.webdriver import Keys

from sktopic.datasets import make_topic_corpus
from sktopic.inspection import EditedTopics, topic_report
from sktopic.inspection._analysis.analysis import Analysis
from tests.inspection.browsers import LAPTOP, PHONE, centre
from tests.inspection.known import model_of, true_model

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

NAMES = [
    *("Billing", "Café life", "Delivery", "Gardens", "Housing", "Justice"),
    *("Music", "Opera", "Parks and rivers", "Schools", "Trains", "Weather"),
]
MARKUP = [
    "</script><script>document.title='changed'</script>",
    "'\"><img/src=missing.png>",
    "</title></svg><i>{{7*7}}&amp;<!--",
]


@pytest.fixture(scope="module")
def corpus():
    corpus = make_topic_corpus(600, 12, concentration=0.05, random_state=0)
    corpus.years = 2000 + (corpus.target + np.arange(600) % 3) // 2
    corpus.marks = Analysis(true_model(corpus), corpus.data, corpus.mixtures).marks
    return corpus


@pytest.fixture(scope="module")
def path(corpus, tmp_path_factory):
    return topic_report(
        EditedTopics(true_model(corpus), names=dict(enumerate(NAMES))),
        corpus.data,
        tmp_path_factory.mktemp("report") / "report.html",
        by=np.array(["North", "South coast", "West"])[corpus.target % 3],
        dates=corpus.years,
        mixtures=corpus.mixtures,
    )


def dots(page):
    return np.array([centre(box) for box in page.boxes("#plane .dots circle")])


def shown_document(page, corpus):
    """Return the number of the map's document, having checked its text and topic."""
    row = int(page.text("#dot cite").removeprefix("Document "))
    assert page.text("#dot div p").strip("…")[:60] in corpus.data[row]
    assert page.text("#dot .theme") == NAMES[corpus.target[row]]
    return row


@pytest.mark.parametrize(("size", "kind"), [(LAPTOP, "mouse"), (PHONE, "touch")])
def test_pointing_at_the_map(page, path, corpus, size, kind):
    page.open(path, "#map", size).scroll_to("#plane")
    places = dots(page)
    assert len(places) == 600
    assert (places > 0).all()
    assert (places < size).all()
    names = page.boxes("#plane .names text")
    assert len(names) >= 6
    covered = [
        (abs(places - centre(n)) < [n["width"] / 2, 6]).all(axis=1) for n in names
    ]
    assert np.any(covered, axis=0).mean() < 0.1
    # A driver points only to within two pixels, so these dots have no near neighbour.
    apart = np.flatnonzero(np.sort(cdist(places, places))[:, 1] > 4)
    distances = np.linalg.norm(places[apart] - centre(names[0]), axis=1)
    for row in apart[[distances.argmin(), distances.argmax()]]:
        page.point(*places[row], kind, press=kind == "touch")
        assert shown_document(page, corpus) == row
        assert page.is_seen("#dot div p")
        page.scroll_to("#plane")
        places = dots(page)


def test_zooming(page, path):
    page.open(path, "#map", PHONE).scroll_to("#plane")
    page.pinch(*centre(page.boxes("#plane")[0]))
    assert len(dots(page)) < 300
    page.scroll_to("#zoom-reset")
    page.find("#zoom-reset").click()
    assert len(dots(page)) == 600
    page.find("#zoom-in").click()
    assert len(dots(page)) < 500


def test_the_map_by_keyboard(page, path, corpus):
    page.open(path, "#map").scroll_to("#plane")
    page.find("#zoom-reset").send_keys(Keys.TAB, Keys.ARROW_UP)
    first, places = shown_document(page, corpus), dots(page)
    page.press(Keys.ARROW_RIGHT)
    assert places[shown_document(page, corpus), 0] > places[first, 0]
    page.press("++")
    assert len(dots(page)) < 300

    other = (corpus.target[shown_document(page, corpus)] + 1) % 12
    page.select("theme", NAMES[other])
    own = np.flatnonzero(corpus.marks[:, other])
    start = own.tolist().index(shown_document(page, corpus))
    page.find("#zoom-in").send_keys(Keys.ENTER * 3)
    for row in np.roll(own, -start)[1:4]:
        page.find("#next").send_keys(Keys.ENTER)
        assert shown_document(page, corpus) == row
        page.scroll_to("#plane")
        (plane,), (ring,) = page.boxes("#plane"), page.boxes("#plane .cursor")
        assert plane["left"] < centre(ring)[0] < plane["right"]


def test_a_survey_on_a_phone(page, corpus, tmp_path):
    rows = np.arange(600)
    path = topic_report(
        EditedTopics(true_model(corpus), names=dict(enumerate(NAMES))),
        corpus.data,
        tmp_path / "report.html",
        by={
            "region": np.resize(list("NSW"), 600),
            "plan": np.resize(list("ffpp"), 600),
        },
        dates=corpus.years,
        weights=1 + rows % 5,
        questions=np.where(rows < 300, "What did you like? " * 9, MARKUP[1]),
        mixtures=corpus.mixtures,
        document_map=False,
    )
    assert page.open(path, size=PHONE).is_seen("h1")
    assert page.fits()
    page.search("n, p")
    page.use("#places a")
    assert page.text(".open h2") == "N, p"
    page.select("question", MARKUP[1])
    assert page.text("#status b") == "50 answers."
    page.open(path, "#topic-4")
    assert "weighted, effective size" in page.text(".open .readout")


def test_markup_stays_text(page, planted, tmp_path):
    vocabulary = [*MARKUP, *planted.vocabulary[3:]]
    text = " ".join([*MARKUP, *vocabulary[3:30], "\ud800"])
    texts = pd.Series([text, *planted.data[1:]], dtype=object).rename({0: MARKUP[1]})
    model = EditedTopics(
        model_of(planted.components, vocabulary),
        names={1: MARKUP[2], 2: "=1+1"},
        descriptions={1: MARKUP[0]},
    )
    path = topic_report(
        model,
        texts,
        tmp_path / "report.html",
        by=pd.Series(np.resize(MARKUP, 400), texts.index, name=MARKUP[1]),
        dates=2000 + planted.target,
        title=MARKUP[0],
        mask=False,  # Or the markup would be left out, as words of one document.
        mixtures=np.vstack([[1, 0, 0, 0], 0.9 * planted.mixtures[1:] + 0.025]),
    )
    assert page.open(path).driver.title == page.text("h1") == MARKUP[0]
    assert page.texts("#topic-0 .words bdi")[:3] == MARKUP
    # A quote loses its well-formed tags, and shows the rest as text.
    quote = " ".join([MARKUP[1], "{{7*7}}&<!--", *vocabulary[3:30], "?"])
    assert page.text("#topic-0 .best p") == quote
    assert set(page.texts(".group-list a")) == set(MARKUP)
    assert page.text("#topic-1 h2") == MARKUP[2]
    page.search(MARKUP[1])
    assert page.text("#quotes cite a") == MARKUP[1]
    assert page.text("#quotes p").startswith(MARKUP[1])
    assert page.text(".open h2") == f"Search for “{MARKUP[1]}”"
    page.open(path).use("#sizes .copy")
    assert {MARKUP[2], "'=1+1"} <= {row[0] for row in page.paste()}
    for address in (
        "#changes",
        "#map",
        "#topic-9?page=-3",
        "#texts?text=x&group=%",
        "#?",
    ):
        page.open(path, address)
    assert page.texts("img") == []


def chinese_word(topic, rank):
    """Texts that differed only by digits would be near-copies."""
    numerals = str.maketrans("0123456789", "零一二三四五六七八九")
    return f"主題{topic}單詞{rank}".translate(numerals)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Return a report of 25,000 documents, 150 topics, 300 groups and 500 periods."""
    n, rng = 25_000, np.random.default_rng(0)
    words = [chinese_word(topic, rank) for topic in range(150) for rank in range(60)]
    model = model_of(np.kron(np.eye(150), np.arange(60, 0, -1)) + 0.01, words)
    model[-1].parents_, model[-1].stability_ = np.arange(150) // 10, np.ones(150)
    topics = rng.integers(150, size=n)
    ranks = 60 * topics[:, None] + rng.integers(60, size=(n, 12))
    texts = pd.Series([" ".join(words[k] for k in row) for row in ranks])
    path = topic_report(
        model,
        texts,
        tmp_path_factory.mktemp("large") / "report.html",
        by=[f"第{k}組的名稱" for k in rng.integers(300, size=n)],
        dates=1500 + rng.integers(500, size=n),
        freq="Y",
        mixtures=np.eye(150)[topics],
    )
    return path, texts, topics


def test_a_large_report_in_chinese(page, large):
    path, texts, topics = large
    assert path.stat().st_size < 5e6
    page.size = PHONE
    assert len(page.open(path).texts("#sizes summary")) == 15
    assert page.fits()
    assert len(pypdf.PdfReader(io.BytesIO(page.pdf())).pages) <= 2
    page.use("[data-theme=broad-7]").use(".row[href='#topic-77']")
    n_shown, total = re.match(
        r"(\d+) of (\d+) documents: a random sample", page.text("#status")
    ).groups()
    assert 20 <= int(n_shown) < int(total) == np.sum(topics == 77)
    rows = [int(label.split()[1]) for label in page.texts("#quotes cite a")]
    assert topics[rows].tolist() == [77] * 20
    assert "no full count" in page.select("period", "1777").text("#status")

    word = chinese_word(77, 33)
    assert page.search(word).startswith(
        f"{texts.str.contains(word).sum()} documents hold"
    )
    assert "The quotes in this file show it in" in page.text("#status")
    assert set(page.texts("#quotes .hit")) == {word}
    assert page.attributes("#spread a", "href")[0].endswith("topic-77")
    assert page.violations() == []
    # Without spaces, two words are typed as one.
    page.search(word + chinese_word(77, 44))
    assert f"“{word}” and “{chinese_word(77, 44)}”" in page.text("#status")

    page.open(path, "#map", LAPTOP).scroll_to("#plane")
    names, (plane,) = page.boxes("#plane .names text"), page.boxes("#plane")
    assert len(names) > 15
    assert (
        sum(n["width"] * n["height"] for n in names)
        < 0.15 * plane["width"] * plane["height"]
    )
    assert not any(
        a["left"] < b["right"] and b["left"] < a["right"] and abs(a["y"] - b["y"]) < 12
        for a, b in combinations(names, 2)
    )
