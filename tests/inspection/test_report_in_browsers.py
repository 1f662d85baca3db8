"""The report under a mouse, a finger, a keyboard and a printer, in two browsers."""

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
from tests.inspection import browsers
from tests.inspection.browsers import LAPTOP, PHONE
from tests.inspection.known import model_of, true_model

# One worker, so that each browser starts once.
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


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    page = browsers.start(request.param)
    yield page
    page.driver.quit()


@pytest.fixture
def page(browser):
    """Demand that the test's page loads nothing and logs nothing."""
    browser.problems.clear()
    yield browser
    assert browser.run("return performance.getEntriesByType('resource')") == []
    assert browser.problems == []


@pytest.fixture(scope="module")
def corpus():
    corpus = make_topic_corpus(600, 12, concentration=0.05, random_state=0)
    corpus.data[5] = f"I write C# by the blue lagoon. {corpus.data[5]}"
    corpus.data[6] = f"The lagoon is blue, in c++. {corpus.data[6]}"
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


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def dots(page):
    return np.array([centre(box) for box in page.boxes("#plane .dots circle")])


def shown_document(page, corpus):
    """Return the number of the map's document, having checked its text and topic."""
    row = int(page.text("#reader cite").removeprefix("Document "))
    assert corpus.data[row].startswith(page.text("#reader div p").removesuffix("…"))
    assert page.text("#reader a") == NAMES[corpus.target[row]]
    return row


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_first_screen_and_the_links(page, path, corpus, size):
    page.open(path, size)
    largest = corpus.marks.sum(axis=0)
    assert page.is_seen("#findings a")
    assert page.text("#findings p").startswith(NAMES[largest.argmax()])
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    for link in (
        "#sizes [href='#topic-7']",
        "#topic-7 .leaders a",
        "nav [href='#map']",
    ):
        page.scroll_to(link)
        page.find(link).click()
        assert page.settle().is_seen(":target :is(h2, h3, h4)")


def test_search(page, path, corpus):
    page.open(path).scroll_to("#method")
    for query, best in [
        ("T03W20", "Gardens"),
        ("t03w20 t03w05", "Gardens"),
        ('"t04w02"', "Housing"),
        ("“t04w02”", "Housing"),
        ("cafe", "Café life"),
        ("parks and rivers", "Parks and rivers"),
        ("riv", "Parks and rivers"),
        ("7", "Opera"),
        ("Topic 10", "Trains"),
        ("south", "South coast"),
        ("coasts", "South coast"),
        ("document 17", "Document 17"),
    ]:
        assert page.search(query)[0] == best
        assert page.is_seen("#results a")
    assert page.search("c#") == page.search('"blue lagoon"') == ["Document 5"]
    assert sorted(page.search("blue lagoon")) == ["Document 5", "Document 6"]
    page.search("c++")
    page.press(Keys.ENTER)
    assert shown_document(page, corpus) == 6
    assert page.is_seen("#reader cite")

    for query in ("absent", "(", '""', "topic 99"):
        assert page.search(query) == []
        assert "Nothing found" in page.text("#results p")
    page.search("absent")
    assert "Only the quoted texts were searched" in page.text("#results p")


def test_controls_tell_the_truth(page, path):
    page.open(path).search("opera")
    page.select("#order", "By name")
    assert page.texts("article h3") == NAMES
    page.search("opera")
    page.press(Keys.ARROW_DOWN, Keys.ENTER)
    assert page.is_seen("#topic-7 h3")
    assert not page.find("#results").is_displayed()
    page.select("#shown", "Opera")

    page.driver.back()
    assert page.texts("article h3") == NAMES
    page.driver.get("about:blank")
    page.driver.back()
    page.settle()
    order, shown = (
        page.find(menu).get_property("value") for menu in ("#order", "#shown")
    )
    assert (page.texts("article h3") == NAMES) == (order == "name")
    assert (len(dots(page)) == 600) == (shown == "")


@pytest.mark.parametrize(("size", "kind"), [(LAPTOP, "mouse"), (PHONE, "touch")])
def test_pointing_at_the_map(page, path, corpus, size, kind):
    page.open(path, size).scroll_to("#plane")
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
        assert page.is_seen("#reader div p")
        page.scroll_to("#plane")
        places = dots(page)


def test_zooming(page, path):
    page.open(path, PHONE).scroll_to("#plane")
    page.pinch(*centre(page.boxes("#plane")[0]))
    assert len(dots(page)) < 300
    page.scroll_to("#zoom-reset")
    page.find("#zoom-reset").click()
    assert len(dots(page)) == 600
    page.find("#zoom-in").click()
    assert len(dots(page)) < 500


def test_the_map_by_keyboard(page, path, corpus):
    page.open(path).scroll_to("#plane")
    page.find("#zoom-reset").send_keys(Keys.TAB, Keys.ARROW_UP)
    first, places = shown_document(page, corpus), dots(page)
    page.press(Keys.ARROW_RIGHT)
    assert places[shown_document(page, corpus), 0] > places[first, 0]
    page.press("++")
    assert len(dots(page)) < 300

    other = (corpus.target[shown_document(page, corpus)] + 1) % 12
    page.select("#shown", NAMES[other])
    own = np.flatnonzero(corpus.marks[:, other])
    start = own.tolist().index(shown_document(page, corpus))
    page.find("#zoom-in").send_keys(Keys.ENTER * 3)
    for row in np.roll(own, -start)[1:4]:
        page.find("#next").send_keys(Keys.ENTER)
        assert shown_document(page, corpus) == row
        page.scroll_to("#plane")
        (plane,), (ring,) = page.boxes("#plane"), page.boxes("#plane .cursor")
        assert plane["left"] < centre(ring)[0] < plane["right"]


