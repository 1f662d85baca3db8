"""The speed of TopicVec beside Doc2Vec."""

from functools import partial

import corpora
import numpy as np
import torch
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from harness import Row, collect, seconds, show
from sklearn.feature_extraction.text import CountVectorizer

from sktopic import TopicVec

_N_EPOCHS = 3


def epoch(threads: int, copies: int, seed: int) -> Row:
    """Time an epoch on copies of r8, without the set-up."""
    torch.set_num_threads(threads)
    tokens = corpora.load_uncut("r8").tokens * copies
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
    """Print the table."""
    cases = [{"threads": t, "copies": c} for t, c in [(1, 1), (2, 1), (1, 10)]]
    show("Seconds for an epoch", collect("vector-epochs", epoch, cases, timed=True))


if __name__ == "__main__":
    main()
