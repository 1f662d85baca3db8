import numpy as np
import pytest
from sklearn.metrics import f1_score

from sktopic import GSM, ContrastTM
from sktopic._text.forms import are_forms
from sktopic.datasets import make_topic_corpus, make_two_level_corpus
from sktopic.inspection import (
    EditedTopics,
    align_topics,
    document_table,
    top_documents,
    topic_prevalence,
    topic_table,
    topic_tree,
)
from sktopic.inspection._analysis.shareable import Shareable
from tests.helpers import real_corpus, real_reviews, themed_texts
from tests.inspection.known import model_of, nmf_pipeline, true_model

HOME = ["hue", "philips", "hub", "speaker", "speakers", "music", "sound", "ache"]
GARDEN = ["rose", "tulip", "soil"]


@pytest.fixture
def reviews():
    """A topic whose first words are in a few of its texts, and one more."""
    rng = np.random.default_rng(0)
    rates = [0.02] * 3 + [0.5, 0.4, 0.4, 0.3, 0]
    fillers = [f"w{i}" for i in range(30)]
    rows = [
        [w for w, rate in zip(HOME, rates, strict=True) if rng.random() < rate]
        for _ in range(300)
    ]
    rows += [list(rng.choice(GARDEN, 2)) for _ in range(100)]
    texts = [" ".join([*row, *rng.choice(fillers, 2)]) for row in rows]
    texts += ["ache w1"] * 4 + ["ache w2"] * 40
    components = np.zeros((2, 41))
    components[0, :8], components[1, 8:11] = [9, 8, 7, 3, 3, 2, 2, 1], 10
    components[:, 11:] = 1
    mixtures = np.eye(2)[[0] * 300 + [1] * 100 + [0] * 44]
    return model_of(components, HOME + GARDEN + fillers), texts, mixtures


def test_a_name_describes_the_whole_topic(reviews):
    model, texts, mixtures = reviews
    table = topic_table(model, texts, n_words=3, mixtures=mixtures)
    assert table.loc[0, "words"] == "hue, philips, hub"
    assert table.loc[0, "name"] in ("speaker, music, sound", "speaker, sound, music")
    assert table.loc[0, "frequent_words"].startswith("speaker, ")
    documents = document_table(model, texts, mixtures=mixtures)
    own = documents.index[documents["assigned"] & (documents["topic"] == 0)]
    holds = [bool({"speaker", "music", "sound"} & {*texts[row].split()}) for row in own]
    assert table.loc[0, "coverage"] == pytest.approx(np.mean(holds))


def test_every_table_has_the_same_names(reviews):
    model, texts, mixtures = reviews
    names = topic_table(model, texts, mixtures=mixtures)["name"].to_dict()
    for function in (document_table, top_documents, topic_prevalence):
        table = function(model, texts, mixtures=mixtures)
        assert dict(zip(table["topic"], table["name"], strict=True)) == names
    tree = topic_tree(model, texts, mixtures=mixtures)
    assert tree["name"][[0, 1]].to_dict() == names
    assert "hue" not in tree["name"].iloc[0]


def test_a_few_documents_do_not_rename_a_topic(reviews):
    model, texts, mixtures = reviews
    assert document_table(model, ["ache sound"]).at[0, "name"] == "hue, philips, hub"
    names = topic_table(model, texts, mixtures=mixtures)["name"]
    fixed = EditedTopics(model, names=names)
    assert document_table(fixed, ["ache sound"]).at[0, "name"] == names[0]


def test_coverage_is_that_of_the_automatic_name(reviews):
    model, texts, mixtures = reviews
    plain = topic_table(model, texts, mixtures=mixtures)
    named = topic_table(
        EditedTopics(model, names={0: "Audio"}), texts, mixtures=mixtures
    )
    assert named.at[0, "name"] == "Audio"
    assert named["coverage"].equals(plain["coverage"])


@pytest.mark.parametrize(
    "pair",
    [
        "love/loving",
        "use/using",
        "try/tried",
        "car/cars",
        "easy/easier",
        "set/setup",
        "buy/bought",
        "armenia/armenians",
        "artery/arterial",
        "stop/stopped",
        "casa/case",
        "книга/книги",
        "Haus/hauses",
        "blood/blood_pressure",
        "woman/women",
        "tumor/tumors",
        "diabetes/diabetic",
    ],
)
def test_forms_of_one_word(pair):
    assert are_forms(*pair.split("/"))
    assert are_forms(*pair.split("/")[::-1])


@pytest.mark.parametrize(
    "pair",
    [
        "price/prime",
        "cd4/cd8",
        "sound/south",
        "god/good",
        "play/plant",
        "gun/run",
        "猫/犬",
    ],
)
def test_different_words(pair):
    assert not are_forms(*pair.split("/"))


def test_a_topic_whose_top_words_are_withheld_takes_another():
    texts = [f"rose tulip w{n}" for n in range(5)]
    texts += ["hub hue lamp", "hub ache lamp", "philips lamp"]
    words = ["rose", "tulip", "lamp", "hub", "hue", "ache", "philips", *"abcdef"]
    components = np.array([[9, 9, 5, *[1] * 10], [0, 0, 0, *[9] * 10]])
    given = model_of(components, words), texts, np.eye(2)[[0] * 5 + [1] * 3]
    assert Shareable(*given, mask=True).names[1] == "lamp"


