"""The corpora of the benchmarks, as every model gets them."""

import os
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import RESULTS
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils import Bunch

from sktopic import CombinedTM, TopicVectorizer, datasets

#: The number of topics: that of the labels, where there are any.
N_TOPICS = {
    "20ng": 20,
    "m10": 10,
    "gn": 50,
    "20ng-raw": 20,
    "wiki": 15,
    "ohsumed": 23,
    "r52": 52,
    "r8": 8,
    "webkb": 4,
    "stackoverflow": 20,
    "dbpedia-it": 5,
    "synthetic": 4,
}
#: 4,409 product reviews, which have no fetcher.
REVIEWS = Path(os.environ.get("SKTOPIC_DATA", ""), "tables/reviews.tsv.gz")
_PREPROCESSED = ("20ng", "m10", "gn", "wiki40b", "dbpedia-it")
_FETCHERS = {
    "20ng": datasets.fetch_20ng,
    "m10": datasets.fetch_m10,
    "gn": datasets.fetch_google_news,
    "20ng-raw": datasets.fetch_20ng_raw,
    "r52": datasets.fetch_r52,
    "r8": datasets.fetch_r8,
    "webkb": datasets.fetch_webkb,
    "wiki40b": datasets.fetch_wiki40b,
    "synthetic": partial(datasets.make_two_level_corpus, random_state=0),
}


def is_available(name: str) -> bool:
    """Tell whether a corpus can be downloaded, or lies in ``SKTOPIC_DATA``."""
    return name in _FETCHERS or _folder(name).is_dir()


def fetch(name: str) -> Bunch:
    """Return a corpus as it was published."""
    if name in _FETCHERS:
        return _FETCHERS[name]()
    return datasets.load_octis_corpus(_folder(name))


@cache
def load(name: str, n_words: int = 2000) -> Bunch:
    """Return a corpus with its counts. A raw one is cut to ``n_words``."""
    if name in _PREPROCESSED:
        return count(fetch(name), CountVectorizer(analyzer=str.split))
    cut = CountVectorizer(max_features=n_words, stop_words="english", max_df=0.5)
    return count(fetch(name), cut)


@cache
def load_as_users_do(name: str) -> Bunch:
    """Return a corpus with its counts. A raw one meets the default vectorizer."""
    return (
        load(name) if name in _PREPROCESSED else count(fetch(name), TopicVectorizer())
    )


@cache
def load_uncut(name: str) -> Bunch:
    """Return a corpus with all words but stop words and those of under 5 documents."""
    return count(fetch(name), CountVectorizer(stop_words="english", min_df=5))


def count(corpus: Bunch, vectorizer: Any) -> Bunch:
    """Add ``counts``, their ``words``, and the ``tokens`` that they count."""
    counts = vectorizer.fit_transform(corpus.data)
    known = vectorizer.vocabulary_
    documents = map(vectorizer.build_analyzer(), corpus.data)
    tokens = [[word for word in words if word in known] for words in documents]
    words = vectorizer.get_feature_names_out()
    return Bunch(**corpus | {"counts": counts, "words": words, "tokens": tokens})


@cache
def load_coded(name: str) -> tuple[list[str], pd.Series]:
    """Return texts and their codes: all requests, and the first 4,000 of others."""
    file = _folder("coded") / f"{name}.tsv.gz"
    table = pd.read_csv(file, sep="\t", quoting=3, keep_default_na=False, dtype=str)
    table = table if name.startswith(("banking", "clinc")) else table[:4000]
    return table["text"].tolist(), table["label"]


def load_reviews() -> tuple[list[str], pd.Series]:
    """Return the product reviews that are not blank, and their stars."""
    table = pd.read_csv(REVIEWS, sep="\t").fillna("")
    table = table[table["verified_reviews"].str.strip() != ""].reset_index()
    return table["verified_reviews"].tolist(), table["rating"]


def embed(
    name: str, texts: list[str] | None = None, encoder: str | None = None
) -> np.ndarray:
    """Return a corpus's embeddings, by default MiniLM's, which are made once."""
    file = RESULTS / f"embeddings-{name}.npy"
    if not file.exists():
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(encoder or CombinedTM().embedding_model)
        RESULTS.mkdir(exist_ok=True)
        np.save(file, model.encode(texts or fetch(name).data))
    return np.load(file)


def _folder(name: str) -> Path:
    return Path(os.environ.get("SKTOPIC_DATA", ""), name)
