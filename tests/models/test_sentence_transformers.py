"""CombinedTM and ZeroShotTM on real embedding models, which are downloaded."""

import pickle
import re
import runpy

import numpy as np
import pytest
import torch

import sktopic
from sktopic import CombinedTM, ZeroShotTM
from sktopic._embeddings import cache as embedding_cache
from sktopic._embeddings.sentence_encoder import encode, load_model
from tests.helpers import MULTILINGUAL, ROOT, downloaded

# One worker runs them all, so that each model is downloaded once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("downloads")]


@pytest.fixture(scope="module")
def minilm():
    return load_model(downloaded(CombinedTM().embedding_model), "cpu")


@pytest.fixture(scope="module")
def leads(lee):
    return [" ".join(text.split()[:40]) for text in lee]


def test_the_default_model_is_loaded_once_and_quietly(
    minilm, leads, monkeypatch, capfd
):
    loads = []
    monkeypatch.setattr(
        embedding_cache,
        "load_model",
        lambda *args: loads.append(args) or load_model(*args),
    )
    embedding_cache._models.clear()
    model = CombinedTM(8, device="cpu", random_state=0)
    assert not loads
    capfd.readouterr()
    state = torch.get_rng_state()
    model.fit(leads)
    assert any({"israeli", "palestinian"} <= set(words) for words in model.top_words())
    pickled = pickle.dumps(model)
    assert len(pickled) < 5e6
    np.testing.assert_allclose(
        pickle.loads(pickled).transform(["Fires near Sydney", leads[0]]),
        model.transform(
            ["Fires near Sydney", leads[0]],
            minilm.encode(["Fires near Sydney", leads[0]]),
        ),
        atol=1e-5,
    )
    assert loads == [(model.embedding_model, "cpu", model.embedding_revision_)]
    assert torch.equal(state, torch.get_rng_state())
    assert capfd.readouterr().out == ""


def test_a_short_name_has_the_same_revision(minilm, leads):
    short, whole = (
        ZeroShotTM(2, embedding_model=name, max_iter=1).fit(leads[:20])
        for name in ("all-MiniLM-L6-v2", "auto")
    )
    assert short.embedding_revision_ == whole.embedding_revision_ is not None


def test_a_student_of_minilm_places_unread_and_foreign_texts(minilm, leads):
    model = ZeroShotTM(8, embedding_sample=6000, random_state=0).fit(leads)
    texts = ["Israeli troops entered the West Bank", "Waldbrände bedrohen Häuser"]
    mixtures = model.transform(texts)
    assert "palestinian" in model.top_words()[mixtures[0].argmax()]
    by_encoder = model.transform(texts, minilm.encode(texts))
    np.testing.assert_allclose(mixtures[1], by_encoder[1], atol=1e-4)


def test_a_folder(minilm, leads, tmp_path):
    minilm.save(str(tmp_path / "model"))
    from_folder, from_object = (
        ZeroShotTM(2, embedding_model=source, max_iter=1, random_state=0).fit_transform(
            leads[:20]
        )
        for source in (tmp_path / "model", minilm)
    )
    np.testing.assert_allclose(from_folder, from_object, atol=1e-4)
    model = ZeroShotTM(2, embedding_model=tmp_path / "model", max_iter=1).fit(
        leads[:20]
    )
    (tmp_path / "model/modules.json").unlink()
    embedding_cache._models.clear()
    with pytest.raises(ValueError, match="no longer holds the embedding model"):
        model.transform(leads[:20])
    with pytest.raises(OSError, match=r"Cannot load embedding_model.*folder"):
        ZeroShotTM(2, embedding_model=tmp_path / "absent").fit(leads[:20])


def test_settings_make_another_model(minilm, leads, monkeypatch):
    model = ZeroShotTM(2, embedding_model=minilm, max_iter=1).fit(leads[:20])
    monkeypatch.setattr(minilm, "truncate_dim", 64)
    assert model.fit(leads[:20]).embedding_size_ == 64


def test_the_share_that_is_cut_off(minilm, leads):
    texts = [*leads[:9], "cat " * 1000]
    n_tokens = sum(len(minilm.tokenizer.tokenize(text)) for text in texts)
    message = re.escape(f"{(1000 - 254) / n_tokens:.1%} of all tokens")
    model = ZeroShotTM(2, embedding_model=minilm, max_iter=1)
    for _ in range(2):  # The second time from the cache
        with pytest.warns(UserWarning, match=f"1 of 10 documents.*{message}.*'chunk'"):
            model.fit(texts)
    model.set_params(long_documents="chunk").fit(texts)


