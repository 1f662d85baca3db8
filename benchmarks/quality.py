"""Coherence, diversity and accuracy, beside NMF and LDA. Nothing here is timed."""

import corpora
from entries import BASELINES, CLUSTERED, CONTEXTUAL, ENTRIES, VARIATIONS
from harness import Row, collect, grid, show
from scores import scores, top_words

from sktopic.metrics import npmi_score

CORPORA = ["20ng", "m10", "gn", "20ng-raw", "wiki", "ohsumed", "r52"]
EMBEDDING = [*CONTEXTUAL, *CLUSTERED]


def on_all(corpus: str, model: str, seed: int) -> Row:
    """Fit on the whole corpus, and score on it."""
    data = corpora.load(corpus)
    side = {"embeddings": corpora.embed(corpus)} if model in EMBEDDING else {}
    fitted = ENTRIES[model](corpora.N_TOPICS[corpus], random_state=seed)
    fitted.fit(data.counts, **side)
    return scores(fitted.components_, fitted.transform(data.counts, **side), data)


def held_out(corpus: str, model: str, seed: int) -> Row:
    """Fit on every second document, and count co-occurrence in the others."""
    data = corpora.load(corpus)
    fitted = ENTRIES[model](corpora.N_TOPICS[corpus], random_state=seed)
    topics = top_words(fitted.fit(data.counts[::2]).components_, data)
    return {"held-out NPMI": npmi_score(topics, data.tokens[1::2])}


def main() -> None:
    """Print the tables."""
    available = filter(corpora.is_available, CORPORA)
    cases = grid(corpus=available, model=["GSM", *BASELINES])
    table = collect("quality", on_all, cases, timed=False)
    table = table.join(collect("held-out", held_out, cases, timed=False))
    show("The recommended model and the baselines", table)

    for name in ("m10", "20ng-raw"):
        corpora.embed(name)  # Once, and not in each worker
    for title, cases in {
        "Variations": grid(corpus=["20ng"], model=VARIATIONS),
        "Sentence embeddings": grid(corpus=["20ng-raw", "m10"], model=EMBEDDING),
    }.items():
        show(title, collect("quality", on_all, cases, timed=False))


if __name__ == "__main__":
    main()
