"""TopicVec and NTM: agreement with labels beside LDA, and speed beside Doc2Vec."""

from functools import cache, partial

import corpora
import numpy as np
import torch
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from harness import Row, collect, seconds, show
from peers import GibbsLDA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.utils import Bunch

from sktopic import NTM, TopicVec

CORPORA = ["r8", "r52", "webkb", "20ng"]
MODELS = {
    "TopicVec": TopicVec,
    "Its start, untrained": partial(TopicVec, learning_rate=1e-9),
    "TopicVec.published()": TopicVec.published,
    "NTM": NTM,
    "tomotopy LDA": GibbsLDA,
}
_N_EPOCHS = 3


@cache
def load(name: str) -> Bunch:
    """Return a corpus with the tokens that all models get."""
    vectorizer = CountVectorizer(stop_words="english", min_df=5)
    return corpora.count(corpora.fetch(name), vectorizer)


def agreement(corpus: str, model: str, seed: int) -> Row:
    """Compare each document's top topic with its label."""
    data = load(corpus)
    fitted = MODELS[model](corpora.N_TOPICS[corpus], random_state=seed)
    X = data.counts
    if not isinstance(fitted, GibbsLDA):
        X = data.tokens
        fitted.set_params(vectorizer=CountVectorizer())
    topics = fitted.fit(X).transform(X).argmax(axis=1)
    return {"NMI": normalized_mutual_info_score(data.target, topics)}


def epoch(threads: int, copies: int, seed: int) -> Row:
    """Time an epoch on copies of r8, without the set-up."""
    torch.set_num_threads(threads)
    tokens = load("r8").tokens * copies
    ours = TopicVec(
        8,
        vectorizer=CountVectorizer(),
        init="random",
        max_iter=1 + _N_EPOCHS,
        n_jobs=threads,
        random_state=seed,
    ).fit(tokens)
    documents = [TaggedDocument(words, [i]) for i, words in enumerate(tokens)]
    # Like ours, it skips no frequent word.
    peer = Doc2Vec(
        dm=1, hs=1, negative=0, sample=0, min_count=1, workers=threads, seed=seed
    )
    peer.build_vocab(documents)
    train = partial(peer.train, documents, total_examples=len(documents))
    row = {
        "TopicVec": np.mean(ours.net_.history[1:, "dur"]),
        "Doc2Vec": seconds(train, epochs=_N_EPOCHS) / _N_EPOCHS,
    }
    return row | {"ratio": row["TopicVec"] / row["Doc2Vec"]}


def main() -> None:
    """Print the tables."""
    cases = [{"corpus": c, "model": model} for c in CORPORA for model in MODELS]
    table = collect("topic-vectors", agreement, cases, timed=False)
    show("NMI of top topic and label", table.NMI.unstack("corpus", sort=False))
    cases = [{"threads": t, "copies": c} for t, c in [(1, 1), (2, 1), (1, 10)]]
    show("Seconds for an epoch", collect("vector-epochs", epoch, cases, timed=True))


if __name__ == "__main__":
    main()
