"""A million documents beside a tenth of that, streams, and memory over many fits."""

import corpora
import numpy as np
import psutil
from entries import ENTRIES
from harness import Row, collect, in_new_process, peak_gigabytes, seconds, show
from scores import scores
from sklearn.metrics import normalized_mutual_info_score

from sktopic import GSM, TopicVectorizer

N_TOPICS, N_WORDS, LENGTH, CHUNK = 50, 20_000, 12, 2_000


def make_texts(n_documents: int, seed: int) -> tuple[list[str], np.ndarray]:
    """Return short texts on one topic each, a tenth of their words being noise."""
    rng, size = np.random.default_rng(seed), N_WORDS // N_TOPICS
    topics, shape = rng.integers(N_TOPICS, size=n_documents), (n_documents, LENGTH)
    ranks = (size * rng.random(shape) ** 2).astype(int)
    noise = rng.integers(N_WORDS, size=shape)
    rows = np.where(rng.random(shape) < 0.1, noise, size * topics[:, None] + ranks)
    words = np.array([f"word{number}" for number in range(N_WORDS)], dtype=object)
    return [" ".join(words[row]) for row in rows], topics


def one_epoch(documents: int, seed: int) -> Row:
    """Fit raw text, and then transform and score it, in one process."""
    texts, topics = make_texts(documents, seed)
    model = GSM(
        N_TOPICS,
        vectorizer=TopicVectorizer(max_features=N_WORDS),
        max_iter=1,
        batch_size=1024,
        random_state=seed,
    )
    row = {"fit": seconds(model.fit, texts), "epoch": model.net_.history[-1, "dur"]}
    row |= {
        name: seconds(getattr(model, name), texts) for name in ("transform", "score")
    }
    found = model.transform(texts[:10_000]).argmax(axis=1)
    return row | {
        "words": model.components_.shape[1],
        "NMI": normalized_mutual_info_score(topics[:10_000], found),
        "peak GB": peak_gigabytes(),
    }


def stream(model: str, seed: int) -> Row:
    """Pass over shuffled chunks of 20ng as often as the default fit does."""
    data = corpora.load("20ng")
    X = data.counts[np.random.default_rng(seed).permutation(len(data.data))]
    whole, chunked = (ENTRIES[model](20, random_state=seed) for _ in range(2))
    for _ in range(whole.fit(X).n_iter_):
        for start in range(0, X.shape[0], CHUNK):
            chunked.partial_fit(X[start : start + CHUNK])
    return {
        f"{way} {name}": value
        for way, fitted in {"fit": whole, "stream": chunked}.items()
        for name, value in scores(
            fitted.components_, fitted.transform(data.counts), data
        ).items()
        if name in ("NPMI", "accuracy")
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
    cases = [{"model": name} for name in ("GSM", "ProdLDA")]
    show("Streams", collect("streams", stream, cases, timed=False))
    cases = [{"documents": n} for n in (100_000, 1_000_000)]
    show("Seconds", collect("scale", one_epoch, cases, timed=True, n_seeds=1))
    print("GB after each of ten fits:", *in_new_process(ten_fits))


if __name__ == "__main__":
    main()
