"""Downloads come only from a server that the tests run on loopback."""

import gzip
import json
import os
import sys
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from sklearn.utils import Bunch

from sktopic import datasets
from sktopic.datasets import _download, _fetchers, _sources, _speeches
from tests.helpers import real_corpus

DATA = os.environ.get("SKTOPIC_DATA", "")
OCTIS = {
    "corpus.tsv": b"tea\ttrain\ta\nrye\ttest\tb\n",
    "vocabulary.txt": b"rye\ntea\n",
}
FETCHERS = {
    "20ng": datasets.fetch_20ng,
    "20ng-raw": datasets.fetch_20ng_raw,
    "gn": datasets.fetch_google_news,
    "m10": datasets.fetch_m10,
    "wiki40b": datasets.fetch_wiki40b,
    "r8": datasets.fetch_r8,
    "r52": datasets.fetch_r52,
    "webkb": datasets.fetch_webkb,
}


@pytest.fixture(autouse=True)
def site(monkeypatch, tmp_path):
    site = Bunch(files={}, requests=[], missing_bytes=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests.append(self.path)
            if self.path not in site.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header(
                "Content-Length", len(site.files[self.path]) + site.missing_bytes
            )
            self.end_headers()
            self.wfile.write(site.files[self.path])

        def log_message(self, *args):
            pass

    def publish(name, files, *, n_documents=2, digests=True):
        source = getattr(_sources, name)
        assert files.keys() == source.files.keys()
        site.files.update(
            {f"/{source.prefix}{path}": body for path, body in files.items()}
        )
        sums = {
            path: sha256(body).hexdigest() if digests else None
            for path, body in files.items()
        }
        monkeypatch.setattr(
            _sources, name, replace(source, files=sums, n_documents=n_documents)
        )

    site.publish = publish
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(
            _download, "_BASE_URL", f"http://127.0.0.1:{server.server_port}/"
        )
        monkeypatch.setattr(_fetchers, "fetch_20newsgroups", None)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "cache"))
        monkeypatch.delenv("SKTOPIC_DATA", raising=False)
        yield site
        server.shutdown()


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("NEWSGROUPS", "20ng"),
        ("GOOGLE_NEWS", "gn"),
        ("M10", "m10"),
        ("WIKI40B", "wiki40b"),
    ],
)
def test_downloads_once(site, source, name):
    site.publish(source, OCTIS)
    with pytest.raises(OSError, match="download_if_missing=True"):
        FETCHERS[name](download_if_missing=False)
    for download in (True, True, False):
        corpus = FETCHERS[name](download_if_missing=download)
        assert (corpus.data, corpus.vocabulary) == (["tea", "rye"], ["rye", "tea"])
    assert len(site.requests) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "name"), [(_sources.GOOGLE_NEWS, "gn"), (_sources.M10, "m10")]
)
def test_real_files_match_their_digests(site, monkeypatch, source, name):
    with monkeypatch.context() as patch:
        patch.setenv("SKTOPIC_DATA", DATA)
        expected = real_corpus(name)
    folder = Path(DATA, name)
    site.files[f"/{source.prefix}corpus.tsv"] = gzip.decompress(
        (folder / "corpus.tsv.gz").read_bytes()
    )
    site.files[f"/{source.prefix}vocabulary.txt"] = (
        folder / "vocabulary.txt"
    ).read_bytes()
    assert FETCHERS[name]().data == expected.data


@pytest.mark.parametrize("name", ["r8", "r52"])
def test_reuters(site, name):
    files = {
        f"{name}-train-all-terms.txt": b"earn\tnet up \n",
        f"{name}-test-all-terms.txt": b"acq\tbuys\n",
    }
    site.publish(name.upper(), files)
    corpus = FETCHERS[name]()
    assert corpus.data == ["net up", "buys"]
    assert (corpus.partition.tolist(), corpus.target.tolist()) == (
        ["train", "test"],
        ["earn", "acq"],
    )


def test_webkb_is_repaired(site):
    index = b"0\ttrain\tcourse\n1\ttest\tstuden"
    site.publish(
        "WEBKB", {"data/WebKB.txt": index, "data/corpus/WebKB.txt": b"exam\nstudent"}
    )
    corpus = datasets.fetch_webkb()
    assert (corpus.data, corpus.target.tolist()) == (
        ["exam", ""],
        ["course", "student"],
    )


