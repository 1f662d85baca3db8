"""A tiny model of every estimator, which together use every kind of weight.

``python -m tests.persistence.examples`` saves them as the fixtures of the current
format. It leaves existing ones alone: those stand for files that users have.
"""

import json
from functools import partial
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
    "ContrastTMClassifier": {"n_components": "codes", "vector_size": 4},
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
    model = getattr(sktopic, name)(**{"n_components": 3} | params)
    return model.fit(table, **fit_params(model, table))


def public_attributes(model):
    return sorted(name for name in vars(model) if name[0] != "_" and name[-1] == "_")


def later_losses(model, table):
    for _ in range(3):
        model.partial_fit(table, **fit_params(model, table))
    return getattr(model, "estimator_", model).loss_curve_


def passages_example(table):
    quick = {"max_iter": 2, "device": "cpu", "random_state": 0}
    model = sktopic.ContrastTM(3, text_column="text", vector_size=4, **quick)
    return sktopic.Passages(model, length=4).fit(table)


def steered_example(table):
    """Return a model with seeds, a further topic and words, and a split topic."""
    old = table[table.label != "c"]
    model = fit_example("ContrastTM", old, seed_topics={"First": ["t0w0", "t0w1"]})
    new = pd.DataFrame({"text": ["zinc tin lead", "tin lead gold", "gold zinc"] * 9})
    return model.extend(pd.concat([table, new]), 1).split(table, 0)


def fine_example(table):
    """Return a model with a lens, which reads spellings."""
    model = sktopic.ContrastTM("auto", text_column="text", vector_size=4, max_iter=2)
    return model.set_params(device="cpu", random_state=0).fit(table)


def write_fixture(file, make, table):
    if file.exists():
        return
    model = make()
    file.parent.mkdir(parents=True, exist_ok=True)
    sktopic.save(model, file)
    if isinstance(model, sktopic.TopicVectorizer):
        expected = {"transform": model.transform(table.text[:3]).toarray().tolist()}
    else:
        expected = {
            "transform": model.transform(table[:3]).tolist(),
            "top_words": model.top_words(3),
            "attributes": public_attributes(model),
            "loss_curve": later_losses(model, table),
        }
    file.with_suffix(".json").write_text(json.dumps(expected) + "\n")


def write_fixtures():
    if not (FIXTURES / "documents.csv").exists():
        make_table().to_csv(FIXTURES / "documents.csv", index=False)
    table, folder = pd.read_csv(FIXTURES / "documents.csv"), f"format-{FORMAT_VERSION}"
    makers = {f"{folder}/{name}": partial(fit_example, name, table) for name in PARAMS}
    makers[f"{folder}/TopicVectorizer"] = partial(
        sktopic.TopicVectorizer().fit, table.text
    )
    makers[f"{folder}/Passages"] = partial(passages_example, table)
    makers[f"{folder}-steered/ContrastTM"] = partial(steered_example, table)
    makers[f"{folder}-fine/ContrastTM"] = partial(fine_example, table)
    for name, make in makers.items():
        write_fixture(FIXTURES / f"{name}.safetensors", make, table)


if __name__ == "__main__":
    write_fixtures()
