"""What the report says. test_report_in_browsers.py tries how it behaves."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import silhouette_score

from sktopic.datasets import make_topic_corpus
from sktopic.inspection import (
    EditedTopics,
    top_documents,
    topic_report,
    topic_table,
)
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._views.colors import topic_colors
from tests.inspection.known import model_of, true_model
from tests.inspection.reports import Report, numbers


@pytest.fixture
def report(planted, tmp_path):
    """Write the report of the planted topics, named A to D, or of others."""

    def write(model=None, texts=None, **options):
        if model is None:
            model = EditedTopics(true_model(planted), names=dict(enumerate("ABCD")))
        if texts is None:
            texts, options = planted.data, {"mixtures": planted.mixtures} | options
        options = {"document_map": False} | options
        return Report(topic_report(model, texts, tmp_path / "r.html", **options))

    return write


def marks_of(planted):
    return pd.DataFrame(
        Analysis(true_model(planted), planted.data, planted.mixtures).marks
    )


def test_it_opens_with_sizes_and_without_jargon(report, planted):
    texts = [*planted.data, *["lorem ipsum dolor"] * 60, *[""] * 40]
    page = report(texts=texts)
    counts = Analysis(true_model(planted), texts).marks.sum(axis=0)
    order = np.argsort(-counts, kind="stable")
    assert page.texts("#sizes .row") == [
        *(f"{'ABCD'[n]} {counts[n] / 460:.0%} ({counts[n]})" for n in order),
        "Other 13% (60)",
    ]
    assert page.text(".lead").startswith("4 themes in 460 documents.")
    assert "40 more documents" in page.text("#blank")
    assert "40 more documents" in page.text("#topic-other")

    page = report(by=planted.target, dates=2000 + planted.target, document_map=True)
    assert "NPMI" in page.text("#method")
    plain = " ".join(page.texts(".view:not(#method)"))
    assert not re.search(r"(?i)npmi|bootstrap|prevalence|\bnan\b", plain)
    views = {f"#{node['id']}" for node in page.soup.select(".view")}
    assert {a["href"].partition("?")[0] for a in page.soup.select("a[href]")} <= views


def test_a_card(report, planted):
    model = EditedTopics(
        true_model(planted), descriptions={2: "All on two."}, merged=[[0, 1]]
    )
    page, row = (
        report(model),
        topic_table(model, planted.data, mixtures=planted.mixtures).loc[2],
    )
    assert page.text("#topic-2 h2") == row["name"]
    assert page.text("#topic-2 .description") == "All on two."
    assert page.text("#topic-2 .words") == ", ".join(planted.topics[2][:10])
    assert numbers(page.text("#topic-2 .coverage"))[0] == round(row["coverage"], 2)
    assert "merged from 0, 1" in page.text("#topic-0")

    typical, best = (
        [int(label.split()[1]) for label in page.texts(f"#topic-2 .{kind} cite bdi")]
        for kind in ("typical", "best")
    )
    assert len(typical) == len(best) == 3
    assert planted.mixtures[typical, 2].max() < planted.mixtures[best, 2].min()
    rows = top_documents(model, planted.data, 3, mixtures=planted.mixtures)
    labels = [f"Document {n}" for n in rows.query("topic == 2")["document"]]
    assert page.texts("#topic-2 .best cite bdi") == labels


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("My cat purrs, but the bus was late", "the bus was late"),
        ("Mail  ann@example.org: cat purrs, but bus  5550 1234 56 is late", None),
        ("<p>My cat &amp; kitten purr.</p><p>The <b>bus</b> was late.</p>", None),
        (f"{'My cat purrs a lot. ' * 40}{'The bus was late. ' * 9}", None),
    ],
)
def test_quotes_mark_the_mention(report, text, marked):
    model = model_of([[3, 2, 0, 0], [0, 0, 2, 1]], ["cat", "purrs", "bus", "late"])
    model[0].analyzer = re.compile("cat|purrs|bus|late").findall
    page = report(model, [text, "cat cat purrs", "purrs and purrs"])
    (quote,), (mark,) = page.texts("#topic-1 blockquote p"), page.texts("#topic-1 mark")
    assert re.fullmatch(marked or r"(The )?bus .*late\.?", mark)
    assert "cat" not in mark
    assert len(quote) <= 300
    assert not re.search("ann@|5550|1234|<|&amp;", quote)
    assert not re.search("bus|late", " ".join(page.texts("#topic-0 mark")))


def test_families(report):
    corpus = make_topic_corpus(600, 6, concentration=0.05, noise=0, random_state=0)
    pairs = corpus.target // 2
    texts = [f"{t} {f'pair{p} ' * 20}" for t, p in zip(corpus.data, pairs, strict=True)]
    shared = np.eye(3)[np.arange(6) // 2] / 2
    words = [*corpus.vocabulary, "pair0", "pair1", "pair2"]
    model = model_of(np.hstack([corpus.components, shared]), words)
    page = report(EditedTopics(model, names=dict(enumerate("ABCDEF"))), texts)
    families = page.soup.select("#families > ul > li")
    members = [sorted(link.text for link in f.select("a")) for f in families]
    assert sorted(members) == [["A", "B"], ["C", "D"], ["E", "F"]]
    assert page.text("#topic-2 .closest") == "D"


def test_groups_by_topics(report, planted):
    by = pd.Series(np.where(planted.target == 2, "north", "south"), name="region")
    by[:3], by[3:8] = "tiny", None
    page = report(by=by)
    marks = marks_of(planted)
    means = marks.groupby(by).mean()
    assert page.texts("#groups thead a") == ["north", "south", "tiny"]
    for row in page.texts("#groups tbody tr:not(.counts)"):
        expected = means["ABCD".index(row[0])].tolist()
        assert numbers(row) == pytest.approx(expected, abs=0.0051)
    (finding,) = [line for line in page.texts("#findings a") if "about C" in line]
    assert finding.startswith("north has more about C")
    others = marks[2][by.isin(["south", "tiny"])].mean()
    assert numbers(finding) == pytest.approx([means[2]["north"], others], abs=0.0051)
    assert page.text("#group-0 .main li").startswith("C ")
    assert "tiny" not in " ".join(page.texts(".findings, .higher, .lower"))
    assert "lack of a group: 5 documents" in page.text("#groups")


@pytest.mark.slow
def test_chance_makes_few_findings(report):
    rng, n_with_findings = np.random.default_rng(0), 0
    for _ in range(40):
        by = rng.choice(list("abcdef"), 400, p=[0.04, 0.04, 0.06, 0.16, 0.3, 0.4])
        page = report(by=by, dates=rng.integers(2000, 2020, 400), n_examples=0)
        n_with_findings += bool(page.texts("#differences a")) + bool(
            page.texts("#trends a")
        )
    assert n_with_findings <= 6  # Of 80 lists, at a rate of 5%


def test_copies_and_sources_add_no_proof(report, planted):
    purest = np.argsort(-planted.mixtures[:, 0])[:40]
    by = ["others"] * 400 + ["few"] * 48
    once = [*range(400), *range(8)]
    copies = [planted.data[n] for n in [*once, *[purest[0]] * 40]]
    page = report(texts=copies, by=by)
    assert not page.texts("#differences a")
    assert "are copies" in page.text("#copies")

    different = [f"{planted.data[n]} t0w00" for n in [*once, *purest]]
    assert report(texts=different, by=by).texts("#differences b")[:2] == ["few", "A"]
    sources = [*range(408), *[-1] * 40]
    assert not report(texts=different, by=by, groups=sources).texts("#differences a")


def test_changes_are_named_for_what_they_are(report, planted):
    years = np.array([2000, 2006, 2012, 2000])[planted.target] + np.arange(400) % 6
    years = np.where(planted.target == 3, 2000 + np.arange(400) % 18, years)
    page, marks = report(dates=years, freq="Y"), marks_of(planted)
    lines = {line[0]: line for line in page.texts("#trends a")}
    assert {name: line.partition(":")[0] for name, line in lines.items()} == {
        "A": "A stepped down in 2006",
        "B": "B spiked during 2006 – 2011",
        "C": "C stepped up in 2012",
    }
    before, after = marks[2][years < 2012], marks[2][years >= 2012]
    assert numbers(lines["C"]) == pytest.approx(
        [before.mean(), after.mean()], abs=0.0051
    )
    assert f"to {after.sum()} of {len(after)} documents" in lines["C"]

    drawn = np.array(page.data["series"][-1]["themes"]["topic-2"])
    counts = marks[2].groupby(years).agg(["sum", "size"]).to_numpy()
    expected = [[k, k / n, *binomtest(k, n).proportion_ci()] for k, n in counts]
    assert drawn == pytest.approx(np.array(expected), abs=0.02)


def test_a_difference_that_the_dates_could_explain(report, planted):
    years = np.where(planted.target == 0, 2000, 2010) + np.arange(400) % 2
    by = np.where((planted.target == 0) | (np.arange(400) % 20 == 0), "old", "new")
    page = report(by=by, dates=years)
    assert "dates could explain" in page.text("#differences li")
    late = np.where((by == "old") | (np.arange(400) % 9 == 0), 2000, 2010) + years % 2
    assert "mix of groups" in report(by=by, dates=late).text("#topic-0 li.change")
    assert "could explain" not in report(by=by, dates=2000 + np.arange(400) % 9).html


@pytest.mark.parametrize(
    ("dates", "freq", "first", "n_periods"),
    [
        (2018 + np.arange(400) % 4, None, "2018", 4),
        (1800 + np.arange(400) // 2, None, "1800 – 1804", 40),
        (pd.date_range("2020-01-01", periods=400), None, "Jan 2020", 14),
        (pd.date_range("2020-01-01", periods=400), "Q", "2020 Q1", 5),
        (
            pd.date_range("2020-01-01", periods=400, freq="8h"),
            None,
            "1 Jan – 5 Jan 2020",
            20,
        ),
        (["31-Jul-18", "30-Jul-18"] * 200, None, "30 Jul 2018", 2),
    ],
)
def test_periods_suit_the_dates(report, dates, freq, first, n_periods):
    periods = report(dates=dates, freq=freq, n_examples=0).data["series"][-1]["periods"]
    assert (periods[0]["label"], len(periods)) == (first, n_periods)


def test_fiscal_years_keep_their_names(report):
    years = pd.period_range("2020", periods=4, freq="Y-MAR").repeat(100)
    periods = report(by=years).data["series"][-1]["periods"]
    assert [period["label"] for period in periods] == ["2020", "2021", "2022", "2023"]


def test_a_change_is_dated_in_fiscal_years(report, planted):
    years = pd.period_range("2020", periods=4, freq="Y-MAR")[planted.target]
    assert "B spiked in 2021:" in report(dates=years).text("#topic-1 li.change")


def test_numbers_are_groups_unless_they_are_a_scale(report, planted):
    page = report(
        by=np.array([101, 205, np.nan, 10_000_001])[planted.target], mask=False
    )
    assert page.texts(".group-list a") == ["101", "205", "10000001"]
    assert not page.texts("#changes")
    ages = pd.Series(20 + 10 * planted.target + np.arange(400) % 10, name="age")
    page = report(by=ages)
    assert page.text("#changes h2") == "Themes along age"
    assert "D stepped up at 50" in page.text("#trends")


def test_a_group_that_lacks_a_topic_or_all_words(report, planted):
    rows = np.flatnonzero(planted.mixtures[:, 0] < 0.1)[::3]
    mixtures = np.vstack([planted.mixtures, planted.mixtures[rows], np.zeros((3, 4))])
    texts = [
        *planted.data,
        *(f"{planted.data[n]} t1w00" for n in rows),
        *["ja nein"] * 3,
    ]
    by = [*np.resize(list("abcde"), 400), *["without"] * len(rows), *["foreign"] * 3]
    page = report(texts=texts, by=by, mixtures=mixtures)
    assert any(
        line.startswith("without has less about A")
        for line in page.texts("#findings a")
    )
    (foreign,) = [view for view in page.texts("article") if "foreign 3 doc" in view]
    assert "too few to trust" in foreign
    assert "Other 100% (3" in foreign


def test_too_few_sources_are_not_called_no_change(report, planted):
    page = report(by=planted.target, dates=2000 + planted.target, groups=[0, 1] * 200)
    said = page.texts("#summary .none")
    assert ["too few documents or sources" in line for line in said] == [True, True]


@pytest.mark.filterwarnings("ignore:The documents are no more alike")
def test_noise_is_called_so(report, planted):
    words = np.random.default_rng(0).choice(planted.vocabulary, (300, 30))
    assert "no clear topics" in report(texts=list(map(" ".join, words))).text(
        "#summary .warning"
    )


def test_a_stray_date_does_not_squeeze_the_others(report):
    dates = ["1900-01-01", *pd.date_range("2023-01-01", periods=399).astype(str)]
    page = report(dates=dates)
    assert page.data["series"][-1]["periods"][0]["label"] == "Jan 2023"
    assert "far from all others: 1 document" in page.text("#changes .note")


def test_one_period_has_no_changes(report):
    page = report(dates=[2020] * 400)
    assert "one period" in page.text("#summary .none")
    assert not page.texts("#changes, .timeline")


def test_the_map_keeps_topics_together(report, planted):
    page = report(document_map=True)
    points = pd.DataFrame(page.data["map"]["points"])
    assert points["topic"].tolist() == planted.target.tolist()
    assert page.documents().index[points["text"][7]] == "Document 7"
    assert silhouette_score(points[["x", "y"]], points["topic"]) > 0.3


def test_each_topic_has_its_own_color():
    colors = np.array([list(bytes.fromhex(c[1:])) for c in topic_colors(range(120))])
    assert min(np.abs(a - b).max() for a, b in combinations(colors, 2)) >= 15
    assert min(np.abs(a - b).sum() for a, b in combinations(colors[:40], 2)) >= 45


def test_excerpts_can_be_shortened_or_left_out(report, planted):
    texts = pd.Series([f"opening secret {text}" for text in planted.data[:40]])
    texts = pd.concat([texts, pd.Series({40: "opening secret", 41: "surname t0w00"})])
    components = np.column_stack([planted.components, [1e-3] * 4])
    model = model_of(components, [*planted.vocabulary, "surname"])

    def leaks(**options):
        labelled = texts.rename("patient{}".format)
        html = report(model, labelled, mask=False, **options).html
        wanted = "patient", "opening", "opening secret", "surname"
        return [word in html for word in wanted]

    assert leaks() == [True] * 4
    assert leaks(excerpt_length=10, document_map=True) == [True, True, False, True]
    assert leaks(excerpt_length=0, document_map=True) == [False] * 4
    assert leaks(n_examples=0) == [False] * 4


def test_errors_say_what_to_do(planted, tmp_path):
    model, path = true_model(planted), tmp_path / "report.html"
    with pytest.raises(ValueError, match="folder that exists"):
        topic_report(model, planted.data, tmp_path / "absent/report.html")
    with pytest.raises(ValueError, match="document_map=False"):
        topic_report(model, planted.data[:2], path)
    with pytest.raises(ValueError, match="round the numbers"):
        topic_report(model, planted.data * 2, path, by=np.linspace(0, 1, 800))
    with pytest.raises(ValueError, match="400 documents, but dates has 1 values"):
        topic_report(model, planted.data, path, dates=[2020])
    assert not path.exists()


def test_columns_of_groups_can_have_any_name(report, planted):
    by = {
        "gap": np.where(planted.target == 2, "wide", "narrow"),
        "baseline": ["x"] * 400,
    }
    assert report(by=by).text("#findings").count("wide (gap) has more about C")
