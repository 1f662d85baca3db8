"""An answer that lists several themes counts for each, with the words that say so."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import NMF
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import sktopic
from sktopic import GSM, ContrastTM, Passages, TopicVectorizer
from sktopic._embeddings.choice import ENGLISH
from sktopic.inspection import EditedTopics, document_table, mention_table, topic_table
from sktopic.inspection._analysis.analysis import Analysis
from tests.helpers import Hasher, coded_corpus, downloaded, real_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

THEMES = [
    "nurse staff receptionist doctor friendly kind caring polite",
    "waiting queue hours delay appointment late clock overdue",
    "parking car ticket spaces barrier permit meter garage",
    "food meals lunch soup menu breakfast portions canteen",
    "ward toilets floor dirty dust sheets bins cleaning",
]
JOINTS = [", ", ", but ", ". ", " and ", "; "]


def survey(n=500, most=3, seed=0):
    """Return answers of one to ``most`` themes, and the clause of each mention."""
    rng, texts, planted = np.random.default_rng(seed), [], []
    for row in range(n):
        text, size = "", rng.integers(1, most + 1)
        for theme in rng.choice(5, size, False, [0.3, 0.25, 0.2, 0.15, 0.1]):
            clause = " ".join(rng.choice(THEMES[theme].split(), 3, replace=False))
            text += (rng.choice(JOINTS) if text else "") + clause
            planted.append((row, clause, theme))
        texts.append(text)
    return texts, pd.DataFrame(planted, columns=["document", "text", "theme"])


TEXTS, PLANTED = survey()
SINGLE, _ = survey(most=1, seed=1)


def share_found(table, planted=PLANTED):
    """Return the F1 of the planted clauses, each under its theme's one topic."""
    both = table.merge(planted, on=["document", "text"])
    counts = pd.crosstab(both["theme"], both["topic"])
    assert counts.idxmax(axis=1).is_unique
    return 2 * counts.max(axis=1).sum() / (len(table) + len(planted))


@pytest.fixture(scope="module")
def model():
    return ContrastTM("auto", random_state=0).fit(TEXTS)


def test_planted_clauses_are_found_and_counted(model):
    table = mention_table(model, TEXTS)
    assert list(table) == ["document", "start", "end", "text", "topic", "name"]
    assert share_found(table) > 0.97
    sizes = topic_table(model, TEXTS)["n_mentions"]
    assert sizes.to_dict() == table.groupby("topic")["document"].nunique().to_dict()
    assert np.allclose(sorted(sizes), sorted(PLANTED["theme"].value_counts()), atol=5)


def test_a_document_lists_its_topics_with_the_main_one_first(model):
    table, mentions = document_table(model, TEXTS), mention_table(model, TEXTS)
    listed = table["topics"].str.split(" | ", regex=False)
    assert listed.str[0].tolist() == table["name"].tolist()
    assert listed.map(set).equals(mentions.groupby("document")["name"].agg(set))


@pytest.mark.parametrize(
    "estimator",
    [
        pytest.param(ContrastTM(5, random_state=0), marks=pytest.mark.slow),
        pytest.param(ContrastTM("broad", random_state=0), marks=pytest.mark.slow),
        pytest.param(
            ContrastTM("auto", embedding_model=Hasher(), random_state=0),
            marks=pytest.mark.slow,
        ),
        make_pipeline(TopicVectorizer(), NMF(5, random_state=0)),
    ],
    ids=["a number", "broad", "encoder", "NMF"],
)
def test_other_fits_on_lists_find_them_too(estimator):
    assert share_found(mention_table(estimator.fit(TEXTS), TEXTS)) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator",
    [ContrastTM("auto"), ContrastTM(5), GSM(5), sktopic.ProdLDA(5)],
    ids=str,
)
def test_a_model_of_single_subjects_finds_them_in_lists(estimator):
    estimator.set_params(random_state=0).fit(SINGLE)
    assert share_found(mention_table(estimator, TEXTS)) > 0.85
    table = mention_table(estimator, [f"{a}, {a}" for a in SINGLE])
    assert table["document"].is_unique


