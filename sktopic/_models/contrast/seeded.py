"""Start the first topics from their seeds, and find the others in what is left.

A *holder* is a document that has one of a theme's seeds.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import Floats, neighbourhoods
from sktopic._models.contrast.level import Level, log_shares
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.topics import Centres
from sktopic._utils.advice import Advice
from sktopic._utils.doubts import doubt

_HANDFUL, _MOST_HOLDERS = 16, 2000
# A theme claims a document if its seeds are this common among the neighbours, as a
# share of how common they are around the documents that hold one.
_NEAR = 0.4
# It claims none if they are rarer than this even there.
_SCATTERED = 0.07
# "auto" looks for free topics if the themes leave more than this share unclaimed.
_LEFTOVERS = 0.05
# Even a full codebook leaves some unclaimed, but not this share.
_TOO_MANY = 0.25


def seeded_centres(level: Level, target: Corpus) -> Centres:
    """Make a seeded topic the mean of its holders, and cluster what none claims."""
    n_topics, n_seeded = level.settings.n_topics, level.n_seeded
    documents = level.to_cluster(n_topics or 0)
    is_claimed, sizes = _claims(level.placer, documents)
    rest = documents[~level.whole_themes(documents, is_claimed)]
    vectors = normalize(holder_sums(level, target))
    fewest = max(level.settings.fewest - n_seeded, 0)
    n_free = None if n_topics is None else n_topics - n_seeded
    if n_topics is None and len(rest) <= _LEFTOVERS * len(documents):
        n_free = fewest
    if n_free != 0:
        free, free_sizes = level.cluster(rest, n_free, max(fewest, 1))
        vectors, sizes = np.vstack([vectors, free]), np.append(sizes, free_sizes)
    elif len(rest) > _TOO_MANY * len(documents):
        doubt(
            Advice(
                f"{len(rest) / len(documents):.0%} of the documents are far from all "
                "seeds, but there is no free topic. So they swell the seeded ones.",
                python=f"Raise n_components above {n_topics}, or pass 'auto'.",
                command=f"Raise --topics above {n_topics}, or leave it out.",
            ),
            stacklevel=2,
        )
    return Centres.of(vectors, capped_log_shares(sizes), level.placer.lens)


def capped_log_shares(sizes: Floats) -> Floats:
    """Seeds tell a tiny theme from the others, but little about the others' sizes."""
    return log_shares(np.minimum(sizes, sizes.mean() / 2))


def holder_sums(level: Level, target: Corpus) -> Floats:
    """Sum each theme's holders, of all documents: a sample could miss a rare theme."""
    codebook = level.placer.codebook
    holds = np.vstack([codebook.hints(chunk) > 0 for chunk in target.chunks()])
    rows = np.random.default_rng(level.settings.seed).permutation(len(target))
    chosen = np.unique(np.hstack([rows[h[rows]][:_MOST_HOLDERS] for h in holds.T]))
    # If there is no holder, any document gives zeros of the right shape.
    holders = target[chosen] if len(chosen) else target[:1]
    # A passing mention counts little, and less beside another theme's seeds.
    hints = codebook.hints(holders)
    weights = (hints * normalize(hints, norm="l1")).astype(np.float32)
    return weights.T @ level.placer.places(holders)


def _claims(placer: Placer, documents: Corpus) -> tuple[NDArray[np.bool_], Floats]:
    """Mark the documents that lie among holders of seeds, and size the themes."""
    holds = placer.codebook.hints(documents) > 0
    density, usual = seed_densities(placer, documents)
    claims = (holds | (density > _NEAR * usual)) & (usual > _SCATTERED)
    return claims.any(axis=1), np.maximum(claims, 0.1 * holds).sum(axis=0) + 0.1


def seed_densities(placer: Placer, documents: Corpus) -> tuple[Floats, Floats]:
    """Return the share of each document's neighbours that hold each theme's seeds.

    Return also its mean over the documents that hold those seeds themselves.
    """
    holds = placer.codebook.hints(documents) > 0
    # A handful of any documents would be neighbours just for sharing a rare keyword.
    factors = np.minimum(holds.sum(axis=0) / _HANDFUL, 1) ** 2
    scaled = placer.codebook.scale_keywords(documents, factors)
    walk = neighbourhoods(placer.places(scaled))
    # Two steps, less those that lead back to the document itself.
    back = (walk * walk.T).sum(axis=1)[:, None]
    shares = (walk @ (walk @ holds) - back * holds) / np.maximum(1 - back, 0.01)
    # A few documents have no neighbours but themselves.
    shares = np.where(back > 0.99, holds, shares)
    return shares, (shares * holds).sum(axis=0) / np.maximum(holds.sum(axis=0), 1)
