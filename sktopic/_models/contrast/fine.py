"""Find fine themes: the communities of neighbouring texts, behind a trained lens."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import (
    Floats,
    Labels,
    indicators,
    kmeans,
    nearest,
)
from sktopic._models.contrast.communities import find_communities
from sktopic._models.contrast.lens import Lens, main_axes, train_layers
from sktopic._models.contrast.level import Level, TopicSettings
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.spelling import SpellingBasis

#: A theme of one text in a thousand has enough of them in a sample of this size.
MAX_SAMPLE = 24_000
MOST_TOPICS = 300
#: A text's partners in training are among so many of its neighbours.
_PARTNERS = 10
# The graph links a text to this many, or to this share of all. With a fixed number,
# the themes would get ever finer as the corpus grows.
_LINKS, _LINKED_SHARE = 20, 1 / 200
#: A link fades over this much of a cosine, so that far ones leave a rare theme alone.
_FADING = 0.3
#: Communities whose centres have a higher cosine than this are parts of one theme.
_SAME_THEME = 0.8
#: A text of this many copies can be a theme by itself, if that is this share of all.
_COPIES, _COPIED_SHARE = 10, 0.005


def train_lens(placer: Placer, sample: Corpus, settings: TopicSettings) -> Lens:
    """Learn from the different texts of a weighted sample."""
    sample, spellings = sample.distinct(), None
    lens = Lens(2 * placer.space.sizes[0], None, [])
    if "spelling" in sample.side:
        spellings = sample.side["spelling"]
        lens = replace(lens, basis=SpellingBasis.learn(spellings, settings.seed))
    if settings.strategy is None or len(sample) < 2 * _PARTNERS:
        return lens
    features = lens.features(replace(placer, lens=None).places(sample), spellings)
    axes = main_axes(features)
    inputs = normalize(features @ axes)
    neighbours, _ = _neighbours(inputs, _PARTNERS)
    first, second = train_layers(
        inputs,
        neighbours,
        find_communities(_graph(neighbours, np.ones(neighbours.shape)), settings.seed),
        settings.strategy,
        settings.betas,
        settings.seed,
        placer.space.mean.device,
    )
    return replace(lens, layers=[axes @ first, second])


@dataclass(frozen=True, eq=False)
class Fine(Level):
    """The themes that the contrast of neighbours shows."""

    def to_cluster(self, n_topics: int) -> Corpus:
        """Leave out copies, which crowd out other neighbours."""
        return self.sample.distinct()

    def group(self, documents: Corpus, n_topics: int | None, fewest: int) -> Labels:
        """Return each document's theme. With None, find their number."""
        features, sharpened = self._views(documents)
        if n_topics is None:
            themes = _themes(documents, features, sharpened, self.settings.seed)
            if themes.max() + 1 >= fewest:
                return themes
        return kmeans(sharpened, n_topics or fewest, 3, self.settings.seed)

    def whole_themes(
        self, documents: Corpus, is_claimed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Give seeds all of a theme that they mostly claim, and leave it no rival."""
        themes = self.group(documents, None, 1)
        return (np.bincount(themes, is_claimed) >= np.bincount(themes) / 2)[themes]

    def stability(self, documents: Corpus, topics: Labels, n_topics: int) -> Floats:
        """Return each topic's best F1 with the themes that are found without layers."""
        features, _ = self._views(documents)
        inputs = normalize(features @ main_axes(features))
        others = _themes(documents, features, inputs, self.settings.seed + 1)
        shared = (
            indicators(topics, n_topics) @ indicators(others, others.max() + 1).T
        ).toarray()
        sizes = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0)
        return (2 * shared / sizes).max(axis=1).astype(np.float64)

    def _views(self, documents: Corpus) -> tuple[Floats, Floats]:
        """Return the input of the lens's layers, and their output."""
        lens, places = (
            self.placer.lens,
            replace(self.placer, lens=None).places(documents),
        )
        assert lens is not None
        features = lens.features(places, documents.side.get("spelling"))
        return features, lens.sharpen(features)


def _themes(documents: Corpus, features: Floats, points: Floats, seed: int) -> Labels:
    """Return the communities of the ``points``, merged where ``features`` are alike."""
    if len(points) < 2:
        return np.zeros(len(points), np.intp)
    n_links = max(_LINKS, round(_LINKED_SHARE * len(points)))
    neighbours, cosines = _neighbours(points, n_links)
    labels = find_communities(_graph(neighbours, np.exp((cosines - 1) / _FADING)), seed)
    copies = documents.side["copies"]
    is_mass = copies >= max(_COPIES, _COPIED_SHARE * copies.sum())
    labels[is_mass] = labels.max() + 1 + np.arange(is_mass.sum())
    return _merge_alike(features, np.unique(labels, return_inverse=True)[1])


def _neighbours(points: Floats, n: int) -> tuple[Labels, Floats]:
    """Return each point's nearest others and their cosines; fewer in a small corpus."""
    rows, cosines = nearest(points, 1 + max(min(n, len(points) // 10), 1), points)
    return rows[:, 1:], cosines[:, 1:]


def _graph(neighbours: Labels, weights: Floats) -> sparse.csr_array:
    n, k = neighbours.shape
    entries = weights.ravel(), neighbours.ravel(), k * np.arange(n + 1)
    links = sparse.csr_array(entries, shape=(n, n))
    return links + links.T


def _merge_alike(features: Floats, labels: Labels) -> Labels:
    """Join the most alike communities, until the texts tell all of them apart."""
    sizes = np.bincount(labels).astype(np.float64)
    sums = (indicators(labels, len(sizes)) @ features).astype(np.float64)
    # Sums of cosines over pairs of different texts. Pairs of a text with itself would
    # make a small community seem tighter, and so less like any other.
    pairs, targets = sums @ sums.T - np.diag(sizes), np.arange(len(sizes))
    while (n_left := np.count_nonzero(sizes)) > 1:
        means = pairs / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
        lengths = np.sqrt(np.where(sizes > 1, np.maximum(means.diagonal(), 1e-6), 1))
        cosines = np.where(
            np.outer(sizes, sizes), means / np.outer(lengths, lengths), -9
        )
        np.fill_diagonal(cosines, -9)
        if cosines.max() < _SAME_THEME and n_left <= MOST_TOPICS:
            break
        kept, lost = divmod(int(cosines.argmax()), len(sizes))
        for table in (pairs, pairs.T, sizes):
            table[kept] += table[lost]
            table[lost] = 0
        targets[targets == lost] = kept
    return np.unique(targets[labels], return_inverse=True)[1]
