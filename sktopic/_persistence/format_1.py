"""Read format 1, and give the state of format 2. That format is frozen, and so is this.

Such a file is a dump of each object's attributes, under the names that they had then.
It is read as plain data: none of those classes is needed.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sktopic._persistence.format_1_modules import (
    OldModule,
    params_of_module,
    word_table,
)
from sktopic._persistence.format_2 import from_format_2
from sktopic._persistence.slots import kinds_with_slots
from sktopic._persistence.state import public_class, restore
from sktopic._utils.container import Arrays
from sktopic._utils.values import Codec, Kind

_RESULTS = (
    "components",
    "topic_word_distribution",
    "topic_vectors",
    "word_vectors",
    "document_vectors",
    "tag_vectors",
    "background",
    "prior_effects",
    "covariate_effects",
    "interaction_effects",
)
_FITTED = {
    *(f"{name}_" for name in _RESULTS),
    *"""batch_size_ classes_ common_words_ decoder_size_ device_ embedding_size_
    feature_names_in_ init_ learning_rate_ loss_curve_ max_df_ max_iter_ min_df_
    n_features_in_ n_iter_ net_ phrases_ prior_covariate_names_ stop_words_ tags_
    topic_covariate_names_ vectorizer_ vocabulary_ weighting_ word_ranking_
    word_vector_coverage_""".split(),  # noqa: SIM905
}


class _State(dict[str, Any]):
    """The state of an estimator or a vectorizer, as opposed to a user's own dict."""


def read_format_1(tree: Any, arrays: Arrays, supplied: Mapping[str, Any]) -> Any:
    """Return the state of the file's estimator, with its slots filled."""

    def kind(put_together: Callable[[Any], Any]) -> Kind:
        return Kind((), repr, put_together)

    kinds = kinds_with_slots(supplied) | {
        "parameter": kind(lambda p: SimpleNamespace(data=p[0], is_trained=p[1])),
        "activation": kind(str),
        "record": kind(lambda p: p[1]),
        "module": kind(lambda p: OldModule(p[0], **p[1])),
        "module_list": kind(lambda p: OldModule.holding(dict(enumerate(p)))),
        "module_dict": kind(OldModule.holding),
        "net": kind(lambda p: p[1]),
        "counts": kind(partial(_sklearn_vectorizer, "CountVectorizer")),
        "tfidf": kind(partial(_sklearn_vectorizer, "TfidfVectorizer")),
        "estimator": kind(lambda p: _estimator(*p)),
    }
    return Codec(kinds, arrays).decode(tree["model"])


def _estimator(name: str, old: dict[str, Any]) -> dict[str, Any]:
    params = {
        key: old[key] for key in public_class(name)._get_param_names() if key in old
    }
    # Our own private attributes begin and end with an underscore.
    others = old.keys() - params - _FITTED - {"_sklearn_output_config"}
    attributes = {key: old[key] for key in others if not key[0] == key[-1] == "_"}
    if name == "TopicVectorizer":
        state = {"params": params, "learned": _learned_rules(old)}
    else:
        state = _model(name, old, params)
    return _as_state(name, state, old.get("_sklearn_output_config"), attributes)


def _sklearn_vectorizer(name: str, old: dict[str, Any]) -> _State:
    words = old["words"]
    learned = None if words is None else {"words": words, "idf": _floats(old["idf"])}
    return _as_state(name, {"params": old["params"], "learned": learned}, None, {})


def _as_state(
    name: str, state: dict[str, Any], output: Any, attributes: dict[str, Any]
) -> _State:
    attached = {
        k: restore(from_format_2(v))
        for k, v in attributes.items()
        if isinstance(v, _State)
    }
    extras = {
        "output": output,
        "requests": {},
        "user_attributes": attributes | attached,
    }
    return _State({"class": name} | state | extras)


def _learned_rules(old: dict[str, Any]) -> dict[str, Any] | None:
    if "vocabulary_" not in old:
        return None
    return {
        "words": list(old["vocabulary_"]),
        "splitting": old["_analyzer_"]["splitter"],
        "passages": old["_analyzer_"]["passages"],
        "phrases": old["phrases_"],
        "kept_words": old["_kept_"],
        "stop_words": old["stop_words_"],
        "common_words": old["common_words_"],
        "min_df": old["min_df_"],
        "max_df": old["max_df_"],
    }


