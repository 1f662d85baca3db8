"""The current format: what a file says of a model, and how the model is rebuilt.

docs/saving.md describes each key. A file states what the model is, and never how its
objects are laid out, so those are free to change. Changing a key here, or the name of a
weight, needs a new format version and a reader for this one.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import torch
from sklearn import config_context
from sklearn.base import BaseEstimator
from skorch.history import History

import sktopic
from sktopic._data.covariates import Covariate
from sktopic._data.schema import Schema
from sktopic._data.weighting import Weighting
from sktopic._models.base import BaseTopicModel
from sktopic._models.contrast.codebook import Codebook
from sktopic._models.contrast.coding.coder import Coder
from sktopic._models.contrast.coding.shift import Shift
from sktopic._models.contrast.lens import Lens
from sktopic._models.contrast.steering import Steering
from sktopic._models.contrast.topics import Centres, Corrected, Split, Topics
from sktopic._models.contrast.usage import Usage
from sktopic._models.in_force import changed_params
from sktopic._models.passages import Passages
from sktopic._persistence.slots import Slots, is_data, kinds_with_slots
from sktopic._persistence.vectorizers import (
    VECTORIZER_ATTRIBUTES,
    VECTORIZERS,
    describe_vectorizer,
    restore_vectorizer,
)
from sktopic._topics.calibration import Calibration
from sktopic._topics.word_ranking import Moments
from sktopic._training.plan import Plan, Seeds
from sktopic._utils.values import Kind, NotDataError

# What a fit has found, by its name in a file. Each model has some of these.
_RESULTS = {
    "components": "components_",
    "topic_word_distribution": "topic_word_distribution_",
    "topic_vectors": "topic_vectors_",
    "word_vectors": "word_vectors_",
    "document_vectors": "document_vectors_",
    "tag_vectors": "tag_vectors_",
    "background": "background_",
    "prior_effects": "prior_effects_",
    "covariate_effects": "covariate_effects_",
    "interaction_effects": "interaction_effects_",
    "word_rates": "_word_rates_",
}
_ROUTED_METHODS = (
    "fit",
    "partial_fit",
    "transform",
    "predict",
    "predict_proba",
    "score",
)


def public_class(name: str) -> Any:
    """Return one of our estimators. Nothing else is imported by a name in a file."""
    if name not in sktopic._CLASS_MODULES:
        raise ValueError(f"sktopic has no estimator {name!r}")
    return getattr(sktopic, name)


def describe(model: Any, slots: Slots) -> dict[str, Any]:
    """Return the state of a fitted estimator."""
    if isinstance(model, Passages):
        state, own = _describe_passages(model, slots), {"estimator_", "length_"}
    elif not isinstance(model, BaseTopicModel):
        state, own = describe_vectorizer(model, slots, ""), VECTORIZER_ATTRIBUTES
    else:
        state, own = _describe_model(model, slots), _own_attributes(model)
    names = vars(model).keys() - own - model.get_params(deep=False).keys()
    routing = model.get_metadata_routing()
    return state | {
        "output": getattr(model, "_sklearn_output_config", None),
        "requests": (
            {method: getattr(routing, method).requests for method in _ROUTED_METHODS}
            if hasattr(model, "_metadata_request")
            else {}
        ),
        "user_attributes": {n: vars(model)[n] for n in sorted(names) if n[0] != "_"},
    }


def restore(state: dict[str, Any]) -> Any:
    """Return the estimator, on the CPU."""
    if "inner" in state:
        model: Any = _restore_passages(state)
    else:
        model = (restore_vectorizer if "learned" in state else _restore_model)(state)
    if state["output"] is not None:
        model._sklearn_output_config = state["output"]
    with config_context(enable_metadata_routing=True):
        for method, requests in state["requests"].items():
            if requests:
                getattr(model, f"set_{method}_request")(**requests)
    vars(model).update(state["user_attributes"])
    return model


def file_kinds(
    slots: Slots, supplied: Mapping[str, Any], upgrade: Callable[[Any], Any] = dict
) -> dict[str, Kind]:
    """Return the kinds of values in a file, with estimators that users attach."""
    attached = Kind(
        BaseEstimator, partial(describe, slots=slots), lambda s: restore(upgrade(s))
    )
    return kinds_with_slots(supplied) | {"attached": attached}


def _describe_passages(model: Passages, slots: Slots) -> dict[str, Any]:
    inner = model.estimator_
    for part in (inner, model.estimator):
        if type(part) is not getattr(sktopic, type(inner).__name__, None):
            raise NotDataError(type(part).__name__)
    return {
        "class": "Passages",
        "length": model.length_,
        "inner": describe(inner, slots),
        "params": {
            "length": model.length,
            "estimator": _describe_params(
                model.estimator.get_params(deep=False), slots
            ),
        },
    }


def _restore_passages(state: dict[str, Any]) -> Passages:
    inner, params = restore(state["inner"]), state["params"]
    unfitted = type(inner)(**_restore_params(params["estimator"]))
    model = Passages(unfitted, params["length"])
    model.estimator_, model.length_ = inner, int(state["length"])
    return model


def _own_attributes(model: Any) -> set[str]:
    shown = model._readers().attributes(model._schema_) | model._plan_.attributes()
    return {
        "device_",
        "net_",
        "loss_curve_",
        "n_iter_",
        "classes_",
        "parents_",
        "stability_",
        *shown,
        *_RESULTS.values(),
    }


def _describe_model(model: Any, slots: Slots) -> dict[str, Any]:
    changed = changed_params(model)
    # Code that has been replaced since is of no use to the loaded model.
    params = {
        name: None if name in changed and not _is_storable(name, value) else value
        for name, value in model._params_.items()
    }
    net, plan, weighting = model.net_.get_state(), model._plan_, model._plan_.weighting
    module, is_contrastive = model.net_.module_, hasattr(model, "_topics_")
    # ContrastTM's words have vectors that follow from its weights.
    results = _RESULTS.keys() - ({"word_vectors"} if is_contrastive else set())
    return {
        "class": type(model).__name__,
        "params": _describe_params(params, slots),
        "changed_params": _describe_params(changed, slots),
        "device": model.device_,
        "plan": {
            "n_documents": plan.n_documents,
            "seeds": plan.seeds._asdict(),
            "stream": plan.stream,
            "init": plan.init,
            "word_ranking": plan.word_ranking,
            "batch_size": plan.batch_size,
            "n_epochs": plan.n_epochs,
            "learning_rate": plan.learning_rate,
            "auto_rate": plan.auto_rate,
            "sizes": dict(plan.sizes),
        },
        "idf": weighting.unapplied_idf if weighting.idf is None else weighting.idf,
        "weighting": {
            "applies_idf": weighting.idf is not None,
            "row_sum": weighting.row_sum,
            "max_row_sum": weighting.max_row_sum,
            "sublinear": weighting.sublinear,
            "usual_length": weighting.usual_length,
            "long_length": weighting.long_length,
        },
        "input": _describe_schema(model._schema_, slots),
        **{
            key: getattr(model, n)
            for key, n in _RESULTS.items()
            if key in results and hasattr(model, n)
        },
        "calibration": _record(model, "_calibration_"),
        "topics": _record(model, "_topics_"),
        "coder": _record(model, "_coder_"),
        "predicts_lists": getattr(model, "_has_lists_", False),
        "weights": net["weights"],
        "doubts": getattr(model, "_doubts_", []),
        "loss_curve": model.loss_curve_,
        "history": list(model.net_.history),
        "resume": {
            "optimizers": net["optimizers"],
            "frozen": [n for n, w in module.named_parameters() if not w.requires_grad],
            "word_moments": _record(model, "_moments_"),
        },
    }


def _restore_model(state: dict[str, Any]) -> Any:
    model = public_class(state["class"])(**_restore_params(state["params"]))
    model.device_, resume = "cpu", state["resume"]
    schema, plan = _restore_schema(state["input"]), _restore_plan(state)
    model._keep(schema, plan)

    # On "meta", sizes that the weights contradict allocate nothing.
    with torch.device("meta"):
        module = model._build_module(schema, plan).float()
    for name, expected in module.state_dict().items():
        if state["weights"][name].dtype != expected.dtype:
            raise ValueError(f"the weight {name} has the wrong type")
    module.load_state_dict(state["weights"], assign=True)
    for name, weight in module.named_parameters():
        weight.requires_grad_(name not in resume["frozen"])
    model.net_ = model._build_net(module.eval(), plan).initialize()
    model.net_.set_moments(resume["optimizers"])
    model.net_.history = History(state["history"])

    if state.get("coder"):
        model.classes_, model._has_lists_ = schema.classes, state["predicts_lists"]
        model._coder_ = Coder.from_dict(state["coder"])
    if state["topics"]:
        model._show(_restore_topics(state["topics"]))
    for key in _RESULTS.keys() & state.keys():
        setattr(model, _RESULTS[key], state[key])
    if state["calibration"]:
        model._calibration_ = Calibration(**state["calibration"])
    if resume["word_moments"]:
        model._moments_ = Moments(**resume["word_moments"])
    model._doubts_ = list(state.get("doubts", ()))
    model.loss_curve_ = state["loss_curve"]
    model.n_iter_ = len(model.loss_curve_)
    return model.set_params(**_restore_params(state["changed_params"]))


def _restore_topics(state: dict[str, Any]) -> Topics:
    lens, steering = state["centres"]["lens"], state["steering"]
    if corrected := state.get("corrected"):
        before = _restore_topics(corrected["before"])
        corrected = Corrected(before, Shift(**corrected["shift"]))
    return Topics(
        Centres(**state["centres"] | {"lens": lens and Lens.from_dict(lens)}),
        Usage(**state["usage"]),
        steering and Steering(**steering),
        tuple(map(Split.from_dict, state["splits"])),
        corrected,
    )


def _is_storable(name: str, value: Any) -> bool:
    return type(value) in VECTORIZERS.values() or is_data(name, value)


def _record(model: Any, attribute: str) -> dict[str, Any] | None:
    record = getattr(model, attribute, None)
    return None if record is None else asdict(record)


def _describe_params(params: dict[str, Any], slots: Slots) -> dict[str, Any]:
    described = slots.leave_code_out(
        {k: params[k] for k in params if k != "vectorizer"}
    )
    if "vectorizer" in params:
        vectorizer = describe_vectorizer(params["vectorizer"], slots, "vectorizer__")
        described["vectorizer"] = vectorizer
    return described


def _restore_params(params: dict[str, Any]) -> dict[str, Any]:
    if "vectorizer" not in params:
        return params
    return params | {"vectorizer": restore_vectorizer(params["vectorizer"])}


def _restore_plan(state: dict[str, Any]) -> Plan:
    rules = dict(state["weighting"])
    idf = "idf" if rules.pop("applies_idf") else "unapplied_idf"
    weighting = Weighting(**rules | {idf: state["idf"]})
    seeds = Seeds(**state["plan"]["seeds"])
    return Plan(**state["plan"] | {"seeds": seeds}, weighting=weighting)


def _describe_schema(schema: Schema, slots: Slots) -> dict[str, Any]:
    embedder = schema.embedder
    if embedder:
        left_out = slots.leave_code_out({"embedding_model": embedder["source"]})
        embedder = embedder | {"source": left_out["embedding_model"]}
    return {
        "n_words": schema.n_words,
        "vectorizer": describe_vectorizer(schema.vectorizer, slots, "vectorizer__"),
        "feature_names": schema.feature_names,
        "covariates": {k: list(map(asdict, v)) for k, v in schema.covariates.items()},
        "classes": schema.classes,
        "tags": schema.tags,
        "embedding_size": schema.embedding_size,
        "embedder": embedder,
        "word_vector_size": schema.word_vector_size,
        "word_vector_coverage": schema.word_vector_coverage,
        "is_spelled": schema.is_spelled,
        "by_clause": schema.by_clause,
        "codebook": _record(schema, "codebook"),
    }


def _restore_schema(state: dict[str, Any]) -> Schema:
    covariates = {
        kind: [Covariate(**column) for column in columns]
        for kind, columns in state["covariates"].items()
    }
    vectorizer = restore_vectorizer(state["vectorizer"])
    codebook = state["codebook"] and Codebook(**state["codebook"])
    restored = {
        "covariates": covariates,
        "vectorizer": vectorizer,
        "codebook": codebook,
    }
    return Schema(**state | restored)
