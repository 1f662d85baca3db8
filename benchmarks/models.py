"""Quality and fit time of our models beside OCTIS's ProdLDA and scikit-learn's NMF.

Each finished fit is added to a CSV file in benchmarks/results, and is not repeated.
Delete that file to measure afresh.
"""

import argparse
import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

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

import sktopic
from sktopic import datasets
from sktopic.metrics import diversity_score, irbo_score, npmi_score

CORPORA = {
    "20ng": (datasets.fetch_20ng, 20),
    "gn": (datasets.fetch_google_news, 50),
    "m10": (datasets.fetch_m10, 10),
}
RESULTS = Path(__file__).parent / "results"


class Entry(NamedTuple):
    """A row of the table."""

    make: Callable[..., Any]
    takes_tfidf: bool = False
    is_slow: bool = False
    #: A variation is measured on 20ng only.
    is_variation: bool = False


def vary(name: str, **params: Any) -> tuple[str, Entry]:
    """Return the row of one of our models, with some parameters changed."""
    label = ", ".join(f"{key}={value!r}" for key, value in params.items())
    make = partial(getattr(sktopic, name), **params)
    return f"{name}({label})", Entry(make, is_variation=bool(params))


AUTOENCODERS = ["ProdLDA", "NeuralLDA", "ETM", "GSM", "SCHOLAR", "CLNTM", "NQTM"]
CONTEXTUAL = ["CombinedTM", "ZeroShotTM"]
ADVERSARIAL = ["BAT", "ATM", "ToMCAT"]
MODELS = dict(
    [
        *(vary(name) for name in AUTOENCODERS + CONTEXTUAL + ADVERSARIAL),
        *(vary("ProdLDA", negative_sampling=name) for name in ("decoder", "encoder")),
        vary("ProdLDA", word_ranking="weight"),
        vary("GSM", decoder="vectors"),
        *(vary(name, negative_sampling=True) for name in ADVERSARIAL),
        *(vary(name, init="random") for name in ADVERSARIAL),
        # The NMF start, untrained
        vary("ATM", max_iter=1, learning_rate=1e-9),
        (
            "ProdLDA() on tf-idf",
            Entry(sktopic.ProdLDA, takes_tfidf=True, is_variation=True),
        ),
        (
            "NMF on tf-idf",
            Entry(partial(NMF, init="nndsvda", max_iter=100), takes_tfidf=True),
        ),
        ("ProdLDA.published()", Entry(sktopic.ProdLDA.published, is_slow=True)),
        ("OCTIS ProdLDA", Entry(OctisProdLDA, is_slow=True)),
    ]
)
SEEDS = range(3)


def accuracy(mixtures: np.ndarray, corpus: Bunch) -> float:
    """Score a LinearSVC on the test rows, after training it on the others."""
    if corpus.target is None:
        return np.nan
    shares, test = normalize(mixtures, norm="l1"), corpus.partition == "test"
    classifier = make_pipeline(StandardScaler(), LinearSVC(random_state=0))
    classifier.fit(shares[~test], corpus.target[~test])
    return classifier.score(shares[test], corpus.target[test])


def embed(corpus_name: str) -> None:
    """Save the default model's embeddings of a corpus, to keep them out of fits."""
    file = RESULTS / f"embeddings-{corpus_name}.npy"
    if not file.exists():
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(sktopic.CombinedTM().embedding_model)
        np.save(file, model.encode(CORPORA[corpus_name][0]().data))


def measure(name: str, corpus_name: str, seed: int) -> dict[str, float]:
    """Fit one model on the whole corpus, and score it."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    fetch, n_topics = CORPORA[corpus_name]
    corpus, entry = fetch(), MODELS[name]
    vectorizer = CountVectorizer(analyzer=str.split)
    X = vectorizer.fit_transform(corpus.data)
    if entry.takes_tfidf:
        X = TfidfTransformer().fit_transform(X)
    model = entry.make(n_topics, random_state=seed)
    side = {}
    if hasattr(model, "embedding_model"):
        side["embeddings"] = np.load(RESULTS / f"embeddings-{corpus_name}.npy")
    # A first small fit keeps imports untimed.
    few = {key: values[:128] for key, values in side.items()}
    entry.make(n_topics, random_state=seed, max_iter=1).fit(X[:128], **few)

    start = time.perf_counter()
    model.fit(X, **side)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    words = vectorizer.get_feature_names_out()
    topics = words[np.argsort(-model.components_)[:, :10]]
    return {
        "npmi": npmi_score(topics, corpus.data),
        "diversity": diversity_score(topics),
        "irbo": irbo_score(topics),
        "accuracy": accuracy(model.transform(X, **side), corpus),
        "seconds": seconds,
        "peak GB": peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024),
    }


def in_new_process(function: Callable[..., Any], *args: Any) -> Any:
    """Call a function where nothing else has raised the peak of memory."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(function, *args).result()


def main() -> None:
    """Run the fits that are missing, and print medians over the seeds."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=CORPORA, default="20ng")
    parser.add_argument("--quick", action="store_true", help="leave out 100-epoch fits")
    args = parser.parse_args()

    RESULTS.mkdir(exist_ok=True)
    in_new_process(embed, args.corpus)
    file = RESULTS / f"models-{args.corpus}.csv"
    rows = pd.read_csv(file).to_dict("records") if file.exists() else []
    done = {(row["model"], row["seed"]) for row in rows}
    # Seeds go outside, so that a slow spell of the machine hits all models alike.
    for seed in SEEDS:
        for name, entry in MODELS.items():
            unwanted = entry.is_slow and args.quick
            unwanted |= entry.is_variation and args.corpus != "20ng"
            if (name, seed) not in done and not unwanted:
                scores = in_new_process(measure, name, args.corpus, seed)
                rows.append({"model": name, "seed": seed, **scores})
                print(rows[-1], flush=True)
                pd.DataFrame(rows).to_csv(file, index=False)

    table = (
        pd.DataFrame(rows).drop(columns="seed").groupby("model", sort=False).median()
    )
    if "OCTIS ProdLDA" in table.index:
        table["times faster"] = table.seconds["OCTIS ProdLDA"] / table.seconds
    n_topics = CORPORA[args.corpus][1]
    print(f"\n{args.corpus}, {n_topics} topics", table.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
