"""How well ContrastTM and its peers group documents. Nothing here is timed."""

import re

import corpora
import numpy as np
import pandas as pd
from embedding_peers import EMBEDDING_PEERS
from entries import CLUSTERED, CONTEXTUAL, CONTRAST_VARIATIONS, ENTRIES, VARIATIONS
from harness import Row, collect, grid, show
from scores import accuracy, nmi, scores

from sktopic import ContrastTM

CORPORA = ["20ng", "m10", "20ng-raw", "ohsumed", "wiki", "r8", "stackoverflow", "gn"]
#: These had little say in the defaults.
FURTHER_CORPORA = ["r52", "webkb", "dbpedia-it"]
QUICK_PEERS = ["GSM", "NMF start, untrained", "NMF"]
SLOW_PEERS = ["tomotopy LDA", *EMBEDDING_PEERS]
WITH_MINILM = "ContrastTM with MiniLM"
EMBEDDING = [WITH_MINILM, *CONTEXTUAL, *CLUSTERED]


def measure(corpus: str, model: str, seed: int) -> Row:
    """Fit on the whole corpus, and score on it."""
    data, n_topics = corpora.load_as_users_do(corpus), corpora.N_TOPICS[corpus]
    if model in EMBEDDING_PEERS:
        fit = EMBEDDING_PEERS[model]
        weights, features, topics = fit(data, corpora.embed(corpus), n_topics, seed)
        return scores(weights, features, data) | {"NMI": nmi(topics, data)}
    side = {"embeddings": corpora.embed(corpus)} if model in EMBEDDING else {}
    make = ContrastTM if model == WITH_MINILM else ENTRIES[model]
    fitted = make(n_topics, random_state=seed).fit(data.counts, **side)
    row = scores(fitted.components_, fitted.transform(data.counts, **side), data)
    if isinstance(fitted, ContrastTM):
        fitted.set_params(calibrate_mixtures=False)
        features = fitted.transform(data.counts, **side)
        row["accuracy of features"] = accuracy(features, data)
    return row


def unseen(corpus: str, seed: int) -> Row:
    """Fit ContrastTM without the test rows. The vocabulary is the whole corpus's."""
    data = corpora.load_as_users_do(corpus)
    model = ContrastTM(corpora.N_TOPICS[corpus], random_state=seed)
    model.fit(data.counts[np.flatnonzero(data.partition != "test")])
    return {
        name: accuracy(
            model.set_params(calibrate_mixtures=on).transform(data.counts), data
        )
        for name, on in {"accuracy": True, "accuracy of features": False}.items()
    }


def table(names: list[str], seeds: dict[str, int]) -> pd.DataFrame:
    """Return each model's medians, over its number of seeds."""
    return pd.concat(
        collect(
            "quality-" + re.sub(r"\W+", "-", model).strip("-"),
            measure,
            grid(corpus=filter(corpora.is_available, names), model=[model]),
            timed=False,
            n_seeds=n_seeds,
        )
        for model, n_seeds in seeds.items()
    )


def show_by_corpus(title: str, rows: pd.DataFrame) -> None:
    """Print a table of models by corpora for each measure."""
    for name in rows.columns.drop("IRBO"):
        wide = rows[name].dropna().unstack("corpus", sort=False)
        show(f"{title}: {name}", wide)


def main() -> None:
    """Print the tables."""
    available = list(filter(corpora.is_available, CORPORA))
    for name in available:
        corpora.embed(name)  # Once, and not in each worker
    quick = {"ContrastTM": 5} | dict.fromkeys(QUICK_PEERS, 3)
    seeds = quick | {WITH_MINILM: 5} | dict.fromkeys(SLOW_PEERS, 1)
    show_by_corpus("Peers", table(CORPORA, seeds))
    show_by_corpus("Further corpora", table(FURTHER_CORPORA, quick))
    labelled = [name for name in available if name != "gn"]
    cases = grid(corpus=labelled)
    show("Unseen documents", collect("unseen", unseen, cases, timed=False, n_seeds=5))
    seeds = dict.fromkeys(["ContrastTM", *CONTRAST_VARIATIONS], 5)
    show_by_corpus("Negatives", table(labelled, seeds))
    seeds = dict.fromkeys([*CONTEXTUAL, *CLUSTERED], 1)
    show("Sentence embeddings", table(["20ng-raw", "m10"], seeds))
    show("Variations", table(["20ng"], dict.fromkeys(VARIATIONS, 1)))


if __name__ == "__main__":
    main()
