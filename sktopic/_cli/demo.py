"""A demonstration on text that needs no download: ``python -m sktopic``."""

from importlib.util import find_spec

import numpy as np

from sktopic import ContrastTM
from sktopic.datasets import load_lee
from sktopic.metrics import c_v_scorer, diversity_scorer, irbo_scorer, npmi_score


def _load_texts() -> tuple[list[str], str]:
    """Return documents that are on this machine already, and what they are."""
    if find_spec("gensim"):
        return load_lee().data, "news articles"
    from pydoc_data.topics import topics

    paragraphs = {part for page in topics.values() for part in page.split("\n\n")}
    texts = sorted(text for text in paragraphs if len(text.split()) >= 20)
    return texts, "paragraphs of Python's manual"


def demo() -> None:
    """Fit a model, and print its topics and scores."""
    texts, kind = _load_texts()
    print(f"Fitting ContrastTM on {len(texts)} {kind}.\n")
    model = ContrastTM(10, random_state=0)
    shares = model.fit_transform(texts).mean(axis=0)

    topics = model.top_words(10)
    reference = list(map(model.vectorizer_.build_analyzer(), texts))
    scores = np.asarray(npmi_score(topics, reference, average=False))
    print("Share   NPMI  Top words")
    for topic in np.argsort(-shares):
        print(f"{shares[topic]:5.0%}  {scores[topic]:5.2f}  {' '.join(topics[topic])}")
    print(
        f"\nNPMI {scores.mean():.3f}, C_V {c_v_scorer(model, texts):.3f}, "
        f"IRBO {irbo_scorer(model):.3f}, diversity {diversity_scorer(model):.3f}"
    )
