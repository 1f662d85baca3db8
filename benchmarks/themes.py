"""How well, and how fast, each tool finds the themes that people coded.

``python benchmarks/themes.py quality`` prints the first table alone.
"""

import sys
from typing import Any

import corpora
import numpy as np
import pandas as pd
import peers  # noqa: F401  It puts the other libraries on the path.
from corpora import load_coded as load
from harness import RESULTS, Row, collect, grid, seconds, show
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from sktopic import CombinedTM, ContrastTM

CORPORA = ["banking77", "clinc150", "patients", "anes-problems", "bills"]
#: These had no say in the defaults.
UNTUNED = ["laptops", "anes-candidates"]
ENCODER = CombinedTM().embedding_model
OURS: dict[str, dict[str, Any]] = {
    "ContrastTM": {},
    "ContrastTM, words only": {},
    "ContrastTM, no negatives": {"negative_sampling": False},
    "ContrastTM, words only, no negatives": {"negative_sampling": False},
}


def embed(corpus: str) -> np.ndarray:
    """Return MiniLM's embeddings of a coded corpus."""
    return corpora.embed(corpus, load(corpus)[0])


def build(model: str, seed: int, **params: Any) -> ContrastTM:
    """Return one of ours. It embeds the texts itself, since it may want clauses."""
    if "words only" not in model:
        params |= {"embedding_model": ENCODER, "memory": str(RESULTS)}
    return ContrastTM("auto", random_state=seed, **OURS[model], **params)


def find(model: str, texts: list[str], vectors: Any, seed: int, **params: Any) -> Any:
    """Return each text's topic. A peer's outliers go to the nearest centre."""
    if model in OURS:
        ours = build(model, seed, **params)
        vectors = vectors if ours.embedding_model else None
        if vectors is not None:
            ours.set_params(embedding_model=None, memory=None)
        return ours.fit_transform(texts, embeddings=vectors).argmax(axis=1)
    if model == "EVoC":
        from evoc import EVoC

        topics = EVoC(random_state=seed).fit_predict(vectors)
    else:
        topics = np.array(bertopic(seed, **params).fit_transform(texts, vectors)[0])
    centres = pd.DataFrame(vectors).groupby(topics).mean().drop(-1, errors="ignore")
    nearest = centres.index[cosine_similarity(vectors, centres).argmax(axis=1)]
    return np.where(topics < 0, nearest, topics)


def bertopic(seed: int | None, **params: Any) -> Any:
    """Return BERTopic with its own settings. A seed holds its UMAP to one thread."""
    from bertopic import BERTopic
    from umap import UMAP

    layout = UMAP(15, 5, "cosine", min_dist=0.0, random_state=seed)
    return BERTopic(umap_model=None if seed is None else layout, **params)


def score(codes: pd.Series, topics: np.ndarray) -> Row:
    """Match topics one to one with codes, on the rows that have one code."""
    is_single = (codes != "") & ~codes.str.contains("|", regex=False)
    counts = pd.crosstab(codes[is_single], topics[is_single]).to_numpy()
    f1 = 2 * counts / (counts.sum(axis=1, keepdims=True) + counts.sum(axis=0))
    matched = counts[linear_sum_assignment(counts, maximize=True)].sum()
    return {
        "accuracy": matched / counts.sum(),
        "themes found": np.sum(f1.max(axis=1) > 0.5),
        "topics": len(set(topics)),
    }


def quality(corpus: str, model: str, seed: int) -> Row:
    """Fit on the raw text. The peers get its embeddings too."""
    texts, codes = load(corpus)
    vectors = None if model in OURS else embed(corpus)
    return score(codes, find(model, texts, vectors, seed))


def search(corpus: str, weight: float, masked: int, seed: int) -> Row:
    """Vary λ and M."""
    (texts, codes), params = load(corpus), {"n_masked_topics": masked}
    params["negative_weight"] = weight
    return score(codes, find("ContrastTM", texts, embed(corpus), seed, **params))


def agreement(corpus: str, seed: int) -> Row:
    """Compare two seeds, and see whether the topics that do not recur are marked."""
    texts, model = load(corpus)[0], build("ContrastTM", seed)
    first = model.fit_transform(texts).argmax(axis=1)
    second = find("ContrastTM", texts, None, seed + 1)
    counts = pd.crosstab(first, second)
    sizes = counts.sum(axis=1).to_numpy()[:, None] + counts.sum(axis=0).to_numpy()
    is_lost = (2 * counts / sizes).max(axis=1) < 0.5
    is_marked = model.stability_[is_lost.index] < 0.5
    return {
        "ARI": adjusted_rand_score(first, second),
        "do not recur": is_lost.sum(),
        "marked": is_marked.sum(),
        "both": (is_lost & is_marked).sum(),
    }


def sampled(corpus: str, seed: int) -> Row:
    """Let the encoder read a sample of 60,000 tokens, and teach a cheap model."""
    texts, codes = load(corpus)
    topics = find("ContrastTM", texts, None, seed, embedding_sample=60_000)
    whole = quality(corpus, "ContrastTM", seed)["accuracy"]
    return score(codes, topics) | {"accuracy with every text": whole}


def speed(model: str, corpus: str, seed: int) -> Row:
    """Time a process's first fit, as a script meets it, and then two more."""
    from sentence_transformers import SentenceTransformer

    texts, vectors, encoder = (
        load(corpus)[0],
        embed(corpus),
        SentenceTransformer(ENCODER),
    )

    def fit(**given: Any) -> float:
        if model == "BERTopic":
            tool = bertopic(None, embedding_model=encoder)
        else:
            tool = ContrastTM("auto", embedding_model=encoder, random_state=seed)
        return seconds(tool.fit_transform, texts, **given)

    return {
        "first fit, from embeddings": fit(embeddings=vectors),
        "later fit": fit(embeddings=vectors),
        "later fit, from text": fit(),
    }


def main(names: list[str]) -> None:
    """Print these tables, or all."""
    for corpus in [*CORPORA, *UNTUNED, "banking77-train"]:
        embed(corpus)  # Once, and not in each worker
    models = [*OURS, "BERTopic", "EVoC"]
    tables = {
        "quality": (quality, grid(corpus=CORPORA + UNTUNED, model=models), 3),
        "search": (
            search,
            grid(corpus=["banking77", "bills"], weight=[0.1, 1, 4], masked=[1, 3, 10]),
            1,
        ),
        "agreement": (agreement, grid(corpus=CORPORA), 1),
        "sampled": (sampled, grid(corpus=["banking77-train"]), 1),
    }
    for name, (measure, cases, n_seeds) in tables.items():
        if name in (names or tables):
            rows = collect(
                f"themes-{name}", measure, cases, timed=False, n_seeds=n_seeds
            )
            show(name.capitalize(), rows)
    if not names or "speed" in names:
        cases = grid(model=["ContrastTM", "BERTopic"], corpus=["banking77"])
        show("Seconds", collect("themes-speed", speed, cases, timed=True, n_seeds=1))


if __name__ == "__main__":
    main(sys.argv[1:])
