"""
How do I run the paper's Bayesian search?
=========================================

Adhya et al. (2024) tune M and λ by Bayesian optimisation of NPMI. Here Optuna does so
(``pip install optuna``). The best of several noisy scores is optimistic, so the winner
is then tried on seeds that the search did not see.
"""

import optuna
import pandas as pd
from sklearn.base import clone

from sktopic import ProdLDA, TopicVectorizer
from sktopic.datasets import fetch_20ng_raw
from sktopic.model_selection import compare_models

corpus = fetch_20ng_raw()
texts = pd.Series(corpus.data)[pd.Series(corpus.target).str.startswith("sci.")]

# Vectorized once for all trials. In a matrix, words co-occur by document.
counts = TopicVectorizer(max_features=2000).fit_transform(texts)
plain = ProdLDA(8, max_iter=10, random_state=0)


def objective(trial: optuna.Trial) -> float:
    """Return the NPMI of one candidate."""
    model = clone(plain).set_params(
        negative_sampling=True,
        n_masked_topics=trial.suggest_int("n_masked_topics", 1, 3),
        negative_weight=trial.suggest_float("negative_weight", 0.01, 1),
    )
    return model.fit(counts).score(counts)


optuna.logging.set_verbosity(optuna.logging.WARNING)
sampler = optuna.samplers.TPESampler(n_startup_trials=4, seed=0)
study = optuna.create_study(direction="maximize", sampler=sampler)
study.optimize(objective, n_trials=10)
print(f"Best NPMI {study.best_value:.3f} with {study.best_params}")

# %%
# A gain is real only if it stands out from the spread between seeds.

tuned = clone(plain).set_params(negative_sampling=True, **study.best_params)
runs = compare_models(
    {"plain": plain, "tuned": tuned},
    counts,
    n_components=8,
    seeds=[1, 2, 3],
    scoring="npmi",
).runs
print(runs.pivot(index="seed", columns="model", values="npmi").round(3))
