"""What each rank does under torchrun. It pickles what came of each case."""

import os
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from skorch.callbacks import EpochScoring, Freezer

import sktopic
from sktopic import fit_distributed
from sktopic._training import ranks
from sktopic.datasets import make_topic_corpus
from tests.helpers import n_scored

CORPUS = make_topic_corpus(900, 4, words_per_topic=30, random_state=0)
EMBEDDINGS = CORPUS.counts @ np.random.default_rng(0).normal(size=(120, 24))


def run(rank):
    def shard(values, cut=600):
        return values[cut:] if rank else values[:cut]

    def fit(name, *data, embeddings=None, **params):
        # The seeds differ, as they would by default.
        quick = {"max_iter": 3, "device": "cpu", "random_state": rank}
        model = getattr(sktopic, name)(4, **quick | params)
        try:
            return fit_distributed(model, *data, embeddings=embeddings)
        except ValueError as error:
            return str(error)

    texts, counts = shard(CORPUS.data), shard(CORPUS.counts)
    table = pd.DataFrame({"text": texts, "source": rank}).astype({"source": "category"})
    scoring = EpochScoring(n_scored, on_train=True)
    results = {
        "missing": fit("GSM", [*texts, None] if rank else texts),
        "empty": fit("GSM", ["", ""] if rank else texts),
        "columns": fit("GSM", counts[:, rank:]),
        "GSM": fit("GSM", texts, max_iter=10, random_state=0, negative_sampling=True),
        "ContrastTM": fit("ContrastTM", texts, max_iter=20, random_state=0),
        "ContrastTM with embeddings": fit(
            "ContrastTM", texts, embeddings=shard(EMBEDDINGS)
        ),
        "seeded": fit(
            "ContrastTM", texts, seed_topics={"Last": ["t3w00", "t3w01"]}, max_iter=10
        ),
        "tiny first shard": fit("ProdLDA", shard(CORPUS.data, 1)),
        "SCHOLAR": fit("SCHOLAR", table, text_column="text", topic_covariates="source"),
        "SCHOLARClassifier": fit(
            "SCHOLARClassifier", texts, shard(CORPUS.target), max_iter=30
        ),
        "ZeroShotTM": fit("ZeroShotTM", texts, embeddings=shard(EMBEDDINGS)),
        "CombinedTM": fit("CombinedTM", texts, embeddings=shard(EMBEDDINGS)),
        **{name: fit(name, texts) for name in ("CLNTM", "ETM", "NQTM", "NeuralLDA")},
        "frozen": fit(
            "GSM", texts, net_callbacks=[Freezer("decoder.output.*"), scoring]
        ),
        "random start": fit("GSM", texts, init="random", max_iter=40, random_state=0),
    }
    ranks._MAX_SAMPLE = 200
    return results | {"sampled matrix": fit("GSM", counts, batch_size=90)}


if __name__ == "__main__":
    rank = int(os.environ["RANK"])
    Path(sys.argv[1], f"{rank}.pkl").write_bytes(pickle.dumps(run(rank)))
