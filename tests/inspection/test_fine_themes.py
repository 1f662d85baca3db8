"""Fine themes have phrases for names, parents, and fair flags."""

import re
from itertools import product

import numpy as np
import pytest
from sklearn.decomposition import NMF
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from sktopic import ContrastTM, Passages, TopicVectorizer
from sktopic.inspection import (
    EditedTopics,
    document_table,
    name_topics,
    topic_report,
    topic_table,
    topic_tree,
)
from sktopic.plotting import DendrogramDisplay

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

THEMES = {
    "waiting for my card": ["I am waiting for my card", "still waiting for my card"],
    "card was declined": ["my card was declined", "the card was declined"],
    "top up": ["how do I top up", "where can I top up"],
    "transfer didn't arrive": ["my transfer didn't arrive", "a transfer didn't arrive"],
    "transfer fee": ["what is the transfer fee", "why is there a transfer fee"],
    "Apple Pay": ["can I use Apple Pay", "is there Apple Pay"],
}
# Against the words, which would join the two themes of cards, and of transfers.
PARENTS = [0, 0, 1, 1, 2, 1]
COMPLAINT = "The zorbo kiosk swallowed my voucher, and nobody came."


def written(*themes):
    """Return 24 texts of each theme, which differ in a greeting, and their themes."""
    greetings = ["Hi", "Hello", "Hey", "Dear all"], ["", ". Thanks", ". Cheers"]
    texts = [
        f"{start}, {text}{end}"
        for theme in themes
        for text, start, end in product(theme, *greetings)
    ]
    return texts, np.repeat(range(len(themes)), 24)


def planted_model(texts, labels, parents=None, **options):
    """Return a model whose fine themes are these labels, and its mixtures."""
    vectorizer, members = TopicVectorizer(**options), np.eye(max(labels) + 1)[labels]
    counts = vectorizer.fit_transform(texts)
    model = NMF(members.shape[1])
    model.components_ = normalize((counts.T @ members).T + 1e-3, norm="l1")
    model._is_fine, model.stability_ = True, np.ones(members.shape[1])
    model.parents_ = np.array(parents or range(members.shape[1]))
    return make_pipeline(vectorizer, model), 0.95 * members + 0.05 / members.shape[1]


def names_of(texts, labels, **options):
    model, mixtures = planted_model(texts, labels, **options)
    return topic_table(model, texts, mixtures=mixtures)["name"].tolist()


@pytest.fixture(scope="module")
def bank():
    texts, labels = written(*THEMES.values())
    model, mixtures = planted_model(texts, labels, PARENTS)
    model[-1].stability_ = np.array([0.9, 0.3, np.nan, 0.6, 0.9, 0.9])
    return model, texts, {"mixtures": mixtures}


def test_names_are_the_documents_phrases_and_nothing_is_flagged(bank):
    model, texts, given = bank
    table = topic_table(model, texts, **given)
    for name, phrase in zip(table["name"], THEMES, strict=True):
        assert phrase in name
        assert any(name in text for text in texts)
    assert (table["coverage"] == 1).all()
    assert (table["n_documents"] == 24).all()
    assert not table[["vague", "narrow", "unused"]].any(axis=None)
    assert table["duplicate_of"].isna().all()
    assert table.columns[-3:].tolist() == ["parent", "parent_name", "unstable"]
    assert table["unstable"].tolist() == [False, True, False, False, False, False]


def test_random_themes_are_vague(bank):
    texts = bank[1] * 3
    model, mixtures = planted_model(
        texts, np.random.default_rng(0).integers(6, size=432)
    )
    table = topic_table(model, texts, mixtures=mixtures)
    assert table["vague"].all()
    assert table["name"].is_unique


@pytest.mark.parametrize(
    ("theme", "name"),
    [
        (
            ["sent money but the payee waits", "I sent money but the bank waits"],
            "sent money",
        ),
        (["a parcel, late", "the parcel, late"], "parcel|late"),
        (["my screen isn't bright", "this screen isn't bright"], "screen isn't bright"),
        (["the auto top-up", "is it an auto top-up"], "auto top-up"),
        (["mail to quillon@example.org", "mail at quillon@example.org"], "mail"),
        (["<p>slow</p> checkout", "a <p>slow</p> checkout"], "slow|checkout"),
    ],
)
def test_a_phrase_is_whole_and_crosses_no_break(theme, name):
    assert re.fullmatch(name, names_of(*written(theme, *THEMES.values()))[0])


