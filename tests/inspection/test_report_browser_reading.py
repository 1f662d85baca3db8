"""Reading and searching the report, in two browsers."""

import re

import pytest
from selenium.webdriver import Keys

from tests.inspection import flights
from tests.inspection.browsers import PHONE
from tests.inspection.flights import DAYS, NAMES, about

# One worker, so that each browser starts once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]

LABELS = "#quotes cite a"


def holding(posts, pattern):
    return posts[posts["text"].str.contains(pattern, case=False)]


def test_one_number_and_twenty_texts(reader, posts):
    own, total = posts[about(posts, 3)], (posts["text"] != "").sum()
    assert reader.is_seen("#sizes summary")
    sizes = [
        int(n.strip("()").replace(",", ""))
        for n in reader.texts("#sizes > ol > li > * > .row .size small")
    ]
    assert sizes == sorted(sizes, reverse=True)
    assert f"in {total:,} documents" in reader.text(".lead")
    assert (
        reader.text(".row[href='#topic-3']")
        == f"Lost bags {len(own) / total:.0%} ({len(own)})"
    )

    reader.use(".row[href='#topic-3']")
    assert reader.text(".open .total").endswith(f"{len(own)} of {total:,} documents")
    assert reader.text("#status b") == f"{len(own)} documents."
    first = reader.texts(LABELS)
    assert reader.texts("#quotes p") == own["text"][first].tolist()
    for text, mark in zip(
        own["text"][first], reader.texts("#quotes mark"), strict=True
    ):
        assert mark in text.split(", but ")
        assert re.search("luggage|suitcase|carousel", mark)
    second = reader.use("#pages [rel=next]").texts(LABELS)
    assert reader.is_seen("#quotes p")
    assert len({*first, *second} & {*own.index}) == 40
    assert reader.back().texts(LABELS) == first


def test_filters_narrow_a_list_and_are_in_its_address(reader, posts):
    reader.use("[href='#broad-1']").select("group", "Boreal").select(
        "period", "17 Feb 2015"
    )
    reader.select("outcome", "2")
    own = posts[
        about(posts, 3, 4, 5)
        & (posts["airline"] == "Boreal")
        & (posts["date"] == DAYS[1])
    ]
    assert sorted(reader.texts(LABELS)) == sorted(own.index[own["stars"] == 2])
    reader.driver.refresh()
    assert reader.settle().text("#status b") == f"{sum(own['stars'] == 2)} documents."
    assert reader.back().text("#status b") == f"{len(own)} documents."
    assert reader.find("[name=outcome]").get_property("value") == ""


def test_search_counts_every_document(reader, posts):
    own = holding(posts, "refund")
    forms = f"refund ({len(own) - 11}), refunded (11)"
    said = f"{len(own)} documents hold “refund” in some form: {forms}."
    assert reader.search("refund").startswith(said)
    spread = dict(line.rsplit(" ", 1) for line in reader.texts("#spread li"))
    expected = {
        name: str(about(own, n).sum())
        for n, name in enumerate(NAMES)
        if about(own, n).any()
    }
    assert spread == expected | {"Other": "5"}
    reader.unfold()
    reader.use("#spread [href$='topic-other']")
    assert reader.texts("#quotes .hit") == ["Refunded"] * 5

    assert reader.search("unhappy") == "11 documents hold “unhappy”."
    assert sorted(reader.texts(LABELS)) == sorted(holding(posts, "unhappy").index)
    assert (
        reader.search("misled")
        == "6 documents hold “misled”. The quotes in this file show it in none."
    )
    for word, doubt in ("voucher", ""), ("refund", "At least "):
        both = holding(holding(posts, "luggage"), word)
        assert reader.search(f"luggage {word}s").startswith(f"{doubt}{len(both)} doc")
    assert reader.search("lagoon") == "1 document holds “lagoon”."
    for query in "zabrowski", "absent", "(", '""', "*":
        assert reader.search(query).startswith("No quote holds")


def test_search_knows_spellings_names_and_rows(reader, posts):
    for query, pattern, place in [
        ("wi-fi", "wi-?fi", "Wifi"),
        ("cancellations", "cancel", "Cancelled flights"),
        ("LEGR", "legroom", "Seats"),
    ]:
        assert f"{len(holding(posts, pattern))} documents hold" in reader.search(query)
        assert place in reader.texts("#places a")[:2]
    for query, place in [
        ("cafe meals", "Café meals"),
        ("topic 7", "Café meals"),
        ("fjord", "Fjord Lines"),
    ]:
        reader.search(query)
        assert reader.text("#places a") == place
    reader.search("row 854")
    assert (reader.texts(LABELS), reader.texts("#places a")) == (["Row 854"], [])
    assert reader.text("#quotes p") == posts["text"]["Row 854"]
    for query, hit in ("c#", "C#"), ('"blue lagoon"', "blue lagoon"):
        reader.search(query)
        assert reader.texts("#quotes .hit") == [hit]
    reader.search('"lagoon blue"')
    assert not reader.texts(LABELS)
    # All of these searches are one step back.
    assert reader.back().is_seen("#sizes h2")


