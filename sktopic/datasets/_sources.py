"""Where the benchmark corpora are published, and how to read each copy."""

from pathlib import Path

from sklearn.utils import Bunch

from sktopic.datasets._download import Source
from sktopic.datasets._loaders import make_corpus, read_lines

_WEBKB_LABELS = ("course", "faculty", "project", "student")


def _read_reuters(folder: Path) -> Bunch:
    rows = []
    for partition in ("train", "test"):
        for line in read_lines(folder / f"{folder.name}-{partition}-all-terms.txt"):
            label, text = line.split("\t")
            rows.append((text.strip(), partition, label))
    return make_corpus(*zip(*rows, strict=True))


def _read_webkb(folder: Path) -> Bunch:
    index = read_lines(folder / "data/WebKB.txt")
    texts = read_lines(folder / "data/corpus/WebKB.txt")
    rows = []
    for line, text in zip(index, texts, strict=True):
        _, partition, label = line.split("\t")
        if label not in _WEBKB_LABELS:
            # This copy gives an empty page a cut-off label, and the label as its text.
            label, text = text.strip(), ""
        rows.append((text.strip(), partition, label))
    return make_corpus(*zip(*rows, strict=True))


def _read_lee(folder: Path) -> Bunch:
    lines = read_lines(folder / "lee_background.cor")
    return make_corpus([line.strip() for line in lines])


_OCTIS = "MIND-Lab/OCTIS/8f9a0ac5a12e3b72ecd77dcba4f181c77e4595f1/"
_NEG_TM = "AdhyaSuman/Eval_NegTM/86149a77dd502cd87dcab3eec994e3692bef97e7/"
_REUTERS = "Cynwell/Text-Level-GNN/1a9b076316f2e9cd42ffb57dd30b81c12e944e0f/"

NEWSGROUPS = Source(
    "20ng",
    _OCTIS + "preprocessed_datasets/20NewsGroup/",
    {"corpus.tsv": None, "vocabulary.txt": None},
    n_documents=16_309,
)
GOOGLE_NEWS = Source(
    "gn",
    _NEG_TM + "preprocessed_datasets/GN/",
    {
        "corpus.tsv": "99e4601c0e3d556b891582bba4babbbd9c025409cd5f82b49cdcb45cebb782c3",
        "vocabulary.txt": "2884c0e267c2542ed2dc9d9afda0e81fc0d00cda14f6ed360395a3693724328f",
    },
    n_documents=10_920,
)
M10 = Source(
    "m10",
    _OCTIS + "preprocessed_datasets/M10/",
    {
        "corpus.tsv": "9c891e2674a4d3bf80d6cfa56bbe877e56d3daa5e14b4779193230d205f2584a",
        "vocabulary.txt": "b48778cab3b446786f0ab83f0d946cdae201719c2fb323bed23ad1c747982fcf",
    },
    n_documents=8_355,
)
WIKI40B = Source(
    "wiki40b",
    _NEG_TM + "preprocessed_datasets/Wiki40B/",
    {"corpus.tsv": None, "vocabulary.txt": None},
    n_documents=24_774,
)
R8 = Source(
    "r8",
    _REUTERS,
    {
        "r8-train-all-terms.txt": "f2cebcc0203f9092db55fc11b98377a5c30407121b1d633583580e36d0668ed9",
        "r8-test-all-terms.txt": "2cda485b855244b8995a67b81edc691470059225776627d3c45545206f61a1b2",
    },
    n_documents=7_674,
    read=_read_reuters,
)
R52 = Source(
    "r52",
    _REUTERS,
    {
        "r52-train-all-terms.txt": "b7915d75c0a410fec200e78a667615513be6166e3226dcedc2cda2a18ec8d84a",
        "r52-test-all-terms.txt": "ec6ee4ff39c058ce74cf61b5f4007bc04b65c6a32173783ea8726ad9eaf39dbb",
    },
    n_documents=9_100,
    read=_read_reuters,
)
WEBKB = Source(
    "webkb",
    "yao8839836/text_gcn/962223652e9bb164ac2d83cd09fc7b8845ce860b/",
    {
        "data/WebKB.txt": "7f90b7270522f72f6cddb3fa3def46e26c54d1065899f1e0579ed45109bce496",
        "data/corpus/WebKB.txt": "f44de9e7c6836b1cf160fa5d8eb4eb07f547219b90c6887cb60148cb58a97e1d",
    },
    n_documents=4_199,
    read=_read_webkb,
)

LEE = Source(
    "lee",
    "piskvorky/gensim/73ed595bca6582284181d5afe25d3b6df2018d43/gensim/test/test_data/",
    {"lee_background.cor": None},
    n_documents=300,
    read=_read_lee,
)
