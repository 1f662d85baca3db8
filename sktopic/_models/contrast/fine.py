"""Find fine themes: the communities of neighbouring texts, behind a trained lens."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from sktopic._data.corpus import Corpus
from sktopic._models.contrast.clusters import (
    Floats,
    Labels,
    centres_of,
    indicators,
    kmeans,
    nearest,
)
from sktopic._models.contrast.communities import find_communities
from sktopic._models.contrast.lens import Lens, main_axes, train_layers
from sktopic._models.contrast.level import Level, TopicSettings, weights_of
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.space import topic_logits
from sktopic._models.contrast.spelling import SpellingBasis
from sktopic._topics.noise import is_noise

#: A theme of one text in a thousand has enough of them in a sample of this size.
MAX_SAMPLE = 24_000
MOST_TOPICS = 300
#: A text's partners in training are among so many of its neighbours.
_PARTNERS = 10
#: How many others the graph links a text to, by the number of texts. With a fixed
#: number, a small corpus would have few themes, and a large one ever finer ones.
_N_TEXTS, _N_LINKS = (1000, 3000, 4500, MAX_SAMPLE), (8, 20, 20, 215)
#: With so many links, a rare theme is still a community.
_NARROW = 20
#: It is one if its cosine to the rest of its wider community is below this.
_UNRELATED = 0.33
#: A theme leads at least so many documents.
_FEWEST = 5
#: Communities whose centres have a higher cosine than this are parts of one theme.
_SAME_THEME = 0.8
# So are those whose known words have a higher one: they differ by turns of phrase, or
# by chance. One word rules the centre of short texts, so their limit is higher.
_N_WORDS, _SAME_WORDS = (2, 5), (0.99, 0.68)
#: Families of communities, joined down to these cosines, must hold more than chance.
_RELATED = (0.5, 0.15)
#: Seeds that claim this share of a theme get all of it.
_CLAIMED = 0.25
#: A text of this many copies can be a theme by itself, if that is this share of all.
_COPIES, _COPIED_SHARE = 10, 0.005


def train_lens(placer: Placer, sample: Corpus, settings: TopicSettings) -> Lens:
    """Learn from the different texts of a weighted sample."""
    sample, spellings = sample.distinct(), None
    lens = Lens(2 * placer.space.sizes[0], None, [])
    if "spelling" in sample.side:
        spellings = sample.side["spelling"]
        # Only a text that many have sent counts as several, and so gets a direction.
        weights = np.where(_are_sent_by_many(sample), weights_of(sample), 1)
        basis = SpellingBasis.learn(spellings, weights, settings.seed)
        lens = replace(lens, basis=basis)
    if settings.strategy is None or len(sample) < 2 * _PARTNERS:
        return lens
    features = lens.features(replace(placer, lens=None).places(sample), spellings)
    axes = main_axes(features)
    inputs = normalize(features @ axes)
    neighbours = _neighbours(inputs, _PARTNERS)
    # The nearest neighbours of a text that many have sent are its own copies.
    masses = np.flatnonzero(_are_sent_by_many(sample))
    themes = _with_own_labels(
        find_communities(_graph(neighbours), settings.seed), masses
    )
    neighbours[masses] = masses[:, None]
    first, second = train_layers(
        inputs,
        neighbours,
        themes,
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
            places = self.placer.places(documents)
            themes = _without_crumbs(places, themes, weights_of(documents))
            if themes.max() + 1 >= fewest:
                return themes
        return kmeans(sharpened, n_topics or fewest, 3, self.settings.seed)

    def whole_themes(
        self, documents: Corpus, is_claimed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Give seeds all of a theme that they partly claim, and leave it no rival."""
        themes = self.group(documents, None, 1)
        return (np.bincount(themes, is_claimed) >= _CLAIMED * np.bincount(themes))[
            themes
        ]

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
    n_links = round(np.interp(len(points), _N_TEXTS, _N_LINKS))
    neighbours = _neighbours(points, n_links)
    labels = find_communities(_graph(neighbours), seed)
    if n_links > _NARROW:
        narrow = find_communities(_graph(neighbours[:, :_NARROW]), seed)
        labels = _set_apart(features, labels, narrow)
    labels = _with_own_labels(labels, np.flatnonzero(_are_sent_by_many(documents)))
    limit = np.interp(
        np.median(np.diff(documents.matrix.indptr)), _N_WORDS, _SAME_WORDS
    )
    views = [(features, _SAME_THEME), (normalize(documents.matrix), float(limit))]
    labels = _merge_alike(views, labels)
    return _merge_chance(documents.matrix, labels, seed)


