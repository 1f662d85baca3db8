"""Give a fitted model the words and the topics of themes that it has not seen."""

import math
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from scipy import sparse

from sktopic._data.corpus import Corpus
from sktopic._data.validation import as_matrix
from sktopic._models.contrast.broad import MAX_SAMPLE, Broad
from sktopic._models.contrast.clusters import Floats, centres_of, indicators
from sktopic._models.contrast.finding import draw, shares_of
from sktopic._models.contrast.level import TopicSettings
from sktopic._models.contrast.net import n_epochs_for
from sktopic._models.contrast.novelty import Newcomers, word_novelty
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.space import memberships
from sktopic._models.contrast.start import restart_words
from sktopic._models.contrast.topics import Topics, log_odds
from sktopic._models.contrast.usage import Usage
from sktopic._text.documents import as_documents
from sktopic._text.new_words import late_idf, with_new_words

# The fewest and the most documents that stand in for the old ones, and their length.
_REPLAYED, _LONGEST = (1000, 10_000), 100
# Adagrad's sum of squares for a word that must not move.
_FROZEN = 1e30


def add_words(model: Any, X: Any) -> None:
    """Let the model read the new words of ``X``, which ``learn_words`` then learns."""
    schema, documents = model._schema_, as_documents(model._select_words(X))
    if documents is None or schema.vectorizer is None:
        return
    n_seen = round(model._topic_sizes().sum())
    vectorizer = with_new_words(schema.vectorizer, documents, n_seen)
    n_words = len(vectorizer.get_feature_names_out())
    model._keep(replace(schema, vectorizer=vectorizer, n_words=n_words), model._plan_)


def learn_words(model: Any, corpus: Corpus) -> tuple[Topics, Floats]:
    """Train the new words. Return the topics with room for them, and words' novelty."""
    known = replace(corpus, matrix=corpus.matrix[:, : model.components_.shape[1]])
    shares = shares_of(model._placer(), model._topics_, known)
    usage = model._topics_.usage
    usage = usage.padded(0, corpus.n_words - known.n_words)
    _widen(model, corpus)
    novelty = word_novelty(usage, model._placer().counts(corpus), shares)
    _place_words(model, usage, corpus, novelty)
    return replace(model._topics_, usage=usage), novelty


def add_topics(
    placer: Placer,
    topics: Topics,
    corpus: Corpus,
    settings: TopicSettings,
    novelty: Floats,
) -> Topics:
    """Add topics for the documents that fit none, if there are any."""
    numbered = placer.weighting.weigh(corpus.with_side(row=np.arange(len(corpus))))
    level = Broad(placer, draw(numbered, MAX_SAMPLE, settings.seed), settings)
    # All documents on a new theme may be short.
    sample = level.to_cluster(settings.n_topics or 0, keep_short=True)
    newcomers = Newcomers(
        sample.matrix, placer.places(sample), novelty, topics.usage, settings.seed
    )
    themes = newcomers.themes(n_topics := settings.n_topics)
    if n_topics is not None and len(themes) < n_topics:
        themes = _worst_fitting(newcomers, topics.centres.vectors, n_topics)
    if not themes:
        return topics
    rows = [sample.side["row"][theme] for theme in themes]
    return start_topics(placer, topics, corpus, rows, len(sample))


