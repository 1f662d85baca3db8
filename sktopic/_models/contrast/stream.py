"""Keep the topics up with a stream of documents."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast import fine
from sktopic._models.contrast.broad import ENOUGH
from sktopic._models.contrast.clusters import Floats, Labels
from sktopic._models.contrast.finding import (
    centre_space,
    cluster,
    count_words,
    level_of,
    with_overview,
)
from sktopic._models.contrast.level import Level, TopicSettings
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.seeded import capped_log_shares, holder_sums
from sktopic._models.contrast.space import memberships
from sktopic._models.contrast.topics import Centres, Topics

#: The calls of partial_fit that find the topics anew, as the space improves.
_ANEW = (2, 4, 8)
#: A chunk stands for the corpus if the topics' shares of it are this near their sizes,
#: in total variation.
_NEAR = 0.2


def follow(
    placer: Placer,
    topics: Topics,
    chunk: Corpus,
    settings: TopicSettings,
    n_calls: int | None,
) -> tuple[Topics, bool]:
    """Return the topics with a chunk's words alone, and whether they were found anew.

    ``n_calls`` counts those of ``partial_fit``. It is None once topics must stay.
    """
    target, seen = placer.weighting.weigh(chunk), topics.usage.documents
    level = level_of(placer, target, settings._replace(n_components=len(topics)))
    members = memberships(topics.centres.logits(placer.places(level.sample)))
    is_typical = len(members) >= ENOUGH * len(seen) and bool(
        np.abs(members.mean(axis=0) - seen / seen.sum()).sum() / 2 < _NEAR
    )
    outweighs = len(members) > 2 * seen.sum()
    if n_calls and (outweighs or (n_calls in _ANEW and is_typical)):
        return count_words(placer, chunk, _anew(level, target, members), None), True
    centres = _moved(level, target, topics.centres, seen)
    if is_typical:
        share = len(members) / (len(members) + seen.sum())
        centre_space(placer, target, settings.seed, share)
        centres = level.train(centres, share)
    return count_words(placer, chunk, centres, topics), False


def _anew(level: Level, target: Corpus, members: Floats) -> Centres:
    """Replace each topic by the cluster that has the most of its ``members``."""
    centre_space(level.placer, target, level.settings.seed)
    if isinstance(level, fine.Fine):
        lens = fine.train_lens(level.placer, level.sample, level.settings)
        level = replace(level, placer=replace(level.placer, lens=lens))
        found = with_overview(level, cluster(level, target))
    else:
        found = cluster(level, target)
    shared = members.T @ memberships(found.logits(level.placer.places(level.sample)))
    np.fill_diagonal(shared[: level.n_seeded, : level.n_seeded], 2 * len(members))
    _, order = linear_sum_assignment(shared, maximize=True)
    return replace(
        found,
        vectors=found.vectors[order],
        log_sizes=found.log_sizes[order],
        parents=found.parents[order] if found.lens else found.parents,
        stability=found.stability[order],
    )


def _moved(level: Level, target: Corpus, centres: Centres, seen: Floats) -> Centres:
    """Move free topics toward a chunk, and seeded ones toward the seeds' holders."""
    places, first = level.placer.places(level.sample), slice(level.n_seeded)
    if level.n_seeded:  # A theme may only come up late in a stream.
        centres = replace(centres, log_sizes=capped_log_shares(seen + 0.1))
    if seen.sum() < ENOUGH * len(seen):
        empty = np.flatnonzero(seen < 0.5)
        centres = _filled(centres, empty[empty >= level.n_seeded], places)
    sums = memberships(centres.logits(places)).T @ places
    if level.n_seeded:
        sums[first] = holder_sums(level, target)
    vectors = normalize(centres.vectors * seen[:, None] + sums)
    return replace(centres, vectors=vectors.astype(np.float32))


def _filled(centres: Centres, empty: Labels, places: Floats) -> Centres:
    """Start topics that have no document yet from those that fit the rest worst."""
    vectors, log_sizes = centres.vectors.copy(), centres.log_sizes.copy()
    for topic in empty[: len(places)]:
        vectors[topic] = places[(places @ vectors.T).max(axis=1).argmin()]
        log_sizes[topic] = log_sizes.max()
    return replace(centres, vectors=vectors, log_sizes=log_sizes)
