"""What the report says of outcomes, of checked rows, and of an earlier round."""

import re

import numpy as np
import pytest
import statsmodels.api as sm

from sktopic.inspection import checked_counts
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report.inputs import Checks, Earlier, Proposal
from sktopic.inspection._report.report import write_report
from sktopic.inspection._views.tables import describe_topics
from tests.inspection import flights
from tests.inspection.flights import NAMES, about
from tests.inspection.reports import Report, numbers

CAVEAT = "leave out coding errors"


@pytest.fixture(scope="module")
def report(posts_report):
    return Report(posts_report)


@pytest.fixture(scope="module")
def analysis(posts):
    model, mixtures = flights.fitted(posts[:900])
    return Shareable(model, posts["text"][:900], mixtures, mask=True)


def write(analysis, folder, **options):
    shown = {"title": "T", "excerpt_length": 300, "document_map": False}
    path = folder / "r.html"
    write_report(analysis, describe_topics(analysis, 10), path, **shown, **options)
    return Report(path)


def signed(text):
    return [float(n.replace("−", "-")) for n in re.findall(r"[+−][\d.]*\d", text)]


def test_broad_themes_count_a_document_once(report, posts):
    for parent in range(4):
        own = range(3 * parent, 3 * parent + 3)
        row = report.soup.select_one(f"#sizes [data-theme=broad-{parent}]")
        assert row.small.text == f"({about(posts, *own).sum():,})"
        fine = {name.text for name in row.parent.select("a .name bdi")}
        assert fine == {NAMES[n] for n in own}


def test_findings_are_ranked_and_say_each_thing_once(report):
    excesses = [abs(signed(text)[0]) for text in report.texts("#findings .excess")]
    assert excesses == sorted(excesses, reverse=True)
    lines = report.texts("#findings a")
    assert lines[0].startswith("Aurora has more about Wifi:")
    assert all(line.count(". ") == 0 for line in lines)
    # Neither the broad theme of these, nor the lack of them elsewhere, is news.
    assert sum("Wifi" in line for line in lines) == 1
    assert sum("spiked" in line for line in lines) == 1


def test_the_three_that_cost_most(report, posts):
    posts = posts[posts["text"] != ""]
    marks = np.column_stack([about(posts, n) for n in range(12)]).astype(float)
    fit = sm.OLS(posts["stars"].to_numpy(), sm.add_constant(marks)).fit()
    assert report.texts("#costs b") == ["Lost bags", "Delays", "Telephone"]
    for line, theme in zip(report.texts("#costs a"), [3, 1, 10], strict=True):
        difference, low, high = signed(line)
        assert difference == pytest.approx(fit.params[1 + theme], abs=0.006)
        assert low < difference < high
        assert f"average {posts['stars'][about(posts, theme)].mean():.2f}," in line
    assert "associations" in report.text("#notes")


@pytest.mark.slow
def test_an_outcome_of_yes_or_no(analysis, posts, tmp_path):
    churned = (
        (posts["stars"][:900] < 3).map({True: "yes", False: "no"}).rename("churned")
    )
    page = write(analysis, tmp_path, outcome=churned)
    assert re.search(
        r"Lost bags average \d+%, a difference of \+\d\d\.\d points",
        page.text("#costs a"),
    )
    assert {tag for tags in page.documents()["tags"] for tag in tags} == {"yes", "no"}
    shuffled = np.random.default_rng(0).permutation(churned)
    assert "No theme goes with" in write(analysis, tmp_path, outcome=shuffled).text(
        "#notes"
    )


def test_every_range_says_that_it_leaves_coding_errors_out(report):
    views = report.soup.select(".view")
    ranged = [v for v in views if "likely" in v.text.lower() or v.select("figure")]
    assert len(ranged) > 20
    assert all(CAVEAT in view.text for view in ranged)
    assert "no person has checked" in report.text("#summary")


def test_checks_correct_the_counts(analysis, tmp_path):
    # The model has missed the fees of every post on refunds.
    truth = analysis.marks.copy()
    truth[:, 5] |= truth[:, 4]
    is_checked = (np.arange(900) % 3 == 0) & ~analysis.is_blank
    page = write(analysis, tmp_path, checks=Checks(truth, is_checked))
    answers = np.flatnonzero(~analysis.is_blank)
    expected = checked_counts(
        [np.flatnonzero(analysis.marks[row]).tolist() for row in answers],
        [
            np.flatnonzero(truth[row]).tolist() if is_checked[row] else None
            for row in answers
        ],
    )
    expected = expected.reset_index().set_index("code").loc[5]
    columns = ["predicted", "estimate", "low", "high", "precision", "recall"]
    row = numbers(page.text("#checks tr:has([href='#topic-5'])"))
    assert row == pytest.approx(expected[columns].tolist(), abs=0.011)
    assert row[0] < row[2] < truth[answers, 5].mean() < row[3]
    assert numbers(page.text("#topic-5 .corrected")) == row[1:]
    assert f"checked {is_checked.sum()} documents" in page.text("#summary")
    assert not write(
        analysis, tmp_path, checks=Checks(truth, ~np.ones(900, bool))
    ).texts("#checks")


def test_an_earlier_round(analysis, tmp_path):
    old = Tally.of(analysis)
    old.marks[:, 11] = False
    old.marks[100:, 3] = False
    earlier = Earlier(old, "ann@example.org's file", is_new=np.arange(12) == 11)
    rows = np.flatnonzero(analysis.marks[:, 7])[:15]
    proposed = [Proposal("<b>Hot food", ["soup", "pie"], rows)]
    page = write(analysis, tmp_path, earlier=earlier, proposed=proposed)
    lines = [line for line in page.texts("#findings a") if "Other" not in line]
    now, n = analysis.marks[:, 3].sum(), len(old)
    assert lines[0].startswith(f"Lost bags grew since [e-mail]'s file: {now} of {n}")
    assert numbers(lines[0])[1] == pytest.approx(old.shares[3], abs=0.001)
    assert not any(line.startswith("Website") for line in lines)
    assert page.text("#earlier tr:has([href='#topic-11'])").endswith("new")
    assert page.text(".proposals li") == "<b>Hot food, in 15 documents: soup, pie"
    tagged = page.documents()["tags"].map(lambda tags: "<b>Hot food" in tags)
    assert set(tagged.index[tagged]) == set(analysis.index[rows])
