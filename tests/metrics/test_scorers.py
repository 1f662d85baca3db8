import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import (
    CountVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from sktopic import ProdLDA, TopicVectorizer, metrics
from sktopic.inspection import top_words
from sktopic.metrics import make_topic_scorer, npmi_score, npmi_scorer

METRICS = ["npmi", "c_v", "quality", "irbo", "diversity"]


def prod_lda(**params):
    return ProdLDA(4, max_iter=3, device="cpu", random_state=0, **params)


def nmf():
    return NMF(4, init="nndsvda", max_iter=20, tol=0, random_state=0)


def known_tokens(vectorizer, texts, words=None):
    analyze, words = vectorizer.build_analyzer(), set(words or vectorizer.vocabulary_)
    return [[token for token in analyze(text) if token in words] for text in texts]


@pytest.mark.parametrize(
    "model", [prod_lda(), nmf(), LatentDirichletAllocation(4, max_iter=2)]
)
@pytest.mark.parametrize(
    "vectorizer",
    [
        TfidfVectorizer(max_features=300, stop_words="english"),
        TopicVectorizer(phrases=True),
    ],
)
@pytest.mark.filterwarnings("ignore:The reference lacks")
def test_scorers_equal_the_functions(lee, vectorizer, model):
    pipeline = make_pipeline(vectorizer, model, LinearSVC()).fit(
        lee, np.arange(300) % 2
    )
    topics, tokens = top_words(pipeline), known_tokens(vectorizer, lee)
    for name in METRICS:
        function, scorer = (
            getattr(metrics, f"{name}_score"),
            getattr(metrics, f"{name}_scorer"),
        )
        held_out = [] if name in ("irbo", "diversity") else [tokens[:100]]
        assert scorer(pipeline, lee[:100], None) == pytest.approx(
            function(topics, *held_out)
        )
    expected = npmi_score(top_words(pipeline, 5), tokens, window=30)
    for reference in (lee, pd.Series(lee), iter(lee)):
        scorer = make_topic_scorer("npmi", reference=reference, top_n=5, window=30)
        assert scorer(pipeline, lee[:3]) == pytest.approx(expected)


@pytest.mark.parametrize("vectorizer", [TfidfVectorizer(), TopicVectorizer()])
def test_token_lists_as_the_reference(planted, vectorizer):
    pipeline = make_pipeline(vectorizer, nmf()).fit(planted.data)
    tokens = [text.split() for text in planted.data]
    assert npmi_scorer(pipeline, tokens) == npmi_scorer(pipeline, planted.data)


def test_steps_around_the_vectorizer(planted):
    texts = [text[::-1] for text in planted.data]
    vectorizer = CountVectorizer()
    pipeline = make_pipeline(
        FunctionTransformer(lambda texts: [text[::-1] for text in texts]),
        make_pipeline(vectorizer, "passthrough", SelectKBest(chi2, k=50)),
        TfidfTransformer(),
        make_pipeline(prod_lda(), LinearSVC()),
    ).fit(texts, planted.target)
    selected = list(pipeline[1][-1].get_feature_names_out(planted.vocabulary))
    topics = pipeline[-1][0].top_words(10, selected)
    expected = npmi_score(topics, known_tokens(vectorizer, planted.data, selected))
    assert npmi_scorer(pipeline, texts) == pytest.approx(expected)


def test_ngrams_are_counted_by_document(lee):
    vectorizer = TfidfVectorizer(
        ngram_range=(1, 2), max_features=300, stop_words="english"
    )
    pipeline = make_pipeline(vectorizer, nmf()).fit(lee)
    topics = top_words(pipeline)
    assert any(" " in word for topic in topics for word in topic)
    expected = npmi_score(topics, known_tokens(vectorizer, lee), window="document")
    assert npmi_scorer(pipeline, lee) == pytest.approx(expected)


def test_matrices_are_counted_by_document(planted):
    model = nmf().fit(planted.counts)
    topics = top_words(model, feature_names=planted.vocabulary)
    expected = npmi_score(topics, planted.data, window="document")
    assert npmi_scorer(model, planted.counts) == pytest.approx(expected)
    assert npmi_scorer(model, planted.counts.toarray()) == pytest.approx(expected)

    table = pd.DataFrame({"text": planted.data, "empty": 0})
    columns = make_column_transformer(
        (CountVectorizer(), "text"), ("passthrough", ["empty"])
    )
    pipeline = make_pipeline(columns, nmf()).fit(table)
    assert npmi_scorer(pipeline, table) == pytest.approx(expected, abs=0.01)


def test_column_transformers_and_unions(planted):
    table = pd.DataFrame({"text": planted.data, "year": 2020})
    plain = make_pipeline(CountVectorizer(), nmf()).fit(planted.data)
    expected = npmi_scorer(plain, planted.data)
    for estimator in (
        make_pipeline(make_column_transformer((CountVectorizer(), "text")), nmf()),
        make_column_transformer((plain, "text"), remainder="passthrough"),
        make_column_transformer((make_union(TfidfVectorizer(), plain), "text")),
    ):
        assert top_words(estimator.fit(table)) == top_words(plain)
        assert npmi_scorer(estimator, table) == expected
        assert make_topic_scorer("npmi", reference=planted.data)(estimator) == expected


def test_a_fixed_reference_in_another_form_warns(planted):
    shouted = [text.upper().split() for text in planted.data]
    with pytest.warns(UserWarning, match="lacks 40 of the 40 top words"):
        score = make_topic_scorer("npmi", reference=shouted)(
            prod_lda().fit(planted.data)
        )
    assert score == -1


def test_column_names_serve_as_words(planted):
    model = prod_lda().fit(
        pd.DataFrame(planted.counts.toarray(), columns=planted.vocabulary)
    )
    assert npmi_scorer(model, planted.data) == pytest.approx(
        npmi_score(model.top_words(), planted.data)
    )


@pytest.mark.parametrize("name", METRICS)
@pytest.mark.parametrize("reference", [["t0w00 t0w01"], ["", "unheard words"]])
@pytest.mark.filterwarnings("ignore:The reference lacks")
def test_scores_are_finite(planted, name, reference):
    assert np.isfinite(make_topic_scorer(name)(prod_lda().fit(planted.data), reference))
    one_word = ProdLDA(1, max_iter=1).fit(["tea", "tea"])
    assert np.isfinite(make_topic_scorer(name)(one_word, reference))


@pytest.mark.slow
@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("vectorizer", [CountVectorizer, TopicVectorizer])
def test_a_fixed_reference_is_tokenised_once(planted, tmp_path, vectorizer, n_jobs):
    log = str(tmp_path / "log")

    def tokenizer(text):
        if text == "marker":
            with open(log, "a") as file:  # noqa: PTH123
                print(os.getpid(), file=file)
        return text.split()

    params = {"token_pattern": None} if vectorizer is CountVectorizer else {}
    reference = [*planted.data, "marker"]
    GridSearchCV(
        Pipeline(
            [("words", vectorizer(tokenizer=tokenizer, **params)), ("nmf", nmf())]
        ),
        {"words__max_features": [50, 100], "nmf__n_components": [3, 4]},
        scoring={
            name: make_topic_scorer(name, reference=reference) for name in METRICS
        },
        refit=False,
        cv=2,
        n_jobs=n_jobs,
        error_score="raise",
    ).fit(planted.data)
    calls_by_process = Counter((tmp_path / "log").read_text().split())
    assert set(calls_by_process.values()) == {1}


def test_other_tokenisations_are_not_served_from_the_cache(lee):
    scorer = make_topic_scorer("npmi", reference=lee)
    for params in ({}, {"lowercase": False}, {"preprocessor": str.upper}):
        vectorizer = TfidfVectorizer(max_features=300, **params)
        pipeline = make_pipeline(vectorizer, nmf()).fit(lee)
        expected = npmi_score(top_words(pipeline), known_tokens(vectorizer, lee))
        assert scorer(pipeline) == pytest.approx(expected)


@pytest.mark.slow
def test_parallel_search_picks_the_planted_number_of_topics(planted):
    search = GridSearchCV(
        Pipeline(
            [
                ("tfidf", TfidfVectorizer()),
                ("topics", prod_lda(negative_sampling=True)),
                ("svc", LinearSVC()),
            ]
        ),
        {"topics__n_components": [4, 12], "topics__max_iter": [20]},
        scoring={
            "quality": make_topic_scorer("quality", reference=planted.data),
            "irbo": metrics.irbo_scorer,
            "accuracy": "accuracy",
        },
        refit="quality",
        cv=2,
        n_jobs=2,
        error_score="raise",
    ).fit(planted.data, planted.target)
    assert search.best_params_["topics__n_components"] == 4
    assert search.cv_results_["mean_test_accuracy"][0] > 0.9
    assert search.cv_results_["mean_test_irbo"][0] == 1
    assert npmi_scorer(search, planted.data) == npmi_scorer(
        search.best_estimator_, planted.data
    )


def test_errors(planted):
    with pytest.raises(ValueError, match="'npmi'"):
        make_topic_scorer("perplexity")
    with pytest.raises(ValueError, match=r"position 1 of reference.*fillna"):
        make_topic_scorer("npmi", reference=pd.Series(["tea", None]))
    with pytest.raises(TypeError, match="no topic model"):
        npmi_scorer(make_pipeline(CountVectorizer(), LinearSVC()), planted.data)
    with pytest.raises(NotFittedError):
        npmi_scorer(prod_lda(), planted.data)
    model = nmf().fit(planted.counts)
    with pytest.raises(ValueError, match="Put the vectorizer before it"):
        npmi_scorer(model, planted.data)
    with pytest.raises(ValueError, match=r"7 columns.*120 words"):
        npmi_scorer(model, planted.counts[:, :7])


def test_a_fold_without_the_top_words_is_warned_of(planted):
    pipeline = make_pipeline(TfidfVectorizer(), nmf()).fit(planted.data)
    for fold in (["t0w00 t0w01"], pipeline[0].transform(["t0w00 t0w01"])):
        with pytest.warns(UserWarning, match="lacks 38 of the 40.*more documents"):
            npmi_scorer(pipeline, fold)