def test_a_text_from_a_search_stays_and_leads_to_the_next_match(reader):
    reader.search("unhappy")
    labels = reader.texts(LABELS)
    reader.use(LABELS)
    for x in 100, 102:
        reader.point(x, 300, "mouse", press=False)
    assert (reader.texts(LABELS), reader.texts("#quotes .hit")) == (
        labels[:1],
        ["unhappy"],
    )
    reader.use("#pages [rel=next]").press(Keys.ENTER)
    assert reader.texts(LABELS) == labels[2:3]
    reader.driver.refresh()
    assert reader.settle().texts(LABELS) == labels[2:3]
    assert reader.use("#pages [rel=up]").texts(LABELS) == labels


def test_the_texts_of_no_theme(reader, posts):
    reader.use("#other a")
    assert "14 more documents" in reader.text(".open .note")
    own = posts[(posts["themes"].str.len() == 0) & (posts["text"] != "")]
    assert sorted(reader.texts(LABELS)) == sorted(own.index)


def test_quotes_are_plain_text(reader):
    reader.search("surcharge for")
    assert re.fullmatch(r"Fee & surcharge for \w+\.?", reader.text("#quotes p"))
    reader.search("lagoon")
    reader.select("theme", "Café meals")
    # Each emoji before it would shift the mark by one.
    assert reader.text("#quotes mark").startswith(("😀😀 A coffee", "A coffee"))
    assert reader.text("#quotes mark").endswith(("snack", "blue"))


def test_the_address_decides_after_sorting(reader):
    reader.use("nav [href='#themes']").select("order", "By name")
    names = reader.texts("#themes tr[data-level=fine] a")
    assert names == sorted(NAMES, key=lambda name: name.replace("é", "e"))
    reader.use("#themes [href='#topic-11']").driver.refresh()
    assert reader.settle().text(".open h2") == "Website"
    assert reader.driver.title.startswith("Website")
    assert reader.back().texts("#themes tr[data-level=fine] a") == names
    assert reader.driver.switch_to.active_element.text == "Website"
    assert reader.is_focus_seen()


def test_from_the_summary_to_a_text_by_tab_alone(page, posts_report):
    page.open(posts_report, size=PHONE)

    def tab_to(selector):
        for _ in range(40):
            page.press(Keys.TAB)
            assert page.is_focus_seen()
            if page.run(
                "return document.activeElement.matches(arguments[0])", selector
            ):
                return page.press(Keys.ENTER)
        pytest.fail(f"Tab does not reach {selector}.")

    tab_to("#sizes summary")
    assert not page.find("#sizes details a").is_displayed()
    page.press(Keys.ENTER)
    tab_to(".row[href='#topic-1']")
    tab_to(LABELS)
    assert page.text("#pages span").startswith("Text 1 of")
    page.back().back()
    assert page.driver.switch_to.active_element.get_attribute("hash") == "#topic-1"
    assert page.is_focus_seen()


def test_a_report_without_quotes_still_counts(page, posts, tmp_path):
    page.open(flights.write(posts, tmp_path / "r.html", excerpt_length=0))
    page.use("#findings .change a")
    assert re.fullmatch(
        r"\d+ documents\. This report quotes no text\.", page.text("#status b")
    )
    assert page.search("voucher").startswith(f"{len(holding(posts, 'voucher'))} doc")
    assert "Rare words have no count" in page.search("unhappy")
    assert "quotes no text" in page.search("row 17")
    page.use("nav [href='#map']").use("#next")
    assert "does not quote" in page.text("#dot div p")


def test_without_scripts_all_views_follow_each_other(page, posts_report, tmp_path):
    path = tmp_path / "r.html"
    html = posts_report.read_text("utf-8")
    path.write_text(re.sub(r"(?s)<script.*?</script>", "", html), "utf-8")
    page.driver.get(path.as_uri())
    page.find(".row[href='#topic-3']").click()
    assert page.is_seen("#topic-3 h2")
    page.find("#topic-3 .examples summary").click()
    assert re.search("luggage|suitcase", page.find("#topic-3 .typical").text)
    assert page.find("#groups [data-level=fine] td").is_displayed()
    assert not page.find("#search").is_displayed()
