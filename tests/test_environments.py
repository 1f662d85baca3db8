"""Machines that lack something: gensim, a writable folder, a recent Python."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sktopic import ETM, NTM, TopicVec
from tests.helpers import ROOT, run_python


@pytest.fixture
def no_gensim(monkeypatch):
    for name in ("gensim", "gensim.models"):
        monkeypatch.setitem(sys.modules, name, None)


def test_the_demo_without_gensim(no_gensim, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["sktopic"])
    runpy.run_module("sktopic", run_name="__main__")
    output = capsys.readouterr().out
    assert "Python's manual" in output
    assert re.search("finally.*exception|exception.*finally", output)


def test_what_needs_gensim_says_why(no_gensim, planted, tmp_path):
    (binary := tmp_path / "vectors.bin").touch()
    for call, remedy in [
        (lambda: NTM(4).fit(planted.data), "pass word_vectors"),
        (lambda: ETM(4, word_vectors=binary).fit(planted.data), "pass a text file"),
        (TopicVec(4, max_iter=1).fit(planted.data).to_keyed_vectors, "most_similar"),
    ]:
        with pytest.raises(ImportError, match=rf"needs gensim.*3\.14.*{remedy}"):
            call()
    vectors = planted.components.T
    assert NTM(4, word_vectors=vectors, max_iter=1).fit(planted.data).n_iter_ == 1


@pytest.mark.slow
def test_no_folder_for_numbas_cache(tmp_path):
    package = tmp_path / "sktopic"
    shutil.copytree(ROOT / "sktopic", package, ignore=shutil.ignore_patterns("__pyc*"))
    # Files in the folders' place stop root too, as permissions would not.
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    code = """
import sktopic
from sktopic import GSM, datasets
corpus = datasets.make_topic_corpus(200, 2, random_state=0)
print(sktopic.__file__, GSM(2, random_state=0).fit(corpus.data).score(corpus.data))
"""
    env = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CACHE_DIR": ""}
    file, score = run_python("-c", code, cwd=tmp_path, **env).stdout.split()
    assert Path(file).parent == package
    assert float(score) > 0.1


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize(
    ("python", "remedy"),
    [("old", "make PYTHON="), (".venv/bin/python", "rm -rf .venv")],
)
def test_make_notices_an_old_python(python, remedy, tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (old := tmp_path / python).parent.mkdir(parents=True, exist_ok=True)
    pretend = "import sys; sys.version_info = (3, 10, 0)"
    old.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pretend}; $2"\n')
    old.chmod(0o755)
    command = ["make", "demo", f"PYTHON={old}"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode
    assert remedy in result.stderr
