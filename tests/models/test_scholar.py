import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from sktopic import CLNTM, SCHOLAR, SCHOLARClassifier
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import ari_scorer, make_topic_scorer, npmi_scorer
from tests.helpers import assert_dense_formulas_hold, match_topics, same_weights

STYLES = {
    "left": ["equality", "union", "welfare"],
    "right": ["liberty", "market", "tax"],
}


@pytest.fixture(scope="module")
def corpus():
    return make_topic_corpus(800, 4, words_per_topic=30, random_state=0)


@pytest.fixture(scope="module")
def table(corpus):
    """Each party has its own words, topic 2 grows with the year, and only the left
    says "strike", and only about topic 0."""
    rng = np.random.default_rng(0)
    parties = rng.choice(list(STYLES), 800)
    texts = []
    for text, party, topic in zip(corpus.data, parties, corpus.target, strict=True):
        words = [*text.split(), *rng.choice(STYLES[party], 6)]
        words += ["strike"] * 3 if (party, topic) == ("left", 0) else []
        texts.append(" ".join(rng.permutation(words)))
    years = 2000 + 10 * corpus.mixtures[:, 2] + rng.normal(0, 2, 800)
    columns = {"text": texts, "party": pd.Categorical(parties), "year": years}
    return pd.DataFrame(columns, index=range(800, 0, -1))


def scholar(model=SCHOLAR, **params):
    columns = {"prior_covariates": "year", "topic_covariates": ["party"]}
    return model(
        4,
        **{
            "text_column": "text",
            "max_iter": 30,
            "random_state": 0,
            **columns,
            **params,
        },
    )


@pytest.mark.parametrize("interactions", [False, True])
@pytest.mark.slow
def test_covariates_take_their_words_out_of_the_topics(corpus, table, interactions):
    model = scholar(interactions=interactions).fit(table)
    found = model.top_words()
    partners, overlaps = match_topics(found, corpus.topics)
    assert overlaps.min() >= 0.9
    assert not {word for words in found for word in words} & {
        *STYLES["left"],
        *STYLES["right"],
    }
    words = model.covariate_words(4)
    assert set(words["party=left"]) >= set(STYLES["left"])
    assert set(words["party=right"][:3]) == set(STYLES["right"])
    assert model.prior_covariate_names_ == ["year"]
    assert model.prior_effects_[0].argmax() == partners[2]
    if interactions:
        assert "strike" in model.covariate_words(4, topic=partners[0])["party=left"]
        assert "strike" not in model.covariate_words(3, topic=partners[1])["party=left"]


@pytest.mark.parametrize("strategy", [False, "decoder", "encoder"])
@pytest.mark.parametrize("model", [SCHOLAR, SCHOLARClassifier])
def test_every_term_with_every_option(corpus, table, model, strategy):
    model = scholar(
        model,
        negative_sampling=strategy,
        topic_covariates=["party", "year"],
        interactions=True,
        batch_norm_annealing=0.75,
        topic_sparsity=0.1,
        covariate_sparsity=0.2,
        interaction_sparsity=0.3,
        prior_penalty=0.4,
        topic_dropout=0.2,
        max_iter=2,
    )
    if isinstance(model, SCHOLARClassifier):
        model.set_params(encode_labels=True, classify_covariates=True)
    model.fit(table, corpus.target)
    assert_dense_formulas_hold(model, table, progress=0.5, y=corpus.target)


def test_background(planted):
    model = SCHOLAR.published(4, max_iter=2).fit(planted.counts)
    totals = np.ravel(planted.counts.sum(axis=0)) + 1
    np.testing.assert_allclose(
        model.background_, np.log(totals / totals.sum()), rtol=1e-6
    )
    np.testing.assert_allclose(
        model.topic_word_distribution_,
        softmax(model.background_ + np.log(model.components_), axis=1),
        rtol=1e-4,
    )
    model = SCHOLAR(4, background=False, random_state=0).fit(planted.data)
    assert not model.background_.any()
    assert match_topics(model.top_words(), planted.topics)[1].min() >= 0.9


