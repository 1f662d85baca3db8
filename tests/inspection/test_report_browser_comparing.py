"""Groups, changes, charts, paper and accessibility, in two browsers."""

import io
import re

import numpy as np
import pandas as pd
import pypdf
import pytest
from scipy.stats import binomtest
from selenium.webdriver import Keys

from tests.inspection import flights
from tests.inspection.browsers import LAPTOP, PHONE, centre
from tests.inspection.flights import BURST, DAYS, FOND_OF_CREW, NAMES, about
from tests.inspection.reports import numbers

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

LABELS = "#quotes cite a"


@pytest.fixture(scope="module")
def eventful(posts, tmp_path_factory):
    """Fees spike midway, and a large airline with many delays comes late."""
    posts, rng = posts[posts["text"] != ""].copy(), np.random.default_rng(0)
    posts["date"] = rng.choice(DAYS, len(posts))
    is_moved = about(posts, 5) & (rng.random(len(posts)) < 0.3)
    posts.loc[is_moved, "date"] = rng.choice(DAYS[3:6], is_moved.sum())
    is_late = rng.random(len(posts)) < np.where(about(posts, 1), 0.55, 0.15)
    posts["airline"] = np.where(is_late & ~is_moved, "Latecomer", "Veteran")
    is_late = posts["airline"] == "Latecomer"
    posts.loc[is_late, "date"] = rng.choice(DAYS[6:], is_late.sum())
    # A third change, for a third chart.
    posts.loc[about(posts, 11) & ~is_late & (rng.random(len(posts)) < 0.3), "date"] = (
        DAYS[1]
    )
    return flights.write(
        posts, tmp_path_factory.mktemp("eventful") / "r.html", document_map=False
    )


@pytest.fixture(scope="module")
def forty(posts, tmp_path_factory):
    stations = pd.Series(
        [f"Station Northeast {n % 40}" for n in range(len(posts))], name="station"
    )
    path = tmp_path_factory.mktemp("forty") / "r.html"
    return flights.write(
        posts, path, by=stations.set_axis(posts.index), document_map=False
    )


def test_a_burst_in_one_group_is_named_and_leads_to_its_texts(reader, posts):
    sentence = reader.text("#findings .change a")
    assert re.match(r"Cancelled flights spiked in Boreal .*22 Feb", sentence)
    n = int(re.search(r": (\d+) of", sentence)[1])
    assert n in (85, 85 + 23, 16 + 85 + 23)
    reader.use("#summary .timeline .copy")
    assert [int(row[1]) for row in reader.paste()[1:]] == BURST
    reader.use("#findings .change a")
    assert reader.text("#status b") == f"{n} documents."
    own = posts.loc[reader.texts(LABELS)]
    assert about(own, 0).all()
    assert set(own["airline"]) == {"Boreal"}
    assert own["date"].between(DAYS[5], DAYS[7]).all()


def test_a_spike_is_no_growth_and_a_late_group_is_blamed(reader, eventful):
    lines = (
        reader.open(eventful).use("nav [href='#changes']").texts("#changes figcaption")
    )
    (fees,) = [line for line in lines if line.startswith("Fees")]
    assert re.match(r"Fees spiked( in Veteran)? during 19 Feb – 21 Feb 2015", fees)
    (delays,) = [line for line in lines if line.startswith("Delays stepped up on 22")]
    assert "a changing mix of groups, above all Latecomer, could explain this" in delays


def test_a_theme_names_all_the_groups_it_stands_out_in(reader):
    reader.use(".row[href='#topic-9']").unfold()
    assert reader.find(".open .higher").is_displayed()
    assert sorted(reader.texts(".open .higher a")) == FOND_OF_CREW


def test_a_group_shows_its_differences_with_ranges(reader, posts):
    reader.use("nav [href='#groups']").use("thead [href='#group-0']").unfold()
    own = posts[posts["airline"] == "Aurora"]
    for kind, theme in ("higher", 6), ("lower", 9):
        line = reader.text(f".open .{kind} li:has([href^='#topic-{theme}?'])")
        k, n = about(own, theme).sum(), len(own)
        assert numbers(line)[:3] == pytest.approx(
            [k / n, *binomtest(k, n).proportion_ci()], abs=0.011
        )
    own = posts[posts["airline"] == "Ember"]
    reader.back().use("thead [href='#group-4']")
    said = f"{len(own)} documents, but only {own['text'].nunique()} different texts."
    assert reader.text(".open .total") == said


def test_a_cell_leads_to_its_texts_at_either_level(reader, posts):
    is_boreal = posts["airline"] == "Boreal"
    reader.use("nav [href='#groups']")
    assert not reader.find("#groups td [href='#topic-4?group=1']").is_displayed()
    reader.use("#groups td [href='#broad-1?group=1']")
    assert (
        reader.text("#status b")
        == f"{sum(is_boreal & about(posts, 3, 4, 5))} documents."
    )
    reader.back().use("nav [href='#changes']").select("level", "Fine themes")
    reader.use("#changes td [href='#topic-4?period=2']")
    own = posts[about(posts, 4) & (posts["date"] == DAYS[2])]
    assert reader.text("#status b") == f"{len(own)} documents."


