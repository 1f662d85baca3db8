"""Choosing, downloading and pinning an encoder, against a pretended Hub."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import sktopic
from sktopic import ContrastTM, TopicVectorizer, ZeroShotTM
from sktopic._embeddings import cache
from sktopic._embeddings.choice import ENGLISH, MULTILINGUAL, encoder_for
from sktopic._persistence.format_2 import _embedder
from sktopic._utils import container
from tests.embeddings.pretend_hub import FIRST, SECOND, PretendHub


@pytest.fixture
def hub(monkeypatch, tmp_path):
    return PretendHub(monkeypatch, tmp_path / "hub")


@pytest.fixture
def texts(planted):
    return planted.data[:100]


def auto(**params):
    return ContrastTM(4, embedding_model="auto", random_state=0, **params)


@pytest.mark.parametrize(
    ("vectorizer", "encoder"),
    [
        (TopicVectorizer(), ENGLISH),
        (TopicVectorizer(language=["en"]), ENGLISH),
        (TopicVectorizer(language="german"), MULTILINGUAL),
        (TopicVectorizer(language=["english", "french"]), MULTILINGUAL),
        (TopicVectorizer(language=None), MULTILINGUAL),
        (CountVectorizer(stop_words="english"), ENGLISH),
        (CountVectorizer(), MULTILINGUAL),
    ],
)
def test_auto_suits_the_language(vectorizer, encoder):
    assert encoder_for(vectorizer.fit(["The tea was cold"])) == encoder


def test_a_download_is_announced_once(hub, texts, capsys):
    model = auto(vectorizer=TopicVectorizer(language="de")).fit(texts)
    assert (model.embedding_model, model.embedding_model_) == ("auto", MULTILINGUAL)
    assert capsys.readouterr().err.count(f"Downloading the encoder {MULTILINGUAL}") == 1
    hub.new_process()
    model.fit(texts)
    assert capsys.readouterr().err == ""
    assert [load.name for load in hub.loads] == [MULTILINGUAL] * 2


def test_offline_it_goes_on_with_words_alone(hub, texts):
    hub.is_online = False
    with pytest.warns(UserWarning, match="cannot be downloaded.*words alone"):
        mixtures = (model := auto()).fit_transform(texts)
    assert (model.embedding_model_, model.embedding_size_) == (None, 0)
    assert (hub.n_requests, hub.loads) == (1, [])
    words_alone = ContrastTM(4, random_state=0).fit_transform(texts)
    np.testing.assert_array_equal(mixtures, words_alone)
    hub.is_online = True
    np.testing.assert_allclose(model.transform(texts), words_alone)


def test_a_download_that_breaks_off_leaves_words_alone(hub, texts):
    hub.breaks_off = True
    with pytest.warns(UserWarning, match="words alone"):
        assert auto().fit(texts).embedding_model_ is None


def test_offline_a_downloaded_encoder_is_used(hub, texts):
    auto().fit(texts)
    hub.new_process()
    hub.is_online = False
    assert auto().fit(texts).embedding_revision_ == FIRST
    assert hub.loads[-1].local_files_only


@pytest.mark.parametrize(
    "model",
    [ContrastTM(4, embedding_model=ENGLISH), ZeroShotTM(4, embedding_model="auto")],
)
def test_offline_a_needed_encoder_is_an_error(hub, texts, model):
    hub.is_online = False
    with pytest.raises(OSError, match=r"Cannot load.*MiniLM.*connection"):
        model.fit(texts)


def test_a_saved_model_keeps_to_its_revision(hub, texts, tmp_path):
    model = auto(memory=tmp_path / "memory")
    mixtures = model.fit_transform(texts)
    sktopic.save(model, tmp_path / "model")

    hub.new_machine()
    hub.latest = SECOND
    newer = auto(memory=tmp_path / "memory").fit(texts)
    assert newer.embedding_revision_ == SECOND
    assert not np.array_equal(newer._embed(texts), model._embed(texts))
    loaded = sktopic.load(tmp_path / "model").set_params(memory=None)
    assert (loaded.embedding_model_, loaded.embedding_revision_) == (ENGLISH, FIRST)

    hub.new_process()
    hub.is_online = False
    with pytest.raises(OSError, match=f"at its revision {FIRST}"):
        loaded.transform(texts)
    hub.is_online = True
    np.testing.assert_allclose(loaded.transform(texts), mixtures, atol=1e-6)


def test_a_file_without_a_revision_opens(hub, texts, tmp_path, monkeypatch):
    model = ZeroShotTM(4, embedding_model="auto", max_iter=1)
    mixtures = model.fit_transform(texts)
    del model._learned_.embedder["revision"], model._learned_.embedder["prefix"]
    monkeypatch.setattr(container, "FORMAT_VERSION", 2)
    sktopic.save(model, tmp_path / "model")
    hub.new_machine()
    loaded = sktopic.load(tmp_path / "model")
    assert loaded.embedding_revision_ is None
    np.testing.assert_allclose(loaded.transform(texts), mixtures, atol=1e-6)


def test_a_folder_has_one_digest_on_every_system(tmp_path):
    for name in ("README.md", "config.json", "1/config.json", "1-a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    # As earlier versions computed it on Linux and macOS.
    assert cache.model_version(tmp_path) == "8d1f0bc87a41bd3fff55675bfbccc280"


@pytest.mark.parametrize(
    "names",
    [["config.json", "README.md"], [".gitattributes", "README.md", "config.json"]],
    ids=["on Windows", "with hidden files"],
)
def test_format_2_knew_a_folder_by_other_digests(names, tmp_path):
    for name in ("README.md", "config.json", ".gitattributes"):
        (tmp_path / name).write_text(name)
    old = {"source": tmp_path, "version": cache.digest_of_files(tmp_path, names)}
    assert _embedder(old)["version"] == cache.model_version(tmp_path) != old["version"]
    (tmp_path / "README.md").write_text("changed")
    assert _embedder(old)["version"] == old["version"]