@pytest.mark.parametrize("tail", ["Volcanoes erupt lava. " * 150, "火山" * 400])
def test_chunks_cover_the_whole_document(minilm, tail, monkeypatch):
    text = "The team won the football match. " * 40 + tail
    (cut,), (short,) = (
        encode(minilm, [t], chunk=False, prefix="") for t in (text, "A goal.")
    )
    about_the_tail = minilm.encode(tail)
    pieces, original = [], minilm.encode
    monkeypatch.setattr(
        minilm, "encode", lambda texts: pieces.extend(texts) or original(texts)
    )

    whole, same, empty = encode(minilm, [text, "A goal.", ""], chunk=True, prefix="")
    assert "".join(pieces[:-2]) == text
    assert max(len(minilm.tokenizer.tokenize(piece)) for piece in pieces) <= 254
    assert whole.vector @ about_the_tail > cut.vector @ about_the_tail + 0.4
    assert np.linalg.norm(whole.vector) == pytest.approx(1, abs=1e-5)
    np.testing.assert_allclose(same.vector, short.vector, atol=1e-5)
    assert empty.n_tokens == 0


def test_italian_and_german_get_the_topics_of_their_translations(leads):
    sentences = runpy.run_path(ROOT / "examples/cross_lingual.py")["SENTENCES"]
    model = ZeroShotTM(
        10, embedding_model=downloaded(MULTILINGUAL), random_state=0
    ).fit(leads)
    english, italian, german = (
        model.transform(language).argmax(axis=1).tolist()
        for language in zip(*sentences, strict=True)
    )
    assert len(set(english)) == len(sentences)
    assert italian == german == english
    assert "palestinian" in model.top_words()[italian[0]]


@pytest.mark.parametrize("by_default", [True, False])
def test_chunks_leave_room_for_a_prompt(minilm, lee, monkeypatch, by_default):
    prompt, seen, embed = (
        "Represent this news story for clustering: " * 3,
        [],
        minilm.encode,
    )
    if by_default:
        monkeypatch.setattr(minilm, "prompts", {"news": prompt})
        monkeypatch.setattr(minilm, "default_prompt_name", "news")
    monkeypatch.setattr(
        minilm, "encode", lambda t, **kw: seen.extend(t) or embed(t, **kw)
    )
    text, prefix = " ".join(lee[:4]), "" if by_default else prompt
    encode(minilm, [text], chunk=True, prefix=prefix)
    sizes = [len(minilm.tokenizer(prompt + chunk)["input_ids"]) for chunk in seen]
    assert minilm.max_seq_length - 5 < max(sizes) <= minilm.max_seq_length
    (whole,) = encode(
        minilm, [" ".join(seen[0].split() + ["more"] * 9)], chunk=False, prefix=prefix
    )
    assert whole.n_cut >= 5


def test_a_prefix_is_embedded_and_saved(minilm, leads, tmp_path):
    texts = [*leads[:20], "a lone \ud800 surrogate"]
    model = ZeroShotTM(3, max_iter=1, embedding_prefix="query: ").fit(texts)
    sktopic.save(model, tmp_path / "model")
    vectors = minilm.encode([f"query: {text}" for text in leads[:3]])
    expected = model.transform(leads[:3], vectors)
    np.testing.assert_allclose(
        sktopic.load(tmp_path / "model").transform(leads[:3]), expected, atol=1e-5
    )
    plain = ZeroShotTM(3, max_iter=1).fit(texts)._embed(leads[:3])
    assert not np.allclose(plain, vectors, atol=1e-3)


def test_hidden_files_do_not_change_a_folder(minilm, leads, tmp_path):
    minilm.save(str(folder := tmp_path / "minilm"))
    (folder / ".gitattributes").write_text("*.bin binary")
    model = ZeroShotTM(3, max_iter=1, embedding_model=folder).fit(leads[:20])
    expected = model.transform(leads[:2])

    (folder / ".cache").mkdir()
    for name in (".DS_Store", ".cache/lock", "Thumbs.db"):
        (folder / name).write_text("x")
    embedding_cache._models.clear()
    np.testing.assert_allclose(model.transform(leads[:2]), expected, atol=1e-5)