def _worst_fitting(newcomers: Newcomers, topics: Floats, n_topics: int) -> list[Any]:
    order = np.argsort((newcomers.places @ topics.T).max(axis=1))
    themes = newcomers.divide(order[: max(len(order) // 10, 5 * n_topics)], n_topics)
    if len(themes) < n_topics:
        raise ValueError(
            f"X has too few different documents for {n_topics} new topics. Pass more, "
            "or a lower n_components."
        )
    warnings.warn(
        "X shows no new theme, so the new topics come from the documents that fit "
        "worst, and may repeat old ones. Pass n_components='auto' to add only new "
        "themes, or call split or regroup for finer topics.",
        stacklevel=2,
    )
    return themes


def start_topics(
    placer: Placer, topics: Topics, corpus: Corpus, themes: list[Any], n_sampled: int
) -> Topics:
    """Start a topic from each theme's rows, and count all documents' words."""
    usage, steering = topics.usage.padded(len(themes), 0), topics.steering
    first, sizes = placer(corpus[np.concatenate(themes)]), list(map(len, themes))
    labels = np.repeat(np.arange(len(themes)), sizes)
    shares = np.minimum(np.divide(sizes, n_sampled), 1 / len(usage.documents))
    log_sizes = np.log(shares).astype(np.float32)
    centres = topics.centres.plus(centres_of(first.places, labels), log_sizes, None)

    members = indicators(len(topics) + labels, len(centres)).T.toarray()
    start = steering and steering.plus(first.counts, members)
    for chunk in corpus.chunks():
        documents = placer(chunk)
        members = memberships(log_odds(documents, centres, start))
        cosines = documents.cosines(centres.vectors)
        usage = usage.plus(Usage.of(documents.counts, members, cosines))
        steering = steering and steering.plus(documents.counts, members)
    return Topics(centres, usage, steering, corrected=topics.corrected)


def _widen(model: Any, corpus: Corpus) -> None:
    """Pad all that has an entry for each word."""
    plan, usage, state = model._plan_, model._topics_.usage, model.net_.get_state()
    n_old, weighting = len(usage.holding), plan.weighting
    new = late_idf(corpus.matrix[:, n_old:], round(usage.documents.sum()))
    for name in ("idf", "unapplied_idf"):
        if (idf := getattr(weighting, name)) is not None:
            weighting = replace(weighting, **{name: np.append(idf, new)})
    model._keep(model._schema_, replace(plan, weighting=weighting))
    moments = state["optimizers"]["optimizer"]["moments"].get("vectors", {})
    for tables in (state["weights"], moments):
        for name in tables.keys() & {"vectors", "start", "squares"}:
            zeros = tables[name].new_zeros(len(new), *tables[name].shape[1:])
            tables[name] = torch.cat([tables[name], zeros])
    model._rebuild_net(state)


def _place_words(model: Any, usage: Usage, corpus: Corpus, novelty: Floats) -> None:
    """Train the vectors of new words, and of those that are now used in a new way.

    The other words stay put, and so do the old documents. Documents drawn from the old
    topics serve as negatives, which keep a new theme from spreading over those.
    """
    plan, space = model._plan_, model.net_.module_
    is_new = (usage.holding == 0) & (corpus.matrix.sum(axis=0) > 0)
    moves = is_new | (novelty > 0.5)
    if not moves.any():
        return
    rng = np.random.default_rng(plan.seeds.start)
    replayed = _draw_documents(usage, int(np.clip(len(corpus), *_REPLAYED)), rng)
    counts = model._placer().counts(corpus)
    matrix = plan.weighting(sparse.vstack([counts, replayed], "csr"))
    restart_words(space, matrix, np.flatnonzero(moves), plan.seeds.start)
    if model.net_.criterion_.strategy is None:
        return
    n_epochs = n_epochs_for(math.ceil(matrix.shape[0] / plan.batch_size))
    net = model._build_net(space, replace(plan, n_epochs=n_epochs))
    # The user's callbacks belong to fit, whose files they might overwrite.
    net.callbacks = []
    squares = net.initialize().optimizer_.squares(space.vectors)
    squares.copy_(squares.new_tensor(np.where(moves, 0, _FROZEN)))
    net.partial_fit(Corpus(matrix))
    own = model.net_.optimizer_.squares(space.vectors)
    own.copy_(torch.where(squares < _FROZEN / 2, squares, own))


def _draw_documents(usage: Usage, n: int, rng: np.random.Generator) -> sparse.csr_array:
    """Return the counts of documents that each keep to one topic."""
    length = round(np.clip(usage.counts.sum() / usage.documents.sum(), 2, _LONGEST))
    sizes = rng.multinomial(n, usage.documents / usage.documents.sum())
    words = np.hstack(
        [
            rng.choice(len(topic), size * length, p=topic)
            for topic, size in zip(usage.distribution(), sizes, strict=True)
        ]
    )
    entries = np.ones(len(words)), words, length * np.arange(n + 1)
    return as_matrix(sparse.csr_array(entries, shape=(n, len(usage.holding))))