def test_a_phrase_holds_no_extra_stop_word():
    names = names_of(*written(*THEMES.values()), extra_stop_words=["apple"])
    assert "apple" not in names[-1].lower()


def test_a_phrase_of_another_language():
    themes = [
        ["die Karte funktioniert nicht", "meine Karte funktioniert nicht"],
        ["eine Gebühr für Überweisungen", "die Gebühr für Überweisungen"],
        ["das Konto löschen", "mein Konto löschen"],
    ]
    assert names_of(*written(*themes), language="de") == [
        "Karte funktioniert nicht",
        "Gebühr für Überweisungen",
        "Konto löschen",
    ]


def test_a_theme_of_stop_words_is_named_by_what_most_share():
    texts, labels = written(*THEMES.values())
    liked = ["I like it", "Really like it", "We like it", "Don't like it"]
    others = "good great nice better best fine okay useful right new well wow"
    vague = [*liked, *(f"It is {word}" for word in others.split())]
    names = names_of([*texts, *vague], [*labels, *[6] * len(vague)])
    assert names[6] == "like it"


def test_a_negation_is_shown_as_it_is_written():
    faults = ["update", "install", "connect", "charge", "load", "start"]
    denials = [f"It will not {a}, nor {b}" for a, b in product(faults, faults)]
    texts, labels = written(*THEMES.values())
    texts, labels = [*texts, *denials], [*labels, *[6] * len(denials)]
    model, mixtures = planted_model(texts, labels)
    row = topic_table(model, texts, n_words=6, mixtures=mixtures).loc[6]
    denied = {f"not {fault}" for fault in faults}
    assert set(row["name"].split(", ")) <= denied
    assert set(row["words"].split(", ")) == denied
    assert set(row["frequent_words"].split(", ")) == denied


def test_no_name_is_a_variant_of_another():
    first = ["friendly staff", "such friendly staff"]
    second = ["the staff are friendly", "staff were friendly"]
    names = names_of(*written(first, second, *THEMES.values()))[:2]
    assert sum({"friendly", "staff"} <= set(name.split()) for name in names) == 1


def test_words_name_what_has_no_phrases(bank, planted):
    model, texts, given = bank
    for X in (model[0].transform(texts), [text.split() for text in texts]):
        name = topic_table(model, X, **given)["name"][1]
        assert re.match("(card, )?declined", name)
    for name in names_of(planted.data, planted.target):
        assert re.fullmatch(r"t\dw\d+(, t\dw\d+)*", name)


@pytest.mark.parametrize("texts", [["where is it"], ["", "?", "card"], ["card"] * 4])
def test_a_few_odd_texts_have_a_table(bank, texts):
    table = topic_table(bank[0], texts, mixtures=bank[2]["mixtures"][: len(texts)])
    assert table["name"].is_unique


def test_the_tree_the_reduction_and_the_plot_follow_the_parents(bank):
    model, texts, given = bank
    table, tree = topic_table(model, texts, **given), topic_tree(model, texts, **given)
    assert table["parent"].tolist() == PARENTS
    assert table["parent_name"][[0, 4]].tolist() == ["card", table["name"][4]]
    nodes = dict(zip(tree["topics"].map(tuple), tree["name"], strict=True))
    for name, family in table.groupby("parent_name"):
        assert nodes[tuple(family.index)] == name
    below = tree.dropna(subset="parent")
    assert (tree["distance"][below["parent"]].to_numpy() >= below["distance"]).all()

    reduced = EditedTopics.reduced(model, texts, 3, **given)
    assert reduced.merged == [[0, 1], [2, 3, 5]]
    assert topic_table(reduced, texts, **given)["name"][0] == "card"
    pytest.importorskip("matplotlib").use("agg")
    display = DendrogramDisplay.from_estimator(model)
    pytest.importorskip("matplotlib.pyplot").close(display.figure_)
    assert sorted(display.linkage[:3, 3]) == [2, 2, 3]


