"""What lemmatising does to English and Italian topics."""

import warnings

import numpy as np
import simplemma
from corpora import N_TOPICS, fetch, is_available
from harness import Row, collect, grid, show
from sklearn.metrics import normalized_mutual_info_score

from sktopic import ContrastTM, TopicVectorizer

LANGUAGES = {
    "20ng-raw": "en",
    "ohsumed": "en",
    "stackoverflow": "en",
    "dbpedia-it": "it",
}


def measure(corpus: str, lemmatize: bool, seed: int) -> Row:
    """Score a fit, and count the top words that are a form of an earlier one."""
    data, language = fetch(corpus), LANGUAGES[corpus]
    vectorizer = TopicVectorizer(language=language, lemmatize=lemmatize)
    model = ContrastTM(N_TOPICS[corpus], vectorizer=vectorizer, random_state=seed)
    with warnings.catch_warnings(action="ignore"):
        tops = model.fit_transform(data.data).argmax(axis=1)
    lemmas = [{simplemma.lemmatize(w, language) for w in t} for t in model.top_words()]
    return {
        "NMI": normalized_mutual_info_score(data.target, tops),
        "NPMI": model.score(data.data),
        "repeats": 10 - np.mean(list(map(len, lemmas))),
    }


if __name__ == "__main__":
    cases = grid(corpus=filter(is_available, LANGUAGES), lemmatize=[False, True])
    show("Lemmas", collect("lemmas", measure, cases, timed=False))