def test_raw_newsgroups_come_from_scikit_learn(monkeypatch):
    def fetch_20newsgroups(*, subset, remove, **kwargs):
        assert set(remove) == {"headers", "footers", "quotes"}
        return Bunch(
            data=[f"{subset} post"], target=[subset == "test"], target_names=["a", "b"]
        )

    monkeypatch.setattr(_fetchers, "fetch_20newsgroups", fetch_20newsgroups)
    corpus = datasets.fetch_20ng_raw()
    assert (corpus.data, corpus.target.tolist()) == (
        ["train post", "test post"],
        ["a", "b"],
    )


@pytest.mark.parametrize(
    ("fault", "digests", "message"),
    [
        ("altered", True, "SHA256"),
        ("altered", False, "1 documents, not 2"),
        ("cut off", False, "SKTOPIC_DATA"),
        ("gone", True, "404.*SKTOPIC_DATA"),
    ],
)
def test_a_bad_download_is_not_kept(site, tmp_path, fault, digests, message):
    site.publish("M10", OCTIS, digests=digests)
    good = dict(site.files)
    if fault == "altered":
        site.files = dict.fromkeys(good, b"<html>Sign in</html>")
    elif fault == "cut off":
        site.missing_bytes = 5
    else:
        site.files = {}
    with pytest.raises(OSError, match=message):
        datasets.fetch_m10()
    assert files_in(tmp_path) == []
    site.update(files=good, missing_bytes=0)
    assert datasets.fetch_m10().data == ["tea", "rye"]


def test_a_damaged_cache_is_replaced(site, tmp_path):
    site.publish("M10", OCTIS)
    datasets.fetch_m10(data_home=tmp_path / "elsewhere")
    files_in(tmp_path / "elsewhere")[0].write_text("ale\ttrain\nfig\ttest\n")
    with pytest.warns(UserWarning, match="re-downloading"):
        corpus = datasets.fetch_m10(data_home=tmp_path / "elsewhere")
    assert corpus.data == ["tea", "rye"]


@pytest.mark.parametrize("name", FETCHERS)
def test_sktopic_data_comes_first(site, monkeypatch, tmp_path, name):
    file = tmp_path / "data" / name / "corpus.tsv"
    file.parent.mkdir(parents=True)
    file.write_text("local\ttrain\n")
    monkeypatch.setenv("SKTOPIC_DATA", str(tmp_path / "data"))
    assert FETCHERS[name]().data == ["local"]
    assert (site.requests, files_in(tmp_path)) == ([], [file])


def test_sktopic_data_is_never_written(site, monkeypatch, tmp_path):
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("SKTOPIC_DATA", str(tmp_path / "data"))
    site.publish("M10", OCTIS)
    assert datasets.fetch_m10().data == ["tea", "rye"]
    assert list((tmp_path / "data").iterdir()) == []


def test_lee_is_downloaded_without_gensim(site, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    site.publish("LEE", {"lee_background.cor": b"Fire near Sydney. \nRain.\n"})
    assert datasets.load_lee().data == ["Fire near Sydney.", "Rain."]


def test_speeches_are_downloaded_or_read_from_a_table(site, monkeypatch, tmp_path):
    for name in _speeches.SPEECHES.files:
        speech = {"year": int(name[:4]), "name": "A", "party": name[-6], "text": "Hi"}
        site.files[f"/{_speeches.SPEECHES.prefix}{name}"] = json.dumps(speech).encode()
    corpus = datasets.fetch_speeches()
    assert corpus.frame.columns.tolist() == ["year", "president", "party", "text"]
    assert (corpus.data, sum(corpus.target == "r")) == (["Hi"] * 123, 65)

    (tmp_path / "tables").mkdir()
    corpus.frame[:2].to_csv(tmp_path / "tables/speeches.csv.gz", index=False)
    monkeypatch.setenv("SKTOPIC_DATA", str(tmp_path))
    assert datasets.fetch_speeches().frame["year"].tolist() == [1900, 1901]
