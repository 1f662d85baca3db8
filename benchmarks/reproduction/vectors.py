"""Shamanta et al., Figures 5 to 8: topics as clusters of documents, and scaling."""

from functools import cache, partial
from typing import Any

import corpora
import numpy as np
import peers
from harness import Row, grid, record
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import (
    adjusted_rand_score,
    normalized_mutual_info_score,
    silhouette_score,
)
from sklearn.pipeline import make_pipeline

from reproduction import protocol
from sktopic import NTM, TopicVec
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import dunn_score, enrichment_score, tag_agreement

CORPORA = ["synthetic", "r8", "r52", "webkb", "20ng", "ohsumed"]
_WORDS = {"vectorizer": CountVectorizer()}
MODELS = {
    "TopicVec": TopicVec(**_WORDS),
    "TopicVec, start alone": TopicVec(learning_rate=1e-9, **_WORDS),
    "TopicVec.published()": TopicVec.published(**_WORDS),
    "NTM": NTM(**_WORDS),
    "LDA": make_pipeline(CountVectorizer(analyzer=list), peers.GibbsLDA()),
}
#: Where the scaling curves cross, and their other points.
CENTRE = {"n_documents": 2000, "n_components": 20, "vector_size": 100}
_FACTORS = (0.5, 1, 2, 4)
# Dunn's index and the silhouette compare all pairs of documents.
_SAMPLE = 3000


def clusters(full: bool, seed: int, corpus: str, model: str) -> Row:
    """Judge each document's top topic by its label, and by the model's own space."""
    data = corpora.load_uncut(corpus)
    filled = np.diff(data.counts.indptr) > 0
    X, labels = [tokens for tokens in data.tokens if tokens], data.target[filled]
    sample = np.random.default_rng(0).permutation(len(X))[: None if full else _SAMPLE]
    mixtures = cache(lambda fitted: fitted.transform(X))

    def by_labels(measure: Any, fitted: Any, *_: Any) -> float:
        return measure(labels, mixtures(fitted).argmax(axis=1))

    def by_space(measure: Any, fitted: Any, *_: Any) -> float:
        vectors = getattr(fitted, "document_vectors_", mixtures(fitted))[sample]
        topics = mixtures(fitted).argmax(axis=1)[sample]
        return measure(vectors, topics, metric="cosine") if np.ptp(topics) else np.nan

    scoring = {
        "ari": partial(by_labels, adjusted_rand_score),
        "nmi": partial(by_labels, normalized_mutual_info_score),
        "enriched": partial(by_labels, enrichment_score),
        "same_topic": partial(by_labels, lambda *both: tag_agreement(*both)[0]),
        "different_topic": partial(by_labels, lambda *both: tag_agreement(*both)[1]),
        "dunn": partial(by_space, dunn_score),
        "silhouette": partial(by_space, silhouette_score),
    }
    n_topics = corpora.N_TOPICS[corpus]
    return protocol.fit_and_score(
        MODELS[model], X, n_components=n_topics, seed=seed, scoring=scoring
    )


def scaling(seed: int, document_length: int, varied: str, value: int) -> Row:
    """Time five epochs on generated texts, with one size moved from the centre."""
    sizes = CENTRE | {varied: value}
    texts = make_topic_corpus(
        sizes["n_documents"], 20, document_length=document_length, random_state=0
    ).data
    model = TopicVec(vector_size=sizes["vector_size"], max_iter=5, **_WORDS)
    TopicVec(max_iter=1).fit(texts[:100])  # Keeps imports and compiling untimed.
    return protocol.fit_and_score(
        model, texts, n_components=sizes["n_components"], seed=seed, scoring={}
    )


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    seeds = range(protocol.N_SEEDS if full else 3)
    runs = grid(seed=seeds, corpus=filter(corpora.is_available, CORPORA), model=MODELS)
    file = protocol.RESULTS / ("clusters-full.csv" if full else "clusters.csv")
    record(file, partial(clusters, full), runs)
    runs = [
        run
        for name, centre in CENTRE.items()
        for run in grid(
            seed=seeds,
            document_length=[50, 100, 200] if full else [100],
            varied=[name],
            value=[int(factor * centre) for factor in _FACTORS],
        )
    ]
    record(protocol.RESULTS / "scaling.csv", scaling, runs)


if __name__ == "__main__":
    main()
