"""Find the topics of documents in a trained space."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast import broad, fine
from sktopic._models.contrast.clusters import Floats, Labels, indicators
from sktopic._models.contrast.level import (
    Level,
    TopicSettings,
    asks_for_fine,
    log_shares,
)
from sktopic._models.contrast.placing import Placed, Placer
from sktopic._models.contrast.seeded import seed_densities, seeded_centres
from sktopic._models.contrast.space import memberships
from sktopic._models.contrast.stance import Stances
from sktopic._models.contrast.steering import Steering
from sktopic._models.contrast.topics import Centres, Topics, log_odds
from sktopic._models.contrast.usage import Usage

# How many documents are summed up at once, and how many show where the seeds lie.
_SUMMED, _FEW = 2**15, 2**12


def find_topics(placer: Placer, corpus: Corpus, settings: TopicSettings) -> Topics:
    """Return the topics of documents as they were read."""
    centres = find_centres(placer, placer.weighting.weigh(corpus), settings)
    return count_words(placer, corpus, centres, None)


def find_centres(placer: Placer, target: Corpus, settings: TopicSettings) -> Centres:
    """Return where the topics of weighted documents lie. A given lens is kept."""
    overview = level_of(replace(placer, lens=None), target, settings)
    if not _are_fine(overview):
        return cluster(overview, target)
    sample = draw(target.without_blank_rows(), fine.MAX_SAMPLE, settings.seed)
    lens = placer.lens or fine.train_lens(placer, sample, settings)
    level = fine.Fine(replace(placer, lens=lens), sample, settings)
    return with_overview(level, cluster(level, target))


def _are_fine(overview: Level) -> bool:
    """Tell whether the topics must be finer than the documents' broad themes."""
    n_topics = overview.settings.n_topics
    is_asked = asks_for_fine(overview.settings.n_components)
    if n_topics is None or not is_asked:
        return is_asked
    themes = overview.group(overview.to_cluster(0), None, 1)
    return bool(n_topics > 2 * (themes.max() + 1))


def level_of(placer: Placer, target: Corpus, settings: TopicSettings) -> Level:
    """Return what groups a sample of weighted documents, behind the lens if any."""
    if placer.lens:
        sample = draw(target.without_blank_rows(), fine.MAX_SAMPLE, settings.seed)
        return fine.Fine(placer, sample, settings)
    sample = draw(target.without_empty_rows(), broad.MAX_SAMPLE, settings.seed)
    return broad.Broad(placer, sample, settings)


def draw(corpus: Corpus, n_most: int, seed: int) -> Corpus:
    """Return at most so many documents, in random order."""
    return corpus[np.random.default_rng(seed).permutation(len(corpus))[:n_most]]


def centre_space(placer: Placer, target: Corpus, seed: int, share: float = 1.0) -> None:
    """Move the space's origin by this share of the way to the documents' mean."""
    sample = draw(target.without_empty_rows(), broad.MAX_SAMPLE, seed)
    placer.space.centre(placer.batch(sample), share)


def cluster(level: Level, target: Corpus) -> Centres:
    """Start the topics from seeds and clusters, and train them."""
    n_topics = level.settings.n_topics
    if level.n_seeded:
        return level.train(seeded_centres(level, target), 1.0)
    documents = level.to_cluster(n_topics or 0)
    vectors, sizes = level.cluster(documents, n_topics, level.settings.fewest)
    return level.train(Centres.of(vectors, log_shares(sizes), level.placer.lens), 1.0)


def with_overview(level: fine.Fine, centres: Centres) -> Centres:
    """Give fine topics their parents, and test how well they recur."""
    documents = level.to_cluster(0)
    topics = centres.logits(level.places(documents)).argmax(axis=1)
    stability = level.stability(documents, topics, len(centres))
    stability[: level.n_seeded] = np.nan
    parents = _parents(level, documents, topics, len(centres))
    if (opposites := level.settings.opposites) is not None:
        parents = Stances(documents, opposites).as_siblings(topics, parents)
    return replace(centres, parents=parents, stability=stability)


def _parents(level: Level, documents: Corpus, topics: Labels, n_topics: int) -> Labels:
    """Return the broad theme of most of each topic's documents, the largest first."""
    placer = replace(level.placer, lens=None, codebook=None)
    # Training their centres would move hardly any topic to another.
    settings = level.settings._replace(n_components="broad", strategy=None)
    themes = cluster(level_of(placer, level.sample, settings), level.sample)
    votes = indicators(topics, n_topics) @ memberships(
        themes.logits(placer.places(documents))
    )
    return np.unique(votes.argmax(axis=1), return_inverse=True)[1]


def count_words(
    placer: Placer, corpus: Corpus, centres: Centres, earlier: Topics | None
) -> Topics:
    """Count each topic's words. ``earlier`` has the same topics' earlier counts."""
    placer = replace(placer, lens=centres.lens)
    corpus = (
        corpus.without_blank_rows() if centres.lens else corpus.without_empty_rows()
    )
    steering = _steer(placer, corpus, centres, earlier) if placer.codebook else None

    def usage_of(chunk: Corpus) -> Usage:
        documents = placer(chunk)
        members = memberships(log_odds(documents, centres, steering))
        return Usage.of(documents.counts, members, documents.cosines(centres.vectors))

    usage = reduce(Usage.plus, map(usage_of, corpus.chunks(_SUMMED)))
    return Topics(centres, usage, steering)


def count_members(
    placer: Placer, corpus: Corpus, members: Floats
) -> tuple[Floats, Usage]:
    """Return the vectors and the words of topics, given each document's membership."""

    def placed() -> Iterator[tuple[Placed, Floats]]:
        for chunk in corpus.with_side(members=members).chunks(_FEW):
            own = chunk.side["members"].astype(np.float64)
            yield placer(chunk.without_side("members")), own

    vectors = normalize(sum(own.T @ documents.places for documents, own in placed()))
    usages = (Usage.of(d.counts, own, d.cosines(vectors)) for d, own in placed())
    return vectors.astype(np.float32), reduce(Usage.plus, usages)


def shares_of(placer: Placer, topics: Topics, corpus: Corpus) -> Floats:
    """Return the topics' shares of documents as they were read."""
    return np.vstack([topics.shares(placer(chunk)) for chunk in corpus.chunks(_FEW)])


def _steer(
    placer: Placer, corpus: Corpus, centres: Centres, earlier: Topics | None
) -> Steering:
    """Learn from a sample what the seeds and the words say about the topics."""
    sample = placer(draw(corpus, _SUMMED, 0))
    logits = centres.logits(sample.places)
    _, densities = seed_densities(placer, sample.weighted[:_FEW])
    if earlier is not None and earlier.steering is not None:
        start, seen = earlier.steering, earlier.usage.documents
    else:
        n_themes, seen = len(placer.codebook.names), None
        start = Steering.start(n_themes, len(centres), corpus.n_words)
    return start.learn(sample, logits, densities, seen, is_fine=bool(centres.lens))