def _model(name: str, old: dict[str, Any], params: dict[str, Any]) -> dict[str, Any]:
    net, weighting = old["net_"], old["_weighting_"]
    module: OldModule = net["settings"]["module"]
    # The file has the parameters as they were at ``save``, perhaps after set_params.
    in_force = params | params_of_module(module, old, params)
    strategy = params["negative_sampling"]
    if strategy not in (None, False, True, *public_class(name)._strategies):
        in_force["negative_sampling"] = False
    applies_idf = weighting["idf"] is not None
    results = {key: old[f"{key}_"] for key in _RESULTS if f"{key}_" in old}
    if "_word_rates_" in old:
        results["word_rates"] = old["_word_rates_"]
    return {
        "params": in_force,
        "changed_params": {k: v for k, v in params.items() if in_force[k] is not v},
        "device": old["device_"],
        "plan": _plan(name, old),
        "idf": _floats(weighting["idf" if applies_idf else "unapplied_idf"]),
        "weighting": {
            "applies_idf": applies_idf,
            "row_sum": weighting["row_sum"],
            "max_row_sum": None,
        },
        "input": _input(old, module),
        **{key: _floats(value) for key, value in results.items()},
        "calibration": _floats(old.get("_calibration_")),
        "weights": _weights(module),
        "loss_curve": old["loss_curve_"],
        "history": _with_best_flags(net["history"]),
        "resume": {
            "optimizers": _optimizers(net["optimizers"], module),
            "frozen": [
                name for name, weight in module.weights() if not weight.is_trained
            ],
            "word_moments": _floats(old["_moments_"]),
        },
    }


def _floats(value: Any) -> Any:
    """Return arrays that must hold floats. This format's checksum leaves types out."""
    for array in value.values() if isinstance(value, dict) else [value]:
        if isinstance(array, np.ndarray | Tensor) and "float" not in str(array.dtype):
            raise ValueError("an array has the wrong type")
    return value


def _plan(name: str, old: dict[str, Any]) -> dict[str, Any]:
    settings = old["net_"]["settings"]
    decoder = settings["module"].modules.get("decoder")
    is_halved = settings["streaming"] and old["learning_rate_schedule"] == "one_cycle"
    auto_rate = None
    if "learning_rate_" in old:
        is_fast = old["init_"] == "random" or name == "ToMCATClassifier"
        auto_rate = 5e-3 if is_fast else 5e-4
    return {
        "n_documents": old["_n_documents_"],
        # Of the weights' seed, only an adversarial generator still has a use.
        "seeds": {
            "weights": decoder.attributes.get("seed", 0) if decoder else 0,
            "start": 0,
            "net": settings["seed"],
        },
        "stream": settings["streaming"] and old["max_iter_"] == 1,
        "init": old["init_"],
        "word_ranking": old["word_ranking_"],
        "batch_size": old["batch_size_"],
        "n_epochs": old["max_iter_"],
        "learning_rate": settings["lr"] * (1 + is_halved),
        "auto_rate": auto_rate,
        "sizes": {"decoder_size": old["decoder_size_"]}
        if "decoder_size_" in old
        else {},
    }


def _input(old: dict[str, Any], module: OldModule) -> dict[str, Any]:
    coverage = old.get("word_vector_coverage_")
    covariates = old.get("_covariates_", {})
    return {
        "n_words": old["components_"].shape[1],
        "vectorizer": old["vectorizer_"],
        "feature_names": old.get("feature_names_in_"),
        "covariates": {kind: list(map(_floats, v)) for kind, v in covariates.items()},
        "classes": old.get("classes_", ()),
        "tags": old.get("tags_", []),
        "embedding_size": old.get("embedding_size_", 0),
        "embedder": old.get("_embedder_"),
        "word_vector_size": coverage and word_table(module).data.shape[1],
        "word_vector_coverage": coverage,
    }


def _weights(module: OldModule) -> dict[str, Any]:
    weights = {name: weight.data for name, weight in module.weights()}
    for prefix, part in module.parts():
        weights |= {prefix + name: buffer for name, buffer in part.buffers.items()}
        if part.name == "Embeddings":
            scale = torch.tensor(part.attributes["scale"], dtype=torch.float64)
            weights[f"{prefix}_extra_state"] = scale
    return weights


def _optimizers(states: list[Any], module: OldModule) -> dict[str, Any]:
    """Name the moments, which were numbered in the order of the module's weights."""
    optimizers = {}
    for name, state in zip(("optimizer", "critic_optimizer"), states, strict=False):
        is_critic = name == "critic_optimizer"
        names = [
            n for n, _ in module.weights() if n.startswith("critics.") == is_critic
        ]
        (group,) = state["param_groups"]
        optimizers[name] = {
            "settings": {key: group[key] for key in group if key != "params"},
            "moments": {
                names[i]: _floats(moments) for i, moments in state["state"].items()
            },
        }
    return optimizers


def _with_best_flags(history: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for key in ("train_loss", "valid_loss"):
        lowest = math.inf
        for row in history:
            if key in row:
                row.setdefault(f"{key}_best", row[key] < lowest)
                lowest = min(lowest, row[key])
    return history
