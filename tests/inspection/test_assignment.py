"""Documents that fit no topic count toward none."""

import numpy as np
import pytest
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from sktopic import GSM, ContrastTM, TopicVectorizer, ZeroShotTM
from sktopic.datasets import make_topic_corpus
from sktopic.inspection import (
    EditedTopics,
    document_table,
    top_documents,
    topic_prevalence,
    topic_report,
    topic_table,
    topic_tree,
)
from sktopic.plotting import PrevalenceDisplay
from tests.helpers import Hasher, every_model, fit, themed_texts
from tests.inspection.known import nmf_pipeline, true_model

LOREM = "Lorem ipsum dolor t0w03 amet"
MODELS = {
    "ContrastTM": lambda n: ContrastTM(n, max_iter=5, random_state=0),
    "GSM": lambda n: GSM(n, max_iter=10, random_state=0),
    "NMF": lambda n: make_pipeline(TopicVectorizer(), NMF(n, tol=1e-2, random_state=0)),
    "LDA": lambda n: make_pipeline(
        CountVectorizer(), LatentDirichletAllocation(n, max_iter=5, random_state=0)
    ),
}


@every_model
def test_one_stray_word_is_not_enough(make, planted):
    model = fit(make(), planted.data[:100])
    table = document_table(model, [*planted.data[100:200], LOREM, ""])
    distinct = [len(set(text.split())) for text in planted.data[100:200]]
    assert table["n_words"].tolist() == [*distinct, 1, 0]
    assert table["assigned"][:100].mean() >= 0.9
    assert not table["assigned"][100:].any()
    assert table["topic"][100:].notna().tolist() == [True, False]


@pytest.mark.parametrize("name", ["ContrastTM", "GSM", "NMF"])
def test_a_new_theme_fits_badly_though_its_words_are_known(name):
    corpus = make_topic_corpus(900, 5, concentration=0.05, random_state=0)
    texts, is_new = np.array(corpus.data), corpus.target == 4
    model = MODELS[name](4).fit(texts[:700][corpus.mixtures[:700, 4] < 0.01])
    table, is_new = document_table(model, texts[700:]), is_new[700:]
    assert table["n_words"][is_new].min() > 10
    assert (
        table["assigned"][is_new].mean()
        < 0.2
        < 0.95
        < table["assigned"][~is_new].mean()
    )
    assert table["fit"][~is_new].median() == pytest.approx(1, abs=0.15)
    alone = document_table(model, texts[700:][is_new])
    assert alone["assigned"].tolist() == table["assigned"][is_new].tolist()
    assert document_table(model, [" ".join(texts[700:][~is_new])])["assigned"].all()


def test_a_lone_word_must_lead_its_topic():
    corpus = make_topic_corpus(200, 2, words_per_topic=60, random_state=0)
    table = document_table(true_model(corpus), ["t0w00", "t0w59", "t0w59 t0w20"])
    assert table["assigned"].tolist() == [True, False, True]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    "stock", [["No comment"] * 120, ["No comment", "no comment, thanks anyway"] * 60]
)
@pytest.mark.filterwarnings("ignore:.* documents are stock answers")
def test_stock_answers_swell_no_theme(name, stock):
    answers = list(themed_texts([80] * 3, 5, n_words=8, noise=0)[0])
    texts = answers + stock
    model = MODELS[name](3).fit(texts)
    table, topics = document_table(model, texts), topic_table(model, texts)
    assert table["assigned"][:240].mean() > 0.95
    if table["topic"][240:].isin(table["topic"][:240]).all():
        assert not table["assigned"][240:].any()
        assert topics["prevalence"].to_numpy() == pytest.approx(1 / 3, abs=0.05)
    else:  # They have a topic to themselves.
        assert "comment" in topics["name"][table["topic"].iloc[-1]]


def test_contrast_knows_a_stock_answer_on_its_own():
    texts = [*themed_texts([80] * 3, 5, n_words=8, noise=0)[0], *["No comment"] * 120]
    table = document_table(MODELS["ContrastTM"](3).fit(texts), ["No comment", "t0w0"])
    assert table["assigned"].tolist() == [False, True]


def test_a_repeated_answer_on_a_theme_counts():
    texts = [*themed_texts([80] * 3, 5, n_words=8, noise=0)[0], *["t0w0"] * 120]
    model = MODELS["ContrastTM"](3).fit(texts)
    assert document_table(model, texts)["assigned"].all()


def test_every_table_says_how_much_is_unassigned(planted, tmp_path):
    model, texts = true_model(planted), [*planted.data, *[LOREM] * 100, ""]
    clean, table = topic_table(model, planted.data), topic_table(model, texts)
    for column in ("prevalence", "n_documents"):
        assert table[column].to_numpy() == pytest.approx(clean[column].to_numpy())
    assert table["n_unassigned"].tolist() == [100, 0, 0, 0]
    assert table.attrs["n_unassigned"] == 101
    assert top_documents(model, texts, 500, min_words=1)["document"].max() < 400

    groups = ["mixed"] * 450 + ["junk"] * 51
    shares = topic_prevalence(model, texts, groups, n_resamples=5).set_index("group")
    assert shares.loc["mixed", "share"].to_numpy() == pytest.approx(clean["prevalence"])
    counts = shares[["n_documents", "n_unassigned"]].drop_duplicates()
    assert counts.to_numpy().tolist() == [[0, 51], [400, 50]]
    assert shares.loc["junk", "share"].isna().all()
    for kind in ("intervals", "heatmap", "lines"):
        PrevalenceDisplay(shares.reset_index()).plot(kind=kind)

    path = topic_report(
        model, texts, tmp_path / "r.html", by=groups, document_map=False
    )
    page = path.read_text(encoding="utf-8")
    assert "<b>20%</b>: 100 of 500 documents" in page
    assert "1 more document<" in page
    assert "nan%" not in page
    topic_report(model, [LOREM] * 3, path, by=[1, 1, 2], document_map=False)
    assert "<b>100%</b>: 3 of 3 documents" in path.read_text(encoding="utf-8")
    with pytest.raises(ValueError, match="No document fits a topic"):
        topic_tree(model, [LOREM])
    assert topic_table(model, [LOREM])["prevalence"].isna().all()


def test_a_hidden_topic_leaves_its_documents_unassigned(planted):
    model = nmf_pipeline().fit(planted.data)
    before = document_table(model, planted.data)
    after = document_table(EditedTopics(model, hidden=[2]), planted.data)
    assert after["assigned"].tolist() == (before["topic"] != 2).tolist()


class Bilingual(Hasher):
    """Reads "xt0w03" as the "t0w03" of another language."""

    def encode(self, texts):
        return super().encode([text.replace("xt", "t") for text in texts])


@pytest.mark.parametrize("model", [ContrastTM, ZeroShotTM])
def test_an_embedding_model_judges_another_language(model, planted):
    model = model(4, embedding_model=Bilingual(512), max_iter=10, random_state=0)
    foreign = [text.replace("t", "xt") for text in planted.data[:50]]
    table = document_table(model.fit(planted.data), [*foreign, "Lorem ipsum dolor"])
    assert (table["n_words"] == 0).all()
    assert table["assigned"][:50].mean() > 0.9
    assert not table["assigned"][50]
