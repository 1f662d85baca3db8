import os
import re
import shutil
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from sktopic.inspection import EditedTopics, topic_report
from tests.inspection.known import map_by_pca, model_of, true_model

# One worker, so that the browser starts once.
pytestmark = pytest.mark.xdist_group("browser")

MARKUP = [
    "</script><script>document.title='changed'</script>",
    "'\"><img/src=missing.png>",
    "</title></svg><i>{{7*7}}&amp;<!--",
]


@pytest.fixture(autouse=True)
def quick_map(monkeypatch):
    map_by_pca(monkeypatch)


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_report(browser, tmp_path):
    """Open a report, and demand that it loads nothing and logs nothing."""
    page, path, events = browser.new_page(offline=True), tmp_path / "report.html", []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", events.append)

    def write_and_open(estimator, texts, **options):
        page.goto(topic_report(estimator, texts, path, **options).as_uri())
        return page

    yield write_and_open
    page.close()
    assert events == [path.as_uri()]


def shown(page):
    return page.locator("article:visible .number").all_inner_texts()


@pytest.mark.slow
def test_reading_and_searching(open_report, planted):
    edited = EditedTopics(true_model(planted), names={2: "Café life"}, hidden=[0])
    groups = np.array(["zero", "one", "two", "three"])[planted.target]
    page = open_report(edited, planted.data, by=groups, n_words=5)

    by_prevalence = 1 + np.argsort(-planted.mixtures.mean(axis=0)[1:])
    assert shown(page) == list(map(str, by_prevalence))
    card = page.locator("#topic-2")
    assert card.locator("h2").inner_text() == "2 Café life"
    assert card.locator(".words li").all_inner_texts() == planted.topics[2][:5]
    assert card.locator(".groups th").first.inner_text() == "two"
    examples = card.locator("blockquote p").all_inner_texts()
    assert [text.count("t2w") > len(text.split()) / 2 for text in examples] == [
        True
    ] * 3
    assert page.locator("#map circle").count() == pytest.approx(
        np.sum(planted.target != 0), abs=8
    )

    for query, expected in [("T3W20", ["3"]), ("cafe", ["2"]), ("absent", [])]:
        page.fill("#search", query)
        assert shown(page)[:1] == expected
    assert page.locator("#map .label:not(.faded)").count() == 0
    page.click("#map .label[data-topic='1']")
    assert page.locator("article:target:visible").get_attribute("id") == "topic-1"
    page.select_option("#order", "topic")
    assert shown(page) == ["1", "2", "3"]


@pytest.mark.slow
def test_markup_stays_text(open_report, planted):
    vocabulary = [*MARKUP, *planted.vocabulary[3:]]
    text = " ".join([*MARKUP, *vocabulary[3:30], "\ud800"])
    texts = pd.Series([text, *planted.data[1:]], dtype=object).rename({0: MARKUP[1]})
    model = EditedTopics(model_of(planted.components, vocabulary), names={1: MARKUP[2]})
    mixtures = np.vstack([[1, 0, 0, 0], 0.9 * planted.mixtures[1:] + 0.025])
    by = np.resize(MARKUP, 400)
    page = open_report(model, texts, by=by, title=MARKUP[0], mixtures=mixtures)

    assert page.title() == page.inner_text("h1") == MARKUP[0]
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    card = page.locator("#topic-0")
    assert card.locator(".words li").all_inner_texts()[:3] == MARKUP
    assert card.locator("blockquote p").first.inner_text() == text[:-1] + "?"
    assert card.locator("cite bdi").first.inner_text() == MARKUP[1]
    assert set(card.locator(".groups th").all_inner_texts()) == set(MARKUP)
    assert page.inner_text("#topic-1 h2 bdi") == MARKUP[2]
    tooltips = page.locator("circle title").all_text_contents()
    assert any(tooltip.startswith(MARKUP[0]) for tooltip in tooltips)
    page.fill("#search", MARKUP[1])
    assert MARKUP[1] in card.locator(".match").inner_text()


@pytest.mark.slow
def test_100_000_documents_and_120_topics(open_report, tmp_path):
    rng = np.random.default_rng(0)
    words = [f"тема{topic}слово{rank}" for topic in range(120) for rank in range(10)]
    components = np.kron(np.eye(120), np.arange(10, 0, -1)) + 0.01
    kinds = [
        " ".join(words[10 * t : 10 * t + 10]) + " " + "я" * 300 for t in range(120)
    ]
    topics = rng.integers(120, size=100_000)
    mixtures = np.eye(120)[topics]
    texts = [kinds[topic] for topic in topics]
    model = model_of(components, words)
    page = open_report(model, texts, mixtures=mixtures)
    assert (tmp_path / "report.html").stat().st_size < 5e6
    boxes = page.locator("#map rect").evaluate_all(
        "boxes => boxes.map(box => box.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 120
    assert not any(
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
        for a, b in combinations(boxes, 2)
    )


@pytest.mark.slow
def test_shares_over_time(open_report, planted):
    years = pd.to_datetime((2000 + planted.target).astype(str))
    page = open_report(true_model(planted), planted.data, by=years, freq="Y")
    assert "highest in 2002" in page.inner_text("#topic-2 .timeline")
    points = page.get_attribute("#topic-2 polyline", "points").split()
    assert np.argmin([float(point.split(",")[1]) for point in points]) == 2


def test_excerpts_can_be_shortened_or_left_out(planted, tmp_path):
    texts = pd.Series([f"opening secret {text}" for text in planted.data])
    texts = texts.rename("patient{}".format)

    def leaks(**options):
        path = topic_report(true_model(planted), texts, tmp_path / "r.html", **options)
        html = path.read_text("utf-8")
        return [word in html for word in ("patient", "opening", "secret")]

    assert leaks() == [True, True, True]
    assert leaks(excerpt_length=10) == [True, True, False]
    assert leaks(excerpt_length=0) == [False, False, False]
    assert leaks(n_examples=0, document_map=False) == [False, False, False]


def test_errors_say_what_to_do(planted, tmp_path, monkeypatch):
    model, path = true_model(planted), tmp_path / "report.html"
    with pytest.raises(ValueError, match="folder that exists"):
        topic_report(model, planted.data, tmp_path / "absent/report.html")
    with pytest.raises(ValueError, match="document_map=False"):
        topic_report(model, planted.data[:2], path)
    with pytest.raises(ValueError, match="round the numbers"):
        topic_report(model, planted.data * 2, path, by=np.linspace(0, 1, 800))
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(ImportError, match=r"pip install 'sktopic\[plot\]'"):
        topic_report(model, planted.data, path)
    assert not path.exists()


def test_a_thin_period_or_group_does_not_lead(planted, tmp_path):
    rows = np.argsort(-planted.mixtures[:, 0])
    years = np.empty(400, dtype=int)
    years[rows] = [2001] * 2 + [2002] * 198 + [2003] * 200

    def card(by):
        options = {"by": by, "document_map": False, "mixtures": planted.mixtures}
        path = topic_report(
            true_model(planted), planted.data, tmp_path / "a", **options
        )
        return path.read_text("utf-8").split('id="topic-0"')[1].split("</article>")[0]

    assert re.search(r"highest in 2002: \S+ of 198 documents", card(years))
    assert "2 to 200 documents a period" in card(years)
    assert "highest in" not in card(2000 + np.arange(400))
    rows = re.findall(r">(\d{4})</th>.*<small>of (\d+)", card(years.astype(str)))
    assert rows == [("2002", "198"), ("2003", "200"), ("2001", "2")]