def _are_sent_by_many(documents: Corpus) -> NDArray[np.bool_]:
    copies = documents.side["copies"]
    return copies >= max(_COPIES, _COPIED_SHARE * copies.sum())


def _with_own_labels(labels: Labels, rows: Labels) -> Labels:
    labels = labels.copy()
    labels[rows] = labels.max() + 1 + np.arange(len(rows))
    return np.unique(labels, return_inverse=True)[1]


def _without_crumbs(points: Floats, labels: Labels, weights: Floats) -> Labels:
    """Give the texts of a theme that would lead too few to the nearest other."""
    sizes = np.bincount(labels, weights)
    logits = topic_logits(points, centres_of(points, labels), np.log(sizes))
    n_led = np.bincount(logits.argmax(axis=1), weights, len(sizes))
    is_kept = n_led >= min(_FEWEST, n_led.max())
    others = np.where(is_kept, logits, -np.inf).argmax(axis=1)
    return np.unique(np.where(is_kept[labels], labels, others), return_inverse=True)[1]


def _set_apart(features: Floats, wide: Labels, narrow: Labels) -> Labels:
    """Free the rare themes, which a wide graph links to whatever is least far."""
    parts, wholes = (indicators(each, each.max() + 1) for each in (narrow, wide))
    homes, sums = (parts @ wholes.T).argmax(axis=1), parts @ features
    rests = (wholes @ features)[homes] - sums
    is_apart = (normalize(sums) * normalize(rests)).sum(axis=1) < _UNRELATED
    return np.where(is_apart[narrow], wide.max() + 1 + narrow, wide)


def _neighbours(points: Floats, n: int) -> Labels:
    """Return each point's nearest others, or fewer in a small corpus."""
    return nearest(points, 1 + max(min(n, len(points) // 10), 1), points)[:, 1:]


def _graph(neighbours: Labels) -> sparse.csr_array:
    n, k = neighbours.shape
    entries = np.ones(n * k), neighbours.ravel(), k * np.arange(n + 1)
    links = sparse.csr_array(entries, shape=(n, n))
    return links + links.T


def _merge_alike(views: list[tuple[Any, float]], labels: Labels) -> Labels:
    """Join the most alike communities, until the texts tell all of them apart.

    Each view has rows of length 1 or 0, and the cosine from which two are one theme.
    """
    members, targets = indicators(labels, labels.max() + 1), np.arange(labels.max() + 1)
    sizes = np.array([members @ row_norms(rows, squared=True) for rows, _ in views])
    sizes, sums = sizes.round().astype(np.float64), [members @ r for r, _ in views]
    products = [safe_sparse_dot(own, own.T, dense_output=True) for own in sums]
    pairs, limits = np.array(products, np.float64), [limit for _, limit in views]
    while len(left := np.unique(targets)) > 1:
        likeness = np.max(
            [
                _cosines(own[np.ix_(left, left)], n[left]) / limit
                for own, n, limit in zip(pairs, sizes, limits, strict=True)
            ],
            axis=0,
        )
        np.fill_diagonal(likeness, -np.inf)
        if likeness.max() < 1 and len(left) <= MOST_TOPICS:
            break
        kept, lost = left[list(divmod(int(likeness.argmax()), len(left)))]
        for table in (pairs, pairs.swapaxes(1, 2), sizes):
            table[:, kept] += table[:, lost]
        targets[targets == lost] = kept
    return np.unique(targets[labels], return_inverse=True)[1]


def _merge_chance(matrix: sparse.csr_array, labels: Labels, seed: int) -> Labels:
    """Join communities of like words, if shuffling those words would give as much."""
    families, merged = labels, labels.copy()
    for limit in _RELATED:
        families = _merge_alike([(normalize(matrix), limit)], families)
        for family in np.unique(families):
            rows = np.flatnonzero(families == family)
            if np.ptp(merged[rows]) and is_noise(matrix[rows].sign(), seed, 0.1):
                merged[rows] = merged[rows[0]]
    return np.unique(merged, return_inverse=True)[1]


def _cosines(pairs: Floats, sizes: Floats) -> Floats:
    """Return the cosines between communities, from sums over pairs of texts."""
    # Pairs of a text with itself would make a small community seem tighter, and so less
    # like any other.
    n_pairs = np.outer(sizes, sizes) - np.diag(sizes)
    means = (pairs - np.diag(sizes)) / np.maximum(n_pairs, 1)
    lengths = np.sqrt(np.where(sizes > 1, np.maximum(means.diagonal(), 1e-6), 1))
    return means / np.outer(lengths, lengths)
