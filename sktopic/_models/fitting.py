"""The steps of a fit, in order. A model takes part through its hooks."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from sktopic._data.corpus import Corpus
from sktopic._data.lengths import advise_passages
from sktopic._data.readers.base import Given
from sktopic._data.weighting import warn_if_one_row_dominates
from sktopic._models.checks import (
    check_memory,
    check_params,
    held_out_share,
    warn_of_idle_params,
)
from sktopic._models.in_force import keep_fixed_params, params_in_force
from sktopic._training.checkpoint import open_checkpoint
from sktopic._training.devices import cpu_by_default, resolve_device
from sktopic._training.plan import Job, Seeds, hold_out
from sktopic._training.processes import OneProcess
from sktopic._utils.atomic import EstimatorT, atomic_fit
from sktopic._utils.doubts import gathering
from sktopic._utils.seeds import draw_seeds

_ONE_PROCESS = OneProcess()


def fit_from_start(
    model: Any,
    given: Given,
    *,
    stream: bool = False,
    processes: OneProcess = _ONE_PROCESS,
) -> Corpus:
    """Train an unfitted draft, and return the documents as they were read."""
    model.device_ = processes.place(resolve_device(model.device))
    check_params(model, stream=stream)
    warn_of_idle_params(model, params_in_force(model))
    seeds = processes.agree(Seeds(*draw_seeds(model.random_state, 3)))
    schema, corpus = processes.fit_read(model._readers(), given, stream=stream)
    arranged = (
        corpus.sorted_by_content() if model._sorts_rows and not stream else corpus
    )
    filled = arranged.without_empty_rows()
    if not len(filled):
        raise ValueError("Every document in X is empty. Pass some that have words.")

    if not stream:
        advise_passages(filled.matrix)

    with ExitStack() as stack:
        checkpoint = None
        if model.checkpoint_dir is not None and not stream:
            checkpoint = stack.enter_context(open_checkpoint(model, filled, seeds))
            seeds = checkpoint.seeds
        training, held_out = hold_out(filled, held_out_share(model), seeds.weights)
        plan = model._plan(training, Job(processes.count(training), seeds, stream))
        check_memory(model, schema, training, plan)
        model._keep(schema, plan)
        target = plan.weighting.weigh(training)
        warn_if_one_row_dominates(target.matrix)
        module = model._build_module(schema, plan).float()
        model._start(module, training, target, plan)
        model.net_ = processes.train(
            model._build_net(module, plan),
            target,
            held_out=held_out and plan.weighting.weigh(held_out),
            checkpoint=checkpoint,
        )
        model._set_topics(arranged, target)
    return corpus


def fit_chunk(model: Any, given: Given) -> None:
    """Make one pass over a chunk of a stream, or change nothing if that fails."""
    if not hasattr(model, "net_"):
        with drafting(model) as draft:
            fit_from_start(draft, given, stream=True)
        return
    # The draft shares the net, which trains in place.
    attributes, restore_net = model.__dict__, model.net_.snapshot()
    try:
        with drafting(model, reset=False) as draft:
            _fit_later_chunk(draft, given)
    except BaseException:
        model.__dict__ = attributes
        restore_net()
        raise


def _fit_later_chunk(model: Any, given: Given) -> None:
    changed = keep_fixed_params(model, "partial_fit")
    if "device" in changed:
        model.device_ = resolve_device(model.device)
    check_params(model, stream=True)
    warn_of_idle_params(model, changed)
    schema, corpus = model._readers().read_chunk(given, model._schema_)
    plan = model._plan_.following(model.batch_size, model.learning_rate)
    model._keep(schema, plan)
    target = plan.weighting.weigh(corpus.without_empty_rows())
    model.net_.follow(model._build_net(model.net_.module_, replace(plan, stream=True)))
    if len(target):
        model.net_.partial_fit(target)
    model._set_topics(corpus, target)


@contextmanager
def drafting(model: EstimatorT, *, reset: bool = True) -> Iterator[EstimatorT]:
    """Yield a copy to fit, whose results ``model`` takes over on success."""
    with cpu_by_default(), atomic_fit(model, reset=reset) as draft, gathering() as new:
        yield draft
        if reset:  # For the report. Those of a stream are its first chunk's.
            vars(draft)["_doubts_"] = new
