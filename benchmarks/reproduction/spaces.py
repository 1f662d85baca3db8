"""Shamanta et al., Figures 2 to 4: how TopicVec's vectors lie to each other."""

import corpora
import numpy as np
from harness import Row, grid, record
from sklearn.base import clone

from reproduction import protocol
from reproduction.vectors import MODELS
from sktopic import TopicVec
from sktopic.metrics import alignment_matrix


def _fit(model: str, corpus: str, *, tagged: bool = False) -> TopicVec:
    data = corpora.load_uncut(corpus)
    estimator = clone(MODELS[model])
    estimator.set_params(n_components=corpora.N_TOPICS[corpus], random_state=0)
    return estimator.fit(data.tokens, tags=data.target if tagged else None)


def alignment(model: str, corpus: str) -> list[Row]:
    """Sum up the cosines between each topic's vector and each topic's documents."""
    fitted, tokens = _fit(model, corpus), corpora.load_uncut(corpus).tokens
    topics = fitted.transform(tokens).argmax(axis=1)
    vectors = (fitted.topic_vectors_, fitted.embed(tokens), topics)
    std, mean = (alignment_matrix(*vectors, statistic=s) for s in ("std", "mean"))
    return [
        {"vector": i, "documents": j, "std": std[i, j], "mean": mean[i, j]}
        for i, j in np.ndindex(std.shape)
    ]


def leaves(corpus: str, kind: str) -> list[Row]:
    """List the vectors of the topics, or of the labels."""
    fitted = _fit("TopicVec", corpus, tagged=kind == "label")
    if kind == "label":
        named = zip(fitted.tags_, fitted.tag_vectors_, strict=True)
    else:
        names = [", ".join(words) for words in fitted.top_words(2)]
        named = zip(names, fitted.topic_vectors_, strict=True)
    return [
        {"name": name, "vector": " ".join(f"{value:.3g}" for value in vector)}
        for name, vector in named
    ]


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    names = ["synthetic", "r8", "r52", "webkb", "20ng"] if full else ["synthetic"]
    runs = grid(model=["TopicVec", "TopicVec.published()"], corpus=names)
    record(protocol.RESULTS / "alignment.csv", alignment, runs)
    runs = [
        {"corpus": "synthetic", "kind": "topic"},
        {"corpus": "20ng", "kind": "label"},
    ]
    record(protocol.RESULTS / "trees.csv", leaves, runs)


if __name__ == "__main__":
    main()
