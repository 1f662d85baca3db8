"""Adhya et al., Figures 5 and 7: scores against topic count and vocabulary size."""

import corpora
from harness import Row, grid, record

from reproduction import models, protocol, tables

VOCABULARY_SIZES = (1000, 2000, 4000, 8000)
MODELS = ["ProdLDA", "ProdLDA-Neg", "SCHOLAR", "SCHOLAR-Neg"]


def at_vocabulary_size(
    settings: str, corpus: str, vocabulary_size: int, seed: int, model: str
) -> Row:
    """Fit 120 topics on the most frequent words."""
    return protocol.fit_and_score(
        models.make(model, settings),
        models.documents(corpus, model, max(VOCABULARY_SIZES)),
        n_components=120,
        seed=seed,
        scoring={"npmi": "npmi"},
        vocabulary_sizes=[vocabulary_size],
    )


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    settings = ["published" if full else "default"]
    seeds = range(protocol.N_SEEDS if full else 3)
    by_count = grid(
        settings=settings,
        corpus=protocol.CORPORA if full else ["20ng"],
        n_components=protocol.TOPIC_COUNTS,
        seed=seeds,
        model=models.ROWS if full else MODELS,
    )
    # Wiki40B is published with its vocabulary already cut, so wiki stands in for it.
    by_size = grid(
        settings=settings,
        corpus=filter(corpora.is_available, ["wiki"]),
        vocabulary_size=VOCABULARY_SIZES,
        seed=seeds,
        model=models.PAIRS if full else MODELS,
    )
    models.embed_once(by_count + by_size)
    # The full grid of Figure 5 is that of Table III, and shares its fits.
    name = "coherence-published" if full else "topic-counts"
    record(protocol.RESULTS / f"{name}.csv", tables.coherence, by_count)
    record(protocol.RESULTS / "vocabulary-sizes.csv", at_vocabulary_size, by_size)


if __name__ == "__main__":
    main()
