"""Times beside a peer's, and of single steps. The corpus is 20ng, unless named."""

import corpora
import numpy as np
import torch
from entries import ENTRIES, PUBLISHED
from harness import Row, collect, seconds, show
from joblib.externals.loky import get_reusable_executor
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV

from sktopic import GSM, ProdLDA, TopicVectorizer
from sktopic._data.validation import as_matrix
from sktopic._topics.starts import nmf_log_lift

_N_EPOCHS = 4


def epochs(threads: int, seed: int) -> Row:
    """Time an epoch with the same layers and batches, in turns, without the set-up."""
    torch.set_num_threads(threads)
    X = corpora.load("20ng").counts
    models = {
        "ours": (ProdLDA.published, {}),
        "with negatives": (ProdLDA.published, {"negative_sampling": True}),
        "OCTIS": (PUBLISHED["OCTIS ProdLDA"], {}),
    }

    def epoch(name: str) -> float:
        make, params = models[name]
        short, long = (
            seconds(make(20, random_state=seed, max_iter=n, **params).fit, X)
            for n in (1, 1 + _N_EPOCHS)
        )
        return (long - short) / _N_EPOCHS

    for make, params in models.values():
        make(20, random_state=seed, max_iter=1, **params).fit(X[:128])
    row = {name: epoch(name) for name in models}
    row["times faster"] = row["OCTIS"] / row["ours"]
    row["negatives add"] = row["with negatives"] / row["ours"] - 1
    return row


def raw_fit(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time ContrastTM and scikit-learn's NMF on the matrix of 20ng-raw."""
    counts = corpora.load_as_users_do("20ng-raw").counts
    ours, nmf = (ENTRIES[n](20, random_state=seed) for n in ("ContrastTM", "NMF"))
    ours.fit(X[:300])  # Loads the kernels.
    return seconds(ours.fit, counts), seconds(nmf.fit, counts)


def vectorize(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time our vectorizer and scikit-learn's on the text of 20ng-raw."""
    texts = corpora.fetch("20ng-raw").data
    ours, plain = TopicVectorizer(), CountVectorizer(stop_words="english")
    return seconds(ours.fit_transform, texts), seconds(plain.fit_transform, texts)


def transform(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time GSM's transform and that of scikit-learn's LDA."""
    ours, lda = (
        make(20, random_state=seed).fit(X) for make in (GSM, LatentDirichletAllocation)
    )
    return seconds(ours.transform, X), seconds(lda.transform, X)


def first_fit(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time a tiny fit twice. The first also loads the kernels and torch's optimiser."""
    model = GSM(5, negative_sampling=True, max_iter=1, random_state=seed)
    # Torch imports its compiler with the first optimiser, in any program.
    torch.optim.Adam([torch.zeros(1)])
    return seconds(model.fit, X[:128]), seconds(model.fit, X[:128])


def one_row(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time the transform of one row, among 1,000 words and among 100,000."""

    def median_time(n_words: int) -> float:
        shape, density = (300, n_words), 50 / n_words
        rows = sparse.random_array(shape, density=density, format="csr", rng=seed)
        model = GSM(20, max_iter=1, random_state=seed).fit(rows.ceil())
        return np.median([seconds(model.transform, rows[:1]) for _ in range(50)])

    return median_time(1_000), median_time(100_000)


def start(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time the NMF start for 20 topics and for 200."""
    matrix = as_matrix(X)
    nmf_log_lift(matrix[:100], 60, seed)  # Loads the kernel.
    few, many = (seconds(nmf_log_lift, matrix, n, seed) for n in (20, 200))
    return few, many


def search(X: np.ndarray, seed: int) -> tuple[float, float]:
    """Time twelve fits with two jobs, their start-up included, and with one."""
    grid = {"n_components": [10, 20], "negative_sampling": [False, True]}
    parallel, serial = (
        GridSearchCV(GSM(random_state=seed), grid, cv=3, refit=False, n_jobs=n_jobs)
        for n_jobs in (2, 1)
    )
    times = seconds(parallel.fit, X), seconds(serial.fit, X)
    get_reusable_executor().shutdown()  # Idle workers would keep this process alive.
    return times


PAIRS = {
    "fit of 20ng-raw: ContrastTM, NMF": raw_fit,
    "20ng-raw: TopicVectorizer, CountVectorizer": vectorize,
    "transform: GSM, scikit-learn's LDA": transform,
    "tiny fit: first in a process, second": first_fit,
    "one row: 1,000 words, 100,000": one_row,
    "NMF start: 20 topics, 200": start,
    "search: two jobs, one": search,
}


def pair(what: str, seed: int) -> Row:
    """Time two things in one process."""
    first, second = PAIRS[what](corpora.load("20ng").counts, seed)
    return {"a": first, "b": second, "b / a": second / first}


def main() -> None:
    """Print the tables."""
    cases = [{"threads": n} for n in sorted({1, torch.get_num_threads()})]
    table = collect("epochs", epochs, cases, timed=True)
    show("Seconds for an epoch of ProdLDA.published(20)", table)
    cases = [{"what": what} for what in PAIRS]
    show("Seconds", collect("pairs", pair, cases, timed=True))


if __name__ == "__main__":
    main()
