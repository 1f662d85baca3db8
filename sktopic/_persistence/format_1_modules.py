"""Tell from the layers in a file of format 1 which parameters they were built with."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np


@dataclass(frozen=True)
class OldModule:
    """A torch module in format 1. Its attributes, weights and layers are items."""

    name: str
    attributes: dict[str, Any]
    parameters: dict[str, Any]
    buffers: dict[str, Any]
    modules: dict[str, Any]

    @classmethod
    def holding(cls, layers: dict[Any, Any]) -> Self:
        """Return a list or a dict of layers."""
        return cls("", {}, {}, {}, {str(key): layer for key, layer in layers.items()})

    def __getitem__(self, path: str) -> Any:
        """Follow a dotted path, to None if a part of it is absent."""
        name, _, rest = path.partition(".")
        item = (self.attributes | self.parameters | self.buffers | self.modules).get(
            name
        )
        if not rest:
            return item
        return item[rest] if isinstance(item, OldModule) else None

    def parts(self, prefix: str = "") -> Iterator[tuple[str, Self]]:
        """Yield this module and all below it, each with the prefix of its weights."""
        yield prefix, self
        for name, layer in self.modules.items():
            if layer is not None:
                yield from layer.parts(f"{prefix}{name}.")

    def weights(self) -> list[tuple[str, Any]]:
        """Return the named weights in torch's order."""
        return [
            (prefix + name, weight)
            for prefix, part in self.parts()
            for name, weight in part.parameters.items()
            if weight is not None
        ]


# Parameters that a module kept as they were, and where.
_KEPT = {
    "dropout": "encoder.dropout",
    "topic_dropout": "topic_dropout",
    "kl_weight": "kl_weight",
    "diversity_weight": "diversity_weight",
    "commitment_weight": "commitment_weight",
    "batch_norm_annealing": "annealing",
    "batch_norm_momentum": "encoder.norm.momentum",
    "prior_penalty": "prior_penalty",
    "label_weight": "head.weight",
    "n_contexts": "n_contexts",
    "max_ngram": "max_ngram",
    "margin": "margin",
    "n_top_topics": "n_top_topics",
    "normalize_vectors": "normalize",
    "window": "vectors.window",
}
_SPARSITIES = {
    "topic_sparsity": "weight",
    "covariate_sparsity": "covariate_weight",
    "interaction_sparsity": "interaction_weight",
}


def word_table(module: OldModule) -> Any:
    """Return the weight that pretrained word vectors go into."""
    return (
        module["words"] or module["decoder.words"] or module["encoder.hidden.0.weight"]
    )


def params_of_module(
    module: OldModule, fitted: dict[str, Any], params: dict[str, Any]
) -> dict[str, Any]:
    """Return those of ``params`` that the module contradicts, with its values."""
    found = {name: module[path] for name, path in _KEPT.items()}
    found |= {
        "n_components": len(fitted["components_"]),
        "hidden_layer_sizes": _hidden_sizes(module, fitted, params),
        "batch_norm": module["encoder.norm"] is not None,
        "project_embeddings": module["encoder.hidden.0.projection"] is not None,
        "interactions": module["decoder.interaction_weight"] is not None,
        "encode_labels": "labels" in (module["encoder.hidden.0.widths"] or ()),
        "calibrate_mixtures": fitted.get("_calibration_") is not None,
        "decoder": "vectors" if module["decoder.topics"] else "mlp",
        "document_objective": "dbow" if module["vectors.dbow"] else "dm",
    }
    if fitted.get("_covariates_"):
        found["classify_covariates"] = bool(module["head.inputs"])
    if table := module["words"] or module["decoder.words"]:
        if fitted.get("word_vector_coverage_") is None:
            found["vector_size"] = table.data.shape[1]
    elif (inputs := module["vectors.inputs"]) is not None:
        found["vector_size"] = inputs.shape[1]
    for name, weight in _SPARSITIES.items():
        if module[f"decoder.{weight}"]:
            strength = module[f"penalties.{weight}.strength"] or 0
            found[name] = strength / (0.5 / fitted["_n_documents_"])
    if module["critics"]:
        found |= _adversarial_params(module, params)
    return {
        name: value
        for name, value in found.items()
        if name in params and value is not None and _differs(value, params[name])
    }


def _hidden_sizes(
    module: OldModule, fitted: dict[str, Any], params: dict[str, Any]
) -> tuple[int, ...] | None:
    if layers := module["decoder.network.layers"]:
        return tuple(layer["n_out"] for layer in layers.modules.values())[:-1]
    if not (layers := module["encoder.hidden"]):
        return None
    first, *further = layers.modules.values()
    width = first["n_out"]
    if first.name == "MetadataLayer":
        width = first["weight"].data.shape[1]
        if fitted["word_vector_coverage_"] is not None:  # Those decided the width.
            width = int(np.ravel(params["hidden_layer_sizes"])[0])
    return width, *(layer["n_out"] for layer in further)


def _adversarial_params(module: OldModule, params: dict[str, Any]) -> dict[str, Any]:
    critic, *_ = module["critics"].modules.values()
    found = {"critic_batch_norm": critic["norm"] is not None}
    concentration = module["decoder.concentration"]
    if params["doc_topic_prior"] or concentration != 1 / module["decoder.n_topics"]:
        found["doc_topic_prior"] = concentration
    if weights := module["cycle_weights"]:
        found["document_cycle_weight"], found["mixture_cycle_weight"] = weights
    return found


def _differs(found: Any, given: Any) -> bool:
    if isinstance(found, float) and isinstance(given, Real):
        return not math.isclose(found, given, rel_tol=1e-12)
    return np.ravel(found).tolist() != np.ravel(given).tolist()