def test_reading_a_timeline(page, path, corpus):
    def expected(year):
        shares = corpus.marks[corpus.years == year, 4]
        share = f"{shares.mean():.{int(0 < shares.mean() < 0.0995)}%}"
        return f"{year}: {share} of {len(shares)} documents"

    page.open(path, PHONE).scroll_to("#topic-4 .chart")
    ticks = page.texts("#topic-4 .chart text")
    assert {"0%", "2000"} <= set(ticks)
    page.point(*centre(page.boxes("#topic-4 [aria-label='dot'] > *")[2]))
    assert page.text("#topic-4 figcaption").startswith(expected(2002))
    page.find("#topic-4 .chart").send_keys(Keys.ARROW_RIGHT)
    assert page.text("#topic-4 figcaption").startswith(expected(2003))
    assert page.attributes("#topic-4 .chart", "aria-valuetext")[0].startswith("2003")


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
    assert page.open(path, PHONE).is_seen("h1")
    assert page.run("return document.documentElement.scrollWidth <= innerWidth")
    assert page.search("n, p")[0] == "N, p"
    page.press(Keys.ENTER)
    assert page.is_seen("details :target h4")
    page.find("#topic-4 .chart").send_keys(Keys.HOME)
    assert "answers (effective size" in page.text("#topic-4 figcaption")


def test_print_is_compact_and_complete(page, path):
    page.open(path).scroll_to("#plane")
    page.find("#zoom-in").click()
    page.search("opera")
    sizes = []

    def measure(text, matrix, text_matrix, font, size):
        if text.strip():
            sizes.append(abs(size * matrix[0] * text_matrix[0]) or np.inf)

    sheets = pypdf.PdfReader(io.BytesIO(page.pdf())).pages
    texts = [
        " ".join(sheet.extract_text(visitor_text=measure).split()) for sheet in sheets
    ]
    numbers = re.findall(r"data ?\w+ ?Topic (\d+)", " ".join(texts))
    assert sorted(map(int, numbers)) == list(range(12))
    assert " found." not in " ".join(texts)
    assert len(sheets) <= 10
    assert min(sizes) >= 6.5


def test_markup_stays_text(page, planted, tmp_path):
    vocabulary = [*MARKUP, *planted.vocabulary[3:]]
    text = " ".join([*MARKUP, *vocabulary[3:30], "\ud800"])
    texts = pd.Series([text, *planted.data[1:]], dtype=object).rename({0: MARKUP[1]})
    model = EditedTopics(
        model_of(planted.components, vocabulary),
        names={1: MARKUP[2]},
        descriptions={1: MARKUP[0]},
    )
    page.open(
        topic_report(
            model,
            texts,
            tmp_path / "report.html",
            by=pd.Series(np.resize(MARKUP, 400), texts.index, name=MARKUP[1]),
            dates=2000 + planted.target,
            title=MARKUP[0],
            mask=False,  # Or the markup would be left out, as words of one document.
            mixtures=np.vstack([[1, 0, 0, 0], 0.9 * planted.mixtures[1:] + 0.025]),
        )
    )
    assert page.driver.title == page.text("h1") == MARKUP[0]
    assert page.texts("#topic-0 .words bdi")[:3] == MARKUP
    # A quote loses its well-formed tags, and shows the rest as text.
    quote = " ".join([MARKUP[1], "{{7*7}}&<!--", *vocabulary[3:30], "?"])
    assert page.text("#topic-0 .best p") == quote
    assert set(page.texts(".group-list h4")) == set(MARKUP)
    assert page.text("#topic-1 h3") == MARKUP[2]
    assert MARKUP[1] in page.search(MARKUP[1])
    page.scroll_to("#next")
    page.find("#next").send_keys(Keys.ENTER)
    assert page.text("#reader cite") == MARKUP[1]
    assert page.text("#reader div p").startswith(MARKUP[1])
    assert page.texts("img") == []


def chinese_word(topic, rank):
    """Texts that differed only by digits would be near-copies."""
    numerals = str.maketrans("0123456789", "零一二三四五六七八九")
    return f"主題{topic}單詞{rank}".translate(numerals)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Return a report of 100,000 documents, 120 topics, 300 groups and 500 periods."""
    rng = np.random.default_rng(0)
    words = [chinese_word(topic, rank) for topic in range(120) for rank in range(100)]
    components = np.kron(np.eye(120), np.arange(100, 0, -1)) + 0.01
    topics = rng.integers(120, size=100_000)
    ranks = 100 * topics[:, None] + rng.integers(100, size=(100_000, 12))
    texts = [" ".join(words[n] for n in row) + " " + "我" * 300 for row in ranks]
    return topic_report(
        model_of(components, words),
        texts,
        tmp_path_factory.mktemp("large") / "report.html",
        by=[f"第{n}組的名稱" for n in rng.integers(300, size=100_000)],
        dates=1500 + rng.integers(500, size=100_000),
        freq="Y",
        mixtures=np.eye(120)[topics],
    )


def test_a_large_report(page, large):
    assert large.stat().st_size < 5e6
    page.open(large).scroll_to("#plane")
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
    # Without spaces, two words are typed as one.
    for query in chinese_word(77, 3), chinese_word(77, 3) + chinese_word(77, 4):
        page.search(query)
        assert page.attributes("#results a", "href")[0] == "#topic-77"
