"""Time and agreement of our coherence beside gensim's, on 20 NMF topics of 20ng."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from sktopic.datasets import fetch_20ng
from sktopic.inspection import top_words
from sktopic.metrics import c_v_score, npmi_score


def timed(function: Callable[[], np.ndarray]) -> tuple[np.ndarray, float]:
    """Return the function's result and its median time over three calls."""
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - start)
    return result, float(np.median(seconds))


def main() -> None:
    """Print one line for each measure."""
    texts = fetch_20ng().data
    nmf = NMF(20, init="nndsvda", max_iter=100, tol=0, random_state=0)
    topics = top_words(
        make_pipeline(TfidfVectorizer(analyzer=str.split), nmf).fit(texts)
    )
    documents = [text.split() for text in texts]
    dictionary = Dictionary(documents)  # Not counted against gensim.

    def gensim_score(measure: str) -> np.ndarray:
        model = CoherenceModel(
            topics=topics, texts=documents, dictionary=dictionary, coherence=measure
        )
        return np.array(model.get_coherence_per_topic())

    for measure, score in [("c_npmi", npmi_score), ("c_v", c_v_score)]:
        ours, our_time = timed(partial(score, topics, documents, average=False))
        theirs, their_time = timed(partial(gensim_score, measure))
        print(
            f"{measure}: {our_time:.3f} s, gensim {their_time:.1f} s, "
            f"{their_time / our_time:.0f} times faster; "
            f"largest difference {np.abs(ours - theirs).max():.0e}"
        )


if __name__ == "__main__":
    main()
