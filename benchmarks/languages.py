"""How well each tool finds coded themes in other languages, and in a mixture of them.

``python benchmarks/languages.py mixed`` prints the second table alone.
"""

import sys
import time
from typing import Any

import corpora
import numpy as np
from corpora import load_coded as load
from harness import Row, collect, grid, show
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import normalized_mutual_info_score
from themes import find, score

from sktopic import ContrastTM, TopicVectorizer
from sktopic._embeddings.choice import MULTILINGUAL

CORPORA = ["massive-de", "massive-zh", "massive-ja", "massive-th"]
#: These translate the same rows.
MIXED = CORPORA[:3]
TRUE_NUMBER = "ContrastTM, words only, true number"


def embed(corpus: str) -> np.ndarray:
    """Return the embeddings by the encoder that both we and BERTopic choose."""
    return corpora.embed(corpus, load(corpus)[0], MULTILINGUAL)


def topics_of(model: str, texts: list[str], codes: Any, vectors: Any, seed: int) -> Any:
    """Return each text's topic. No tool is told the language."""
    if model == TRUE_NUMBER:
        ours = ContrastTM(codes.nunique(), random_state=seed)
        return ours.fit_transform(texts).argmax(axis=1)
    # Its default would strip the texts of all but English letters.
    params = {"language": "multilingual"} if model == "BERTopic" else {}
    return find(model, texts, vectors, seed, **params)


def quality(corpus: str, model: str, seed: int) -> Row:
    """Fit on the raw text and its embeddings."""
    texts, codes = load(corpus)
    return score(codes, topics_of(model, texts, codes, embed(corpus), seed))


def mixed(model: str, seed: int) -> Row:
    """Take a different third of the rows from each language."""
    codes = load(MIXED[0])[1]
    rows = np.arange(len(codes))
    languages = rows % len(MIXED)
    texts = np.array([load(name)[0] for name in MIXED])[languages, rows].tolist()
    vectors = np.array(list(map(embed, MIXED)))[languages, rows]
    topics = topics_of(model, texts, codes, vectors, seed)
    nmi = normalized_mutual_info_score(languages, topics)
    return score(codes, topics) | {"NMI with the language": nmi}


def reading(corpus: str, seed: int) -> Row:
    """Time a process's first reading of English text, in seconds of the CPU."""
    texts, seconds = corpora.fetch(corpus).data, {}
    for vectorizer in TopicVectorizer(), CountVectorizer(stop_words="english"):
        start = time.process_time()
        vectorizer.fit_transform(texts)
        seconds[type(vectorizer).__name__] = time.process_time() - start
    return seconds | {"ratio": np.divide(*seconds.values())}


def main(names: list[str]) -> None:
    """Print these tables, or all."""
    for corpus in CORPORA:
        embed(corpus)  # Once, and not in each worker
    models = ["ContrastTM", "BERTopic", "ContrastTM, words only", TRUE_NUMBER]
    tables = {
        "quality": (quality, grid(corpus=CORPORA, model=models)),
        "mixed": (mixed, grid(model=models[:3])),
        "reading": (reading, grid(corpus=["20ng-raw", "ohsumed", "stackoverflow"])),
    }
    for name, (measure, cases) in tables.items():
        if name in (names or tables):
            rows = collect(f"languages-{name}", measure, cases, timed=name == "reading")
            show(name.capitalize(), rows)


if __name__ == "__main__":
    main(sys.argv[1:])