@pytest.mark.slow
def test_sparsity_zeroes_the_words_that_a_covariate_leaves_alone(table):
    def effects(strength):
        model = scholar(covariate_sparsity=strength).fit(table)
        assert set(model.covariate_words(3)["party=right"]) == set(STYLES["right"])
        return np.abs(model.covariate_effects_)

    assert np.mean(effects(0) < 1e-3) < 0.1
    assert np.mean(effects(1) < 1e-3) > 0.7


def test_clntm_is_scholar_with_encoder_negatives(table):
    assert same_weights(
        scholar(CLNTM, max_iter=2).fit(table),
        scholar(negative_sampling="encoder", max_iter=2).fit(table),
    )


def test_types_and_order_of_columns_do_not_matter(table):
    model = scholar(max_iter=1).fit(table)
    for dtype in (object, "string"):
        other = table.astype({"party": dtype, "year": "Float64"}).iloc[:, ::-1]
        assert same_weights(scholar(max_iter=1).fit(other), model)
        np.testing.assert_array_equal(model.transform(other), model.transform(table))
    np.testing.assert_allclose(model.transform(table[:1]), model.transform(table)[:1])


def test_covariates_beside_word_counts(corpus, table):
    counts = pd.DataFrame(corpus.counts.toarray(), table.index, corpus.vocabulary)
    X = counts.join(table[["party", "year"]])
    model = scholar(text_column=None).fit(X)
    assert match_topics(model.top_words(), corpus.topics)[1].min() >= 0.9
    assert npmi_scorer(model, X) == model.score(X) == model.score(counts)


def test_search(corpus, table):
    search = GridSearchCV(
        make_pipeline(scholar(max_iter=10), LinearSVC()),
        {"scholar__interactions": [False, True]},
        scoring={
            "accuracy": "accuracy",
            "ari": ari_scorer,
            "fold": npmi_scorer,
            "table": make_topic_scorer("npmi", reference=table),
            "texts": make_topic_scorer("npmi", reference=table.text),
        },
        refit="accuracy",
        cv=2,
        error_score="raise",
    ).fit(table, corpus.target)
    results = search.cv_results_
    assert results["mean_test_accuracy"].min() > 0.9
    assert results["mean_test_ari"].min() > 0.7
    assert results["mean_test_fold"].min() > 0.15
    assert results["mean_test_table"].tolist() == results["mean_test_texts"].tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X: X.text.tolist(), "prior_covariates names columns.*DataFrame"),
        (
            lambda X: X.drop(columns="party"),
            "topic_covariates names the column 'party'",
        ),
        (lambda X: X.assign(year=X.year.mask(X.index == 797)), "position 3.*fillna"),
        (lambda X: X.assign(year=np.inf), "'year' is missing or infinite"),
        (lambda X: X.assign(party=None), "'party' is missing"),
        (lambda X: X.assign(year=pd.Timestamp("2020")), "dates.*dt.year"),
        (lambda X: X.assign(year=X.year.astype(str)), "pd.to_numeric"),
        (lambda X: X.assign(year=pd.Timestamp("2020").date()), "dates"),
        (lambda X: X.assign(party=[["a", "b"]] * 800), "several values"),
        (lambda X: pd.concat([X, X.year], axis=1), "'year' occurs twice"),
    ],
)
def test_bad_covariates(table, change, message):
    model = scholar(max_iter=1)
    with pytest.raises(ValueError, match=message):
        model.fit(change(table))
    with pytest.raises(ValueError, match=message):
        model.fit(table[:20]).transform(change(table))


def test_an_unseen_category_counts_as_the_average(table):
    model = scholar().fit(table)
    with pytest.warns(UserWarning, match="did not see, such as 'green'"):
        mixtures = model.transform(table.assign(party="green"))
    assert np.abs(mixtures - model.transform(table)).mean() < 0.05


