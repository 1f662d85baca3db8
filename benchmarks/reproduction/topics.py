"""Adhya et al., Tables IV, V and VIII: the top words that the aligned tables show."""

from harness import Row, grid, record

from reproduction import models, protocol

REDUCED = ["CombinedTM-Neg", "CombinedTM", *models.UNPAIRED]


def top_words(corpus: str, n_components: int, model: str) -> list[Row]:
    """Fit with the published settings, and list the topics."""
    fitted = models.make(model, "published")
    fitted.set_params(n_components=n_components, random_state=0)
    topics = fitted.fit(models.documents(corpus, model)).top_words(10)
    return [{"topic": i, "words": " ".join(words)} for i, words in enumerate(topics)]


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    runs = grid(corpus=["20ng"], n_components=[20], model=REDUCED)
    if full:
        names = models.PAIRS + models.UNPAIRED
        runs += grid(corpus=["wiki40b"], n_components=[120], model=names)
    models.embed_once(runs)
    record(protocol.RESULTS / "topics.csv", top_words, runs)


if __name__ == "__main__":
    main()
