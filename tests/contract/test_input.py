"""The forms that input takes, and what is said about bad input."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from skorch.callbacks import Checkpoint, EarlyStopping, LRScheduler, WandbLogger

from sktopic import ATM, BAT, ETM, GSM, NQTM, NTM, SCHOLAR, ProdLDA, TopicVectorizer
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import npmi_scorer
from tests.helpers import (
    every_model,
    fit,
    fitted_attributes,
    inputs_for,
    is_contrastive,
    reads_word_order,
    same_weights,
    transform,
    with_embeddings,
)
from tests.memory import peak_bytes


def test_all_forms_of_a_corpus_give_one_model(make, planted):
    counts, tokens = planted.counts, [text.split() for text in planted.data]
    make = partial(make, max_iter=1, batch_size=400, word_ranking="weight")
    expected = make().fit(counts)
    for X in (
        counts.toarray(),
        counts.toarray().tolist(),
        counts.astype(np.float32).tocsc(),
        sparse.coo_array(counts),
        pd.DataFrame(counts.toarray(), columns=planted.vocabulary),
        planted.data,
        iter(planted.data),
        np.array(planted.data),
        pd.Series(planted.data, index=range(400, 0, -1)),
        pd.Series(planted.data, dtype="category"),
        tokens,
        pd.Series(map(np.array, tokens)),
    ):
        model = make(vectorizer=TopicVectorizer(max_df=1.0)).fit(X)
        if X is planted.data and reads_word_order(model):
            expected = make(vectorizer=TopicVectorizer(max_df=1.0)).fit(tokens)
        assert same_weights(model, expected)


@with_embeddings
@pytest.mark.parametrize(
    "vectorizer", [TopicVectorizer(), TfidfVectorizer(stop_words="english")]
)
def test_token_lists_bypass_the_analyzer(make, vectorizer):
    tokens = [["The", "New York", "x"], ["the", "C++", "x"], ["the", "New York"]]
    model = make(2, vectorizer=vectorizer).fit(tokens)
    assert set(model.top_words()[0]) == {"The", "New York", "x", "the", "C++"}
    assert model.vectorizer_.get_params() == vectorizer.get_params()
    assert not fitted_attributes(vectorizer)


@with_embeddings
def test_text_column(make, planted):
    table = pd.DataFrame({"id": range(400), "body": planted.data})
    model, expected = make(text_column="body").fit(table), make().fit(planted.data)
    for X in (table, planted.data):
        np.testing.assert_array_equal(
            model.transform(X), expected.transform(planted.data)
        )
        assert model.score(X) == npmi_scorer(model, X) == expected.score(planted.data)
    with pytest.raises(ValueError, match=r"text_column names the column 'body'.*'id'"):
        model.transform(table[["id"]])


def test_model_fitted_on_text_reads_tokens_and_its_own_matrix(make, planted):
    model = make(vectorizer=CountVectorizer()).fit(planted.data)
    expected = model.transform(planted.data)
    tokens = [text.split() for text in planted.data]
    np.testing.assert_array_equal(model.transform(tokens), expected)
    difference = np.abs(model.transform(planted.counts) - expected).mean()
    assert difference <= (0.02 if reads_word_order(model) else 0)


@every_model
@pytest.mark.filterwarnings("ignore:One document holds", "ignore:The loss exploded")
@pytest.mark.parametrize(
    ("case", "weighting"),
    [
        *((case, "auto") for case in ["65 rows", "10 rows", "1 row", "empty rows"]),
        *((case, None) for case in ["a million", "copies"]),
    ],
)
def test_awkward_corpora_train_to_a_finite_loss(make, planted, case, weighting):
    X = planted.counts[:65].toarray()
    if case == "empty rows":
        X[::2] = 0
    elif case == "a million":
        X[0, 0] = 1_000_000
    elif case == "copies":
        X[:] = X[0]
    X = X[: {"10 rows": 10, "1 row": 1}.get(case)]
    model = make(batch_size=64, max_iter=4, weighting=weighting)
    mixtures = model.fit_transform(X, **inputs_for(model, X))
    assert np.isfinite(model.loss_curve_).all()
    np.testing.assert_allclose(mixtures.sum(axis=1), np.ones(len(X)))
    np.testing.assert_allclose(model.components_.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("dtype", "weighting"), [(np.float64, "auto"), (np.float32, None)]
)
def test_x_is_unchanged(make, planted, dtype, weighting):
    X = CountVectorizer(dtype=dtype).fit_transform(planted.data)
    assert not X.has_sorted_indices
    before = [array.copy() for array in (X.data, X.indices, X.indptr)]
    model = make(weighting=weighting).fit(X).partial_fit(X)
    model.transform(X)
    model.score(X)
    for array, original in zip((X.data, X.indices, X.indptr), before, strict=True):
        np.testing.assert_array_equal(array, original)


@pytest.mark.filterwarnings("ignore:The documents are no more alike")
@pytest.mark.slow
def test_the_corpus_is_never_dense(make):
    X = sparse.random_array((6000, 5000), density=0.002, format="csr", rng=0)
    model = make(max_iter=1, batch_size=200, init="random").fit(X[:10])
    assert peak_bytes(lambda: model.fit_transform(X)) < 6000 * 5000 * 4 / 2


def with_value(value):
    X = np.ones((5, 6))
    X[3, 2] = value
    return X


@with_embeddings
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (with_value(-1), "Negative values.*row 3.*counts or tf-idf"),
        (sparse.csr_array(with_value(np.nan)), "NaN.*row 3.*fillna"),
        (with_value(np.inf), "infinity.*row 3.*Replace"),
        (["a b", None], "position 1.*fillna"),
        ([np.nan, "a b"], "position 0.*fillna"),
        (pd.Series(["a b", "c d", None]), "position 2.*fillna"),
        (pd.Series(["a b", pd.NA], dtype="string"), "position 1.*fillna"),
        (pd.Series([np.nan, np.nan]), "position 0.*fillna"),
        ([["a"], None], "position 1.*fillna"),
        ("one string", r"single string.*\[text\]"),
        (["a b", 2020], "position 1.*int.*Convert"),
        ([b"a b"], "position 0.*Decode"),
        (["a b", ["c"]], "position 1.*only strings or only token lists"),
        ([["a", 1]], "position 0.*not a string"),
        (pd.DataFrame({"id": [1], "body": ["a b"]}), r"X\['body'\]"),
        (np.array([["a b"], ["c d"]]), "ravel"),
        ([["a text of its own"], ["and one more"]], "whole texts.*one string"),
        (np.array([["title", "a text of more than five words"]]), "whole texts"),
        ([[(0, 2), (5, 1)], [(1, 1)]], "position 0.*document-term matrix"),
        ([{"a": 1}], "position 0.*dict"),
        ({"id": "a b"}, "as a list"),
        ([], "no documents"),
        (None, "X is None. Pass the documents"),
    ],
)
def test_bad_input(make, planted, X, message):
    model = make()
    with pytest.raises(ValueError, match=message):
        model.fit(X)
    assert not fitted_attributes(model)
    with pytest.raises(ValueError, match=message):
        model.fit(planted.data[:10]).transform(X)


@with_embeddings
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.zeros((5, 6)), "Every document in X is empty"),
        (["", "the"], "vocabulary is empty"),
    ],
)
def test_nothing_to_learn_from(make, X, message):
    with pytest.raises(ValueError, match=message):
        fit(make(), X)


def test_input_that_does_not_match_the_fit(make, planted):
    model = make().fit(planted.counts)
    for method in (model.transform, model.score, model.partial_fit):
        with pytest.raises(
            ValueError, match=r"7 features.*120 features.*same fitted vectorizer"
        ):
            method(planted.counts[:, :7])
        with pytest.raises(ValueError, match="fitted on a matrix"):
            method(planted.data)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"negative_sampling": "topics"}, "Pass one of False, True, '"),
        ({"negative_sampling": 0.5}, "Pass one of False, True, '"),
        ({"net_callbacks": [EarlyStopping()]}, "monitor 'train_loss'"),
        ({"net_callbacks": [Checkpoint()]}, "monitor 'train_loss_best'"),
        ({"net_callbacks": [WandbLogger(None)]}, "save_model=False"),
        ({"net_callbacks": [LRScheduler()]}, "learning_rate_schedule='constant'"),
        ({"device": "gpu"}, "Pass 'auto', 'cpu', 'cuda'"),
        ({"device": "cuda:99"}, "Pass device='cpu'"),
        ({"init": "nmf", "n_components": 121}, "Lower n_components"),
        ({"hidden_layer_sizes": (10, 0)}, "positive integers"),
    ],
)
def test_bad_parameters(make, planted, params, message):
    if not set(params) <= set(make().get_params()):
        pytest.skip("This model has no such parameter.")
    if "init" in params and is_contrastive(make()):
        message = "among.*'svd'"
    model = make(**params)
    with pytest.raises(ValueError, match=message):
        model.fit(planted.counts)
    assert not fitted_attributes(model)


def test_columns_in_another_order(make, planted):
    table = pd.DataFrame(planted.counts.toarray(), columns=planted.vocabulary)
    for X in (table, planted.data):
        model = make().fit(X)
        assert model.transform(table).shape == (400, 4)
        for method in (model.transform, model.score, partial(npmi_scorer, model)):
            with pytest.raises(ValueError, match="same order"):
                method(table.iloc[:, ::-1])


def test_tuning_the_default_vectorizer(make):
    with pytest.raises(ValueError, match=r"vectorizer=TopicVectorizer\(\)"):
        make().set_params(vectorizer__max_features=50)
    model = make().set_params(vectorizer=TopicVectorizer(), vectorizer__max_features=50)
    assert model.vectorizer.max_features == 50


def test_cuda_without_cuda(make, planted):
    with pytest.raises(ValueError, match="Pass device='cpu'"):
        make(device="cuda").fit(planted.counts)


def test_m_matters_only_to_a_strategy_that_uses_it(make, planted):
    if not hasattr(make(), "n_masked_topics"):
        pytest.skip("This model masks no topics.")
    with pytest.warns(UserWarning, match="n_masked_topics=4 has no effect"):
        model = make(negative_sampling=False, n_masked_topics=4).fit(planted.counts)
    assert same_weights(model, make(negative_sampling=False).fit(planted.counts))
    with pytest.raises(ValueError, match="below n_components=4"):
        model.set_params(negative_sampling=True).fit(planted.counts)


def test_a_single_topic_skips_negatives(make_with_negatives, planted):
    with pytest.warns(UserWarning, match="Negative sampling is skipped"):
        model = fit(make_with_negatives(1), planted.counts)
    np.testing.assert_array_equal(transform(model, planted.counts), 1)


@pytest.mark.parametrize(
    ("model", "params", "remedy"),
    [
        (ProdLDA, {"n_masked_topics": 3}, "negative_sampling='decoder'"),
        (ProdLDA, {"negative_weight": 0.25}, "negative_sampling='decoder'"),
        (ProdLDA, {"hardness": 2.0, "negative_sampling": True}, "='encoder'"),
        (NQTM, {"margin": 2.0}, "negative_sampling='decoder'"),
        (ATM, {"n_replaced_words": 2}, "negative_sampling='corrupted'"),
        (GSM, {"n_iter_no_change": 2}, "early_stopping=True"),
        (GSM, {"diversity_weight": 1.0}, "decoder='vectors'"),
        (BAT, {"penalty_weight": 1.0}, "critic_constraint='penalty'"),
        (ETM, {"freeze_word_vectors": False}, "word_vectors"),
        (SCHOLAR, {"prior_penalty": 1.0}, "prior_covariates"),
    ],
)
def test_a_value_without_effect_is_named(model, params, remedy, planted):
    name, *_ = params
    quick = {"max_iter": 1, "random_state": 0}
    with pytest.warns(UserWarning, match=f"{name}=.* has no effect without .*{remedy}"):
        fitted = model(4, **params, **quick).fit(planted.counts)
    plain = clone(fitted).set_params(**{name: getattr(model, name)})
    assert same_weights(fitted, plain.fit(planted.counts))


def test_ntms_margin_matters_without_negatives(planted):
    model = NTM(4, negative_sampling=False, max_iter=1, random_state=0)
    other = clone(model).set_params(margin=0.9)
    assert not same_weights(model.fit(planted.counts), other.fit(planted.counts))


@pytest.mark.parametrize("model", [GSM, ProdLDA, SCHOLAR])
def test_one_huge_row_does_not_spoil_short_texts(model):
    corpus = make_topic_corpus(200, 4, document_length=5, random_state=0)

    def agreement(counts):
        mixtures = model(4, random_state=0).fit(counts).transform(counts[1:])
        return adjusted_rand_score(corpus.target[1:], mixtures.argmax(axis=1))

    counts = corpus.counts.toarray()
    clean = agreement(counts)
    counts[0, 3] = 10**6
    assert agreement(counts) > max(clean - 0.1, 0.4)
    with pytest.warns(UserWarning, match="One document holds 100%.*weighting='auto'"):
        ProdLDA(4, weighting=None, max_iter=1, learning_rate=1e-9).fit(counts)
