"""Quality and fit time of our models beside OCTIS's ProdLDA and scikit-learn's NMF.

Each finished fit is added to a CSV file in benchmarks/results, and is not repeated.
Delete that file to measure afresh.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from peers import OctisProdLDA
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC
from sklearn.utils import Bunch

from sktopic import NeuralLDA, ProdLDA, datasets
from sktopic.metrics import diversity_score, npmi_score

CORPORA = {
    "20ng": (datasets.fetch_20ng, 20),
    "gn": (datasets.fetch_google_news, 50),
    "m10": (datasets.fetch_m10, 10),
}
# Each model, and whether it gets tf-idf in place of counts.
MODELS: dict[str, tuple[Callable[..., Any], bool]] = {
    "ProdLDA": (ProdLDA, False),
    "ProdLDA, tf-idf input": (ProdLDA, True),
    "ProdLDA, negatives": (partial(ProdLDA, negative_sampling=True), False),
    "ProdLDA, ranked by weight": (partial(ProdLDA, word_ranking="weight"), False),
    "NeuralLDA": (NeuralLDA, False),
    "NMF, tf-idf input": (partial(NMF, init="nndsvda", max_iter=100), True),
    "ProdLDA.published()": (ProdLDA.published, False),
    "OCTIS ProdLDA": (OctisProdLDA, False),
}
SLOW = ["ProdLDA.published()", "OCTIS ProdLDA"]
SEEDS = range(3)


def accuracy(mixtures: np.ndarray, corpus: Bunch) -> float:
    """Score a LinearSVC on the test rows, after training it on the others."""
    if corpus.target is None:
        return np.nan
    shares, test = normalize(mixtures, norm="l1"), corpus.partition == "test"
    classifier = make_pipeline(StandardScaler(), LinearSVC(random_state=0))
    classifier.fit(shares[~test], corpus.target[~test])
    return classifier.score(shares[test], corpus.target[test])


def measure(name: str, corpus: Bunch, n_topics: int, seed: int) -> dict[str, float]:
    """Fit one model on the whole corpus, and score it."""
    make, takes_tfidf = MODELS[name]
    vectorizer = CountVectorizer(analyzer=str.split)
    X = vectorizer.fit_transform(corpus.data)
    if takes_tfidf:
        X = TfidfTransformer().fit_transform(X)
    make(n_topics, random_state=seed, max_iter=1).fit(X[:128])  # Keeps imports untimed.

    model = make(n_topics, random_state=seed)
    start = time.perf_counter()
    model.fit(X)
    seconds = time.perf_counter() - start

    words = vectorizer.get_feature_names_out()
    topics = words[np.argsort(-model.components_)[:, :10]]
    return {
        "npmi": npmi_score(topics, corpus.data),
        "diversity": diversity_score(topics),
        "accuracy": accuracy(model.transform(X), corpus),
        "seconds": seconds,
    }


def main() -> None:
    """Run the fits that are missing, and print medians over the seeds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=CORPORA, default="20ng")
    parser.add_argument("--quick", action="store_true", help=f"leave out {SLOW}")
    args = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)

    fetch, n_topics = CORPORA[args.corpus]
    corpus = fetch()
    file = Path(__file__).parent / "results" / f"models-{args.corpus}.csv"
    file.parent.mkdir(exist_ok=True)
    rows = pd.read_csv(file).to_dict("records") if file.exists() else []
    done = {(row["model"], row["seed"]) for row in rows}
    # Seeds go outside, so that a slow spell of the machine hits all models alike.
    for seed in SEEDS:
        for name in MODELS:
            if (name, seed) not in done and not (args.quick and name in SLOW):
                rows.append(
                    {
                        "model": name,
                        "seed": seed,
                        **measure(name, corpus, n_topics, seed),
                    }
                )
                print(rows[-1], flush=True)
                pd.DataFrame(rows).to_csv(file, index=False)

    table = (
        pd.DataFrame(rows).drop(columns="seed").groupby("model", sort=False).median()
    )
    if "OCTIS ProdLDA" in table.index:
        table["times faster"] = table.seconds["OCTIS ProdLDA"] / table.seconds
    print(f"\n{args.corpus}, {n_topics} topics", table.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
