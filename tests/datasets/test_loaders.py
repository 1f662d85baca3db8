import csv
import gzip

import numpy as np
import pandas as pd
import pytest

from sktopic.datasets import (
    load_lee,
    load_octis_corpus,
    make_topic_corpus,
    make_two_level_corpus,
)
from tests.helpers import real_corpus

CORPUS = '"café" au lait\ttrain\tfood\n\tval\tNA\nnull\x85x\ttest\tmisc\n'


def saved_by_pandas(quoting):
    table = pd.DataFrame(line.split("\t") for line in CORPUS.split("\n")[:-1])
    return table.to_csv(sep="\t", header=False, index=False, quoting=quoting).encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("corpus.tsv", CORPUS.encode()),
        ("corpus.tsv.gz", gzip.compress(CORPUS.encode(), mtime=0)),
        ("corpus.tsv", CORPUS.encode("utf-8-sig")),
        ("corpus.tsv", CORPUS.replace("\n", "\r\n").encode()),
        ("corpus.tsv", CORPUS.replace("\n", "\t\n\t\t\n\n").encode()),
        ("corpus.tsv", CORPUS.rstrip().encode()),
        ("corpus.tsv", CORPUS.replace("\n", "\tnote\n").encode()),
        ("corpus.tsv", saved_by_pandas(csv.QUOTE_MINIMAL)),
        ("corpus.tsv", saved_by_pandas(csv.QUOTE_ALL)),
    ],
    ids=[
        "plain",
        "gzip",
        "bom",
        "crlf",
        "padding",
        "unended",
        "extra",
        "quoted",
        "all quoted",
    ],
)
def test_layout(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "vocabulary.txt").write_bytes(
        "café\r\nnull\r\n\r\n".encode("utf-8-sig")
    )
    for path in (tmp_path, str(tmp_path / name)):
        corpus = load_octis_corpus(path)
        assert corpus.data == ['"café" au lait', "", "null\x85x"]
        assert corpus.partition.tolist() == ["train", "val", "test"]
        assert corpus.target.tolist() == ["food", "NA", "misc"]
        assert corpus.vocabulary == ["café", "null"]


def test_optional_parts(tmp_path):
    (tmp_path / "corpus.tsv").write_text("tea\ttrain\nrye\ttest\n")
    corpus = load_octis_corpus(tmp_path)
    assert (corpus.partition.tolist(), corpus.target, corpus.vocabulary) == (
        ["train", "test"],
        None,
        None,
    )
    (tmp_path / "corpus.tsv").write_text("tea\n\nrye\n\n")
    corpus = load_octis_corpus(tmp_path)
    assert (corpus.data, corpus.partition) == (["tea", "", "rye"], None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("corpus.tsv", b"text\tpartition\ntea\ttrain\n", "Line 1 .*header"),
        ("corpus.tsv", b"tea\ttrain\nrye\nand oat\ttest\n", "Line 2 .*line breaks"),
        ("corpus.tsv", b"tea\tand rye\ttrain\n", "Line 1 .*'and rye'"),
        ("corpus.tsv", b"tea,train,food\nrye,test,food\n", "separated by tabs"),
        ("corpus.tsv", CORPUS.encode("utf-16"), "Save it as UTF-8"),
        ("corpus.tsv", b"\n", "no documents"),
        (
            "corpus.tsv.gz",
            gzip.compress(CORPUS.encode(), mtime=0)[:-12],
            "not a whole gzip",
        ),
    ],
    ids=["header", "line break", "surplus", "commas", "utf-16", "empty", "cut off"],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_octis_corpus(tmp_path)


def test_missing_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"corpus\.tsv"):
        load_octis_corpus(tmp_path / "nowhere")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "size", "n_empty"), [("20ng-raw", 18_846, 515), ("webkb", 4_199, 31)]
)
def test_real_corpora_keep_their_empty_documents(name, size, n_empty):
    corpus = real_corpus(name)
    assert (len(corpus.data), len(corpus.target), corpus.data.count("")) == (
        size,
        size,
        n_empty,
    )


def test_lee():
    texts = load_lee().data
    assert len(texts) == 300
    assert texts[0].startswith("Hundreds of people")


def test_planted_corpus_follows_its_truth():
    corpus = make_topic_corpus(3000, 3, shares=[6, 3, 1], random_state=0)
    assert (
        corpus.data == make_topic_corpus(3000, 3, shares=[6, 3, 1], random_state=0).data
    )
    counts = corpus.counts.toarray()
    assert counts[7].tolist() == [
        corpus.data[7].split().count(w) for w in corpus.vocabulary
    ]
    np.testing.assert_allclose(corpus.mixtures.mean(axis=0), [0.6, 0.3, 0.1], atol=0.03)
    estimate, *_ = np.linalg.lstsq(
        corpus.mixtures, counts / counts.sum(axis=1, keepdims=True)
    )
    np.testing.assert_allclose(estimate, corpus.components, atol=0.01)
    with pytest.raises(ValueError, match="n_topics=3 positive"):
        make_topic_corpus(10, 3, shares=[1, 1])


def test_two_level_corpus():
    corpus = make_two_level_corpus(random_state=0)
    assert corpus.data == make_two_level_corpus(random_state=0).data
    assert corpus.counts.sum(axis=1).tolist() == [[100]] * 400
    assert np.bincount(corpus.target).tolist() == [100] * 4
    for text, group, pair in zip(corpus.data, corpus.target, corpus.pair, strict=True):
        sets = {word.partition("w")[0] for word in text.split()}
        assert sets == {f"group{group}", f"pair{group // 2}", "common"}
        assert pair == group // 2
