"""Adhya et al., Tables III, VI and VII: coherence, diversity, accuracy and time."""

from typing import Any

import corpora
from harness import Row, grid, record
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

from reproduction import models, protocol

#: The topic counts of the reduced grid.
N_TOPICS = {"20ng": 20, "m10": 10, "gn": 50, "wiki": 50}
LABELLED = ("20ng", "m10")


def coherence(
    settings: str, corpus: str, n_components: int, seed: int, model: str
) -> Row:
    """Fit on the whole corpus, which is also the reference."""
    return protocol.fit_and_score(
        models.make(model, settings),
        models.documents(corpus, model),
        n_components=n_components,
        seed=seed,
        scoring={name: name for name in ("npmi", "c_v", "irbo")},
    )


def classification(
    settings: str, corpus: str, n_components: int, seed: int, model: str
) -> Row:
    """Fit the topics and a LinearSVC on the training rows, and score the test rows."""
    data, X = corpora.load(corpus), models.documents(corpus, model)
    train, test = data.partition == "train", data.partition == "test"

    def accuracy(fitted: Any, *_: Any) -> float:
        mixtures = normalize(fitted.transform(X), norm="l1")
        svc = LinearSVC(max_iter=10_000, random_state=0)
        classifier = make_pipeline(StandardScaler(), svc)
        classifier.fit(mixtures[train], data.target[train])
        return classifier.score(mixtures[test], data.target[test])

    return protocol.fit_and_score(
        models.make(model, settings),
        X[train],
        n_components=n_components,
        seed=seed,
        scoring={"accuracy": accuracy},
    )


def plan(settings: str, *, full: bool) -> list[Row]:
    """List the fits."""
    if settings == "published":
        names, n_seeds, rows = ["m10", "gn", "20ng"], 1, models.ROWS
    else:
        names, n_seeds, rows = list(N_TOPICS), 3, models.ROWS + models.FURTHER
    return [
        run
        for corpus in filter(corpora.is_available, protocol.CORPORA if full else names)
        for run in grid(
            settings=[settings],
            corpus=[corpus],
            n_components=protocol.TOPIC_COUNTS if full else [N_TOPICS[corpus]],
            seed=range(protocol.N_SEEDS if full else n_seeds),
            model=rows,
        )
    ]


def is_classified(run: Row) -> bool:
    """Tell whether Table VI has this corpus and topic count."""
    return run["corpus"] in LABELLED and run["n_components"] == N_TOPICS[run["corpus"]]


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    for settings in ("default", "published"):
        runs = plan(settings, full=full)
        models.embed_once(runs)
        record(protocol.RESULTS / f"coherence-{settings}.csv", coherence, runs)
        runs = list(filter(is_classified, runs))
        record(protocol.RESULTS / f"accuracy-{settings}.csv", classification, runs)


if __name__ == "__main__":
    main()
