"""What a fitted model promises."""

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.feature_extraction.text import TfidfTransformer
from skorch.callbacks import EarlyStopping

from sktopic._nn.batch import Batch
from sktopic._nn.module import Step
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import npmi_score
from tests.helpers import (
    as_trained_on,
    is_adversarial,
    loss_terms,
    match_topics,
    same_weights,
)


def assert_recovered(model, X, corpus, accuracy=0.9):
    found = model.top_words(10, corpus.vocabulary)
    partners, overlaps = match_topics(found, corpus.topics)
    assert overlaps.min() >= 0.9
    assert (
        np.mean(model.transform(X).argmax(axis=1) == partners[corpus.target]) > accuracy
    )


def test_planted_topics_are_recovered(make_variant, planted):
    model = make_variant(max_iter=20).fit(planted.counts)
    assert_recovered(model, planted.counts, planted)


def test_the_decoder_itself_learns_planted_topics_from_tfidf(make, planted):
    X = TfidfTransformer().fit_transform(planted.counts)
    model = make(init="random", word_ranking="weight")
    model.set_params(max_iter="auto" if is_adversarial(model) else 90).fit(X)
    assert_recovered(model, X, planted, accuracy=0.85)
    partners, _ = match_topics(model.top_words(10, planted.vocabulary), planted.topics)
    own_mass = model.topic_word_distribution_.reshape(4, 4, -1).sum(axis=2)
    assert own_mass[partners, range(4)].min() > 0.55
    assert model.loss_curve_[-1] < max(model.loss_curve_)


def test_the_nmf_start_holds_the_topics_before_training(make, planted):
    def overlap(init):
        model = make(init=init, max_iter=1, learning_rate=1e-9, word_ranking="weight")
        found = model.fit(planted.counts).top_words(10, planted.vocabulary)
        return match_topics(found, planted.topics)[1].mean()

    assert overlap("nmf") == 1
    assert overlap("random") < 0.7


def test_long_documents_that_hold_every_word(make):
    corpus = make_topic_corpus(
        200, 3, words_per_topic=15, document_length=5000, random_state=0
    )
    assert corpus.counts.nnz > 0.99 * 200 * 45
    assert_recovered(make(3, max_iter=25).fit(corpus.counts), corpus.counts, corpus)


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
    model = make_variant(max_iter="auto", device="auto").fit(planted.counts)
    assert all(weight.is_cuda for weight in model.net_.module_.parameters())
    assert torch.equal(state, torch.cuda.get_rng_state())
    assert_recovered(model, planted.counts, planted)


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_a_step_never_waits_for_the_gpu(make_variant, planted):
    model = make_variant(device="cuda").fit(planted.counts)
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


def test_zero_weight_is_the_vanilla_model(make_with_negatives, planted):
    def fit(**params):
        return make_with_negatives(topic_dropout=0.2, **params).fit(planted.counts)

    vanilla = fit(negative_sampling=False)
    assert same_weights(fit(negative_sampling=None), vanilla)
    assert same_weights(fit(negative_weight=0), vanilla)
    assert not same_weights(fit(negative_weight=0.5), vanilla)


def test_true_is_the_models_own_strategy(make, planted):
    by_name = make(negative_sampling=make()._strategies[0]).fit(planted.counts)
    assert same_weights(make(negative_sampling=True).fit(planted.counts), by_name)


@pytest.mark.parametrize("word_ranking", ["auto", "weight"])
def test_components_order_the_words(make, planted, word_ranking):
    model = make(word_ranking=word_ranking).fit(planted.data)
    words = model.vectorizer_.get_feature_names_out()
    for matrix in (model.components_, model.topic_word_distribution_):
        assert matrix.shape == (4, len(words))
        assert (matrix >= 0).all()
        np.testing.assert_allclose(matrix.sum(axis=1), 1)
    assert model.top_words(7) == words[np.argsort(-model.components_)[:, :7]].tolist()


def test_transform_is_row_by_row(make, planted):
    texts = ["", *planted.data, "unheard words"]
    model = make()
    mixtures = model.fit_transform(texts)
    np.testing.assert_allclose(mixtures.sum(axis=1), 1)
    np.testing.assert_array_equal(mixtures[[0, -1]], 0.25)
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


def test_every_auto_is_resolved(make, planted):
    stopper = EarlyStopping(
        "train_loss", patience=1, threshold_mode="abs", threshold=1e9
    )
    model = make(max_iter="auto", device="auto", net_callbacks=[stopper])
    model.fit(planted.counts)
    for name, value in model.get_params().items():
        if value == "auto":
            assert getattr(model, f"{name}_") != "auto"
    assert model.max_iter_ > model.n_iter_ == len(model.loss_curve_)