def test_a_topic_of_leftovers_is_vague():
    texts, labels = themed_texts([100] * 3, 5, n_words=8, noise=0)
    rng, rare = np.random.default_rng(0), [f"x{i}" for i in range(300)]
    texts = [*texts, *(" ".join(rng.choice(rare, 5)) for _ in range(200))]
    words = [f"t{k}w{i}" for k in range(3) for i in range(8)] + rare
    components = np.eye(4)[[*np.repeat(range(3), 8), *[3] * 300]].T
    mixtures = np.eye(4)[[*labels, *[3] * 200]]
    table = topic_table(model_of(components, words), texts, mixtures=mixtures)
    assert table["vague"].tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    "model", [GSM(20, random_state=0), nmf_pipeline(20, max_iter=999)]
)
@pytest.mark.slow
def test_surplus_topics_are_flagged(model):
    texts = make_topic_corpus(400, 5, random_state=0).data
    table = topic_table(model.fit(texts), texts)
    is_clean = table["duplicate_of"].isna() & ~table["unused"] & ~table["narrow"]
    assert sorted(table["name"][is_clean].str[:2]) == ["t0", "t1", "t2", "t3", "t4"]


def test_related_topics_are_no_duplicates():
    texts = make_two_level_corpus(random_state=0).data
    table = topic_table(ContrastTM(4, random_state=0).fit(texts), texts)
    assert table["duplicate_of"].isna().all()
    assert not table["vague"].any()


@pytest.mark.parametrize("model", [GSM(5, max_iter=5), nmf_pipeline(5, max_iter=999)])
def test_noise_is_not_presented_as_topics(model):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{i}" for i in rng.integers(0, 500, 30)) for _ in range(400)]
    with pytest.warns(UserWarning, match="words shuffled"):
        assert topic_table(model.fit(texts), texts)["vague"].all()


def test_many_stock_answers_are_warned_of():
    texts = [*themed_texts([80] * 3, 5, n_words=8, noise=0)[0], *["No comment"] * 120]
    model = GSM(3, random_state=0).fit(texts)
    with pytest.warns(UserWarning, match="120 of the 360 .* such as 'No comment'"):
        assert not document_table(model, texts)["name"].str.contains("comment").any()


def test_typical_documents_come_from_the_middle(planted):
    model, mixtures = true_model(planted), planted.mixtures
    typical = top_documents(model, planted.data, kind="typical", mixtures=mixtures)
    for topic, own in typical.groupby("topic"):
        shares = mixtures[planted.target == topic, topic]
        assert len(own) == 5
        assert own["share"].between(*np.quantile(shares, [0.35, 0.65])).all()
    with pytest.raises(ValueError, match="'kind' parameter"):
        top_documents(model, planted.data, kind="worst")


def test_a_story_that_is_cut_or_quoted_shows_once(planted):
    rng = np.random.default_rng(0)
    story, reply = (list(rng.choice(planted.topics[0], n)) for n in (80, 40))
    copies = [story, story[:25], reply + story[20:60], story[::-1]]
    texts = [*map(" ".join, copies), *planted.data]
    mixtures = np.vstack([np.eye(4)[[0] * 4], 0.9 * planted.mixtures + 0.025])
    table = top_documents(
        true_model(planted), texts, 999, min_words=1, mixtures=mixtures
    )
    assert set(table["document"]) & {0, 1, 2, 3} == {0}
    assert len(table) > 380


@pytest.mark.slow
@pytest.mark.parametrize("corpus", ["reviews", "ohsumed", "20ng-raw"])
@pytest.mark.parametrize("cls", [GSM, ContrastTM])
def test_names_beat_the_first_words_on_real_text(corpus, cls):
    texts = real_reviews() if corpus == "reviews" else real_corpus(corpus).data
    model = cls(12 if corpus == "reviews" else 20, random_state=0).fit(texts)
    counts, columns = model.vectorizer_.transform(texts), model.vectorizer_.vocabulary_
    tops, scores = model.transform(texts).argmax(axis=1), []
    tops[counts.getnnz(axis=1) == 0] = -1

    unread = align_topics(model, model).set_index("first")["first_name"]

    def holds(words):
        words = [word.replace(" ", "_") for word in words]
        return counts[:, [columns[word] for word in words]].getnnz(axis=1) > 0

    for topic, name in topic_table(model, texts)["name"].items():
        words, first = name.split(", "), model.top_words(3)[topic]
        scores.append([f1_score(tops == topic, holds(w)) for w in (first, words)])
        assert min(holds([word])[tops == topic].mean() for word in words) > 0.04
        assert not {f"{word}s" for word in words} & set(words)
        alone = unread[topic].split(", ")
        assert holds(alone)[tops == topic].mean() > 0.05
    before, after = np.transpose(scores)
    # GSM's first words name the reviews about as well, and rounding decides the order.
    slack = 0.01 if (corpus, cls) == ("reviews", GSM) else 0
    assert after.mean() > before.mean() - slack
    assert corpus != "reviews" or after.min() > 1 / 3
