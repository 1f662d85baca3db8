"""Every size in the report is what a pivot table of the mentions gives."""

import re

import numpy as np
import pandas as pd
import pytest

from sktopic.datasets import make_topic_corpus
from sktopic.inspection import EditedTopics
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._report.report import write_report
from sktopic.inspection._views.tables import describe_topics
from tests.inspection.known import true_model
from tests.inspection.reports import Report, numbers, text_of

NAMES = list("ABCDEF")
N_ROWS, N_BLANK = 1200, 30
ROWS = np.arange(N_ROWS)
REGION = pd.Series(np.where(ROWS % 2, "north", "south"), name="region")
PLAN = pd.Series(np.where(ROWS // 2 % 2, "free", "paid"), name="plan")
LIKED, WISHED = "What did you like?", "What should change?"


@pytest.fixture(scope="module")
def analysed():
    corpus = make_topic_corpus(N_ROWS, 6, concentration=0.05, random_state=0)
    # "F" is the main topic of no document.
    mixtures = (corpus.mixtures + 0.01) * [1, 1, 1, 1, 1, 0]
    model = EditedTopics(true_model(corpus), names=dict(enumerate(NAMES)))
    texts = [*corpus.data[:-N_BLANK], *[""] * N_BLANK]
    analysis = Shareable(model, texts, mixtures, mask=True)
    return analysis, describe_topics(analysis, 10)


@pytest.fixture
def report(analysed, tmp_path):
    """Write the report of mentions drawn with these odds of the first topics."""
    analysis, table = analysed

    def write(*odds, **options):
        usual = [0.1, 0.2, 0.15, 0.05, 0.3, 0.4]
        odds = np.column_stack(np.broadcast_arrays(*odds, *usual[len(odds) :]))
        marks = np.random.default_rng(0).random((N_ROWS, 6)) < odds
        analysis.marks = marks & ~analysis.is_blank[:, None]
        path = tmp_path / "r.html"
        shown = {"title": "T", "excerpt_length": 0, "document_map": False}
        write_report(analysis, table, path, **shown, **options)
        marks = pd.DataFrame(marks, columns=NAMES)[:-N_BLANK]
        return Report(path), marks.assign(Other=~marks.any(axis=1))

    return write


def pivot(marks, by, weights=1):
    """Return the weighted share of each topic (rows) in each group (columns)."""
    weights = pd.Series(weights, ROWS)[marks.index]
    sums = marks.mul(weights, axis=0).groupby(by).sum()
    return sums.T / weights.groupby(by).sum()


def kish(weights):
    return f"{weights.sum() ** 2 / np.square(weights).sum():,.0f}"


def check_table(table, expected):
    rows = {
        row.a.text: numbers(row.text) for row in table.select("tbody tr:not(.counts)")
    }
    assert set(rows) == set(expected.index[expected.any(axis=1)])
    for name, shares in rows.items():
        assert shares == pytest.approx(expected.loc[name].tolist(), abs=0.0051)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_one_number_everywhere(report, is_weighted):
    heavy, years = ROWS % 5 == 0, pd.Series(2020 + ROWS // 400)
    weights = pd.Series(1 + 8 * heavy * is_weighted)
    page, marks = report(
        np.where(heavy, 0.9, 0.02),
        by=REGION,
        dates=years,
        weights=weights if is_weighted else None,
    )
    shares = pivot(marks, lambda _: "all", weights)["all"]
    order = [*shares[NAMES].sort_values(ascending=False).index, "Other"]
    assert order[0] == ("A" if is_weighted else "F")
    assert page.texts("#sizes .name bdi") == page.texts("[id^=topic-] h2") == order
    assert "30 more documents" in page.text("#blank")
    rows, cards = page.texts("#sizes .row"), page.texts("[id^=topic-] .total")
    for name, row, card in zip(order, rows, cards, strict=True):
        assert numbers(row + card) == pytest.approx([shares[name]] * 2, abs=0.0051)
        assert row.endswith(f"({marks[name].sum()})")
        assert card.endswith(f"{marks[name].sum()} of 1,170 documents")

    families = page.soup.select(".family")
    assert families
    for family in families:
        any_of = marks[[link.text for link in family.select("a")]].any(axis=1)
        share = np.average(any_of, weights=weights[marks.index])
        assert numbers(family.text)[0] == pytest.approx(share, abs=0.0051)
        assert family.small.text == f"({any_of.sum():,})"

    own = weights[marks.index]
    for section, by in [("#groups", REGION), ("#changes", years)]:
        check_table(page.soup.select_one(f"{section} table"), pivot(marks, by, weights))
        totals = [page.texts(f"{section} .counts:nth-child({n}) td") for n in (1, 2)]
        assert totals[0] == own.groupby(by).size().astype(str).tolist()
        assert totals[1] == own.groupby(by).agg(kish).tolist() * is_weighted
    (timeline,) = page.data["series"]
    drawn = np.array(timeline["themes"]["topic-other"])[:, 1]
    assert drawn == pytest.approx(pivot(marks, years, weights).loc["Other"], abs=1e-4)
    if is_weighted:
        assert f"effective size is {kish(own)}" in page.text("#weights")
        effective = [str(period["effective"]) for period in timeline["periods"]]
        assert effective == totals[1]


def test_a_few_heavy_weights_prove_nothing(report):
    is_heavy = (ROWS < 4) & (REGION == "north")
    odds = np.where(is_heavy, 1, 0.1)
    page, _ = report(odds, by=REGION, weights=np.where(is_heavy, 300, 1) * (ROWS != 50))
    north, south = numbers(page.text("#groups tr:has([href='#topic-0'])"))
    assert north > 4 * south
    assert not page.texts("#differences a")
    assert "weight of 0: 1 document" in page.text("#weights")
    assert "1,169 documents" in page.text(".lead")


def test_each_question_has_its_own_total(report):
    # The north, and the later years, mostly answer the question that "A" belongs to.
    is_keen = (REGION == "north") | (ROWS >= 600)
    is_liked = (np.random.default_rng(1).random(N_ROWS) < 0.1) ^ is_keen
    questions = pd.Series(np.where(is_liked, LIKED, WISHED))
    odds = (
        np.where(is_liked, 0.6, 0),
        np.where(~is_liked & (REGION == "north"), 0.9, 0.2),
    )
    options = {"by": REGION, "dates": 2020 + ROWS // 400}
    pooled, _ = report(*odds, **options)
    assert "about A" in pooled.text("#differences")
    assert "A" in pooled.texts("#trends b")

    page, marks = report(*odds, **options, questions=questions, groups=ROWS // 2)
    (finding,) = [f for f in page.texts("#differences li") if "Other" not in f]
    assert re.search(rf"north has more about B: .* “{re.escape(WISHED)}”", finding)
    assert "A" not in page.texts("#trends b")
    assert "1,170 answers to 2 questions" in page.text(".lead")
    assert "document" not in " ".join(page.texts(".view"))

    order = questions.unique()
    shares = pivot(marks, questions)[order].reindex([*NAMES, "Other"])
    shares.insert(0, "all", marks.mean())
    check_table(page.soup.select_one("#themes"), shares)
    tables, lines = page.soup.select("#groups table"), page.texts(".largest")
    for question, table, line in zip(order, tables, lines, strict=True):
        own = marks[questions[marks.index] == question]
        check_table(table, pivot(own, REGION))
        assert line.startswith(f"“{question}” ({len(own)} answers")
        assert f"{own['F'].sum()} of {len(own)} answers" in page.text("#topic-5")


def test_questions_are_text_that_can_be_long_and_alike(report):
    opening = "<b>Thinking of your last visit to one of our shops, and of that alone, "
    texts = [f"{opening}what {end}?" for end in ("went well", "went badly")]
    texts += [f"Write to {name}@example.org" for name in ("ann", "bo")]
    page, _ = report(questions=np.resize(texts, N_ROWS))
    assert page.texts(".largest .question bdi")[:2] == texts[:2]
    assert page.texts("#themes thead bdi") == [
        "…what went well?",
        "…what went badly?",
        "Write to [e-mail] (3)",
        "Write to [e-mail] (4)",
    ]
    assert "example.org" not in page.html


def test_bad_questions_and_weights(report):
    for options, message in [
        ({"questions": [None, *"a" * 1199]}, "questions is missing for 1 answer"),
        ({"questions": ROWS}, "1200 different questions"),
        ({"weights": [-1, *[1] * 1199]}, "negative"),
    ]:
        with pytest.raises(ValueError, match=message):
            report(**options)


def test_columns_are_compared_alone_and_together(report):
    north, paid = REGION == "north", PLAN == "paid"
    plan = PLAN.where(ROWS >= 40)
    odds = (
        0.1 + 0.3 * north,
        0.1 + 0.25 * north + 0.25 * paid,
        0.1 + 0.5 * (north & paid),
    )
    page, marks = report(*odds, by=[REGION, plan])
    found = {
        tuple(map(text_of, li.select("b")))
        for li in page.soup.select("#differences li")
    }
    found = {pair for pair in found if pair[1] != "Other"}
    assert found == {
        ("north", "A"),
        ("north", "B"),
        ("paid", "B"),
        ("north, paid", "C"),
    }
    assert page.texts("#topic-0 .higher a, #topic-0 .lower a") == ["north", "south"]

    alone, together = page.soup.select("#groups table")
    check_table(alone, pivot(marks, REGION).join(pivot(marks, plan)))
    check_table(together, pivot(marks, [REGION, plan]))
    assert together.find_parent("details")
    assert "By plan: Left out for lack of a group: 40" in page.text("#groups")
    ids = [node["id"] for node in page.soup.select("[id]")]
    assert len(ids) == len(set(ids))


def test_a_column_of_years_among_others_is_the_time(report):
    years = pd.Series(2020 + ROWS // 400, name="year")
    page, _ = report(0.1 + 0.2 * (years - 2020), by=pd.concat([REGION, years], axis=1))
    assert re.match("A (grew|stepped up)", page.text("#trends a"))
    assert "could explain" not in page.text("#trends")


def test_each_ticked_box_is_a_group(report):
    ticks = np.random.default_rng(1).random((N_ROWS, 3)) < 0.5
    boxes = pd.DataFrame(ticks, columns=["Chat", "Email", "Shop"])
    cells = pd.Series([", ".join(boxes.columns[row]) for row in ticks], name="channel")
    page, marks = report(np.where(boxes["Chat"], 0.5, 0.1), by=cells)
    shares = pd.DataFrame({box: pivot(marks, boxes[box])[True] for box in boxes})
    check_table(page.soup.select_one("#groups table"), shares)
    assert "can be in several groups" in page.text("#groups")
    finding = page.text("#differences a")
    assert finding.startswith("Chat has more about A")
    lacking = marks["A"][(~boxes["Chat"] & boxes.any(axis=1))[marks.index]].mean()
    assert numbers(finding) == pytest.approx([shares["Chat"]["A"], lacking], abs=0.0051)


@pytest.mark.slow
def test_more_tables_make_no_more_chance_findings(report):
    rng, n_with_findings = np.random.default_rng(0), 0
    for _ in range(15):
        region, plan, questions = rng.integers(3, size=(3, N_ROWS))
        page, _ = report(by=[region, plan], questions=questions)
        n_with_findings += bool(page.texts("#differences a"))
    assert n_with_findings <= 2  # Nine tables at 5% each would give six.