def test_a_mention_is_a_slice_of_the_text_as_it_was_given(model):
    texts = pd.Series(
        [
            "<p>Kind <b>nurse</b>&nbsp;staff, but</p><p>parking ticket meter</p>",
            "Hi Ann,\r\n\r\nCafÃ© soup  lunch menu. Dirty ward floor\r\n\r\n"
            "On 3 May 2024 at 10:15, Bo <bo@example.org> wrote:\r\n> parking garage",
            "",
            "n/a",
        ],
        index=list("wxyz"),
    )
    table = mention_table(model, texts)
    assert table["document"].tolist() == [0, 0, 1, 1]
    for row in table.itertuples():
        assert texts.iloc[row.document][row.start : row.end] == row.text
    assert table["text"].tolist() == [
        "Kind <b>nurse</b>&nbsp;staff",
        "parking ticket meter",
        "CafÃ© soup  lunch menu",
        "Dirty ward floor",
    ]
    assert table["topic"].nunique() == 4


def test_merged_topics_count_a_document_once_and_hidden_ones_not_at_all(model):
    before = mention_table(model, TEXTS)
    edited = EditedTopics(model, merged=[[0, 1]], hidden=[2])
    table = topic_table(edited, TEXTS)
    joined = before.loc[before["topic"] < 2, "document"].nunique()
    assert table.loc[0, "n_mentions"] == pytest.approx(joined, abs=3)
    assert set(mention_table(edited, TEXTS)["topic"]) == {0, 3, 4}


def test_mentions_do_not_depend_on_the_other_rows_or_on_saving(model, tmp_path):
    sktopic.save(model, tmp_path / "model")
    alone = mention_table(sktopic.load(tmp_path / "model"), TEXTS[:20])
    among = mention_table(model, TEXTS)[: len(alone)]
    assert alone.drop(columns="name").equals(among.drop(columns="name"))
    assert np.allclose(model.transform(TEXTS[:1]), model.transform(TEXTS)[:1])


@pytest.mark.slow
def test_long_documents_have_the_mentions_of_their_passages():
    texts = [". ".join(SINGLE[start : start + 25]) for start in range(0, 500, 25)]
    model = Passages(ContrastTM(5, random_state=0), length=6).fit(texts)
    table = mention_table(model, texts)
    assert len(table) > 200
    for row in table.itertuples():
        assert texts[row.document][row.start : row.end] == row.text
    themes = table["text"].map(lambda t: [t.split()[0] in own for own in THEMES])
    counts = pd.crosstab(themes.map(np.argmax), table["topic"])
    assert counts.max(axis=0).sum() > 0.8 * len(table)


def test_a_matrix_has_no_stretches():
    counts = TopicVectorizer().fit_transform(TEXTS)
    with pytest.raises(ValueError, match="X is a matrix"):
        mention_table(NMF(5, random_state=0).fit(counts), counts)


@pytest.mark.slow
def test_mentions_agree_with_the_codes_of_survey_answers():
    texts, codes = (column[:3000] for column in coded_corpus("anes-candidates"))
    model = ContrastTM("auto", embedding_model=downloaded(ENGLISH), random_state=0)
    table = mention_table(model.fit(texts), texts)
    marks = pd.crosstab(table["document"], table["topic"]).clip(upper=1)
    marks = marks.reindex(range(len(texts)), fill_value=0).to_numpy()
    truth = pd.Series(codes).str.get_dummies("|").to_numpy()
    code_of = np.eye(truth.shape[1])[(marks.T @ truth).argmax(axis=1)]
    assert marks.shape[1] < 150
    assert f1_score(truth, marks @ code_of > 0, average="micro") > 0.62

    # Asides of stop words gather in a theme, but do not swell its count.
    clauses = Analysis(model, texts).clauses
    n_led = np.bincount(clauses.own_top[clauses.n_words == 0])
    is_aside = (clauses.own_top == n_led.argmax()) & (clauses.n_words == 0)
    assert n_led.max() > 50
    assert not clauses.is_counted[is_aside].any()


@pytest.mark.slow
def test_terse_complaints_are_assigned_as_often_as_praise():
    reviews = real_table("reviews.tsv.gz", sep="\t").dropna()
    reviews = reviews[reviews["verified_reviews"].str.strip() != ""]
    model = ContrastTM("auto", random_state=0).fit(texts := reviews["verified_reviews"])
    shares = document_table(model, texts)["assigned"].groupby(reviews["rating"]).mean()
    assert shares[5] - shares[1] < 0.05
