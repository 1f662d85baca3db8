import errno
import json
import os
import pickle
import re
import struct

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline

import sktopic
from sktopic._utils import container
from tests.persistence.examples import FIXTURES

GOOD = FIXTURES / "format-2" / "GSM.safetensors"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.safetensors"


@pytest.mark.parametrize("share", [0, 0.0002, 0.05, 0.5, 0.9999])
def test_a_truncated_file(share, path):
    content = GOOD.read_bytes()
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(ValueError, match=r"cut short.*Copy it again"):
        sktopic.load(path)


def test_a_flipped_bit(path):
    content = bytearray(GOOD.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"damaged.*checksum"):
        sktopic.load(path)


def test_foreign_files(path):
    path.write_bytes(pickle.dumps(sktopic.load(GOOD)))
    with pytest.raises(ValueError, match="from pickle or joblib"):
        sktopic.load(path)
    save_file({"weight": np.ones(3)}, path)
    with pytest.raises(ValueError, match="safetensors file, but no sktopic model"):
        sktopic.load(path)
    with pytest.raises(FileNotFoundError, match="absent"):
        sktopic.load(path.with_name("absent"))


def test_a_newer_format(path):
    metadata = safe_open(GOOD, "numpy").metadata()
    save_file(load_file(GOOD), path, metadata | {"format_version": "99"})
    with pytest.raises(ValueError, match=r"has format 99.*Upgrade sktopic"):
        sktopic.load(path)


@pytest.mark.parametrize("header_size", [None, 2**60])
def test_absurd_sizes(header_size, path):
    array = {"dtype": "F32", "shape": [10**6] * 2, "data_offsets": [0, 4 * 10**12]}
    header = json.dumps({"json": array}).encode()
    path.write_bytes(struct.pack("<Q", header_size or len(header)) + header)
    with pytest.raises(ValueError, match="no sktopic model"):
        sktopic.load(path)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    "model",
    [
        {"estimator": ["pathlib.Path", {"dict": [[], []]}]},
        {"fields": {"class": "load", "params": {"fields": {}}}},
        {"record": ["Popen", {"dict": [[], []]}]},
        {"activation": "eval"},
        {"pickle": ""},
        {"array": "0"},
        [1, 2],
    ],
    ids=str,
)
def test_a_file_can_name_only_our_classes(model, version, path, monkeypatch):
    monkeypatch.setattr(container, "FORMAT_VERSION", version)
    container.write(path, "model", {"slots": [], "model": model}, {})
    with pytest.raises(ValueError, match="is damaged"):
        sktopic.load(path)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("dtype", [b"F64", b"F32"])
def test_another_type_in_the_header(version, dtype, path):
    content = (FIXTURES / f"format-{version}/GSM.safetensors").read_bytes()
    for place in re.finditer(rb'(?<="dtype":")' + dtype, content):
        path.write_bytes(content[: place.start()] + b"I" + content[place.start() + 1 :])
        with pytest.raises(ValueError, match="is damaged"):
            sktopic.load(path)


def test_another_shape_in_the_header(path):
    arrays, metadata = load_file(GOOD), safe_open(GOOD, "numpy").metadata()
    arrays["components"] = arrays["components"].reshape(-1, 3)
    save_file(arrays, path, metadata)
    with pytest.raises(ValueError, match=r"damaged.*checksum"):
        sktopic.load(path)


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()], ids=repr
)
def test_a_failed_write_leaves_the_earlier_file(error, path, monkeypatch):
    def fail(_):
        raise error

    path.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(error)):
        sktopic.save(sktopic.load(GOOD), path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"


def test_a_private_file_stays_private_and_a_link_a_link(path):
    path.touch(0o600)
    (link := path.with_name("latest")).symlink_to(path)
    sktopic.save(sktopic.load(GOOD), link)
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert sktopic.load(path).n_components == 3


def test_what_cannot_be_saved(planted, path):
    class GSM(sktopic.GSM):
        pass

    model = sktopic.GSM(2, max_iter=1)
    with pytest.raises(NotFittedError):
        sktopic.save(model, path)
    for foreign in (make_pipeline(model), GSM()):
        with pytest.raises(TypeError, match=r"joblib\.dump"):
            sktopic.save(foreign, path)
    with pytest.raises(ValueError, match="folder that exists"):
        sktopic.save(model.fit(planted.counts), path / "absent" / "model")
    model.set_params(vectorizer=make_pipeline(CountVectorizer(), TfidfTransformer()))
    with pytest.raises(TypeError, match=r"holds a Pipeline.*joblib\.dump"):
        sktopic.save(model.fit(planted.data), path)
    assert not path.exists()
