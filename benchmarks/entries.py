"""The models that the benchmarks compare, each made as ``make(n, random_state=)``."""

from collections.abc import Callable
from functools import partial
from typing import Any

import peers
from sklearn.decomposition import LatentDirichletAllocation

import sktopic

AUTOENCODERS = ["GSM", "ProdLDA", "NeuralLDA", "ETM", "SCHOLAR", "CLNTM", "NQTM"]
CONTEXTUAL = ["CombinedTM", "ZeroShotTM"]
ADVERSARIAL = ["BAT", "ATM", "ToMCAT"]
OURS = ["ContrastTM", *AUTOENCODERS, *CONTEXTUAL, *ADVERSARIAL]


def _vary(name: str, **params: Any) -> tuple[str, Callable[..., Any]]:
    label = ", ".join(f"{key}={value!r}" for key, value in params.items())
    return f"{name}({label})", partial(getattr(sktopic, name), **params)


VARIATIONS = dict(
    [
        _vary("GSM", negative_sampling=True),
        _vary("GSM", calibrate_mixtures=False),
        _vary("GSM", word_ranking="weight"),
        _vary("GSM", decoder="vectors"),
        _vary("GSM", init="random"),
        *(_vary("ProdLDA", negative_sampling=name) for name in ("decoder", "encoder")),
        *(_vary(name, negative_sampling=True) for name in ADVERSARIAL),
        *(_vary(name, init="random") for name in ADVERSARIAL),
        ("ProdLDA on tf-idf", partial(peers.OnTfidf, sktopic.ProdLDA)),
    ]
)
CONTRAST_VARIATIONS = dict(
    [
        _vary("ContrastTM", negative_sampling=False),
        _vary("ContrastTM", negative_weight=0),
        _vary("ContrastTM", negative_weight=10),
        _vary("ContrastTM", negative_weight=10, n_masked_topics=3),
    ]
)
CLUSTERED = dict(_vary(name, init="kmeans") for name in CONTEXTUAL)
BASELINES = {
    # ATM has no encoder: it fits each mixture against the topics as they started.
    "NMF start, untrained": partial(sktopic.ATM, max_iter=1, learning_rate=1e-9),
    "NMF": peers.nmf,
    "tomotopy LDA": peers.GibbsLDA,
    "scikit-learn LDA": LatentDirichletAllocation,
}
PUBLISHED = {
    "ProdLDA.published()": sktopic.ProdLDA.published,
    "OCTIS ProdLDA": peers.OctisProdLDA,
    "TopMost ProdLDA": peers.TopMostProdLDA,
}
ENTRIES = {name: getattr(sktopic, name) for name in OURS}
ENTRIES |= VARIATIONS | CONTRAST_VARIATIONS | CLUSTERED | BASELINES | PUBLISHED
