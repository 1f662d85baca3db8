"""A million documents beside a tenth of that, streams, and memory over many fits."""

import time

import corpora
import numpy as np
import psutil
from entries import ENTRIES
from harness import Row, collect, grid, in_new_process, peak_gigabytes, seconds, show
from scipy import sparse
from scores import scores
from sklearn.metrics import normalized_mutual_info_score

from sktopic import GSM, ContrastTM, TopicVectorizer

N_TOPICS, N_WORDS, LENGTH, CHUNK = 50, 20_000, 12, 2_000


def draw_words(n_documents: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the word numbers of documents on one topic each, a tenth being noise."""
    rng, size = np.random.default_rng(seed), N_WORDS // N_TOPICS
    topics, shape = rng.integers(N_TOPICS, size=n_documents), (n_documents, LENGTH)
    ranks = (size * rng.random(shape) ** 2).astype(int)
    noise = rng.integers(N_WORDS, size=shape)
    rows = np.where(rng.random(shape) < 0.1, noise, size * topics[:, None] + ranks)
    return rows, topics


def make_texts(n_documents: int, seed: int) -> tuple[list[str], np.ndarray]:
    """Return such documents as text, and their topics."""
    rows, topics = draw_words(n_documents, seed)
    words = np.array([f"word{number}" for number in range(N_WORDS)], dtype=object)
    return [" ".join(words[row]) for row in rows], topics


def make_counts(n_documents: int, seed: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Return such documents as a matrix, and their topics."""
    rows, topics = draw_words(n_documents, seed)
    places = np.repeat(np.arange(n_documents), LENGTH), rows.ravel()
    shape = n_documents, N_WORDS
    return sparse.csr_array((np.ones(rows.size, int), places), shape), topics


def large_fit(model: str, documents: int, seed: int) -> Row:
    """Count the words of texts, and fit, transform and score the matrix."""
    texts, topics = make_texts(documents, seed)
    start = time.perf_counter()
    X = TopicVectorizer(max_features=N_WORDS).fit_transform(texts)
    row = {"vectorize": time.perf_counter() - start}
    fitted = ENTRIES[model](N_TOPICS, random_state=seed)
    row |= {n: seconds(getattr(fitted, n), X) for n in ("fit", "transform", "score")}
    found = fitted.transform(X[:10_000]).argmax(axis=1)
    return row | {
        "NMI": normalized_mutual_info_score(topics[:10_000], found),
        "peak GB": peak_gigabytes(),
    }


def long_stream(millions: int, seed: int) -> Row:
    """Give ContrastTM new chunks of 100,000 documents."""
    model, total = ContrastTM(N_TOPICS, random_state=seed), 0.0
    for number in range(1, 10 * millions + 1):
        total += seconds(model.partial_fit, make_counts(100_000, seed + number)[0])
    X, topics = make_counts(10_000, seed)
    return {
        "seconds": total,
        "NMI": normalized_mutual_info_score(topics, model.transform(X).argmax(axis=1)),
        "peak GB": peak_gigabytes(),
    }


def stream(model: str, seed: int) -> Row:
    """Pass over shuffled chunks of 20ng-raw: once, or as often as GSM's fit does."""
    data = corpora.load_as_users_do("20ng-raw")
    X = data.counts[np.random.default_rng(seed).permutation(len(data.data))]
    whole, chunked = (ENTRIES[model](20, random_state=seed) for _ in range(2))
    whole.fit(X)
    for _ in range(whole.n_iter_ if model == "GSM" else 1):
        for start in range(0, X.shape[0], CHUNK):
            chunked.partial_fit(X[start : start + CHUNK])
    return {
        f"{way} {name}": value
        for way, fitted in {"fit": whole, "stream": chunked}.items()
        for name, value in scores(
            fitted.components_, fitted.transform(data.counts), data
        ).items()
        if name in ("NMI", "NPMI", "accuracy")
    }


def ten_fits() -> list[float]:
    """Return the gigabytes that the process holds after each fit of 20ng."""
    X, held = corpora.load("20ng").counts, []
    for seed in range(10):
        GSM(20, random_state=seed).fit(X)
        held.append(round(psutil.Process().memory_info().rss / 1e9, 3))
    return held


def main() -> None:
    """Print the tables."""
    models = ["ContrastTM", "GSM"]
    cases = grid(model=models)
    show("Streams", collect("streams", stream, cases, timed=False, n_seeds=5))
    cases = grid(model=models, documents=[100_000, 1_000_000])
    show("Seconds", collect("scale", large_fit, cases, timed=True, n_seeds=1))
    cases = grid(millions=[1, 10])
    show("Long streams", collect("long", long_stream, cases, timed=True, n_seeds=1))
    print("GB after each of ten fits:", *in_new_process(ten_fits))


if __name__ == "__main__":
    main()
