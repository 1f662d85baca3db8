"""A demonstration on news articles that need no download: ``python -m sktopic``."""

import numpy as np

from sktopic import GSM
from sktopic.datasets import load_lee
from sktopic.metrics import c_v_scorer, diversity_scorer, irbo_scorer, npmi_score


def _main() -> None:
    texts = load_lee().data
    print(f"Fitting GSM with negative sampling on {len(texts)} news articles.\n")
    model = GSM(10, negative_sampling=True, random_state=0).fit(texts)

    topics = model.top_words(10)
    reference = list(map(model.vectorizer_.build_analyzer(), texts))
    scores = np.asarray(npmi_score(topics, reference, average=False))
    print(" NPMI  Top words")
    for topic in np.argsort(-scores):
        print(f"{scores[topic]:5.2f}  {' '.join(topics[topic])}")
    print(
        f"\nNPMI {scores.mean():.3f}, C_V {c_v_scorer(model, texts):.3f}, "
        f"IRBO {irbo_scorer(model):.3f}, diversity {diversity_scorer(model):.3f}"
    )


if __name__ == "__main__":
    _main()