def test_a_stream_whose_first_chunk_has_one_value(table):
    model = scholar().partial_fit(table[table.party == "left"].assign(year=0.1))
    assert model.topic_covariate_names_ == ["party=left", "party=right"]
    first, second = (model.transform(table.assign(year=year)) for year in (0.1, 0.2))
    assert np.abs(first - second).max() < 0.1


def test_texts_as_the_reference_behind_an_imputer(table):
    imputer = make_column_transformer(
        (SimpleImputer(), ["year"]),
        remainder="passthrough",
        verbose_feature_names_out=False,
    ).set_output(transform="pandas")
    pipeline = make_pipeline(imputer, scholar(max_iter=1)).fit(table)
    assert npmi_scorer(pipeline, table.text) == npmi_scorer(pipeline, table)


def test_what_needs_topic_covariates(table):
    with pytest.raises(ValueError, match="needs topic_covariates"):
        scholar(topic_covariates=None, interactions=True).fit(table)
    with pytest.raises(ValueError, match="no topic_covariates"):
        scholar(topic_covariates=None, max_iter=1).fit(table).covariate_words()
    with pytest.raises(ValueError, match="interactions=True"):
        scholar(max_iter=1).fit(table).covariate_words(topic=0)


@pytest.mark.parametrize("encode_labels", [False, True])
@pytest.mark.slow
def test_classifier(corpus, encode_labels):
    X, y = corpus.data, np.array(["a", "b", "c", "d"])[corpus.target]
    model = SCHOLARClassifier(4, encode_labels=encode_labels, random_state=0)
    mixtures = model.fit_transform(X[:600], y[:600])
    np.testing.assert_array_equal(mixtures, model.transform(X[:600]))
    assert match_topics(model.top_words(), corpus.topics)[1].min() >= 0.9
    assert model.score(X[600:], y[600:]) > 0.9
    np.testing.assert_allclose(model.predict_proba(["", *X]).sum(axis=1), 1)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_classifier_on_few_documents(seed):
    corpus = make_topic_corpus(300, 3, random_state=0)
    X, y = corpus.counts, corpus.target
    model = SCHOLARClassifier(3, random_state=seed).fit(X[:240], y[:240])
    assert model.score(X[240:], y[240:]) > 0.9


@pytest.mark.slow
def test_labels_do_not_leak_into_the_mixtures(corpus):
    noise = np.random.default_rng(0).integers(2, size=800)
    model = SCHOLARClassifier(4, encode_labels=True, random_state=0)
    mixtures = model.fit_transform(["same words"] * 400 + ["other text"] * 400, noise)
    assert np.ptp(mixtures[:400], axis=0).max() < 1e-9


def test_classifying_from_covariates(table):
    y = np.random.default_rng(1).integers(2, size=800)
    X = table.assign(year=y)
    assert (
        scholar(SCHOLARClassifier, classify_covariates=True).fit(X, y).score(X, y)
        > 0.95
    )


def test_classifier_on_a_stream(corpus):
    X, y = corpus.counts, corpus.target
    model = SCHOLARClassifier(4, random_state=0)
    model.partial_fit(X[y < 3], y[y < 3], classes=range(4))
    for _ in range(25):
        model.partial_fit(X, y)
    assert model.score(X, y) > 0.9
    with pytest.raises(ValueError, match=r"label 4.*classes="):
        model.partial_fit(X, y + 1)
    with pytest.raises(ValueError, match="classes differs"):
        model.partial_fit(X, y, classes=range(5))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (None, "requires y"),
        (["a", "b"], "3 documents, but y has 2"),
        (["a", None, "b"], "position 1"),
        ([0.5, 1.5, 2.5], "Unknown label type"),
    ],
)
def test_bad_labels(corpus, y, message):
    with pytest.raises(ValueError, match=message):
        SCHOLARClassifier(2).fit(corpus.counts[:3], y)
