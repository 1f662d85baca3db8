"""The encoder reads a sample of a large corpus, and teaches a cheap model."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import sktopic
from sktopic import ContrastTM, ZeroShotTM
from sktopic._data.readers.base import Given
from sktopic._embeddings import student
from sktopic._embeddings.sample import draw_pieces, resolve_budget
from tests.helpers import Hasher, themed_texts

BUDGET = 2000


@pytest.fixture(scope="module")
def corpus():
    texts, labels = themed_texts([250] * 4, 10)
    return texts.tolist(), labels


def fit(texts, **params):
    quick = {"embedding_model": Hasher(), "embedding_sample": BUDGET, "max_iter": 1}
    return ZeroShotTM(4, random_state=0, **quick | params).fit(texts)


def embedded(model, texts):
    return model._read(Given(texts)).side["embeddings"]


def n_tokens(texts):
    return sum(len(text.split()) for text in texts)


@pytest.fixture(scope="module")
def model(corpus):
    return fit(corpus[0])


def test_the_encoder_reads_its_budget_and_the_student_imitates_it(corpus):
    texts, _ = corpus
    model = fit(texts)
    vectors, seen = embedded(model, texts), model.embedding_model.seen
    assert n_tokens(seen.elements()) == model.embedding_sample_ == BUDGET
    truth, is_new = Hasher().encode(texts), [text not in seen for text in texts]
    mean = truth.mean(axis=0)
    cosines = np.sum(normalize(vectors - mean) * normalize(truth - mean), axis=1)
    assert cosines[is_new].mean() > 0.85


@pytest.mark.parametrize("sample", [None, "auto", 10_000])
def test_within_the_budget_every_text_is_read(corpus, sample):
    texts = corpus[0] * 2  # Copies cost the encoder nothing.
    model = fit(texts, embedding_sample=sample)
    assert set(model.embedding_model.seen) == set(texts)
    assert model.embedding_sample_ is None
    np.testing.assert_array_equal(embedded(model, texts), Hasher().encode(texts))


def test_auto_reads_5000_short_texts_whole():
    texts = [f"{n} {'word ' * 27}" for n in range(6000)]
    assert resolve_budget(texts[:5000], "auto", chunk=False) is None
    assert resolve_budget(texts, "auto", chunk=False) == 60_000


def test_what_is_cut_off_costs_nothing():
    texts = [f"{n} {'word ' * 1000}" for n in range(200)]
    assert resolve_budget(texts, "auto", chunk=False) is None
    assert resolve_budget(texts, "auto", chunk=True) == 60_000


def test_order_and_copies_change_nothing(model, corpus):
    texts, _ = corpus
    other = fit(texts[::-1] + texts[:100])
    np.testing.assert_array_equal(embedded(other, texts), embedded(model, texts))


def test_a_text_is_embedded_alike_in_any_company(model, corpus, monkeypatch):
    texts = [*corpus[0][:8], "", "ganz fremde Wörter", "\ud800 t0w1"]
    together = embedded(model, texts)
    monkeypatch.setattr(student, "_BLOCK", 1)
    np.testing.assert_allclose(embedded(model, texts), together, atol=1e-6)
    assert not together[8].any()


def test_the_encoder_reads_texts_in_unknown_words(model):
    texts = ["wo ist meine Karte", "t0w1 ist meine Karte", "😀", "我的卡"]
    np.testing.assert_array_equal(embedded(model, texts), Hasher().encode(texts))
    embedded(model, ["t0w1 t0w2 Karte"])
    assert "t0w1 t0w2 Karte" not in model.embedding_model.seen


def test_the_encoder_reads_a_seed_sentence(corpus):
    texts, labels = corpus
    sentence = "t2w0 t2w1 t2w2 t2w3 t2w4 t2w5"
    model = ContrastTM(
        4,
        embedding_model=Hasher(512),
        embedding_sample=BUDGET,
        seed_topics={"Third": sentence},
        random_state=0,
    )
    topics = model.fit_transform(texts).argmax(axis=1)
    assert sentence in model.embedding_model.seen
    assert np.mean((topics == 0) == (labels == 2)) > 0.95
    assert adjusted_rand_score(labels, topics) > 0.9


def test_long_texts_are_sampled_in_pieces_from_many_of_them():
    texts = [" ".join(f"d{n}w{i}" for i in range(300)) for n in range(100)]
    pieces = draw_pieces(texts, 1500)
    assert {len(piece.split()) for piece in pieces} == {30}
    assert n_tokens(pieces) == 1500
    assert len({piece.partition("w")[0] for piece in pieces}) > 25


def test_a_script_without_spaces_is_cut_too():
    assert list(map(len, draw_pieces(["火山" * 15 + "地震" * 15], 60))) == [30, 30]


def test_the_student_is_saved_without_any_text(model, corpus, tmp_path):
    with pytest.warns(UserWarning, match="lacks embedding_model"):
        sktopic.save(model, tmp_path / "model")
    loaded = sktopic.load(tmp_path / "model", embedding_model=Hasher())
    texts = corpus[0]
    np.testing.assert_array_equal(loaded.transform(texts), model.transform(texts))
    assert not loaded.embedding_model.seen
    assert loaded.embedding_sample_ == BUDGET
    assert texts[0].encode() not in (tmp_path / "model").read_bytes()


def test_its_size_is_bounded(corpus, monkeypatch):
    monkeypatch.setattr(student, "_MAX_BYTES", 12_800)
    weights = fit(corpus[0])._schema_.embedder["student"]["weights"]
    assert weights.nbytes == 12_800


@pytest.mark.parametrize("sample", [1, 11])
def test_a_tiny_budget_still_gives_embeddings(corpus, sample):
    model = fit(corpus[0], embedding_sample=sample)
    assert np.isfinite(embedded(model, corpus[0])).all()
