"""How well a few hundred codes carry over to all the other texts.

``python benchmarks/coding.py accuracy`` prints the first table alone.
"""

import sys
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from corpora import load_coded
from harness import RESULTS, Row, collect, grid, show
from sklearn.svm import LinearSVC

from sktopic import CombinedTM, ContrastTM, ContrastTMClassifier
from sktopic._models.contrast.corrections import learn_corrections
from sktopic.inspection import documents_to_code

CORPORA = ["banking77", "patients", "anes-problems", "bills"]
SEVERAL = ["anes-candidates", "laptops"]
ENCODER = {
    "embedding_model": CombinedTM().embedding_model,
    "embedding_sample": None,
    "memory": RESULTS / "embeddings",
}
N_CODED = 300


@cache
def load(corpus: str) -> tuple[list[str], np.ndarray]:
    """Return the texts, and a list of codes for each."""
    texts, codes = load_coded(corpus)
    return texts, codes.str.split("|").to_numpy()


@cache
def themes(corpus: str, seed: int) -> ContrastTM:
    """Return the model that picks the first rows."""
    return ContrastTM("auto", random_state=seed, **ENCODER).fit(load(corpus)[0])


def learn(corpus: str, rows: Any, seed: int, **params: Any) -> ContrastTMClassifier:
    """Fit on all texts, and on the codes of some rows."""
    (texts, codes), model = load(corpus), ContrastTMClassifier(random_state=seed)
    y = np.full(len(texts), None)
    y[rows] = codes[rows]
    return model.set_params(**ENCODER | params).fit(texts, y)


@cache
def choose(corpus: str, rows: str, seed: int) -> np.ndarray:
    """Return the rows to code."""
    texts = load(corpus)[0]
    if rows == "random":
        return np.random.default_rng(seed).permutation(len(texts))[:N_CODED]
    if rows == "picked":
        return documents_to_code(themes(corpus, seed), texts, N_CODED)
    first = choose(corpus, "picked", seed)[: N_CODED // 2]
    second = documents_to_code(learn(corpus, first, seed), texts, N_CODED // 2)
    return np.append(first, second)


@cache
def predict(corpus: str, seed: int) -> tuple[pd.Series, pd.Series]:
    """Return the model's and people's codes, of the rows that it did not learn from."""
    (texts, codes), coded = load(corpus), choose(corpus, "picked", seed)
    predicted = learn(corpus, coded, seed).predict(texts)
    return pd.Series(predicted).drop(coded), pd.Series(codes).drop(coded)


def score(codes: np.ndarray, found: Any, rows: np.ndarray) -> Row:
    """Score the first code found on rows that have one, and all by their micro-F1."""
    pairs = list(zip(codes, found, strict=True))
    is_right = pd.Series([own[0] == first[0] for own, first in pairs])
    is_right = is_right[[len(own) == 1 for own in codes]]
    sizes = pd.DataFrame([(len({*a} & {*b}), len(a) + len(b)) for a, b in pairs])
    shared, total = sizes.drop(rows).sum()
    return {
        "all rows": is_right.mean(),
        "uncoded rows": is_right.drop(rows, errors="ignore").mean(),
        "micro-F1": 2 * shared / total,
    }


def calibration_error(probabilities: np.ndarray, is_right: np.ndarray) -> float:
    """Return the mean gap between the two, in ten bins of equal width."""
    gaps = np.bincount((10 * probabilities).astype(int), probabilities - is_right)
    return np.abs(gaps).sum() / len(is_right)


def accuracy(corpus: str, model: str, rows: str, seed: int) -> Row:
    """Code 300 rows, and predict all. "Other" counts as wrong."""
    (texts, codes), coded = load(corpus), choose(corpus, rows, seed)
    if model == "MiniLM, LinearSVC":
        vectors = themes(corpus, seed)._embed(texts)
        peer = LinearSVC().fit(vectors[coded], [own[0] for own in codes[coded]])
        return score(codes, peer.predict(vectors)[:, None], coded)
    ours = learn(corpus, coded, seed, negative_sampling=model != "no negatives")
    found, odds = ours.predict(texts), ours.predict_proba(texts)
    is_right = np.array(
        list(map(list.__contains__, codes, ours.classes_[odds.argmax(1)]))
    )
    top, is_right = (np.delete(each, coded) for each in (odds.max(axis=1), is_right))
    strangers = ours.predict(load("clinc150-other")[0])
    return score(codes, found, coded) | {
        "calibration error": calibration_error(top, is_right),
        "overconfidence": np.mean(top - is_right),
        "Other": np.mean([own == ["Other"] for own in found]),
        "Other, of strangers": np.mean([own == ["Other"] for own in strangers]),
    }


def corrections(corpus: str, seed: int) -> Row:
    """Name each theme by its commonest code, and correct the wrong ones of 300 rows.

    That is what ``sktopic update`` learns from. Only the other rows are scored.
    """
    (texts, codes), model = load(corpus), themes(corpus, seed)
    firsts = pd.Series([own[0] for own in codes])
    before, n_old = model.transform(texts).argmax(axis=1), model.n_components_
    names = firsts.groupby(before).agg(lambda own: own.mode()[0]).reindex(range(n_old))
    read = choose(corpus, "picked", seed)
    wrong = {row: codes[row] for row in read if names[before[row]] not in codes[row]}
    new = sorted({code for own in wrong.values() for code in own} - {*names})
    names = pd.Series([*names, *new])
    groups = {name: own.tolist() for name, own in names.groupby(names).groups.items()}
    numbers = {row: [groups[code][0] for code in own] for row, own in wrong.items()}
    model = learn_corrections(model, texts, numbers, merged=groups.values())
    after = model.transform(texts).argmax(axis=1)
    return {"corrected": len(wrong)} | {
        when: score(codes, names.to_numpy()[topics, None], read)["uncoded rows"]
        for when, topics in {"before": before, "after": after}.items()
    }


def main(names: list[str]) -> None:
    """Print these tables, or all."""
    ours, peer = ["ContrastTMClassifier"], ["MiniLM, LinearSVC"]
    cases = grid(corpus=CORPORA, model=ours, rows=["picked", "two rounds", "random"])
    cases += grid(corpus=CORPORA, model=peer, rows=["random"])
    others = grid(corpus=[*SEVERAL, "clinc150"], model=ours, rows=["picked"])
    others += grid(corpus=CORPORA, model=["no negatives"], rows=["picked"])
    tables = {
        "accuracy": (accuracy, cases, 3),
        "corrections": (corrections, grid(corpus=CORPORA), 1),
        "others": (accuracy, others, 1),
    }
    for name, (measure, own, n_seeds) in tables.items():
        if name in (names or tables):
            rows = collect(f"coding-{name}", measure, own, timed=False, n_seeds=n_seeds)
            show(name.capitalize(), rows)


if __name__ == "__main__":
    import coding  # Workers find a cached function only by its module's name.

    coding.main(sys.argv[1:])