def test_a_chart_has_a_whole_band_a_last_label_and_a_clear_readout(reader, posts):
    def expected(day):
        own = about(posts[(posts["date"] == DAYS[day]) & (posts["text"] != "")], 0)
        return f"{16 + day} Feb 2015: {own.sum()} of {len(own)} documents ("

    reader.use(".row[href='#topic-0']").unfold()
    assert {"16 Feb 2015", "24 Feb 2015"} <= set(reader.texts(".open .ticks text"))
    reader.use(".open .timeline .copy")
    highest = max(numbers(row[-1])[0] for row in reader.paste()[1:])
    assert max(numbers(" ".join(reader.texts(".open .chart text")))) >= highest

    reader.run("scrollTo(0, 0)")
    reader.find(".open .chart").send_keys(Keys.HOME, Keys.ARROW_RIGHT)
    assert reader.settle().text(".open .readout").startswith(expected(1))
    assert reader.is_seen(".open .readout")
    caption, resting = reader.text(".open figcaption"), expected(8)
    x, y = centre(reader.boxes(".open [aria-label='dot'] > *")[6])
    reader.point(x, y)
    assert reader.text(".open .readout").startswith(expected(6))
    # A browser cancels the pointer when a finger starts to scroll.
    reader.run(
        "arguments[0].dispatchEvent(new PointerEvent('pointercancel'))",
        reader.find(".open .chart"),
    )
    assert reader.text(".open .readout").startswith(resting)
    assert reader.text(".open figcaption") == caption


def test_numbers_can_be_pasted(reader, posts):
    reader.use("#sizes .copy")
    rows = {name: (int(n), share) for name, _, n, share in reader.paste()[1:]}
    n = about(posts, 3).sum()
    assert rows["Lost bags"] == (n, f"{n / sum(posts['text'] != ''):.2%}")
    reader.use("nav [href='#groups']").use("#groups .copy")
    header, totals, *rows = reader.paste()
    assert (header[1:], totals[1]) == (
        flights.AIRLINES,
        str(sum(posts["airline"] == "Aurora")),
    )
    assert len(rows) == 5
    assert all(re.fullmatch(r"[\d.]+%", cell) for row in rows for cell in row[1:])
    reader.use("nav [href='#outcome']")
    assert {"Lost bags", "Delays", "Telephone"} <= set(
        reader.texts(".drivers .names text")
    )
    reader.use(".drivers .copy")
    differences = {row[0]: float(row[4]) for row in reader.paste()[1:]}
    assert differences["Lost bags"] == pytest.approx(-2, abs=0.2)


def test_forty_groups_on_a_phone(page, forty):
    page.open(forty, "#groups?level=fine", (PHONE[0], 400))
    assert len(page.texts("#groups thead a")) == 40
    assert page.fits()
    page.find("#groups tbody th a").send_keys(
        Keys.ARROW_RIGHT * 30, Keys.ARROW_DOWN * 14
    )
    assert page.is_focus_seen()
    column = page.run("return document.activeElement.parentNode.cellIndex")
    assert column >= 30
    assert page.is_seen(f"#groups thead th:nth-child({column + 1}) a")
    # No heading that has scrolled by lies over the pinned column.
    assert page.is_seen("#groups thead th")
    for key in [Keys.ARROW_LEFT] * 5 + [Keys.ARROW_UP] * 12:
        page.press(key)
        assert page.is_focus_seen()
    page.find("#groups thead th:last-child a").send_keys(Keys.NULL)
    for _ in range(6):
        page.driver.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
        assert page.settle().is_focus_seen()
    page.press(Keys.ENTER)
    assert page.text(".open h2").startswith("Station")
    assert page.back().is_focus_seen()


VIEWS = (
    "summary themes groups group-1 changes outcome topic-0 texts?q=refund map method"
)


def test_large_text_on_a_phone(page, posts_report):
    page.open(posts_report, size=PHONE).run(
        "document.documentElement.style.fontSize = '150%'"
    )
    for view in VIEWS.split():
        page.run("location.hash = arguments[0]", view)
        assert page.settle().fits(), view
        assert not page.broken_words(".open :is(.name, h2, th)"), view
    page.find("nav a").send_keys(Keys.NULL)
    (link,) = page.boxes("nav a:first-child")[:1]
    assert min(link["x"], link["y"]) >= 4  # Room for its focus ring


def test_axe_finds_nothing_serious(page, posts_report):
    # The rules do not depend on the browser, so each takes one width.
    page.open(posts_report, size=PHONE if page.driver.name == "firefox" else LAPTOP)
    for view in VIEWS.split():
        page.run("location.hash = arguments[0]", view)
        assert page.settle().violations() == [], view


def read_print(page):
    """Return each sheet's text, and the size of the smallest type."""
    sizes = []

    def measure(text, matrix, text_matrix, font, size):
        if text.strip():
            sizes.append(abs(size * matrix[0] * text_matrix[0]) or np.inf)

    sheets = pypdf.PdfReader(io.BytesIO(page.pdf())).pages
    texts = [sheet.extract_text(visitor_text=measure) for sheet in sheets]
    return [
        "".join(text.replace("ﬂ", "fl").replace("ﬁ", "fi").split()) for text in texts
    ], min(sizes)


def test_print(reader, eventful):
    reader.open(eventful)
    n_charts = len(reader.texts("#summary .timeline"))
    sheets, smallest = read_print(reader)
    assert len(sheets) <= 3
    assert smallest >= 7.5
    assert n_charts == 3
    assert "".join(sheets).partition("Thelargestchanges")[2].count("24Feb2015") >= 3
    assert all(name.replace(" ", "") in "".join(sheets) for name in NAMES)
    assert "Copy" not in "".join(sheets)

    sheets, smallest = read_print(reader.use(".row[href='#topic-4']"))
    assert "Refunds" in sheets[0].partition("Row")[0]
    assert smallest >= 7.5
