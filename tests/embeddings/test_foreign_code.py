"""A stranger's model names an embedding model, whose folder tries to run code."""

import json
import pickle
from pathlib import Path

import pytest

import sktopic
from sktopic._cli.main import main
from sktopic._embeddings import cache
from sktopic._embeddings.sentence_encoder import load_model
from tests.helpers import downloaded

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("downloads")]


class Touch:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def edit(path, change):
    path.write_text(json.dumps(change(json.loads(path.read_text()))))


def own_module(folder):
    edit(folder / "modules.json", lambda m: [m[0], m[1] | {"type": "own.Own"}])


def own_architecture(folder):
    classes = {"AutoConfig": "own.Own", "AutoModel": "own.Own"}
    edit(
        folder / "config.json", lambda c: c | {"model_type": "own", "auto_map": classes}
    )


def pickled_weights(folder):
    (folder / "model.safetensors").unlink()
    (folder / "pytorch_model.bin").write_bytes(pickle.dumps(Touch(), protocol=2))


@pytest.mark.parametrize("tamper", [own_module, own_architecture, pickled_weights])
def test_its_code_does_not_run(tamper, lee, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    load_model(downloaded(sktopic.CombinedTM().embedding_model), "cpu").save("encoder")
    leads = [text[:200] for text in lee[:30]]
    model = sktopic.ContrastTM(2, embedding_model="encoder", random_state=0).fit(leads)

    Path("encoder/own.py").write_text("open('ran', 'w').close()\nclass Own: pass")
    tamper(Path("encoder"))
    model._learned_.embedder["version"] = cache.model_version("encoder")
    sktopic.save(model, "theirs")
    Path("in.csv").write_text("text\nFires near Sydney")
    assert main(["apply", "theirs", "in.csv"]) == 1
    assert not Path("ran").exists()
    assert "code of its own" in capsys.readouterr().err


def test_a_version_that_would_run_it_is_refused(monkeypatch):
    monkeypatch.setattr("sentence_transformers.__version__", "5.2.0")
    with pytest.raises(ImportError, match="sentence-transformers>=6"):
        load_model("absent/folder/here", "cpu")
