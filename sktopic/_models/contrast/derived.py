"""Make new models from a fitted one: with other, finer or further topics."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._models.checks import check_params
from sktopic._models.contrast import extension
from sktopic._models.contrast.base import one_blas_thread
from sktopic._models.contrast.grouping import Split
from sktopic._models.contrast.space import memberships, topic_logits
from sktopic._models.contrast.usage import Usage
from sktopic._models.in_force import keep_fixed_params
from sktopic._nn.module import to_numpy
from sktopic._training.plan import resolve


@one_blas_thread
def regroup(fitted: Any, given: Given, n_topics: int | str) -> Any:
    """Return a model with so many topics in the same space."""
    model = _copy_of(fitted, "regroup", n_topics)
    corpus = _read(model, given, "Pass documents like those that it was fitted on.")
    target, codebook = model._plan_.weighting.weigh(corpus), model._learned_.codebook
    if codebook and (lacking := codebook.lacking(target)):
        raise ValueError(
            f"No document of X holds a seed of the theme {lacking[0]!r}. Pass the "
            "documents of fit."
        )
    model.net_.finder(target).regroup()
    usage, steering = model._sum_up(corpus, None)
    noise = fitted._usage_.is_noise * float(len(corpus))
    model._show(replace(usage, noise=noise), steering)
    return model


@one_blas_thread
def split(fitted: Any, given: Given, topic: int | str, n_parts: int) -> Any:
    """Return a model in which one topic is several."""
    check_is_fitted(fitted)
    number = _number_of(fitted, topic)
    model = _copy_of(fitted, "split", fitted.n_components_ + n_parts - 1)
    corpus = _read(model, given, "Pass documents like those that it was fitted on.")
    is_own = model._shares(corpus).argmax(axis=1) == number
    _divide(model, corpus[is_own], number, n_parts)
    return model


@one_blas_thread
def extend(fitted: Any, given: Given, n_topics: int | str) -> Any:
    """Return a model with further topics and words, or else a plain copy."""
    unchanged = _copy_of(fitted, "extend", None)
    model = _copy_of(unchanged, "extend", None)
    if isinstance(given.X, Iterator):
        given = given._replace(X=list(given.X))
    extension.add_words(model, given.X)
    corpus = _read(model, given, "Pass more: a new word must occur in several.")
    if not extension.add_topics(model, corpus, resolve(n_topics, None)):
        return unchanged
    model.n_components = model.n_components_
    model._keep(model._schema_, model._plan_)
    return model


def _copy_of(model: Any, method: str, n_components: Any) -> Any:
    """Return a fitted copy with a net of its own, and another ``n_components``."""
    check_is_fitted(model)
    in_force = copy.copy(model)
    keep_fixed_params(in_force, method)
    new = clone(in_force)
    vars(new).update({k: v for k, v in vars(model).items() if k.endswith("_")})
    new.n_components = new.n_components if n_components is None else n_components
    new._validate_params()
    check_params(new, stream=model._plan_.stream)
    # A young stream would find its topics anew at the next chunk, and undo these.
    new._keep(model._schema_, replace(model._plan_, stream=False))
    new._rebuild_net(model.net_.get_state())
    return new


def _read(model: Any, given: Given, remedy: str) -> Corpus:
    corpus = model._read(given).without_empty_rows()
    if not len(corpus):
        raise ValueError(f"No document has a word that the model knows. {remedy}")
    return corpus


def _number_of(model: Any, topic: int | str) -> int:
    """Return the number of a topic, which may be given by the name of its seeds."""
    if not isinstance(topic, str) and 0 <= topic < model.n_components_:
        return int(topic)
    named = [number for number, name in model._topic_names().items() if name == topic]
    if len(named) != 1:
        raise ValueError(
            f"There is no {'single ' if named else ''}topic {topic!r}. Use a number "
            f"from 0 to {model.n_components_ - 1}, as in the index of topic_table."
        )
    return named[0]


def _divide(model: Any, own: Corpus, topic: int, n_parts: int) -> None:
    """Replace a topic by the clusters of its ``own`` documents."""
    space, usage, steering = model.net_.module_, model._usage_, model._steering_
    splits = [*model._splits_, Split(topic, model._grouping())]
    too_few = ValueError(
        f"X has too few different documents of topic {topic} for {n_parts} parts. "
        "Pass the documents of fit, or a lower n_components."
    )
    if len(own) < n_parts:
        raise too_few
    documents = model._placed(own)
    finder = model.net_.finder(documents.weighted)
    centres, sizes = finder.cluster(finder.to_cluster(n_parts), n_parts)
    if sizes.min() < 1:
        raise too_few
    log_sizes = space.log_sizes[topic] + centres.new_tensor(np.log(sizes / sizes.sum()))
    places = documents.places.float()
    members = to_numpy(memberships(topic_logits(places, centres, log_sizes)))
    parts = Usage.of(documents.counts, members, to_numpy(places @ centres.T))

    rows = [topic, *range(len(space.topics), len(space.topics) + n_parts - 1)]
    space.add_topics(centres[1:], log_sizes[1:])
    space.topics[topic], space.log_sizes[topic] = centres[0], log_sizes[0]
    steering = steering and steering.with_parts(rows, documents.counts, members)
    model._show(usage.with_parts(rows, parts), steering, splits)
