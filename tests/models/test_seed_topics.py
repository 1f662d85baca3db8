"""Seeded topics count the themes that a user brings."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import sktopic
from sktopic import ContrastTM, TopicVectorizer
from sktopic.inspection import EditedTopics, document_table, topic_table
from sktopic.metrics import nmi_scorer
from tests.helpers import MULTILINGUAL, downloaded, nmi, real_corpus, themed_texts

# Neither is the largest theme, and they are not in the order of their sizes.
SEEDS = {"Small": ["t3w0", "t3w1"], "Middling": ["t1w0", "t1w1"]}
TEXTS, LABELS = themed_texts([200, 100, 100, 50], 8)


def seeded(seeds=SEEDS, n_components=4, **params):
    quick = {"max_iter": 5, "random_state": 0}
    return ContrastTM(n_components, seed_topics=seeds, **quick | params)


def f1(model, topic, theme, texts=TEXTS):
    return f1_score(theme == LABELS, model.transform(texts).argmax(axis=1) == topic)


def assert_seeds_lead(model, texts=TEXTS):
    assert min(f1(model, 0, 3, texts), f1(model, 1, 1, texts)) > 0.95
    assert topic_table(model, texts)["name"].tolist()[:2] == list(SEEDS)


@pytest.fixture(scope="module")
def model():
    return seeded().fit(TEXTS)


def test_seeded_topics_come_first_and_beat_their_keywords(model):
    assert_seeds_lead(model)
    matches = [bool({*SEEDS["Small"]} & {*text.split()}) for text in TEXTS]
    assert f1_score(LABELS == 3, matches) < 0.7
    assert nmi(model, TEXTS, LABELS) > 0.95
    assert set(document_table(model, TEXTS[-20:])["name"]) == {"Small"}


def test_an_edit_renames_a_seeded_topic_and_a_merger_joins_names(model):
    names = topic_table(EditedTopics(model, names={0: "Tiny"}), TEXTS)["name"]
    assert names.tolist()[:2] == ["Tiny", "Middling"]
    names = topic_table(EditedTopics(model, merged=[[0, 1]]), TEXTS)["name"]
    assert names[0] == "Middling + Small"


@pytest.mark.parametrize(
    "params",
    [
        {"n_components": "auto"},
        {"calibrate_mixtures": False},
        {"negative_sampling": False, "vector_size": 8},
        {"vectorizer": TfidfVectorizer()},
        {"vectorizer": make_pipeline(CountVectorizer())},
        {"seeds": {"Small": "The T3W0 and t3w1, unheard.", "Middling": "t1w0 or t1w1"}},
    ],
    ids=lambda params: next(iter(params)),
)
def test_other_settings(params):
    model = seeded(**params).fit(TEXTS)
    assert model.n_components_ == 4
    assert_seeds_lead(model)


def test_token_lists_and_columns_keep_their_spelling():
    seeds = {name: [word.upper() for word in words] for name, words in SEEDS.items()}
    tokens = [text.upper().split() for text in TEXTS]
    assert_seeds_lead(seeded(seeds).fit(tokens), tokens)
    vectorizer = CountVectorizer()
    counts = vectorizer.fit_transform(TEXTS).toarray()
    frame = pd.DataFrame(counts, columns=vectorizer.get_feature_names_out())
    assert_seeds_lead(seeded(seeds).fit(frame), frame)
    with pytest.raises(ValueError, match=r"bare matrix.*vectorizer parameter"):
        seeded().fit(counts)


@pytest.mark.parametrize(
    ("keyword", "vectorizer"),
    [
        ("The Credit Card", None),
        ("credit card", TopicVectorizer(phrases=True)),
        ("credit card", CountVectorizer(ngram_range=(1, 2), min_df=5)),
    ],
)
def test_a_phrase_needs_all_its_words(keyword, vectorizer):
    # Each word alone is commoner in another theme.
    extras = np.array(["", " card", " credit", " credit card"])[LABELS]
    texts = TEXTS + np.where(np.arange(len(TEXTS)) % 5 < 3, extras, "")
    model = seeded({"Cards": [keyword]}, vectorizer=vectorizer).fit(texts)
    assert f1(model, 0, 3, texts) > 0.95


def test_a_keyword_is_found_inside_a_joined_phrase():
    texts = TEXTS.copy()
    texts[-50::2] = "los angeles " + texts[-50::2]
    vectorizer = TopicVectorizer(phrases=True)
    model = seeded({"City": ["Angeles"]}, vectorizer=vectorizer)
    assert "angeles" not in model.fit(texts).vectorizer_.vocabulary_
    assert f1(model, 0, 3, texts) > 0.95


def test_lacking_keywords():
    seeds = SEEDS | {"Small": ["t3w0", "unheard", "the", "t3w1", "t0w0 unheard"]}
    with pytest.warns(UserWarning, match="'unheard', 'the', 't0w0 unheard'.*'Small'"):
        assert_seeds_lead(seeded(seeds).fit(TEXTS))
    for lacking in (["unheard", "the"], "nothing that is known"):
        with pytest.raises(ValueError, match=r"theme 'Absent'.*keep_words"):
            seeded(SEEDS | {"Absent": lacking}).fit(TEXTS)


@pytest.mark.parametrize(
    "vectorizer",
    [TopicVectorizer(min_df=5), CountVectorizer(min_df=5, stop_words="english")],
)
def test_a_lacking_keyword_gets_its_true_reason(vectorizer):
    texts = [*TEXTS, "t0w0 track", "t1w0 Track"]
    reasons = "'track' is not counted: 2 of.*No document holds 'trak'.*'the' is left"
    with pytest.raises(ValueError, match=reasons):
        seeded({"A": ["Track", "trak", "the"]}, vectorizer=vectorizer).fit(texts)


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        ([["t0w0"]], "'seed_topics' parameter"),
        ({"A": []}, "list of keywords or a sentence"),
        ({"A": " "}, "list of keywords or a sentence"),
        ({"A": None}, "list of keywords or a sentence"),
        ({"A": ["t0w0", np.nan]}, "list of keywords or a sentence"),
        ({"A": {"t0w0": ["t0w1"], "t1w0": ["t1w1"]}}, "'A' holds themes of its own"),
        ({0: ["t0w0"]}, "Give each theme a name"),
        (dict.fromkeys("ABCDE", "t0w0"), "Raise it to 5 or more"),
    ],
)
def test_bad_seeds(seeds, message):
    with pytest.raises(ValueError, match=message):
        seeded(seeds).fit(TEXTS)


@pytest.mark.parametrize("rows", [range(0, 450, 45), range(6)], ids=["any", "one"])
@pytest.mark.parametrize("n_components", [5, 7])
def test_an_absent_theme_stays_small(rows, n_components):
    texts = TEXTS.copy()
    texts[list(rows)] += " recipe"
    model = seeded(SEEDS | {"Cooking": ["recipe"]}, n_components).fit(texts)
    table = topic_table(model, texts)
    assert table.loc[2, "n_documents"] <= 2 * len(rows)
    assert table.loc[2, "prevalence"] < 0.04
    assert min(f1(model, 0, 3, texts), f1(model, 1, 1, texts)) > 0.95


def test_a_codebook_that_leaves_much_out_needs_a_free_topic():
    with pytest.warns(UserWarning, match=r"no free topic.*above 2"):
        seeded(n_components=2).fit(TEXTS)


def test_a_lost_negation_gets_a_warning():
    model = seeded({"Small": ["not t3w0", "t3w1"]})
    model.set_params(vectorizer=TopicVectorizer(negation=False))
    with pytest.warns(UserWarning, match="'not t3w0' is read as 't3w0'"):
        model.fit(TEXTS)


def test_all_topics_can_be_seeded():
    seeds = {f"Theme {k}": [f"t{k}w0", f"t{k}w1"] for k in range(4)}
    for n_components in (4, "auto"):
        model = seeded(seeds, n_components).fit(TEXTS)
        assert model.n_components_ == 4
        assert np.mean(model.transform(TEXTS).argmax(axis=1) == LABELS) > 0.97


class Translator:
    """Embeds the words of theme k, and the foreign word "thema<k>", along one axis."""

    def encode(self, texts):
        axes = [[int(w[-1] if w[1] == "h" else w[1]) for w in t.split()] for t in texts]
        return np.array([np.bincount(row, minlength=16) + 1 for row in axes])


def test_a_sentence_needs_no_shared_word_with_an_embedding_model(tmp_path):
    seeds = {"Small": "thema3 thema3 thema3", "Middling": ["t1w0", "t1w1"]}
    model = seeded(seeds | {"Absent": "thema9"}, 5, embedding_model=Translator())
    assert_seeds_lead(model.fit(TEXTS))
    assert topic_table(model, TEXTS).loc[2, "prevalence"] < 0.02
    with pytest.warns(UserWarning, match="lacks embedding_model"):
        sktopic.save(model, tmp_path / "model")
    assert_seeds_lead(sktopic.load(tmp_path / "model", embedding_model=Translator()))


def test_seeds_survive_clones_searches_and_files(model, tmp_path):
    expected = model.transform(TEXTS)
    np.testing.assert_array_equal(clone(model).fit_transform(TEXTS), expected)
    sktopic.save(model, tmp_path / "model")
    loaded = sktopic.load(tmp_path / "model")
    assert loaded.seed_topics == SEEDS
    np.testing.assert_array_equal(loaded.transform(TEXTS), expected)
    assert_seeds_lead(loaded.partial_fit(TEXTS[::3]))
    rows = np.arange(len(TEXTS))
    search = GridSearchCV(
        seeded(), {"n_components": [3, 4]}, scoring=nmi_scorer, cv=[(rows, rows)]
    )
    assert_seeds_lead(search.fit(TEXTS, LABELS))


@pytest.mark.parametrize("size", [100, 9])
def test_seeds_survive_a_stream(size):
    rows = np.random.default_rng(0).permutation(len(TEXTS))
    model = seeded(vectorizer=TopicVectorizer(min_df=1))
    for part in np.split(rows, range(150, len(rows), size)):
        model.partial_fit(TEXTS[part])
    assert_seeds_lead(model)
    with pytest.warns(UserWarning, match="cannot follow a change to seed_topics"):
        model.set_params(seed_topics=None).partial_fit(TEXTS)
    assert_seeds_lead(model)


def test_a_theme_can_come_late_in_a_stream():
    words = CountVectorizer().fit(TEXTS).get_feature_names_out()
    with pytest.raises(ValueError, match=r"first chunk.*CountVectorizer\(vocabulary="):
        seeded({"Late": ["firmware"]}).partial_fit(TEXTS)
    model = seeded(vectorizer=CountVectorizer(vocabulary=words))
    rng = np.random.default_rng(0)
    model.partial_fit(rng.permutation(TEXTS[LABELS < 3]))
    for _ in range(3):
        model.partial_fit(rng.permutation(TEXTS))
    assert_seeds_lead(model)


@pytest.mark.slow
def test_five_tags_beat_their_keywords():
    corpus = real_corpus("stackoverflow")
    tags = {"wordpress": "1", "oracle": "2", "svn": "3", "matlab": "6", "linq": "18"}
    model = ContrastTM(20, seed_topics={t: [t] for t in tags}, random_state=0)
    top = model.fit_transform(corpus.data).argmax(axis=1)
    counts = model.vectorizer_.transform(corpus.data)
    ours, matching = [], []
    for topic, (word, label) in enumerate(tags.items()):
        holds = counts[:, model.vectorizer_.vocabulary_[word]].toarray().ravel() > 0
        ours.append(f1_score(corpus.target == label, top == topic))
        matching.append(f1_score(corpus.target == label, holds))
    assert np.mean(ours) > np.mean(matching) > 0.8


@pytest.mark.slow
def test_newsgroups_are_counted_and_absent_themes_are_not():
    corpus = real_corpus("20ng-raw")
    seeds = {
        "rec.sport.hockey": ["hockey", "NHL"],
        "rec.motorcycles": ["bike", "motorcycle"],
        "sci.med": "doctors who treat a disease",
        "Weather": ["rain", "snow"],
        "Music": ["guitar", "album"],
    }
    model = ContrastTM(20, seed_topics=seeds, random_state=0).fit(corpus.data[::2])
    names = document_table(model, corpus.data[::4])["name"]
    for name in list(seeds)[:3]:
        assert f1_score(corpus.target[::4] == name, names == name) > 0.7
    assert names.isin(["Weather", "Music"]).mean() < 0.01


@pytest.mark.slow
@pytest.mark.xdist_group("downloads")
def test_sentences_in_other_languages():
    downloaded(MULTILINGUAL)
    corpus = real_corpus("20ng-raw")
    groups = ["sci.med", "sci.space", "rec.sport.hockey", "rec.autos", "sci.crypt"]
    rows = np.flatnonzero(np.isin(corpus.target, groups))[::16]
    texts = [corpus.data[row][:300] for row in rows]
    seeds = {
        "sci.med": "Krankheiten und ihre Behandlung durch Ärzte",
        "sci.space": "viaggi nello spazio e satelliti",
        "Cooking": "Rezepte zum Kochen und Backen",
    }
    model = ContrastTM(
        6, seed_topics=seeds, embedding_model=MULTILINGUAL, random_state=0
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*cut off")
        names = document_table(model.fit(texts), texts)["name"]
    for name in groups[:2]:
        assert f1_score(corpus.target[rows] == name, names == name) > 0.7
    assert np.mean(names == "Cooking") < 0.04
    foreign = ["Der Arzt verschrieb dem Patienten Medikamente", "Lorem ipsum dolor sit"]
    table = document_table(model, foreign)
    assert (table.loc[0, "name"], table["assigned"].tolist()) == (
        "sci.med",
        [True, False],
    )
