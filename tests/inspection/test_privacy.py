"""What is sent on holds no personal detail, and no rare word outside a quote."""

import re

import pandas as pd
import pytest
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from sktopic import ContrastTM, Passages
from sktopic.inspection import (
    EditedTopics,
    name_topics,
    top_words,
    topic_report,
    topic_table,
)
from tests.helpers import small_survey

DETAILS = "quillon|7946|0958|4111|resetkey|zx81734552"


@pytest.fixture
def sent(tmp_path):
    """Return all that a report and the prompts of name_topics hold."""

    def send(model, texts, mask=True, excerpt_length=300, **options):
        prompts, shared = [], {"excerpt_length": excerpt_length}
        shared |= {} if mask else {"mask": False}
        name_topics(model, texts, lambda p: prompts.append(p) or "Name: A", **shared)
        path = topic_report(model, texts, tmp_path / "r.html", **shared, **options)
        # The chart libraries come last, and hold all manner of numbers.
        page = path.read_text("utf-8").partition("<!--")[0]
        return "\n".join([page, *prompts]).lower()

    return send


@pytest.fixture(scope="module")
def tickets(planted):
    details = [
        "quillon@example.org",
        "+44 20 7946 0958",
        "4111 1111 1111 1111",
        "https://example.org/resetkey ZX81734552",
    ]
    texts = [
        f"{details[theme]} {' '.join(text.split()[:12])} for $19.99"
        for text, theme in zip(planted.data[:80], planted.target, strict=False)
    ]
    return pd.Series([*texts, "quillon@example.org", "020 7946 0958"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "model",
    [
        ContrastTM(4, random_state=0),
        # This one counts the pieces of an address, and cuts numbers in two.
        make_pipeline(CountVectorizer(ngram_range=(1, 2)), NMF(4, random_state=0)),
        pytest.param(
            Passages(
                make_pipeline(CountVectorizer(), NMF(4, random_state=0)), length=3
            ),
            marks=pytest.mark.slow,
        ),
    ],
    ids=["default", "pieces", "passages"],
)
def test_details_are_masked_everywhere(sent, tickets, model):
    model = model.fit(tickets)
    assert re.search(DETAILS, " ".join(map(" ".join, top_words(model))))
    edited = EditedTopics(
        model, names={0: "Ask quillon@example.org"}, descriptions={1: "020 7946 0958"}
    )
    texts = tickets.rename("quillon{}@example.org".format)
    by = [f"quillon{n % 2}@example.org" for n in range(len(texts))]
    text = sent(edited, texts, by={"Sent to quillon@example.org": by})
    assert not re.findall(DETAILS, text)
    for kept in ("ask [e-mail]", "[e-mail] 2", "example.org/[link]", "$19.99"):
        assert kept in text
    # An excerpt that ends within a number does not show its start.
    assert not re.findall(f"{DETAILS}|\\+44", sent(edited, tickets, excerpt_length=12))
    assert {*re.findall(DETAILS, sent(edited, texts, mask=False))} == {
        *DETAILS.split("|")
    }


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("n_copies", [1, 3])
def test_rare_words_stand_only_in_quotes(sent, n_copies):
    texts = small_survey(n_copies)
    model = ContrastTM(4, random_state=0).fit(texts)
    assert "zabrowski" in " ".join(topic_table(model, texts, n_words=15)["words"])
    rare = "zabrowski|lymphoma|oncologist"
    text = sent(model, texts, excerpt_length=0, n_words=15)
    assert not re.findall(rare, text)
    assert "parcel" in text
    quotes = r'(?s)<blockquote.*?</blockquote>|"excerpts": ?(?:\[.*?\]|\{.*?"codes")'
    assert not re.findall(rare, re.sub(quotes, "", sent(model, texts, n_words=15)))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_many_people_can_give_one_short_answer(sent):
    texts = [*small_survey(), *["Salary"] * 5]
    assert "salary" in sent(ContrastTM(5, random_state=0).fit(texts), texts, True, 0)
