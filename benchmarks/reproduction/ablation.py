"""ProdLDA with and without negative sampling, and with and without topic dropout."""

from functools import partial
from typing import Any

import corpora
import numpy as np
import pandas as pd
from harness import Row, grid, record
from scores import accuracy
from sklearn.model_selection import GridSearchCV

from reproduction import models, protocol
from sktopic.metrics import make_topic_scorer

DROPOUTS = (0.2, 0.0)
CELL = ["settings", "corpus", "topic_dropout"]
TUNED = ["n_masked_topics", "negative_weight"]
# Far from the seeds that are reported.
_FIRST_TUNING_SEED = 100


def tune(
    settings: str,
    corpus: str,
    topic_dropout: float,
    seed: int,
    negative_weight: float,
) -> list[Row]:
    """Score each M at one λ, with the whole corpus as training set and reference."""
    X = models.documents(corpus, "ProdLDA")
    model = models.make("ProdLDA-Neg", settings).set_params(
        n_components=corpora.N_TOPICS[corpus],
        topic_dropout=topic_dropout,
        negative_weight=negative_weight,
        random_state=seed,
    )
    results = (
        GridSearchCV(
            model,
            {"n_masked_topics": [1, 2, 3]},
            scoring=make_topic_scorer("npmi"),
            cv=[(np.arange(len(X)),) * 2],
            refit=False,
            error_score="raise",
        )
        .fit(X)
        .cv_results_
    )
    scores = zip(results["params"], results["mean_test_score"], strict=True)
    return [params | {"npmi": npmi} for params, npmi in scores]


def best_settings(tuning: pd.DataFrame) -> pd.DataFrame:
    """Return each cell's M and λ of the highest mean NPMI over the tuning seeds."""
    means = tuning.groupby(CELL + TUNED, as_index=False).npmi.mean()
    return means.loc[means.groupby(CELL).npmi.idxmax()].set_index(CELL)[TUNED]


def measure(
    best: pd.DataFrame,
    settings: str,
    corpus: str,
    seed: int,
    topic_dropout: float,
    negative_sampling: bool,
) -> Row:
    """Fit one cell of the design."""
    tuned = best.loc[[(settings, corpus, topic_dropout)]].to_dict("records")[0]
    params = {"topic_dropout": topic_dropout, "negative_sampling": negative_sampling}
    return tuned | _score(settings, corpus, seed, **params, **tuned)


def at_weight(corpus: str, seed: int, negative_weight: float) -> Row:
    """Fit the default model with a weight beyond the study's range."""
    params = {"negative_sampling": True, "negative_weight": negative_weight}
    return _score("default", corpus, seed, **params)


def _score(settings: str, corpus: str, seed: int, **params: Any) -> Row:
    def classify(fitted: Any, X: Any, _: Any) -> float:
        return accuracy(fitted.transform(X), corpora.load(corpus))

    return protocol.fit_and_score(
        models.make("ProdLDA", settings).set_params(**params),
        models.documents(corpus, "ProdLDA"),
        n_components=corpora.N_TOPICS[corpus],
        seed=seed,
        scoring={"npmi": "npmi", "accuracy": classify},
    )


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    every = ["20ng", "m10", "gn"]
    for settings in ("default", "published"):
        reduced = settings == "published" and not full
        cases = {"settings": [settings], "corpus": ["gn"] if reduced else every}
        n_seeds = protocol.N_SEEDS if full else 1 if reduced else 2
        searches = grid(
            **cases,
            topic_dropout=DROPOUTS,
            seed=range(_FIRST_TUNING_SEED, _FIRST_TUNING_SEED + n_seeds),
            negative_weight=[0.25, 0.5, 0.75, 1.0] if full else [0.25, 1.0],
        )
        # A wider search may choose otherwise, so it has files of its own.
        suffix = "-full.csv" if full else ".csv"
        tuning = record(protocol.RESULTS / f"ablation-tuning{suffix}", tune, searches)
        runs = grid(
            **cases,
            seed=range(protocol.N_SEEDS),
            topic_dropout=DROPOUTS,
            negative_sampling=[False, True],
        )
        fit = partial(measure, best_settings(tuning))
        record(protocol.RESULTS / f"ablation{suffix}", fit, runs)
    runs = grid(corpus=every, seed=range(protocol.N_SEEDS), negative_weight=[30, 1000])
    record(protocol.RESULTS / "weights.csv", at_weight, runs)


if __name__ == "__main__":
    main()
