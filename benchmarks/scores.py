"""The yardstick of every quality figure."""

import numpy as np
from sklearn.metrics import normalized_mutual_info_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC
from sklearn.utils import Bunch

from sktopic.metrics import diversity_score, irbo_score, npmi_score


def top_words(components: np.ndarray, corpus: Bunch) -> np.ndarray:
    """Return each topic's first 10 words."""
    return corpus.words[np.argsort(-components)[:, :10]]


def scores(
    components: np.ndarray, mixtures: np.ndarray, corpus: Bunch
) -> dict[str, float]:
    """Score a model that was fitted on the whole corpus."""
    topics = top_words(components, corpus)
    return {
        "NMI": nmi(mixtures.argmax(axis=1), corpus),
        "NPMI": npmi_score(topics, corpus.tokens),
        "diversity": diversity_score(topics),
        "IRBO": irbo_score(topics),
        "accuracy": accuracy(mixtures, corpus),
    }


def nmi(topics: np.ndarray, corpus: Bunch) -> float:
    """Score how well the documents' topics agree with their labels."""
    if corpus.target is None:
        return np.nan
    return normalized_mutual_info_score(corpus.target, topics)


def accuracy(mixtures: np.ndarray, corpus: Bunch) -> float:
    """Score a LinearSVC on the test rows, after training it on the others."""
    if corpus.target is None:
        return np.nan
    shares, test = normalize(mixtures, norm="l1"), corpus.partition == "test"
    classifier = make_pipeline(StandardScaler(), LinearSVC(random_state=0))
    classifier.fit(shares[~test], corpus.target[~test])
    return classifier.score(shares[test], corpus.target[test])
