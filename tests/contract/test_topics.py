"""What a fitted model promises."""

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from skorch.callbacks import EarlyStopping

from sktopic import ATM, GSM, NTM, ProdLDA, TopicVectorizer
from sktopic._nn.batch import Batch
from sktopic._nn.module import Step
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import npmi_score
from tests.helpers import (
    FAMILIES,
    MODELS,
    PAPERS_MODELS,
    as_trained_on,
    every_model,
    fit,
    inputs_for,
    is_adversarial,
    is_contrastive,
    loss_terms,
    makes,
    match_topics,
    needs_embeddings,
    once_each,
    same_weights,
    transform,
    untrained,
)
from tests.memory import peak_bytes


def recovery(model, X, corpus):
    """Return the worst topic's share of planted words, and the share of documents."""
    found = model.top_words(10, corpus.vocabulary)
    partners, overlaps = match_topics(found, corpus.topics)
    topics = transform(model, X).argmax(axis=1)
    return overlaps.min(), np.mean(topics == partners[corpus.target])


def assert_recovered(model, X, corpus, accuracy=0.9):
    words, documents = recovery(model, X, corpus)
    assert words >= 0.9
    assert documents > accuracy


# Clusters find these topics in any space, so ContrastTM has tests of its own.
@once_each(PAPERS_MODELS)
@pytest.mark.slow
def test_training_finds_planted_topics(make_variant, planted):
    # Neither a start nor the ranking by correlation may do the work.
    model = make_variant(init="random", word_ranking="weight")
    model.set_params(max_iter="auto" if is_adversarial(model) else 90)
    X = TfidfTransformer().fit_transform(planted.counts)
    before = fit(untrained(model), X)
    assert recovery(before, X, planted)[0] < 0.7
    assert_recovered(fit(model, X), X, planted, accuracy=0.85)
    partners, _ = match_topics(model.top_words(10, planted.vocabulary), planted.topics)
    own_mass = model.topic_word_distribution_.reshape(4, 4, -1).sum(axis=2)
    assert own_mass[partners, range(4)].min() > 0.55
    if not is_adversarial(model):  # A critic's estimate need not fall.
        assert model.loss_curve_[-1] < 0.95 * before.loss_curve_[0]


@pytest.mark.slow
@every_model
def test_training_keeps_the_topics_of_the_default_start(make, planted):
    assert_recovered(fit(make(max_iter=20), planted.counts), planted.counts, planted)


@makes(PAPERS_MODELS)
def test_the_nmf_start_holds_the_topics_before_training(make, planted):
    def overlap(init):
        model = make(init=init, max_iter=1, learning_rate=1e-9, word_ranking="weight")
        found = fit(model, planted.counts).top_words(10, planted.vocabulary)
        return match_topics(found, planted.topics)[1].mean()

    assert overlap("nmf") == 1
    assert overlap("random") < 0.7


@pytest.mark.slow
@makes([*FAMILIES, ProdLDA, ATM, NTM])
@pytest.mark.filterwarnings("ignore:These .* documents are long")
def test_long_documents_that_hold_every_word(make):
    corpus = make_topic_corpus(
        200, 3, words_per_topic=15, document_length=5000, random_state=0
    )
    assert corpus.counts.nnz > 0.99 * 200 * 45
    assert_recovered(fit(make(3, max_iter=25), corpus.counts), corpus.counts, corpus)


@makes([*FAMILIES, ProdLDA, ATM, NTM])
@pytest.mark.slow
def test_a_stream_recovers_planted_topics(make, planted):
    model = make()
    for _ in range(20):
        for chunk in (slice(200), slice(200, 201), slice(201, 400)):
            model.partial_fit(planted.counts[chunk])
    # The ranking must outlast a chunk that holds a single topic's words.
    model.partial_fit(planted.counts[:1])
    model.partial_fit(planted.counts[:1] * 0)
    assert model.n_iter_ == 61
    assert_recovered(model, planted.counts, planted, accuracy=0.85)


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda(make_variant, planted):
    state = torch.cuda.get_rng_state()
    model = fit(make_variant(max_iter="auto", device="auto"), planted.counts)
    assert all(weight.is_cuda for weight in model.net_.module_.parameters())
    assert torch.equal(state, torch.cuda.get_rng_state())
    assert_recovered(model, planted.counts, planted)


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_a_step_never_waits_for_the_gpu(make_variant, planted):
    model = fit(make_variant(device="cuda"), planted.counts)
    batch = Batch.of(as_trained_on(model, planted.counts), "cuda")
    step = Step(*(torch.Generator("cuda") for _ in range(2)), 0, 1.0)
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = loss_terms(model, batch[:64], step)["loss"]
        loss.backward()
        model.net_.optimizer_.step()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.isfinite()


