"""Make new models from a fitted one: with other, finer or further topics."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._models.checks import check_params
from sktopic._models.contrast import extension
from sktopic._models.contrast.base import one_blas_thread
from sktopic._models.contrast.finding import find_topics, level_of, shares_of
from sktopic._models.contrast.level import TopicSettings, asks_for_fine, log_shares
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.space import memberships
from sktopic._models.contrast.spelling import can_spell
from sktopic._models.contrast.topics import Centres, Split, Topics
from sktopic._models.contrast.usage import Usage
from sktopic._models.in_force import keep_fixed_params


@one_blas_thread
def regroup(fitted: Any, given: Given, n_topics: int | str) -> Any:
    """Return a model with so many topics in the same space."""
    model, given = copy_of(fitted, "regroup", n_topics), _repeatable(given)
    corpus = _read(model, given, "Pass documents like those that it was fitted on.")
    schema, plan = model._schema_, model._plan_
    is_spelled = asks_for_fine(n_topics) and (
        schema.is_spelled or (not fitted._is_fine and can_spell(schema, corpus))
    )
    if is_spelled != schema.is_spelled:
        model._keep(replace(schema, is_spelled=is_spelled), plan)
        corpus = _read(model, given, "")
    target, codebook = plan.weighting.weigh(corpus), schema.codebook
    if codebook and (lacking := codebook.lacking(target)):
        raise ValueError(
            f"No document of X holds a seed of the theme {lacking[0]!r}. Pass the "
            "documents of fit."
        )
    topics = find_topics(model._placer(), corpus, model.net_.criterion_.settings)
    model._show(topics.as_noise() if fitted._topics_.usage.is_noise else topics)
    return model


@one_blas_thread
def split(fitted: Any, given: Given, topic: int | str, n_parts: int) -> Any:
    """Return a model in which one topic is several."""
    check_is_fitted(fitted)
    number = _number_of(fitted, topic)
    model = copy_of(fitted, "split", fitted.n_components_ + n_parts - 1)
    corpus = _read(model, given, "Pass documents like those that it was fitted on.")
    corpus, placer = corpus.without_blank_rows(), model._placer()
    own = corpus[shares_of(placer, model._topics_, corpus).argmax(axis=1) == number]
    settings = model.net_.criterion_.settings
    model._show(_divided(placer, model._topics_, own, settings, number, n_parts))
    return model


@one_blas_thread
def extend(fitted: Any, given: Given, n_topics: int | str) -> Any:
    """Return a model with further topics and words, or else a plain copy."""
    unchanged = copy_of(fitted, "extend", None)
    model = copy_of(unchanged, "extend", None)
    given = _repeatable(given)
    extension.add_words(model, given.X)
    corpus = _read(model, given, "Pass more: a new word must occur in several.")
    corpus = corpus.without_empty_rows()
    topics, novelty = extension.learn_words(model, corpus)
    settings = model.net_.criterion_.settings._replace(n_components=n_topics)
    topics = extension.add_topics(model._placer(), topics, corpus, settings, novelty)
    if len(topics) == unchanged.n_components_:
        return unchanged
    return _showing(model, topics)


@one_blas_thread
def with_themes(fitted: Any, given: Given, labels: NDArray[np.intp]) -> Any:
    """Return a model with further words, and a topic for each label but -1.

    ``labels`` has one for each text that the model reads: a document, or a clause.
    """
    model, given = copy_of(fitted, "extend", None), _repeatable(given)
    extension.add_words(model, given.X)
    corpus = model._read(given).with_side(theme=labels).without_blank_rows()
    labels, corpus = corpus.side["theme"], corpus.without_side("theme")
    topics, _ = extension.learn_words(model, corpus.without_empty_rows())
    themes = [
        np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0])
    ]
    topics = extension.start_topics(
        model._placer(), topics, corpus, themes, len(corpus)
    )
    return _showing(model, topics)


def _showing(model: Any, topics: Topics) -> Any:
    model._show(topics)
    model.n_components = model.n_components_
    model._keep(model._schema_, model._plan_)
    return model


def copy_of(model: Any, method: str, n_components: Any) -> Any:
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


def _repeatable(given: Given) -> Given:
    return given._replace(X=list(given.X)) if isinstance(given.X, Iterator) else given


def _read(model: Any, given: Given, remedy: str) -> Corpus:
    corpus = model._read(given).sorted_by_content()
    if not corpus.has_words.any():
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


def _divided(
    placer: Placer,
    topics: Topics,
    own: Corpus,
    settings: TopicSettings,
    topic: int,
    n_parts: int,
) -> Topics:
    """Replace a topic by the clusters of its ``own`` documents."""
    too_few = ValueError(
        f"X has too few different documents of topic {topic} for {n_parts} parts. "
        "Pass the documents of fit, or a lower n_components."
    )
    if len(own) < n_parts:
        raise too_few
    documents = placer(own)
    level = level_of(placer, documents.weighted, settings)
    vectors, sizes = level.cluster(level.to_cluster(n_parts), n_parts)
    if sizes.min() < 1:
        raise too_few
    # The parts of a fine theme lie so close that the larger one would lead everywhere.
    sizes = np.ones(n_parts) if placer.lens else sizes
    log_sizes = topics.centres.log_sizes[topic] + log_shares(sizes)
    members = memberships(Centres.of(vectors, log_sizes).logits(documents.places))
    parts = Usage.of(documents.counts, members, documents.cosines(vectors))

    rows = [topic, *range(len(topics), len(topics) + n_parts - 1)]
    parent = topics.centres.parents[topic]
    centres = topics.centres.plus(vectors[1:], log_sizes[1:], parent)
    centres.vectors[topic], centres.log_sizes[topic] = vectors[0], log_sizes[0]
    centres.stability[topic], steering = np.nan, topics.steering
    return Topics(
        centres,
        topics.usage.with_parts(rows, parts),
        steering and steering.with_parts(rows, documents.counts, members),
        (*topics.splits, Split(topic, topics.grouping)),
        topics.corrected,
    )
