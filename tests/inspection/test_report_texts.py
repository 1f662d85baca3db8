"""Which texts and words the file holds."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sktopic.inspection import EditedTopics, topic_report
from sktopic.inspection._report import page
from sktopic.inspection._report.excerpts import Excerpt
from sktopic.inspection._report.sample import Sample
from sktopic.inspection._report.words import stem
from tests.inspection import flights
from tests.inspection.flights import NAMES, about
from tests.inspection.known import model_of
from tests.inspection.reports import Report


@pytest.fixture(scope="module")
def report(posts_report):
    return Report(posts_report)


def test_every_text_is_there_with_its_themes_and_filters(report, posts):
    held, posts = report.documents(), posts[posts["text"] != ""]
    assert sorted(held.index) == sorted(posts.index)
    for label, post in posts.iterrows():
        assert held.at[label, "themes"] == {NAMES[n] for n in post["themes"]}
        tags = {post["airline"], str(post["stars"]), f"{post['date']:%d %b %Y}"}
        assert tags <= held.at[label, "tags"]
    is_plain = (posts["text"].str.len() <= 300) & ~posts["text"].str.contains("<")
    assert (
        held["text"][posts.index[is_plain]].tolist() == posts["text"][is_plain].tolist()
    )


def test_the_index_counts_what_is_cut_away(report, posts):
    index = {entry[0]: entry[1:] for entry in report.data["words"]["entries"]}
    assert not report.documents()["text"].str.contains("misled").any()
    total, forms, pairs = index[stem("misled")]
    assert (total, forms, pairs[:2]) == (6, [["misled", 6]], [NAMES.index("Seats"), 6])
    total, forms, _ = index[stem("refunds")]
    assert total == posts["text"].str.contains("(?i)refund").sum()
    assert dict(forms) == {"refund": total - 11, "refunded": 11}
    # The quotes show all of the first, and one cut-off end alone holds the second.
    assert stem("unhappy") not in index
    assert "zabrowsk" not in report.html.lower()


def test_forms_of_a_word():
    words = [
        "cancel Cancelled cancellations canceling",
        "wifi Wi-Fi",
        "love loved loves loving",
        "battery batteries",
        "charge charged charging",
        "box boxes",
        "café cafe",
        "car cars",
        "care cared",
        "new",
        "news",
        "thing things",
    ]
    stems = [set(map(stem, forms.split())) for forms in words]
    assert len(set.union(*stems)) == len(words) == sum(map(len, stems))


@settings(max_examples=60, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=8), st.integers(20, 120))
def test_each_mention_keeps_its_start_and_its_own_words(lengths, length):
    clauses = [" ".join([f"w{n}"] * size) for n, size in enumerate(lengths)]
    text = ", ".join(clauses)
    spans = [(s := text.index(own), s + len(own), n) for n, own in enumerate(clauses)]
    cut = Excerpt(text, spans).within(length)
    assert {column for *_, column in cut.spans} == set(range(len(lengths)))
    for start, end, column in cut.spans:
        assert set(cut.text[start:end].split()) == {f"w{column}"}
    assert len(Excerpt(text, spans[-1:]).within(length).text) <= length


def test_each_list_gets_a_fair_sample():
    """The rare theme's texts are of the common one too, and must not crowd it."""
    rows = np.arange(20_000)
    marks = np.c_[rows < 10_000, rows < 100]
    queries = {"": rows, "small": rows[::500]}
    taken, lengths = Sample(marks, queries, rows != 7, 0).take(600)
    assert len(taken) == 600
    assert 7 not in taken
    common, rare, everything = lengths[""]
    assert rare >= 20
    assert lengths["small"][-1] >= 10
    own = taken[marks[taken, 0]]
    assert np.mean(own < 100) > 0.08
    assert np.mean(own[:common] < 100) < 0.04
    assert taken[:everything].mean() == pytest.approx(10_000, rel=0.1)


@pytest.mark.slow
def test_a_full_file_is_packed_and_then_sampled(posts, tmp_path, monkeypatch):
    def write(limit):
        monkeypatch.setattr(page, "_MOST_BYTES", limit)
        path = flights.write(posts, tmp_path / "r.html", document_map=False)
        assert path.stat().st_size <= limit
        return Report(path)

    plain = write(5_000_000)
    shell = len(plain.html.encode()) - len(
        plain.soup.select_one("#data").string.encode()
    )
    assert write(shell + 200_000).data == plain.data
    sampled = write(shell + 70_000)
    assert 200 <= len(sampled.documents()) < 2000
    counts = sampled.data["texts"]["lists"]["group=1"]["counts"]
    own = posts[(posts["airline"] == "Boreal")]
    assert counts[:12] == [about(own, n).sum() for n in range(12)]


@pytest.mark.slow
def test_20000_short_texts_fit(tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("aeioubdklmnst"), 6)) for _ in range(1500)]
    words = list(dict.fromkeys(words))[:1200]
    # Each group has its own few topics, which makes a finding of nearly every cell.
    groups = rng.integers(40, size=20_000)
    topics = (3 * groups + rng.integers(24, size=20_000)) % 120
    picks = 10 * topics[:, None] + rng.integers(10, size=(20_000, 35))
    texts = [" ".join(words[n] for n in row) for row in picks]
    model = model_of(np.kron(np.eye(120), np.ones(10)), words)
    options = {"by": groups, "mixtures": np.eye(120)[topics], "document_map": False}
    path = topic_report(model, texts, tmp_path / "r.html", **options)
    assert path.stat().st_size < 5e6
    report = Report(path)
    assert sorted(report.documents()["text"]) == sorted(texts)
    assert re.search(r"And \d+ more", report.text("#topic-0 .lower"))


@pytest.mark.slow
def test_hidden_and_private_texts_stay_out(posts, tmp_path):
    posts, path = posts[:400], tmp_path / "r.html"
    model, mixtures = flights.fitted(posts)
    hidden = EditedTopics(model.estimator, hidden=[6])
    options = {"mixtures": mixtures, "document_map": False}
    report = Report(topic_report(hidden, posts["text"], path, **options))
    is_main = mixtures.argmax(axis=1) == 6
    assert set(report.documents().index) == set(
        posts.index[~is_main & (posts["text"] != "")]
    )

    report = Report(flights.write(posts, path, excerpt_length=0))
    assert report.documents().empty
    assert not re.search(r"Row \d|via \w+l\w+n", report.html.partition("<!--")[0])
    assert pd.Series(report.data["map"]["points"]["text"]).eq(-1).all()
    assert {"the", "from"}.isdisjoint(
        entry[0] for entry in report.data["words"]["entries"]
    )
