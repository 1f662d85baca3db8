"""A tiny model of every estimator, which together use every kind of weight.

``python -m tests.persistence.examples`` saves them as the fixtures of the current
format. It leaves existing ones alone: those stand for files that users have.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import sktopic
from sktopic._utils.container import FORMAT_VERSION
from sktopic.datasets import make_topic_corpus

FIXTURES = Path(__file__).parent / "fixtures"

_SMALL = {"hidden_layer_sizes": (4,)}
_EMBEDDED = {"text_column": "text", "embedding_columns": ["e0", "e1", "e2"], **_SMALL}
_COVARIATES = {"prior_covariates": "e0", "topic_covariates": ["group"]}
PARAMS = {
    "ATM": _SMALL,
    "BAT": {"vectorizer": TfidfVectorizer(sublinear_tf=True), **_SMALL},
    "CLNTM": _SMALL,
    "CombinedTM": _EMBEDDED,
    "ContrastTM": {"vector_size": 4},
    "ETM": {"vector_size": 4, "vectorizer": CountVectorizer(min_df=2), **_SMALL},
    "GSM": {"decoder_size": 4, "triplet": "logits", **_SMALL},
    "NQTM": _SMALL,
    "NTM": {"vector_size": 4},
    "NeuralLDA": {"vectorizer": sktopic.TopicVectorizer(phrases=True), **_SMALL},
    "ProdLDA": {"hidden_layer_sizes": (4, 3)},
    "SCHOLAR": {"interactions": True, "topic_sparsity": 0.1, **_COVARIATES, **_SMALL},
    "SCHOLARClassifier": {"encode_labels": True, **_SMALL},
    "ToMCAT": {"critic_batch_norm": True, **_SMALL},
    "ToMCATClassifier": _SMALL,
    "TopicVec": {"vector_size": 4},
    "ZeroShotTM": _EMBEDDED,
}


def make_table():
    corpus = make_topic_corpus(
        30, 3, words_per_topic=6, document_length=8, random_state=0
    )
    noise = np.random.default_rng(0).normal(size=(30, 3)).round(2)
    table = pd.DataFrame(noise, columns=["e0", "e1", "e2"])
    labels = np.array(["a", "b", "c"])[corpus.target]
    return table.assign(text=corpus.data, label=labels, group=["x", "y"] * 15)


def fit_params(model, table):
    tags = {"tags": table.label} if isinstance(model, sktopic.TopicVec) else {}
    return {"y": table.label, **tags}


def fit_example(name, table, **params):
    quick = {"max_iter": 2, "negative_sampling": True, "device": "cpu"}
    params = {
        "text_column": "text",
        "random_state": 0,
        **quick,
        **PARAMS[name],
        **params,
    }
    model = getattr(sktopic, name)(3, **params)
    return model.fit(table, **fit_params(model, table))


def public_attributes(model):
    return sorted(name for name in vars(model) if name[0] != "_" and name[-1] == "_")


def train_on(model, table):
    for _ in range(3):
        model.partial_fit(table, **fit_params(model, table))
    return model


def write_fixtures():
    folder = FIXTURES / f"format-{FORMAT_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    if not (FIXTURES / "documents.csv").exists():
        make_table().to_csv(FIXTURES / "documents.csv", index=False)
    table = pd.read_csv(FIXTURES / "documents.csv")
    for name in [*PARAMS, "TopicVectorizer"]:
        if (file := folder / f"{name}.safetensors").exists():
            continue
        if name == "TopicVectorizer":
            model = sktopic.TopicVectorizer().fit(table.text)
            expected = {"transform": model.transform(table.text[:3]).toarray().tolist()}
        else:
            model = fit_example(name, table)
            expected = {
                "transform": model.transform(table[:3]).tolist(),
                "top_words": model.top_words(3),
            }
        sktopic.save(model, file)
        if name != "TopicVectorizer":
            expected["attributes"] = public_attributes(model)
            expected["loss_curve"] = train_on(model, table).loss_curve_
        file.with_suffix(".json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    write_fixtures()