@pytest.mark.slow
def test_zero_weight_is_the_vanilla_model(make_with_negatives, planted):
    def fitted(**params):
        return fit(make_with_negatives(topic_dropout=0.2, **params), planted.counts)

    vanilla = fitted(negative_sampling=False)
    # ContrastTM's weight is that of its triplet alone.
    assert same_weights(fitted(negative_weight=0), vanilla) != is_contrastive(vanilla)
    assert not same_weights(fitted(negative_weight=0.5), vanilla)


def test_true_is_the_models_own_strategy_and_none_is_false(make, planted):
    for values in [(True, next(iter(make()._strategies))), (None, False)]:
        models = (make(negative_sampling=v).fit(planted.counts) for v in values)
        assert same_weights(*models)


@every_model
@pytest.mark.parametrize("word_ranking", ["auto", "weight"])
def test_components_order_the_words(make, planted, word_ranking):
    model = fit(make(word_ranking=word_ranking), planted.data)
    words = model.vectorizer_.get_feature_names_out()
    for matrix in (model.components_, model.topic_word_distribution_):
        assert matrix.shape == (4, len(words))
        assert (matrix >= 0).all()
        np.testing.assert_allclose(matrix.sum(axis=1), 1)
    assert model.top_words(7) == words[np.argsort(-model.components_)[:, :7]].tolist()


@every_model
def test_transform_is_row_by_row(make, planted):
    texts = ["", *planted.data, "unheard words"]
    model = make()
    blank = [0] if needs_embeddings(model) else [0, -1]
    mixtures = model.fit_transform(texts, **inputs_for(model, texts))
    np.testing.assert_allclose(mixtures.sum(axis=1), 1)
    np.testing.assert_array_equal(mixtures[blank], 0.25)
    np.testing.assert_array_equal(model.transform(texts), mixtures)
    np.testing.assert_allclose(model.transform(texts[::-1]), mixtures[::-1], atol=1e-9)
    np.testing.assert_allclose(model.transform(texts[5:6]), mixtures[5:6], atol=1e-9)


def test_score_is_npmi_of_the_top_words(make, planted):
    model = make().fit(planted.counts)
    words = model.top_words(10, planted.vocabulary)
    assert model.score(planted.counts) == pytest.approx(
        npmi_score(words, planted.data, window="document")
    )
    model.fit(planted.data)
    known = list(map(model.vectorizer_.build_analyzer(), planted.data))
    assert model.score(planted.data) == pytest.approx(
        npmi_score(model.top_words(), known)
    )


def test_top_words_need_names(make, planted):
    model = make().fit(planted.counts)
    with pytest.raises(ValueError, match="feature_names="):
        model.top_words()
    table = pd.DataFrame(planted.counts.toarray(), columns=planted.vocabulary)
    assert make().fit(table).top_words() == model.top_words(10, planted.vocabulary)


@every_model
def test_every_auto_is_resolved(make, planted):
    stopper = EarlyStopping(
        "train_loss", patience=1, threshold_mode="abs", threshold=1e9
    )
    model = make(max_iter="auto", device="auto", net_callbacks=[stopper])
    fit(model, planted.counts)
    for name, value in model.get_params().items():
        if value == "auto":
            assert getattr(model, f"{name}_") != "auto"
    assert model.max_iter_ > model.n_iter_ == len(model.loss_curve_)


def test_names_without_the_order_of_the_columns(planted):
    vectorizer = CountVectorizer()
    model = GSM(4, max_iter=1).fit(vectorizer.fit_transform(planted.data))
    for names in (set(planted.vocabulary), vectorizer.vocabulary_.keys(), "a" * 120):
        with pytest.raises(ValueError, match="order of the columns"):
            model.top_words(5, names)
    in_order = {word: i for i, word in enumerate(planted.vocabulary)}
    assert model.top_words(5, in_order.keys()) == model.top_words(5, planted.vocabulary)


# ATM searches through the generator's output, which is as wide as the vocabulary.
@makes([model for model in MODELS if model is not ATM])
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:These .* documents are long")
def test_one_row_costs_nothing_for_each_word(make):
    n_words = 30_000
    tokens = [[f"w{i}" for i in range(start, n_words, 20)] for start in range(20)]
    model = make(2, init="random", max_iter=1, word_ranking="weight")
    fit(model.set_params(vectorizer=TopicVectorizer(max_features=None)), tokens)
    row = [["w1", "w21", "w2"]]
    model.transform(row)
    assert model.components_.shape[1] == n_words
    assert peak_bytes(lambda: model.transform(row)) < 4 * n_words