def test_parents_follow_edits(bank):
    model, texts, given = bank
    before = topic_table(model, texts, **given)
    edited = EditedTopics(model, merged=[[3, 4]], hidden=[1], names={0: "Post"})
    table = topic_table(edited, texts, **given)
    assert table["name"][[2, 5]].equals(before["name"][[2, 5]])
    assert table["name"][3] == "transfer"
    assert table["parent_name"][0] == "Post"
    assert set(table["parent_name"]) <= set(topic_tree(edited, texts, **given)["name"])


def test_the_report_shows_phrases_families_and_instability(bank, tmp_path):
    model, texts, given = bank
    path = topic_report(model, texts, tmp_path / "r.html", document_map=False, **given)
    page = " ".join(path.read_text(encoding="utf-8").split())
    cards = dict(re.findall(r'<article id="topic-(\d)"(.*?)</article>', page))
    assert [n for n, card in cards.items() if "unstable" in card] == ["1"]
    assert "100% of the documents use a form of “<bdi>top" in cards["2"]
    assert re.search("<mark>[^<]*card was declined", cards["1"])
    families = re.findall(r'<article id="broad-\d+".*?<h2 dir="auto">(.*?)</h2>', page)
    assert len(families) == 2
    assert "card" in families


def test_copies_are_a_theme_but_their_phrase_is_not_sent_on(tmp_path):
    texts, labels = written(*THEMES.values())
    texts += [COMPLAINT] * 60 + ["No comment", "no comment, thanks"] * 10 + ["n/a"]
    model, mixtures = planted_model(texts, [*labels, *[6] * 60, *[7] * 21])
    table = document_table(model, texts, mixtures=mixtures)
    assert table["assigned"].tolist() == [True] * 204 + [False] * 21
    assert table["name"][150] in COMPLAINT
    assert "kiosk" in table["name"][150]

    prompts = []
    name_topics(
        model,
        texts,
        lambda p: prompts.append(p) or "A",
        n_examples=0,
        mixtures=mixtures,
    )
    path = topic_report(
        model,
        texts,
        tmp_path / "r.html",
        excerpt_length=0,
        document_map=False,
        mixtures=mixtures,
    )
    assert "card was declined" in prompts[1]
    assert "topic 6</h2>" in path.read_text(encoding="utf-8")
    assert "kiosk" not in "".join(prompts) + path.read_text(encoding="utf-8")


def test_a_sure_share_does_not_assign_strange_words(bank):
    texts = ["how do I top up", "Lorem ipsum dolor sit amet"]
    table = document_table(bank[0], texts, mixtures=bank[2]["mixtures"][48:50])
    assert table["n_words"].tolist() == [0, 0]
    assert table["assigned"].tolist() == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("in_passages", [False, True])
def test_a_fitted_model_assigns_and_names_awkward_themes(in_passages):
    texts, _ = written(*THEMES.values())
    wishes = ["higher", "fair", "better", "decent", "bigger", "proper"]
    salaries = written(*([f"a {w} salary", f"we need a {w} salary"] for w in wishes))[0]
    texts += salaries * 6 + ["Salary"] * 300 + [COMPLAINT] * 600 + ["No comment"] * 100
    model = ContrastTM("auto", random_state=0)
    model = (Passages(model) if in_passages else model).fit(texts)
    assert (
        "salary"
        in (model.estimator_ if in_passages else model).vectorizer_.common_words_
    )
    table = document_table(model, texts).set_axis(texts)
    assert not table["assigned"]["No comment"].any()
    assert table["assigned"].drop("No comment").all()
    names = table["name"].groupby(level=0).first()
    assert "top up" in names["Hi, how do I top up"]
    assert "salary" in names["Salary"].lower()
    assert "kiosk" in names[COMPLAINT]


def test_a_parent_of_unlike_themes_lists_the_largest():
    subjects = "parcel invoice jacket garden kettle ladder oven lamp sofa tent bed rug"
    themes = [[f"{word} again", f"that {word}"] for word in subjects.split()]
    texts, labels = written(*themes, themes[4])
    labels[labels == 12] = 4
    model, mixtures = planted_model(texts, labels, [0] * 12)
    table = topic_table(model, texts, mixtures=mixtures)
    assert table.loc[0, "parent_name"].startswith(f"{table.loc[4, 'name']}; ")
    assert table.loc[0, "parent_name"].endswith(" and 9 more")
