"""Adhya et al., Tables IV, V and VIII: the top words that the aligned tables show."""

import corpora
from harness import Row, grid, record

from reproduction import models, protocol

#: The model that the paper aligns the others with.
ANCHOR = "CombinedTM-Neg"
REDUCED = [ANCHOR, "CombinedTM", "ProdLDA", "ProdLDA-Neg", *models.UNPAIRED]


def top_words(corpus: str, n_components: int, model: str) -> list[Row]:
    """Fit with the published settings, and list the topics."""
    fitted = models.make(model, "published")
    fitted.set_params(n_components=n_components, random_state=0)
    topics = fitted.fit(models.documents(corpus, model)).top_words(10)
    return [{"topic": i, "words": " ".join(words)} for i, words in enumerate(topics)]


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    runs = grid(corpus=["20ng"], n_components=[20], model=[ANCHOR]) + grid(
        corpus=filter(corpora.is_available, ["wiki40b" if full else "wiki"]),
        n_components=[120],
        model=models.PAIRS + models.UNPAIRED if full else REDUCED,
    )
    models.embed_once(runs)
    record(protocol.RESULTS / "topics.csv", top_words, runs)


if __name__ == "__main__":
    main()
