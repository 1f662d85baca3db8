import gzip
import unicodedata

import numpy as np
import pandas as pd
import pytest

from sktopic._embeddings.word_vectors import align_word_vectors, fill_missing_vectors
from tests.helpers import gensim

WORDS = ["café", "dog", "2020", "नमस्ते"]
VECTORS = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)


def align(source, words=WORDS):
    vectors = align_word_vectors(source, words, len(words))
    return fill_missing_vectors(vectors, seed=0), np.isfinite(vectors).mean()


@pytest.fixture
def keyed():
    vectors = gensim().models.KeyedVectors(3)
    vectors.add_vectors(["other", *WORDS[::-1]], np.vstack([np.ones(3), VECTORS[::-1]]))
    return vectors


def test_objects(keyed):
    trained = gensim().models.Word2Vec(vector_size=3)
    trained.wv = keyed
    table = pd.DataFrame(VECTORS, index=pd.CategoricalIndex(WORDS)).iloc[::-1]
    for source in (
        keyed,
        trained,
        table,
        dict(zip(WORDS, VECTORS, strict=True)),
        VECTORS,
    ):
        vectors, coverage = align(source)
        np.testing.assert_array_equal(vectors, VECTORS)
        assert coverage == 1
        assert not np.shares_memory(vectors, VECTORS)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("word2vec.txt", {}),
        ("word2vec.vec.gz", {}),
        ("word2vec.bin", {"binary": True}),
        ("word2vec.bin.gz", {"binary": True}),
        ("glove.6B.3d.txt", {"write_header": False}),
    ],
)
def test_files_that_gensim_writes(keyed, tmp_path, name, options):
    keyed.save_word2vec_format(str(tmp_path / name), **options)
    for path in (tmp_path / name, str(tmp_path / name)):
        np.testing.assert_array_equal(align(path)[0], VECTORS)


@pytest.mark.parametrize("header", ["", "4 3\n"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text + "\n\n",
        lambda text: text.rstrip(),
        lambda text: text.replace("\ndog", "\ndog and cat 1 2 3\ndog"),
        lambda text: text + "dog 1 2 3\n",
    ],
)
def test_text_as_people_save_it(tmp_path, header, save):
    rows = zip(WORDS, VECTORS, strict=True)
    text = header + "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows)
    (tmp_path / "vectors.txt").write_bytes(save(text).encode())
    np.testing.assert_array_equal(align(tmp_path / "vectors.txt")[0], VECTORS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "ends after 0"),
        ("a.txt", b"9 2\ndog 1 2\n", "ends after 1"),
        ("a.txt", b"cat 1 2\ndog 1\n", "line 2"),
        ("a.tsv", b"\t0\t1\ndog\t0.1\t0.2\n", "line 2.*column names"),
        ("a.txt", b"dog,1,2\n", "line 1"),
        ("a.txt", b"dog 1,5 2,5\n", "Cannot read.*GloVe"),
        ("a.txt", "café 1 2\n".encode("cp1252"), "Cannot read.*UTF-8"),
        ("a.txt", b"dog 1 nan\ncaf\xc3\xa9 1 2\n", "NaN"),
        ("a.txt.gz", gzip.compress(b"dog 1 2\n" * 9, mtime=0)[:-9], "Cannot read"),
        ("a.bin", b"2 3\ndog \0\0", "Cannot read.*binary"),
    ],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        align(tmp_path / name)


def test_missing_words_get_vectors_like_the_others():
    words = [f"w{number}" for number in range(1000)]
    known = np.random.default_rng(0).normal(0, 0.01, size=(600, 20))
    source = dict(zip(words, known, strict=False))
    vectors, coverage = align(source, words)
    assert coverage == 0.6
    assert abs(vectors[600:].mean()) < 0.001
    assert vectors[600:].std() == pytest.approx(0.01, rel=0.05)
    with pytest.warns(UserWarning, match="has 200 of the 600.*lacks 'w600'"):
        align(source, words[400:])
    with pytest.raises(ValueError, match=r"has 0 of the 4.*same language"):
        align(source)


def test_vectors_that_cannot_be_lined_up(keyed):
    with pytest.raises(ValueError, match=r"shape \(3, 3\).*4 words"):
        align(VECTORS[:3])
    with pytest.raises(ValueError, match=r"matrix without words.*vectorizer"):
        align_word_vectors(keyed, None, 4)


def test_decomposed_accents_match(keyed, tmp_path):
    decomposed = [unicodedata.normalize("NFD", word) for word in WORDS]
    source = gensim().models.KeyedVectors(3)
    source.add_vectors(decomposed, VECTORS)
    for name in ("vectors.txt", "vectors.bin"):
        source.save_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
        np.testing.assert_allclose(align(tmp_path / name)[0], VECTORS, atol=1e-6)
    for given, words in [(source, WORDS), (keyed, decomposed)]:
        np.testing.assert_array_equal(align(given, words)[0], VECTORS)
    both = {"cafe\u0301": [0.0], "café": [1.0]}
    assert align(both, ["café"])[0].item() == 1


def test_a_fasttext_file(tmp_path):
    models, path = gensim().models, tmp_path / "cc.bin"
    trained = models.FastText([WORDS[:3]], vector_size=4, min_count=1, bucket=99)
    models.fasttext.save_facebook_model(trained, str(path))
    vectors, coverage = align(path)
    np.testing.assert_allclose(vectors, trained.wv[WORDS], atol=1e-6)
    assert coverage == 1
    for size in (6, 60, 200, 400):
        (cut := tmp_path / "cut.bin").write_bytes(path.read_bytes()[:size])
        with pytest.raises(ValueError, match=r"Cannot read.*fastText"):
            align(cut)
