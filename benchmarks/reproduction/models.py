"""The models of Adhya et al. under the paper's names, and their input."""

from collections.abc import Iterable
from typing import Any

import corpora
import pandas as pd
import peers
from entries import CONTEXTUAL
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

import sktopic
from reproduction.plain import PlainETM, PlainGSM, PlainSCHOLAR

BACKBONES = [
    "CombinedTM",
    "ZeroShotTM",
    "ProdLDA",
    "NeuralLDA",
    "ETM",
    "SCHOLAR",
    "GSM",
]
PAIRS = [name + suffix for name in BACKBONES for suffix in ("", "-Neg")]
UNPAIRED = ["CLNTM", "NQTM", "BAT"]
ROWS = [*PAIRS, "ETM-Encoder-Neg", *UNPAIRED]
FURTHER = ["ATM", "ToMCAT", "TopicVec", "NTM", "NMF", "LDA"]

ON_COUNTS = {
    "LDA": peers.GibbsLDA,
    "Plain ETM": PlainETM,
    "Plain GSM": PlainGSM,
    "Plain SCHOLAR": PlainSCHOLAR,
}
_STRATEGIES = {"Neg": "decoder", "Encoder-Neg": "encoder"}
# What sets the study's baselines apart from its "-Neg" models, besides the loss.
_BASELINES = {
    "CombinedTM": {"topic_dropout": 0.2},
    "ZeroShotTM": {"topic_dropout": 0.2},
    "SCHOLAR": {"learning_rate": 0.002},
}


def make(model: str, settings: str) -> Any:
    """Return a model with "published" or "default" settings."""
    if model == "NMF":
        return make_pipeline(TfidfVectorizer(analyzer=list), peers.plain_nmf())
    if model in ON_COUNTS:
        return make_pipeline(CountVectorizer(analyzer=list), ON_COUNTS[model]())
    name, _, strategy = model.partition("-")
    params: dict[str, Any] = {"vectorizer": CountVectorizer()}
    if strategy:
        params["negative_sampling"] = _STRATEGIES[strategy]
    if name in CONTEXTUAL:
        params |= {"text_column": "tokens", "embedding_columns": "embedding"}
    if settings == "published":
        return getattr(sktopic, name).published(**params, **_BASELINES.get(model, {}))
    return getattr(sktopic, name)(**params)


def documents(corpus: str, model: str, n_words: int = 2000) -> Any:
    """Return the tokens, with their embeddings for the models that read those."""
    tokens = pd.Series(corpora.load(corpus, n_words).tokens, name="tokens")
    if not _reads_embeddings(model):
        return tokens
    return tokens.to_frame().assign(embedding=list(corpora.embed(corpus)))


def embed_once(runs: Iterable[dict[str, Any]]) -> None:
    """Make the embeddings that the runs need, before each worker does."""
    for corpus in {run["corpus"] for run in runs if _reads_embeddings(run["model"])}:
        corpora.embed(corpus)


def _reads_embeddings(model: str) -> bool:
    return model.partition("-")[0] in CONTEXTUAL
