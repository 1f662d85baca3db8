"""Quality, time and memory of a whole fit of 20ng, beside OCTIS, TopMost and LDA."""

import corpora
from entries import CONTEXTUAL, ENTRIES, OURS, PUBLISHED
from harness import Row, collect, grid, in_new_process, peak_gigabytes, seconds, show
from scores import scores

MODELS = [*OURS, "NMF", "tomotopy LDA", "scikit-learn LDA", *PUBLISHED]


def measure(model: str, seed: int) -> Row:
    """Fit one model, and score it."""
    corpus, make = corpora.load("20ng"), ENTRIES[model]
    side = {"embeddings": corpora.embed("20ng")} if model in CONTEXTUAL else {}
    # A first small fit keeps imports untimed.
    few = {key: values[:128] for key, values in side.items()}
    make(20, random_state=seed, max_iter=1).fit(corpus.counts[:128], **few)

    fitted = make(20, random_state=seed)
    cost = {"seconds": seconds(fitted.fit, corpus.counts, **side)}
    cost["peak GB"] = peak_gigabytes()
    mixtures = fitted.transform(corpus.counts, **side)
    return scores(fitted.components_, mixtures, corpus) | cost


def main() -> None:
    """Print the table."""
    in_new_process(corpora.embed, name="20ng")
    table = collect("fits", measure, grid(model=MODELS), timed=True, n_seeds=1)
    table["times faster than OCTIS"] = table.seconds["OCTIS ProdLDA"] / table.seconds
    show("20ng, 20 topics", table)


if __name__ == "__main__":
    main()
